"""Drives one Askance on a real broker, as its operator would."""

import os
import signal
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import orjson
import psutil
from kafka import IsolationLevel, TopicPartition
from kafka.admin import OffsetSpec

from askance.cluster import lag
from askance.cluster.connection import admin_client
from askance.cluster.reading import committed
from askance.cluster.sender import Sender
from askance.cluster.topics import changelog_for, partition_counts
from askance.settings import load_settings
from askance.settings.kafka import ROLES
from tests.support import ASKANCE, askance, record


def eventually(check, seconds=60):
    """Wait until `check()` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"not within {seconds} s"
        time.sleep(0.1)
    return result


def is_alive(process):
    """Of a `psutil.Process`, which may go between any two questions."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Process:
    """A command in the background, with all that it says in a file."""

    def __init__(self, command, log_file, **options):
        self.log_file = log_file
        with log_file.open("w") as log:
            self.popen = subprocess.Popen(command, stdout=log, stderr=log, **options)

    @property
    def log(self):
        return self.log_file.read_text()

    def wait_for_log(self, text, times=1, seconds=60):
        eventually(lambda: self.popen.poll() is not None or self.log.count(text) >= times, seconds)
        assert self.log.count(text) >= times

    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        return self.popen.wait(60)

    def kill(self):
        """SIGKILL for it and its children, as when a machine is lost."""
        if self.popen.poll() is None:
            for process in [*self.children(), self.popen]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.popen.wait()


class Deployment:
    def __init__(self, broker, folder, quiet=False):
        self.folder, self.processes, self.quiet = folder, [], quiet
        self.env = {
            "ASKANCE_APP_ID": f"test-{uuid.uuid4().hex[:8]}",
            "ASKANCE_KAFKA__BOOTSTRAP_SERVERS": broker,
        }
        self.configure("")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            if not self.quiet:
                print(f"--- {process.popen.args[2:]}\n{process.log[-8000:]}")

    def configure(self, toml):
        """Write askance.toml in the folder where commands run."""
        (self.folder / "askance.toml").write_text(toml)

    @property
    def settings(self):
        return load_settings(self.folder / "askance.toml", self.env)

    def run(self, *args, **options):
        """Run `askance ARGS` to its end."""
        return askance(*args, cwd=self.folder, env=os.environ | self.env, **options)

    def start(self, *args, command=ASKANCE, env=None):
        """Start `askance ARGS` in the background. It is killed when the test ends."""
        log_file = self.folder / f"process-{len(self.processes)}.log"
        env = os.environ | self.env | (env or {})
        self.processes.append(Process([*command, *map(str, args)], log_file, cwd=self.folder, env=env))
        return self.processes[-1]

    def send(self, role, values, key=lambda value: None):
        with Sender(self.settings, role) as sender:
            for value in values:
                encoded = record(value, key(value))
                sender.send(encoded.key, encoded.value)

    @contextmanager
    def sending(self, feed):
        """Run `feed(sender, ending)` in a thread, for events. `ending` is set when the block ends."""
        ending = threading.Event()
        with Sender(self.settings, "events") as sender, ThreadPoolExecutor() as threads:
            feeding = threads.submit(feed, sender, ending)
            try:
                yield
            finally:
                ending.set()
            feeding.result()

    def records(self, role):
        return list(committed(self.settings, role))

    def read(self, role):
        return [orjson.loads(record.value) for record in self.records(role)]

    def admin(self):
        return admin_client(self.settings.kafka)

    def is_caught_up(self, agent="scorer"):
        with self.admin() as admin:
            return not any(at.lag for at in lag.positions(admin, self.settings, agent))

    def wait_until_caught_up(self, agent="scorer", seconds=90):
        """Until the agent has committed all that has been sent to it, and its outputs can be read."""
        eventually(lambda: self.is_caught_up(agent), seconds)
        # Kafka ends a transaction partition by partition, so its offsets may show before its outputs.
        settings = self.settings
        topics = [*map(settings.topic, ROLES), changelog_for(settings, agent).name]
        with self.admin() as admin:
            counts = partition_counts(admin, topics)
            ends = {
                TopicPartition(name, n): OffsetSpec.LATEST for name in counts for n in range(counts[name])
            }
            written = admin.list_partition_offsets(ends)

            def is_readable():
                readable = admin.list_partition_offsets(ends, IsolationLevel.READ_COMMITTED)
                return all(readable[place].offset >= written[place].offset for place in ends)

            eventually(is_readable, seconds)

    def wait_for(self, role, count=1, seconds=60):
        """The topic's records, once there are at least so many."""
        eventually(lambda: len(self.records(role)) >= count, seconds)
        return self.read(role)
