"""Breaks a real agent process at a chosen moment. Python runs this when the folder is on PYTHONPATH.

FAULT is "ACTION:MOMENT". It strikes once, in whichever process first creates the file `fault-struck`.
`install` has a few more, which last.
"""

import os
import signal
import sys
import time
from pathlib import Path

CHECKPOINTS_FIRST = 2


def strike(action):
    try:
        Path("fault-struck").touch(exist_ok=False)
    except FileExistsError:
        return
    if action == "hang":
        time.sleep(1000)
    os.kill(os.getpid(), {"kill": signal.SIGKILL, "pause": signal.SIGSTOP}[action])


def around(cls, method, action, after, skip):
    original, calls = getattr(cls, method), iter(range(10**9))

    async def wrapper(*args, **kwargs):
        is_due = next(calls) >= skip
        if is_due and not after:
            strike(action)
        result = await original(*args, **kwargs)
        if is_due and after:
            strike(action)
        return result

    setattr(cls, method, wrapper)


def spoil_the_scorer():
    """Two patterns that go wrong only after the scorer has learned from them."""
    from askance.stages import scorer

    real = scorer.Scorer

    class Spoilt:  # A compiled class cannot be extended.
        def __init__(self, settings, outbox, partitions):
            self.stage, self.outbox = real(settings, outbox, partitions), outbox

        def __getattr__(self, name):
            return getattr(self.stage, name)

        def process(self, record):
            self.stage.process(record)
            if b'"raises"' in (record.value or b""):
                raise ZeroDivisionError("planted")
            if b'"swells"' in (record.value or b""):
                self.outbox.emit("scores", record.key, "x" * 1_100_000)

    scorer.Scorer = Spoilt


def lose_rows_at_each_rebalance():
    from askance.runtime.store import ReplicaStore

    keep_only = ReplicaStore.keep_only

    def losing(self, partitions):
        keep_only(self, partitions)
        for replica in self.replicas.values():
            replica.rows = {key: row for key, row in replica.rows.items() if not key.startswith(b"/journal")}

    ReplicaStore.keep_only = losing


def wait_to_be_let_go():
    while not Path("go").exists():
        time.sleep(0.05)


def install(fault):
    from aiokafka import AIOKafkaProducer as Producer

    from askance.runtime import failure, writer
    from askance.runtime.task import Task

    if fault == "held-back":
        return wait_to_be_let_go()
    if fault == "spoil":
        return spoil_the_scorer()
    if fault == "lose-rows":
        return lose_rows_at_each_rebalance()
    if fault == "few-sequence-numbers":
        writer.MAX_RECORDS = 1000
        return None
    action, moment = fault.split(":")
    if action == "hang" and not Path("fault-struck").exists():  # Its successor waits 6 s just to join.
        failure.HUNG_SECONDS = 8
    later = 4 + CHECKPOINTS_FIRST  # The first transactions are the four partitions' claims.
    cls, method, after, skip = {
        "before-claim": (Task, "claim", False, 0),
        "after-claim": (Task, "claim", True, 0),
        "after-open": (Task, "open", True, 0),
        "before-begin": (Producer, "begin_transaction", False, later),
        "between-sends": (Producer, "send_batch", True, 3 * later),
        "after-offsets": (Producer, "send_offsets_to_transaction", True, CHECKPOINTS_FIRST),
        "before-commit": (Producer, "commit_transaction", False, later),
        "after-commit": (Producer, "commit_transaction", True, later),
    }[moment]
    return around(cls, method, action, after, skip)


if "askance.runtime.process" in sys.orig_argv:
    install(os.environ["FAULT"])
