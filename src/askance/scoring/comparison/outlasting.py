"""What can still be held against a run that went on far longer than any healthy one.

Its extra stretch could hold anything. But some part of it should be like a healthy run, so a difference
stands if even the most favourable part of that size would show it.
"""

from math import sqrt

from askance.scoring.comparison.differences import (
    FALSE_ALARM_CHANCE,
    MEASUREMENTS,
    Difference,
    find_differences,
)
from askance.scoring.comparison.lengths import chance_of_outlasting
from askance.scoring.comparison.spread import Reading, Spread, Tally


def outlasts(healthy: Spread, tested: Spread, comparisons: int = 1) -> bool:
    """Whether it is one run, far longer than the healthy ones, which are too few to rule that out."""
    return (
        tested.runs == 1
        and healthy.lengths.is_outlasted_by(tested.lengths)
        and chance_of_outlasting(1, 1, healthy.runs) > FALSE_ALARM_CHANCE / comparisons
    )


def despite_length(
    found: list[Difference], healthy: Spread, run: Spread, comparisons: int
) -> list[Difference]:
    """The differences that a run's extra stretch cannot explain, as strong as they are without it."""
    part = Spread()
    for key, tally in run.tallies.items():
        if (usual := healthy.tallies.get(key)) and tally.where.aspect != "run":
            part.tallies[key] = Tally(tally.where)
            part.tallies[key].add(_nearest_part(usual, tally))
    whole = {difference.subject: difference for difference in found}
    standing = find_differences(healthy, part, comparisons)
    return [
        whole[each.subject]._replace(strength=each.strength) for each in standing if each.subject in whole
    ]


def _nearest_part(usual: Tally, run: Tally) -> Reading:
    """As many of a run's trials as a healthy run has, chosen for each value to come nearest the usual."""
    kept = min(run.trials, round(usual.trials / usual.runs))
    left, totals = run.trials - kept, {}
    for value, sums in run.sums.items():
        if run.where.aspect in MEASUREMENTS:
            # No part's mean can lie farther from the whole's than this, given the whole's variance.
            mean, reach = sums.total / run.trials, sqrt(run.squares / run.trials * left / kept)
            low, high = (mean - reach) * kept, (mean + reach) * kept
        else:
            low, high = sums.total - left, sums.total
        wanted = usual.sums[value].total / usual.trials * kept if value in usual.sums else 0.0
        totals[value] = min(max(wanted, low), high)
    return Reading(run.where, kept, totals, run.squares * kept / run.trials, run.crowded)
