import json

import orjson
import pytest
from pydantic import ValidationError

from askance.events.decoder import make_decoder
from askance.events.event import Event, Kind
from askance.events.unseen import UnseenFields
from askance.settings import load_settings
from askance.settings.events import EventSettings
from tests.events.helpers import cause, decode
from tests.support import ROOT, json_lines, shared


def prop(source, **event):
    return decode({"type": "t", **event}, {"pattern": "type", "properties": {"p": source}}).properties.get(
        "p"
    )


def test_only_mapped_fields_are_read():
    mapping = {"sim": "seed", "tick": "step", "pattern": "type", "case": "who.uid", "id": "n"}
    event = {"seed": 1, "step": 2, "type": "Birth", "who": {"uid": 3}, "n": 4, "kind": "end", "properties": 7}
    assert decode(event, mapping) == Event("1", Kind.MATCH, "Birth", 2, "3", "4")


@pytest.mark.parametrize("five", [5, 5.0, "5", "5.0"])
def test_five_is_five(five):
    mapping = dict.fromkeys(["sim", "tick", "pattern", "case", "id"], "v")
    mapping["properties"] = {
        "plain": "v",
        "number": {"path": "v", "as": "number"},
        "code": {"path": "v", "as": "category"},
    }
    expected = Event("5", Kind.MATCH, "5", 5, "5", "5", {"plain": 5, "number": 5, "code": "5"})
    assert repr(decode({"v": five}, mapping)) == repr(expected)


@pytest.mark.parametrize("code", ["007", "12e45", "1e+999", "1.2.3", "nan", "٥"])  # noqa: RUF001
def test_a_code_that_resembles_a_number_stays_text(code):
    assert prop("v", v=code) == code


@pytest.mark.parametrize(
    ("given", "seconds"),
    [
        ("1970-01-02", 86_400),
        ("1970-01-01 00:01:00.5", 60.5),
        ("1970-01-01T01:00:00+01:00", 0),
        ("0001-01-01T00:00:00Z", -62_135_596_800),
        (" 12.5", 12.5),
        ("20250131", 20_250_131),
        ({"$date": "1970-01-01T00:00:09Z"}, 9),
        ("", None),
    ],
)
def test_ticks(given, seconds):
    assert decode({"type": "t", "at": given}, {"pattern": "type", "tick": "at"}).tick == seconds


@pytest.mark.parametrize("station", [{}, {"station": None}, {"station": ""}])
def test_a_pattern_of_several_fields_skips_absent_ones(station):
    mapping = {"pattern": ["event", "station"]}
    assert decode({"event": "start", "station": "weld"}, mapping).pattern == "start:weld"
    assert decode({"event": "ship", **station}, mapping).pattern == "ship"


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("v[].id", [{"id": 9}, {"id": 10}, {}, {"id": 9.0}], "10+9"),
        ("v[].id", [], ""),
        ("v[].id", None, None),
        ("v[].w[]", [{"w": ["b"]}, {"w": ["a", "b"]}, 3], "a+b"),
        ("v", ["b", "a", "b"], ["b", "a"]),
        ("v[1].x", [{"x": 1}, {"x": 2}, {"x": 3}], 2),
        ("v[1].x", [{"x": 1}], None),
        ("v.x", None, None),
        ("v.x", "text", None),
        ('v."a.b"', {"a.b": True}, "true"),
        ("v", {"Value": {"Num": 12.0}}, 12),
    ],
)
def test_paths(path, value, expected):
    assert prop(path, v=value) == expected


@pytest.mark.parametrize("escaped", [False, True])
@pytest.mark.parametrize("mapping", [{}, {part: part for part in ("sim", "pattern", "case")}])
def test_both_encodings_of_an_accent_are_one_value(mapping, escaped):
    composed, apart = "caf\u00e9", "cafe\u0301"
    if mapping:
        mapping = mapping | {"properties": {"one": "properties.one", "many": "properties.many"}}
    given = dict.fromkeys(["sim", "pattern", "case"], apart)
    given["properties"] = {"one": apart, "many": [apart, composed, "inn"]}
    event = decode(json.dumps(given, ensure_ascii=escaped).encode(), mapping | {"ends_on": [apart]})
    properties = {"one": composed, "many": [composed, "inn"]}
    assert event == Event(apart, Kind.LAST_MATCH, composed, case=composed, properties=properties)


def test_true_is_never_remembered_as_one():
    settings = EventSettings.model_validate({"pattern": ["a", "b"]})
    read = make_decoder(settings)
    assert [read(None, b'{"a":"x","b":%s}' % b).pattern for b in (b"1", b"true")] == ["x:1", "x:true"]


@pytest.mark.parametrize(
    ("source", "value", "expected"),
    [
        ({"path": "a.v", "as": "number"}, b'"old"', "a.v: expected a number, got 'old'"),
        ({"path": "a.v", "as": "number"}, b"true", "a.v: expected a number, got a boolean"),
        ("a.v", b'{"x":1,"y":2}', "a.v: expected text, a number or a boolean, got an object"),
        ("a.v", b"1e999", "a.v: number out of range"),
        ("a.v", b'"1,234"', "a.v: '1,234' could be a number or a category"),
        ("a.v", orjson.dumps("x" * 10_001), "a.v: 10,001 characters long"),
        ("a.v", orjson.dumps([*range(257)]), "a.v: 257 values"),
        ("a.v[]", orjson.dumps([*range(5_000)]), "a.v[]: 23,889 characters long"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_cause_names_the_users_own_field(source, value, expected):
    mapping = {"pattern": "type", "properties": {"p": source}}
    assert cause(b'{"type":"t","a":{"v":%s}}' % value, mapping).startswith(expected)


def test_a_missing_pattern_names_its_path():
    assert cause({"Type": "t"}, {"pattern": "type"}).startswith("type: missing")


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        ({"tick": "step"}, "pattern is not set"),
        ({"pattern": "a..b"}, "is not a path"),
        ({"pattern": 5}, "give a path in quotes"),
        ({"pattern": {"path": "a", "value": "b"}}, "either a path or a value"),
        ({"pattern": "a", "tick": {"value": "1"}}, "tick must be the path"),
        ({"pattern": "a", "properties": {"p": {"path": "v[]", "as": "number"}}}, "gives a category"),
    ],
)
def test_a_mapping_that_cannot_work_is_refused(mapping, expected):
    with pytest.raises(ValidationError, match=expected):
        EventSettings.model_validate(mapping)


def test_identity_changes_only_with_the_meaning_of_counts():
    def identity(**mapping):
        return orjson.dumps(EventSettings.model_validate(mapping).identity())

    plain = identity(pattern="a", properties={"x": "x", "y": "y"})
    assert plain == identity(
        pattern={"path": ["a"]}, properties={"y": "y", "x": "x"}, id="n", repartition=True
    )
    assert plain != identity(pattern="a", properties={"x": {"path": "x", "as": "category"}, "y": "y"})


def test_fabulas_shapes_work_with_the_shipped_config():
    read = make_decoder(load_settings(ROOT / "config" / "fabula.toml").events)
    events = {
        shape["name"]: read(None, orjson.dumps(shape["value"]))
        for shape in json_lines(shared("scoring/fabula_shapes.jsonl").read_text())
        if shape["shape"] in ("match", "sift_event", "wasm_event")
    }
    assert len(events) == 12
    for name, event in events.items():
        is_match = name.startswith("match") or name.endswith("completed")
        assert event.kind is (Kind.MATCH if is_match else Kind.CLOCK)
    properties = {"severity": "high", "mood": "méfiant"}
    assert events["sift_event/completed"] == Event(
        "default", Kind.MATCH, "betrayal", None, "alice", "5", properties
    )
    assert events["match/plain-values"].properties == {"severity": "high", "mood": "wary"}
    assert events["wasm_event/completed"].case == 'Node("alice")'


def test_a_field_that_no_event_has_is_logged_once(caplog):
    mapping = {"pattern": ["type", "station"], "case": "who.UID", "properties": {"rare": "why", "é": "é"}}
    watch = UnseenFields(EventSettings.model_validate(mapping), limit=100)
    for value in [b'{"type":"t","who":{"uid":1}}'] * 98 + [b'{"why":0}', b'{"\\u00e9":1}']:
        watch.log()
        assert watch.looking
        watch.look(value)
    watch.log()
    watch.log()
    assert caplog.messages == ["events.case: none of 100 events has who.UID. Did you mean who.uid?"]
