"""Helpers that tests of every part share."""

import subprocess
import sys
from pathlib import Path

import orjson
import pytest

from askance.events.record import Record

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
ASKANCE = [sys.executable, "-m", "askance"]


def shared(name):
    """The path of a data set that is not ours to ship. Skips the test where it is absent."""
    path = SHARED_DATA / name
    if not path.exists():
        pytest.skip(f"needs the data set {name}")
    return path


def askance(*args, **options):
    """Run the real command to its end."""
    options = {"capture_output": True, "text": True, "timeout": 120} | options
    return subprocess.run([*ASKANCE, *map(str, args)], check=False, **options)


def json_lines(text):
    return [orjson.loads(line) for line in text.split("\n") if line]


def write_lines(path, rows):
    with path.open("wb") as file:
        file.writelines(orjson.dumps(row) + b"\n" for row in rows)
    return path


def record(value, key=None, timestamp=0, offset=0):
    """An input record. Anything but bytes and None is written as JSON."""
    encoded = value if value is None or isinstance(value, bytes) else orjson.dumps(value)
    return Record(key.encode() if isinstance(key, str) else key, encoded, timestamp, offset)
