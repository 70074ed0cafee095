"""The work of `askance rules apply`."""

from pathlib import Path

import msgspec

from askance.cli.commands.rules.missing import MissingFields
from askance.cli.printing import printer
from askance.cli.reading import Reading
from askance.errors import BadRecord
from askance.events.parsing import parse
from askance.events.projection import parse_object
from askance.events.record import Record
from askance.rules import Matcher, RuleFailed, RuleSet
from askance.rules.examples import example_fields
from askance.rules.explaining import Firing, explain
from askance.rules.model import Output

_encode = msgspec.json.Encoder().encode


class Applied(msgspec.Struct, omit_defaults=True, gc=False):
    line: int
    label: str | None
    output: Output
    rule_id: str | None
    record: msgspec.Raw
    matched: list[Firing] | None = None
    why: str | None = None


def apply_to_file(rules: RuleSet, path: Path, explaining: bool) -> None:
    matcher = Matcher.in_running_order(rules, strict=True)
    missing = MissingFields(matcher)
    table = "explanations" if explaining else "classified" if matcher.classifies else "extracted"
    print_records = printer(table)
    with Reading(example_fields(matcher.fields)) as reading:
        for batch in reading.batches(path):
            lines = []
            for record in batch:
                try:
                    lines.append(_encode(_applied(record, matcher, missing, explaining)))
                except (BadRecord, RuleFailed) as error:
                    reading.reject(record.offset, str(error))
            print_records(lines)
        missing.report()


def _applied(record: Record, matcher: Matcher, missing: MissingFields, explaining: bool) -> Applied:
    value = record.value or b""
    fields = parse(value, parse_object)
    if "expected_output" in fields and isinstance(fields.get("input"), dict):
        fields = fields["input"]
    missing.look(fields)
    output, matched, why = explain(matcher, fields) if explaining else (matcher.apply(fields), None, None)
    label, rule_id = (output.get("label"), output.get("rule_id")) if matcher.classifies else (None, None)
    return Applied(record.offset, label, output, rule_id, msgspec.Raw(value), matched, why)
