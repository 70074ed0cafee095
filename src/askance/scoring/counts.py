"""The count table that every score is read from."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from math import log2
from typing import Final, TypeVar

from librt.vecs import vec

MAX_TOTAL: Final = 16_384
"""A context that has seen more than this is halved, so that it follows a run as it changes."""

MAX_VALUES: Final = 1_024
"""A context with more distinct values than this is halved, which drops those seen once."""

MAX_PENDING: Final = 10_000
"""The most events that may wait to be learned."""

MAX_PATTERNS: Final = 1_024

T = TypeVar("T")

_BITS: Final = vec[float]([log2(count + 1) for count in range(MAX_TOTAL + MAX_PENDING + 2)])


def mass_of(count: int) -> float:
    """A value's part in its context's mass: `(count + 1) * log2(count + 1)`."""
    return (count + 1) * _BITS[count]


def excess_bits(count: int, total: int, distinct: int, mass: float) -> float:
    """For a value seen `count` times, in a context of which the rest is said."""
    return mass / (total + distinct + 1) - _BITS[count]


def halved(counts: dict[str, int]) -> dict[str, int]:
    return {value: count // 2 for value, count in counts.items() if count > 1}


def heaviest(table: dict[str, T], weight: Callable[[T], float], size: int) -> dict[str, T]:
    """The `size` entries of most weight. Among equals the newer ones stay."""
    ranked = sorted(table.items(), key=lambda entry: weight(entry[1]))
    return dict(ranked[-size:])


@dataclass(slots=True)
class Counts:
    """How often each value was seen."""

    counts: dict[str, int] = field(default_factory=dict)
    total: int = 0

    def count(self, value: str) -> int:
        return self.counts.get(value, 0)

    def add(self, value: str) -> None:
        self.counts[value] = self.count(value) + 1
        self.total += 1

    def probability(self, value: str) -> float:
        """Laplace-smoothed: `(count + 1) / (total + distinct values)`. The table must not be empty."""
        return (self.count(value) + 1) / (self.total + len(self.counts))

    def surprise_bits(self, value: str) -> float:
        """`-log2(probability)`, or 0 while the table is empty."""
        return 0.0 - log2(self.probability(value)) if self.total else 0.0


@dataclass(slots=True)
class Context(Counts):
    """A table that says how surprising each value is, and that its owner keeps bounded by halving it.

    A value's excess bits are its surprise less the context's usual surprise. A table full of unique
    ids therefore finds a new one ordinary, and a table of one value does not:

    >>> context = Context()
    >>> for _ in range(1000):
    ...     context.add("sheep")
    >>> round(context.excess_bits(context.count("sheep")), 2), round(context.excess_bits(0), 2)
    (-0.01, 9.96)
    """

    mass: float = 0.0

    def excess_bits(self, count: int) -> float:
        """For a value that has been seen so often."""
        return excess_bits(count, self.total, len(self.counts), self.mass)

    def add(self, value: str) -> None:
        count = self.count(value)
        self.counts[value] = count + 1
        self.total += 1
        self.mass += mass_of(count + 1) - mass_of(count)

    def halve(self) -> None:
        self.counts = halved(self.counts)
        self.total = sum(self.counts.values())
        self.mass = sum([mass_of(count) for count in self.counts.values()], 0.0)

    def shed_values(self, caps: Counter[str]) -> None:
        while len(self.counts) > MAX_VALUES:
            caps["values"] += 1
            self.halve()

    def copy(self) -> "Context":
        return Context(self.counts.copy(), self.total, self.mass)
