"""Counts what follows each two patterns in a row."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from librt.vecs import append, extend, vec
from mypy_extensions import i64

from askance.scoring.counts import MAX_TOTAL, excess_bits, mass_of

MAX_CELLS: Final = 32_768

# A cell is one integer: the numbers of three patterns, and how often they came in that order.
_NUMBERS: Final = 1 << 12
_COUNTS: Final = 1 << 15
_CONTEXT: Final = 1 << 27
"""The span of the cells that share their first two patterns."""
_UNNUMBERED: Final = _NUMBERS - 1
"""Stands for any pattern that comes while all numbers are taken."""


@dataclass(slots=True)
class Triples:
    """Scores and learns as a `Context` for each two patterns would, in a tenth of the memory.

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
    pending: list[int] = field(default_factory=list)
    """The key of each triple that is not yet learned: its cell with a count of 0."""

    def meet(self, first: str, second: str, third: str) -> float:
        """Note a triple for the next `learn`, and give the excess bits of its last pattern."""
        key = self._key(first, second, third)
        self.pending.append(key)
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
            at = _place(cells, key)
            if at == len(cells) or cells[at] >= key + _COUNTS:
                new.append(key)
                continue
            cells[at] += 1
            if cells[at] > key + MAX_TOTAL:
                full.add(key - key % _CONTEXT)
        self.pending = []
        if new:
            self._insert(sorted(new))
        for start in full:
            self._halve(_place(self.cells, start), _place(self.cells, start + _CONTEXT))
        while len(self.cells) > MAX_CELLS or len(self.numbers) > _NUMBERS // 2:
            caps["triples"] += 1
            self._halve(0, len(self.cells))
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
        first = at = _place(cells, start)
        found, total, mass = 0, 0, 0.0
        while at < len(cells) and cells[at] < start + _CONTEXT:
            count = cells[at] % _COUNTS
            if cells[at] - count == key:
                found = count
            total, mass, at = total + count, mass + mass_of(count), at + 1
        return found, total, at - first, mass

    def _insert(self, keys: list[int]) -> None:
        """They are sorted, and may repeat."""
        cells, merged = self.cells, vec[i64](capacity=len(self.cells) + len(keys))
        done, last = 0, -1
        for key in keys:
            if key == last:
                merged[-1] += 1
            else:
                at = _place(cells, key)
                merged, done, last = append(extend(merged, cells[done:at]), key + 1), at, key
        self.cells = extend(merged, cells[done:])

    def _halve(self, start: int, end: int) -> None:
        cells = self.cells
        kept = [cell - (cell % _COUNTS + 1) // 2 for cell in cells[start:end] if cell % _COUNTS > 1]
        self.cells = extend(extend(cells[:start], kept), cells[end:])

    def _renumber(self) -> None:
        """Free the numbers that no cell has. The others keep their order, so the cells do too."""
        split = [_split(cell) for cell in self.cells if _UNNUMBERED not in _split(cell)[:3]]
        used = sorted({number for parts in split for number in parts[:3]})
        new = {old: number for number, old in enumerate(used)}
        self.numbers = {pattern: new[old] for pattern, old in self.numbers.items() if old in new}
        self.cells = vec[i64]([_join(new[a], new[b], new[c]) + count for a, b, c, count in split])


def _place(cells: vec[i64], key: i64) -> int:
    """As `bisect_left`, which does not take a vector."""
    low: i64 = 0
    high: i64 = len(cells)
    while low < high:
        middle = (low + high) >> 1
        if cells[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


def _join(first: int, second: int, third: int) -> int:
    return first << 39 | second << 27 | third << 15


def _split(cell: int) -> tuple[int, int, int, int]:
    return cell >> 39, (cell >> 27) % _NUMBERS, (cell >> 15) % _NUMBERS, cell % _COUNTS
