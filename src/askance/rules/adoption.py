"""Finds changes to a running list of rules that raise F1 by more than chance, one rule at a time."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from askance.rules.evidence import Evidence, Trial
from askance.rules.skew import helps_with_labels_weighed_equally, looks_sorted

SIGNIFICANCE = 0.05
MAX_STEPS = 20
"""For one call, which bounds its time. The next call goes on from there."""
MAX_PAIRS = 50
"""Moves are tried only between the rules that most often meet where the answer is wrong."""

Kind = Literal["pruned", "restored", "moved", "added", "removed", "edited", "pushed"]


class Change(Struct, frozen=True):
    """One change to the rules. The figures are null for a change that a person made."""

    kind: Annotated[
        Kind,
        Meta(description="The ranker prunes, restores and moves. A person does the rest."),
    ]
    rule_id: str | None
    reason: Annotated[str, Meta(description="What happened and why, in words.")]
    fixed: Annotated[
        int | None, Meta(description="How many held-out examples it leaves with fewer errors.")
    ] = None
    broken: Annotated[int | None, Meta(description="How many it leaves with more.")] = None
    p_value: Annotated[
        float | None,
        Meta(
            description="The chance of so lopsided a result if it made no difference: a one-sided sign test."
        ),
    ] = None
    f1_before: float | None = None
    f1_after: float | None = None


class Lineup(NamedTuple):
    """Every rule's index in order of precedence, and those of them that do not run."""

    order: Sequence[int]
    dormant: frozenset[int] = frozenset()

    @property
    def running(self) -> list[int]:
        return [rule for rule in self.order if rule not in self.dormant]


class _Option(NamedTuple):
    kind: Kind
    rule: int
    lineup: Lineup
    deed: str


def improve(evidence: Evidence, lineup: Lineup) -> tuple[Lineup, list[Change]]:
    """A lineup whose F1 is no lower, and the steps to it. Each step is measured after the one before."""
    sizes = Counter(case.truth for case in evidence.arrivals) if arrives_sorted(evidence) else None
    changes: list[Change] = []
    while len(changes) < MAX_STEPS and (step := _best_step(Trial(evidence, lineup.running), lineup, sizes)):
        lineup = step[0]
        changes.append(step[1])
    return lineup, changes


def arrives_sorted(evidence: Evidence) -> bool:
    classifies = evidence.rules.task.type == "classification"
    return classifies and looks_sorted([case.truth for case in evidence.arrivals])


def sign_test(fixed: int, broken: int) -> float:
    """The chance of at least `fixed` heads in `fixed + broken` tosses of a fair coin.

    >>> sign_test(5, 0), sign_test(7, 1)
    (0.03125, 0.03515625)
    """
    tosses = fixed + broken
    ways = term = math.comb(tosses, broken)
    for tails in range(broken, 0, -1):
        term = term * tails // (tosses - tails + 1)
        ways += term
    return float(ways / 2**tosses)


def _best_step(trial: Trial, lineup: Lineup, sizes: Counter[str] | None) -> tuple[Lineup, Change] | None:
    # Moves come last: a rule that does harm is better named as such than hidden behind another.
    for options in (_restorations, _prunings, _moves):
        passed = [
            (option.lineup, change)
            for option in options(trial, lineup)
            if (change := _judge(trial, option, sizes)) is not None
        ]
        if passed:
            return max(passed, key=lambda step: step[1].f1_after or 0.0)
    return None


def _judge(trial: Trial, option: _Option, sizes: Counter[str] | None) -> Change | None:
    kind, rule, lineup, deed = option
    differences = trial.without(rule) if kind == "pruned" else trial.under(lineup.running, rule)
    gains = list(map(trial.gain, differences))
    fixed, broken = sum(gain for gain in gains if gain > 0), -sum(gain for gain in gains if gain < 0)
    if fixed <= broken or (p_value := sign_test(fixed, broken)) > SIGNIFICANCE:
        return None
    before, after = trial.counts.f1, trial.counts_after(differences).f1
    if after <= before or (sizes and not helps_with_labels_weighed_equally(trial, differences, sizes)):
        return None
    reason = f"{deed} fixes {fixed:,} held-out examples and breaks {broken:,}"
    return Change(kind, trial.evidence.rules[rule].id, reason, fixed, broken, p_value, before, after)


def _prunings(trial: Trial, lineup: Lineup) -> Iterator[_Option]:
    for rule in trial.order:
        if trial.evidence.cases_of[rule]:
            deed = f"dropping {trial.evidence.rules[rule].name}"
            yield _Option("pruned", rule, Lineup(lineup.order, lineup.dormant | {rule}), deed)


def _restorations(trial: Trial, lineup: Lineup) -> Iterator[_Option]:
    """A dormant rule may come back at its old place, or as the last of its priority."""
    rules = trial.evidence.rules
    for rule in sorted(lineup.dormant):
        awake, deed = lineup.dormant - {rule}, f"bringing back {rules[rule].name}"
        yield _Option("restored", rule, Lineup(lineup.order, awake), deed)
        last = [other for other in lineup.order if rules[other].priority == rules[rule].priority][-1]
        if last != rule:
            order = _moved(lineup.order, rule, last)
            yield _Option("restored", rule, Lineup(order, awake), f"{deed} behind {rules[last].name}")


def _moves(trial: Trial, lineup: Lineup) -> Iterator[_Option]:
    """Where a rule is ahead of a more precise one of its priority and both fire, either may pass the other.

    Sorting the whole list by precision would also reorder rules on which the examples say nothing.
    """
    rules, solo = trial.evidence.rules, trial.evidence.solo
    pairs: Counter[tuple[int, int]] = Counter()
    for case, fired in trial.fired.items():
        for ahead, behind in case.rivals(fired):
            may_pass = rules[ahead].priority == rules[behind].priority
            if may_pass and solo[behind].precision > solo[ahead].precision:
                pairs[ahead, behind] += trial.evidence.weights[case]
    for (ahead, behind), _ in pairs.most_common(MAX_PAIRS):
        for rule, side, other in ((behind, "ahead of", ahead), (ahead, "behind", behind)):
            deed = f"putting {rules[rule].name} {side} {rules[other].name}"
            yield _Option("moved", rule, Lineup(_moved(lineup.order, rule, other), lineup.dormant), deed)


def _moved(order: Sequence[int], rule: int, past: int) -> list[int]:
    moved = [other for other in order if other != rule]
    moved.insert(order.index(past), rule)
    return moved
