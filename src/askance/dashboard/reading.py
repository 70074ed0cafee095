"""Reads a topic outwards from one place: on into the news, and back through its history."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, TopicPartition

from askance.cluster.consumer import raw_consumer
from askance.events.record import Record
from askance.settings.kafka import KafkaSettings

CHUNK_BYTES = 3 * 2**20
FIRST_CHUNK_OFFSETS = 64

_RECORD_BYTES = 100


class Stretch(NamedTuple):
    """The offsets of a partition from `start` up to, and without, `end`."""

    partition: TopicPartition
    start: int
    end: int


@asynccontextmanager
async def open_consumer(kafka: KafkaSettings, **options: Any) -> AsyncIterator[AIOKafkaConsumer]:
    """It raises if its place is gone, as when a topic is made anew, and never skips quietly."""
    consumer = raw_consumer(kafka, auto_offset_reset="none", fetch_max_bytes=CHUNK_BYTES, **options)
    try:
        await consumer.start()
        yield consumer
    finally:
        await asyncio.wait([asyncio.ensure_future(consumer.stop())], timeout=1)


async def present_extent(consumer: AIOKafkaConsumer, partitions: list[TopicPartition]) -> list[Stretch]:
    """What is committed so far."""
    starts, ends = await consumer.beginning_offsets(partitions), await consumer.end_offsets(partitions)
    return [Stretch(partition, starts[partition], ends[partition]) for partition in partitions]


async def onwards(consumer: AIOKafkaConsumer, extent: list[Stretch]) -> AsyncGenerator[list[Record]]:
    """All that comes after these stretches, for ever."""
    _assign(consumer, extent)
    while True:
        for records in (await consumer.getmany(timeout_ms=1000)).values():
            yield records


async def backwards(
    consumer: AIOKafkaConsumer, extent: list[Stretch]
) -> AsyncGenerator[tuple[list[Record], int]]:
    """Chunks of these stretches, newest record first, each with the number of offsets that it covers.

    Kafka reads only forwards. So each partition in turn steps back by about `CHUNK_BYTES`, and reads up
    to where it was. The step starts small, and follows the size of the records.
    """
    _assign(consumer, extent)
    consumer.pause(*consumer.assignment())
    turns = deque(stretch for stretch in extent if stretch.start < stretch.end)
    step = FIRST_CHUNK_OFFSETS
    while turns:
        whole = turns.popleft()
        wanted = whole._replace(start=max(whole.start, whole.end - step))
        records, start, size = await _end_of(consumer, wanted)
        yield records[::-1], whole.end - start
        if start > whole.start:
            turns.append(whole._replace(end=start))
            step = max(1, min(8 * step, (whole.end - start) * CHUNK_BYTES // max(size, 1)))


def _assign(consumer: AIOKafkaConsumer, extent: list[Stretch]) -> None:
    consumer.assign([stretch.partition for stretch in extent])
    for stretch in extent:
        consumer.seek(stretch.partition, stretch.end)


async def _end_of(consumer: AIOKafkaConsumer, stretch: Stretch) -> tuple[list[Record], int, int]:
    """As much of a stretch's end as fits in twice `CHUNK_BYTES`: its records, start and size."""
    partition, start, end = stretch
    consumer.resume(partition)
    consumer.seek(partition, start)
    batches, size = deque[tuple[list[Record], int]](), 0
    # The position, not a record, shows the end: a stretch may end in markers and aborted records.
    while await consumer.position(partition) < end:
        records = (await consumer.getmany(partition, timeout_ms=20)).get(partition)
        if records and records[-1].offset >= end:
            records = [record for record in records if record.offset < end]
        if records:
            batches.append((records, sum([_RECORD_BYTES + len(record.value or b"") for record in records])))
            size += batches[-1][1]
        while size > 2 * CHUNK_BYTES and len(batches) > 1:
            size -= batches.popleft()[1]
            start = batches[0][0][0].offset
    # Or it would fetch ahead, and make the next partition wait for that to be read.
    consumer.pause(partition)
    return [record for records, _ in batches for record in records], start, size
