"""From an envelope to the event in it."""

from collections import defaultdict
from typing import Any, Final

from askance.errors import BadRecord
from askance.events import values
from askance.events.envelope import decode_envelope, with_property_name
from askance.events.event import Event, Kind
from askance.events.parsing import parse
from askance.scoring.categories import Property
from askance.settings.events import MAX_NAME_LENGTH, MAX_PROPERTIES

_MATCH: Final = Kind.MATCH
_decode: Final = decode_envelope


def read_envelope(value: bytes) -> Event:
    """The event in a record. Its sim and its pattern are empty where the record has none."""
    try:
        given = parse(value, _decode)
    except BadRecord as error:
        raise BadRecord(with_property_name(str(error), value)) from None
    # The parser has checked lengths, so text needs no further reading.
    sim, pattern, tick, case, id_ = given.sim, given.pattern, given.tick, given.case, given.id
    return Event(
        sim if type(sim) is str else values.name(sim, "sim") or "",
        _MATCH if given.kind is None else values.kind(given.kind, "kind"),
        pattern if type(pattern) is str else values.name(pattern, "pattern") or "",
        None if tick is None else values.tick(tick, "tick"),
        (case or None) if type(case) is str or case is None else values.name(case, "case"),
        (id_ or None) if type(id_) is str or id_ is None else values.name(id_, "id"),
        _properties(given.properties),
    )


def _properties(given: dict[str, Any] | list[str] | None) -> dict[str, Property]:
    if not isinstance(given, dict):
        return _from_list(given) if given else {}
    for name, value in given.items():
        if len(name) > MAX_NAME_LENGTH or not (
            (type(value) is str and value)
            or type(value) is float
            or (type(value) is int and value.bit_length() < 64)
        ):
            return _from_object(given)
    return given


def _from_object(given: dict[str, Any]) -> dict[str, Property]:
    properties: dict[str, Property] = {}
    count = 0
    for name, value in given.items():
        _check_name(name)
        read = values.number if type(value) in (int, float) else values.category
        if (found := read(value, f"properties.{name}")) is not None:
            properties[name] = found
            count += len(found) if type(found) is list else 1
    if count > MAX_PROPERTIES:
        raise BadRecord(f"properties: {count:,} values, and the limit is {MAX_PROPERTIES}")
    return properties


def _from_list(given: list[str]) -> dict[str, Property]:
    """Reads "name=value" strings. A bare "name" says that it is true."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for text in dict.fromkeys(given):
        name, equals, value = text.partition("=")
        _check_name(name)
        if value or (name and not equals):
            by_name[name].append(value or "true")
    return {
        name: found[0] if len(found) == 1 else list(dict.fromkeys(found)) for name, found in by_name.items()
    }


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise BadRecord(f"properties: a name is longer than {MAX_NAME_LENGTH:,} characters")
