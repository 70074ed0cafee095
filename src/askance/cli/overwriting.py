"""Keeps a command's output from replacing a file of another kind."""

import re
from pathlib import Path

from askance.errors import AskanceError

HEAD_BYTES = 1000


def check_replaceable(path: Path, option: str, kind: str, mark: bytes) -> None:
    """Raise `AskanceError` unless the file is absent, is empty, or has the pattern `mark` near its start.

    The shell turns `--out runs/*.jsonl` into a request to write over the first run.
    """
    try:
        if not path.is_file():
            return
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError as error:
        raise AskanceError(f"Cannot write {path}: {error.strerror}.") from None
    if head and not re.search(mark, head):
        raise AskanceError(f"{path} is there already, and is no {kind}. Give {option} another name.")
