"""One pattern's gauges, and the events that wait for their next look."""

from dataclasses import dataclass, field
from typing import Any, Final

import msgspec
from cramjam import snappy

from askance.scoring.categories import Properties, shared
from askance.scoring.change.chart import STEP_EVENTS, Look
from askance.scoring.change.gauges import Gauges
from askance.scoring.change.layout import GAUGES
from askance.scoring.storing import encode

LEAST_TO_LOOK: Final = 8
PLENTY_TO_LOOK: Final = 40


@dataclass(slots=True)
class Sheet:
    """An event is only noted here. So between looks the gauges stay out of the cache, and can be folded."""

    gauges: Gauges | bytes = b""
    """As bytes they are folded, or not made yet."""
    notes: list[Any] = field(default_factory=list)
    """The arguments for `Gauges.add`: a name, a value, a name, and so on."""
    waiting: int = 0
    """The events that the notes come from."""
    looked_at: int = 0

    def add(self, previous: str, properties: Properties) -> None:
        self.waiting += 1
        notes = self.notes
        if previous:
            notes.append(None)
            notes.append(previous)
        for name, value in properties.items():
            notes.append(name)
            notes.append(shared(value) if isinstance(value, str) else value)

    def is_due(self, now: int) -> bool:
        """A look costs the same however little it has to look at."""
        has_rested = now - self.looked_at >= 2 * STEP_EVENTS
        return self.waiting >= (LEAST_TO_LOOK if has_rested else PLENTY_TO_LOOK)

    def look(self, pattern: str, known: "Sheet", look: Look) -> None:
        """Judge the waiting events, and then add them to the past."""
        gauges, notes = self.open(), self.notes
        for at in range(0, len(notes), 2):
            gauges.add(notes[at], notes[at + 1])
        gauges.look(pattern, self.waiting, known.open(), look)
        self.notes, self.waiting, self.looked_at = [], 0, look.now

    def open(self) -> Gauges:
        gauges = self.gauges
        if isinstance(gauges, bytes):
            gauges = self.gauges = _unfolded(gauges) if gauges else Gauges()
        return gauges

    def fold(self) -> None:
        """Keep the gauges in a tenth of the memory, until they are next opened."""
        if isinstance(self.gauges, Gauges):
            # At this size, zstd saves another tenth and takes five times as long.
            self.gauges = bytes(snappy.compress_raw(encode(GAUGES.fold(self.gauges))))


def _unfolded(folded: bytes) -> Gauges:
    return GAUGES.load(msgspec.msgpack.decode(snappy.decompress_raw(folded)))
