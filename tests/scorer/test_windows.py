import pytest

from tests.scorer.driver import Task, plain
from tests.support import record


def at(*ticks):
    return [plain(tick=tick) for tick in ticks]


def closed(task):
    return [(window["window"], window["span"], window["count"]) for window in task["windows"]]


def test_silent_patterns_get_a_record_too():
    task = Task(window_events=2, baselines={"never": 3}).feed(
        [plain("a"), plain("b"), plain("a"), plain("a")]
    )
    second = {w["pattern"]: (w["count"], w["expected"], w["events"], w["seq"]) for w in task["windows"][3:]}
    assert second == {"never": (0, 3, 2, 4), "a": (2, 1, 2, 4), "b": (0, 1, 2, 4)}


def test_a_leap_is_one_record_and_many_rounds():
    task = Task(window_ticks=10).feed(at(0, 9, 10_000, 10_010))
    assert closed(task) == [(0, 1000, 2), (1000, 1, 1)]


@pytest.mark.parametrize("stray", [-1e18, 3, 10_020, 1e18])
def test_a_stray_tick_is_late_and_changes_nothing_else(stray):
    task = Task(window_ticks=10).feed(at(10, stray, 11, 20, 30))
    assert [score["late"] for score in task["scores"]] == [False, True, False, False, False]
    assert closed(task) == [(0, 1, 3), (1, 1, 1)]


@pytest.mark.parametrize("lost_at", [5000, 1e15], ids=["restarts", "began with a stray tick"])
def test_twenty_late_ticks_in_a_row_reset_the_clock(lost_at):
    task = Task(window_ticks=100).feed(at(lost_at, *range(201)))
    assert sum(score["late"] for score in task["scores"]) == 20
    assert closed(task) == [(0, 1, 21), (1, 1, 80), (2, 1, 100)]


def test_events_that_are_not_matches_only_move_the_clock():
    task = Task(window_ticks=10).feed(
        [*at(0), {"sim": "v", "kind": "tick", "tick": 10}, plain(kind="expired")]
    )
    assert len(task["scores"]) == 1
    assert closed(task) == [(0, 1, 1)]


@pytest.mark.parametrize(
    "ending", [record({"sim": "v", "kind": "end"}), record(None, key="v"), record(plain("over"))]
)
def test_an_ending_closes_the_window_frees_the_state_and_frees_the_name(ending):
    task = Task(events={"ends_on": ["over"]}).feed([plain()] * 3).feed_records([ending])
    assert {(w["status"], w["span"]) for w in task["windows"]} == {("ended", 1)}
    assert task.rows == {}
    assert task.feed([plain()])["scores"][-1]["seq"] == 0


def test_an_end_shows_even_when_the_last_window_is_empty():
    last = Task(window_events=2).feed([plain()] * 2).finish()["windows"][-1]
    assert (last["status"], last["span"], last["count"], last["expected"]) == ("ended", 0, 0, 0)


def test_ending_a_run_that_never_began_does_nothing():
    task = Task().feed_records([record(None, key="v")])
    assert (task.rows, task["windows"], task.dead_letters) == ({}, [], [])


def test_a_window_that_never_closes_is_still_learned():
    task = Task(window_ticks=10).feed([plain(tick=0)] * 10_001).finish()
    assert task["scores"][-1]["one_in"] == 1
    assert closed(task) == [(0, 1, 10_001)]
    assert task.caps == {"events a window": 1}


def test_wide_events_are_learned_before_they_pile_up():
    wide = plain(tick=0, properties={f"name {n}": "x" for n in range(250)})
    assert Task([], window_ticks=10).feed([wide] * 1_001).caps == {"events a window": 1}


@pytest.mark.parametrize("key", [None, "other", b"\xff"])
def test_on_several_partitions_the_key_must_be_the_sim(key):
    task = Task(partitions=4).feed([plain()], key="v").feed([plain()], key=key)
    (letter,) = task.dead_letters
    assert "key each event by its sim" in letter.cause
    assert "events.repartition" in letter.cause
    assert len(task["scores"]) == 1
