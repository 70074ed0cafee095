"""Reads files for a command: shows progress, names each bad line, and carries on."""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import typer

from askance.cli.terminal import complain, plain
from askance.errors import BadRecord
from askance.events import files
from askance.events.record import Record

MAX_NAMED_LINES = 100
BAR_DELAY_SECONDS = 0.5

T = TypeVar("T")


class Reading:
    """A context manager around all of a command's work. At the end it says how many lines were bad.

    If any was, it exits with 1, unless the command is exiting with a code of its own.
    `fields` are the paths that the command reads, by which a CSV file's header is found and spelt.
    """

    def __init__(self, fields: Collection[str] = ()) -> None:
        self.bad_lines = 0
        self._fields = fields
        self._file = ""
        self._bars = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._bars.close()
        if self.bad_lines and failure in (None, typer.Exit):
            unnamed = f"; the first {MAX_NAMED_LINES} are named" if self.bad_lines > MAX_NAMED_LINES else ""
            complain(f"skipped {self.bad_lines:,} bad record{'s' * (self.bad_lines > 1)}{unnamed}")
            if failure is None:
                raise typer.Exit(1)

    def batches(self, path: Path) -> Iterator[list[Record]]:
        """A file's records, a few hundred at a time."""
        self._file = files.display_name(path)
        with self._bars:
            yield from files.read_batches(path, self.reject, self._fields, self._progress(path))

    def each(self, path: Path, use: Callable[[Record], T]) -> Iterator[T]:
        """What `use` makes of each record. Those for which it raises `BadRecord` are rejected."""
        for batch in self.batches(path):
            for record in batch:
                try:
                    result = use(record)
                except BadRecord as error:
                    self.reject(record.offset, str(error))
                else:
                    yield result

    def reject(self, line: int, cause: str) -> None:
        """Name a bad line of the file that was last opened."""
        self.reject_at(f"{self._file}, line {line}", cause)

    def reject_at(self, place: str, cause: str) -> None:
        """Name a bad record that is not from a file."""
        self.bad_lines += 1
        if self.bad_lines <= MAX_NAMED_LINES:
            complain(plain(f"{place}: {cause}"))

    def _progress(self, path: Path) -> Callable[[int], None]:
        """A bar on a terminal, once the file has proved slow enough to need one."""
        shown_after = time.monotonic() + BAR_DELAY_SECONDS if sys.stderr.isatty() else float("inf")
        done, show = 0, None

        def advance(size: int) -> None:
            nonlocal done, show
            done += size
            if show is None and time.monotonic() > shown_after:
                show = self._start_bar(path.stat().st_size if path.is_file() else None)
            if show:
                show(completed=done)

        return advance

    def _start_bar(self, total: int | None) -> Callable[..., None]:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.DownloadColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        )
        self._bars.enter_context(bar)
        return partial(bar.update, bar.add_task(plain(self._file), total=total))
