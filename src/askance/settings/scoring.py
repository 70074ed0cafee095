"""`[scoring]`: windows, baselines, and what counts as a highlight or an alert."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from askance.settings.events import PatternName
from askance.settings.section import Section

DEFAULT_WINDOW_EVENTS = 100

AlertKind = Literal["surge", "silence", "shift", "novel", "stalled", "differs"]


class MuteSettings(Section):
    """Silences the alerts that agree with it in every field that it gives."""

    pattern: PatternName | None = None
    property: str | None = None
    kind: AlertKind | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.pattern is None and self.property is None and self.kind is None:
            raise ValueError("give a pattern, a property or a kind")
        return self


class ScoringSettings(Section):
    window_events: PositiveInt | None = None
    """A window closes after this many events: 100, unless `window_ticks` is set."""
    window_ticks: PositiveFloat | None = None
    """A window spans this much simulation time."""
    aggregation: Literal["arithmetic_mean", "tf_idf", "geometric_mean", "min"] = "arithmetic_mean"
    pmi_correction: bool = False
    reference: Path | None = None
    """A file from `askance learn`, which each new run starts from."""
    baselines: dict[PatternName, Annotated[float, Field(ge=1e-9, le=1e9)]] = Field({}, max_length=1_024)
    """Expected matches a window, by pattern."""
    half_life_windows: float = Field(10, ge=0)
    """How fast `pattern_bits` forgets. With 0 it never does."""
    highlight_one_in: float = Field(1_000, ge=2, le=1e9)
    mute: tuple[MuteSettings, ...] = ()
    stall_after_seconds: PositiveFloat = 30
    """The least silence that counts as a stall, however brisk the run was."""
    retire_after_seconds: PositiveFloat = 24 * 3600
    """A run that has been silent for this long is ended, and its state freed."""

    @model_validator(mode="after")
    def _one_kind_of_window(self) -> Self:
        if self.window_events and self.window_ticks:
            raise ValueError("set window_events or window_ticks, not both")
        return self

    @property
    def events_a_window(self) -> int | None:
        return None if self.window_ticks else self.window_events or DEFAULT_WINDOW_EVENTS

    def identity(self) -> dict[str, object]:
        """The settings that give counts their meaning, by name."""
        return {"scoring.window_events": self.events_a_window, "scoring.window_ticks": self.window_ticks}
