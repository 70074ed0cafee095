"""Takes the sample that `init` proposes a config from."""

from itertools import islice
from pathlib import Path

from askance.cli.reading import Reading
from askance.errors import AskanceError, BadRecord
from askance.events.parsing import parse
from askance.events.projection import leaves, parse_object
from askance.events.proposal import Sampled
from askance.events.record import Record
from askance.settings import Settings
from askance.settings.paths import spell_path

MAX_EVENTS = 20_000
MAX_BYTES = 20 * 2**20


def sample_file(path: Path, reading: Reading) -> list[Sampled]:
    """The first events of a file."""
    sample, size = [], 0
    for event, record in islice(reading.each(path, lambda record: (_sampled(record), record)), MAX_EVENTS):
        sample.append(event)
        if (size := size + len(record.value or b"")) > MAX_BYTES:
            break
    return sample


def sample_topic(settings: Settings, topic: str, reading: Reading) -> tuple[list[Sampled], int]:
    """The last events of a topic, in the order of their timestamps, and how many partitions it has."""
    from askance.cluster.connection import admin_client
    from askance.cluster.reading import read_topic
    from askance.cluster.topics import partition_counts

    with admin_client(settings.kafka) as admin:
        partitions = partition_counts(admin, [topic]).get(topic, 1)
    stamped = []
    for partition, records in read_topic(settings.kafka, topic, last=max(100, MAX_EVENTS // partitions)):
        for record in records:
            try:
                if record.value is not None:
                    stamped.append((record.timestamp, _sampled(record, partition)))
            except BadRecord as error:
                reading.reject_at(f"{topic}, partition {partition}, offset {record.offset}", str(error))
    return [event for _, event in sorted(stamped, key=lambda pair: pair[0])], partitions


def check_sample(sample: list[Sampled], origin: str) -> None:
    """Raise `AskanceError` if no config can be proposed from it."""
    if not sample:
        raise AskanceError(f"There are no events in {origin} to propose a config from.")
    if len(sample) > 1:
        return
    for steps, value in leaves(sample[0].event):
        if type(value) is list and len(value) > 2 and type(value[0]) is dict:
            path = spell_path(steps)
            raise AskanceError(
                f"{origin} is one object. If {path} holds its events, take them out: jq -c '.{path}[]'"
            )


def _sampled(record: Record, partition: int = 0) -> Sampled:
    key = record.key.decode(errors="replace") if record.key else None
    return Sampled(key, parse(record.value or b"", parse_object), partition)
