"""RuleChef's own answers: stored ones on real rule sets, and the package's on generated ones."""

import json
from copy import copy
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askance.rules import (
    Dataset,
    RuleError,
    apply_rules,
    compiled,
    load_rules,
    parse_rules,
    prune_harmful_rules,
    rank_rules,
    wilson_lower_bound,
)
from benchmarks.rules import RuleChef, without_empty_entities
from tests.rules.support import example, shared_json, shared_lines
from tests.support import SHARED_DATA, shared

EXPECTED = SHARED_DATA / "rules" / "expected"


def stored(pattern):
    return [path.name for path in sorted(EXPECTED.glob(pattern))] or ["absent"]


def assert_same_report(report, expected):
    figures = asdict(report)
    rankings, theirs = figures.pop("rankings"), expected["rankings"]
    assert figures == pytest.approx({name: expected[name] for name in figures}, abs=1e-12)
    assert rankings == [pytest.approx(entry, abs=1e-12) for entry in theirs]


@pytest.mark.parametrize("name", stored("apply.*"))
def test_stored_outputs(name, ample_time):
    lines = shared_lines(f"expected/{name.removesuffix('.jsonl')}")
    _, rules_name, data, _ = name.split(".")
    rules, examples = load_rules(shared(f"rules/{rules_name}.rules.json")), shared_lines(data)
    for line in lines:
        assert apply_rules(rules, examples[line["index"]]["input"]) == without_empty_entities(line["output"])
    empty = [item for line in lines for item in line["output"].get("entities", ()) if not item["text"]]
    assert len(empty) == (33 if rules_name == "tab_22" else 0)


@pytest.mark.parametrize("name", stored("rank.*"))
def test_stored_reports(name, monkeypatch, ample_time):
    expected = shared_json(f"expected/{name}")
    rules = load_rules(shared(f"rules/{expected['rules']}.rules.json"))
    dataset, mode = Dataset(shared_lines(expected["examples"])), expected["mode"]
    if expected["rules"] == "tab_22":
        # Let its 33 empty entities through, to show that they are the only difference.
        monkeypatch.setattr(compiled, "text_group", lambda _: None)
    unstamped = rules.with_rules(map(copy, rules))

    report = rank_rules(rules, dataset, apply_rules, mode, expected["compute_marginal"])

    assert_same_report(report, expected["report"])  # Theirs was made with stamping off, and ours with it on.
    bounds = {rule.id: wilson_lower_bound(rule.validated_precision, rule.validated_support) for rule in rules}
    assert bounds == pytest.approx(expected["wilson"], abs=1e-12)
    kept, dropped = prune_harmful_rules(unstamped, report)
    assert [rule.id for rule in dropped] == expected.get("prune_dropped", [])
    for after, changed in (("after_prune", kept), ("after_reorder_by_solo_precision", rules)):
        if after in expected:
            f1 = rank_rules(changed, dataset, apply_rules, mode, False, False).ensemble_f1
            assert f1 == pytest.approx(expected[after]["f1"], abs=1e-12)


def test_stored_wilson_bounds():
    cases = shared_json("expected/wilson.json")
    ours = [wilson_lower_bound(case["precision"], case["support"], case["z"]) for case in cases]
    assert ours == pytest.approx([case["value"] for case in cases], abs=1e-12)


def rules_of(case):
    task = {"type": case["task_type"], "text_field": case["text_field"]}
    return parse_rules(json.dumps({"task": task, "rules": case["rules"]}))


def answer_to(case):
    if case["kind"] == "apply":
        return apply_rules(rules_of(case), case["input"])
    dataset = Dataset(case["examples"])
    return rank_rules(rules_of(case), dataset, apply_rules, case["mode"], True, case["stamp_validated_stats"])


def test_edge_cases():
    cases = [case for case in shared_json("expected/edge_cases.json") if not case["rulechef_bug"]]
    assert len(cases) == 22
    for case in cases:
        if case["kind"] == "apply":
            assert answer_to(case) == case["output"], case["name"]
        else:
            assert_same_report(answer_to(case), case["report"])


def test_rulechefs_bugs_are_not_copied():
    bugs = {case["name"]: case for case in shared_json("expected/edge_cases.json") if case["rulechef_bug"]}

    def spans(name):
        return [(item["text"], item["start"], item["end"]) for item in answer_to(bugs.pop(name))["entities"]]

    assert answer_to(bugs.pop("missing text field: longest string")) == {}
    with pytest.raises(RuleError, match="rule 'a': bad pattern"):
        answer_to(bugs.pop("invalid pattern is silent"))
    assert spans("group offset by text search") == [("12", 6, 8)]
    assert answer_to(bugs.pop("unmatched group gives empty text")) == {}
    assert spans("$1.start is empty for regex") == [("1", 0, 1), ("2", 2, 3)]
    assert answer_to(bugs.pop("inline substitution rescans record text"))["entities"][0]["v"] == "<pay $1>"
    idle = answer_to(bugs.pop("stamping leaks into later marginals")).rankings[-1]
    assert (idle.rule_id, idle.marginal_f1) == ("idle", 0)
    assert answer_to(bugs.pop("transformation scalars are not scored")).ensemble_f1 == 0
    assert answer_to(bugs.pop("ner custom output_key scores nothing")).ensemble_f1 == 1
    assert not bugs


def test_a_file_with_no_task_and_no_ids_loads_the_same_each_time():
    rules, whole = (load_rules(shared(f"rules/tab_22.{kind}.json")) for kind in ("partial", "rules"))
    assert [(rule.id, rule.pattern) for rule in rules] == [(rule.id, rule.pattern) for rule in whole]
    assert rules.task.type == "extraction"


WORDS = ["ab", "Ba", "cab", "é", "12", "b"]
PIECES = [
    *WORDS,
    r"\b",
    r"\s+",
    r"\w+",
    r"\d+",
    ".*",
    "a?",
    "[ab]+",
    "(?:ab|12)",
    "(?i:BA)",
    "^",
    "$",
    "(?! )",
]
TEXTS = st.lists(st.sampled_from([*WORDS, " ", " ", "AB"]), max_size=8).map("".join)
PATTERNS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
SPAN = {"text": "$0", "start": "$start", "end": "$end"}
TEMPLATES = {
    "classification": [{"label": "X"}, {"label": " y "}, {"label": "$0"}, {"type": "Z$start"}, None],
    "ner": [SPAN | {"type": "X"}, SPAN | {"type": "Y"}, SPAN | {"label": "X", "at": {"end": "$0.end"}}],
    "extraction": [None, SPAN, {"text": "$0"}],
}


@st.composite
def rule_files(draw):
    task = draw(st.sampled_from(list(TEMPLATES)))
    rule = st.fixed_dictionaries(
        {
            "name": st.sampled_from(["n", "N", "other"]),
            "format": st.just("regex"),
            "content": PATTERNS,
            "priority": st.integers(4, 5),
            "validated_precision": st.sampled_from([None, 0.2, 0.9]),
            "output_template": st.sampled_from(TEMPLATES[task]),
        }
    )
    rules = [each | {"id": str(n * 4)} for n, each in enumerate(draw(st.lists(rule, min_size=1, max_size=8)))]
    return {"task": {"type": task, "text_field": "text"}, "rules": rules}


@st.composite
def examples_for(draw, task):
    text = draw(TEXTS)
    if task == "classification":
        return example({"text": text}, draw(st.sampled_from(["x", "Y", "ab", ""])))
    ends = st.integers(0, len(text))
    spans = [sorted(pair) for pair in draw(st.lists(st.tuples(ends, ends), max_size=4))]
    typed = {"type": "X"} if task == "ner" else {}
    items = [{"text": text[start:end], "start": start, "end": end} | typed for start, end in spans]
    return {"input": {"text": text}, "expected_output": {"spans": items}}


@settings(max_examples=150)
@given(rule_files(), st.sampled_from(["text", "exact", "partial"]), st.data())
def test_generated_rules_agree_with_the_rulechef_package(content, mode, data):
    examples = data.draw(st.lists(examples_for(content["task"]["type"]), min_size=1, max_size=5))
    rules, peer = parse_rules(json.dumps(content)), RuleChef(content)
    for each in examples:
        assert apply_rules(rules, each["input"]) == peer.apply(each["input"])
    expected = asdict(peer.rank(examples, mode))
    for apply in (apply_rules, lambda *arguments: apply_rules(*arguments)):
        assert_same_report(rank_rules(rules, Dataset(examples), apply, mode, True, False), expected)
