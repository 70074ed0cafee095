"""Groups differences by their likely cause, and says each in the user's own units."""

from typing import NamedTuple

import msgspec

from askance.scoring.change.subject import Aspect, Subject
from askance.scoring.change.wording import figure, trait, unscaled
from askance.scoring.comparison.differences import MEASUREMENTS, Difference, find_differences
from askance.scoring.comparison.outlasting import despite_length, outlasts
from askance.scoring.comparison.spread import Spread
from askance.scoring.tuning import Tuning

LEAST_HEALTHY_RUNS = 5
LEAST_EVENTS = 30
MAX_SIDE_EFFECTS = 20

_FLOW = ("rate", "transition", "ending")


class Cause(msgspec.Struct):
    """The strongest of some differences that seem to go together. Shares are from 0 to 1."""

    aspect: Aspect
    pattern: str | None
    property: str | None
    value: str | None
    previous: str | None
    now: float
    usual: float
    usual_low: float
    usual_high: float
    strength: float
    reason: str
    also: list[str]
    healthy_examples: list[float]
    examples: list[float]

    def show(self, number: float) -> str:
        return _show(self.aspect, number)


class Findings(NamedTuple):
    causes: list[Cause]
    excused: bool
    """Whether differences were left out because the run outlasted the healthy ones."""


def examine(healthy: Spread, tested: Spread, tuning: Tuning, comparisons: int = 1) -> Findings:
    """Causes come strongest first. There are none if the runs are like the healthy ones, or those too few."""
    if healthy.runs < LEAST_HEALTHY_RUNS:
        return Findings([], False)
    found = find_differences(healthy, tested, comparisons)
    standing = found = [each for each in found if not each.subject.is_muted("differs", tuning)]
    if found and outlasts(healthy, tested, comparisons):
        standing = despite_length(found, healthy, tested, comparisons)
    return Findings(_grouped(standing), len(standing) < len(found))


def _grouped(differences: list[Difference]) -> list[Cause]:
    groups: list[list[Difference]] = []
    for difference in differences:
        group = next((each for each in groups if _go_together(each[0].subject, difference.subject)), None)
        if group is None:
            groups.append([difference])
        else:
            group.append(difference)
    return [_cause(lead, others) for lead, *others in groups]


def _go_together(lead: Subject, other: Subject) -> bool:
    """One property in several patterns, or the flow of events around one pattern."""
    if lead.property is not None or other.property is not None:
        return lead.property == other.property
    if lead.aspect not in _FLOW or other.aspect not in _FLOW:
        return lead.aspect not in _FLOW and other.aspect not in _FLOW
    return (
        lead.involves(other.pattern) or other.involves(lead.pattern) or lead.aspect == other.aspect == "rate"
    )


def _cause(lead: Difference, others: list[Difference]) -> Cause:
    subject = lead.subject
    now, usual, low, high = _in_units(subject, [lead.now, lead.usual, lead.usual_low, lead.usual_high])
    also = [_sentence(other) for other in others[:MAX_SIDE_EFFECTS]]
    healthy, examples = _in_units(subject, lead.healthy_examples), _in_units(subject, lead.examples)
    return Cause(
        *subject.fields(), now, usual, low, high, lead.strength, _sentence(lead), also, healthy, examples
    )


def _in_units(subject: Subject, numbers: list[float]) -> list[float]:
    return [unscaled(subject, number) for number in numbers] if subject.aspect in MEASUREMENTS else numbers


def _sentence(difference: Difference) -> str:
    subject = difference.subject
    numbers = _in_units(subject, [difference.usual_low, difference.usual_high, difference.now])
    low, high, now = (_show(subject.aspect, number) for number in numbers)
    return f"{_title(subject)}: usually {low if low == high else f'{low} to {high}'}, now {now}"


def _title(subject: Subject) -> str:
    match subject.aspect:
        case "run":
            return "Events in a run"
        case "tempo":
            return "Events a tick"
        case "rate":
            return f"{subject.pattern}, share of all events"
        case "ending":
            return f"{subject.pattern} as the last of its case"
        case "number":
            return f"{subject.pattern}, typical {subject.property}"
    return f"{subject.pattern} {trait(subject)}"


def _show(aspect: Aspect, number: float) -> str:
    return figure(number) if aspect in MEASUREMENTS else f"{figure(100 * number)}%"
