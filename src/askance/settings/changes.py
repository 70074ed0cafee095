"""Says how the settings that something was stored under differ from the present ones."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

_PROPERTIES = "events.properties"


def describe_changes(then: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    """Of two identities. Empty if all that `then` names is unchanged.

    >>> then = {"partitions": 4, "events.properties": {"age": "years", "job": "role"}}
    >>> describe_changes(then, {"partitions": 6, "events.properties": {"age": "years"}})
    'partitions was 4 and is now 6; events.properties.job was "role" and is now not set'
    """
    shown = ((name, _show(was), _show(value)) for name, was, value in _pairs(then, now))
    return "; ".join(f"{name} was {was} and is now {value}" for name, was, value in shown if was != value)


def _pairs(then: Mapping[str, Any], now: Mapping[str, Any]) -> Iterator[tuple[str, object, object]]:
    for name, was in then.items():
        if name == _PROPERTIES:
            for key in was | now[name]:
                yield f"{name}.{key}", was.get(key), now[name].get(key)
        else:
            yield name, was, now.get(name)


def _show(value: object) -> str:
    return "not set" if value is None else msgspec.json.encode(value, order="sorted").decode()
