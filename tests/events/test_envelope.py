import orjson
import pytest

from askance.events.event import Event, Kind
from askance.events.parsing import MAX_DEPTH
from tests.events.helpers import cause, decode


def test_every_field():
    given = {"sim": "run-42", "tick": 1207, "pattern": "betrayal", "case": "alice", "id": "e5"}
    properties = {"trait": "loyal", "gold": 2.5}
    assert decode(given | {"properties": properties, "source": [1]}) == Event(properties=properties, **given)


@pytest.mark.parametrize(
    ("sim", "key", "expected"),
    [("a", b"k", "a"), (None, b"k", "k"), (None, None, "default"), (7.0, b"k", "7")],
)
def test_the_sim_falls_back_to_the_key(sim, key, expected):
    assert decode({"sim": sim, "pattern": "p"}, key=key).sim == expected


def test_a_constant_sim_merges_runs_and_still_reads_the_envelope():
    event = decode({"sim": "a", "pattern": "p", "properties": {"x": 1}}, {"sim": {"value": "all"}})
    assert (event.sim, event.properties) == ("all", {"x": 1})


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"armed": True, "gone": None, "blank": "", "code": "5"}, {"armed": "true", "code": "5"}),
        ({"tags": ["a", 5, "a", None], "one": ["x"], "none": []}, {"tags": ["a", "5"], "one": "x"}),
        ({"big": 10**19}, {"big": 1e19}),
        (["t=a", "t=b", "t=a", "eq=x=y", "brave", "blank="], {"t": ["a", "b"], "eq": "x=y", "brave": "true"}),
    ],
)
def test_properties(given, expected):
    found = decode({"pattern": "p", "properties": given}).properties
    assert found == expected
    assert list(map(type, found.values())) == list(map(type, expected.values()))


@pytest.mark.parametrize("kind", ["advanced", "negated", "expired", "tick"])
def test_other_kinds_only_move_the_clock(kind):
    assert decode({"kind": kind, "tick": 3}) == Event("default", Kind.CLOCK, tick=3)


def test_three_ways_to_end_a_run():
    assert decode({"kind": "end", "sim": "a"}) == decode(None, key=b"a") == Event("a", Kind.END)
    assert decode({"pattern": "over"}, {"ends_on": ["over"]}).kind is Kind.LAST_MATCH
    assert decode({"pattern": "over", "kind": "advanced"}, {"ends_on": ["over"]}).kind is Kind.CLOCK


def nested(depth):
    return b'{"pattern":"p","unread":' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (b" ", "empty"),
        (None, "empty"),
        (b"{oops", "not JSON"),
        (b"[1]", "wrong shape: expected object"),
        (b'\0\0\0\0\x07{"pattern":"p"}', "not JSON: this is Schema Registry's wire format (schema 7)"),
        (b'\xef\xbb\xbf{"pattern":"p"}', "not JSON: it starts with a byte-order mark"),
        (b'{"pattern":"p","unread":"\xff"}', "not UTF-8"),
        (b'{"pattern":"p","unread":"\\ud800"}', "not JSON: a \\u escape holds half"),
        (b'{"pattern":"p","tick":NaN}', "not JSON: JSON has no NaN"),
        (b'{"pattern":"p","tick":1e999}', "tick: number out of range"),
        (b'{"pattern":"p","properties":{"a":1,"x":1e999}}', "properties.x: number out of range"),
        (b'{"pattern":"p","properties":{"x":1' + b"0" * 400 + b"}}", "properties.x: number out of range"),
        (nested(MAX_DEPTH + 1), "nested too deeply"),
        (b"[" * 400_000, "nested too deeply"),
        ({"tick": 1}, "pattern: missing"),
        ({"pattern": ["p"]}, "pattern: expected"),
        ({"pattern": "p" * 1001}, "pattern: expected str of length <= 1000"),
        ({"pattern": "p", "kind": "done"}, "kind: expected one of completed"),
        ({"pattern": "p", "tick": "noon"}, "tick: expected a number or an ISO time"),
        ({"pattern": "p", "tick": 2**63}, "tick: 9.223372036854776e+18 is out of range"),
        ({"pattern": "p", "properties": {"a": 1, "actor": {"age": 1}}}, "properties.actor: expected"),
        (
            {"pattern": "p", "properties": {"x": "v" * 10_001}},
            "properties.x: expected str of length <= 10000",
        ),
        ({"pattern": "p", "properties": {f"p{n}": n for n in range(257)}}, "properties: expected object of"),
        ({"pattern": "p", "properties": {"a": [*range(200)], "b": [*range(200)]}}, "properties: 400 values"),
        ({"pattern": "p", "properties": ["n" * 1001 + "=1"]}, "properties: a name is longer"),
        ({"pattern": "p", "properties": {"n" * 1001: 1}}, "properties: a name is longer"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_cause_names_the_field(value, expected):
    assert cause(value).startswith(expected)


def test_what_is_just_within_the_limits_is_read():
    assert decode(nested(MAX_DEPTH)).pattern == "p"
    assert decode({"pattern": "p", "unread": ['"[' * 500, *[[]] * 500]}).pattern == "p"
    assert len(decode({"pattern": "p", "properties": {f"p{n}": n for n in range(256)}}).properties) == 256


def test_a_binary_key_matters_only_when_it_has_to_name_the_run():
    assert decode({"sim": "a", "pattern": "p"}, key=b"\xff").sim == "a"
    assert cause(orjson.dumps({"pattern": "p"}), key=b"\xff").startswith("key: not UTF-8")
    assert cause(None, key=b"k" * 1001).startswith("key: 1,001 characters")
