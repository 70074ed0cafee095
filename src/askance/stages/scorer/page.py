"""A page of the journal: the entries of one checkpoint."""

from collections.abc import Iterator

import msgspec

from askance.events.event import Event
from askance.scoring.tuning import Tuning

Entry = Event | str
"""An event, or the name of a run that was found stalled."""

_decode_chunk = msgspec.msgpack.Decoder(tuple[list[Entry], list[int]]).decode


class Page(msgspec.Struct):
    first: int
    """The position of its first entry. Positions count a task's entries from 1."""
    tuning: Tuning
    reference: str
    """The digest of the reference for runs that start in this page."""
    chunks: list[msgspec.Raw]
    """Each is a list of entries and a list of their timestamps."""

    def entries(self) -> Iterator[tuple[Entry, int]]:
        for chunk in self.chunks:
            yield from zip(*_decode_chunk(chunk), strict=True)
