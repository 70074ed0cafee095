"""Finds the quantities in which runs lie farther from the healthy mean than healthy runs do.

For each quantity, `t` is the distance between the two means in standard errors. That error is the
sampling error, widened by as much as healthy runs have been seen to exceed it. `t` is judged by
Student's distribution, so that few healthy runs make for a high limit, and the chance of a false alarm
is shared out among all the quantities, so that their number does not matter.
"""

from math import expm1, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

from askance.scoring.change.subject import Subject, subject_of
from askance.scoring.comparison.spread import Spread, Sums, Tally

FALSE_ALARM_CHANCE = 0.005
LEAST_RUNS_WITH_CONTEXT = 3
RARE_COUNT = 30
"""A value seen fewer times is taken to scatter at least as its context's other values do."""
TAME_DISPERSION = 2
WILD_FREEDOM = 12
USUAL_ERRORS = 2
MEASUREMENTS = ("number", "tempo", "run")

_NEVER = Sums()


class Difference(NamedTuple):
    """Its figures are shares, or means on the scale on which they are charted."""

    subject: Subject
    strength: float
    """In multiples of the limit, so always above 1."""
    now: float
    usual: float
    usual_low: float
    usual_high: float
    healthy_examples: list[float]
    examples: list[float]


def find_differences(healthy: Spread, tested: Spread, comparisons: int = 1) -> list[Difference]:
    """Strongest first. `comparisons` is how many are made at once, and share one chance of a false alarm."""
    contexts = [
        _Context(usual, tally)
        for key, tally in tested.tallies.items()
        if (usual := healthy.tallies.get(key)) and usual.runs >= LEAST_RUNS_WITH_CONTEXT
    ]
    quantities = sum(len(context.values) for context in contexts) or 1
    limit = -NormalDist().inv_cdf(FALSE_ALARM_CHANCE / 2 / quantities / comparisons)
    found = [each for context in contexts for value in context.values if (each := context.test(value, limit))]
    if tested.runs == 1:
        found = [each for each in found if not _is_a_known_length(each, healthy)]
    # Of two values that mirror each other, the rarer tells the story: failures tripled, not passes dipped.
    return sorted(found, key=lambda each: (-round(each.strength, 6), each.usual, str(each.subject)))


def _is_a_known_length(difference: Difference, healthy: Spread) -> bool:
    """One odd run among many hardly widens their spread, but it shows that a run may be about as long."""
    if difference.subject.aspect != "run":
        return False
    events, reach = healthy.lengths.events, difference.usual_high - difference.usual
    return any(abs(difference.now - log(max(known, 0.5))) <= reach for known in (events.least, events.most))


class _Context:
    """One context, in the healthy runs and in the tested ones."""

    def __init__(self, usual: Tally, tested: Tally) -> None:
        self._usual, self._tested = usual, tested
        self._measured = usual.where.aspect in MEASUREMENTS
        self._typical_dispersion = 1.0 if self._measured else _typical_dispersion(usual)
        # A crowded table has dropped values, so only what both have kept can be compared.
        ours, theirs = usual.sums.keys(), tested.sums.keys()
        self.values = ours & theirs if usual.crowded or tested.crowded else ours | theirs

    def test(self, value: str, limit: float) -> Difference | None:
        usual, tested, sums = self._usual, self._tested, self._usual.sums.get(value, _NEVER)
        mean, now = sums.total / usual.trials, tested.sums.get(value, _NEVER).total / tested.trials
        sampling = 1 / tested.trials + 1 / usual.trials
        if self._measured:
            variance = max(usual.squares / usual.trials, (1e-3 * mean) ** 2, 1e-24)
            # The tested runs' own variance counts too, or one stray value would move a steady mean.
            tested_variance = max(variance, tested.squares / tested.trials)
            chi_squared = (now - mean) ** 2 / (tested_variance / tested.trials + variance / usual.trials)
        else:
            variance, chi_squared = mean * (1 - mean), _chi_squared(now, tested.trials, mean, usual.trials)
        if chi_squared <= limit**2:
            return None
        dispersion = self._dispersion(sums, variance)
        widened = self._variance_of_mean(tested, dispersion) + self._variance_of_mean(usual, dispersion)
        strength = sqrt(chi_squared * sampling / widened) / _student_limit(limit, self._freedom(dispersion))
        if strength <= 1:
            return None
        reach = USUAL_ERRORS * sqrt(variance * widened)
        low, high = mean - reach, mean + reach
        if not self._measured:
            low, high = max(0.0, low), min(1.0, high)
        subject = (
            usual.where
            if self._measured or usual.where.aspect == "ending"
            else subject_of(usual.where, value)
        )
        return Difference(
            subject, strength, now, mean, low, high, usual.examples(value), tested.examples(value)
        )

    def _dispersion(self, sums: Sums, variance: float) -> float:
        """How many times the sampling variance healthy runs scatter by."""
        rare = min(sums.total, self._usual.trials - sums.total) < RARE_COUNT
        own = _scatter(self._usual, sums) / variance if variance > 0 else 1.0
        return max(1.0, own, self._typical_dispersion if rare else 1.0)

    def _variance_of_mean(self, tally: Tally, dispersion: float) -> float:
        """As a multiple of one trial's variance.

        Runs may scatter because their events come in bursts, which more events average out, or because
        each has a character of its own, which only more runs do. Whichever gives more is assumed.
        """
        usual = self._usual
        trials_a_run = (usual.trials - usual.trials_squared / usual.trials) / (usual.runs - 1)
        character = (dispersion - 1) / trials_a_run * tally.trials_squared / tally.trials**2
        return max(dispersion / tally.trials, 1 / tally.trials + character)

    def _freedom(self, dispersion: float) -> int:
        """Scatter that sampling explains is known better than the runs alone could tell.

        Any other is seldom bell-shaped, so it keeps heavy tails however many runs there are.
        """
        freedom = self._usual.runs - 1
        tame = max(dispersion, self._typical_dispersion) < TAME_DISPERSION
        return 2 * freedom if tame else min(freedom, WILD_FREEDOM)


def _scatter(usual: Tally, sums: Sums) -> float:
    """The variance of one trial, as the differences between runs suggest it."""
    return max(0.0, sums.squares - sums.total**2 / usual.trials) / (usual.runs - 1)


def _typical_dispersion(usual: Tally) -> float:
    shares = [sums.total / usual.trials for sums in usual.sums.values()]
    sampling = sum(share * (1 - share) for share in shares)
    return sum(_scatter(usual, sums) for sums in usual.sums.values()) / sampling if sampling > 0 else 1.0


def _chi_squared(now: float, trials: int, mean: float, usual_trials: int) -> float:
    """For two shares: the likelihood ratio, or Wald's statistic where that is the more cautious."""
    pooled = (now * trials + mean * usual_trials) / (trials + usual_trials)
    ratio = 2 * (trials * _divergence(now, pooled) + usual_trials * _divergence(mean, pooled))
    variance = now * (1 - now) / trials + mean * (1 - mean) / usual_trials
    return min(ratio, (now - mean) ** 2 / variance) if variance > 0 else ratio


def _divergence(share: float, other: float) -> float:
    return sum(p * log(p / q) for p, q in ((share, other), (1 - share, 1 - other)) if p > 0 and q > 0)


def _student_limit(normal_limit: float, freedom: int) -> float:
    """The `t` that has about the same tail in Student's distribution."""
    return sqrt(freedom * expm1(normal_limit**2 / (freedom - 0.5)))
