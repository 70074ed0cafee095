"""Events in Askance's own shape."""

from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import Meta

from askance.events import values
from askance.settings.events import MAX_NAME_LENGTH, MAX_PROPERTIES

Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Category = Annotated[str, Meta(max_length=values.MAX_VALUE_LENGTH)]
Scalar = Category | int | float | bool | None
# With no constraint on its keys, msgspec gives one object for equal names, which saves time and memory.
_NAMES_SCHEMA = {"propertyNames": {"maxLength": MAX_NAME_LENGTH}}
Properties = (
    Annotated[
        dict[str, Scalar | list[Scalar]], Meta(max_length=MAX_PROPERTIES, extra_json_schema=_NAMES_SCHEMA)
    ]
    | Annotated[list[Category], Meta(max_length=MAX_PROPERTIES)]
)


_KIND_SCHEMA = {"enum": [*values.KINDS, None]}
_Label = Name | int | float | None


class Envelope(msgspec.Struct, gc=False):
    """One event of a simulation. A completed one needs a `pattern`. Other fields are ignored."""

    sim: Annotated[_Label, Meta(description='The run. Without it the Kafka key, and then "default".')] = None
    tick: Annotated[_Label, Meta(description="Simulation time: a number, a numeral or an ISO time.")] = None
    pattern: Annotated[_Label, Meta(description="What happened.")] = None
    case: Annotated[_Label, Meta(description="Whom it happened to. Without it, the whole run.")] = None
    id: Annotated[_Label, Meta(description="Your own name for the event, which outputs repeat.")] = None
    kind: Annotated[
        Name | None,
        Meta(description='Only "completed", the default, is scored.', extra_json_schema=_KIND_SCHEMA),
    ] = None
    properties: Annotated[
        Properties | None, Meta(description="Text and booleans are categories, and numbers are measurements.")
    ] = None


class _Unread(msgspec.Struct):
    properties: dict[str, msgspec.Raw]


decode_envelope = msgspec.json.Decoder(Envelope).decode
_decode_property = msgspec.json.Decoder(Scalar | list[Scalar]).decode


def with_property_name(cause: str, value: bytes) -> str:
    """msgspec writes `[...]` for the key of an object, so this looks for the one at fault."""
    if cause.startswith("properties[...]"):
        with suppress(msgspec.DecodeError):
            for name, raw in msgspec.json.decode(value, type=_Unread).properties.items():
                try:
                    _decode_property(raw)
                except msgspec.ValidationError:
                    return cause.replace("[...]", f".{name}", 1)
    return cause
