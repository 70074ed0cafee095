"""Records from a file or standard input: JSON Lines, a JSON array, CSV or TSV, plain or gzipped."""

import codecs
import gzip
import re
import sys
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.events import json_files, tables
from askance.events.record import MAX_RECORD_BYTES, Record, too_large

CHUNK_BYTES = 64 * 1024

Reject = Callable[[int, str], None]
"""Told the number of a line that holds no record, and the cause."""

_ARRAY = re.compile(rb"\s*\[\s*[{\]]")
_OBJECT = re.compile(rb'\s*\{\s*"')
_JSON_LINE = re.compile(rb"(?m)^\{.*\}[ \t]*$")
_LONE_BRACKET = re.compile(rb"(?m)^[\[{][ \t]*$")
_NOT_TEXT = {
    b"\xff\xfe": "UTF-16",
    b"\xfe\xff": "UTF-16",
    b"PK\x03\x04": "a zip archive or a spreadsheet",
    b"PAR1": "Parquet",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\xfd7zXZ": "compressed with xz",
    b"BZh9": "compressed with bzip2",
}


def display_name(path: Path | str) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == "-" else str(path)


def read_batches(
    path: Path | str,
    reject: Reject,
    fields: Collection[str] = (),
    progress: Callable[[int], None] = lambda _: None,
) -> Iterator[list[Record]]:
    """Stream a file, or `-`, as records whose value is JSON and whose offset is their line.

    A batch is what could be read without waiting, so a pipe is followed live. A line of JSON Lines is
    passed on unchecked. `fields` are the paths that the caller will read: a table's header is found by
    them, and matches them in any letter case. `progress` is told the size of each stretch read, as stored.
    Raises `AskanceError` if the file as a whole cannot be read.
    """
    try:
        with ExitStack() as stack:
            stored = sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            name = str(path).lower().removesuffix(".gz")
            for batch in _parse(_chunks(stored, progress), name, reject, fields):
                yield _within_limit(batch, reject)
    except (OSError, EOFError, zlib.error, AskanceError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AskanceError(f"Cannot read {display_name(path)}: {cause}") from None


def _within_limit(batch: list[Record], reject: Reject) -> list[Record]:
    kept = []
    for record in batch:
        if len(record.value or b"") > MAX_RECORD_BYTES:
            reject(record.offset, str(too_large()))
        else:
            kept.append(record)
    return kept


def _chunks(stored: Any, progress: Callable[[int], None]) -> Iterator[bytes]:
    stream = gzip.GzipFile(fileobj=stored) if stored.peek(1).startswith(b"\x1f") else stored
    has_position, position = stored.seekable(), 0
    for chunk in iter(partial(stream.read1, CHUNK_BYTES), b""):
        yield chunk
        reached = stored.tell() if has_position else position + len(chunk)
        progress(reached - position)
        position = reached


def _parse(
    chunks: Iterator[bytes], name: str, reject: Reject, fields: Collection[str]
) -> Iterator[list[Record]]:
    head = _head(chunks)
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise AskanceError(f"it is {what}. Save it as JSON Lines or CSV in UTF-8, plain or gzipped")
    chunks = chain([head], chunks)
    head = head.replace(b"\r", b"\n")
    is_named_json = name.endswith((".json", ".jsonl", ".ndjson"))
    is_named_table = name.endswith((".csv", ".tsv"))
    has_json_line = _JSON_LINE.search(head)
    if _ARRAY.match(head) or (_LONE_BRACKET.search(head) and not has_json_line and not is_named_table):
        return json_files.read_documents(chunks)
    if is_named_json or _OBJECT.match(head) or (has_json_line and not is_named_table):
        return json_files.read_lines(chunks, reject)
    if name.endswith(".toml"):
        raise AskanceError("it is TOML, as a config or a rule file is. Records are JSON Lines, JSON or CSV")
    return tables.read_table(chunks, reject, fields)


def _head(chunks: Iterator[bytes]) -> bytes:
    """Enough of the start to tell the format by, without its byte-order mark."""
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= CHUNK_BYTES or re.search(rb"\w[^\r\n]*[\r\n]", head[-200:]):
            break
    return head.removeprefix(codecs.BOM_UTF8)
