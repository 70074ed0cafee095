"""A reference: what healthy runs left behind, as a versioned JSON file."""

from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from askance.errors import AskanceError
from askance.scoring.change.watch import Watch
from askance.scoring.comparison.spread import Spread
from askance.scoring.model import Model
from askance.settings import Settings
from askance.settings.changes import describe_changes
from askance.stages.scorer.layout import MODEL, WATCH

REFERENCE_FORMAT = 1


class Reference(msgspec.Struct):
    """Shared by every run that starts from it, so it is never changed. The default knows nothing."""

    askance_reference: int = REFERENCE_FORMAT
    settings: dict[str, Any] = {}
    runs: int = 0
    events: int = 0
    baselines: dict[str, float] = {}
    """Matches a window."""
    rarities: list[float] = []
    model: Model = msgspec.field(default_factory=Model)
    watch: Watch = msgspec.field(default_factory=Watch)
    spread: Spread = msgspec.field(default_factory=Spread)
    """Of those runs that were seen to their end."""


class _Parsed(Reference):
    """As it is parsed, before `layout` has built the tables."""

    model: Any = None
    watch: Any = None


class Edition(NamedTuple):
    """A reference, with the bytes that it was read from and its checksum."""

    digest: str
    encoded: bytes
    reference: Reference


NO_REFERENCE = Edition("", b"", Reference())


def meaning_of_counts(settings: Settings) -> dict[str, object]:
    """The settings that must be the same where a reference is made and where it is used."""
    mapping = {name: value for name, value in settings.events.identity().items() if name != "events.sim"}
    return mapping | settings.scoring.identity()


def load_reference(path: Path | None, settings: Settings) -> Edition:
    """Raises `AskanceError` unless the reference can be used with these settings."""
    if path is None:
        return NO_REFERENCE
    try:
        edition = parse_reference(path.read_bytes())
    except OSError as error:
        raise AskanceError(f"Cannot read the reference {path}: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise AskanceError(f"{path} is not a reference that `askance learn` made: {error}") from None
    if changes := describe_changes(edition.reference.settings, meaning_of_counts(settings)):
        raise AskanceError(
            f"The reference {path} was made with other settings: {changes}. "
            "Use the config that made it, or run `askance learn` again."
        )
    return edition


def encode_reference(reference: Reference) -> bytes:
    content = msgspec.json.decode(msgspec.json.encode(reference, enc_hook=list))
    return msgspec.json.encode(content | {"checksum": _checksum(content)}) + b"\n"


@lru_cache(maxsize=4)  # So that the tasks of a process share one copy.
def parse_reference(encoded: bytes) -> Edition:
    """Raises `ValueError` unless this is what `encode_reference` gave, white space aside."""
    content = msgspec.json.decode(encoded.decode("utf-8-sig"), type=dict[str, Any])
    if (found := content.get("askance_reference", REFERENCE_FORMAT)) != REFERENCE_FORMAT:
        raise AskanceError(
            f"The reference has format {found}, and this Askance reads format {REFERENCE_FORMAT}. "
            "Upgrade Askance, or run `askance learn` again."
        )
    if (checksum := content.pop("checksum", None)) != _checksum(content):
        raise ValueError("its checksum is missing or wrong")
    model, watch = MODEL.load(content.pop("model")), WATCH.load(content.pop("watch"))
    reference = msgspec.convert(content, _Parsed)
    reference.model, reference.watch = model, watch
    return Edition(checksum, encoded, reference)


def _checksum(content: dict[str, Any]) -> str:
    return sha256(msgspec.json.encode(content)).hexdigest()[:16]
