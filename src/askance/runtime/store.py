"""The table's storage: committed rows only, as bytes, partition by partition."""

from collections.abc import Iterable
from typing import Any

from faust.stores import memory
from faust.types import TP, EventT

from askance.cluster.changelog import read_changes
from askance.settings.kafka import KafkaSettings
from askance.stages import packing
from askance.stages.stage import RowChanges


class Replica:
    """One partition of the changelog, as it stood at `offset`."""

    def __init__(self) -> None:
        self.rows: dict[bytes, bytes] = {}
        self.offset = -1

    def apply(self, changes: RowChanges, offset: int) -> None:
        if offset > self.offset:  # Faust goes on to deliver rows that we wrote ourselves.
            packing.apply(changes, self.rows)
            self.offset = offset

    async def read_whole(self, kafka: KafkaSettings, topic: str, partition: int) -> None:
        """Start over, and read the partition to its end with a plain consumer."""
        fresh = Replica()  # Faust may deliver rows to this one meanwhile.
        async for _, changes, offset in read_changes(kafka, topic, only=partition):
            fresh.apply(changes, offset)
        self.rows, self.offset = fresh.rows, fresh.offset


class ReplicaStore(memory.Store):
    """Filled by Faust's recovery and by our own commits. A partition that we keep is not read twice."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.replicas: dict[int, Replica] = {}

    def apply_changelog_batch(self, batch: Iterable[EventT], to_key: Any, to_value: Any) -> None:
        for event in batch:
            row = event.message
            if replica := self.replicas.get(row.partition):  # Rows may trail a partition that we have lost.
                replica.apply({row.key: row.value}, row.offset)

    def persisted_offset(self, tp: TP) -> int:
        return self.replicas.get(tp.partition, Replica()).offset

    def keep_only(self, partitions: Iterable[int]) -> None:
        """Forget the others: a copy that falls behind could miss a deletion that compaction has removed."""
        self.replicas = {number: self.replicas.get(number) or Replica() for number in partitions}
