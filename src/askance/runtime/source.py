"""The channel that an agent reads: whole batches from a plain consumer.

Faust's own fetcher costs far more a record, and can drop or rewind records in a rebalance.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import faust
from aiokafka.errors import OffsetOutOfRangeError

from askance.cluster.consumer import raw_consumer
from askance.errors import AskanceError
from askance.events.record import Record
from askance.runtime.failure import fail_stop
from askance.runtime.plan import Job
from askance.runtime.task import Task

BATCH_RECORDS = 500
"""The event loop waits while a batch is processed, and a checkpoint needs a few dozen turns of it."""
FRESH_SECONDS = 2


class Batch(NamedTuple):
    task: Task
    start_offset: int
    records: Sequence[Record]
    next_offset: int
    """May lie well past the last record: markers and aborted records are passed too."""


class Source(faust.Channel):
    """The agent pulls, so nothing queues up behind a slow stage."""

    def __init__(self, app: faust.App, job: Job) -> None:
        super().__init__(app, is_iterator=True)
        self._job = job
        self._tasks: list[Task] = []
        self._batches: deque[Batch] = deque()

    def clone(self, **_: Any) -> Self:
        return self

    async def connect(self) -> None:
        # Input lost to retention must not be skipped quietly.
        self.consumer = raw_consumer(self._job.settings.kafka, auto_offset_reset="none")
        await self.consumer.start()

    def read_for(self, tasks: list[Task]) -> None:
        """Read for just these tasks, each from where it stands."""
        self._tasks = tasks
        self._batches.clear()
        # aiokafka fails if a consumer has a group, or is unsubscribed, while its partitions change quickly.
        self.consumer.assign([task.source for task in tasks])
        for task in tasks:
            self.consumer.seek(task.source, task.next_offset)

    def backlog(self, task: Task) -> int | None:
        """How many offsets wait for a task, or None if it is not being read or the broker is silent."""
        heard_ms = self.consumer.last_poll_timestamp(task.source) if task in self._tasks else None
        if heard_ms is None or time.time() - heard_ms / 1000 > FRESH_SECONDS:
            return None
        return max(0, int(self.consumer.highwater(task.source)) - task.next_offset)

    async def __anext__(self) -> Batch:
        with fail_stop():
            await asyncio.sleep(0)
            while not self._batches:
                await self._fetch()
            return self._batches.popleft()

    async def _fetch(self) -> None:
        try:
            fetched = await self.consumer.getmany(timeout_ms=500)
        except OffsetOutOfRangeError as error:
            [(topic, partition)] = error.args[0]
            raise AskanceError(
                f"Partition {partition} of {topic} no longer has the next record for the {self._job.agent}: "
                f"retention took it. `askance reset {self._job.agent} --keep-state` goes on with the rest."
            ) from None
        for task in self._tasks:
            position = await self.consumer.position(task.source)  # Known since the seek, so this never waits.
            if position > task.next_offset:
                self._batches.extend(_slices(task, fetched.get(task.source, []), position))


def _slices(task: Task, records: Sequence[Record], position: int) -> Iterator[Batch]:
    offset = task.next_offset
    for start in range(0, len(records) or 1, BATCH_RECORDS):
        end = start + BATCH_RECORDS
        next_offset = records[end].offset if end < len(records) else position
        yield Batch(task, offset, records[start:end], next_offset)
        offset = next_offset
