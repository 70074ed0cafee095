"""Holds what a deployment committed against `replay` of the same events."""

import asyncio
import os
import random
from collections import defaultdict
from functools import partial
from pathlib import Path

import orjson

from askance.cluster import changelog
from askance.cluster.reading import read_topic
from askance.cluster.sender import Sender
from askance.stages.runner import Runner
from askance.stages.scorer import OUTPUTS, Scorer
from tests.deployment import eventually
from tests.support import record


def made_up_events(count, sims=12, seed=1):
    """Records keyed by sim. Halfway through, one pattern stops in every third run."""
    rng, events = random.Random(seed), []
    for n in range(count):
        sim = rng.randrange(sims)
        patterns = ["walk", "talk", "trade", "fight"] + ["sleep"] * (n < count // 2 or sim % 3 > 0)
        event = {
            "sim": f"run-{sim}",
            "pattern": rng.choice(patterns),
            "case": f"actor-{rng.randrange(20)}",
            "properties": {
                "mood": rng.choices(["calm", "glad", "grim"], [200, 50, 1])[0],
                "gold": rng.expovariate(0.1),
            },
        }
        events.append(record(event, event["sim"]))
    return events


def send(app, events):
    with Sender(app.settings, "events") as sender:
        for event in events:
            sender.send(event.key, event.value)


def trickle(app, events, seconds):
    """Send events evenly over about this long while the block runs, and what is left when it ends."""
    step = max(1, int(len(events) / seconds / 20))

    def feed(sender, ending):
        for start in range(0, len(events), step):
            for event in events[start : start + step]:
                sender.send(event.key, event.value)
            ending.wait(0.05)

    return app.sending(feed)


def start_worker(app, *args, fault=None):
    path = os.pathsep.join(filter(None, [str(Path(__file__).parent / "injected"), os.getenv("PYTHONPATH")]))
    env = {"FAULT": fault, "PYTHONPATH": path} if fault else {}
    return app.start("worker", *args, "--port", 0, env=env)


def wait_for_fault(app):
    eventually((app.folder / "fault-struck").exists)


def by_sim(values):
    """Decoded outputs in order for each sim, less what depends on the wall clock."""
    grouped = defaultdict(list)
    for value in map(orjson.loads, values):
        if value.get("kind") != "stalled":
            grouped[value["sim"]].append(value | {"ts": None})
    return grouped


def stored_rows(app, agent="scorer"):
    return asyncio.run(changelog.read_stored(app.settings, agent))


def assert_same_as_replay(app, events):
    """Every committed output is replay's, and so is what the stored state goes on to say."""
    app.wait_until_caught_up()
    build = partial(Scorer, app.settings)
    replay = Runner(build, OUTPUTS)
    replay.feed(events)
    for output, messages in replay.cut().outputs.items():
        assert_equal(
            by_sim(r.value for r in app.records(output)), by_sim(value for _, value in messages), output
        )

    sequel = events[-2000:]
    expected = _outputs_of_sequel(replay, sequel)
    homes = {
        r.key: batch.partition
        for batch in read_topic(app.settings.kafka, app.settings.topic("scores"))
        for r in batch.records
    }
    found = defaultdict(list)
    for partition, stored in stored_rows(app).items():
        restored = Runner(build, OUTPUTS, changelog.split(stored)[1])
        for output, values in _outputs_of_sequel(
            restored, [e for e in sequel if homes.get(e.key, 0) == partition]
        ).items():
            found[output] += values
    for output, values in expected.items():
        assert_equal(by_sim(found[output]), by_sim(values), f"{output} after a restore")


def assert_equal(found, expected, what):
    """Names the first difference: pytest would take minutes to compare all the rest."""
    assert sorted(found) == sorted(expected), what
    for sim in expected:
        for one, other in zip(found[sim], expected[sim], strict=False):
            assert one == other, what
        assert len(found[sim]) == len(expected[sim]), f"{what} of {sim}"


def _outputs_of_sequel(runner, events):
    runner.feed(events)
    runner.finish()
    return {output: [value for _, value in messages] for output, messages in runner.cut().outputs.items()}
