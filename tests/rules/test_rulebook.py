import msgspec
import orjson
import pytest

from askance.cluster.rule_log import prepare_rollback
from askance.errors import AskanceError
from askance.settings import Settings
from askance.stages.rulebook.history import history_of
from tests.rules.support import NAMES, TOWN, Rig, town_examples

OTHER = 'default = "other"'


def running(rig):
    return rig.book.running.version.number, rig.book.running.rules.task.default


def test_the_newest_push_wins_and_racing_pushes_get_a_version_each():
    rig = Rig(NAMES)
    for push in [rig.pushing(TOWN), rig.pushing(OTHER)]:
        rig.write(push)
    assert (list(rig.book.versions), running(rig)) == ([1, 2, 3], (3, "other"))


def test_a_restart_with_the_same_file_undoes_nothing():
    rig = Rig()
    first, late = rig.pushing(TOWN, "config"), rig.pushing(TOWN, "config")
    rig.write(first)
    rig.push(OTHER)
    rig.write(late)
    rig.push(f"# A comment.\n{TOWN}", "config")
    assert running(rig) == (2, "other")


def test_an_edit_counts_as_a_push_and_so_does_an_edit_back():
    rig = Rig()
    for text in (TOWN, OTHER, TOWN):
        rig.push(text, "config")
    assert running(rig) == (3, "closed")


def test_a_file_that_was_pushed_by_hand_keeps_its_ordering_at_the_next_restart():
    rig = Rig()
    rig.push(OTHER, "config")
    rig.push(TOWN)
    rig.hold_out(town_examples(30))
    rig.settle()
    rig.push(TOWN, "config")
    assert (running(rig), rig.book.running.lineup.dormant) == ((3, "closed"), {0})


def test_versions_go_on_rising_when_old_records_are_gone():
    rig = Rig(NAMES)
    rig.push(TOWN)
    del rig.topic[0]
    rig.restart()
    assert running(rig) == (2, "closed")


def entry(kind, **fields):
    return orjson.dumps({"kind": kind, "format": 1, "version": 2} | fields)


PUSH = {"id": "x", "origin": "push", "note": ""}
JUNK = [
    None,
    b"\xff",
    b"[" * 10_000,
    b'{"kind": "push"}',
    entry("push", **PUSH, rules={"default": "x"}, format=2),
    entry("push", **PUSH, rules={"default": "x"}, version=2**53),
    entry("push", **PUSH, rules=[]),
    entry("push", **PUSH, rules={"rule": [{"id": "r", "label": "x", "pattern": "("}]}),
    entry("push", **PUSH, rules={"rule": [{"id": "r", "label": "x", "predicate": "os:system"}]}),
    entry("push", **PUSH, rules={"default": "x"}, order=["ghost"]),
    entry("ordering", push=1, order=["old"], dormant=[], changes=[], tallies=[]),
    entry("ordering", push=7, order=[], dormant=[], changes=[], tallies=[]),
    entry("trust", version=1, tallies=[{"rule_id": "old", "right": 0, "decided": 0}]),
]


@pytest.mark.parametrize("junk", JUNK, ids=range(len(JUNK)))
def test_junk_stops_nothing_and_the_running_version_stays(junk):
    rig = Rig(TOWN)
    rig.write(junk)
    assert [(label["label"], label["version"]) for label in rig.label({"age": 20})] == [("moved", 1)]
    rig.hold_out(town_examples(30))
    rig.settle()
    assert [(label["label"], label["version"]) for label in rig.label({"age": 20})] == [
        ("closed", rig.book.version)
    ]


def test_with_nothing_to_run_the_labeller_stops_and_says_why():
    rig = Rig()
    with pytest.raises(AskanceError, match="There are no rules yet"):
        rig.label({})
    rig.push('rule = [{ id = "r", label = "x", predicate = "theirs" }]', predicates={"theirs": bool})
    with pytest.raises(AskanceError, match="version 1 of the rules: rule 'r': unknown predicate 'theirs'"):
        rig.label({})


def test_a_rollback_brings_back_a_versions_rules_and_order():
    rig = Rig(TOWN)
    rig.hold_out(town_examples(30))
    rig.settle()
    rig.push(OTHER)
    rig.write(msgspec.json.encode(prepare_rollback(rig.book, 2)))
    assert [(label["label"], label["version"]) for label in rig.label({"age": 20})] == [("closed", 4)]
    assert [(row.origin, row.dormant, row.running) for row in history_of(rig.book)] == [
        ("push", [], False),
        ("ranker", ["young"], False),
        ("push", [], False),
        ("rollback", ["young"], True),
    ]


@pytest.mark.parametrize(("adopt", "label"), [(True, "closed"), (False, "moved")])
def test_the_ranker_prunes_again_after_a_rollback_unless_told_not_to(adopt, label):
    rig = Rig(TOWN)
    rig.hold_out(town_examples(30))
    rig.settle()
    rig.settings = Settings.model_validate({"rules": {"adopt": adopt}})
    rig.restart()
    rig.write(msgspec.json.encode(prepare_rollback(rig.book, 1)))
    assert rig.label({"age": 20})[0]["label"] == "moved"
    rig.settle()
    assert rig.label({"age": 20})[0]["label"] == label


def test_format_1_is_still_read():
    rig = Rig()
    for line in [
        b'{"kind":"push","format":1,"version":1,"id":"5d","origin":"config","note":"rules.toml","rules":'
        b'{"default":"z","rule":[{"id":"a","label":"x","when":{"n":{"min":1}},"name":"a"},'
        b'{"id":"b","label":"y","name":"b"}]},"order":null,"dormant":[],"changes":[]}',
        b'{"kind":"ordering","format":1,"version":2,"push":1,"order":["b","a"],"dormant":["b"],'
        b'"changes":[{"kind":"pruned","rule_id":"b","reason":"","fixed":5,"broken":0}],"tallies":[]}',
        b'{"kind":"trust","format":1,"version":2,"tallies":[{"rule_id":null,"right":99,"decided":100}]}',
    ]:
        rig.write(line)
    labels = rig.label({"n": 1}, {"n": 0})
    assert [(label["label"], label["trusted"], label["version"]) for label in labels] == [
        ("x", False, 2),
        ("z", True, 2),
    ]
