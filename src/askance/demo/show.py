"""Starts all that the demo needs, plays the towns, and clears it all away."""

import logging
import os
import signal
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path

from askance.cluster.deployment import configured_agents
from askance.cluster.local.broker import LocalBroker
from askance.cluster.reading import read_topic
from askance.cluster.sender import Sender
from askance.dashboard import serve
from askance.demo import towns
from askance.demo.screen import SHOWN, Screen
from askance.errors import AskanceError
from askance.runtime.logs import configure_logs
from askance.runtime.plan import prepare
from askance.runtime.supervisor import Supervisor
from askance.settings import Settings, load_settings
from askance.settings.kafka import Role

MONTHS_A_SECOND = 15


def run_demo(seconds: float | None) -> None:
    """Play until the time is up or until interrupted. The towns start again when they end."""
    configure_logs(logging.WARNING)
    with ExitStack() as stack:
        events = towns.recorded_events()
        settings = stack.enter_context(_own_kafka(events))
        print("Starting the scorer, the labeller and the ranker…", flush=True)
        jobs = prepare(settings, configured_agents(settings))
        supervisor = stack.enter_context(Supervisor(jobs, log_level=logging.WARNING))
        supervisor.tend(0)
        months = towns.months(events)
        roles: list[Role] = ["events", "records", "heldout"]
        senders = {role: stack.enter_context(Sender(settings, role)) for role in roles}
        while not supervisor.ready:
            supervisor.tend()

        address = stack.enter_context(serve(settings))
        _open_in_browser(address)
        where = f"Dashboard: {address}    Kafka: {settings.kafka.bootstrap_servers}"
        screen = stack.enter_context(Screen([where, towns.PLANTED_FAULT]))
        for role in SHOWN:
            threading.Thread(target=_follow, args=(settings, role, screen), daemon=True).start()
        started = time.monotonic()
        for number, month in enumerate(cycle(months), -towns.HEAD_START_MONTHS):
            while (early := started + number / MONTHS_A_SECOND - time.monotonic()) > 0:
                supervisor.tend(early)
            if seconds is not None and time.monotonic() - started > seconds:
                return
            for role, message in month:
                senders[role].send(*message)


@contextmanager
def _own_kafka(events: list[towns.Event]) -> Iterator[Settings]:
    """The demo's settings, on a broker that nothing else uses. No variable can point it at another."""
    print("Starting Apache Kafka…", flush=True)
    with tempfile.TemporaryDirectory(prefix="askance-demo-") as folder, LocalBroker(Path(folder)) as kafka:
        reference = Path(folder) / "healthy.json"
        overrides = {
            "ASKANCE_KAFKA__BOOTSTRAP_SERVERS": kafka.address,
            "ASKANCE_SCORING__REFERENCE": str(reference),
        }
        try:
            settings = load_settings(towns.FOLDER / "askance.toml", overrides)
            towns.learn_healthy_towns(events, settings, reference)
            yield settings
        finally:
            kafka.stop(signal.SIGKILL)  # Its data is about to go.


def _open_in_browser(address: str) -> None:
    """Only on a desktop. Elsewhere `webbrowser` would start a text browser over the demo's own screen."""
    has_desktop = sys.platform == "darwin" or os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    if has_desktop and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _follow(settings: Settings, role: Role, screen: Screen) -> None:
    with suppress(AskanceError):  # The broker is stopped before this thread is.
        for batch in read_topic(settings.kafka, settings.topic(role), follow=True):
            screen.add(role, [record.value for record in batch.records if record.value])
