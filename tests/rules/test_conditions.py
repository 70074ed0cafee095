import pytest

from askance.rules import Rule, RuleFailed, apply_rules, classify, parse_rules
from tests.rules.support import shared_lines


def holds(when, record):
    return bool(apply_rules(parse_rules(f'[[rule]]\nid = "r"\nlabel = "x"\nwhen = {when}'), record))


@pytest.mark.parametrize(
    ("condition", "yes", "no"),
    [
        ('"Senior"', ["Senior", ["a", "Senior"]], ["senior", None, {"Senior": 1}, []]),
        ("5", [5, 5.0, "5", " 5.0 "], [6, "five", True, None]),
        ('"Zürich"', ["Zürich", "Zu\u0308rich"], ["Zurich"]),
        ("12", ["\uff11\uff12"], []),
        ("1", [1], [True, "true"]),
        ('"007"', ["007"], [7]),
        ('"7"', ["7", 7], ["007"]),
        ('"2.50"', ["2.50", 2.5], ["2.5", 25]),
        ('"True"', ["True", True], ["true", 1, False]),
        ('"1"', [1, 1.0], [True]),
        ("true", [True, "true", "TRUE"], [1, False, None]),
        ("9007199254740993", [9007199254740993, "9007199254740993"], [9007199254740992]),
        ('["a", 2]', ["a", 2, "2"], ["b", 3]),
        ('{ one_of = ["a", "b"] }', ["b"], ["c"]),
        ('{ equals = "a" }', ["a"], ["b"]),
        (
            "{ min = 1, max = 3 }",
            [1, 3, "2.5", "1e0", [0, 2], 2.0],
            [0, 3.5, "n/a", "nan", "", True, None, {}],
        ),
        ("{ above = 1, below = 3 }", [2], [1, 3]),
        ("{ below = 0 }", [-1, "-0.5", -(10**400)], [0, None]),
        ('{ matches = "^Bak|5$" }', ["Bakery", 15, ["x", "Baker"]], ["bakery", None, {}]),
        ("{ present = true }", [0, False, "a", []], [None, ""]),
        ("{ present = false }", [None, ""], [0]),
        ('{ not = ["a", "b"] }', ["c", None], ["a"]),
        ("{ present = true, not = { min = 5 } }", [4], [5, None]),
    ],
)
def test_operators(condition, yes, no):
    assert [value for value in yes + no if holds(f"{{ f = {condition} }}", {"f": value})] == yes


def test_all_any_and_not():
    when = "{ any = [{ a = 1 }, { all = [{ b = 1 }, { c = 1 }] }], not = { d = 1 } }"
    records = [{"a": 1}, {"b": 1, "c": 1}, {"b": 1}, {"a": 1, "d": 1}, {}]
    assert [holds(when, record) for record in records] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("path", "record"),
    [
        ("a.b", {"a": {"b": 1}}),
        ("a.b", {"a.b": 1}),
        ('a."b.c"', {"a": {"b.c": 1}}),
        ('"any"', {"any": 1}),
        ("a[].b", {"a": [{"b": 0}, 7, {"b": 1}]}),
        ("a[1].b", {"a": [{"b": 0}, {"b": 1}]}),
    ],
)
def test_paths(path, record):
    assert holds(f"{{ '{path}' = 1 }}", record)
    for other in [{}, {"a": None}, {"a": "text"}, {"a": []}, {"a": [{"b": 0}]}]:
        assert not holds(f"{{ '{path}' = 1 }}", other)


@pytest.mark.parametrize("spelling", ["1,5", "1,234.5", "1 234"])
def test_a_number_that_would_be_a_guess_is_an_error(spelling):
    with pytest.raises(RuleFailed, match=r"rule 'r' .* ambiguous number"):
        holds("{ f = { min = 1 } }", {"f": spelling})


def test_order_is_priority_then_precision_then_place():
    rules = [Rule("z", "first"), Rule("a", "second"), Rule("m", "third")]
    assert apply_rules(rules, {})["label"] == "first"
    rules[1].validated_precision = 0.9
    assert apply_rules(rules, {})["label"] == "second"
    rules[2].priority = 1
    assert apply_rules(rules, {})["label"] == "third"
    rules.pop()
    assert apply_rules(rules, {})["label"] == "second"


def test_a_label_is_not_a_template():
    assert apply_rules([Rule("r", "$0 fee", pattern="free")], "free")["label"] == "$0 fee"


def test_toml_rules_extract_spans():
    rules = parse_rules(r"""
        task = "ner"
        text_field = "body.text"
        [[rule]]
        id = "year"
        label = "DATE"
        pattern = '\d{4}'
        when = { language = "en" }
        [[rule]]
        id = "case"
        pattern = 'no\. (\d+)|nil'
        output = { text = "$1", start = "$start", end = "$end", type = "CODE" }
    """)
    found = apply_rules(rules, {"language": "en", "body": {"text": "nil, no. 12 of 2009"}})["entities"]
    assert [(item["text"], item["start"], item["end"], item["type"]) for item in found] == [
        ("2009", 15, 19, "DATE"),
        ("12", 9, 11, "CODE"),
    ]
    assert apply_rules(rules, {"body": {"text": "2009"}}) == {}


def test_the_name_rules_as_callables():
    endings = [(lambda name, last=last: name[-1] == last, "female") for last in "eai"]
    names = [(e["input"]["name"], e["expected_output"]["label"]) for e in shared_lines("names")]
    for rules, right in [(endings, 5919), ([(lambda name: name[:2] == "En", "male"), *endings], 5913)]:
        assert sum(classify(name, rules, "male") == label for name, label in names) == right
