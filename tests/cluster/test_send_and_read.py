import pytest
from kafka import KafkaProducer

from askance.cluster.reading import NoSuchTopic, read_topic
from askance.cluster.sender import Sender
from askance.errors import BadRecord


def test_what_is_sent_comes_back_in_order_for_each_key(app):
    sent = [{"sim": f"run-{n % 7}", "n": n, "padding": "x" * 300} for n in range(30_000)]
    app.send("events", sent, key=lambda event: event["sim"])
    by_sim = lambda event: event["sim"]  # noqa: E731
    assert sorted(app.read("events"), key=by_sim) == sorted(sent, key=by_sim)


def test_keys_go_where_other_producers_put_them(app, broker):
    keys = [f"run-{n}".encode() for n in range(20)]
    app.send("events", keys, key=lambda key: key)
    producer = KafkaProducer(bootstrap_servers=broker)
    for key in keys:
        producer.send(app.settings.topic("events"), key=key, value=key)
    producer.close()
    batches = read_topic(app.settings.kafka, app.settings.topic("events"))
    places = [(record.key, batch.partition) for batch in batches for record in batch.records]
    assert (len(places), len(set(places))) == (40, 20)


def test_reading_can_start_near_the_end(app):
    app.send("heldout", range(10))
    batches = read_topic(app.settings.kafka, app.settings.topic("heldout"), last=3)
    assert [record.value for batch in batches for record in batch.records] == [b"7", b"8", b"9"]


def test_a_tombstone_arrives_and_a_huge_record_is_refused(app):
    with Sender(app.settings, "heldout") as sender:
        sender.send(b"key", None)
        with pytest.raises(BadRecord, match="too large"):
            sender.send(b"key", b"x" * 600_000)
    assert [(r.key, r.value) for r in app.records("heldout")] == [(b"key", None)]


def test_a_missing_topic_is_named(app):
    with pytest.raises(NoSuchTopic, match="nowhere"):
        list(read_topic(app.settings.kafka, "nowhere"))


@pytest.mark.parametrize("codec", [None, "gzip"])
def test_a_header_name_that_is_not_utf8_stops_nothing(app, broker, codec):
    class Latin1(str):
        def encode(self, *_, **__):
            return super().encode("latin-1")

    app.send("heldout", [1])
    producer = KafkaProducer(bootstrap_servers=broker, compression_type=codec, linger_ms=50)
    for value, name in (b"2", "tea"), (b"3" * 100, Latin1("café")), (b"4", "tea"):
        producer.send(app.settings.topic("heldout"), value, headers=[(name, b"x")])
    producer.close()
    app.send("heldout", [5])
    assert [(record.value[:1], *record.headers) for record in app.records("heldout")] == [
        (b"1",),
        (b"2", ("tea", b"x")),
        (b"3", ("caf\\xe9", b"x")),
        (b"4", ("tea", b"x")),
        (b"5",),
    ]
