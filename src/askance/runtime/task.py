"""One partition of the source and the changelog, for as long as this process owns it."""

import time
from collections.abc import Sequence
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from msgspec.structs import replace

from askance.cluster.changelog import CHECKPOINT, CLAIM, Checkpoint, checksum
from askance.cluster.consumer import raw_consumer
from askance.cluster.topics import group_of
from askance.events.record import Record
from askance.runtime import opening
from askance.runtime.plan import Job
from askance.runtime.store import Replica
from askance.runtime.writer import Writer
from askance.stages.agents import Agent
from askance.stages.runner import Cut
from askance.stages.stage import Rows

REFRESH_SECONDS = 3600
"""Even a quiet task commits this often, since Kafka forgets an offset that is a week old."""


class Task:
    """Goes through `claim`, Faust's recovery of the replica, `open`, and then `feed` and `checkpoint`."""

    def __init__(self, job: Job, agent: Agent, partition: int, replica: Replica) -> None:
        self._job, self._agent, self.replica = job, agent, replica
        self.partition = partition
        self.source = TopicPartition(job.settings.topic(agent.source), partition)
        self.writer = Writer(job.settings, agent.name, self.source)
        self.claim_offset: int | None = None
        self._is_new = replica.offset < 0
        self.is_open = False
        self.unsaved_since: float | None = None

    async def claim(self) -> None:
        """Fence the last owner, which settles its open transaction, and mark where its work ends."""
        await self.writer.start()
        self.claim_offset = await self.writer.commit({CLAIM: b"%d" % time.time_ns()})
        if self._is_new:
            self.replica.offset = self.claim_offset - 1  # Faust gets only the claim, and `open` the rest.

    @property
    def is_recovered(self) -> bool:
        return self.claim_offset is not None and self.replica.offset >= self.claim_offset

    async def open(self, consumer: AIOKafkaConsumer, in_doubt: bool) -> None:
        """Check the recovered rows, and rebuild the stage from them."""
        agent, partitions = self._agent, self._job.partitions
        saved, rows = await self._verified_state(in_doubt)
        if saved is None:
            if await self._has_read_before():
                raise opening.Damaged(agent.name, self.partition, "is gone, though it has read input before")
            saved = Checkpoint(
                (await consumer.beginning_offsets([self.source]))[self.source], self._job.source_id
            )
        identity = {"topic": self.source.topic, "partitions": partitions, **agent.identity}
        opening.check_identity(saved.identity, identity, agent.name)
        opening.check_source(saved, self._job.source_id, self.source.topic, agent.name)
        self._runner = opening.restored(agent, partitions, rows)
        self._saved, self._saved_at = replace(saved, identity=identity), time.monotonic()
        self.next_offset = saved.next_offset
        self.is_open = True

    async def _verified_state(self, in_doubt: bool) -> tuple[Checkpoint | None, Rows]:
        """Faust reads only a few thousand rows a second, and can skip some when a rebalance cuts it short.

        So a partition that is new to us, `in_doubt` or seemingly damaged is read whole without it.
        """
        if not (self._is_new or in_doubt):
            with suppress(opening.Damaged):
                return opening.verified(self.replica.rows, self._agent.name, self.partition)
        await self.replica.read_whole(self._job.settings.kafka, self.writer.changelog, self.partition)
        return opening.verified(self.replica.rows, self._agent.name, self.partition)

    async def _has_read_before(self) -> bool:
        settings = self._job.settings
        async with raw_consumer(settings.kafka, group_id=group_of(settings, self._agent.name)) as consumer:
            return await consumer.committed(self.source) is not None

    def feed(self, records: Sequence[Record], next_offset: int) -> Sequence[Record]:
        """Synchronous, so that a checkpoint always falls between two calls. Returns what is left to do."""
        rest = self._runner.feed_some(records)
        self.next_offset = rest[0].offset if rest else next_offset
        self.unsaved_since = self.unsaved_since or time.monotonic()
        return rest

    def idle(self) -> None:
        self._runner.idle(time.time_ns() // 1_000_000)
        self.unsaved_since = self.unsaved_since or time.monotonic()

    async def checkpoint(self) -> Cut | None:
        """Commit rows, outputs, dead letters and the offset in one transaction, if there is anything new."""
        if self.unsaved_since is None:
            return None
        # Nothing is awaited between taking the cut and noting its offset.
        cut, before, self.unsaved_since = self._runner.cut(), self._saved, None
        has_news = self.next_offset != before.next_offset or cut.rows or any(cut.outputs.values())
        if not has_news and time.monotonic() - self._saved_at < REFRESH_SECONDS:
            return None
        change = checksum({key: self.replica.rows.get(key) for key in cut.rows}) ^ checksum(cut.rows)
        self._saved = replace(before, next_offset=self.next_offset, checksum=before.checksum ^ change)
        self._saved_at = time.monotonic()
        rows = cut.rows | {CHECKPOINT: self._saved.encode()}
        self.replica.apply(rows, await self.writer.commit(rows, cut, self.next_offset))
        return cut
