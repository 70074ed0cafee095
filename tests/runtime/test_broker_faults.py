"""The cluster restarts, forgets, compacts and loses machines."""

import asyncio
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from kafka.admin import ConfigResource

from askance.cluster.local.broker import HOST, LocalBroker, free_port
from askance.cluster.producing import batch_producer, produce
from askance.cluster.topics import changelog_for
from tests.deployment import Deployment, eventually
from tests.runtime.harness import assert_same_as_replay, made_up_events, send, start_worker, trickle

pytestmark = [pytest.mark.fault, pytest.mark.slow, pytest.mark.timeout(400)]
EVENTS = made_up_events(24_000)
READ_WITH_STOCK_AIOKAFKA = """
import aiokafka, asyncio, sys
async def read(broker, topic):
    options = {"auto_offset_reset": "earliest", "isolation_level": "read_committed"}
    async with aiokafka.AIOKafkaConsumer(topic, bootstrap_servers=broker, **options) as consumer:
        await consumer.getmany(timeout_ms=2000)
asyncio.run(read(*sys.argv[1:]))
"""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_the_broker_restarts(tmp_path, how):
    properties = {"controller.quorum.voters": f"1@{HOST}:{(controller := free_port())}"}
    properties["listeners"] = f"PLAINTEXT://{HOST}:{(port := free_port())},CONTROLLER://{HOST}:{controller}"
    with (
        LocalBroker(tmp_path / "kafka", port, properties=properties) as kafka,
        Deployment(kafka.address, tmp_path) as app,
    ):
        with trickle(app, EVENTS, seconds=40):
            start_worker(app)
            app.wait_for("scores")
            kafka.stop(how)
            kafka.launch()
            kafka.wait_until_ready()
        assert_same_as_replay(app, EVENTS)


def test_an_idle_worker_notices_that_its_broker_has_gone_and_come_back_empty(tmp_path):
    with LocalBroker(tmp_path / "kafka") as kafka, Deployment(kafka.address, tmp_path) as app:
        worker = start_worker(app)
        worker.wait_for_log("Running")
        kafka.stop(signal.SIGKILL)
        worker.wait_for_log("Kafka is not answering")
        with LocalBroker(tmp_path / "another", kafka.port):
            send(app, EVENTS[:10])
            assert worker.popen.wait(90) == 2
        assert "made anew" in worker.log


def test_the_transactional_ids_expire(tmp_path):
    soon = {
        # Well over the time from a claim to its first checkpoint, or a slow worker is fenced for ever.
        "transactional.id.expiration.ms": "20000",
        "transaction.remove.expired.transaction.cleanup.interval.ms": "500",
    }
    with (
        LocalBroker(tmp_path / "kafka", properties=soon) as kafka,
        Deployment(kafka.address, tmp_path) as app,
    ):
        app.configure("scoring.stall_after_seconds = 600")  # An alert would use the ids again.
        send(app, EVENTS[:5000])
        worker = start_worker(app)
        app.wait_until_caught_up()
        with app.admin() as admin:
            eventually(lambda: not any(admin.list_transactions().values()))
        send(app, EVENTS[5000:])
        assert_same_as_replay(app, EVENTS)
        assert "Fenced" in worker.log
        assert "An agent stopped" not in worker.log


async def abandon_a_transaction(settings, topic):
    """Its marker is its producer's last word, which compaction empties but keeps."""
    async with batch_producer(settings.kafka, topic) as abandoned:
        await abandoned.begin_transaction()
        await produce(abandoned, topic, 0, [(b"never", b"committed")])
        async with batch_producer(settings.kafka, topic):
            pass


def test_state_is_restored_past_an_empty_control_batch(app):
    name = changelog_for(app.settings, "scorer").name
    assert app.run("topics", "--create").returncode == 0
    eager = {"segment.ms": "200", "delete.retention.ms": "100", "min.cleanable.dirty.ratio": "0.001"}
    with app.admin() as admin:
        admin.alter_configs([ConfigResource("topic", name, eager)])
    asyncio.run(abandon_a_transaction(app.settings, name))

    def trips_stock_aiokafka():
        command = [sys.executable, "-c", READ_WITH_STOCK_AIOKAFKA, app.settings.kafka.bootstrap_servers, name]
        return "did not contain any records" in subprocess.run(command, capture_output=True, text=True).stderr

    with trickle(app, EVENTS[:20_000], seconds=60):
        worker = start_worker(app)
        eventually(trips_stock_aiokafka)
    app.wait_until_caught_up()
    worker.kill()
    send(app, EVENTS[20_000:])
    start_worker(app)
    assert_same_as_replay(app, EVENTS)


@pytest.fixture
def three_brokers(tmp_path):
    ports = {node: (free_port(), free_port()) for node in (1, 2, 3)}
    replicated = {
        "controller.quorum.voters": ",".join(
            f"{node}@{HOST}:{quorum}" for node, (_, quorum) in ports.items()
        ),
        "default.replication.factor": "3",
        "min.insync.replicas": "2",
        "offsets.topic.replication.factor": "3",
        "transaction.state.log.replication.factor": "3",
        "transaction.state.log.min.isr": "2",
    }
    with ExitStack() as stack:
        brokers = {}
        for node, (port, quorum) in ports.items():
            own = {
                "node.id": str(node),
                "listeners": f"PLAINTEXT://{HOST}:{port},CONTROLLER://{HOST}:{quorum}",
            }
            brokers[node] = LocalBroker(
                tmp_path / f"kafka-{node}",
                port,
                properties=replicated | own,
                cluster_id="AskanceThreeBrokers00Q",
            )
            stack.callback(brokers[node].stop, signal.SIGKILL)
            brokers[node].launch()
        for broker in brokers.values():
            broker.wait_until_ready()
        yield brokers


def test_the_leader_and_then_the_transaction_coordinator_are_killed(three_brokers, tmp_path):
    def first_partition(topic):
        with app.admin() as admin:
            return admin.describe_topics([topic])[0]["partitions"][0]

    events = made_up_events(40_000)
    with Deployment(",".join(broker.address for broker in three_brokers.values()), tmp_path) as app:
        with trickle(app, events, seconds=200):
            start_worker(app)
            scored = len(app.wait_for("scores"))
            assert len(first_partition(app.settings.topic("scores"))["replica_nodes"]) == 3
            for topic in app.settings.topic("scores"), "__transaction_state":
                victim = three_brokers[first_partition(topic)["leader_id"]]
                victim.stop(signal.SIGKILL)
                time.sleep(15)
                scored = len(app.wait_for("scores", scored + 3000, seconds=120))
                victim.launch()
                victim.wait_until_ready()
                eventually(lambda: len(first_partition("__transaction_state")["isr_nodes"]) == 3)
                time.sleep(5)
        assert_same_as_replay(app, events)


def test_kafka_3_9(tmp_path):
    import jgo

    jars = jgo.build("org.apache.kafka:kafka_2.13:3.9.1!+org.slf4j:slf4j-simple:1.7.36!").all_jars
    with LocalBroker(tmp_path / "kafka", jars=jars) as kafka, Deployment(kafka.address, tmp_path) as app:
        with trickle(app, EVENTS, seconds=30):
            start_worker(app, fault="kill:before-commit").wait_for_log("An agent stopped")
        assert_same_as_replay(app, EVENTS)
        assert app.run("status").returncode == 0
