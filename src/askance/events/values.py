"""What a JSON value means as a name, a tick or a property.

Each reader takes the value and the name of its field, for the cause of a `BadRecord`. It returns `None`
where the value is absent, which null and empty text both are. An object of one field is read as that
field's value: Rust's enums, Avro's unions and MongoDB's dates are all written so.
"""

import math
import re
from datetime import UTC, datetime
from typing import Any

from askance.errors import BadRecord
from askance.events.event import Kind
from askance.scoring.categories import Property
from askance.settings.events import MAX_NAME_LENGTH, MAX_PROPERTIES

MAX_VALUE_LENGTH = 10_000
"""Characters in a category."""
_OUT_OF_RANGE = 2.0**63
"""Too large for a tick, and for a measurement to stay an integer."""

KINDS = {
    "completed": Kind.MATCH,
    "advanced": Kind.CLOCK,
    "negated": Kind.CLOCK,
    "expired": Kind.CLOCK,
    "tick": Kind.CLOCK,
    "end": Kind.END,
}

# No leading zeros, and no bare exponent: "007" and "12e45" are codes.
_NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,299})(\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)?")
COMMA_NUMERAL = re.compile(r"-?[0-9.]++(?:,[0-9]++)++(?:\.[0-9]+)?")


def parse_numeral(text: str) -> int | float | None:
    """The finite number that a text spells, if it does.

    >>> [parse_numeral(text) for text in ("5", "2.50", "1e-3", "007", "nan")]
    [5, 2.5, 0.001, None, None]
    """
    if (numeral := _NUMERAL.fullmatch(text)) is None:
        return None
    if numeral[1] is None:
        return int(text)
    return parsed if math.isfinite(parsed := float(text)) else None


def name(value: Any, field: str, limit: int = MAX_NAME_LENGTH) -> str | None:
    """A value as text, where 5, 5.0, "5" and "5.0" are all "5"."""
    if type(value) is str:
        text = value[:-2] if "." in value and value[-2:] == ".0" and _is_whole(value[:-2]) else value
    elif type(value) is int:
        text = str(value)
    elif value is None:
        return None
    elif type(value) is bool:
        return "true" if value else "false"
    elif type(value) is float:
        return str(int(value) if value.is_integer() else value)
    elif _is_wrapper(value):
        return name(_unwrap(value), field, limit)
    else:
        raise BadRecord(f"{field}: expected text, a number or a boolean, got {describe(value)}")
    if len(text) > limit:
        raise BadRecord(f"{field}: {len(text):,} characters long, and the limit is {limit:,}")
    return text or None


def category(value: Any, field: str) -> Property | None:
    """One category, or the distinct ones of an array."""
    if type(value := _unwrap(value)) is not list:
        return name(value, field, MAX_VALUE_LENGTH)
    if len(value) > MAX_PROPERTIES:
        raise BadRecord(f"{field}: {len(value):,} values, and the limit is {MAX_PROPERTIES}")
    names = (name(item, field, MAX_VALUE_LENGTH) for item in value)
    distinct = [text for text in dict.fromkeys(names) if text is not None]
    return distinct if len(distinct) > 1 else next(iter(distinct), None)


def number(value: Any, field: str) -> int | float | None:
    """A measurement, from a number or a numeral. A whole one is an `int`, if 64 bits can hold it."""
    if type(value) is float:
        return int(value) if value.is_integer() and abs(value) < _OUT_OF_RANGE else value
    if type(value) is int:
        if value.bit_length() < 64:
            return value
        if value.bit_length() > 1_000:
            raise BadRecord(f"{field}: number out of range")
        return float(value)
    if value is None or value == "":
        return None
    if _is_wrapper(value):
        return number(_unwrap(value), field)
    if type(value) is str and (parsed := parse_numeral(value.strip())) is not None:
        return number(parsed, field)
    raise BadRecord(f"{field}: expected a number, got {describe(value)}")


def number_or_category(value: Any, field: str) -> Property | None:
    """A mapped property with no `as`: numbers and numerals are measurements, and the rest categories."""
    if type(value) is int or type(value) is float:
        return number(value, field)
    if type(value) is str and (parsed := parse_numeral(value)) is not None:
        return number(parsed, field)
    if type(value) is str and COMMA_NUMERAL.fullmatch(value):
        raise BadRecord(
            f"{field}: {describe(value)} could be a number or a category. Write numbers like 1234.5, "
            'or map it with as = "category"'
        )
    return number_or_category(_unwrap(value), field) if _is_wrapper(value) else category(value, field)


def tick(value: Any, field: str) -> int | float | None:
    """A number, a numeral, or an ISO 8601 time as seconds since 1970 (UTC, unless it names a zone)."""
    if type(value) is int and value.bit_length() < 64:
        return value
    if type(value) is dict:
        value = _unwrap(value)
    if type(value) is str and value and parse_numeral(value.strip()) is None:
        value = _epoch_seconds(value, field)
    moment = number(value, field)
    if type(moment) is float and abs(moment) >= _OUT_OF_RANGE:
        raise BadRecord(f"{field}: {moment} is out of range for a tick")
    return moment


def kind(value: Any, field: str) -> Kind:
    if value is None or value == "":
        return Kind.MATCH
    if type(value) is str and (known := KINDS.get(value.lower())) is not None:
        return known
    raise BadRecord(f"{field}: expected one of {', '.join(KINDS)}, got {describe(value)}")


def describe(value: object) -> str:
    """A value as a cause shows it: briefly, however large it is."""
    if isinstance(value, str):
        return repr(value if len(value) <= 40 else f"{value[:40]}…")
    return {dict: "an object", list: "an array", bool: "a boolean"}.get(type(value), "a number")


def _is_wrapper(value: Any) -> bool:
    return type(value) is dict and len(value) == 1


def _unwrap(value: Any) -> Any:
    while _is_wrapper(value):
        (value,) = value.values()
    return value


def _is_whole(text: str) -> bool:
    return type(parse_numeral(text)) is int


def _epoch_seconds(text: str, field: str) -> float:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise BadRecord(
            f"{field}: expected a number or an ISO time such as 2025-01-31T09:30:00Z, got {describe(text)}"
        ) from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
