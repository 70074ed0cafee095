"""A bad record is set aside with its bytes and its cause, and the agent carries on."""

import os
import time

import pytest
from kafka import KafkaProducer

from askance.cluster.producing import partition_for
from tests.runtime.harness import assert_same_as_replay, made_up_events, send, start_worker, stored_rows
from tests.support import json_lines, record

pytestmark = pytest.mark.fault
EVENTS = made_up_events(6000)

BAD = {
    b"{not json": "not JSON",
    b'{"pattern": "caf\xe9"}': "not UTF-8",
    b"": "empty",
    b"[1, 2]": "object",
    b'{"sim": "run-1", "pattern": "walk", "tick": "noon"}': "tick",
    b'{"sim": "run-2", "pattern": "walk"}': "events.repartition",
    b'{"sim": "run-1", "pattern": "raises"}': "ZeroDivisionError: planted",
    b'{"sim": "run-1", "pattern": "swells"}': "too large",
    b'{"pattern": "%s"}' % (b"x" * 600_000): "too large",
}


def test_each_kind_of_bad_record_becomes_a_dead_letter(app, broker):
    send(app, EVENTS[:3000])
    producer = KafkaProducer(bootstrap_servers=broker, max_request_size=2**21)
    for value in [*BAD, b"y" * 1_040_000]:
        producer.send(
            app.settings.topic("events"), key=b"run-1", value=value, headers=[("mine", b"\xff")]
        ).get()
    producer.close()
    send(app, EVENTS[3000:])
    worker = start_worker(app, fault="spoil")

    assert_same_as_replay(app, EVENTS)
    *whole, cut = app.records("dead-letters")
    assert [(letter.key, letter.value, letter.headers[0]) for letter in whole] == [
        (b"run-1", value, ("mine", b"\xff")) for value in BAD
    ]
    assert set(cut.value) == set(b"y")

    shown = json_lines(app.run("tail", "dead-letters", "--no-follow").stdout)
    partition = partition_for(b"run-1", 4)
    first_offset = sum(partition_for(event.key, 4) == partition for event in EVENTS[:3000])
    for n, (letter, cause) in enumerate(zip(shown, [*BAD.values(), "too large"], strict=True)):
        assert cause in letter["cause"]
        assert (letter["topic"], letter["partition"], letter["offset"]) == (
            app.settings.topic("events"),
            partition,
            first_offset + n,
        )
    assert [letter["cut"] for letter in shown] == [False] * len(BAD) + [True]
    worker.wait_for_log("Sent records to dead letters")
    assert "An agent stopped" not in worker.log


def test_outputs_are_stamped_now_and_carry_their_inputs_time(app, broker):
    send(app, [])
    now_ms = int(time.time() * 1000)
    times = [now_ms + 50 * 60_000, now_ms - 6 * 86_400_000]
    producer = KafkaProducer(bootstrap_servers=broker)
    for timestamp in times:
        producer.send(
            app.settings.topic("events"), key=b"a", value=b'{"pattern": "p"}', timestamp_ms=timestamp
        ).get()
    producer.close()
    start_worker(app)
    assert [score["ts"] for score in app.wait_for("scores", 2)] == times
    assert all(now_ms <= score.timestamp <= time.time() * 1000 for score in app.records("scores"))


@pytest.mark.slow
def test_state_larger_than_a_kafka_record_is_saved_and_restored(app):
    values = ({f"p{n}": os.urandom(400).hex() for n in range(20)} for _ in range(900))
    events = [record({"pattern": "walk", "properties": properties}, "big") for properties in values]
    send(app, events[:800])
    worker = start_worker(app)
    app.wait_until_caught_up()
    assert worker.stop() == 0
    assert max(sum(map(len, rows.values())) for rows in stored_rows(app).values()) > 2**21
    send(app, events[800:])
    start_worker(app)
    assert_same_as_replay(app, events)


@pytest.mark.slow
def test_a_flood_of_bad_records_is_loud_and_stops_no_good_ones(app):
    junk = [record(b"junk", event.key) for event in EVENTS]
    send(app, [item for event, bad in zip(EVENTS, junk, strict=True) for item in (event, *[bad] * 10)])
    worker = start_worker(app)
    assert_same_as_replay(app, EVENTS)
    assert len(app.records("dead-letters")) == 60_000
    worker.wait_for_log("Sent records to dead letters")
    assert worker.log.count("Sent records to dead letters") <= 10
    assert 60_000 <= json_lines(app.run("status", "--json").stdout)[0]["dead_letters_last_hour"] < 61_000
