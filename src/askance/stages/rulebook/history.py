"""The versions of the rules, as people read them."""

import msgspec

from askance.rules.adoption import Change
from askance.stages.rulebook.book import RuleBook
from askance.stages.rulebook.entries import Push


class HistoryRow(msgspec.Struct):
    version: int
    ts: int
    running: bool
    origin: str
    """`push`, `config`, `rollback` or `ranker`."""
    note: str
    dormant: list[str]
    changes: list[Change]
    refusal: str | None
    """Why it does not run here, though it is newer than the version that does."""


def history_of(book: RuleBook) -> list[HistoryRow]:
    """The oldest first."""
    running = book.running.version if book.running else None
    rows = []
    for number, version in book.versions.items():
        entry = version.entry
        origin, note = (entry.origin, entry.note) if isinstance(entry, Push) else ("ranker", "")
        ts, is_running, refusal = version.ts, version is running, version.refusal
        rows.append(HistoryRow(number, ts, is_running, origin, note, entry.dormant, entry.changes, refusal))
    return rows
