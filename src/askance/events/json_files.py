"""Splits JSON text into records: one a line, or spread over lines."""

import codecs
import json
import re
from collections.abc import Callable, Iterator

from askance.errors import AskanceError
from askance.events.parsing import STRING
from askance.events.record import MAX_RECORD_BYTES, Record, too_large

_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
_STRING_OR_NAN = re.compile(rb"(%s)|\bNaN\b" % STRING.pattern, re.DOTALL)
_scan = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode  # Only the extent matters here.


def split_lines(chunks: Iterator[bytes]) -> Iterator[list[bytes]]:
    """Whole lines with their ends, be that LF, CRLF or CR. One past the size limit is cut short after it."""
    rest = b""
    for chunk in chunks:
        lines = (rest + chunk).splitlines(keepends=True)
        rest = lines.pop() if lines and not lines[-1].endswith(b"\n") else b""
        if len(rest) > 2 * MAX_RECORD_BYTES:
            rest = rest[: 2 * MAX_RECORD_BYTES] + rest[-1:]  # The last byte may be a CR.
        yield lines
    yield [rest] if rest else []


def read_lines(chunks: Iterator[bytes], reject: Callable[[int, str], None]) -> Iterator[list[Record]]:
    """JSON Lines. Each line stands alone, so a bad one costs nothing but itself."""
    number, longest = 0, MAX_RECORD_BYTES + len(b"\r\n")
    for lines in split_lines(chunks):
        batch = []
        for line in lines:
            number += 1
            if len(line) > longest:
                reject(number, str(too_large()))
            elif value := line.removeprefix(codecs.BOM_UTF8).strip():  # Joined files keep their marks.
                batch.append(Record(None, value, 0, number))
        if batch:
            yield _without_nan(batch) if b"NaN" in b"".join(lines) else batch


def read_documents(chunks: Iterator[bytes]) -> Iterator[list[Record]]:
    """The items of a JSON array, or indented objects one after another, as `jq` writes them.

    After a syntax error nobody can tell where the next record starts, so that raises `AskanceError`.
    """
    text, line, open_arrays = "", 1, 0
    failure: json.JSONDecodeError | None = None
    for more in codecs.iterdecode(chunks, "utf-8", "surrogateescape"):
        text += more
        batch, position, failure = [], 0, None
        while failure is None:
            gap = _BETWEEN_RECORDS.match(text, position)[0]  # type: ignore[index]
            line += gap.count("\n")
            open_arrays += gap.count("[") - gap.count("]")
            position += len(gap)
            try:
                end = _scan(text, position)[1]
            except json.JSONDecodeError as error:
                failure = error
            except RecursionError:
                raise AskanceError(f"line {line}: nested too deeply") from None
            else:
                source = text[position:end]
                value = source.encode("utf-8", "surrogateescape")
                batch.append(Record(None, re.sub(rb"[\r\n]\s*", b"", value), 0, line))
                line += source.count("\n")
                position = end
        if batch:
            yield _without_nan(batch) if "NaN" in text else batch
        failure_line = line + text.count("\n", position, failure.pos)
        if len(text := text[position:]) > 4 * MAX_RECORD_BYTES:
            raise AskanceError(f"line {line} starts a record that is either not JSON or {too_large()}")
    if text and failure:
        raise AskanceError(f"line {failure_line}: not JSON: {failure.msg.removesuffix(' at').lower()}")
    if open_arrays:
        raise AskanceError(f"line {line}: the JSON array is not closed. Is the file complete?")


def _without_nan(batch: list[Record]) -> list[Record]:
    """Python's `json` writes a missing number as NaN, which is no JSON. It means null."""
    for record in batch:
        if record.value and b"NaN" in record.value:
            record.value = _STRING_OR_NAN.sub(lambda match: match[1] or b"null", record.value)
    return batch
