"""Shows what a push would do, and makes it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from askance.cli.terminal import plain
from askance.cluster.reading import committed
from askance.cluster.rule_log import publish
from askance.errors import BadRecord
from askance.events.parsing import parse
from askance.events.projection import parse_object
from askance.rules import Example
from askance.rules.preview import Effect, effect_on_examples, effect_on_records
from askance.settings import Settings
from askance.stages.ranker import HeldOut
from askance.stages.rulebook import Push, RuleBook, Version

RECENT_RECORDS = 500
"""From each partition."""
SHOWN = 5
SAMPLE_CHARACTERS = 100


def offer(settings: Settings, book: RuleBook, push: Push, dry_run: bool) -> None:
    running, new = book.running, book.load(Version(push.version, 0, push, push.version, push))
    is_newest = running and running.version.number == book.version
    if running and is_newest and (running.version.push.rules, running.lineup) == (push.rules, new.lineup):
        print(f"These rules are running already, as version {book.version}.")
        return
    print(f"Against version {running.version.number}:" if running else "No rules are running yet.")
    for change in push.changes:
        print(plain(f"  {change.reason}"))
    old = running.matcher if running else None
    _show_examples(effect_on_examples(old, new.matcher, _held_out(settings)))
    _show_records(effect_on_records(old, new.matcher, _recent_records(settings)))
    print("Nothing was pushed." if dry_run else f"Pushed version {publish(settings, push)}.")


def _held_out(settings: Settings) -> Iterator[Example]:
    held = HeldOut()
    for record in committed(settings, "heldout"):
        with suppress(BadRecord):
            held.take(record)
    return (example for _, example in held.examples())


def _recent_records(settings: Settings) -> Iterator[dict[str, Any]]:
    for record in committed(settings, "records", last=RECENT_RECORDS):
        with suppress(BadRecord):
            yield parse(record.value or b"", parse_object)


def _show_examples(effect: Effect) -> None:
    if not effect.inputs:
        print("There are no held-out examples to try it on.")
        return
    print(
        f"Of {effect.inputs:,} held-out examples it fixes {effect.count('fixes'):,} and breaks "
        f"{effect.count('breaks'):,}: F1 {effect.before.f1:.4f} to {effect.after.f1:.4f}."
    )
    _show_details(effect, "skips")


def _show_records(effect: Effect) -> None:
    if not effect.inputs:
        print("There are no recent records to try it on.")
        return
    print(f"Of {effect.inputs:,} recent records it relabels {effect.count('relabels'):,}.")
    _show_details(effect, "dead-letters")


def _show_details(effect: Effect, failing: str) -> None:
    for verb, shifts in effect.shifts.items():
        for (old, new), shift in sorted(shifts.items(), key=lambda entry: -entry[1].count)[:SHOWN]:
            sample = msgspec.json.encode(shift.sample).decode()
            cut = sample[:SAMPLE_CHARACTERS] + "…" * (len(sample) > SAMPLE_CHARACTERS)
            print(plain(f"  {verb} {shift.count:,} from {old} to {new}, such as {cut}"))
    for cause, count in effect.failures.most_common(SHOWN):
        print(plain(f"  {failing} {count:,}: {cause}"))
