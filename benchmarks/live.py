"""A worker that is keeping up: its latency, its cost when idle, and how soon another takes over from it."""

import time
from contextlib import suppress
from itertools import islice
from statistics import median, quantiles

import orjson
import psutil

from askance.cluster.reading import read_topic
from askance.errors import AskanceError
from benchmarks import workloads
from benchmarks.rig import deployment, local_kafka, table
from tests.support import ROOT

RATE, SECONDS = 5000, 20


def main():
    with local_kafka() as address:
        table(["", "measured"], [*latency(address), *idle(address), takeover(address)])


def traffic(app, rate, **shape):
    """Events at a steady rate while the block runs. Each one's id is the time of its sending."""

    def feed(sender, ending):
        events, started, sent = workloads.endless_events(**shape), time.monotonic(), 0
        while not ending.wait(0.002):
            due = int((time.monotonic() - started) * rate) - sent
            for event in islice(events, due):
                sender.send(event["sim"].encode(), orjson.dumps(event | {"id": repr(time.time())}))
            sent += due

    return app.sending(feed)


def arrivals(app):
    """When each batch of scores became visible to a `read_committed` subscriber, from now on."""
    settings = app.settings
    with suppress(AskanceError):
        for batch in read_topic(settings.kafka, settings.topic("scores"), last=0, follow=True):
            yield time.time(), batch


def latency(address):
    with deployment(address) as app:
        app.start("worker", "--port", 0).wait_for_log("Running")
        delays = []
        with traffic(app, RATE):
            time.sleep(5)
            for now, batch in arrivals(app):
                delays += [(now - float(orjson.loads(score.value)["id"])) * 1000 for score in batch.records]
                if len(delays) >= RATE * SECONDS:
                    break
    figure = f"median {median(delays):.0f} ms, p99 {quantiles(delays, n=100)[-1]:.0f} ms"
    yield f"from send to visible score, at {RATE:,} events/s", figure


def idle(address):
    with deployment(address, f"rules.file = '{ROOT / 'src/askance/demo/rules.toml'}'") as app:
        app.send("events", islice(workloads.endless_events(), 20_000), key=lambda event: event["sim"])
        worker = app.start("worker", "--port", 0)
        worker.wait_for_log("Running", 3)
        time.sleep(5)
        processes = {child.cmdline()[-2]: child for child in worker.children()}
        processes["supervisor"] = psutil.Process(worker.popen.pid)
        for process in processes.values():
            process.cpu_percent()
        time.sleep(SECONDS)
        yield (
            "idle, share of a core",
            ", ".join(f"{name} {each.cpu_percent():.1f}%" for name, each in processes.items()),
        )


def takeover(address):
    with deployment(address) as app:
        survivor, victim = (app.start("worker", "--port", 0) for _ in range(2))
        with traffic(app, 1000):
            time.sleep(12)
            orphans = set(orjson.loads(victim.log.splitlines()[-1])["partitions"])
            assert orphans and "Running" in survivor.log
            victim.kill()
            killed_at = time.time()
            for now, batch in arrivals(app):
                if float(orjson.loads(batch.records[-1].value)["id"]) > killed_at:
                    orphans.discard(batch.partition)
                if not orphans:
                    return "from kill -9 to new scores on all its partitions", f"{now - killed_at:.1f} s"
    raise AssertionError("nobody took over")
