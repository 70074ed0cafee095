"""`[events]`: where each part of an event sits in the user's own JSON."""

from functools import partial
from typing import Annotated, Final, Literal, Self
from unicodedata import normalize

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, model_validator

from askance.settings.paths import parse_path
from askance.settings.section import Section

MAX_NAME_LENGTH: Final = 1_000
"""Characters in a sim, a pattern, a case, an id or a property's name."""
MAX_PROPERTIES = 256
"""Property values in one event."""

PARTS = ("sim", "kind", "pattern", "tick", "case", "id")


def _checked(path: str) -> str:
    parse_path(path)
    return path


Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH)]
FieldPath = Annotated[str, AfterValidator(_checked)]
PatternName = Annotated[Name, AfterValidator(partial(normalize, "NFC"))]
"""With its accents encoded as the decoder leaves them."""


class Source(Section):
    """Where a value comes from: `"a.path"`, `["several", "paths"]` or `{ value = "a constant" }`."""

    path: tuple[FieldPath, ...] = ()
    value: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, given: object) -> object:
        if isinstance(given, BaseModel):
            return given
        if isinstance(given, str | list | tuple):
            given = {"path": given}
        if not isinstance(given, dict):
            raise ValueError('give a path in quotes, a list of paths, or { value = "a constant" }')
        return given | {"path": [given["path"]]} if isinstance(given.get("path"), str) else given

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if bool(self.path) == (self.value is not None):
            raise ValueError("give either a path or a value")
        return self

    @property
    def has_set(self) -> bool:
        return any(... in parse_path(path) for path in self.path)

    def described(self) -> dict[str, object]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


class PropertySource(Source):
    read_as: Literal["number", "category"] | None = Field(None, alias="as")

    @model_validator(mode="after")
    def _a_number_is_one_field(self) -> Self:
        if self.read_as == "number" and self.has_set:
            raise ValueError("a path with [] gives a category; pick one number with [0]")
        return self


class EventSettings(Section):
    sim: Source | None = None
    kind: Source | None = None
    pattern: Source | None = None
    tick: Source | None = None
    case: Source | None = None
    id: Source | None = None
    properties: dict[Name, PropertySource] = Field({}, max_length=MAX_PROPERTIES)
    ends_on: tuple[PatternName, ...] = ()
    """Patterns that are scored and then end their run."""
    repartition: bool = False
    """Re-key the topic by sim before scoring it."""

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.tick and (not self.tick.path or self.tick.has_set):
            raise ValueError("tick must be the path of one number or time")
        if self.is_mapped and self.pattern is None:
            raise ValueError(
                "pattern is not set. Once any field is mapped, only mapped fields are read: "
                'add pattern = "the field that says what happened"'
            )
        return self

    @property
    def is_mapped(self) -> bool:
        """False for the envelope, where only a constant `sim` may be set."""
        return any(name != "sim" or source.path for name, source in self.sources().items())

    def sources(self) -> dict[str, Source]:
        """Everything that is mapped, by its name under `[events]`."""
        parts = {part: source for part in PARTS if (source := getattr(self, part))}
        return parts | {f"properties.{name}": source for name, source in self.properties.items()}

    def paths(self) -> list[str]:
        """Each path that is read from an event, once."""
        if not self.is_mapped:
            return [*PARTS, "properties"]
        return list(dict.fromkeys(path for source in self.sources().values() for path in source.path))

    def identity(self) -> dict[str, object]:
        """The settings that give counts their meaning, by name and as JSON values.

        Two ways to write the same mapping give equal results. `id` only labels outputs, so it is left out.
        """
        parts = {part: getattr(self, part) for part in PARTS if part != "id"}
        properties = {name: self.properties[name].described() for name in sorted(self.properties)}
        return {
            **{f"events.{part}": source and source.described() for part, source in parts.items()},
            "events.properties": properties,
            "events.ends_on": sorted(set(self.ends_on)),
        }
