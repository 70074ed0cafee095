"""Reads and writes the `rules` topic."""

import logging
import time

import msgspec

from askance.cluster.reading import PATIENCE_SECONDS, committed
from askance.cluster.sender import Sender
from askance.errors import AskanceError, BadRecord
from askance.rules import RuleError, RuleSet
from askance.rules.adoption import Change
from askance.rules.differences import differences
from askance.settings import Settings
from askance.stages.rulebook import Push, RuleBook, new_push, read_rule_file
from askance.stages.rulebook.entries import Origin

log = logging.getLogger(__name__)


def read_book(settings: Settings) -> RuleBook:
    """The rules as they stand. Its `version` is 0 if none were ever pushed."""
    book = RuleBook(settings)
    for record in committed(settings, "rules"):
        book.follow(record)
    return book


def prepare_push(book: RuleBook, rules: RuleSet, origin: Origin, note: str) -> Push:
    push = new_push(rules, book.version + 1, origin, note)
    push.changes = differences(book.running.rules if book.running else None, rules)
    return push


def prepare_rollback(book: RuleBook, number: int) -> Push:
    """A push of an earlier version's rules, in that version's order."""
    if (version := book.versions.get(number)) is None:
        raise AskanceError(f"There is no version {number}. `askance rules history` lists them.")
    try:
        rules = book.load(version).rules
    except RuleError as error:
        raise AskanceError(f"Cannot load version {number} of the rules: {error}") from None
    push = prepare_push(book, rules, "rollback", f"to version {number}")
    push.order, push.dormant = version.entry.order, version.entry.dormant
    edits = [change for change in push.changes if change.kind != "pushed"]
    push.changes = [Change("pushed", None, f"rolled back to version {number}"), *edits]
    return push


def publish(settings: Settings, push: Push) -> int:
    """Write a push, and return the version that it got."""
    _send(settings, push)
    # It can be read only once the ranker's transaction before it, if one is open, has ended.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        for version in read_book(settings).versions.values():
            if version.push.id == push.id:
                return version.push_number
        time.sleep(0.1)
    raise AskanceError(
        "The push is written, and waits behind an open transaction of a ranker that stopped. "
        "It goes live when a ranker starts or the transaction times out; see `askance rules history`."
    )


def publish_configured_rules(settings: Settings) -> None:
    """Push `rules.file`, unless it is as it was when a worker last did. Safe in several workers at once.

    Raises `AskanceError` if the file is bad, or if there is none and nothing usable was ever pushed.
    """
    if (file := settings.rules.file) is None:
        read_book(settings).require()
        return
    rules, book = read_rule_file(settings.rules, file), read_book(settings)
    if not book.is_configured(push := prepare_push(book, rules, "config", file.name)):
        _send(settings, push)
        log.info("Pushed the rules in %s", file)


def _send(settings: Settings, push: Push) -> None:
    with Sender(settings, "rules") as sender:
        try:
            sender.send(None, msgspec.json.encode(push))
        except BadRecord as error:
            raise AskanceError(f"The push is {error}.") from None
