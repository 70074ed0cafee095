"""Keeps a closed pipe or a full disk from passing for a command's verdict, as exit code 1 would."""

import io
import os
import sys
from typing import Any, TextIO

from askance.errors import AskanceError


class _Outlet(io.FileIO):
    """Drops what cannot be written."""

    reader_left = False

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self._failed(error)
            return len(data)

    def _failed(self, error: OSError) -> None:
        self.reader_left = isinstance(error, BrokenPipeError)


class _Results(_Outlet):
    """Raises `AskanceError` once, if results are lost that somebody wanted."""

    def _failed(self, error: OSError) -> None:
        super()._failed(error)
        if not self.reader_left:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # Python flushes again at exit.
            raise AskanceError(f"Cannot write the output: {error.strerror}") from None


def guard_streams() -> None:
    """From now on a command whose reader leaves, as `head` does, finishes its job with its own exit code."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # The shell closed it.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    sys.stdout, sys.stderr = _guarded(sys.stdout, _Results), _guarded(sys.stderr, _Outlet)


def stop_if_unread() -> None:
    """For output that may go on for ever: exit with 0 if its reader has left."""
    raw = getattr(sys.stdout.buffer, "raw", None)
    if isinstance(raw, _Outlet) and raw.reader_left:
        raise SystemExit(0)


def _guarded(stream: TextIO, outlet: type[_Outlet]) -> TextIO:
    if stream.isatty():
        return stream
    buffer = io.BufferedWriter(outlet(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=True)
