"""The dashboard beside a scorer at full speed, and then started afresh on all that the scorer wrote.

python -m benchmarks.dashboard [--events N] [--runs N]
"""

import argparse
import asyncio
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from statistics import median

import msgspec
import psutil
from kafka.admin import OffsetSpec

from askance.cluster import lag
from askance.cluster.local.broker import free_port
from askance.cluster.producing import batch_producer, partition_for, produce
from askance.cluster.topics import group_of
from askance.runtime.plan import prepare
from askance.stages.scorer.records import Alert
from benchmarks import workloads
from benchmarks.rig import deployment, load, local_kafka, table
from tests.dashboard.browsing import (
    CHROMIUM,
    NO_CHROMIUM,
    browser_that_never_reads,
    chromium,
    frame,
    start_dashboard,
)
from tests.deployment import eventually

LOAD_EVENTS = 200_000
WINDOW_EVENTS = 100
STARTS = 5
ALERT_EVERY_SECONDS = 2


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=1000)
    options = parser.parse_args()
    if not CHROMIUM:
        print(f"Skipped: this {NO_CHROMIUM}.", file=sys.stderr)
        return
    with local_kafka() as address, deployment(address) as app:
        prepare(app.settings, ["scorer"])
        commit_alert(app, "long-ago", kind="stalled")  # Which puts it at the top of the list.
        send_events(app, options.events, options.runs)
        print(f"{options.events:,} events in {options.runs:,} runs\n")
        with chromium() as browser:
            table(["", "measured"], [*beside_a_scorer(app, browser, options.events), *starting(app, browser)])


def send_events(app, size, runs):
    """One run ends before the others begin, and another after them."""
    settings = app.settings
    topic = settings.topic("events")
    load(settings, topic, whole_run("first"))
    messages = workloads.keyed(islice(workloads.endless_events(runs=runs), size))
    while some := list(islice(messages, LOAD_EVENTS)):
        load(settings, topic, some)
    for sim in last_runs(settings):
        load(settings, topic, whole_run(sim))


def whole_run(sim):
    return [(sim.encode(), b'{"pattern":"step"}')] * WINDOW_EVENTS + [(sim.encode(), None)]


def last_runs(settings):
    """A name for each partition."""
    partitions = settings.kafka.partitions
    names = (f"last-{n}" for n in range(100 * partitions))
    return list({partition_for(name.encode(), partitions): name for name in names}.values())


def beside_a_scorer(app, browser, events):
    server, address = start_dashboard(app)
    page = browser.new_page()
    page.goto(address)
    delays = []
    with (
        PeakMemory(server) as memory,
        browser_that_never_reads(address, "runs"),
        ThreadPoolExecutor() as threads,
    ):
        worker = app.start("worker", "--port", 0)
        worker.wait_for_log("Running")
        started = time.perf_counter()
        finish = threads.submit(time_the_finish, app, address)
        while not delays or not wait([finish], ALERT_EVERY_SECONDS).done:
            delays.append(time_an_alert(app, page, f"probe-{len(delays)}-"))
        scored_at, shown_at = finish.result()
    cpu = sum(psutil.Process(server.popen.pid).cpu_times()[:2]) / (time.perf_counter() - started)
    worker.stop()
    server.stop()
    page.close()
    yield "the scorer's rate", f"{events / (scored_at - started):,.0f} events/s"
    yield (
        "from an alert's commit to the page",
        f"median {median(delays):.2f} s, worst {max(delays):.2f} s, of {len(delays)}",
    )
    yield "from the scorer's last commit to the last run shown as ended", f"{shown_at - scored_at:.2f} s"
    yield "the server meanwhile", f"{memory.megabytes:.0f} MB at most, {cpu:.0%} of a core"


def time_an_alert(app, page, name):
    committed_at = commit_alert(app, name)
    wait_for(page, ".verdict", name)
    delay = time.perf_counter() - committed_at
    commit_alert(app, name, "closed")
    return delay


def time_the_finish(app, address):
    """When the scorer had committed everything, and when the dashboard had it all."""
    settings = app.settings
    with app.admin() as admin:
        ends = lag.offsets(admin, settings.topic("events"), OffsetSpec.LATEST)
        where = group_of(settings, "scorer"), settings.topic("events")
        # Each partition ends in a transaction's marker.
        eventually(
            lambda: all(lag.committed_offsets(admin, *where).get(n, 0) >= ends[n] - 1 for n in ends), 3600
        )
    scored_at, wanted = time.perf_counter(), len(last_runs(settings))
    eventually(lambda: frame(address, "runs?state=ended&q=last-")["view"]["paging"]["total"] == wanted, 600)
    return scored_at, time.perf_counter()


def starting(app, browser):
    useful, whole, megabytes = zip(*(time_a_start(app, browser) for _ in range(STARTS)), strict=True)
    yield (
        "from the command to a page with runs and the oldest open alert",
        f"median {median(useful):.2f} s, worst {max(useful):.2f} s, of {STARTS}",
    )
    yield "to all history read, with the oldest run", f"median {median(whole):.1f} s, {max(megabytes):.0f} MB"


def time_a_start(app, browser):
    page, port = browser.new_page(), free_port()
    address, started = f"http://127.0.0.1:{port}", time.perf_counter()
    server = app.start("dashboard", "--port", port)
    with PeakMemory(server) as memory:
        while "http" not in server.log:
            assert server.popen.poll() is None, server.log
            time.sleep(0.01)
        page.goto(address, wait_until="commit")
        wait_for(page, "table.runs", "long-ago")
        wait_for(page, "table.runs", "just now| ago")  # Only a run whose windows were read has a time.
        useful = time.perf_counter() - started
        wait_for(page, "[role=status]", "Live")
        whole = time.perf_counter() - started
    assert frame(address, "run?sim=first")["view"]["state"] == "ended"
    page.close()
    server.stop()
    return useful, whole, memory.megabytes


def commit_alert(app, sim, state="open", kind="surge"):
    """In a transaction, as the scorer does, but at a moment that we know. Returns when the commit began."""
    settings, now_ms = app.settings, int(time.time() * 1000)
    alert = Alert(now_ms, sim, "1", state, kind, "rate", sim, None, None, None, 9, 1, "Planted.", 0, None, 0)
    message = sim.encode(), msgspec.json.encode(alert)

    async def write():
        async with (
            batch_producer(settings.kafka, f"{settings.app_id}.probe") as producer,
            producer.transaction(),
        ):
            await produce(producer, settings.topic("alerts"), 0, [message])
            return time.perf_counter()

    with ThreadPoolExecutor() as threads:  # Playwright has this thread's event loop.
        return threads.submit(asyncio.run, write()).result()


def wait_for(page, selector, pattern):
    """Playwright's own locators back off to a poll every half second."""
    is_there = "([selector, pattern]) => RegExp(pattern).test(document.querySelector(selector)?.textContent)"
    deadline = time.monotonic() + 120
    while not page.evaluate(is_there, [selector, pattern]):
        assert time.monotonic() < deadline, f"no {pattern} in:\n{page.inner_text('body')}"
        time.sleep(0.02)


class PeakMemory:
    """A process's resident memory, sampled while the block runs."""

    def __init__(self, process):
        self.megabytes = 0
        self._process, self._done = psutil.Process(process.popen.pid), threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()

    def _sample(self):
        while not self._done.wait(0.05):
            self.megabytes = max(self.megabytes, self._process.memory_info().rss / 1e6)


if __name__ == "__main__":
    main()
