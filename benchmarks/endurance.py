"""Long runs: the time to restore after much traffic, and memory over many events and runs."""

import sys
import time
from functools import partial
from itertools import chain, cycle, islice

import orjson
import psutil

from askance.events.record import Record
from askance.settings import Settings
from askance.stages.runner import Runner
from askance.stages.scorer import OUTPUTS, Scorer
from benchmarks import workloads
from benchmarks.live import traffic
from benchmarks.rig import cpu_seconds, deployment, load, local_kafka, table


def restore():
    """1,000 live runs at 1,000 events/s. Each new worker starts with nothing."""

    def rows(app):
        worker, started = app.start("worker", "--port", 0), time.monotonic()
        for minutes in 1, 61:
            time.sleep(max(0, started + 60 * minutes - time.monotonic()))
            assert worker.stop() == 0
            restarted = time.monotonic()
            worker = app.start("worker", "--port", 0)
            worker.wait_for_log("Running", seconds=300)
            yield f"{minutes} min", f"{time.monotonic() - restarted:.1f} s"

    with local_kafka() as address, deployment(address) as app, traffic(app, 1000, runs=1000):
        table(["traffic so far", "from starting a worker to its running"], rows(app))


def memory():
    table(["", "resident MB", "CPU µs an event"], chain(many_live_runs(), many_runs(), many_events()))


def many_live_runs():
    messages = workloads.keyed(workloads.endless_events(runs=10_000))
    yield "a worker with 10,000 live runs, at each 500 events a run", *levels_on_kafka(messages, 5_000_000, 2)


def many_runs():
    def short_runs():
        for number, event in enumerate(workloads.endless_events(runs=1)):
            key = b"run-%d" % (number // 50)
            yield key, orjson.dumps(event | {"sim": key.decode()})
            if number % 50 == 49:
                yield key, None

    yield (
        "a worker, at each 20,000 runs of 50 events that end",
        *levels_on_kafka(short_runs(), 51 * 20_000, 5),
    )


def levels_on_kafka(messages, step, count):
    """Of all the worker's processes together."""
    found = []
    with local_kafka() as address, deployment(address) as app:
        worker = app.start("worker", "--port", 0)
        worker.wait_for_log("Running")
        for _ in range(count):
            stretch = islice(messages, step)
            while backlog := list(islice(stretch, 250_000)):
                load(app.settings, app.settings.topic("events"), backlog)
                app.wait_until_caught_up(seconds=300)
            found.append(megabytes(psutil.Process(worker.popen.pid), *worker.children()))
            print(found[-1], end=" MB\n", file=sys.stderr)
        return ", ".join(found), f"{cpu_seconds(worker) / step / count * 1e6:.1f}"


def many_events():
    """The same 250,000 events again and again, with no broker, whose topics would take 30 GB."""
    # orjson's bytes hold on to a much larger buffer, hence the copy.
    messages = islice(workloads.keyed(workloads.endless_events()), 250_000)
    records = cycle([Record(key, bytes(memoryview(value))) for key, value in messages])
    runner, found = Runner(partial(Scorer, Settings()), OUTPUTS), []
    for _ in range(5):
        for _ in range(1_000):
            runner.feed(list(islice(records, 10_000)))
            runner.cut()
        found.append(megabytes(psutil.Process()))
    yield "the scorer's stage and its input, with 100 runs, at each 10 million events", ", ".join(found), ""


def megabytes(*processes):
    return f"{sum(process.memory_info().rss for process in processes) / 1e6:.0f}"
