"""Turns an event's properties into categories, which is what count tables hold."""

from math import frexp
from typing import Final, TypeVar

T = TypeVar("T")

Property = str | int | float | list[str]
"""A category, a finite measurement, or several distinct categories under one name."""
Properties = dict[str, Property]

Categories = list[tuple[str, str]]

MAX_SHARED: Final = 65_536
MAX_SHARED_LENGTH: Final = 128

_shared: Final[dict[str, str]] = {}
_bins: Final[dict[int, str]] = {}


def shared(text: str) -> str:
    """One object for equal strings, so that the tables of many runs are small and stay in the cache.

    `sys.intern` would do, but some Python versions never free what it holds.
    """
    if (known := _shared.get(text)) is not None:
        return known
    return remember(_shared, text, text)


def remember(memo: dict[str, T], text: str, found: T) -> T:
    """Keep what was found for a short text, in a memo that starts over when it is full."""
    if len(text) <= MAX_SHARED_LENGTH:
        if len(memo) >= MAX_SHARED:
            memo.clear()
        memo[text] = found
    return found


def categories(properties: Properties) -> Categories:
    """Each (name, category). A number's category is the power of two that it lies in.

    >>> categories({"age": 23, "tags": ["high", "won"], "debt": -0.3})
    [('age', '16..32'), ('tags', 'high'), ('tags', 'won'), ('debt', '-0.5..-0.25')]
    """
    pairs = []
    for name, value in properties.items():
        if isinstance(value, str):
            pairs.append((name, value))
        elif isinstance(value, list):
            for item in value:
                pairs.append((name, item))
        else:
            pairs.append((name, _bin(value)))
    return pairs


def labels(pairs: Categories) -> list[str]:
    return [f"{name}={value}" for name, value in pairs]


def _bin(value: float) -> str:
    if not value:
        return "0"
    exponent = int(value).bit_length() if 1 <= value < 1e18 else frexp(value)[1]  # The same, but quicker.
    if (label := _bins.get(key := 2 * exponent + (value < 0))) is None:
        low = 2.0 ** (exponent - 1)
        label = _bins[key] = f"{-2 * low:g}..{-low:g}" if value < 0 else f"{low:g}..{2 * low:g}"
    return label
