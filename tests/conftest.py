import signal
import socket

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "askance",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
    database=None,
    max_examples=60,
)
settings.load_profile("askance")


def pytest_addoption(parser):
    parser.addoption("--chaos-minutes", type=float, default=30, help="how long the chaos test runs")
    parser.addoption(
        "--kafka", choices=["local", "docker"], default="local", help="where the broker comes from"
    )


@pytest.fixture(scope="session")
def broker(request, tmp_path_factory):
    """The address of a real broker, shared by all tests."""
    if request.config.getoption("--kafka") == "docker":
        from testcontainers.kafka import KafkaContainer

        with KafkaContainer().with_kraft() as container:
            yield container.get_bootstrap_server()
    else:
        from askance.cluster.local.broker import LocalBroker

        with LocalBroker(
            tmp_path_factory.mktemp("kafka"), properties={"log.cleaner.backoff.ms": "500"}
        ) as kafka:
            yield kafka.address
            kafka.stop(signal.SIGKILL)


@pytest.fixture
def app(broker, tmp_path):
    """An Askance of its own on the shared broker."""
    from tests.deployment import Deployment

    with Deployment(broker, tmp_path) as deployment:
        yield deployment


@pytest.fixture
def brokerless(tmp_path):
    """An Askance whose broker's port is ours, and refuses every connection."""
    from tests.deployment import Deployment

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Deployment(f"127.0.0.1:{closed.getsockname()[1]}", tmp_path) as app:
            yield app
