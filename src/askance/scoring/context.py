"""The count table that a stream's scores are read from."""

from collections import Counter
from dataclasses import dataclass, field
from math import log2
from typing import Final
from zlib import crc32

from librt.vecs import vec
from mypy_extensions import i64

from askance.scoring.categories import remember
from askance.scoring.cells import COUNTS, count_at, place, with_halved, with_new
from askance.scoring.counts import MAX_VALUES, smoothed

MAX_TOTAL: Final = 16_384
"""A context that has seen more than this is halved, so that it follows a run as it changes."""

MAX_PENDING: Final = 10_000
"""The most events that may wait to be learned. With `MAX_TOTAL`, this keeps a count below `COUNTS`."""

_BITS: Final = vec[float]([log2(count + 1) for count in range(MAX_TOTAL + MAX_PENDING + 2)])
_keys: Final[dict[str, int]] = {}


def key_of(value: str) -> int:
    """What a context knows a value by: its CRC-32. One in four billion pairs of values would share one."""
    if (key := _keys.get(value)) is not None:
        return key
    return remember(_keys, value, crc32(value.encode()) * COUNTS)


def mass_of(count: int) -> float:
    """A value's part in its context's mass: `(count + 1) * log2(count + 1)`."""
    return (count + 1) * _BITS[count]


def excess_bits(count: int, total: int, distinct: int, mass: float) -> float:
    """For a value seen `count` times, in a context of which the rest is said."""
    return mass / (total + distinct + 1) - _BITS[count]


@dataclass(slots=True)
class Context:
    """Says how surprising each value is. Its owner keeps it bounded by halving it.

    A value's excess bits are its surprise less the context's usual surprise. A table full of unique
    ids therefore finds a new one ordinary, and a table of one value does not:

    >>> context = Context()
    >>> for _ in range(1000):
    ...     context.add(key_of("sheep"))
    >>> [round(context.excess_bits(context.count(key_of(value))), 2) for value in ("sheep", "wolf")]
    [-0.01, 9.96]
    """

    cells: vec[i64] = field(default_factory=lambda: vec[i64]())
    total: int = 0
    mass: float = 0.0

    def count(self, key: int) -> int:
        return count_at(self.cells, place(self.cells, key), key)

    def excess_bits(self, count: int) -> float:
        """For a value that has been seen so often."""
        return excess_bits(count, self.total, len(self.cells), self.mass)

    def surprise_bits(self, count: int) -> float:
        """Its plain surprise, or 0 while the table is empty."""
        return 0.0 - log2(smoothed(count, self.total, len(self.cells))) if self.total else 0.0

    def add(self, key: int) -> None:
        at = place(self.cells, key)
        if count := count_at(self.cells, at, key):
            self.cells[at] += 1
        else:
            self.cells = with_new(self.cells, [key])
        self.total += 1
        self.mass += mass_of(count + 1) - mass_of(count)

    def halve(self) -> None:
        self.cells = with_halved(self.cells, 0, len(self.cells))
        self.total, self.mass = 0, 0.0
        for cell in self.cells:
            self.total += cell % COUNTS
            self.mass += mass_of(cell % COUNTS)

    def shed_values(self, caps: Counter[str]) -> None:
        while len(self.cells) > MAX_VALUES:
            caps["values"] += 1
            self.halve()

    def copy(self) -> "Context":
        return Context(self.cells[:], self.total, self.mass)
