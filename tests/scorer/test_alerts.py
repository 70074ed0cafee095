import random
from functools import cache

import pytest

from askance.scoring.change.chart import Look
from askance.scoring.change.episodes import Episode, Episodes
from askance.scoring.change.subject import Subject
from askance.scoring.change.watch import Watch
from tests.scorer.driver import Task, plain, small_journal, village
from tests.support import record

ONSET = 6000


def changing(change, of="feast", count=1500, seed=1):
    """Events after the onset. `change` gives the events to send in place of each of one pattern."""
    events = village(count, seed, start=ONSET)
    return [each for event in events for each in (change(event) if event["pattern"] == of else [event])]


def with_properties(event, **properties):
    merged = event["properties"] | properties
    return [event | {"properties": {name: value for name, value in merged.items() if value is not None}}]


@cache
def healthy_past():
    with small_journal(0):
        return Task([]).feed(village(ONSET)).rows


def alerts_for(faulty, **scoring):
    """All records, so that an episode that closes while its fault goes on shows too."""
    return Task(["alerts"], **scoring).restart_from(healthy_past()).feed(faulty)["alerts"]


def names(alert):
    return tuple(alert[field] for field in ("kind", "aspect", "pattern", "property", "value"))


FAULTS = {
    "stops": (lambda event: [], ("silence", "rate", "feast", None, None)),
    "dwindles": (lambda e: [e] * (int(e["id"]) % 4 == 0), ("silence", "rate", "feast", None, None)),
    "sticks": (lambda e: with_properties(e, place="inn"), ("shift", "value", "feast", "place", "inn")),
    "loses a property": (
        lambda e: with_properties(e, mood=None),
        ("silence", "presence", "feast", "mood", None),
    ),
    "takes twice as long": (
        lambda e: with_properties(e, minutes=2 * e["properties"]["minutes"]),
        ("shift", "number", "feast", "minutes", None),
    ),
    "turns a number into text": (
        lambda e: with_properties(e, minutes="ERR"),
        ("silence", "presence", "feast", "minutes", None),
    ),
    "loses a value": (
        lambda e: with_properties(e, mood=e["properties"]["mood"].replace("cross", "calm")),
        ("silence", "value", "feast", "mood", "cross"),
    ),
    "gains a value": (
        lambda e: with_properties(e, place="moon"),
        ("novel", "value", "feast", "place", "moon"),
    ),
    "is sometimes renamed": (
        lambda e: [e | {"pattern": "riot"}] if int(e["id"]) % 3 == 0 else [e],
        ("novel", "rate", "riot", None, None),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_fault_is_one_alert_that_names_it(fault):
    change, expected = FAULTS[fault]
    assert [names(alert) for alert in alerts_for(changing(change))] == [expected]


def test_a_surge_is_one_alert():
    others = iter(village(5000, seed=2))
    (alert,) = alerts_for(
        changing(
            lambda e: [e, *(next(others) | {"pattern": "duel", "tick": e["tick"]} for _ in "ab")], "duel"
        )
    )
    assert names(alert) == ("surge", "rate", "duel", None, None)


def test_an_alert_gives_its_counts():
    (alert,) = alerts_for(changing(lambda event: []))
    assert alert["reason"] == f"feast: 0 of the last 200 events, expected about {alert['expected']:.0f}"
    assert (alert["observed"], alert["seq"], alert["episode"]) == (0, ONSET + 199, "v/1")


def test_a_number_is_told_in_its_own_unit():
    (alert,) = alerts_for(changing(FAULTS["takes twice as long"][0]))
    assert alert["expected"] == pytest.approx(7.4, rel=0.05)
    assert alert["observed"] == pytest.approx(14.8, rel=0.2)


def test_a_new_order_of_events_is_found_though_no_rate_changes():
    def jobs(steps, numbers):
        return [plain(step, case=str(job)) for job in numbers for step in steps]

    task = Task(["alerts"]).feed(jobs("abc", range(2000))).feed(jobs("acb", range(2000, 2300)))
    (alert,) = task["alerts"]
    assert alert["aspect"] == "transition"
    assert {alert["pattern"], alert["previous"]} <= set("abc")


@pytest.mark.parametrize(("stretch", "kind"), [(3, "silence"), (1 / 3, "surge")])
def test_a_change_of_tempo(stretch, kind):
    events = [e | {"tick": 600 + (e["tick"] - 600) * stretch} for e in village(1000, seed=1, start=ONSET)]
    (alert,) = alerts_for(events)
    assert (alert["kind"], alert["aspect"]) == (kind, "tempo")
    assert alert["observed"] == pytest.approx(10 / stretch, rel=0.3)


def test_a_clock_that_runs_on_with_nothing_happening():
    (alert,) = alerts_for([{"sim": "v", "kind": "tick", "tick": tick} for tick in range(600, 1000)])
    assert (alert["kind"], alert["aspect"]) == ("silence", "tempo")


def test_a_frozen_clock():
    (alert,) = alerts_for([event | {"tick": 600} for event in village(2000, seed=1, start=ONSET)])
    assert (alert["kind"], alert["aspect"]) == ("surge", "tempo")


def test_a_clock_that_always_moves_seldom_is_not_frozen():
    events = [event | {"tick": seq // 2000} for seq, event in enumerate(village(30_000))]
    assert Task(["alerts"]).feed(events).opened() == []


def test_a_pattern_that_stops_is_blamed_and_not_the_one_that_is_left():
    task = Task(["alerts"]).feed([plain("sleep" if n % 3 or n > 5000 else "eat") for n in range(6000)])
    assert [names(alert) for alert in task.opened()] == [("silence", "rate", "eat", None, None)]


def test_patterns_that_go_for_good_never_blind_a_run():
    rng = random.Random(1)

    def event(seq):
        if seq % 4 == 0:
            return plain("pay", properties={"seconds": rng.gauss(50 if seq >= 130_000 else 5, 1)})
        return plain(f"lot {rng.randrange(min(40, max(0, seq // 3000 - 2)), 44)}")

    task = Task(["alerts"]).feed([event(seq) for seq in range(131_000)])
    assert names(task.opened()[-1]) == ("shift", "number", "pay", "seconds", None)
    assert task["alerts"][0]["episode"] in [a["episode"] for a in task["alerts"] if a["state"] == "closed"]


def test_the_oldest_of_too_many_episodes_is_closed():
    ours = Episodes([Episode(Subject("rate", str(n)), "silence", 0, 9, 9, 0, number=n) for n in range(1, 33)])
    assert [episode.number for episode in ours.give_up(Watch(), Look(100, True, False))] == [1]


def test_what_never_changes_never_adds_up_to_an_alert():
    assert Task(["alerts"]).feed([plain(properties={"unit": "kg"})] * 100_000)["alerts"] == []


def test_a_rare_pattern_is_not_held_to_its_first_few_sightings():
    events = [plain("comet" if seq % (400 if seq < 3000 else 3000) == 0 else "day") for seq in range(30_000)]
    assert Task(["alerts"]).feed(events)["alerts"] == []


def test_a_lull_that_chance_explains_does_not_delay_an_alert():
    def delay(lull):
        events = [plain("day" if seq % 20 or seq in lull or seq >= 5000 else "feast") for seq in range(6000)]
        return Task(["alerts"]).feed(events).opened()[0]["seq"]

    assert delay(range(4000, 4100)) == delay(())


def test_a_value_that_strays_dulls_the_others_less_than_itself():
    def alerts(stuck):
        rng = random.Random(0)

        def place(seq):
            if 2000 <= seq < 2100 or (5000 <= seq < 5100 and stuck == "inn"):
                return "inn"
            return stuck if 5000 <= seq < 5100 else rng.choice(["inn", "mill", "square", "field"])

        events = [plain(properties={"place": place(seq)}) for seq in range(5500)]
        return [alert["value"] for alert in Task(["alerts"]).feed(events).opened()]

    assert (alerts("inn"), alerts("mill")) == ([], ["mill"])


def test_a_phase_that_a_common_pattern_has_shown_is_no_fault_of_a_rare_one():
    def event(seq):
        night = seq % 2000 >= 1500
        rare = seq % (50 if seq < 4000 else 20) == 0
        return plain("owl" if rare else "walk", properties={"sky": "dark" if night else "light"})

    alerts = Task(["alerts"]).feed([event(seq) for seq in range(8000)]).opened()
    assert [alert for alert in alerts if alert["aspect"] == "value"] == []


def test_a_fault_is_not_put_down_to_a_pattern_that_often_strays():
    def event(seq, event):
        if 1000 <= seq < 1400 or 2000 <= seq < 2400 or seq >= 4000:
            event = event | {"pattern": event["pattern"].replace("trade", "talk")}
        stuck = seq >= 4500 and event["pattern"] == "feast"
        return with_properties(event, place="inn")[0] if stuck else event

    events = [event(seq, each) for seq, each in enumerate(village(5500))]
    assert ("shift", "value", "feast", "place", "inn") in map(names, Task(["alerts"]).feed(events).opened())


def test_what_outgrows_the_episode_that_it_was_put_down_to_is_reported():
    def event(seq):
        if seq % 2 == 0:
            return plain("duel" if seq % 10 < 4 and seq < ONSET else "talk")
        tenths = 10 if seq >= ONSET + 1000 else 4 if seq >= ONSET else 1
        return plain("walk", properties={"place": "inn" if seq // 2 % 10 < tenths else f"field {seq}"})

    alerts = Task(["alerts"]).feed([event(seq) | {"case": str(seq)} for seq in range(ONSET + 2500)]).opened()
    assert [(alert["pattern"], alert["seq"] > ONSET + 1000) for alert in alerts] == [
        ("duel", False),
        ("walk", True),
    ]


def test_a_fault_that_goes_further_is_reported_again_across_a_restart():
    task = Task(["alerts"]).restart_from(healthy_past()).feed(changing(FAULTS["dwindles"][0]))
    with small_journal(0):
        task.feed(changing(lambda event: [], count=300, seed=2))
    task.restart().feed(changing(lambda event: [], seed=3))
    first, closed, second = task["alerts"]
    assert names(first) == names(second) == FAULTS["stops"][1]
    assert closed["episode"] == first["episode"] != second["episode"]
    assert closed["reason"].startswith("It went further after")


def test_a_configured_baseline_is_watched_from_the_start():
    (alert,) = Task(baselines={"wedding": 5, "trade": 40}).feed(village(500)).opened()
    assert names(alert) == ("silence", "baseline", "wedding", None, None)


@pytest.mark.parametrize(
    "odd", [{"tick": 1e18}, {"tick": -1e18}, {"properties": {"minutes": 1e300}}, {"pattern": "comet"}]
)
def test_one_odd_event_neither_alerts_nor_blinds(odd):
    events = village(ONSET)
    events[4999] |= {"pattern": "feast"} | odd
    task = Task(["alerts"]).feed(events)
    assert task.opened() == []
    assert len(task.feed(changing(FAULTS["takes twice as long"][0])).opened()) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_healthy_run_is_quiet(seed):
    assert Task(["alerts"]).feed(village(12_000, seed)).finish()["alerts"] == []


def test_a_population_that_is_met_slowly_is_no_fault():
    rng = random.Random(0)
    events = [event | {"case": str(rng.randrange(4000))} for event in village(12_000)]
    assert Task(["alerts"]).feed(events)["alerts"] == []


def test_an_episode_opens_once_and_closes_once_across_a_restart():
    task = Task().feed(village(ONSET)).feed(changing(lambda event: [], count=600))
    task.restart().feed(changing(lambda event: [], count=600, seed=2)).restart().feed(village(1000, seed=3))
    assert [(alert["episode"], alert["state"]) for alert in task["alerts"]] == [
        ("v/1", "open"),
        ("v/1", "closed"),
    ]
    statuses = [window["status"] for window in task.finish()["windows"]]
    changes = [
        status for status, before in zip(statuses, [None, *statuses], strict=False) if status != before
    ]
    assert changes == ["learning", "healthy", "alerting", "healthy", "ended"]


def test_the_end_of_a_run_closes_its_episodes():
    task = Task().feed(village(ONSET)).feed(changing(lambda event: [])).finish()
    assert [alert["state"] for alert in task["alerts"]] == ["open", "closed"]


def test_a_surge_that_turns_into_a_silence_is_two_episodes():
    echoes = iter(village(5000, seed=2))
    surge = changing(lambda e: [e, *(next(echoes) | {"pattern": "duel", "tick": None} for _ in "ab")], "duel")
    stop = [event | {"tick": None} for event in changing(lambda event: [], "duel", seed=3)]
    told = [(alert["kind"], alert["state"]) for alert in alerts_for(surge + stop)]
    assert sorted(told) == [("silence", "open"), ("surge", "closed"), ("surge", "open")]


def test_a_second_fault_is_reported_while_the_first_goes_on():
    first = changing(FAULTS["sticks"][0], count=3000)
    events = first[:1500] + [event for event in first[1500:] if event["pattern"] != "duel"]
    assert [alert["pattern"] for alert in alerts_for(events)] == ["feast", "duel"]


@pytest.mark.parametrize(
    ("fault", "mute", "alerts"),
    [
        ("stops", {"pattern": "feast"}, 0),
        ("stops", {"kind": "silence", "pattern": "feast"}, 0),
        ("stops", {"pattern": "duel"}, 1),
        ("sticks", {"property": "place"}, 0),
        ("sticks", {"property": "mood"}, 1),
        ("gains a value", {"property": "place", "pattern": "feast"}, 0),
    ],
)
def test_mutes(fault, mute, alerts):
    assert len(alerts_for(changing(FAULTS[fault][0]), mute=[mute])) == alerts


def beating(count, every_ms):
    return [record(plain(), timestamp=1000 + beat * every_ms) for beat in range(count)]


def test_a_stall_is_raised_once_and_closed_by_the_next_event():
    task = Task().feed_records(beating(30, 100))
    assert task.idle(29)["alerts"] == []
    task.idle(5, start_ms=29_000).restart().idle(60).restart().feed([plain()])
    assert [(a["kind"], a["state"], a["episode"]) for a in task["alerts"]] == [
        ("stalled", "open", "v/stall-1"),
        ("stalled", "closed", "v/stall-1"),
    ]


def test_a_slow_run_is_given_longer():
    task = Task().feed_records(beating(30, 20_000))
    assert task.idle(199)["alerts"] == []
    assert len(task.idle(2, start_ms=199_000)["alerts"]) == 1


def test_time_in_which_the_task_was_not_watching_is_no_stall():
    task = Task().feed_records(beating(30, 100)).idle(20).idle(1, start_ms=10**9)
    assert task.restart().idle(20, start_ms=10**12)["alerts"] == []


def test_a_stall_can_be_muted():
    assert Task(mute=[{"kind": "stalled"}]).feed_records(beating(30, 100)).idle(60)["alerts"] == []


def test_an_idle_run_is_retired():
    task = Task(retire_after_seconds=50).feed_records(beating(30, 100)).idle(50)
    assert [alert["reason"] for alert in task["alerts"]][1:] == ["The run was retired"]
    assert (task["windows"][-1]["status"], task.rows) == ("ended", {})
