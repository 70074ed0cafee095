import subprocess
import sys
from datetime import UTC, datetime
from enum import Enum, IntEnum, StrEnum
from fractions import Fraction

import numpy as np
import pytest

from askance import AskanceError, BadRecord, Emitter, Monitor
from askance.cluster.connection import admin_client
from tests.events.helpers import invoke
from tests.support import json_lines, write_lines

Action = Enum("Action", ["EAT"])
Health = IntEnum("Health", ["WELL", "SICK"])
Mood = StrEnum("Mood", ["CALM"])


def test_importing_the_libraries_loads_no_client():
    code = (
        "import sys, askance.scoring, askance.rules; assert not {'pydantic', 'aiokafka'} & set(sys.modules);"
        "from askance import Monitor; assert not {'kafka', 'aiokafka', 'faust'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_simulations_own_values():
    monitor = Monitor(np.int64(7), {}, keep=["scores"])
    monitor.emit(
        Action.EAT,
        tick=datetime(1970, 1, 2, tzinfo=UTC),
        case=np.uint8(3),
        properties={"kind": np.str_("wolf"), "id": np.array([1, 2])},
        energy=np.float32(1.5),
        mass=np.longdouble(2.5),
        share=Fraction(1, 4),
        wild=np.True_,
        health=Health.SICK,
        moods={Mood.CALM, "alert"},
        unknown=np.nan,
    )
    (score,) = monitor.scores
    assert (score["sim"], score["pattern"], score["tick"], score["case"]) == ("7", "EAT", 86_400, "3")
    assert score["properties"] == {
        "kind": "wolf",
        "id": ["1", "2"],
        "energy": 1.5,
        "mass": 2.5,
        "share": 0.25,
        "wild": "true",
        "health": "SICK",
        "moods": ["alert", "calm"],
    }


@pytest.mark.parametrize(
    "value", [object(), "\ud800", {"a": 1}, 1j, "x" * 20_000], ids=lambda v: type(v).__name__
)
def test_a_bad_event_raises_and_harms_nothing(value):
    monitor = Monitor(config={}, keep=["scores"])
    with pytest.raises(BadRecord, match=r"^properties\.odd: "):
        monitor.emit("a", odd=value)
    monitor.emit("b")
    assert [(score["seq"], score["pattern"]) for score in monitor.scores] == [(0, "b")]


def test_a_monitor_keeps_an_output_that_kafka_would_refuse():
    with Monitor("town", {"scoring": {"highlight_one_in": 50}}) as monitor:
        for _ in range(200):
            monitor.emit("walk")
        monitor.emit("comet", **{f"name {n}": "x" * 9_900 for n in range(45)})
        for _ in range(200):
            monitor.emit("walk")
        monitor.emit("comet", **{f"name {n}": "y" * 9_900 for n in range(45)})
    assert max(len(str(highlight)) for highlight in monitor.highlights) > 1_000_000


def test_a_monitor_scores_as_replay_does(tmp_path):
    events = [{"run": n % 2, "step": n, "type": "abc"[n * n % 3], "size": n % 11} for n in range(12_000)]
    config = tmp_path / "c.toml"
    config.write_text('[events]\nsim = "run"\ntick = "step"\npattern = "type"\nproperties.size = "size"')
    with Monitor(config=config, keep=["windows"]) as monitor:
        for event in events:
            monitor.send(event)
    replayed = invoke("replay", write_lines(tmp_path / "e", events), "--config", config, "--show", "windows")
    assert [window | {"ts": 0} for window in monitor.windows] == json_lines(replayed.stdout) != []


def test_a_monitor_warns_of_a_field_that_no_event_had():
    config = {"events": {"pattern": "type", "case": "Who"}}
    with pytest.warns(UserWarning, match="has Who. Did you mean who"), Monitor(config=config) as monitor:
        monitor.send({"type": "a", "who": 1})


def test_ticks_close_windows_while_nothing_happens():
    monitor = Monitor(config={"scoring": {"window_ticks": 10}}, keep=["windows"])
    monitor.emit("a", tick=1)
    assert monitor.windows == []
    monitor.tick(11)
    assert [window["count"] for window in monitor.windows] == [1]


@pytest.mark.parametrize(
    ("misuse", "expected"),
    [
        (lambda: Monitor(config={"scoring": {"window_tick": 1}}), "did you mean scoring.window_ticks"),
        (lambda: Monitor(config={}).scores, "does not keep scores"),
        (lambda: Monitor(config={}, keep=["score"]), "no output 'score'"),
        (lambda: Monitor(config={"events": {"pattern": "type"}}).emit("a"), "Pass your own events to send"),
        (lambda: Monitor(config={}, keep="scores"), "keep takes a list"),
        (lambda: Monitor({"scoring": {"window_ticks": 1}}), "Pass the config as config="),
        (lambda: Emitter(config={}).emit("a"), "inside its `with` block"),
    ],
)
def test_misuse_is_explained(misuse, expected):
    with pytest.raises(AskanceError, match=expected):
        misuse()


def test_an_emitter_keys_its_run_and_ends_it_even_after_a_crash(app):
    with pytest.raises(ZeroDivisionError), Emitter("run-1", app.settings) as emitter:
        for tick in range(3_000):
            emitter.emit(Action.EAT, tick=np.int64(tick))
        raise ZeroDivisionError
    *events, end = app.records("events")
    assert [event["tick"] for event in json_lines(b"\n".join(e.value for e in events).decode())] == [
        *range(3_000)
    ]
    assert ({event.key for event in events}, end.key, end.value) == ({b"run-1"}, b"run-1", None)


def test_an_emitter_ends_each_run_that_is_still_open(app):
    app.configure('[events]\nsim = "seed"\npattern = "type"\nends_on = ["over"]')
    with Emitter(config=app.settings) as emitter:
        for seed, kind in (1.0, "a"), (2, "a"), (2, "over"):
            emitter.send({"seed": seed, "type": kind})
    records = app.records("events")
    assert sorted((record.key, record.value is None) for record in records) == [
        (b"1", False),
        (b"1", True),
        *[(b"2", False)] * 2,
    ]


def test_an_emitter_raises_if_kafka_refuses_an_event(app):
    with admin_client(app.settings.kafka) as admin:
        admin.create_topics(
            {app.settings.topic("events"): {"num_partitions": 1, "configs": {"max.message.bytes": "500"}}}
        )
        admin.wait_for_topics([app.settings.topic("events")], timeout_ms=30_000)
    with pytest.raises(AskanceError, match="MessageSizeTooLarge"), Emitter("a", app.settings) as emitter:
        emitter.emit("a", text="x" * 5_000)
