"""Drives the scorer through its runner, as both real drivers do."""

import random
from collections import Counter, defaultdict
from functools import partial
from unittest.mock import patch

import orjson

from askance.settings import Settings
from askance.stages import packing
from askance.stages.runner import Runner
from askance.stages.scorer import OUTPUTS, Scorer, store
from tests.support import record


def settings_with(events=None, **scoring):
    return Settings.model_validate({"events": events or {}, "scoring": scoring})


def small_journal(size):
    """Makes snapshots come after this many bytes of journal, and not after megabytes."""
    return patch.multiple(store, FREE_JOURNAL_BYTES=size, LEAST_SNAPSHOT_BYTES=1)


class Task:
    """One partition's scorer, with all that it has emitted and stored."""

    def __init__(self, outputs=OUTPUTS, partitions=1, **scoring):
        self.rows, self.dead_letters, self.caps = {}, [], Counter()
        self.emitted = defaultdict(list)
        self._outputs, self._partitions, self._runner = outputs, partitions, None
        self.restart(**scoring)

    def restart(self, **scoring):
        """Start again from the stored rows, with new settings if any are given."""
        if scoring or self._runner is None:
            self.settings = settings_with(**scoring)
        build = partial(Scorer, self.settings, partitions=self._partitions)
        self._runner = Runner(build, self._outputs, self.rows)
        return self

    def restart_from(self, rows):
        self.rows = dict(rows)
        return self.restart()

    def feed(self, events, **options):
        return self.feed_records([record(event, **options) for event in events])

    def feed_records(self, records):
        self._runner.feed(records)
        return self._checkpoint()

    def idle(self, seconds, start_ms=0):
        for second in range(seconds + 1):
            self._runner.idle(start_ms + 1000 * second)
        return self._checkpoint()

    def finish(self):
        self._runner.finish()
        return self._checkpoint()

    def __getitem__(self, output):
        return [orjson.loads(value) for value in self.emitted[output]]

    def opened(self):
        return [alert for alert in self["alerts"] if alert["state"] == "open"]

    def stored(self):
        return packing.unpack(self.rows)

    def _checkpoint(self):
        self.last_cut = cut = self._runner.cut()
        packing.apply(cut.rows, self.rows)
        for output, messages in cut.outputs.items():
            self.emitted[output] += [value for _, value in messages]
        self.dead_letters += cut.dead_letters
        self.caps += cut.caps_reached
        return self


def village(count, seed=0, sim="v", start=0):
    """A steady run: four patterns, two categories and a number, at about ten events a tick."""
    rng = random.Random(seed)
    return [
        {
            "sim": sim,
            "id": str(seq),
            "tick": seq // 10,
            "pattern": rng.choices(["trade", "talk", "feast", "duel"], [8, 7, 3, 2])[0],
            "case": f"villager {rng.randrange(12)}",
            "properties": {
                "mood": rng.choices(["calm", "merry", "cross"], [5, 3, 2])[0],
                "place": rng.choice(["inn", "mill", "square", "field"]),
                "minutes": round(rng.lognormvariate(2, 0.5), 2),
            },
        }
        for seq in range(start, start + count)
    ]


def plain(pattern="a", **fields):
    return {"sim": "v", "pattern": pattern, **fields}
