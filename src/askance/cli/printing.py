"""Prints records as they come: a table on a terminal, and JSON Lines anywhere else."""

import json
import re
import sys
from collections.abc import Callable, Sequence

import msgspec

from askance.cli.streams import stop_if_unread

Print = Callable[[Sequence[bytes]], None]

# JSON allows these as they are: white space between values, and DEL and the C1 controls in strings.
_RAW_CONTROLS = re.compile(rb"[\x00-\x1f\x7f]|\xc2[\x80-\x9f]")
_C0_AND_DEL = bytes([*range(0x20), 0x7F])


def printer(output: str) -> Print:
    """A function that prints encoded JSON records of one output, such as "scores", and flushes.

    When the reader leaves, as `head` does, the command ends quietly with 0.
    """
    if sys.stdout.isatty():
        from askance.cli.table import StreamingTable

        return StreamingTable(output).print
    return _print_lines


def print_json(value: object) -> None:
    """A command's one result, for `--json`: in ASCII, so that it is inert on a terminal too."""
    print(json.dumps(msgspec.json.decode(msgspec.json.encode(value)), separators=(",", ":")))


def _print_lines(records: Sequence[bytes]) -> None:
    if not records:
        return
    lines = b"\n".join(records)
    controls = len(lines) - len(lines.translate(None, _C0_AND_DEL))
    if controls >= len(records) or b"\xc2" in lines:
        lines = b"\n".join([_RAW_CONTROLS.sub(_escape, record) for record in records])
    sys.stdout.buffer.write(lines + b"\n")
    sys.stdout.buffer.flush()
    stop_if_unread()


def _escape(control: re.Match[bytes]) -> bytes:
    return b" " if control[0].isspace() else b"\\u%04x" % control[0][-1]
