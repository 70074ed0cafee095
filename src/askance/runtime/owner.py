"""The partitions that one process owns, and the steps that make their processing exactly-once.

At every assignment, for each partition:

1. Claim: fence the last owner, and commit a claim row.
2. Recover: bring the table up to that row.
3. Open: check the rows against the checkpoint row, and seek to the offset in it.
4. Run: feed batches to the stage, and commit a checkpoint whenever Faust's timer says.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable

import structlog
from aiokafka.errors import KafkaError

from askance.cluster.producing import all_of, is_fenced
from askance.runtime.failure import fail_stop
from askance.runtime.lookouts import RekeyerLookout
from askance.runtime.plan import Job
from askance.runtime.report import Report
from askance.runtime.rules_feed import RulesFeed
from askance.runtime.source import Batch, Source
from askance.runtime.store import ReplicaStore
from askance.runtime.tally import Tally
from askance.runtime.task import Task
from askance.stages.agents import make_agent

STEP_SECONDS = 45
"""Less than Kafka's 60 s for a transaction."""
MAX_UNSAVED_SECONDS = 0.4
"""Reading waits for a checkpoint beyond this, which bounds the memory that outputs take."""
BEHIND_RECORDS = 2_000
SILENT_REPORTS = 10

log = structlog.get_logger()


class Owner:
    def __init__(
        self, job: Job, source: Source, store: ReplicaStore, rejoin: Callable[[], Awaitable[None]]
    ) -> None:
        self._job, self._source, self._store, self._rejoin = job, source, store, rejoin
        self._agent = make_agent(job.settings, job.agent)
        self._rules = self._agent.follow_rules and RulesFeed(job.settings, self._agent.follow_rules)
        self._upstream = RekeyerLookout(job.settings) if self._agent.source == "events-by-sim" else None
        self._lock = asyncio.Lock()
        self._tally = Tally()
        self._assigned = False
        self._recovery_was_cut = False
        self._silent_reports = 0
        self._timers_due: set[Task] = set()
        self.tasks: dict[int, Task] = {}

    async def start(self) -> None:
        await self._source.connect()
        if self._rules:
            await self._rules.start()

    async def claim(self, partitions: Iterable[int]) -> None:
        await self._step(lambda: self._claim(list(partitions)))

    def open_soon(self) -> None:
        """Large state takes longer than Faust would wait, so only the watchdog limits this."""
        self._opening = asyncio.create_task(self._step(self._open, seconds=None))

    async def process(self, batch: Batch) -> None:
        task, start_offset, records, next_offset = batch
        if self._agent.name == "scorer":
            self._tally.sample_sim(batch)
        with fail_stop():
            if start_offset != task.next_offset:
                raise RuntimeError(f"Faust dropped or repeated a batch of {task.source}")
            while records := task.feed(records, next_offset):
                # Or many slow rollbacks could outlast the watchdog, at every restart.
                await self.checkpoint()
            self._run_timers(task)
        if _is_overdue(task):
            await self.checkpoint()

    async def checkpoint(self) -> None:
        if any(task.unsaved_since for task in self.tasks.values()):
            await self._step(lambda: all_of(map(self._checkpoint, self.tasks.values())))

    async def checkpoint_unless_behind(self) -> None:
        """Under a backlog nobody gains from prompt commits, and fewer of them get through it sooner."""
        tasks = self.tasks.values()
        behind = any((self._source.backlog(task) or 0) > BEHIND_RECORDS for task in tasks)
        if not behind or any(map(_is_overdue, tasks)):
            await self.checkpoint()

    async def release(self) -> None:
        await self._step(self._drop)

    def each_second(self) -> Report:
        """Run the stages' timers, now or as soon as their input has run dry, and say how things stand."""
        running = [task for task in self.tasks.values() if task.is_open]
        self._timers_due = set(running)
        for task in running:
            self._run_timers(task)
        self._tally.warn()
        report = self._tally.report
        backlogs = {task.partition: self._source.backlog(task) for task in running}
        report.ready = self._assigned and len(running) == len(self.tasks) and self._hears(backlogs)
        report.lag = {partition: lag for partition, lag in backlogs.items() if lag is not None}
        report.state_bytes = sum(sum(map(len, task.replica.rows.values())) for task in running)
        return report

    def _hears(self, backlogs: dict[int, int | None]) -> bool:
        """Whether the broker has been answering. With nothing to commit, no error would tell us."""
        self._silent_reports = self._silent_reports + 1 if None in backlogs.values() else 0
        if self._silent_reports == SILENT_REPORTS:
            log.warning("Kafka is not answering, or the source topic is gone. Still trying")
        return self._silent_reports < SILENT_REPORTS

    def _run_timers(self, task: Task) -> None:
        upstream_is_behind = self._upstream and not self._upstream.is_caught_up
        if task in self._timers_due and self._source.backlog(task) == 0 and not upstream_is_behind:
            self._timers_due.remove(task)
            task.idle()

    async def _step(
        self, work: Callable[[], Awaitable[object]], seconds: float | None = STEP_SECONDS
    ) -> None:
        """Run alone and to the end, though Faust cancels its callers at will. Fenced: rejoin. Else: exit."""

        async def run() -> None:
            with fail_stop():
                async with self._lock:
                    try:
                        await asyncio.wait_for(work(), seconds)
                    except KafkaError as error:
                        if not is_fenced(error):
                            raise
                        log.warning("Fenced: dropping uncommitted work and joining the group again")
                        await asyncio.wait_for(self._drop(), STEP_SECONDS)
                        await self._rejoin()

        await asyncio.shield(run())

    async def _claim(self, partitions: list[int]) -> None:
        await self._drop()
        self._store.keep_only(partitions)
        self.tasks = {n: Task(self._job, self._agent, n, self._store.replicas[n]) for n in sorted(partitions)}
        self._assigned = True
        await all_of(task.claim() for task in self.tasks.values())

    async def _open(self) -> None:
        tasks = list(self.tasks.values())
        # Faust also reports success when a rebalance cut the recovery short.
        if not tasks or not all(task.is_recovered and not task.is_open for task in tasks):
            return
        if self._rules:
            await self._rules.catch_up()
        await all_of(task.open(self._source.consumer, self._recovery_was_cut) for task in tasks)
        self._recovery_was_cut = False
        self._source.read_for(tasks)
        log.info("Running", partitions=list(self.tasks))

    async def _checkpoint(self, task: Task) -> None:
        started = time.monotonic()
        if cut := await task.checkpoint():
            self._tally.committed(cut, task.partition, time.monotonic() - started)

    async def _drop(self) -> None:
        self._source.read_for([])
        self._recovery_was_cut |= not all(task.is_open for task in self.tasks.values())
        dropped, self.tasks, self._assigned = self.tasks, {}, False
        await asyncio.gather(*(task.writer.stop() for task in dropped.values()), return_exceptions=True)


def _is_overdue(task: Task) -> bool:
    return task.unsaved_since is not None and time.monotonic() - task.unsaved_since > MAX_UNSAVED_SECONDS
