"""Keeps a command's output from replacing a file of another kind."""

import os
import re
from pathlib import Path

from askance.errors import AskanceError

HEAD_BYTES = 1000


def check_replaceable(path: Path, option: str, kind: str, mark: bytes) -> None:
    """Raise `AskanceError` unless the file may be written, and is new, empty or has `mark` near its start.

    The shell turns `--out runs/*.jsonl` into a request to write over the first run. A reference is renamed
    into place, which would replace a device or a read-only file too.
    """
    if str(path) == "-":
        raise AskanceError(f"{option} cannot print the {kind}. Give it a file's name.")
    try:
        if not path.parent.is_dir():
            raise AskanceError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not path.exists():
            return
        if not path.is_file():
            what = "a folder" if path.is_dir() else "no ordinary file"
            raise AskanceError(f"{path} is {what}. Give {option} a file's name.")
        if not os.access(path, os.W_OK):
            raise AskanceError(f"Cannot write {path}: it is read-only.")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError as error:
        raise AskanceError(f"Cannot write {path}: {error.strerror}.") from None
    if head and not re.search(mark, head):
        raise AskanceError(f"{path} is there already, and is no {kind}. Give {option} another name.")
