"""What `Emitter` and `Monitor` share, so that a simulation can be given either."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any

from pydantic import ValidationError

from askance.api.encoding import encode
from askance.errors import AskanceError
from askance.events import values
from askance.settings import Settings, load_settings
from askance.settings.mistakes import explain

Config = str | PathLike[str] | Mapping[str, Any] | Settings | None
"""A config file, or its content as a dict. `None` is askance.toml, if there is one."""


class EventSink(ABC):
    """Takes the events of a run. A bad event raises `BadRecord` at once, and harms nothing."""

    def __init__(self, sim: str | int | None, config: Config) -> None:
        if isinstance(sim, Mapping | Settings):
            raise AskanceError("The first argument names the run. Pass the config as config=…")
        self.settings = _settings(config)
        self.sim = f"run-{secrets.token_hex(4)}" if sim is None else str(sim)
        values.name(self.sim, "sim")
        self._key = self.sim.encode()
        self._is_mapped = self.settings.events.is_mapped

    def emit(
        self,
        pattern: object,
        *,
        tick: object = None,
        case: object = None,
        id: object = None,
        properties: Mapping[str, object] | None = None,
        **more_properties: object,
    ) -> None:
        """One event, such as `emit("eat", tick=12, case=wolf.unique_id, energy=4.5)`."""
        if properties:
            more_properties.update(properties)
        self._send_envelope(
            {
                "sim": self.sim,
                "tick": tick,
                "pattern": pattern,
                "case": case,
                "id": id,
                "properties": more_properties,
            }
        )

    def tick(self, tick: object) -> None:
        """Move the clock, so that windows close even while nothing happens."""
        self._send_envelope({"sim": self.sim, "tick": tick, "kind": "tick"})

    def send(self, event: Mapping[str, Any]) -> None:
        """One event in the shape that the config reads. It belongs to this run unless it names another."""
        self._take(encode(event))

    def _send_envelope(self, envelope: dict[str, object]) -> None:
        if self._is_mapped:
            raise AskanceError(
                "The config maps your own fields under [events], so it would not read this event. "
                "Pass your own events to send(), or use a config without a mapping."
            )
        self._take(encode(envelope))

    @abstractmethod
    def _take(self, value: bytes) -> None: ...


def _settings(config: Config) -> Settings:
    if isinstance(config, Settings):
        return config
    if not isinstance(config, Mapping):
        return load_settings(None if config is None else fspath(config))
    try:
        return Settings.model_validate(config)
    except ValidationError as error:
        raise AskanceError(explain(error, "config", {})) from None
