"""From a record's key and value to an event."""

from collections.abc import Callable
from typing import Final
from unicodedata import normalize

from askance.errors import BadRecord
from askance.events import values
from askance.events.event import Event, Kind
from askance.events.mapping import mapped_reader
from askance.events.unwrapping import read_envelope
from askance.settings.events import EventSettings

DEFAULT_SIM = "default"

_BACKSLASH: Final = 0x5C

Decoder = Callable[[bytes | None, bytes | None], Event]


def make_decoder(settings: EventSettings) -> Decoder:
    """`decode(key, value)`, which returns an event or raises `BadRecord`, whatever the bytes are.

    >>> decode = make_decoder(EventSettings.model_validate({"pattern": ["event", "station"]}))
    >>> event = decode(b"run-1", b'{"event": "start", "station": "weld"}')
    >>> event.sim, event.pattern
    ('run-1', 'start:weld')
    """
    read = mapped_reader(settings) if settings.is_mapped else read_envelope
    fixed_sim = settings.sim and settings.sim.value
    ends_on = frozenset(settings.ends_on)
    match = Kind.MATCH
    if settings.pattern is None:
        no_pattern = "pattern: missing. If your events name it differently, `askance init` can map them"
    else:
        no_pattern = f"{' and '.join(settings.pattern.path)}: missing, so the event has no pattern"

    def decode(key: bytes | None, value: bytes | None) -> Event:
        if value is None:
            if not key:
                raise BadRecord("empty: the record has no value, nor a key to say which run has ended")
            return Event(_sim_of(key), Kind.END)
        event = read(value)
        if _BACKSLASH in value or not value.isascii():
            _compose_accents(event)
        event.sim = fixed_sim or event.sim or _sim_of(key)
        if event.kind is match:
            if not event.pattern:
                raise BadRecord(no_pattern)
            if event.pattern in ends_on:
                event.kind = Kind.LAST_MATCH
        return event

    return decode


def _compose_accents(event: Event) -> None:
    """An accented letter has two encodings, which look alike. The sim stays as it is, to match its key."""
    event.pattern = normalize("NFC", event.pattern)
    if event.case is not None:
        event.case = normalize("NFC", event.case)
    properties = event.properties
    for name, found in properties.items():
        if isinstance(found, str):
            properties[name] = normalize("NFC", found)
        elif isinstance(found, list):
            properties[name] = list(dict.fromkeys([normalize("NFC", item) for item in found]))


def _sim_of(key: bytes | None) -> str:
    try:
        text = key.decode() if key else DEFAULT_SIM
    except UnicodeDecodeError:
        raise BadRecord("key: not UTF-8, and the event names no sim of its own") from None
    values.name(text, "key")  # Checks its length. The key itself stays as it is, to match its partition.
    return text
