"""How long runs last, and whether one has gone on into a stretch that no healthy run reached.

Where runs end by themselves, a few of them say little about the longest: an outbreak takes off, or the
prey survives. No widening of a limit allows for that, since the runs that were seen may be very much
alike. What does hold for any simulation is that of `n + 1` healthy runs each is as likely to be the longest.
"""

from math import exp, inf, prod

import msgspec

from askance.scoring.change.watch import Watch

FIXED_WITHIN = 0.02
"""Runs whose lengths agree as closely as this were stopped, and did not end by themselves."""


class Extent(msgspec.Struct, array_like=True):
    """The least and the most of one measure of length."""

    least: float = 0.0
    most: float = 0.0

    def is_fixed(self) -> bool:
        return self.most - self.least < FIXED_WITHIN * self.most

    def is_far_below(self, length: float) -> bool:
        """Whether a length is beyond the most by more than the most is beyond the least."""
        return length - self.most > self.most - self.least


class Lengths(msgspec.Struct):
    events: Extent = msgspec.field(default_factory=Extent)
    ticks: Extent = msgspec.field(default_factory=Extent)
    """A run counts as 0 if it has no clock, or too few events to read it."""

    def add(self, watch: Watch, first: bool) -> None:
        for extent, length in ((self.events, watch.events), (self.ticks, _ticks(watch))):
            extent.least = length if first else min(extent.least, length)
            extent.most = max(extent.most, length)

    def is_outlasted_by(self, run: "Lengths") -> bool:
        """A run that is only busier, with more events in the same time, has not lasted longer."""
        if not self.events.most or self.events.is_fixed() or self.ticks.is_fixed():
            return False
        return self.events.is_far_below(run.events.most) and self.ticks.is_far_below(run.ticks.most or inf)


def chance_of_outlasting(outlasting: int, tested: int, healthy: int) -> float:
    """The chance that so many tested runs are longer than every healthy one, if nothing has changed.

    >>> [round(chance_of_outlasting(outlasting, 5, healthy=5), 3) for outlasting in (0, 1, 5)]
    [1, 0.5, 0.004]
    """
    return prod((tested - taken) / (tested + healthy - taken) for taken in range(outlasting))


def _ticks(watch: Watch) -> float:
    """About how long a run lasted, from the mean and variance of the logarithm of its events a tick."""
    tempo = watch.tempo.amounts
    if not tempo.count:
        return 0.0
    return watch.events * exp(min(tempo.squares / tempo.count / 2 - tempo.mean, 600))
