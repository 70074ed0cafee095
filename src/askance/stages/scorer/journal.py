"""The journal: every entry that changed a run, in pages of one checkpoint each."""

from typing import Final

import msgspec

from askance.scoring.storing import encode
from askance.scoring.tuning import Tuning
from askance.stages.scorer.page import Entry, Page

CHUNK_ENTRIES: Final = 256
"""Entries are encoded this many at a time, while they are still in the processor's cache."""


def sim_of(entry: Entry) -> str:
    return entry if isinstance(entry, str) else entry.sim


class Journal:
    """Writes the open page."""

    def __init__(self, tuning: Tuning, reference: str, position: int = 0) -> None:
        self.position = position
        self._page = Page(position + 1, tuning, reference, [])
        self._sims: dict[str, None] = {}
        self._entries: list[Entry] = []
        self._timestamps: list[int] = []

    def add(self, entry: Entry, ts: int) -> int:
        """Note an entry, and give its position."""
        self._entries.append(entry)
        self._timestamps.append(ts)
        self.position = position = self.position + 1
        if not position % CHUNK_ENTRIES:
            self._encode_chunk()
        return position

    def turn_page(self) -> tuple[Page, list[str]] | None:
        """The page so far and the sims in it, or None if it is empty."""
        self._encode_chunk()
        page, sims = self._page, list(self._sims)
        if not sims:
            return None
        self._page, self._sims = Page(self.position + 1, page.tuning, page.reference, []), {}
        return page, sims

    def _encode_chunk(self) -> None:
        if self._entries:
            self._page.chunks.append(msgspec.Raw(encode((self._entries, self._timestamps))))
            for entry in self._entries:
                self._sims[sim_of(entry)] = None
            self._entries, self._timestamps = [], []
