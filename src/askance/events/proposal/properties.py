"""Tells measurements from codes, and both from what says nothing about an event."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Any

from askance.events.proposal.choice import Choice
from askance.events.proposal.columns import MIN_EVIDENCE, Column, Series, rising_share, threads, words
from askance.events.proposal.patterns import PLACE_WORDS
from askance.events.proposal.runs import EVENTS_A_WINDOW, STEP_WORDS
from askance.events.values import COMMA_NUMERAL
from askance.settings.events import MAX_NAME_LENGTH

MAX_PROPOSED = 24

_ANSWER_WORDS = words("label anomaly anomalous outlier truth injected")
_CODE_WORDS = PLACE_WORDS - {"queue"} | words(
    "code type kind class category status state mode phase flag group team zone region machine server lane "
    "port action origin destination"
)
_COUNT_WORDS = words("count num n size length len total amount quantity qty level")
_MOMENT_WORDS = words("timestamp ts date datetime")


@dataclass(frozen=True)
class Context:
    """What has been chosen so far, for each event of the sample."""

    sims: Series
    patterns: Series
    cases: Series


def choose_properties(columns: Sequence[Column], context: Context) -> tuple[list[Choice], list[Choice]]:
    """The properties to propose, and those to leave out."""
    chosen: list[Choice] = []
    left_out: list[Choice] = []
    for column, name in zip(columns, _names(columns), strict=True):
        choice = _as_property(column, name)
        no_room = "there are enough already" if len(chosen) >= MAX_PROPOSED else None
        if objection := _objection(column, context) or no_room:
            left_out.append(replace(choice, reason=objection, is_guess=False))
        else:
            chosen.append(choice)
    return chosen, left_out


def _as_property(column: Column, name: str) -> Choice:
    if _is_measurement(column):
        reason = f"a number from {min(column.counts):.4g} to {max(column.counts):.4g}"
        if column.types == {int} and 1 < column.distinct <= 10 and not column.is_named(_COUNT_WORDS):
            return Choice(name, column.path, f'{reason}; add as = "category" if it is a code', True)
        return Choice(name, column.path, reason)
    if column.is_numeric:
        reason = f"{column.distinct:,} whole numbers that look like codes"
        return Choice(name, {"path": column.path, "as": "category"}, reason, not column.is_named_as_id)
    if frozenset in column.types:
        return Choice(name, column.path, f"{column.distinct:,} sets of values")
    if any(type(value) is str and COMMA_NUMERAL.fullmatch(value) for value in column.counts):
        reason = "digits with commas; to score them as numbers, write them like 1234.5"
        return Choice(name, {"path": column.path, "as": "category"}, reason, True)
    if float not in column.types and int in column.types and len(column.counts) <= 20:
        return Choice(name, {"path": column.path, "as": "category"}, "text and numbers, mixed", True)
    if column.types != {str}:
        return Choice(name, column.path, "measurements, with some text among them", True)
    return Choice(name, column.path, f"{column.distinct:,} categor{'y' if column.distinct == 1 else 'ies'}")


def _is_measurement(column: Column) -> bool:
    if not column.is_numeric:
        return False
    if float in column.types or column.is_named(_COUNT_WORDS):
        return True
    is_flag = column.counts.keys() == {0, 1}
    return not (is_flag or column.is_named_as_id or (column.is_named(_CODE_WORDS) and column.distinct <= 100))


def _objection(column: Column, context: Context) -> str | None:
    """Why not to score a column, by its name and its kind of values."""
    if column.is_named(_ANSWER_WORDS):
        return "named like a verdict on the event, which would give the answer away"
    if column.times or column.is_named(_MOMENT_WORDS):
        return "a timestamp"
    if column.types == {str} and fmean(len(text.split()) for text in column.counts) > 4:
        return "free text"
    runs = threads(context.sims, column.cells)
    if not _is_measurement(column) and float not in column.types and _is_identifier(column, runs):
        return f"an identifier: {column.distinct:,} values, and new ones keep coming"
    return _objection_to_behaviour(column, context, runs) if len(column.values) >= MIN_EVIDENCE else None


def _objection_to_behaviour(column: Column, context: Context, runs: list[list[Any]]) -> str | None:
    # A constant word or zero stays: the day that it changes is worth hearing of.
    is_parameter = column.distinct > 1 or (column.is_numeric and 0 not in column.counts)
    if is_parameter and column.presence > 0.95 and column.follows_from(context.sims):
        return "it never changes within a run"
    if not _is_measurement(column):
        is_told = column.distinct > 1 and column.follows_from(context.patterns)
        return "the pattern already tells it" if is_told else None
    rising = max(rising_share(runs), rising_share(runs, EVENTS_A_WINDOW))
    if column.distinct > 10 and rising > 0.98 and max(column.counts.values()) < len(column.values) / 2:
        return "it only rises, like a clock or a counter"
    if column.is_called(STEP_WORDS) or _counts_up(threads(context.cases, column.cells)):
        return "it counts steps"
    return None


def _is_identifier(column: Column, runs: list[list[object]]) -> bool:
    if frozenset in column.types and not column.is_open_ended:
        return False
    if column.is_open_ended or (column.is_named_as_id and column.distinct > 100):
        return True
    runs_a_value = Counter(value for run in runs for value in set(run))
    return column.is_named_as_id and len(runs) >= 4 and fmean(runs_a_value.values()) < len(runs) / 3


def _counts_up(cases: list[list[float]]) -> bool:
    steps = [b - a == 1 for case in cases for a, b in pairwise(case)]
    return bool(steps) and fmean(steps) > 0.95


def _names(columns: Sequence[Column]) -> list[str]:
    """A name for each property: its keys joined, or else its whole path, which no other has."""
    short = [
        "_".join(str(step) for step in column.steps if isinstance(step, str))[:MAX_NAME_LENGTH]
        for column in columns
    ]
    counts = Counter(short)
    return [name if counts[name] == 1 else column.path for name, column in zip(short, columns, strict=True)]
