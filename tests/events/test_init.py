import random
import tomllib
from datetime import datetime, timedelta

import pytest

from askance.errors import AskanceError
from tests.events.helpers import invoke
from tests.support import json_lines, shared, write_lines


def proposed(path):
    result = invoke("init", path, "--out", "-")
    assert result.exit_code == 0
    return tomllib.loads(result.stdout)


def shop(runs=3, orders=150):
    """Orders pass three stations, each with a start and a finish, while others overtake them."""
    rng, log = random.Random(1), []
    for run in range(runs):
        rows = []
        for order in range(orders):
            now, colour = order * 6.0, rng.choice(["red", "blue"])
            for station in "cut", "weld", "paint":
                for event in "start", "finish":
                    now += rng.expovariate(0.2)
                    rows.append(
                        {
                            "minute": round(now, 2),
                            "event": event,
                            "station": station,
                            "order": order,
                            "colour": colour,
                        }
                    )
        for row in sorted(rows, key=lambda row: row["minute"]):
            logged_at = datetime(2025, 1, 1) + timedelta(milliseconds=len(log))
            note = " ".join(rng.choices(["all", "is", "well", "here"], k=6))
            log.append(
                {"replication": run, "staff": 4 + run, "logged_at": logged_at.isoformat(), "note": note}
                | {
                    "uuid": f"u{rng.getrandbits(60):x}",
                    "heat": rng.randrange(900),
                    "error_code": rng.choice([0, 404]),
                }
                | row
            )
    return log


def test_a_log_that_it_has_never_seen(tmp_path):
    config = proposed(write_lines(tmp_path / "shop.jsonl", shop()))
    assert config["events"] == {
        "sim": "replication",
        "tick": "minute",
        "pattern": ["event", "station"],
        "case": "order",
        "id": "uuid",
        "properties": {
            "heat": "heat",
            "error_code": {"path": "error_code", "as": "category"},
            "colour": "colour",
        },
    }
    assert 90 <= config["scoring"]["window_ticks"] <= 110


def test_a_second_field_is_found_whatever_its_name(tmp_path):
    log = [{key.replace("station", "q"): value for key, value in event.items()} for event in shop(1)]
    assert proposed(write_lines(tmp_path / "shop.jsonl", log))["events"]["pattern"] == ["event", "q"]


def test_it_says_why_and_where_it_guessed(tmp_path):
    shown = invoke("init", write_lines(tmp_path / "shop.jsonl", shop(1)), "--out", "-").stdout
    reasons = {
        line.split(" = ")[0]: line.rpartition("  # ")[2] for line in shown.splitlines() if " = " in line
    }
    assert reasons["pattern"] == "event alone is too coarse: it is another step at each station"
    assert reasons["error_code"].startswith("GUESS")
    assert (reasons["# note"], reasons["# logged_at"]) == ("free text", "a timestamp")


def test_a_log_sorted_by_vehicle_has_no_clock(tmp_path):
    log = [{"name": car, "t": car + 2 * n, "link": f"l{n // 30}"} for car in range(40) for n in range(90)]
    shown = invoke("init", write_lines(tmp_path / "cars.jsonl", log), "--out", "-").stdout
    assert tomllib.loads(shown)["events"]["case"] == "name"
    assert "t keeps falling back: sort by it" in shown


def test_a_run_is_found_by_its_restarting_clock_and_its_last_event(tmp_path):
    log = [
        {"k": k, "u": n // 2, "what": "ab"[n % 3 > 0] if n < 199 else "z"}
        for k in "pqrst"
        for n in range(200)
    ]
    events = proposed(write_lines(tmp_path / "log", log))["events"]
    assert events == {"sim": "k", "tick": "u", "pattern": "what", "ends_on": ["z"]}


def test_the_envelope_needs_no_mapping(tmp_path):
    log = [{"tick": n / 4, "pattern": "a", "properties": {"x": 1}} for n in range(500)]
    assert proposed(write_lines(tmp_path / "log", log)) == {"events": {}, "scoring": {"window_ticks": 25}}


def test_it_writes_what_it_shows_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text("Action;Speed [m/s];load.max\nwalk;1,5;3\nrun;4,25;4\n")
    shown = invoke("init", "log.csv").stdout
    written = (tmp_path / "askance.toml").read_text()
    assert shown == f"{written}\nWrote this to askance.toml. Next: askance replay log.csv\n"
    scores = json_lines(invoke("replay", "log.csv", "--show", "scores").stdout)
    assert scores[0]["properties"] == {"Speed [m/s]": 1.5, "load_max": 3}
    with pytest.raises(AskanceError, match="exists already"):
        invoke("init", "log.csv")
    assert (tmp_path / "askance.toml").read_text() == written


@pytest.mark.parametrize(
    ("events", "expected"), [([], "no events"), ([{"log": [{"a": 1}] * 3}], r"jq -c '\.log\[\]'")]
)
def test_a_sample_without_events_is_refused(events, expected, tmp_path):
    with pytest.raises(AskanceError, match=expected):
        proposed(write_lines(tmp_path / "log", events))


@pytest.mark.parametrize(
    ("stream", "parts", "kept", "dropped"),
    [
        ("neighborly_talktown", ["seed", "step", "type", "character.uid"], "character.age", "character.name"),
        ("mesa_wolf_sheep", ["seed", "Step", "event", "AgentID"], "agent_type", "AgentID"),
        (
            "wyscout_worldcup2018",
            ["matchId", "eventSec", ["eventName", "subEventName"], None],
            "tags[].id",
            "playerId",
        ),
        ("binet_p2p", [{"value": "all"}, None, "activity_name", "case_id"], "country", "anomaly_type"),
        ("binet_medium", [{"value": "all"}, None, "activity_name", "case_id"], "user", "label"),
    ],
)
def test_real_streams(stream, parts, kept, dropped):
    events = proposed(shared(f"streams/{stream}.jsonl.gz"))["events"]
    assert [events.get(part) for part in ("sim", "tick", "pattern", "case")] == parts
    assert kept in events["properties"].values()
    assert dropped not in str(events["properties"])


@pytest.mark.parametrize(("key", "repartition"), [("replication", None), ("order", True)])
def test_a_topic_is_re_keyed_only_if_it_needs_to_be(app, key, repartition):
    app.send("records", shop(2, 60), key=lambda event: str(event[key]))
    topic = app.settings.topic("records")
    result = app.run("init", "--topic", topic, "--out", "new.toml")
    assert result.returncode == 0, result.stderr
    config = tomllib.loads((app.folder / "new.toml").read_text())
    assert config["topics"] == {"events": topic}
    assert config["kafka"] == {"bootstrap_servers": app.settings.kafka.bootstrap_servers}
    assert (config["events"]["sim"], config["events"].get("repartition")) == ("replication", repartition)
    assert (config["events"]["tick"], config["events"]["case"]) == ("minute", "order")
    assert ("window_events" if repartition else "window_ticks") in config["scoring"]


@pytest.mark.parametrize("clock", [int, lambda n: (datetime(2025, 1, 1) + timedelta(minutes=n)).isoformat()])
def test_one_bad_cell_does_not_cost_the_clock(tmp_path, clock):
    log = [{"time": clock(n), "event": "ab"[n % 2]} for n in range(300)]
    clean = proposed(write_lines(tmp_path / "clean.jsonl", log))
    log[2]["time"] = "n/a"
    assert proposed(write_lines(tmp_path / "dirty.jsonl", log)) == clean
    assert clean["events"]["tick"] == "time"
