"""Sends records from ordinary, synchronous code."""

import asyncio
import threading
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Self

from aiokafka import AIOKafkaProducer

from askance.cluster.connection import Unreachable, plain_errors
from askance.cluster.producing import all_of, batch_producer, partition_for, produce
from askance.cluster.topics import ensure_topics
from askance.events.record import MAX_RECORD_BYTES, too_large
from askance.settings import Settings
from askance.settings.kafka import Role
from askance.stages.outbox import Message

LINGER_SECONDS = 0.01
DELIVERY_SECONDS = 60
MAX_WAITING_BYTES = 8 * 2**20


class Sender:
    """Writes to one topic, in order for each key and without repeats, from a thread of its own.

    Entering it creates the topic if need be. Leaving it waits for Kafka to have every record. Any call
    raises `AskanceError` once a delivery has failed. Use it from one thread at a time.
    """

    def __init__(self, settings: Settings, role: Role) -> None:
        self._settings, self._role = settings, role
        self._waiting: deque[Message | Future[None]] = deque()
        self._unflushed_bytes = 0
        self._rounds = 0
        self._closing = False
        self._finished: Future[None] = Future()

    def __enter__(self) -> Self:
        threading.Thread(target=self._run, name="askance-sender", daemon=True).start()
        self.flush()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._finished.result()

    def send(self, key: bytes | None, value: bytes | None) -> None:
        """Queue a record. Blocks only when Kafka is slower than the caller."""
        size = len(key or b"") + len(value or b"")
        if size > MAX_RECORD_BYTES:
            raise too_large(size)
        self._waiting.append((key, value))
        self._unflushed_bytes += size + 100
        if self._unflushed_bytes > MAX_WAITING_BYTES or self._closing:
            self.flush()

    def flush(self) -> None:
        """Wait until Kafka has every record sent so far."""
        flushed: Future[None] = Future()
        self._waiting.append(flushed)
        wait([flushed, self._finished], return_when=FIRST_COMPLETED)
        if not flushed.done():
            self._finished.result()
            raise ValueError("this sender is closed")
        self._unflushed_bytes = 0

    def _run(self) -> None:
        try:
            partitions = ensure_topics(self._settings, [self._role])[self._role]
            with plain_errors():
                asyncio.run(self._pump(partitions))
        except Exception as error:
            self._finished.set_exception(error)
        else:
            self._finished.set_result(None)
        self._closing = True

    async def _pump(self, partitions: int) -> None:
        producer = batch_producer(self._settings.kafka)
        try:
            await asyncio.wait_for(producer.start(), DELIVERY_SECONDS)
            while not self._closing or self._waiting:
                if self._waiting:
                    await asyncio.wait_for(self._deliver(producer, partitions), DELIVERY_SECONDS)
                else:
                    await asyncio.sleep(LINGER_SECONDS)
        except TimeoutError:
            raise Unreachable(
                f"Kafka took no records for {DELIVERY_SECONDS} s, and some were not delivered."
            ) from None
        finally:
            await asyncio.wait([asyncio.ensure_future(producer.stop())], timeout=1)

    async def _deliver(self, producer: AIOKafkaProducer, partitions: int) -> None:
        messages: list[list[Message]] = [[] for _ in range(partitions)]
        flushes = []
        self._rounds += 1
        for _ in range(len(self._waiting)):
            item = self._waiting.popleft()
            if isinstance(item, Future):
                flushes.append(item)
                continue
            key = item[0]
            partition = self._rounds % partitions if key is None else partition_for(key, partitions)
            messages[partition].append(item)
        topic = self._settings.topic(self._role)
        await all_of(produce(producer, topic, n, messages[n]) for n in range(partitions) if messages[n])
        for flushed in flushes:
            flushed.set_result(None)
