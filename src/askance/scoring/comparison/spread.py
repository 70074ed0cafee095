"""Sums over finished runs, from which both their mean and their differences from one another follow."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import log
from typing import NamedTuple

import msgspec

from askance.scoring.change.amounts import Amounts
from askance.scoring.change.subject import Subject
from askance.scoring.change.watch import MAX_GAUGES, Watch
from askance.scoring.comparison.lengths import Lengths
from askance.scoring.counts import MAX_VALUES, heaviest

EXAMPLE_RUNS = 30
ONLY = ""
"""The key in a context that holds a single quantity."""


class Reading(NamedTuple):
    """One context in one run. Each of `totals`, over `trials`, is a share or a mean."""

    where: Subject
    trials: int
    totals: Mapping[str, float]
    squares: float = 0.0
    """For a measurement, the sum of squared distances from the run's own mean."""
    crowded: bool = False


def readings_of(watch: Watch) -> Iterator[Reading]:
    """Summarise a run whose watch has settled."""
    events = max(watch.events, 0.5)
    # A count is known to within its square root, so its logarithm has a variance of 1 / count.
    yield Reading(Subject("run"), 1, {ONLY: log(events)}, 1 / events)
    followed: Counter[str] = Counter()
    for where, gauge in watch.gauges():
        if isinstance(gauge, Amounts):
            if gauge.count:
                yield Reading(where, gauge.count, {ONLY: gauge.mean * gauge.count}, gauge.squares)
        elif gauge.trials:
            yield Reading(where, gauge.trials, gauge.counts, crowded=gauge.crowded)
            if where.aspect == "transition":
                followed.update(gauge.counts)
    if not watch.patterns.crowded:
        for pattern, count in watch.patterns.counts.items():
            yield Reading(Subject("ending", pattern), count, {ONLY: max(0, count - followed[pattern])})


class Sums(msgspec.Struct, array_like=True):
    """One quantity, which came to `total` in each run's `trials`."""

    total: float = 0.0
    squares: float = 0.0
    """The sum of `total ** 2 / trials`."""
    examples: list[float] = []
    """Its share or mean in the first few runs, zeros left out."""


class Tally(msgspec.Struct, array_like=True):
    """One context, over the runs that had it."""

    where: Subject
    runs: int = 0
    trials: int = 0
    trials_squared: int = 0
    squares: float = 0.0
    crowded: bool = False
    sums: dict[str, Sums] = {}

    def add(self, reading: Reading) -> None:
        self.runs += 1
        self.trials += reading.trials
        self.trials_squared += reading.trials**2
        self.squares += reading.squares
        self.crowded |= reading.crowded
        for value, total in reading.totals.items():
            sums = self.sums.get(value) or self.sums.setdefault(value, Sums())
            sums.total += total
            sums.squares += total * total / reading.trials
            if total and self.runs <= EXAMPLE_RUNS:
                sums.examples.append(float(f"{total / reading.trials:.6g}"))
        if len(self.sums) > 2 * MAX_VALUES:
            self.sums, self.crowded = heaviest(self.sums, lambda sums: sums.total, MAX_VALUES), True

    def examples(self, value: str) -> list[float]:
        listed = self.sums[value].examples if value in self.sums else []
        return listed + [0.0] * (min(self.runs, EXAMPLE_RUNS) - len(listed))


class Spread(msgspec.Struct):
    runs: int = 0
    events: int = 0
    tallies: dict[str, Tally] = {}
    lengths: Lengths = msgspec.field(default_factory=Lengths)

    @classmethod
    def of(cls, watch: Watch) -> "Spread":
        spread = cls()
        spread.add(watch)
        return spread

    def add(self, watch: Watch) -> None:
        """Take in a run whose watch has settled."""
        self.runs += 1
        self.events += watch.events
        self.lengths.add(watch, first=self.runs == 1)
        for reading in readings_of(watch):
            key = "\x1f".join(part or "" for part in reading.where)
            (self.tallies.get(key) or self.tallies.setdefault(key, Tally(reading.where))).add(reading)
        if len(self.tallies) > 2 * MAX_GAUGES:
            self.tallies = heaviest(self.tallies, lambda tally: tally.runs, MAX_GAUGES)
