"""`rules apply` and `rules rank`, which need no broker."""

import json

import pytest

from tests.rules.support import example
from tests.support import ROOT, askance, json_lines

NAMES = ROOT / "config" / "names.rules.toml"
PEOPLE = [("Enya", "female"), ("Bob", "male"), ("Ada", "female")] * 5


def lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


def test_apply_labels_each_line_names_bad_ones_and_carries_on():
    done = askance(
        "rules", "apply", NAMES, "-", input='{"name": "Ada"}\n{oops\n{"nom": 1}\n{"name": "Bob"}\n'
    )
    assert [(row["line"], row["label"], row["rule_id"]) for row in json_lines(done.stdout)] == [
        (1, "female", "ends-a"),
        (4, "male", None),
    ]
    assert done.returncode == 1
    assert "line 2: not JSON" in done.stderr
    assert "line 3: the record has no text in 'name'" in done.stderr


def test_explain_lists_every_rule_that_fired_and_why_the_winner_won():
    done = askance(
        "rules", "apply", NAMES, "-", "--explain", input=lines([example({"name": "Enya"}, "female")])
    )
    (row,) = json_lines(done.stdout)
    assert [(each["rule_id"], each["won"]) for each in row["matched"]] == [
        ("starts-En", True),
        ("ends-a", False),
    ]
    assert row["why"] == "starts-En wins as the first to fire; ends-a (female) loses on priority, 0 to 1"


def test_a_field_that_no_record_has_is_reported():
    done = askance(
        "rules", "apply", ROOT / "config" / "triage.rules.toml", "-", input='{"one_in": 1, "late": true}'
    )
    assert "the rules read 'properties.wait', which no record has" in done.stderr


def test_rank_gives_the_same_report_for_nested_examples_and_a_table(tmp_path):
    (tmp_path / "a.jsonl").write_text(lines(example({"name": name}, label) for name, label in PEOPLE))
    (tmp_path / "a.csv").write_text("\n".join(["Name;Label", *map(";".join, PEOPLE)]))
    nested, flat = (
        askance("rules", "rank", NAMES, tmp_path / name, "--json") for name in ("a.jsonl", "a.csv")
    )
    report = json.loads(nested.stdout)
    assert report == json.loads(flat.stdout)
    assert report["ensemble_f1"] == pytest.approx(2 / 3)
    assert [change["rule_id"] for change in report["proposed"]] == ["starts-En"]


@pytest.mark.parametrize("header", ["name,label", "input.name,expected_output.label"])
def test_a_blank_label_in_a_table_means_that_none_is_right(header):
    done = askance("rules", "rank", NAMES, "-", "--json", input=f"{header}\nAda,female\n,\nRex,\n")
    report = json.loads(done.stdout)
    assert (done.returncode, report["examples"]) == (0, 2)
    assert (report["ensemble_precision"], report["ensemble_recall"]) == (0.5, 1)


def test_rank_names_conflicts_and_idle_rules_and_keeps_names_inert(tmp_path):
    rules = (
        NAMES.read_text() + '[[rule]]\nid = "x"\nname = "[red]\\u001b[2J"\nlabel = "female"\npattern = "Ada"'
    )
    (tmp_path / "rules.toml").write_text(rules)
    examples = lines({"name": name, "label": label} for name, label in PEOPLE)
    printed = askance("rules", "rank", tmp_path / "rules.toml", "-", input=examples).stdout
    rows = [line.split() for line in printed.split("\n")]
    assert ["ends-a", "10", "1.000", "0.722", "0.667", "+0.0000", "5", "0.566"] in rows
    assert ["starts-En", "ends-a", "5", "0", "5"] in rows
    assert "Never fire (2): ends-e, ends-i" in printed
    assert "Always shadowed (1): [red]\\x1b[2J" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ('[[rule]]\nid = "r"\nlabel = "x"\npattern = "("', "rule 'r': bad pattern"),
        ('default = "x"', "no examples"),
    ],
)
def test_what_cannot_be_ranked_is_one_plain_message(tmp_path, rules, message):
    (tmp_path / "rules.toml").write_text(rules)
    done = askance("rules", "rank", tmp_path / "rules.toml", "-", input="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
