"""Plugs the `Owner` into Faust, in place of its own transactions.

Those are not exactly-once: outputs bypass them, and they commit past a failed send. Faust keeps the
group, the assignment, the table's recovery and the commit timer.
"""

from typing import TYPE_CHECKING, Any

from faust.transport.consumer import TransactionManager
from faust.transport.drivers import aiokafka as stock
from faust.types import TP

if TYPE_CHECKING:
    from askance.runtime.app import AgentApp


class Transactions(TransactionManager):
    app: "AgentApp"

    async def on_start(self) -> None:
        await self.app.owner.start()

    async def on_rebalance(self, assigned: set[TP], revoked: set[TP], newly_assigned: set[TP]) -> None:
        """Faust calls this before it recovers the table, so we fence first and read afterwards."""
        await self.app.owner.claim(tp.partition for tp in assigned)

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        await self.app.owner.checkpoint()
        await self.app.owner.release()


class Consumer(stock.Consumer):
    """Subscribes only to the changelog. Whoever owns a partition of that owns the source's too."""

    app: "AgentApp"

    async def highwaters(self, *tps: TP) -> dict[TP, int]:
        """Recovery ends at our claim. That is a real row, so trailing markers cannot stall it."""
        claims = {number: task.claim_offset for number, task in self.app.owner.tasks.items()}
        return {tp: 0 if (claim := claims.get(tp.partition)) is None else claim + 1 for tp in tps}

    async def perform_seek(self) -> None:
        self.app.owner.open_soon()

    async def force_commit(self, *_: Any, **__: Any) -> bool:
        await self.app.owner.checkpoint_unless_behind()
        return True

    async def verify_all_partitions_active(self) -> None:
        """Faust's watchdog counts acknowledged records, and we acknowledge none."""


class Transport(stock.Transport):
    Consumer = Consumer
    TransactionManager = Transactions
