import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from askance.cluster.rule_log import publish_configured_rules, read_book
from tests.deployment import eventually
from tests.rules.support import TOWN, shared_lines, town_examples
from tests.support import ROOT, json_lines, record

CONFIG = '[rules]\nfile = "rules.toml"\nrerank_seconds = 0.5\n'
NAMES = (ROOT / "config" / "names.rules.toml").read_text()


def configure(app, rules, more=""):
    app.configure(CONFIG + more)
    (app.folder / "rules.toml").write_text(rules)


def label_of(app, **fields):
    fields["sent"] = time.time()
    app.send("records", [fields])
    label = eventually(lambda: next((each for each in app.read("labels") if each["record"] == fields), None))
    return label["label"], label["version"]


def wait_for_rules(app, labeller):
    """Until it has read the rules topic, which it shows by skipping a record that we put at the end."""
    junk = record({"kind": "junk", "sent": time.time()}).value
    app.send("rules", [junk])
    [written] = eventually(lambda: [each for each in app.records("rules") if each.value == junk])
    labeller.wait_for_log(f"Skipped offset {written.offset} of the rules topic")


def ranking_of(app, version):
    return eventually(
        lambda: next((each for each in app.read("rankings") if each["version"] == version), None)
    )


def test_examples_pushes_and_rollbacks_change_later_labels(app):
    configure(app, TOWN)
    labeller = app.start("worker", "labeller")
    app.start("worker", "ranker")
    assert label_of(app, age=20) == ("moved", 1)

    app.send("heldout", [*town_examples(30), b"junk"])
    app.send("rules", [b"junk"])
    assert ranking_of(app, 2)["dormant"] == ["young"]
    wait_for_rules(app, labeller)
    assert label_of(app, age=20) == ("closed", 2)

    (app.folder / "new.toml").write_text('default = "retired"')
    preview = app.run("rules", "push", "new.toml", "--dry-run").stdout
    assert "Of 30 held-out examples it fixes 0 and breaks 20: F1 1.0000 to 0.3333." in preview
    assert 'relabels 2 from closed to retired, such as {"age":20' in preview
    (app.folder / "bad.toml").write_text(TOWN.replace("min", "least"))
    assert app.run("rules", "push", "bad.toml").returncode == 2
    assert read_book(app.settings).version == 2

    assert app.run("rules", "push", "new.toml").stdout.endswith("Pushed version 3.\n")
    wait_for_rules(app, labeller)
    assert label_of(app, age=20) == ("retired", 3)
    assert app.run("rules", "rollback", 2).stdout.endswith("Pushed version 4.\n")
    wait_for_rules(app, labeller)
    assert label_of(app, age=20) == ("closed", 4)
    assert "running already" in app.run("rules", "rollback", 2).stdout
    (history,) = json_lines(app.run("rules", "history", "--json").stdout)
    assert [row["origin"] for row in history] == ["config", "ranker", "push", "rollback"]
    assert "4 (running)" in app.run("rules", "history").stdout
    app.wait_until_caught_up("ranker")
    assert len(app.records("dead-letters")) == 1


def test_workers_that_start_together_push_their_file_once_and_an_edit_again(app):
    configure(app, TOWN)
    with ThreadPoolExecutor() as workers:
        list(workers.map(publish_configured_rules, [app.settings] * 4))
    assert read_book(app.settings).version == 1

    (app.folder / "new.toml").write_text('default = "pushed"')
    app.run("rules", "push", "new.toml")
    publish_configured_rules(app.settings)
    assert read_book(app.settings).running.rules.task.default == "pushed"

    configure(app, 'default = "edited"')
    publish_configured_rules(app.settings)
    book = read_book(app.settings)
    assert (book.version, book.running.rules.task.default) == (3, "edited")


@pytest.mark.slow
def test_a_worker_runs_a_predicate_from_beside_its_rule_file(app):
    rules = 'default = "odd"\nrule = [{ id = "even", label = "even", predicate = "even" }]'
    configure(app, rules, '[rules.predicates]\neven = "checks:is_even"')
    (app.folder / "checks.py").write_text(
        "def is_even(record):\n    while record['n'] < 0: pass\n    return record['n'] % 2 == 0"
    )
    app.start("worker", "labeller")
    app.send("records", [{"n": -1}])
    assert label_of(app, n=2) == ("even", 1)
    (letter,) = eventually(lambda: app.records("dead-letters"))
    assert b"rule 'even' timed out" in dict(letter.headers).values()


@pytest.mark.parametrize("kills", [1, pytest.param(6, marks=pytest.mark.slow)])
def test_the_en_rule_goes_dormant_and_kills_lose_and_repeat_nothing(app, kills):
    names, chance = shared_lines("names"), random.Random(kills)
    records = [{"n": n, "name": name["input"]["name"]} for n, name in enumerate(names)]
    configure(app, NAMES)
    workers = [app.start("worker", agent) for agent in ("labeller", "ranker")]
    assert label_of(app, name="Enya") == ("male", 1)
    size = len(names) // (kills + 1) + 1
    for start in range(0, len(names), size):
        app.send("heldout", names[start : start + size])
        app.send("records", records[start : start + size])
        if start + size < len(names):
            time.sleep(chance.uniform(0, 0.3))
            for worker in workers:
                worker.kill()
            workers = [app.start("worker", agent) for agent in ("labeller", "ranker")]
            app.wait_for("labels", 1 + start + size)

    eventually(lambda: any(r["examples"] == len(names) and r["version"] == 2 for r in app.read("rankings")))
    wait_for_rules(app, workers[0])
    assert label_of(app, name="Enya") == ("female", 2)
    labels = app.wait_for("labels", len(names) + 2)
    assert sorted(label["record"].get("n", -1) for label in labels) == [-1, -1, *range(len(names))]
    for label in labels:
        is_en = label["record"]["name"].startswith("En") and label["version"] == 1
        assert (label["rule_id"] == "starts-En") == is_en
    rankings = app.read("rankings")
    assert [c["rule_id"] for ranking in rankings for c in ranking["changes"]] == [None, "starts-En"]
    assert len({(ranking["version"], ranking["examples"]) for ranking in rankings}) == len(rankings)
    assert rankings[-1]["ensemble_f1"] == pytest.approx(5919 / 7944)
    assert [entry["kind"] for entry in app.read("rules")].count("ordering") == 1
