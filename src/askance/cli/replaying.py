"""Scores a file for `replay` and for `dashboard --replay`."""

from collections.abc import Iterator
from pathlib import Path

from askance.cli.reading import Reading
from askance.stages.replay import Replay
from askance.stages.runner import Cut

RECORDS_A_CUT = 5_000


def replay_file(scorer: Replay, file: Path, reading: Reading) -> Iterator[Cut]:
    """The scorer's cuts. Each event that it refuses is named as a bad line."""
    # A pipe may go quiet at any time, so what came through it is handed on at once.
    records_a_cut = RECORDS_A_CUT if file.is_file() else 1
    for cut in scorer.run(reading.batches(file), records_a_cut):
        for letter in cut.dead_letters:
            reading.reject(letter.record.offset, letter.cause)
        yield cut
