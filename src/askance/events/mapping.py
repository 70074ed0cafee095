"""Events in the user's own shape, read through the paths under `[events]`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from askance.errors import BadRecord
from askance.events import values
from askance.events.event import Event, Kind
from askance.events.parsing import parse
from askance.events.projection import find, projection
from askance.scoring.categories import Property
from askance.settings.events import MAX_NAME_LENGTH, MAX_PROPERTIES, EventSettings, Source
from askance.settings.paths import Steps, parse_path

Read = Callable[[Any, str], Any]
"""One of the readers in `values`, or one made of them."""

_PROPERTY_READERS: dict[str | None, Read] = {
    None: values.number_or_category,
    "number": values.number,
    "category": values.category,
}
_encode = msgspec.json.Encoder().encode


class _Field(NamedTuple):
    read: Read
    at: int | slice
    """Where its value is, among those picked from a record."""
    name: str


class _Memo(dict[Any, Any]):
    """The results of a function for the short texts that it met lately. Categories repeat."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, text: str | bytes) -> Any:
        result = self._compute(text)
        if len(self) >= 1_000:
            self.clear()
        if len(text) <= 100:
            self[text] = result
        return result


def mapped_reader(settings: EventSettings) -> Callable[[bytes], Event]:
    """A function from a record's value to its event, whose sim and pattern are empty where absent."""
    paths: list[Steps] = []
    read_sim, sim_at, sim = _field(settings.sim, values.name, paths)
    read_kind, kind_at, kind = _field(settings.kind, values.kind, paths)
    read_pattern, pattern_at, pattern = _field(settings.pattern, values.name, paths)
    read_tick, tick_at, tick = _field(settings.tick, values.tick, paths)
    read_case, case_at, case = _field(settings.case, values.name, paths)
    read_id, id_at, id_ = _field(settings.id, values.name, paths)
    property_fields = [
        _property(name, _field(source, _PROPERTY_READERS[source.read_as], paths))
        for name, source in settings.properties.items()
    ]
    pick, match = projection(paths), Kind.MATCH

    def read_event(value: bytes) -> Event:
        found = parse(value, pick)
        properties: dict[str, Property] = {}
        for name, read_text, read, at, field in property_fields:
            if type(raw := found[at]) is str:
                if (prop := read_text(raw)) is not None:
                    properties[name] = prop
            elif raw is not None and (prop := read(raw, field)) is not None:
                properties[name] = prop
                if type(prop) is list:
                    _check_count(properties, len(property_fields), field)
        return Event(
            (sim and read_sim(found[sim_at], sim)) or "",
            read_kind(found[kind_at], kind) if kind else match,
            read_pattern(found[pattern_at], pattern) or "",
            read_tick(found[tick_at], tick) if tick else None,
            read_case(found[case_at], case) if case else None,
            read_id(found[id_at], id_) if id_ else None,
            properties,
        )

    return read_event


def _property(name: str, field: _Field) -> tuple[str, Callable[[str], Any], Read, int | slice, str]:
    return name, _Memo(lambda text: field.read(text, field.name)).__getitem__, *field


def _check_count(properties: dict[str, Property], mapped: int, field: str) -> None:
    if mapped + sum(len(prop) - 1 for prop in properties.values() if type(prop) is list) > MAX_PROPERTIES:
        raise BadRecord(f"{field}: takes the event past the limit of {MAX_PROPERTIES} property values")


def _field(source: Source | None, read: Read, picked: list[Steps]) -> _Field:
    """How to read one source. Adds the paths that it needs to `picked`. An unmapped one has no name."""
    if source is None:
        return _Field(read, slice(0), "")
    if source.value is not None:
        return _Field(lambda _, field: read(source.value, field), slice(0), "the constant")
    paths = [parse_path(path) for path in source.path]
    span = slice(len(picked), len(picked) + len(paths))
    picked += [path[: path.index(...)] if ... in path else path for path in paths]
    name = " and ".join(source.path)
    if read is values.kind:
        return _Field(_first_kind(paths), span, name)
    if len(paths) > 1:
        return _Field(_remembered(_joined(source.path, read), name), span, name)
    if ... in paths[0]:
        return _Field(_remembered(_as_set(paths[0], read), name), span.start, name)
    return _Field(read, span.start, name)


def _remembered(read: Read, field: str) -> Read:
    """Arrays cannot be hashed, and `True == 1`, so these values are remembered by their JSON."""
    memo = _Memo(lambda encoded: read(msgspec.json.decode(encoded), field))
    return lambda raw, _: memo[_encode(raw)]


def _as_set(path: Steps, read: Read) -> Read:
    """Reads the array of a `[]` path as one category."""
    rest = path[path.index(...) :]
    limit = MAX_NAME_LENGTH if read is values.name else values.MAX_VALUE_LENGTH

    def read_set(array: Any, field: str) -> Any:
        if (items := find(array, rest)) is None:
            return None
        names = {name for item in items if (name := values.name(item, field))}
        return values.name("+".join(sorted(names)), field, limit) or ""

    return read_set


def _joined(paths: tuple[str, ...], read: Read) -> Read:
    """Reads several fields as one, skipping those that are absent."""
    parts = [_as_set(steps, values.name) if ... in steps else values.name for steps in map(parse_path, paths)]

    def read_joined(found: list[Any], field: str) -> Any:
        names = [read_part(raw, path) for read_part, raw, path in zip(parts, found, paths, strict=True)]
        return read(":".join(filter(None, names)), field)

    return read_joined


def _first_kind(paths: list[Steps]) -> Read:
    """Reads the first field that is there. An object is named by its key, as Rust writes an enum."""

    def read_kind(found: tuple[Any, ...], field: str) -> Kind:
        for path, raw in zip(paths, found, strict=True):
            if raw is not None:
                return values.kind(path[-1] if type(raw) is dict else raw, field)
        return Kind.MATCH

    return read_kind
