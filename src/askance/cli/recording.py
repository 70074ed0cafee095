"""Gathers the runs that `learn` and `compare` work on."""

import os
from collections.abc import Sequence
from pathlib import Path

from askance.cli.reading import Reading
from askance.cli.terminal import complain
from askance.errors import AskanceError, BadRecord
from askance.events.decoder import make_decoder
from askance.events.event import Event
from askance.events.files import display_name
from askance.events.record import Record
from askance.events.unseen import UnseenFields
from askance.settings import Settings
from askance.stages.scorer.recordings import Recordings


def record_files(recordings: Recordings, files: Sequence[Path], reading: Reading, settings: Settings) -> None:
    """A run ends with its file, so two files may use the same name for different runs.

    Raises `AskanceError` if a file is named twice, or if one of several has no events, as a crash leaves it.
    """
    _check_distinct(files)
    decode, unseen = make_decoder(settings.events), UnseenFields(settings.events, limit=None)

    def read(record: Record) -> Event:
        if unseen.looking:
            unseen.look(record.value)
        return decode(None, record.value)

    empty = []
    for file in files:
        runs_before = len(recordings.runs)
        for event in reading.each(file, read):
            recordings.add(event)
        recordings.end_all()
        if len(recordings.runs) == runs_before:
            empty.append(display_name(file))
    for finding in unseen.findings():
        complain(finding)
    if empty and recordings.runs:
        raise AskanceError(f"There are no events in {', '.join(empty)}. Run that again, or leave it out.")


def _check_distinct(files: Sequence[Path]) -> None:
    """Copies of a run would make healthy runs seem more alike, or a difference surer, than they are."""
    seen = set()
    for file in files:
        if (place := os.path.realpath(file)) in seen:
            raise AskanceError(f"{display_name(file)} is given twice, and its runs would count twice.")
        seen.add(place)


def record_topic(recordings: Recordings, settings: Settings) -> None:
    from askance.cluster.reading import read_topic
    from askance.stages.agents import source_of

    decode, bad_records = make_decoder(settings.events), 0
    for batch in read_topic(settings.kafka, settings.topic(source_of(settings, "scorer"))):
        for record in batch.records:
            try:
                recordings.add(decode(record.key, record.value))
            except BadRecord:
                bad_records += 1
    if bad_records:
        complain(f"left out {bad_records:,} bad records; the scorer's dead letters give their causes")
