import time
from collections import Counter

import pytest

from askance.errors import AskanceError
from askance.rules import compiled, limits, wilson_lower_bound
from tests.rules.support import NAMES, TOWN, Rig, town_examples
from tests.support import ROOT


def test_a_label_carries_its_rule_version_and_record():
    rig = Rig(TOWN)
    assert rig.label({"age": 70, "name": "é"}) == [
        {
            "ts": rig.now_ms,
            "label": "retired",
            "output": {"label": "retired", "rule_id": "old", "rule_name": "old"},
            "rule_id": "old",
            "trust": None,
            "trusted": False,
            "version": 1,
            "record": {"age": 70, "name": "é"},
        }
    ]


def test_trust_is_measured_on_the_examples_that_a_rule_decided():
    rig = Rig(adopt=False, trusted_at=0.9)
    rig.push(TOWN.replace("min = 65", "min = 0"))  # `old` fires on all, and decides those over 30.
    rig.hold_out(town_examples(120, young="moved"))
    rig.settle()
    labels = rig.label({"age": 20}, {"age": 70}, {})
    assert [(label["trust"], label["trusted"]) for label in labels] == [
        (wilson_lower_bound(1, 40), True),
        (wilson_lower_bound(0.5, 80), False),
        (None, False),
    ]


def test_extracted_spans_are_as_trusted_as_their_weakest_rule():
    rig = Rig(r"""
        task = "ner"
        rule = [{ id = "n", label = "N", pattern = '\d+' }, { id = "w", label = "W", pattern = '[a-z]+' }]
    """)
    spans = [{"text": "1", "type": "N"}, {"text": "a", "type": "W"}]
    rig.hold_out([{"input": {"text": "1 a b"}, "expected_output": {"entities": spans}}] * 20)
    rig.settle()
    labels = rig.label({"text": "2"}, {"text": "2 c"}, {"text": "?"})
    assert [(label["rule_id"], label["trust"], label["label"]) for label in labels] == [
        ("n", wilson_lower_bound(1, 20), None),
        ("w", wilson_lower_bound(0.5, 40), None),
        (None, None, None),
    ]


def test_review_is_bounded_for_each_reason_and_minute_and_has_easy_cases_too():
    rig = Rig(TOWN.replace('default = "closed"', ""), adopt=False)
    rig.hold_out(town_examples(90))
    rig.settle()
    for minute in (1, 2):
        rig.label(*[{"age": age} for age in (20, 70, 40, 70)] * 500)
        rig.restart()
        rig.label(*[{"age": 20}] * 100)
        reasons = Counter(review["reason"] for review in rig.out["review"])
        assert reasons == dict.fromkeys(["random", "unlabelled", "untrusted"], 20 * minute)
        rig.idle(60)
    labels = {reason: {r["label"] for r in rig.out["review"] if r["reason"] == reason} for reason in reasons}
    assert labels == {"random": {"moved", "retired", None}, "unlabelled": {None}, "untrusted": {"moved"}}


def test_a_record_from_the_future_does_not_stop_review():
    rig = Rig(TOWN)
    rig.now_ms += 10**9
    rig.label(*[{}] * 1000)
    rig.now_ms -= 10**9
    rig.idle()
    rig.idle(60)
    rig.label({})
    assert len(rig.out["review"]) == 41


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"{", "not JSON"),
        (b'{"name": "\xff"}', "not UTF-8"),
        (None, "empty"),
        (["Ada"], "wrong shape"),
        ({"Name": "Ada"}, "no text in 'name'"),
    ],
)
def test_a_bad_record_is_a_dead_letter(value, cause):
    rig = Rig(NAMES)
    assert [label["label"] for label in rig.label(value, {"name": "Ada"})] == ["female"]
    (letter,) = rig.out["dead-letters"]
    assert cause in letter


def test_a_rule_that_hangs_is_named_gets_less_time_and_still_labels_what_it_can():
    rig = Rig("default = 'other'\nrule = [{ id = 'slow', label = 'x', pattern = '^(a|aa)+$' }]")
    labels = rig.label(*[{"text": "a" * 80 + "b"}] * 20, {"text": "aa"})
    assert [label["label"] for label in labels] == ["x"]
    assert rig.out["dead-letters"] == ["rule 'slow' timed out"] * 20
    budget = rig.book.running.matcher.compiled[0].budget
    assert budget.seconds == limits.SHORTEST_SECONDS
    for _ in range(7):
        rig.idle(1)
    assert budget.seconds == limits.LONGEST_SECONDS


def test_a_pause_while_items_are_built_does_not_time_their_rule_out(monkeypatch):
    def pausing_at_first(match):
        until = time.process_time() + 1.2 * limits.LONGEST_SECONDS * (match.start() == 0)
        while time.process_time() < until:
            pass
        return {"text": match[0], "start": match.start(), "end": match.end()}

    monkeypatch.setattr(compiled, "compile_template", lambda *_: pausing_at_first)
    rig = Rig("task = 'extraction'\nrule = [{ id = 'words', pattern = '[a-z]+' }]")
    [label] = rig.label({"text": "word " * 500})
    assert len(label["output"]["spans"]) == 500


def test_too_many_matches_are_a_dead_letter(ample_time):
    rig = Rig("task = 'extraction'\nrule = [{ id = 'all', pattern = '.' }]")
    assert not rig.label({"text": "x" * 400_000})
    assert rig.out["dead-letters"] == ["rule 'all' raised ValueError: it matches more than 10,000 times"]


def is_rich(record):
    while record.get("hang"):
        try:  # noqa: SIM105
            time.sleep(60)
        except Exception:
            pass
    if record.get("quit"):
        raise SystemExit
    return record["wealth"] > 100


def test_a_rule_may_name_a_function_that_the_config_lists():
    rules = """
        default = "poor"
        rule = [{ id = "rich", label = "rich", predicate = "is_rich", when = { not = { age = 0 } } }]
    """
    rig = Rig(rules, predicates={"is_rich": "tests.rules.test_labeller:is_rich"})
    labels = rig.label({"wealth": 500}, {}, {"hang": True}, {"quit": True}, {"wealth": 5}, {"age": 0})
    assert [label["label"] for label in labels] == ["rich", "poor", "poor"]
    assert rig.out["dead-letters"] == [
        "rule 'rich' raised KeyError: 'wealth'",
        "rule 'rich' timed out",
        "rule 'rich' raised SystemExit: ",
    ]


@pytest.mark.parametrize(
    ("target", "cause"), [("no_such:thing", "cannot import"), ("os:sep", "not a function")]
)
def test_a_predicate_that_cannot_be_had_is_one_plain_error(target, cause):
    with pytest.raises(AskanceError, match=f"rules.predicates.p: .*{cause}"):
        Rig(predicates={"p": target})


def test_the_example_routes_scores():
    rig = Rig((ROOT / "config" / "triage.rules.toml").read_text())
    scores = [
        {"one_in": 2, "late": False, "properties": {"wait": -3}},
        {"one_in": 50_000, "late": False, "properties": {"wait": 3}},
        {"one_in": 2_000, "late": False, "properties": {}},
        {"one_in": 2, "late": True, "properties": {}},
        {"one_in": None, "late": False, "properties": {"wait": 0}},
    ]
    assert [label["label"] for label in rig.label(*scores)] == ["impossible", "page", "look", "late", "usual"]
