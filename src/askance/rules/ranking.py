"""Measures each rule alone and in the ensemble."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

from askance.rules.applying import apply_rules
from askance.rules.cases import Counts, case_of, score_output, total
from askance.rules.errors import unknown
from askance.rules.evidence import Evidence, Trial
from askance.rules.examples import Dataset
from askance.rules.matcher import Matcher
from askance.rules.model import Mode, Output, Rule, RuleSet, rule_set, running_order

ApplyRules = Callable[[Any, Any, Any, Any], Output]


@dataclass
class RuleRanking:
    """How one rule did."""

    rule_id: str
    rule_name: str
    solo_precision: float = 0.0
    solo_recall: float = 0.0
    solo_f1: float = 0.0
    support: int = 0
    """How many predictions it made alone."""
    marginal_f1: float | None = None
    """The ensemble's F1 less its F1 without this rule. None if that was not measured."""

    def to_dict(self) -> dict[str, Any]:
        """With figures rounded to four places."""
        return _rounded(asdict(self))


@dataclass
class RankingReport:
    """Micro-averaged figures for all rules together, and each rule's, the most valuable first."""

    ensemble_precision: float = 0.0
    ensemble_recall: float = 0.0
    ensemble_f1: float = 0.0
    rankings: list[RuleRanking] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """With figures rounded to four places."""
        return _rounded(vars(self)) | {"rankings": [ranking.to_dict() for ranking in self.rankings]}


def rank_rules(
    rules: Sequence[Rule],
    dataset: Dataset,
    apply_rules_fn: ApplyRules = apply_rules,
    mode: Mode = "text",
    compute_marginal: bool = True,
    stamp_validated_stats: bool = True,
) -> RankingReport:
    """Evaluate rules alone and together.

    With `apply_rules`, each example is matched once. Any other function is called as
    `(rules, input_data, task_type, text_field)`: for all rules, each alone, and all but each.
    Stamping writes each rule's solo precision and support onto it, after everything is measured.

    >>> rules = [Rule("en", "male", pattern="^En"), Rule("a", "female", pattern="a$")]
    >>> report = rank_rules(rules, Dataset([("Enya", "female"), ("Ada", "female")]), apply_rules)
    >>> [(ranking.rule_id, ranking.marginal_f1) for ranking in report.rankings]
    [('a', 0.5), ('en', -0.5)]
    """
    if mode not in get_args(Mode):
        raise ValueError(unknown("mode", mode, get_args(Mode)))
    known = rule_set(rules, dataset.task_type, dataset.text_field)
    if not known:
        return RankingReport()
    marginal = compute_marginal and has_marginals(known)
    if apply_rules_fn is apply_rules:
        ensemble, solo, marginals = _from_one_pass(known, dataset, mode, marginal)
    else:
        ensemble, solo, marginals = _by_calling(apply_rules_fn, known, dataset, mode, marginal)
    if stamp_validated_stats:
        for rule, counts in zip(known, solo, strict=True):
            rule.validated_precision, rule.validated_support = counts.precision, counts.predicted
    return make_report(known, ensemble, solo, marginals)


_Measured = tuple[Counts, list[Counts], list[float] | None]


def _from_one_pass(rules: RuleSet, dataset: Dataset, mode: Mode, marginal: bool) -> _Measured:
    matcher, order = Matcher(rules), running_order(rules)
    evidence = Evidence(rules, (case_of(example, matcher, mode) for example in dataset.examples))
    trial = Trial(evidence, order)
    marginals = [trial.marginal_f1(index, order) for index in range(len(rules))] if marginal else None
    return trial.counts, evidence.solo, marginals


def _by_calling(apply: ApplyRules, rules: RuleSet, dataset: Dataset, mode: Mode, marginal: bool) -> _Measured:
    def measure(some: Sequence[Rule]) -> Counts:
        scores = []
        for given, expected in dataset.examples:
            output = apply(some, given, rules.task.type, rules.task.text_field)
            scores.append((score_output(output, expected, rules, mode), 1))
        return total(scores)

    ensemble = measure(rules)
    solo = [measure(RuleSet([rule], predicates=rules.predicates)) for rule in rules]  # With no default.
    if not marginal:
        return ensemble, solo, None
    others = (rules.with_rules(other for other in rules if other is not rule) for rule in rules)
    return ensemble, solo, [ensemble.f1 - measure(some).f1 for some in others]


def has_marginals(rules: RuleSet) -> bool:
    """A lone rule with no default has no ensemble to add to."""
    return len(rules) > 1 or rules.task.default is not None


def make_report(
    rules: Sequence[Rule], ensemble: Counts, solo: Sequence[Counts], marginals: Sequence[float] | None
) -> RankingReport:
    known: Sequence[float | None] = [None] * len(rules) if marginals is None else marginals
    rankings = [
        RuleRanking(rule.id, rule.name, alone.precision, alone.recall, alone.f1, alone.predicted, marginal)
        for rule, alone, marginal in zip(rules, solo, known, strict=True)
    ]
    rankings.sort(
        key=lambda entry: (entry.marginal_f1 or 0.0, entry.solo_precision, entry.support), reverse=True
    )
    return RankingReport(ensemble.precision, ensemble.recall, ensemble.f1, rankings)


def prune_harmful_rules(
    rules: Sequence[Rule], report: RankingReport, min_marginal_f1: float = 0.0
) -> tuple[list[Rule], list[Rule]]:
    """Split rules into `(kept, dropped)`: dropped are those whose marginal F1 is known and below the minimum.

    Dropping several at once can lower F1, where they cover for each other. `adoption.improve` cannot.
    """
    harmful = {
        entry.rule_id
        for entry in report.rankings
        if entry.marginal_f1 is not None and entry.marginal_f1 < min_marginal_f1
    }
    kept = [rule for rule in rules if rule.id not in harmful]
    dropped = [rule for rule in rules if rule.id in harmful]
    return rules.with_rules(kept) if isinstance(rules, RuleSet) else kept, dropped


def wilson_lower_bound(precision: float, support: int, z: float = 1.96) -> float:
    """A lower bound on the true precision, given how many predictions it was measured on; 0.0 for none.

    >>> round(wilson_lower_bound(1.0, 1), 3), round(wilson_lower_bound(1.0, 100), 3)
    (0.207, 0.963)
    """
    if support <= 0:
        return 0.0
    pull = z * z / support
    margin = z * math.sqrt((precision * (1 - precision) + pull / 4) / support)
    return max(0.0, (precision + pull / 2 - margin) / (1 + pull))


def print_ranking_report(report: RankingReport) -> None:
    """Print the report as a plain table."""
    print(
        f"Together: precision {report.ensemble_precision:.3f}, recall {report.ensemble_recall:.3f}, "
        f"F1 {report.ensemble_f1:.3f}"
    )
    names = [repr(entry.rule_name)[1:-1] for entry in report.rankings]  # Spells out control characters.
    width = max(map(len, ["rule", *names]))
    print(f"{'rule':{width}}  precision  at least  recall     F1  support  marginal F1")
    for name, entry in zip(names, report.rankings, strict=True):
        bound = wilson_lower_bound(entry.solo_precision, entry.support)
        marginal = "-" if entry.marginal_f1 is None else f"{entry.marginal_f1:+.4f}"
        print(
            f"{name:{width}}  {entry.solo_precision:9.3f}  {bound:8.3f}  {entry.solo_recall:6.3f}  "
            f"{entry.solo_f1:5.3f}  {entry.support:7}  {marginal:>11}"
        )


def _rounded(figures: dict[str, Any]) -> dict[str, Any]:
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in figures.items()}
