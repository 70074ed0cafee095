"""A broker for the benchmarks, and a way to time any stream processor on it."""

import asyncio
import hashlib
import os
import re
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from askance.cluster import lag
from askance.cluster.local.broker import LocalBroker
from askance.cluster.producing import batch_producer, partition_for, produce
from askance.cluster.reading import read_topic
from askance.cluster.topics import group_of
from askance.runtime.plan import prepare
from askance.stages.agents import source_of
from tests.deployment import Deployment
from tests.support import ASKANCE, ROOT

WARM_UP = 2000
COMMANDS = {
    "Askance": [*ASKANCE, "worker", "--port", "0"],
    "Quix Streams": [sys.executable, "-m", "benchmarks.peers.quix"],
    "stock Faust": [sys.executable, "-m", "benchmarks.peers.stock_faust"],
}
ONE_FOR_EACH_INPUT = {"scorer": "scores", "labeller": "labels", "rekeyer": "events-by-sim"}


class Timing(NamedTuple):
    rate: float
    cpu_us: float
    """For each record, in the contender's processes."""
    digest: str | None
    """Of the output that has a record for each input, `ts` aside."""


@contextmanager
def local_kafka():
    with tempfile.TemporaryDirectory() as folder, LocalBroker(Path(folder)) as broker:
        yield broker.address
        broker.stop(signal.SIGKILL)


@contextmanager
def deployment(address, config=""):
    """An app of its own, whose topics are deleted afterwards."""
    with tempfile.TemporaryDirectory() as folder, Deployment(address, Path(folder), quiet=True) as app:
        app.configure(config)
        app.env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
        yield app
        for process in app.processes:
            process.kill()
        with app.admin() as admin:
            admin.delete_topics(
                [name for name in admin.list_topics() if name.startswith(app.settings.app_id)]
            )


def time_agent(address, contender, workload, *options):
    """A new contender's speed on a workload, once it has warmed up on the start of it."""
    messages, config, agent = workload
    with deployment(address, config) as app:
        prepare(app.settings, [agent])
        process = app.start(agent, *options, command=COMMANDS[contender])
        time_backlog(app, process, agent, messages[:WARM_UP])
        time.sleep(3 if options else 0)  # Further processes may still be joining.
        rate, cpu_us = time_backlog(app, process, agent, messages[WARM_UP:])
        output = ONE_FOR_EACH_INPUT.get(agent)
        return Timing(rate, cpu_us, output and digest(app.settings, output, len(messages)))


def time_backlog(app, process, agent, messages):
    """Records a second and CPU µs a record, from when they all become visible to the last commit."""
    settings = app.settings
    group, topic = group_of(settings, agent), settings.topic(source_of(settings, agent))
    with app.admin() as admin:
        ends = load(settings, topic, messages)
        started, cpu_before = time.perf_counter(), cpu_seconds(process)
        while any(lag.committed_offsets(admin, group, topic).get(n, 0) < end for n, end in ends.items()):
            assert process.popen.poll() is None and time.perf_counter() < started + 600, process.log
            time.sleep(0.03)
        seconds, cpu = time.perf_counter() - started, cpu_seconds(process) - cpu_before
    return len(messages) / seconds, cpu / len(messages) * 1e6


def load(settings, topic, messages):
    """Write in one transaction, so that it all appears at once. Returns each partition's end."""
    count, by_partition = settings.kafka.partitions, defaultdict(list)
    for number, (key, value) in enumerate(messages):
        by_partition[partition_for(key, count) if key else number % count].append((key, value))

    async def write():
        async with (
            batch_producer(settings.kafka, f"{settings.app_id}.load") as producer,
            producer.transaction(),
        ):
            return {n: await produce(producer, topic, n, group) + 1 for n, group in by_partition.items()}

    return asyncio.run(write())


def digest(settings, output, expected):
    hashes, seen = defaultdict(hashlib.sha256), 0
    for partition, records in read_topic(settings.kafka, settings.topic(output)):
        hashes[partition].update(re.sub(rb'"ts":\d+', b"", b"".join(record.value for record in records)))
        seen += len(records)
    assert seen == expected, f"{seen} {output} for {expected} inputs"
    return hashlib.sha256(b"".join(hashes[n].digest() for n in sorted(hashes))).hexdigest()


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in [psutil.Process(process.popen.pid), *process.children()])


def table(headings, rows):
    """Markdown, a row at a time."""
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()
