"""Turns rarity in bits into "one in N", by what the run's recent events scored."""

from dataclasses import dataclass, field
from typing import Final

from librt.vecs import extend, vec

BINS_A_BIT: Final = 16
LOWEST_BITS: Final = -2
LEAST_BATCH: Final = 100
"""Fewer scores than this wait for the next window, since learning costs a pass over every bin."""


@dataclass(slots=True)
class Rarities:
    """A decaying histogram of scores.

    >>> rarities = Rarities()
    >>> for bits in [0.0] * 990 + [6.0] * 9:
    ...     _ = rarities.one_in(bits)
    >>> rarities.learn(half_life_events=5000)
    >>> rarities.one_in(0.0), rarities.one_in(6.0), rarities.one_in(9.0)
    (1.0, 100.0, 1000.0)
    """

    at_or_above: vec[float] = field(default_factory=lambda: vec[float]())
    pending: list[int] = field(default_factory=list)

    def one_in(self, bits: float) -> float | None:
        """Note a score for `learn`, and say how seldom one so high comes. None until it has learned."""
        index = int((bits - LOWEST_BITS) * BINS_A_BIT) if bits > LOWEST_BITS else 0
        self.pending.append(index)
        weights = self.at_or_above
        if index < len(weights):
            return (1 + weights[0]) / (1 + weights[index])
        return 1 + weights[0] if len(weights) else None

    def learn(self, half_life_events: float) -> None:
        if len(self.pending) < LEAST_BATCH:
            return
        bins = [0] * max(len(self.at_or_above), max(self.pending) + 1)
        for index in self.pending:
            bins[index] += 1
        weights = extend(self.at_or_above, [0.0] * (len(bins) - len(self.at_or_above)))
        decay: float = 0.5 ** (len(self.pending) / half_life_events)
        fresh = 0
        for index in range(len(bins) - 1, -1, -1):
            fresh += bins[index]
            weights[index] = weights[index] * decay + fresh
        self.at_or_above, self.pending = weights, []
