"""Long runs: restoring after much traffic, a crowd of runs, and memory over many events and runs."""

import time
from functools import partial
from itertools import cycle, islice
from statistics import median

import orjson
import psutil

from askance.events.record import Record
from askance.settings import Settings
from askance.stages.runner import Runner
from askance.stages.scorer import OUTPUTS, Scorer
from benchmarks import workloads
from benchmarks.agents import ROUNDS, SIZE
from benchmarks.live import traffic
from benchmarks.rig import deployment, local_kafka, table, time_agent, time_backlog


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


def crowd():
    """10,000 live runs, in backlogs of 100 events each, against the usual 100 runs."""
    messages = workloads.keyed(workloads.endless_events(runs=10_000))

    def rows(app, usual):
        worker = app.start("worker", "--port", 0)
        worker.wait_for_log("Running")
        for length in range(100, 2_001, 100):
            rate, cpu_us = time_backlog(app, worker, "scorer", list(islice(messages, 1_000_000)))
            yield f"{length:,}", f"{rate:,.0f}", f"{cpu_us:.1f}", f"{rate / usual:.2f}", resident(worker)

    with local_kafka() as address:
        timings = [time_agent(address, "Askance", workloads.envelope(SIZE)) for _ in range(1 + ROUNDS)]
        usual = median(timing.rate for timing in timings[1:])  # The first warms the broker up.
        print(f"The usual rate is {usual:,.0f} events/s.\n")
        with deployment(address) as app:
            headings = ["events a run", "events/s", "CPU µs an event", "of the usual rate", "resident MB"]
            table(headings, rows(app, usual))


def memory():
    table(["", "resident MB"], [many_events(), many_runs()])  # The first weighs this very process.


def many_runs():
    def short_runs():
        for number, event in enumerate(workloads.endless_events(runs=1)):
            key = b"run-%d" % (number // 50)
            yield key, orjson.dumps(event | {"sim": key.decode()})
            if number % 50 == 49:
                yield key, None

    messages, found = short_runs(), []
    with local_kafka() as address, deployment(address) as app:
        worker = app.start("worker", "--port", 0)
        worker.wait_for_log("Running")
        for _ in range(5):
            time_backlog(app, worker, "scorer", list(islice(messages, 51 * 20_000)))
            found.append(resident(worker))
    return "a worker, at each 20,000 runs of 50 events that end", ", ".join(found)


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
    return "the scorer's stage and its input, with 100 runs, at each 10 million events", ", ".join(found)


def resident(worker):
    return megabytes(psutil.Process(worker.popen.pid), *worker.children())


def megabytes(*processes):
    return f"{sum(process.memory_info().rss for process in processes) / 1e6:,.0f}"
