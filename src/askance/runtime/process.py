"""An agent's process. It gets its job over a pipe from the supervisor, and stops when that pipe closes."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import structlog
import uvloop

from askance.cluster.connection import probe
from askance.memory import collect_seldom
from askance.runtime.app import AgentApp
from askance.runtime.failure import fail_stop, still_alive
from askance.runtime.logs import configure_logs
from askance.runtime.plan import Job

STOP_SECONDS = 15


def main() -> None:
    supervisor = Connection(int(sys.argv[-1]))
    try:
        job, log_level = supervisor.recv()
    except EOFError:  # It was killed as it started us.
        return
    configure_logs(log_level)
    structlog.contextvars.bind_contextvars(agent=job.agent, pid=os.getpid())
    still_alive()
    collect_seldom()
    uvloop.run(_serve(job, supervisor))


async def _serve(job: Job, supervisor: Connection) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    loop.add_reader(supervisor.fileno(), stopping.set)
    for number in signal.SIGTERM, signal.SIGINT:
        loop.add_signal_handler(number, stopping.set)
    with fail_stop():
        await probe(job.settings.kafka)
        app = AgentApp(job)
        starting = asyncio.create_task(app.start())
        restored = None
        while not stopping.is_set():
            if error := app.crash_reason or (starting.done() and starting.exception()):
                raise error
            report = app.owner.each_second()
            with suppress(OSError):
                supervisor.send(report)
            # A recovery that has stopped moving is a hang too.
            before, restored = restored, [task.replica.offset for task in app.owner.tasks.values()]
            if report.ready or restored != before:
                still_alive()
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), 1 if report.ready else 0.1)
        loop.remove_reader(supervisor.fileno())
        if app.consumer_generation_id:  # Before it has joined the group, there is nothing to hand over.
            await asyncio.wait_for(_stop(app), STOP_SECONDS)
    os._exit(0)  # Freeing the state object by object would take seconds.


async def _stop(app: AgentApp) -> None:
    """Commit what is done, then leave the group, so that others take over without waiting for a timeout."""
    await app.owner.checkpoint()
    await app.owner.release()
    await app.stop()


if __name__ == "__main__":
    main()
