"""Feeds batches to a stage, and keeps one bad record from stopping the rest."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askance.errors import AskanceError, BadRecord
from askance.events.record import MAX_RECORD_BYTES, Record, too_large
from askance.settings.kafka import Role
from askance.stages import packing
from askance.stages.outbox import Message, Outbox, OutputTooLarge
from askance.stages.stage import RowChanges, Rows, Stage

log = logging.getLogger(__name__)


class DeadLetter(NamedTuple):
    record: Record
    cause: str


@dataclass
class Cut:
    """Everything that a stretch of input led to. Store all of it, or none."""

    outputs: dict[Role, list[Message]]
    rows: RowChanges = field(default_factory=dict)
    dead_letters: list[DeadLetter] = field(default_factory=list)
    caps_reached: Counter[str] = field(default_factory=Counter)
    records: int = 0


class Runner:
    """Runs one stage for either driver, Faust or replay.

    A stage that raises anything but `BadRecord` may have left its state half changed. The runner then
    rebuilds it from the last savepoint, redoes the records since, and sets the culprit aside.
    """

    def __init__(
        self, build: Callable[[Outbox], Stage], outputs: Iterable[Role], rows: Rows | None = None
    ) -> None:
        self._build = build
        self._outputs = tuple(outputs)
        self._rows = dict(rows or {})
        self._saved = self._empty_cut()
        self._rebuild()

    def feed(self, records: Sequence[Record]) -> None:
        while records:
            records = self.feed_some(records)

    def feed_some(self, records: Sequence[Record]) -> Sequence[Record]:
        """Stop after a rollback, which can take long, and return the records that are left."""
        rest = self._process(records)
        self._saved.records += len(records) - len(rest)
        return rest

    def idle(self, now_ms: int) -> None:
        """Run the stage's timers."""
        self.stage.on_idle(now_ms)
        self._savepoint()  # A rollback redoes records, and could not redo this.

    def finish(self) -> None:
        self.stage.finish()
        self._savepoint()

    def cut(self) -> Cut:
        """Hand over all that happened since the last cut. A new runner can start from the rows."""
        self._savepoint()
        cut, self._saved = self._saved, self._empty_cut()
        return cut

    def _process(self, records: Sequence[Record]) -> Sequence[Record]:
        if (failure := self._attempt(records)) is None:
            self._unsaved_input.append(records)
            return ()
        index, error = failure
        self._roll_back(records[:index])
        self._saved.dead_letters.append(DeadLetter(records[index], _cause_of(error)))
        return records[index + 1 :]

    def _attempt(self, records: Sequence[Record]) -> tuple[int, Exception] | None:
        """Process records until one breaks the stage, and say which one did."""
        process = self.stage.process
        for index, record in enumerate(records):
            try:
                if (size := len(record.value or b"")) > MAX_RECORD_BYTES:
                    raise too_large(size)
                process(record)
            except BadRecord as error:
                self._dead_letters.append(DeadLetter(record, str(error)))
            except (AskanceError, MemoryError):
                raise  # The system is broken, not the record.
            except Exception as error:
                return index, error
        return None

    def _roll_back(self, good_records: Sequence[Record]) -> None:
        redo = [*self._unsaved_input, good_records]
        self._rebuild()
        for records in redo:
            while records:
                records = self._process(records)
        self._savepoint()  # So that the next culprit does not redo them all again.

    def _rebuild(self) -> None:
        self._outbox = Outbox(self._outputs)
        self._dead_letters: list[DeadLetter] = []
        self._unsaved_input: list[Sequence[Record]] = []
        self.stage = self._build(self._outbox)
        self.stage.restore(packing.unpack(self._rows))

    def _savepoint(self) -> None:
        changes = packing.pack(self.stage.changed_rows(), self._rows)
        packing.apply(changes, self._rows)
        self._saved.rows.update(changes)
        for output, messages in self._outbox.take().items():
            self._saved.outputs[output] += messages
        self._saved.dead_letters.extend(self._dead_letters)
        self._saved.caps_reached.update(self._outbox.caps_reached)
        self._outbox.caps_reached.clear()
        self._dead_letters, self._unsaved_input = [], []

    def _empty_cut(self) -> Cut:
        return Cut({output: [] for output in self._outputs})


def _cause_of(error: Exception) -> str:
    if isinstance(error, OutputTooLarge):
        return f"too large: {error}"
    log.error("A record made its stage raise", exc_info=error)
    return f"the stage raised {type(error).__name__}: {error}"
