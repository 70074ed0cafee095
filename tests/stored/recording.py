"""Records what this version stores, for later ones to open: python -m tests.stored.recording

Run it when a format's version rises. Never replace the recording of a format that was released.
"""

import gzip
import signal
import tempfile
from pathlib import Path

import msgspec

from askance.cluster.local.broker import LocalBroker
from askance.stages.packing import STATE_FORMAT
from askance.stages.scorer.stage import CROWD_RUNS
from tests.deployment import Deployment, eventually
from tests.runtime.harness import made_up_events, send, start_worker, stored_rows
from tests.runtime.test_chaos import AGENTS, RULES

FOLDER = Path(__file__).parent
CONFIG = """
kafka.partitions = 1
scoring.reference = "healthy.json"
rules = { file = "rules.toml", rerank_seconds = 1 }
"""


class Recording(msgspec.Struct):
    files: dict[str, bytes]
    rules_topic: list[bytes]
    changelogs: dict[str, dict[bytes, bytes]]
    events_by_run: dict[str, int]


def load(version):
    encoded = gzip.decompress((FOLDER / f"format-{version}.msgpack.gz").read_bytes())
    return msgspec.msgpack.decode(encoded, type=Recording)


def record(app):
    """Two live runs, with folded snapshots, journal pages and an open alert; 200 examples; a dormant rule."""
    app.env["ASKANCE_APP_ID"] = f"stored-{STATE_FORMAT}"
    (app.folder / "rules.toml").write_text(RULES)
    (app.folder / "healthy.jsonl").write_bytes(
        b"\n".join(e.value for e in made_up_events(12_000, sims=6)[:6000])
    )
    assert app.run("learn", "healthy.jsonl", "--out", "healthy.json").returncode == 0
    app.configure(CONFIG)
    worker, events = start_worker(app), made_up_events(700_000, sims=2)
    items = [{"size": n % 100, "parity": n % 2} for n in range(200)]
    app.send(
        "heldout",
        (
            {"input": i, "expected_output": {"label": "large" if i["size"] >= 50 else "small"}}
            for i in sorted(items, key=lambda i: i["size"] * 37 % 100)
        ),
    )
    app.send("records", items)
    eventually(lambda: any(ranking["dormant"] for ranking in app.read("rankings")))

    def play(part):
        send(app, part)
        app.wait_until_caught_up()

    crowd = [f"extra-{number}" for number in range(CROWD_RUNS)]
    app.send("events", ({"sim": sim, "pattern": "walk"} for sim in crowd))
    parts = (events[start : start + 5000] for start in range(0, 350_000, 5000))
    while sum(key.startswith(b"/run/run-") for key in stored_rows(app)[0]) < 2:
        play(next(parts))
    app.send("events", ({"sim": sim, "kind": "end"} for sim in crowd))
    play(events[-1500:])
    assert worker.stop() == 0
    return Recording(
        {name: (app.folder / name).read_bytes() for name in ("askance.toml", "rules.toml", "healthy.json")},
        [entry.value for entry in app.records("rules")],
        {agent: stored_rows(app, agent)[0] for agent in AGENTS},
        {score["sim"]: score["seq"] + 1 for score in app.read("scores") if score["sim"].startswith("run")},
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, LocalBroker(Path(scratch, "kafka")) as kafka:
        with Deployment(kafka.address, Path(scratch), quiet=True) as deployment:
            encoded = msgspec.msgpack.encode(record(deployment))
        kafka.stop(signal.SIGKILL)
    (FOLDER / f"format-{STATE_FORMAT}.msgpack.gz").write_bytes(gzip.compress(encoded, mtime=0))
