"""Whatever comes in, the result is a sound event or a `BadRecord`."""

import json
import math
from contextlib import suppress
from itertools import chain

import msgspec
import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from askance.cli.config_text import config_text
from askance.errors import AskanceError, BadRecord
from askance.events import files
from askance.events.decoder import make_decoder
from askance.events.event import Event, Kind
from askance.events.parsing import repeatable
from askance.events.projection import find, projection
from askance.events.proposal import Sampled, propose
from askance.settings import load_settings
from askance.settings.events import EventSettings
from askance.settings.paths import spell_path

keys = st.sampled_from(["a", "b", "sim", "pattern", "tick", "kind", "properties", "x.y", "é\\", "\x1b"])
odd = st.sampled_from(
    [
        "",
        "5",
        "5.0",
        "-0",
        "1,5",
        "a=b",
        "end",
        "2024-01-01",
        "0001-01-01T00:00+23:00",
        2**63,
        -(10**400),
        1e308,
    ]
)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=4) | odd
documents = st.dictionaries(
    keys,
    st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=6,
    ),
)


def paths(*extra):
    steps = st.lists(keys | st.sampled_from([0, 1, *extra]), max_size=2)
    return st.builds(lambda first, rest: (first, *rest), keys, steps)


sources = st.lists(paths(...).map(spell_path), min_size=1, max_size=2)
mappings = st.just({}) | st.fixed_dictionaries(
    {"pattern": sources | st.just({"value": "p"})},
    optional={
        **dict.fromkeys(["sim", "case", "id", "kind"], sources),
        "tick": paths().map(spell_path),
        "properties": st.dictionaries(
            keys,
            sources
            | st.fixed_dictionaries(
                {"path": paths().map(spell_path), "as": st.sampled_from(["number", "category"])}
            ),
            max_size=3,
        ),
    },
)


@st.composite
def damaged(draw, wholes):
    whole = draw(wholes)
    start = draw(st.integers(0, len(whole)))
    insert = st.binary(max_size=3) | st.sampled_from([b"\\ud800", b'"', b"\r", b"\n", b",", b"[", b"NaN"])
    return whole[:start] + draw(insert) + whole[start + draw(st.integers(0, 2)) :]


encoded = documents.map(
    lambda document: json.dumps({"pattern": "p"} | document).replace("Infinity", "1e999").encode()
)


@settings(max_examples=300)
@given(mappings, st.none() | st.binary(max_size=3), encoded | damaged(encoded))
def test_the_decoder(mapping, key, value):
    try:
        event = make_decoder(EventSettings.model_validate(mapping))(key, value)
    except BadRecord as error:
        assert 0 < len(str(error).encode()) < 2_000
        return
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(event), type=Event) == event
    assert event.sim and (event.pattern or event.kind is not Kind.MATCH)
    assert abs(event.tick or 0) < 2**63
    for found in event.properties.values():
        assert math.isfinite(found) if isinstance(found, float) else type(found) in (str, int, list)
        assert not isinstance(found, list) or len(set(found)) == len(found) > 1
    assert type(orjson.loads(bytes(repeatable(value)))) is dict


def as_json(value):
    """JSON has no infinity."""
    return json.dumps(value).replace("Infinity", "1e308").encode()


@given(st.lists(paths(), min_size=1, max_size=4), documents)
def test_a_projection_finds_what_a_walk_finds(some_paths, document):
    value = as_json(document)
    walked = tuple(find(msgspec.json.decode(value), path) for path in some_paths)
    assert projection(some_paths)(value) == walked


whole_files = st.sampled_from(
    [
        b'title\r\na;b.c\r\n1,5;"x\ny"\r\n[1];\r\n',
        b'[{"a": [1]},\n {"a": NaN}]',
        b'{"a":1}\n{"a":2}',
        b'{\n"a":1\n}\n',
    ]
)


@settings(max_examples=200)
@given(damaged(damaged(whole_files)))
def test_the_file_readers(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(content)
    with suppress(AskanceError):
        for record in chain.from_iterable(files.read_batches(path, lambda line, cause: None)):
            assert record.value and b"\n" not in record.value
            assert 1 <= record.offset <= len(content.splitlines())


@given(st.lists(documents, min_size=1, max_size=4), st.sampled_from([1, 60]))
def test_init_always_writes_a_config_that_loads(tmp_path_factory, events, repeats):
    events = msgspec.json.decode(as_json(events))
    text = config_text(propose([Sampled(None, event) for event in events] * repeats), "a\nfile", {})
    path = tmp_path_factory.getbasetemp() / "proposed.toml"
    path.write_text(text)
    assert text.replace("\n", "").isprintable()
    assert make_decoder(load_settings(path).events)
