"""Of all the charts that are stirring when one crosses its limit, which is the cause?"""

from askance.scoring.change.chart import Excursion
from askance.scoring.change.subject import Subject

RATE_SUSPECT_OF_LIMIT = 0.3
"""A rate need be no nearer to its limit than this, where it would explain the strongest suspect."""

Suspect = tuple[Subject, int, Excursion]


def find_culprit(suspects: list[Suspect]) -> Suspect:
    """The strongest suspect, unless a change in some pattern's rate explains it."""
    strongest = max(suspects, key=lambda suspect: suspect[2].strength)
    rates = [
        (subject, index, excursion)
        for subject, index, excursion in suspects
        if subject.aspect == "rate"
        and excursion.level > RATE_SUSPECT_OF_LIMIT * excursion.limit
        and _explains(subject, excursion, strongest)
    ]
    return max(rates, key=lambda suspect: suspect[2].level / suspect[2].limit, default=strongest)


def is_usual_elsewhere(suspect: Suspect, stirring: list[Suspect]) -> bool:
    """Whether the same value is moving still more with another pattern, and is within its limit there.

    A phase of the run, such as night, shows in every pattern. The common ones have the longest records of it.
    """
    subject, index, excursion = suspect
    return subject.aspect == "value" and any(
        other.value == subject.value
        and (other.aspect, other.property, other_index) == (subject.aspect, subject.property, index)
        and theirs.evidence > excursion.evidence
        and theirs.level < theirs.limit
        for other, other_index, theirs in stirring
    )


def _explains(rate: Subject, excursion: Excursion, suspect: Suspect) -> bool:
    subject, _, effect = suspect
    if subject.aspect == "transition":
        return subject.involves(rate.pattern)
    # Rates are shares, so a pattern that surges takes room from all the others.
    return subject.aspect == "rate" and excursion.kind == "surge" and _crowds_out(excursion, effect)


def _crowds_out(surge: Excursion, fall: Excursion) -> bool:
    """Whether the room that a surge takes accounts for at least half of a fall, on a log scale.

    Crowding thins a pattern out, and does not stop it dead.
    """
    room = (surge.trials - surge.observed + 0.5) / (surge.trials - surge.expected + 0.5)
    return fall.observed > 0 and room**2 <= (fall.observed + 0.5) / (fall.expected + 0.5) < 1
