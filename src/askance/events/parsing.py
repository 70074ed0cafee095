"""From a record's bytes to JSON values, or to a cause that says why not."""

import codecs
import math
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Final, TypeVar

import msgspec

from askance.errors import BadRecord

MAX_DEPTH: Final = 200
"""Levels of nesting. Checked here, since the parser's own limit depends on who calls it."""

T = TypeVar("T")

STRING = re.compile(rb'"(?:[^"\\]+|\\.?)*+"?', re.DOTALL)
_STRING_OR_NUMBER = re.compile(rb"%s|(-?[0-9][-+.0-9eE]*)" % STRING.pattern, re.DOTALL)
_HUGE = re.compile(rb"[eE]\+?[0-9]{3}|[0-9]{100}")
_HALF_A_PAIR = re.compile(rb"(?i)\\ud[89ab]..(?!\\ud[c-f])")
_NOT_A_BRACKET = bytes(set(range(256)) - set(b"[]{}"))


def parse(value: bytes, decode: Callable[[bytes], T]) -> T:
    """Call a msgspec decoder, and raise `BadRecord` for whatever is wrong with the value.

    The whole value is checked, not just the fields that are decoded, because highlights repeat it.
    """
    try:
        if len(value) > 2 * MAX_DEPTH and _is_too_deep(value):
            raise RecursionError
        if not value.isascii():
            value.decode()
        return decode(value)
    except msgspec.ValidationError as error:
        raise BadRecord(_name_the_field(error)) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadRecord(_why_unreadable(value, error)) from None


def repeatable(value: bytes) -> msgspec.Raw:
    """A parsed record, for an output to repeat. A number that would overflow its reader becomes null.

    >>> bytes(repeatable(b'{"unread": 1e999, "text": "1e999"}'))
    b'{"unread": null, "text": "1e999"}'
    """

    def finite(token: re.Match[bytes]) -> bytes:
        return b"null" if token[1] and math.isinf(float(token[1])) else token[0]

    return msgspec.Raw(_STRING_OR_NUMBER.sub(finite, value) if _HUGE.search(value) else value)


def _is_too_deep(value: bytes) -> bool:
    if value.count(b"[") + value.count(b"{") <= MAX_DEPTH:
        return False
    brackets = STRING.sub(b"", value).translate(None, _NOT_A_BRACKET)
    return any(depth > MAX_DEPTH for depth in accumulate(1 if b in b"[{" else -1 for b in brackets))


def _name_the_field(error: msgspec.ValidationError) -> str:
    problem, _, place = str(error).replace("`", "").partition(" - at ")
    field = place.partition("$.")[2]
    return f"{field or 'wrong shape'}: {problem[:1].lower()}{problem[1:]}"


def _why_unreadable(value: bytes, error: Exception) -> str:
    if not value.strip():
        return "empty: the record has no content"
    if len(value) > 5 and value.startswith(b"\0\0"):
        schema = int.from_bytes(value[1:5], "big")
        return f"not JSON: this is Schema Registry's wire format (schema {schema}); send plain JSON"
    if isinstance(error, RecursionError):
        return f"nested too deeply: the limit is {MAX_DEPTH} levels"
    if isinstance(error, UnicodeDecodeError):
        return f"not UTF-8: {error.reason} at byte {error.start}"
    if value.startswith(codecs.BOM_UTF8):
        return "not JSON: it starts with a byte-order mark"
    if _HALF_A_PAIR.search(value):
        return "not JSON: a \\u escape holds half of a surrogate pair"
    if word := re.search(rb"\b(NaN|Infinity)\b", STRING.sub(b"", value)):
        return f"not JSON: JSON has no {word[1].decode()}; write null for a missing number"
    return f"not JSON: {str(error).removeprefix('JSON is malformed: ')}"
