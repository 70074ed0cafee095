"""Counts what follows each two patterns in a row."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from askance.scoring.cells import COUNTS, count_at, place, with_halved, with_new
from askance.scoring.context import MAX_TOTAL, excess_bits, mass_of

MAX_CELLS: Final = 32_768

# A cell's key is the numbers of three patterns.
_NUMBERS: Final = 1 << 12
_CONTEXT: Final = 1 << 27
"""The span of the cells that share their first two patterns."""
_UNNUMBERED: Final = _NUMBERS - 1
"""Stands for any pattern that comes while all numbers are taken."""


@dataclass(slots=True)
class Triples:
    """Scores and learns as a `Context` for each two patterns would, in less memory still.

    Most of a run's contexts are these, and most of them hold two or three values. So they share one
    sorted vector, in which each context's cells lie side by side.

    >>> triples = Triples()
    >>> for _ in range(1000):
    ...     _ = triples.meet("cut", "weld", "paint")
    >>> triples.learn(Counter())
    >>> round(triples.meet("cut", "weld", "paint"), 2), round(triples.meet("cut", "weld", "ship"), 2)
    (-0.01, 9.96)
    """

    numbers: dict[str, int] = field(default_factory=dict)
    cells: vec[i64] = field(default_factory=lambda: vec[i64]())
    pending: vec[i64] = field(default_factory=lambda: vec[i64]())
    """The key of each triple that is not yet learned: its cell with a count of 0."""

    def meet(self, first: str, second: str, third: str) -> float:
        """Note a triple for the next `learn`, and give the excess bits of its last pattern."""
        key = self._key(first, second, third)
        self.pending = append(self.pending, key)
        count, total, distinct, mass = self._read(key)
        return excess_bits(count, total, distinct, mass)

    def seen(self, first: str, second: str, third: str) -> tuple[int, int]:
        """How often the third has followed the other two, and how often anything has."""
        count, total, _, _ = self._read(self._key(first, second, third))
        return count, total

    def learn(self, caps: Counter[str]) -> None:
        cells = self.cells
        new: list[int] = []
        full: set[int] = set()
        for key in self.pending:
            at = place(cells, key)
            if not count_at(cells, at, key):
                new.append(key)
                continue
            cells[at] += 1
            if cells[at] > key + MAX_TOTAL:
                full.add(key - key % _CONTEXT)
        self.pending = vec[i64]()
        if new:
            self.cells = with_new(cells, sorted(new))
        for start in full:
            cells = self.cells
            self.cells = with_halved(cells, place(cells, start), place(cells, start + _CONTEXT))
        while len(self.cells) > MAX_CELLS or len(self.numbers) > _NUMBERS // 2:
            caps["triples"] += 1
            self.cells = with_halved(self.cells, 0, len(self.cells))
            self._renumber()

    def copy(self) -> "Triples":
        return Triples(self.numbers.copy(), self.cells[:])

    def _key(self, first: str, second: str, third: str) -> int:
        return _join(self._number(first), self._number(second), self._number(third))

    def _number(self, pattern: str) -> int:
        if (number := self.numbers.get(pattern)) is None:
            number = self.numbers[pattern] = min(len(self.numbers), _UNNUMBERED)
        return number

    def _read(self, key: int) -> tuple[int, int, int, float]:
        """The triple's count; and its context's total, distinct values and mass."""
        cells, start = self.cells, key - key % _CONTEXT
        first = at = place(cells, start)
        found, total, mass = 0, 0, 0.0
        while at < len(cells) and cells[at] < start + _CONTEXT:
            count = cells[at] % COUNTS
            if cells[at] - count == key:
                found = count
            total, mass, at = total + count, mass + mass_of(count), at + 1
        return found, total, at - first, mass

    def _renumber(self) -> None:
        """Free the numbers that no cell has. The others keep their order, so the cells do too."""
        split = [_split(cell) for cell in self.cells if _UNNUMBERED not in _split(cell)[:3]]
        used = sorted({number for parts in split for number in parts[:3]})
        new = {old: number for number, old in enumerate(used)}
        self.numbers = {pattern: new[old] for pattern, old in self.numbers.items() if old in new}
        self.cells = vec[i64]([_join(new[a], new[b], new[c]) + count for a, b, c, count in split])


def _join(first: int, second: int, third: int) -> int:
    return first << 39 | second << 27 | third << 15


def _split(cell: int) -> tuple[int, int, int, int]:
    return cell >> 39, (cell >> 27) % _NUMBERS, (cell >> 15) % _NUMBERS, cell % COUNTS
