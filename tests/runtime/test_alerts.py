"""Alerts on Kafka are replay's, and a stall is never Askance's own."""

import time

import pytest

from tests.deployment import eventually
from tests.runtime.harness import assert_same_as_replay, made_up_events, send, start_worker
from tests.support import json_lines, record

pytestmark = pytest.mark.fault
QUICK_TO_STALL = "scoring.stall_after_seconds = 3\n"


def stalls(app, sim="run-0"):
    return [
        alert["state"] for alert in app.read("alerts") if (alert["kind"], alert["sim"]) == ("stalled", sim)
    ]


def test_an_episode_opens_and_closes_once_across_a_kill(app):
    ill, well = made_up_events(10_000, sims=1), made_up_events(6000, sims=1, seed=2)[:3000]
    send(app, ill[:6000])
    worker = start_worker(app)
    app.wait_until_caught_up()
    [opened] = app.read("alerts")
    assert (opened["kind"], opened["pattern"], opened["state"]) == ("silence", "sleep", "open")

    worker.kill()
    send(app, [*ill[6000:6500], *well])
    start_worker(app)
    assert_same_as_replay(app, [*ill[:6500], *well])
    episode = [alert["state"] for alert in app.read("alerts") if alert["episode"] == opened["episode"]]
    assert episode == ["open", "closed"]


def test_differs_agrees_with_compare(app):
    def save(name, events):
        (app.folder / name).write_bytes(b"\n".join(event.value for event in events))

    save("healthy.jsonl", made_up_events(40_000, sims=20)[:20_000])
    save("new.jsonl", made_up_events(2000, sims=2, seed=2))
    assert app.run("learn", "healthy.jsonl", "--out", "healthy.json").returncode == 0
    app.configure("scoring.reference = 'healthy.json'")
    assert app.run("send", "new.jsonl").returncode == 0
    start_worker(app)
    app.wait_until_caught_up()

    compared = app.run("compare", "new.jsonl", "--reference", "healthy.json", "--json")
    assert compared.returncode == 1
    live = {
        alert["sim"]: alert["reason"]
        for alert in app.read("alerts")
        if (alert["kind"], alert["state"]) == ("differs", "open")
    }
    differing = [run for run in json_lines(compared.stdout)[0]["runs"] if run["verdict"] == "different"]
    assert live == {run["sim"]: run["differences"][0]["reason"] for run in differing}
    assert list(live) == ["run-0"]


@pytest.mark.slow
def test_a_silent_run_stalls_once_even_across_a_restart(app):
    app.configure(QUICK_TO_STALL)
    events = made_up_events(1000, sims=1)
    send(app, events)
    worker = start_worker(app)
    eventually(lambda: stalls(app))
    worker.kill()
    start_worker(app).wait_for_log("Running")
    send(app, [record({"pattern": "walk"}, "later")] * 100)
    eventually(lambda: stalls(app, "later"))  # So the first run has again been silent for long enough.
    assert stalls(app) == ["open"]
    send(app, [events[0], record(None, "run-0")])
    app.wait_until_caught_up()
    assert stalls(app) == ["open", "closed"]


@pytest.mark.slow
def test_no_run_stalls_while_the_rekeyer_is_down(app):
    app.configure(QUICK_TO_STALL + "events.repartition = true")
    events = made_up_events(1000, sims=1)
    send(app, events)
    rekeyer = start_worker(app, "rekeyer")
    app.wait_until_caught_up("rekeyer")
    assert rekeyer.stop() == 0
    send(app, [record({"sim": "other", "kind": "end"}, "other")])
    start_worker(app, "scorer").wait_for_log("Running")
    time.sleep(10)
    assert stalls(app) == []
    start_worker(app, "rekeyer")
    assert app.wait_for("alerts")[0]["kind"] == "stalled"
