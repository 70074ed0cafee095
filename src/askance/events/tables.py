"""Turns the rows of a CSV or TSV file into JSON records."""

import csv
from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from askance.errors import BadRecord
from askance.events.cells import cell_reader
from askance.events.header import find_header, places
from askance.events.json_files import split_lines
from askance.events.record import MAX_RECORD_BYTES, Record
from askance.settings.paths import Steps

HEAD_LINES = 50
"""The header is looked for in this many lines."""

_LABELS: set[Steps] = {("label",), ("expected_output", "label")}
"""An example's blank label is an answer: that no label is right. So it is kept, as null."""

_encode = msgspec.json.Encoder().encode


def read_table(
    chunks: Iterator[bytes], reject: Callable[[int, str], None], fields: Collection[str]
) -> Iterator[list[Record]]:
    """A record for each row. An empty cell is an absent field, and a column `a.b` is `b` inside `a`."""
    csv.field_size_limit(MAX_RECORD_BYTES)
    at_hand: deque[bytes] = deque()
    lines = _text_lines(chunks, at_hand)
    head = list(islice(lines, HEAD_LINES))
    if not any(line.strip() for line in head):
        return
    delimiter, header_line, names = header = find_header(head, fields)
    columns = places(header, fields)
    read_cell = cell_reader(delimiter, head[header_line:])
    body = chain(head[header_line:], lines)
    rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    batch: list[Record] = []
    while True:
        line = header_line + rows.line_num + 1
        try:
            if (row := next(rows, None)) is None:
                break
            if row != names and (record := _record(columns, row, read_cell)):
                batch.append(Record(None, _encode(record), 0, line))
        except UnicodeEncodeError:
            reject(line, 'not UTF-8. Save the file as "CSV UTF-8"')
        except BadRecord as error:
            reject(line, str(error))
        except csv.Error as error:
            reject(line, f"not CSV: {error}, in lines {line} to {header_line + rows.line_num}")
        if batch and not at_hand:
            yield batch
            batch = []
    if batch:
        yield batch


def _text_lines(chunks: Iterator[bytes], at_hand: deque[bytes]) -> Iterator[str]:
    """`at_hand` holds the lines that can be had without waiting."""
    for lines in split_lines(chunks):
        at_hand += lines
        while at_hand:
            yield at_hand.popleft().decode("utf-8", "surrogateescape")


def _record(columns: list[Steps], row: list[str], read_cell: Callable[[str], object]) -> dict[Any, Any]:
    if not any(map(str.strip, row)):
        return {}
    if len(row) != len(columns) and (any(columns[len(row) :]) or any(row[len(columns) :])):
        raise BadRecord(f"the row has {len(row)} cells, and the header has {len(columns)}")
    record: dict[Any, Any] = {}
    for column, cell in zip(columns, row, strict=False):
        if column and ((value := read_cell(cell)) is not None or column in _LABELS):
            holder = record
            for step in column[:-1]:
                holder = holder.setdefault(step, {})
            holder[column[-1]] = value
    return record
