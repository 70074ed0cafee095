"""The work of `askance rules rank`."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from askance.cli.commands.rules.missing import MissingFields
from askance.cli.printing import print_json
from askance.cli.reading import Reading
from askance.cli.terminal import plain, print_table
from askance.errors import AskanceError, BadRecord
from askance.events.files import display_name
from askance.events.parsing import parse
from askance.events.projection import parse_object
from askance.events.record import Record
from askance.rules import BadExample, Matcher, RuleFailed, RuleSet
from askance.rules.adoption import Change, Lineup, arrives_sorted, improve
from askance.rules.cases import Case, case_of
from askance.rules.evidence import Evidence, Trial
from askance.rules.examples import example_fields, parse_example
from askance.rules.explaining import Conflict, diagnose
from askance.rules.model import Mode, running_order
from askance.stages.ranker import RuleStanding
from askance.stages.ranker.measuring import standings, tallies_of

SHOWN_CONFLICTS = 15


class Report(msgspec.Struct, kw_only=True):
    examples: int
    mode: Mode
    sorted_by_label: bool
    ensemble_precision: float
    ensemble_recall: float
    ensemble_f1: float
    rankings: list[RuleStanding]
    conflicts: list[Conflict]
    never_fire: list[str]
    always_shadowed: list[str]
    proposed: list[Change]


def rank_on_file(rules: RuleSet, path: Path, mode: Mode, as_json: bool) -> None:
    matcher = Matcher(rules, strict=True)
    missing = MissingFields(matcher)

    def case(record: Record) -> Case:
        try:
            example = parse_example(parse(record.value or b"", parse_object))
            missing.look(example.input)
            return case_of(example, matcher, mode)
        except (BadExample, RuleFailed) as error:
            raise BadRecord(str(error)) from None

    with Reading(example_fields(matcher.fields)) as reading:
        evidence = Evidence(rules, reading.each(path, case))
        if not evidence.arrivals:
            raise AskanceError(f"{display_name(path)} has no examples that these rules can be measured on.")
        report = _report(evidence, mode)
        if as_json:
            print_json(report)
        else:
            _print(report)
        missing.report()


def _report(evidence: Evidence, mode: Mode) -> Report:
    lineup = Lineup(running_order(evidence.rules))
    trial = Trial(evidence, lineup.order)
    return Report(
        examples=len(evidence.arrivals),
        mode=mode,
        sorted_by_label=arrives_sorted(evidence),
        ensemble_precision=trial.counts.precision,
        ensemble_recall=trial.counts.recall,
        ensemble_f1=trial.counts.f1,
        rankings=standings(trial, lineup, tallies_of(trial)),
        proposed=improve(evidence, lineup)[1],
        **msgspec.structs.asdict(diagnose(trial)),
    )


def _print(report: Report) -> None:
    print(
        f"On {report.examples:,} examples: precision {report.ensemble_precision:.3f}, "
        f"recall {report.ensemble_recall:.3f}, F1 {report.ensemble_f1:.4f}\n"
    )
    names = _names(report.rankings)
    headings = ["rule", "support", "precision", "Wilson", "recall", "marginal F1", "decided", "trust"]
    _print_figures(1, headings, ([names[entry.rule_id], *_figures(entry)] for entry in report.rankings))
    if conflicts := report.conflicts[:SHOWN_CONFLICTS]:
        more = len(report.conflicts) - len(conflicts)
        print(f"\nConflicts{f' ({more:,} more with --json)' if more else ''}:")
        _print_figures(
            2,
            ["winner", "loser", "times", "winner right", "loser right"],
            ([names[c.winner], names[c.loser], c.times, c.winner_right, c.loser_right] for c in conflicts),
        )
    for heading, ids in (("Never fire", report.never_fire), ("Always shadowed", report.always_shadowed)):
        if ids:
            print(f"\n{heading} ({len(ids)}):", plain(", ".join(names[id_] for id_ in ids)))
    print("\nThe ranker would", "make these changes:" if report.proposed else "change nothing.")
    for change in report.proposed:
        figures = f"F1 {change.f1_before:.4f} to {change.f1_after:.4f}, p = {change.p_value:.2g}"
        print(plain(f"  {change.reason} ({figures})"))


def _print_figures(names: int, headings: list[str], rows: Iterable[list[object]]) -> None:
    """All columns after the first `names` are aligned right."""
    widths = [0] * names + [len(heading) for heading in headings[names:]]
    aligned = ([f"{cell!s:>{width}}" for cell, width in zip(row, widths, strict=True)] for row in rows)
    print_table(headings, aligned)


def _names(entries: list[RuleStanding]) -> dict[str, str]:
    """By id. A name that several rules share gets the id too."""
    uses = Counter(entry.rule_name for entry in entries)
    return {
        e.rule_id: e.rule_name if uses[e.rule_name] == 1 else f"{e.rule_name} [{e.rule_id}]" for e in entries
    }


def _figures(entry: RuleStanding) -> list[str]:
    shares = (entry.solo_precision, entry.wilson_lower_bound, entry.solo_recall)
    return [
        f"{entry.support:,}",
        *(f"{share:.3f}" if entry.support else "-" for share in shares),
        "-" if entry.marginal_f1 is None else f"{entry.marginal_f1:+.4f}",
        f"{entry.decided:,}",
        "-" if entry.trust is None else f"{entry.trust:.3f}",
    ]
