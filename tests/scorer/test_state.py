import random
from unittest.mock import patch

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askance.stages.scorer import stage, store
from tests.scorer.driver import Task, plain, small_journal, village
from tests.support import record


def messy_stream(rng):
    """Interleaved runs with stray ticks, bad records, endings and names that come back."""
    runs = [iter(village(900, seed=number, sim=f"v{number}")) for number in range(4)]
    records = []
    for number in range(900):
        event = next(rng.choice(runs))
        odd = [{"kind": "end"}, {"kind": "tick"}, {"tick": 1e9}, {"pattern": None}]
        records.append(record(event | (rng.choice(odd) if rng.random() < 0.03 else {}), timestamp=number))
    return records


@settings(max_examples=15)
@given(
    seed=st.integers(0, 10**6),
    window=st.sampled_from([{"window_events": 7}, {"window_ticks": 3}]),
    journal_bytes=st.sampled_from([0, 20_000, 10**7]),
)
def test_batch_sizes_and_restarts_change_nothing(seed, window, journal_bytes):
    rng = random.Random(seed)
    records = messy_stream(rng)
    scoring = {"pmi_correction": True, "highlight_one_in": 20, **window}
    whole = Task(**scoring).feed_records(records).finish()
    with small_journal(journal_bytes):
        pieces = Task(**scoring)
        while records:
            size = rng.choice([1, 3, 40, 150])
            pieces.feed_records(records[:size])
            records = records[size:]
            if rng.random() < 0.4:
                pieces.restart()
        pieces.finish()
    assert pieces.emitted == whole.emitted
    assert whole.emitted["windows"]
    assert pieces.rows == {}


def test_new_settings_do_not_rewrite_the_past():
    """A journal is replayed to the state that a snapshot would have held."""
    outputs = []
    for journal_bytes in (0, 10**7):
        with small_journal(journal_bytes):
            task = Task(half_life_windows=2, highlight_one_in=10).feed(village(950))
            assert any(key.startswith(b"journal") for key in task.stored()) == bool(journal_bytes)
            task.restart(half_life_windows=50, pmi_correction=True).feed(village(200, seed=1))
            outputs.append(task.restart().feed(village(200, seed=2)).emitted)
    assert outputs[0] == outputs[1]


def test_a_quiet_task_writes_nothing():
    task = Task().feed(village(10))
    assert task.idle(3).last_cut.rows == {}
    assert task.restart().idle(3).last_cut.rows == {}


def test_the_journal_levels_off_and_reuses_its_keys():
    task, keys, weights = Task([]), set(), []
    with small_journal(10_000):
        for checkpoint in range(150):
            task.feed([event for run in range(10) for event in village(10, checkpoint, f"v{run}")])
            keys |= task.last_cut.rows.keys()
            weights.append(sum(len(row) for key, row in task.stored().items() if key.startswith(b"journal")))
    snapshots = sum(len(row) for key, row in task.stored().items() if key.startswith(b"run"))
    assert max(weights) < 0.6 * snapshots
    assert len(keys) < 40


def test_a_task_that_is_behind_puts_snapshots_off_until_it_has_caught_up():
    def journal_and_snapshots_written(task, catches_up):
        weights, written = [], 0
        for checkpoint in range(120):
            if catches_up:
                task.idle(0)
            task.feed([event for run in range(10) for event in village(3, checkpoint, f"v{run}")])
            sizes = {key: len(row) for key, row in task.stored().items()}
            snapshots = sum(size for key, size in sizes.items() if key.startswith(b"run"))
            weights.append((sum(sizes.values()) - snapshots) / (snapshots or 1))
            written += sum(key.startswith(b"/run") for key in task.last_cut.rows)
        return max(weights[60:]), written

    task = Task([]).feed([event for run in range(10) for event in village(1000, sim=f"v{run}")])
    with small_journal(0), patch.object(store, "BEHIND_BYTES", 10_000):
        weight_behind, written_behind = journal_and_snapshots_written(task, catches_up=False)
        weight_after, written_after = journal_and_snapshots_written(task, catches_up=True)
    assert weight_after < 0.4 < weight_behind < 1.2
    assert written_behind < 0.7 * written_after


def test_a_trickle_keeps_few_pages():
    task = Task([])
    with patch.object(store, "MAX_PAGES", 8):
        for _ in range(50):
            assert len(task.feed([plain()]).stored()) <= 9


@pytest.mark.slow
def test_too_many_runs_retire_those_silent_longest():
    sims = [*map(str, range(stage.MAX_RUNS)), "0"]
    task = Task(["windows"]).feed([plain(sim=sim) for sim in sims]).feed([plain(sim="one more")])
    assert [(w["sim"], w["status"]) for w in task["windows"]] == [(sim, "ended") for sim in sims[1:201]]
    assert task.caps == {"runs": 200}


def test_a_snapshot_holds_all_that_alerts_need():
    events = (
        village(3500) + [e for e in village(700, 1, start=3500) if e["pattern"] != "feast"] + village(900, 2)
    )
    scoring = {"baselines": {"wedding": 0.5}, "window_ticks": 7}
    whole, pieces = Task(**scoring).feed(events).finish(), Task(**scoring)
    with small_journal(0):
        for start in range(0, len(events), 170):
            pieces.feed(events[start : start + 170]).restart()
    assert pieces.finish().emitted == whole.emitted
    assert len(whole.opened()) >= 2


def test_a_crowd_of_runs_folds_its_sheets_and_says_the_same():
    events = village(3500) + village(700, 1, start=3500) + village(900, 2)
    for event in events[3500:4200]:
        event["properties"]["place"] = "inn"
    alone, crowded = Task(), Task(partitions=stage.CROWD_RUNS + 1)
    with small_journal(0):
        for start in range(0, len(events), 170):
            alone.feed(events[start : start + 170])
            crowded.feed(events[start : start + 170], key="v").restart()
    sheets = msgspec.msgpack.decode(crowded.stored()[b"run/v"])["watch"]["sheets"]
    assert {type(sheet["gauges"]) for sheet in sheets.values()} == {bytes}
    assert crowded.finish().emitted == alone.finish().emitted
    assert alone.opened()
