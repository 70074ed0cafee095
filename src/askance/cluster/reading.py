"""Reads a topic's committed records, for commands and the dashboard."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import aclosing, suppress
from typing import NamedTuple

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, TopicPartition

from askance.cluster.connection import Unreachable, client_options, plain_errors, probe
from askance.cluster.consumer import raw_consumer
from askance.errors import AskanceError
from askance.events.record import Record
from askance.settings import Settings
from askance.settings.kafka import KafkaSettings, Role

PATIENCE_SECONDS = 30


class Batch(NamedTuple):
    partition: int
    records: list[Record]


class NoSuchTopic(AskanceError):
    pass


async def read_batches(
    kafka: KafkaSettings,
    topic: str,
    *,
    last: int | None = None,
    offsets: Mapping[int, int] | None = None,
    follow: bool = False,
) -> AsyncGenerator[Batch]:
    """Yield records in order for each partition, up to the present end or, with `follow`, for ever.

    It starts at the beginning, or `last` offsets before each partition's end, or where `offsets` says
    for the partitions that it names. A follower outlasts a broker's absence; anyone else gets `Unreachable`.
    """
    await probe(kafka)
    with plain_errors():
        async with raw_consumer(kafka, auto_offset_reset="earliest") as consumer:
            partitions = await _partitions(kafka, topic)
            consumer.assign(partitions)
            starts, ends = (
                await consumer.beginning_offsets(partitions),
                await consumer.end_offsets(partitions),
            )
            for partition in partitions:
                start = 0 if last is None else ends[partition] - last
                start = (offsets or {}).get(partition.partition, start)
                consumer.seek(partition, min(max(start, starts[partition]), ends[partition]))
            async with aclosing(_follow(consumer) if follow else _read_until(consumer, ends)) as batches:
                async for batch in batches:
                    yield batch


def read_topic(
    kafka: KafkaSettings, topic: str, *, last: int | None = None, follow: bool = False
) -> Iterator[Batch]:
    """`read_batches` for code that has no event loop."""
    with asyncio.Runner() as loop:
        batches = read_batches(kafka, topic, last=last, follow=follow)

        async def next_batch() -> Batch | None:
            return await anext(batches, None)

        while batch := loop.run(next_batch()):
            try:
                yield batch
            except GeneratorExit:
                loop.run(batches.aclose())
                raise


def committed(settings: Settings, role: Role, last: int | None = None) -> Iterator[Record]:
    """A topic's records up to its present end, or none if it does not exist."""
    with suppress(NoSuchTopic):
        for batch in read_topic(settings.kafka, settings.topic(role), last=last):
            yield from batch.records


async def _partitions(kafka: KafkaSettings, topic: str) -> list[TopicPartition]:
    """Asks for all topics, since asking for one by name would create it on a lenient cluster."""
    client = AIOKafkaClient(**client_options(kafka))
    try:
        await client.bootstrap()
        numbers = (await client.fetch_all_metadata()).partitions_for_topic(topic)
    finally:
        await client.close()
    if not numbers:
        raise NoSuchTopic(f"There is no topic {topic} that we may read. `askance worker` creates the topics.")
    return [TopicPartition(topic, number) for number in sorted(numbers)]


async def _follow(consumer: AIOKafkaConsumer) -> AsyncGenerator[Batch]:
    while True:
        for partition, records in (await consumer.getmany(timeout_ms=1000)).items():
            yield Batch(partition.partition, records)


async def _read_until(consumer: AIOKafkaConsumer, ends: dict[TopicPartition, int]) -> AsyncGenerator[Batch]:
    now = asyncio.get_running_loop().time
    heard_at, positions = now(), dict[TopicPartition, int]()
    while True:
        # Positions, not records, show the end: a topic may end in markers and aborted records.
        before, positions = positions, {partition: await consumer.position(partition) for partition in ends}
        unfinished = [partition for partition, end in ends.items() if positions[partition] < end]
        if not unfinished:
            return
        if positions != before:
            heard_at = now()
        elif now() - heard_at > PATIENCE_SECONDS:
            raise Unreachable(f"Kafka stopped answering before the end of {unfinished[0].topic}.")
        consumer.pause(*ends.keys() - unfinished)
        for partition, records in (await consumer.getmany(*unfinished, timeout_ms=50)).items():
            if records[-1].offset >= ends[partition]:
                records = [record for record in records if record.offset < ends[partition]]
            if records:
                yield Batch(partition.partition, records)
