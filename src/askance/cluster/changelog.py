"""What a partition of a changelog holds besides its stage's rows: a claim and a checkpoint."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import xor
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from askance.cluster.reading import NoSuchTopic, read_batches
from askance.cluster.topics import changelog_for
from askance.settings import Settings
from askance.settings.kafka import KafkaSettings
from askance.stages.packing import STATE_FORMAT, apply
from askance.stages.stage import RowChanges, Rows

CLAIM = b"claim"
"""Committed by each new owner. Whoever has read up to its own claim has read all earlier work."""
CHECKPOINT = b"checkpoint"


class Reset(NamedTuple):
    at_ms: int
    reads_again_from: int


class Checkpoint(msgspec.Struct):
    """Committed together with the rows that it describes."""

    next_offset: int
    """Where in the source the rows leave off."""
    source_id: str = ""
    """Kafka's id for the source, which tells it from a later topic of the same name."""
    checksum: int = 0
    identity: dict[str, Any] = {}
    """The settings that give the rows their meaning. Empty if there are no rows to misread."""
    resets: list[Reset] = []
    """The latest, so that a dead letter is not resent if a reset has had its record read again."""
    format: int = STATE_FORMAT

    def encode(self) -> bytes:
        return msgspec.json.encode(self)


async def read_changes(
    kafka: KafkaSettings, topic: str, only: int | None = None
) -> AsyncIterator[tuple[int, RowChanges, int]]:
    """A changelog, or one partition of it, in steps: the partition, its changes, and their last offset."""
    last, offsets = (None, None) if only is None else (0, {only: 0})
    async for partition, records in read_batches(kafka, topic, last=last, offsets=offsets):
        if only in (None, partition):
            yield partition, {row.key: row.value for row in records if row.key}, records[-1].offset


async def read_stored(settings: Settings, agent: str) -> defaultdict[int, dict[bytes, bytes]]:
    """Each partition's committed rows, as compaction would leave them."""
    stored: defaultdict[int, dict[bytes, bytes]] = defaultdict(dict)
    with suppress(NoSuchTopic):
        async for partition, changes, _ in read_changes(settings.kafka, changelog_for(settings, agent).name):
            apply(changes, stored[partition])
    return stored


def split(stored: Rows) -> tuple[Checkpoint | None, dict[bytes, bytes]]:
    """A partition's checkpoint, if it has a readable one, and its stage's rows."""
    rows = {key: value for key, value in stored.items() if key not in (CLAIM, CHECKPOINT)}
    try:
        return msgspec.json.decode(stored[CHECKPOINT], type=Checkpoint), rows
    except (KeyError, ValueError, RecursionError):
        return None, rows


def checksum(rows: Mapping[bytes, bytes | None]) -> int:
    """Independent of order, so that a change costs only the rows that it touches."""
    return reduce(xor, (crc32(value, crc32(key)) for key, value in rows.items() if value is not None), 0)
