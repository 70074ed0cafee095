"""Plain count tables, and the bounds that all tables share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import log2
from typing import Final, TypeVar

MAX_VALUES: Final = 1_024
"""A context with more distinct values than this is halved, which drops those seen once."""

MAX_PATTERNS: Final = 1_024

T = TypeVar("T")


def smoothed(count: int, total: int, distinct: int) -> float:
    """A value's probability, with Laplace's smoothing."""
    return (count + 1) / (total + distinct)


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

    def add(self, value: str) -> None:
        self.counts[value] = self.counts.get(value, 0) + 1
        self.total += 1

    def probability(self, value: str) -> float:
        """The table must not be empty."""
        return smoothed(self.counts.get(value, 0), self.total, len(self.counts))

    def surprise_bits(self, value: str) -> float:
        """`-log2(probability)`, or 0 while the table is empty."""
        return 0.0 - log2(self.probability(value)) if self.total else 0.0
