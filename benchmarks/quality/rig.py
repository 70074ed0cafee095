"""Where the data is, and how the real commands are run on it."""

import gzip
import subprocess
from pathlib import Path

import orjson

from tests.support import ASKANCE, ROOT, SHARED_DATA, write_lines

CACHE = ROOT / "build" / "quality"
"""Simulated runs and the peers' results. Askance's own results are never cached."""

_SHIPPED = {
    "neighborly_talktown": ROOT / "src" / "askance" / "demo" / "towns.jsonl.gz",
    "mesa_wolf_sheep": Path(__file__).with_name("sources") / "mesa_wolf_sheep.jsonl.gz",
}


def stream(name):
    """The path of a recorded stream, or None, with a word, if this checkout lacks it."""
    path = _SHIPPED.get(name, SHARED_DATA / "streams" / f"{name}.jsonl.gz")
    if not path.exists():
        print(f"Skipped {name}: it is not ours to ship. See docs/quality.md.\n")
        return None
    return path


def read_lines(path):
    return [orjson.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def cached(name, make):
    """What `make` returned the first time, by way of JSON."""
    path = CACHE / f"{name}.json.gz"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(gzip.compress(orjson.dumps(make()), compresslevel=1))
        partial.replace(path)
    return orjson.loads(gzip.decompress(path.read_bytes()))


def askance(folder, *args):
    """Run a command in a folder, whose askance.toml it reads if there is one."""
    done = subprocess.run([*ASKANCE, *map(str, args)], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return done.stdout


def learn(folder, rows):
    askance(folder, "learn", write_lines(folder / "healthy.jsonl", rows), "--out", "reference.json")
    return ["--reference", "reference.json"]


def replay(folder, rows, *options):
    printed = askance(folder, "replay", write_lines(folder / "events.jsonl", rows), *options)
    return [orjson.loads(line) for line in printed.splitlines()]


def opened(alerts):
    return [alert for alert in alerts if alert["state"] == "open"]


def print_table(title, heading, rows):
    print(f"### {title}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
