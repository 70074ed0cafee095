"""Gathers the runs that `learn` and `compare` work on."""

from collections.abc import Iterable
from pathlib import Path

from askance.cli.reading import Reading
from askance.cli.terminal import complain
from askance.errors import BadRecord
from askance.events.decoder import make_decoder
from askance.events.event import Event
from askance.events.record import Record
from askance.events.unseen import UnseenFields
from askance.settings import Settings
from askance.stages.scorer.recordings import Recordings


def record_files(recordings: Recordings, files: Iterable[Path], reading: Reading, settings: Settings) -> None:
    """A run ends with its file, so two files may use the same name for different runs."""
    decode, unseen = make_decoder(settings.events), UnseenFields(settings.events, limit=None)

    def read(record: Record) -> Event:
        if unseen.looking:
            unseen.look(record.value)
        return decode(None, record.value)

    for file in files:
        for event in reading.each(file, read):
            recordings.add(event)
        recordings.end_all()
    for finding in unseen.findings():
        complain(finding)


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
