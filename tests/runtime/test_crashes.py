"""Processes die, pause and hang. Nothing is lost, and nothing is counted twice."""

import signal

import pytest

from tests.deployment import eventually, is_alive
from tests.runtime.harness import (
    assert_same_as_replay,
    made_up_events,
    send,
    start_worker,
    trickle,
    wait_for_fault,
)

pytestmark = pytest.mark.fault
slow = pytest.mark.slow
EVENTS = made_up_events(24_000)


@pytest.mark.parametrize(
    "moment",
    [
        pytest.param("after-claim", marks=slow),
        pytest.param("after-open", marks=slow),
        pytest.param("before-begin", marks=slow),
        pytest.param("between-sends", marks=slow),
        pytest.param("after-offsets", marks=slow),
        pytest.param("before-commit", marks=slow),
        "after-commit",
    ],
)
def test_kill_at_each_step_of_a_checkpoint(app, moment):
    with trickle(app, EVENTS, seconds=30):
        worker = start_worker(app, fault=f"kill:{moment}")
        worker.wait_for_log("An agent stopped")
    assert_same_as_replay(app, EVENTS)


@pytest.mark.parametrize(
    "moment", ["before-commit", *(pytest.param(at, marks=slow) for at in ("before-begin", "between-sends"))]
)
def test_a_paused_worker_wakes_after_another_took_over(app, moment):
    with trickle(app, EVENTS, seconds=60):
        sleeper = start_worker(app, fault=f"pause:{moment}")
        wait_for_fault(app)
        start_worker(app).wait_for_log("Running")
        sleeper.children()[0].resume()
        sleeper.wait_for_log("Running", 2)
    assert_same_as_replay(app, EVENTS)
    assert "An agent stopped" not in sleeper.log


@slow
def test_a_paused_worker_fences_the_new_owner_late(app):
    with trickle(app, EVENTS, seconds=60):
        sleeper = start_worker(app, fault="pause:before-claim")
        wait_for_fault(app)
        owner = start_worker(app)
        owner.wait_for_log("Running")
        sleeper.children()[0].resume()
        sleeper.wait_for_log("Running")
    assert_same_as_replay(app, EVENTS)
    assert "An agent stopped" not in sleeper.log + owner.log


def test_rows_that_a_process_lost_are_read_again(app):
    worker = start_worker(app, fault="lose-rows")
    send(app, EVENTS[:3000])
    app.wait_until_caught_up()
    start_worker(app).wait_for_log("Running")
    worker.wait_for_log("Running", 2)
    send(app, EVENTS[3000:6000])
    assert_same_as_replay(app, EVENTS[:6000])


@slow
def test_workers_join_and_leave(app):
    with trickle(app, EVENTS, seconds=40):
        start_worker(app).wait_for_log("Running")
        for how in signal.SIGTERM, signal.SIGINT, signal.SIGTERM:
            guest = start_worker(app, "--processes", 2)
            guest.wait_for_log("Running", 2)
            assert guest.stop(how) == 0
    assert_same_as_replay(app, EVENTS)
    assert not any("An agent stopped" in worker.log for worker in app.processes)


@slow
def test_a_hung_agent_dumps_its_stacks_and_is_restarted(app):
    with trickle(app, EVENTS, seconds=30):
        worker = start_worker(app, fault="hang:before-commit")
        worker.wait_for_log("An agent stopped")
    assert_same_as_replay(app, EVENTS)
    assert "in strike" in worker.log


@slow
def test_a_producer_steps_down_before_its_sequence_numbers_run_out(app):
    worker = start_worker(app, fault="few-sequence-numbers")
    for start in range(0, len(EVENTS), 8000):  # Each uses them up, in however few checkpoints.
        send(app, EVENTS[start : start + 8000])
        app.wait_until_caught_up()
    worker.wait_for_log("Running", 3)
    assert_same_as_replay(app, EVENTS)
    assert "An agent stopped" not in worker.log


def test_killing_the_supervisor_leaves_no_orphan_and_loses_nothing(app):
    with trickle(app, EVENTS, seconds=30):
        worker = start_worker(app)
        app.wait_for("scores")
        children = worker.children()
        worker.stop(signal.SIGKILL)
    assert children
    eventually(lambda: not any(map(is_alive, children)))
    start_worker(app)
    assert_same_as_replay(app, EVENTS)
