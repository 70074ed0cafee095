"""Says why a record got its output, and which rules are at odds or idle."""

from collections import defaultdict
from typing import Any

import msgspec

from askance.rules.evidence import Trial
from askance.rules.matcher import Matcher
from askance.rules.model import Output, Rule


class Firing(msgspec.Struct):
    """One rule that fired on a record."""

    rule_id: str
    rule_name: str
    label: str | None
    won: bool
    """Whether the output has anything of it."""
    why: str


class Conflict(msgspec.Struct):
    """Two rules that disagree, how often, and how often each is then right."""

    winner: str
    loser: str
    times: int = 0
    winner_right: int = 0
    loser_right: int = 0


class Diagnosis(msgspec.Struct):
    conflicts: list[Conflict]
    """The most frequent first. A rule that fires on every example is a fallback, and is left out."""
    never_fire: list[str]
    always_shadowed: list[str]
    """Rules that fire, but only where earlier ones have answered."""


def explain(matcher: Matcher, record: Any) -> tuple[Output, list[Firing], str]:
    """The output, every rule that fired, and the whole story in words. Raises `RuleFailed`."""
    hits = matcher.hits(record)
    output = matcher.output(hits)
    if not hits:
        return output, [], "no rule fired" + (", so the default applies" if output else "")
    fired = [(matcher.rules[place], result) for place, result in hits]
    firings = _label_firings(fired) if matcher.classifies else _item_firings(fired, output)
    return output, firings, "; ".join(f"{firing.rule_name} {firing.why}" for firing in firings)


def _label_firings(fired: list[tuple[Rule, str]]) -> list[Firing]:
    (winner, label), *losers = fired
    why = "wins as the first to fire" if losers else "is the only rule that fired"
    return [Firing(winner.id, winner.name, label, True, why)] + [
        Firing(rule.id, rule.name, its_label, False, f"({its_label}) loses {_precedence(winner, rule)}")
        for rule, its_label in losers
    ]


def _precedence(winner: Rule, loser: Rule) -> str:
    if winner.priority != loser.priority:
        return f"on priority, {loser.priority} to {winner.priority}"
    if winner.precision != loser.precision:
        return f"on precision, {loser.precision:.3g} to {winner.precision:.3g}"
    return "a tie, by name and id" if loser.by_name else "by coming later in the file"


def _item_firings(fired: list[tuple[Rule, list[Output]]], output: Output) -> list[Firing]:
    kept_ids = [item["rule_id"] for items in output.values() for item in items]
    firings = []
    for rule, items in fired:
        kept = kept_ids.count(rule.id)
        why = f"found {len(items)}"
        if repeats := len(items) - kept:
            why += f", of which {repeats} repeat earlier items"
        firings.append(Firing(rule.id, rule.name, rule.label, kept > 0, why))
    return firings


def diagnose(trial: Trial) -> Diagnosis:
    evidence, decided = trial.evidence, trial.decided()
    ids = [rule.id for rule in evidence.rules]
    classifies = evidence.rules.task.type == "classification"
    tallies: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    for case, weight in evidence.weights.items():
        for winner, loser, *right in case.disputes(trial.fired[case]):
            if not classifies or len(evidence.cases_of[loser]) < len(evidence.weights):
                for column, counted in enumerate([True, *right]):
                    tallies[winner, loser][column] += counted * weight
    conflicts = [Conflict(ids[winner], ids[loser], *tally) for (winner, loser), tally in tallies.items()]
    return Diagnosis(
        sorted(conflicts, key=lambda conflict: -conflict.times),
        [ids[rule] for rule in trial.order if not evidence.cases_of[rule]],
        [ids[rule] for rule in trial.order if evidence.cases_of[rule] and rule not in decided],
    )
