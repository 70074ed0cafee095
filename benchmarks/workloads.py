"""The inputs that the benchmarks share."""

import gzip
import random
from itertools import accumulate, count, cycle, islice
from typing import NamedTuple

import orjson

from tests.support import ROOT, SHARED_DATA


class Workload(NamedTuple):
    messages: list[tuple[bytes | None, bytes]]
    config: str = ""
    agent: str = "scorer"


def endless_events(runs=100, patterns=20, seed=0):
    """Envelope events of about 150 bytes: Zipf's law for patterns, 50 cases, two categories and a number."""
    rng = random.Random(seed)
    names = [f"pattern-{n}" for n in range(patterns)]
    weights = list(accumulate(1 / rank for rank in range(1, patterns + 1)))
    for n in count():
        yield {
            "sim": f"run-{rng.randrange(runs)}",
            "tick": n // runs,
            "id": f"e{n}",
            "pattern": rng.choices(names, cum_weights=weights)[0],
            "case": f"actor-{rng.randrange(50)}",
            "properties": {
                "trait": f"trait-{int(rng.expovariate(0.4))}",
                "place": f"place-{rng.randrange(8)}",
                "gold": round(rng.lognormvariate(3, 1), 2),
            },
        }


def keyed(events, field="sim"):
    return ((str(event[field]).encode(), orjson.dumps(event)) for event in events)


def envelope(size, config="", **shape):
    return Workload(list(keyed(islice(endless_events(**shape), size))), config)


def wyscout(size):
    """The 2018 World Cup through its field mapping, played again under new match ids as needed."""
    file = SHARED_DATA / "streams" / "wyscout_worldcup2018.jsonl.gz"
    if not file.exists():
        return None
    events = list(map(orjson.loads, gzip.decompress(file.read_bytes()).splitlines()))
    replayed = (event | {"matchId": event["matchId"] + 1000 * lap} for lap in count() for event in events)
    return Workload(
        list(keyed(islice(replayed, size), "matchId")), (ROOT / "config" / "wyscout.toml").read_text()
    )


def banking(size, agent="labeller"):
    """Banking77's training questions, for 126 learned patterns. The ranker gets their answers too."""
    folder = SHARED_DATA / "rules"
    if not folder.exists():
        return None
    lines = (folder / "banking77_train.jsonl").read_bytes().splitlines()
    config = f"rules.file = '{folder / 'banking77_126.rules.json'}'"
    if agent == "ranker":
        config += "\nkafka.partitions = 1"
    else:
        lines = [orjson.dumps(orjson.loads(line)["input"]) for line in lines]
    return Workload([(None, line) for line in islice(cycle(lines), size)], config, agent)
