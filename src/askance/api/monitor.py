"""Scores a simulation's events in its own process."""

import sys
import time
import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any, Self

import msgspec

from askance.api.sink import Config, EventSink
from askance.errors import AskanceError
from askance.events.record import MAX_RECORD_BYTES, Record, too_large
from askance.events.unseen import UnseenFields
from askance.settings.kafka import Role
from askance.stages.outbox import Outbox
from askance.stages.replay import with_reference
from askance.stages.scorer import OUTPUTS, Scorer

EVENTS_A_TIDY = 10_000


class Monitor(EventSink):
    """The scorer with no Kafka, for notebooks and tests. Outputs are dicts, the same as on the topics.

    `keep` names the outputs to collect: add "scores" and "windows" if there is memory for one record an
    event. `reference` is a file from `askance learn`. As a context manager, it ends its runs on exit.

    >>> with Monitor("town", {}, keep=["scores"]) as monitor:
    ...     monitor.emit("wedding", tick=1, case="alice", season="spring")
    >>> monitor.scores[0]["properties"]
    {'season': 'spring'}
    """

    def __init__(
        self,
        sim: str | int | None = None,
        config: Config = None,
        *,
        reference: str | PathLike[str] | None = None,
        keep: Iterable[Role] = ("alerts", "highlights"),
    ) -> None:
        super().__init__(sim, config)
        self.settings = with_reference(self.settings, reference)
        if isinstance(keep, str):
            raise AskanceError(f"keep takes a list: keep=[{keep!r}]")
        self._kept: dict[Role, list[dict[str, Any]]] = {output: [] for output in keep}
        if unknown := self._kept.keys() - set(OUTPUTS):
            raise AskanceError(f"keep: there is no output {min(unknown)!r}; choose from {', '.join(OUTPUTS)}")
        self._outbox = Outbox(self._kept, max_bytes=sys.maxsize)  # Nothing goes to Kafka.
        self._scorer = Scorer(self.settings, self._outbox)
        self._scorer.restore({})
        self._unseen = UnseenFields(self.settings.events, limit=None)
        self._events = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def end(self) -> None:
        """End every run, which closes its last window. Later events start new runs.

        Warns of a mapped field that no event had.
        """
        self._scorer.finish()
        for finding in self._unseen.findings():
            warnings.warn(finding, stacklevel=2)

    @property
    def alerts(self) -> list[dict[str, Any]]:
        """Both the opening and the closing record of each episode so far."""
        return self._output("alerts")

    @property
    def highlights(self) -> list[dict[str, Any]]:
        return self._output("highlights")

    @property
    def scores(self) -> list[dict[str, Any]]:
        return self._output("scores")

    @property
    def windows(self) -> list[dict[str, Any]]:
        return self._output("windows")

    def _take(self, value: bytes) -> None:
        if len(value) > MAX_RECORD_BYTES:
            raise too_large(len(value))
        self._scorer.process(Record(self._key, value, time.time_ns() // 1_000_000))
        if self._unseen.looking:
            self._unseen.look(value)
        self._events += 1
        if self._events % EVENTS_A_TIDY == 0:
            self._scorer.changed_rows()  # Nobody stores them, but the scorer holds them until asked.

    def _output(self, output: Role) -> list[dict[str, Any]]:
        if output not in self._kept:
            raise AskanceError(f"This Monitor does not keep {output}. Create it with keep=[{output!r}, …].")
        for name, messages in self._outbox.take().items():
            self._kept[name] += [msgspec.json.decode(value) for _, value in messages if value]
        return self._kept[output]
