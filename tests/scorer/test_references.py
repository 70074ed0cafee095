"""`learn`, `compare`, and runs that start from a reference."""

import codecs
import re
from itertools import chain

import orjson
import pytest

from askance.errors import AskanceError
from tests.scorer.driver import Task, plain, village
from tests.support import askance, write_lines


def write(path, *runs):
    return write_lines(path, chain(*runs))


def healthy_runs(count, first_seed=100):
    return [village(1000, seed, f"run {seed}") for seed in range(first_seed, first_seed + count)]


def without(pattern, events):
    return [event for event in events if event["pattern"] != pattern]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    done = askance("learn", write(folder / "runs.jsonl", *healthy_runs(8)), "--out", folder / "healthy.json")
    assert (done.returncode, done.stdout) == (0, "Learned from 8,000 events in 8 runs.\n")
    return folder / "healthy.json"


def compare(reference, folder, runs, *options):
    return askance("compare", write(folder / "runs.jsonl", *runs), "--reference", reference, *options)


def test_a_run_is_judged_from_its_first_event(reference):
    task = Task(reference=reference).feed([plain("comet"), *without("feast", village(300))])
    assert task["scores"][0]["one_in"] > 1000
    assert [(alert["pattern"], alert["seq"]) for alert in task.opened()] == [("feast", 199)]
    assert next(w["expected"] for w in task["windows"] if w["pattern"] == "feast") == pytest.approx(
        15, abs=1.5
    )


def test_a_lasting_fault_does_not_become_normal(reference):
    task = Task(["alerts"], reference=reference).feed(without("feast", village(30_000)))
    assert [alert["state"] for alert in task["alerts"]] == ["open"]


def test_a_fault_that_began_with_another_is_reported_if_it_outlasts_it(reference):
    events = village(3000)
    for event in events:
        event["properties"]["minutes"] *= 2 if event["pattern"] == "duel" else 1
    alerts = Task(reference=reference).feed(without("trade", events[:1500]) + events[1500:])["alerts"]
    told = [(alert["pattern"], alert["state"]) for alert in alerts]
    assert told == [("trade", "open"), ("trade", "closed"), ("duel", "open")]


def test_runs_do_not_change_the_reference(reference):
    alone = Task(reference=reference).feed(village(300))["scores"]
    after = (
        Task(reference=reference).feed(without("talk", village(900, sim="w"))).feed(village(300))["scores"]
    )
    assert after[-300:] == alone


def test_replacing_the_reference_leaves_running_sims_as_they_are(reference):
    events = without("feast", village(600))
    steady = Task(reference=reference).feed(events).finish()
    task = Task(reference=reference).feed(events[:50]).restart(reference=None).feed(events[50:90])
    assert task.restart().feed(events[90:]).finish().emitted == steady.emitted
    assert task.feed(village(1))["scores"][-1]["one_in"] is None
    assert not any(key.startswith(b"reference") for key in task.stored())


@pytest.mark.parametrize(
    ("changed", "named"),
    [
        ({"window_events": 50}, "scoring.window_events was 100"),
        ({"events": {"pattern": "type"}}, "events.pattern"),
    ],
)
def test_a_reference_made_with_other_settings_is_refused_by_name(reference, changed, named):
    with pytest.raises(AskanceError, match=named):
        Task(reference=reference, **changed)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-50], "not a reference"),
        (lambda text: b"", "not a reference"),
        (lambda text: b"\x80\x04pickle", "not a reference"),
        (lambda text: b'{"askance_reference": 1}', "not a reference"),
        (lambda text: text.replace(b'"profiles"', b'"other"'), "not a reference"),
        (lambda text: text.replace(b'"total":', b'"total":1', 1), "not a reference"),
        (lambda text: text.replace(b'"askance_reference":1', b'"askance_reference":2'), "format 2"),
    ],
)
def test_a_spoilt_reference_is_refused(reference, tmp_path, spoil, cause):
    (tmp_path / "spoilt.json").write_bytes(spoil(reference.read_bytes()))
    with pytest.raises(AskanceError, match=cause):
        Task(reference=tmp_path / "spoilt.json")


def test_a_reference_that_an_editor_saved_again_still_works(reference, tmp_path):
    indented = orjson.dumps(orjson.loads(reference.read_bytes()), option=orjson.OPT_INDENT_2)
    (tmp_path / "saved.json").write_bytes(codecs.BOM_UTF8 + indented.replace(b"\n", b"\r\n"))
    tasks = [Task(reference=path).feed(village(200)) for path in (reference, tmp_path / "saved.json")]
    assert tasks[0].emitted == tasks[1].emitted


def test_a_healthy_run_is_the_same(reference, tmp_path):
    done = compare(reference, tmp_path, [village(1000)])
    assert (done.returncode, done.stdout) == (0, "Same: the run is like the 8 healthy runs.\n")
    assert Task(reference=reference).feed(village(1000)).finish()["alerts"] == []


def test_a_mild_change_shows_in_one_line_and_live_at_the_end(reference, tmp_path):
    events = village(1000)
    for event in events:
        event["properties"]["minutes"] *= 1.22
    done = compare(reference, tmp_path, [events])
    first, _, verdict = done.stdout.splitlines()
    assert done.returncode == 1
    assert re.fullmatch(
        r"\w+, typical minutes: usually [67]\S+ to [78]\S+, now [89]\S+( \(\+\d related\))?", first
    )
    assert verdict == "Different: the run differs from the 8 healthy runs."
    (alert,) = Task(reference=reference).feed(events).finish().opened()
    assert alert["kind"] == "differs"
    assert first.startswith(alert["reason"])


def test_many_short_runs_show_what_none_does(tmp_path):
    def games(seeds, change=list):
        return [change(village(40, seed, f"game {seed}")) for seed in seeds]

    askance("learn", write(tmp_path / "healthy.jsonl", *games(range(100))), "--out", tmp_path / "r.json")
    tested = games(range(100, 140), lambda events: without("duel", events))
    result = orjson.loads(compare(tmp_path / "r.json", tmp_path, tested, "--json").stdout)
    assert {run["verdict"] for run in result["runs"]} == {"same"}
    assert (result["verdict"], result["together"]["differences"][0]["pattern"]) == ("different", "duel")


def test_one_stray_number_is_no_difference(reference):
    events = village(1000)
    events[500]["properties"]["minutes"] = 1e300
    assert Task(reference=reference).feed(events).finish()["alerts"] == []


def test_a_run_that_stops_early_differs(reference, tmp_path):
    done = compare(reference, tmp_path, [village(20)])
    assert (done.returncode, done.stdout.split(":")[0]) == (1, "Events in a run")


def ending_by_itself(seed, boom=False):
    """A village that dies out after about 1,000 events, or else goes on to trade for nine times as long."""
    events = village(950 + 17 * (seed % 8), seed, f"run {seed}")
    later = village(9000 * boom, seed, f"run {seed}", start=len(events))
    return events + [event | {"pattern": "trade"} for event in later]


@pytest.fixture(scope="module")
def no_booms(tmp_path_factory):
    folder = tmp_path_factory.mktemp("no_booms")
    askance(
        "learn", write(folder / "runs.jsonl", *map(ending_by_itself, range(8))), "--out", folder / "r.json"
    )
    return folder / "r.json"


def differs_live(reference, events):
    alerts = Task(["alerts"], reference=reference).feed(events).finish().opened()
    return [alert["reason"] for alert in alerts if alert["kind"] == "differs"]


def test_a_run_that_outlasts_a_few_healthy_ones_neither_differs_nor_passes(no_booms, tmp_path):
    boom = ending_by_itself(16, boom=True)
    done = compare(no_booms, tmp_path, [boom])
    assert done.returncode == 3
    assert "longer than the longest of the 8 healthy runs (9,950 events, against 1,069)" in done.stdout
    assert differs_live(no_booms, boom) == []


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda events: without("talk", events), "talk"),
        (lambda events: [e | {"properties": e["properties"] | {"minutes": 500}} for e in events], "minutes"),
        (lambda events: [e | {"tick": e["tick"] // 10} for e in events], "Events a tick"),
        (lambda events: events[:20], "Events in a run"),
    ],
    ids=["a pattern vanishes", "a unit is wrong", "busier and no longer", "it ends at once"],
)
def test_what_outlasting_cannot_explain_still_differs(no_booms, spoil, named):
    (reason,) = differs_live(no_booms, spoil(ending_by_itself(16, boom=True)))
    assert named in reason


def test_outlasting_runs_of_a_fixed_length_is_a_difference(reference):
    (reason,) = differs_live(reference, village(3000))
    assert reason.startswith("Events in a run")


@pytest.mark.parametrize(
    ("booms", "runs", "code", "said"),
    [(1, 5, 0, "1 went on far longer"), (2, 3, 3, "too many of the 3 runs"), (4, 4, 1, "4 runs differ")],
)
def test_a_batch_differs_when_too_many_outlast_to_be_luck(no_booms, tmp_path, booms, runs, code, said):
    done = compare(no_booms, tmp_path, [ending_by_itself(20 + at, at < booms) for at in range(runs)])
    assert done.returncode == code
    assert said in done.stdout


def test_one_long_healthy_run_among_many_vouches_for_another(tmp_path):
    healthy = [village(2000 if seed == 0 else 200, seed, f"run {seed}") for seed in range(60)]
    askance("learn", write(tmp_path / "healthy.jsonl", *healthy), "--out", tmp_path / "r.json")
    assert compare(tmp_path / "r.json", tmp_path, [village(2100, 99)]).returncode == 0


def test_too_little_to_judge_never_passes(reference, tmp_path):
    learned = askance(
        "learn", write(tmp_path / "few.jsonl", *healthy_runs(2)), "--out", tmp_path / "few.json"
    )
    assert "needs 5 finished runs, and there are 2" in learned.stdout
    for done in (compare(tmp_path / "few.json", tmp_path, [village(1000)]), compare(reference, tmp_path, [])):
        assert (done.returncode, done.stdout[:15]) == (3, "Could not judge")


def test_users_text_stays_text(reference, tmp_path):
    nasty = '<img src="x">$sections\x1b[2J'
    events = [e | {"sim": nasty, "pattern": e["pattern"].replace("talk", nasty)} for e in village(1000)]
    done = compare(reference, tmp_path, [events], "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "\x1b" not in done.stdout
    assert "<img" not in page
    assert "&lt;img src=&quot;x&quot;&gt;$sections" in page
    assert page.count("<svg") == done.stdout.count(": usually")


def test_a_report_replaces_a_report_but_never_events(reference, tmp_path):
    for _ in range(2):
        assert compare(reference, tmp_path, [village(1000)], "--html", tmp_path / "r.html").returncode == 0
    done = compare(reference, tmp_path, [village(1000)], "--html", tmp_path / "runs.jsonl")
    assert (done.returncode, "no HTML page" in done.stderr) == (2, True)
    assert (tmp_path / "runs.jsonl").read_bytes().count(b"\n") == 1000


def test_learn_names_a_bad_line_and_keeps_runs_of_two_files_apart(tmp_path):
    files = [
        write(tmp_path / "a.jsonl", village(50), [{"sim": "v"}]),
        write(tmp_path / "b.jsonl", village(50)),
    ]
    done = askance("learn", *files, "--out", tmp_path / "r.json")
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "Learned from 100 events in 2 runs.")
    assert "a.jsonl, line 51: pattern" in done.stderr


def test_learn_refuses_to_write_over_its_input(tmp_path):
    events = write(tmp_path / "a.jsonl", village(5))
    assert askance("learn", events, "--out", events).returncode == 2
    assert events.read_bytes().count(b"\n") == 5


def test_learn_from_the_topic_equals_learn_from_a_file(app, tmp_path):
    events = write(tmp_path / "runs.jsonl", village(300), village(300, 1, "broken"))
    app.run("send", events)
    app.run("learn", "--topic", "--sim", "v", "--out", tmp_path / "topic.json")
    app.run("learn", events, "--sim", "v", "--out", tmp_path / "file.json")
    learned = [orjson.loads((tmp_path / name).read_bytes()) for name in ("topic.json", "file.json")]
    assert learned[0] == learned[1]
    assert (learned[0]["events"], learned[0]["spread"]["runs"]) == (300, 1)
