"""What an operator sees and does on an ordinary day."""

import re
import signal
import time
from datetime import UTC, datetime
from urllib.error import HTTPError
from urllib.request import urlopen

import orjson
import pytest
from kafka import KafkaProducer
from prometheus_client.parser import text_string_to_metric_families

from askance.runtime.metrics import METRICS
from tests.deployment import eventually
from tests.runtime.harness import assert_same_as_replay, made_up_events, send, start_worker, wait_for_fault
from tests.support import ROOT, json_lines, record

EVENTS = made_up_events(3000)


def get(address):
    try:
        with urlopen(address) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, ""


def test_health_metrics_logs_and_a_clean_stop(app):
    send(app, [*EVENTS, record(b"junk", "run-1")])
    worker = start_worker(app, "--processes", 2, fault="held-back")
    address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", worker.log))[0]
    assert [get(f"{address}/{path}")[0] for path in ("healthz", "readyz", "tables")] == [200, 503, 404]
    (app.folder / "go").touch()
    eventually(lambda: get(f"{address}/readyz")[0] == 200)

    def totals(*names):
        families = text_string_to_metric_families(get(f"{address}/metrics")[1])
        samples = [sample for family in families for sample in family.samples]
        return [sum(sample.value for sample in samples if sample.name == f"askance_{name}") for name in names]

    # Each process reports once a second, and the first is not ready while it shares out its partitions.
    eventually(lambda: totals("records_total", "dead_letters_total", "ready") == [3001, 1, 2])

    app.wait_until_caught_up()
    [status] = json_lines(app.run("status", "--json").stdout)
    assert [(agent["agent"], len(agent["members"]), agent["lag"]) for agent in status["agents"]] == [
        ("scorer", 2, 0)
    ]
    assert "not JSON" in status["dead_letters"][0]["cause"]

    children = worker.children()
    assert worker.stop(signal.SIGINT) == 0
    assert not any(child.is_running() for child in children)
    assert {line["level"] for line in json_lines(worker.log)} == {"info", "warning"}
    assert "none: not running" in app.run("status").stdout
    assert [path.name for path in app.folder.iterdir() if path.is_dir()] == []


def test_every_metric_is_documented():
    page = (ROOT / "docs" / "operations.md").read_text()
    assert [metric.name for metric in METRICS if f"`askance_{metric.name}" not in page] == []


def test_status_gives_lag_in_records_and_in_time(app, broker):
    send(app, [])
    producer = KafkaProducer(bootstrap_servers=broker)
    for age in 600, 5:
        producer.send(
            app.settings.topic("events"), b"{}", partition=2, timestamp_ms=int(time.time() - age) * 1000
        )
    producer.close()
    [scorer] = json_lines(app.run("status", "--json").stdout)[0]["agents"]
    assert (scorer["members"], scorer["lag_by_partition"]) == ([], [0, 0, 2, 0])
    assert 600 <= scorer["lag_seconds"] < 700


@pytest.mark.slow
def test_reset_starts_from_a_time_the_end_or_the_beginning(app):
    def score_all():
        worker = start_worker(app)
        worker.wait_for_log("Running")
        app.wait_until_caught_up()
        assert worker.stop() == 0
        return len(app.records("scores"))

    app.send("heldout", [{"input": {}, "expected_output": {"label": "kept"}}])
    send(app, EVENTS[:1000])
    time.sleep(0.05)
    between = datetime.now(UTC).isoformat()
    send(app, EVENTS[1000:])

    unconfirmed = app.run("reset", "--from", "end", input="")
    assert (unconfirmed.returncode, "skips 3,000" in unconfirmed.stdout) == (2, True)
    assert app.run("reset", "--from", between, "--yes").returncode == 0
    assert score_all() == 2000
    send(app, EVENTS[:500])
    assert app.run("reset", "--from", "end", "--yes").returncode == 0
    assert score_all() == 2000
    assert app.run("reset", "scorer", "ranker", "--yes").returncode == 0
    assert score_all() == 2000 + 3500
    assert len(app.records("heldout")) == 1
    start_worker(app).wait_for_log("Running")
    assert "is running" in app.run("reset", "--yes").stderr


@pytest.mark.fault
def test_unkeyed_events_are_dead_letters_until_they_are_resent_through_the_rekeyer(app, broker):
    send(app, [])
    producer = KafkaProducer(bootstrap_servers=broker)
    for event in EVENTS:
        producer.send(app.settings.topic("events"), event.value, partition=1)
    producer.close()
    worker = start_worker(app)
    app.wait_until_caught_up()
    assert worker.stop() == 0
    assert len(app.records("dead-letters")) == 3000

    app.configure("events.repartition = true")
    assert app.run("reset", "--from", "end", "--yes").returncode == 0
    assert "3,000 will go back" in app.run("resend", "--yes").stdout
    assert "no new dead letters" in app.run("resend", "--yes").stdout
    start_worker(app, fault="kill:before-commit")
    app.wait_until_caught_up("rekeyer")
    assert_same_as_replay(app, EVENTS)
    wait_for_fault(app)


@pytest.mark.slow
def test_resets_and_resending_never_bring_an_event_twice(app):
    def scored_after(*command):
        assert app.run(*command, "--yes").returncode == 0
        before, worker = len(app.records("scores")), start_worker(app)
        worker.wait_for_log("Running", 2)
        for agent in "rekeyer", "scorer":
            app.wait_until_caught_up(agent)
        assert worker.stop() == 0
        return [score["pattern"] for score in app.read("scores")[before:]]

    app.send("events", [{"pattern": "good"}, {"type": "misnamed"}], key=lambda _: "run")
    app.configure("events.repartition = true")
    assert scored_after("reset") == ["good"]
    app.configure("events = { repartition = true, pattern = ['pattern', 'type'] }")
    assert scored_after("reset") == ["good", "misnamed"]
    assert scored_after("resend") == []
    assert scored_after("reset", "scorer") == ["good", "misnamed"]


@pytest.mark.slow
def test_input_in_any_codec(app, broker):
    send(app, [])
    for number, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
        producer = KafkaProducer(bootstrap_servers=broker, compression_type=codec, linger_ms=50)
        for event in EVENTS[750 * number : 750 * (number + 1)]:
            producer.send(app.settings.topic("events"), key=event.key, value=event.value)
        producer.close()
    start_worker(app)
    assert_same_as_replay(app, EVENTS)


@pytest.mark.slow
def test_a_sim_on_two_partitions_is_reported(app, broker):
    send(app, [])
    producer = KafkaProducer(bootstrap_servers=broker)
    for partition in 0, 1:
        producer.send(
            app.settings.topic("events"), orjson.dumps({"pattern": "p"}), b"torn", partition=partition
        )
    producer.close()
    start_worker(app).wait_for_log('"sim": "torn"')
