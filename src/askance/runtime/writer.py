"""A task's transactional producer."""

from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence

from aiokafka import TopicPartition
from aiokafka.errors import ProducerFenced

from askance.cluster import dead_letters
from askance.cluster.producing import Headers, all_of, batch_producer, partition_for, produce
from askance.cluster.topics import changelog_for, group_of
from askance.settings import Settings
from askance.settings.kafka import Role
from askance.stages.outbox import Message
from askance.stages.runner import Cut
from askance.stages.stage import RowChanges

MAX_RECORDS = 2**30
"""aiokafka wraps sequence numbers wrongly at 2**31, so a producer steps down long before."""


class Writer:
    """Its id belongs to the partition, so starting one fences whoever wrote for that partition before."""

    def __init__(self, settings: Settings, agent: str, source: TopicPartition) -> None:
        self._settings, self._source = settings, source
        self._group = group_of(settings, agent)
        self.changelog = changelog_for(settings, agent).name
        self._producer = batch_producer(settings.kafka, f"{self._group}.{source.partition}")
        self._written = 0

    async def start(self) -> None:
        await self._producer.start()

    async def stop(self) -> None:
        await self._producer.stop()

    async def commit(self, rows: RowChanges, cut: Cut | None = None, next_offset: int = 0) -> int:
        """Write everything or nothing, and return the changelog offset of the last row."""
        if self._written > MAX_RECORDS:
            raise ProducerFenced
        self._written += len(rows)
        producer = self._producer
        await producer.begin_transaction()
        writes: list[Awaitable[int]] = [
            produce(producer, self.changelog, self._source.partition, list(rows.items()))
        ]
        if cut:
            writes += self._output_writes(cut)
        last_row, *_ = await all_of(writes)
        if cut:
            # For lag tools, and as proof that there was state. A task resumes from its checkpoint row.
            # Sent beside the writes, it makes the broker refuse some of them, to be retried 100 ms later.
            await producer.send_offsets_to_transaction({self._source: next_offset}, self._group)
        await producer.commit_transaction()
        return last_row

    def _output_writes(self, cut: Cut) -> Iterator[Awaitable[int]]:
        for output, messages in cut.outputs.items():
            if messages:
                yield self._write(output, messages)
        if cut.dead_letters:
            wrapped = [dead_letters.wrap(letter, *self._source) for letter in cut.dead_letters]
            yield self._write("dead-letters", *zip(*wrapped, strict=True))

    async def _write(
        self, output: Role, messages: Sequence[Message], headers: Sequence[Headers] | None = None
    ) -> int:
        """An output keeps its input's partition number, and so its order. Only re-keying moves records."""
        topic = self._settings.topic(output)
        count = len(await self._producer.partitions_for(topic))
        self._written += len(messages)
        if output != "events-by-sim":
            return await produce(self._producer, topic, self._source.partition % count, messages, headers)
        by_partition = defaultdict(list)
        for message in messages:
            by_partition[partition_for(message[0], count)].append(message)
        return max(await all_of(produce(self._producer, topic, *group) for group in by_partition.items()))
