"""Finds the fields that say what happened, and to whom."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from math import log2

from askance.events.proposal.choice import Choice
from askance.events.proposal.columns import Column, Series, threads, words

MAX_PATTERNS = 500
COARSE_PATTERNS = 15
"""With more patterns than this, a second field would spread the counts too thin."""
MIN_GAIN_BITS = 0.1

PLACE_WORDS = words("station stage node link queue resource location place")
_PATTERN_WORDS = {
    **dict.fromkeys(PLACE_WORDS | words("state status phase category what msg message name"), 1),
    **dict.fromkeys(words("type kind transition command method"), 2),
    **dict.fromkeys(words("pattern event evt activity action verb op operation"), 3),
}
_FILLER_WORDS = words("sub id code concept new to current record log entry")
_SURE_CASE_WORDS = words("case trace agent actor entity character subject")
_CASE_WORDS = _SURE_CASE_WORDS | words(
    "job order customer patient user player person vehicle item part request task unit individual "
    "device side who"
)


def find_pattern(columns: Sequence[Column]) -> tuple[list[Column], Choice]:
    candidates = [
        column
        for column in columns
        if column.can_name
        and column.presence > 0.9
        and not (column.distinct > MAX_PATTERNS or (column.is_open_ended and _name_score(column) < 2))
        and (_name_score(column) >= 2 or (column.distinct > 1 and _is_category(column)))
    ]
    if not candidates:
        return [], Choice("pattern", {"value": "event"}, "no field seems to say what happened", True)
    best = max(candidates, key=lambda c: (c.distinct > 1, _name_score(c), str in c.types, -len(c.words)))
    for finer in columns:
        is_named_alike = finer.can_name and _name_score(finer) >= 2 and finer.types == best.types
        has_more_values = best.distinct < finer.distinct <= MAX_PATTERNS
        if is_named_alike and has_more_values and best.follows_from(finer.cells):
            reason = f"{finer.path} divides the {best.distinct} values of {best.path} into {finer.distinct}"
            return [best, finer], Choice("pattern", [best.path, finer.path], reason)
    examples = ", ".join(str(value)[:30] for value, _ in best.counts.most_common(3))
    reason = f"{best.distinct:,} values, such as {examples}"
    return [best], Choice("pattern", best.path, reason, _name_score(best) < 2)


def find_case(columns: Sequence[Column], sims: Series, patterns: Series) -> tuple[Column | None, Choice]:
    """The identifier along which one pattern best foretells the next."""
    none = None, Choice("case", None, "no field ties events together better than their order does")
    candidates = []
    for column in columns:
        is_identifier = column.is_named_as_id or column.words == {"name"}
        is_named = column.is_called(_CASE_WORDS) or (is_identifier and column.distinct > COARSE_PATTERNS)
        looks_like_names = column.is_open_ended and str in column.types
        if column.can_name and column.presence > 0.5 and (is_named or looks_like_names):
            cases = list(zip(sims, column.cells, strict=True))
            is_thread = 1.5 * len(set(sims)) <= len(set(cases)) <= len(cases) / 1.5
            if is_thread and not column.follows_from(patterns):
                is_sure = column.is_called(_SURE_CASE_WORDS)
                bits = _surprise(cases, patterns, patterns)
                rank = bits - MIN_GAIN_BITS * (3 * is_sure + is_named + column.is_named_as_id)
                candidates.append((rank, is_sure, len(cases) / len(set(cases)), column))
    if not candidates:
        return none
    rank, is_sure, length, best = min(candidates, key=lambda candidate: candidate[0])
    if not is_sure and rank > _surprise(sims, patterns, patterns) - MIN_GAIN_BITS:
        return none
    reason = f"follows one thing through about {length:,.0f} events"
    return best, Choice("case", best.path, reason, not is_sure)


def find_second_field(
    first: Column, columns: Sequence[Column], cases: Series
) -> tuple[list[Column], Choice] | None:
    """A field such as the station: it changes as a case goes on, and tells how far that has come."""
    if first.distinct > COARSE_PATTERNS:
        return None
    last_of = {case: position for position, case in enumerate(cases)}
    outcomes = [(first.cells[position], last_of[case] == position) for position, case in enumerate(cases)]
    coarse = _surprise(cases, first.cells, outcomes)
    gains = []
    for column in columns:
        is_small = column.can_name and column.presence > 0.4 and 1 < column.distinct <= COARSE_PATTERNS
        if is_small and not column.follows_from(cases) and (_is_category(column) or column.is_named_as_id):
            both = list(zip(first.cells, column.cells, strict=True))
            head_start = 2 * MIN_GAIN_BITS * column.is_called(PLACE_WORDS)
            gain = coarse - _surprise(cases, both, outcomes) + head_start
            if gain > MIN_GAIN_BITS and len(set(both)) > first.distinct + column.distinct - 1:
                gains.append((gain, column))
    if not gains:
        return None
    enough = 0.8 * max(gain for gain, _ in gains)
    second = min((column for gain, column in gains if gain >= enough), key=lambda column: column.distinct)
    reason = f"{first.path} alone is too coarse: it is another step at each {second.path}"
    return [first, second], Choice("pattern", [first.path, second.path], reason)


def find_last_patterns(sims: Series, patterns: Series) -> list[Hashable]:
    """Those that have ended at least five runs, and were never seen anywhere else."""
    runs = threads(sims, patterns)
    elsewhere = {pattern for run in runs for pattern in run[:-1]}
    last = Counter(run[-1] for run in runs)
    return [pattern for pattern, count in last.items() if count >= 5 and pattern not in elsewhere]


def _is_category(column: Column) -> bool:
    return str in column.types or column.is_called(PLACE_WORDS)


def _name_score(column: Column) -> float:
    """A name such as `agent_type` is about something else than the event."""
    score = max((_PATTERN_WORDS.get(word, 0) for word in column.words), default=0)
    is_about_event = (column.words | column.outer_words) <= _PATTERN_WORDS.keys() | _FILLER_WORDS
    return score if is_about_event else min(score, 1) / 2


def _surprise(cases: Series, contexts: Series, outcomes: Series) -> float:
    """Mean bits to guess each outcome from the previous context in its case, learning on the way.

    Learning on the way charges a field with many values for all that it takes to learn them.
    """
    choices = len(set(outcomes))
    seen: Counter[Hashable] = Counter()
    followed: Counter[Hashable] = Counter()
    bits = 0.0
    for thread in threads(cases, list(zip(contexts, outcomes, strict=True))):
        for (context, _), (_, outcome) in pairwise([(None, None), *thread]):
            bits -= log2((followed[context, outcome] + 1 / choices) / (seen[context] + 1))
            followed[context, outcome] += 1
            seen[context] += 1
    return bits / len(outcomes)
