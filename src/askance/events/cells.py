"""What the text of a table's cell would have been in JSON."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial

import msgspec

from askance.errors import BadRecord
from askance.events.values import parse_numeral

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
    **dict.fromkeys(["", "null", "NULL", "nan", "NaN"]),
}
_DECIMAL = re.compile(r"-?[0-9]+([.,])[0-9]+(?:[eE][-+][0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED_BY_POINTS = re.compile(r"-?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?")


def cell_reader(delimiter: str, first_lines: Iterable[str]) -> Callable[[str], object]:
    """Reads numbers as the first lines write them. Raises `BadRecord` for one that could be either of two.

    >>> cell_reader(";", ["a;2,5"])("1.200"), cell_reader(";", ["a;2.5"])("1.200")
    (1200, 1.2)
    """
    cells = (cell.strip('" \r\n') for line in first_lines for cell in line.split(delimiter))
    decimals = (_DECIMAL.fullmatch(cell) for cell in cells if not _MAYBE_THOUSANDS.fullmatch(cell))
    marks = {decimal[1] for decimal in decimals if decimal}
    read = partial(_value, delimiter, marks.pop() if len(marks) == 1 else None)
    remembered = lru_cache(maxsize=4096)(read)
    return lambda cell: remembered(cell) if len(cell) < 100 else read(cell)


def _value(delimiter: str, decimal_mark: str | None, cell: str) -> object:
    text = cell.strip()
    if text in _WORDS:
        return _WORDS[text]
    numeral = text if delimiter == "," else _with_point(text, delimiter, decimal_mark)
    if (number := parse_numeral(numeral)) is not None:
        return number
    if text[0] in "[{":
        with suppress(ValueError, RecursionError):
            return msgspec.json.decode(text)
    return text


def _with_point(text: str, delimiter: str, decimal_mark: str | None) -> str:
    """Spreadsheets separate cells with semicolons where commas are decimal and points group thousands."""
    if decimal_mark == "," and _GROUPED_BY_POINTS.fullmatch(text):
        return text.replace(".", "").replace(",", ".")
    if not _MAYBE_THOUSANDS.fullmatch(text):
        return text.replace(",", ".") if _DECIMAL.fullmatch(text) else text
    if "," in text:  # Left as text, a mapping will ask what it means.
        return text.replace(",", ".") if delimiter == ";" and decimal_mark != "." else text
    if delimiter == ";" and decimal_mark is None:
        raise BadRecord(
            f"{text} could be {text.replace('.', '')} or a decimal, and the file's first lines do not tell. "
            "Save it with commas between the cells, and no thousands separator"
        )
    return text
