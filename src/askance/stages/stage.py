"""The one shape of every agent's logic."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from askance.events.record import Record

Rows = Mapping[bytes, bytes]
RowChanges = dict[bytes, bytes | None]
"""New values by key; `None` deletes the row."""


class Stage(ABC):
    """Turns the records of one partition into output records, and keeps its state as rows.

    A stage is built with an `Outbox` to emit to. What it emits depends only on the records and their
    order, never on when `changed_rows` is called or whether it was rebuilt by `restore`.
    """

    @abstractmethod
    def process(self, record: Record) -> None:
        """Handle one record. Raise `BadRecord`, before changing anything, if it cannot be used."""

    @abstractmethod
    def changed_rows(self) -> RowChanges:
        """Hand over what changed since the last call. Values may be of any size."""

    @abstractmethod
    def restore(self, rows: Rows) -> None:
        """Take up saved state, emitting nothing. Called once, before any record."""

    def on_idle(self, now_ms: int) -> None:  # noqa: B027 - most stages have no timers
        """Run timers. Called about once a second, and only when no input is waiting."""

    def finish(self) -> None:  # noqa: B027
        """The input has ended for good, as a file does. Never called on Kafka."""
