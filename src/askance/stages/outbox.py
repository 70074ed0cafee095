"""Where a stage puts its output records."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

import msgspec

from askance.settings.kafka import Role

MAX_OUTPUT_BYTES: Final = 1_000_000
"""Kafka's default limit for a batch, less its overhead."""

Message = tuple[bytes | None, bytes | None]
"""A key and a value."""

_encode: Final = msgspec.json.Encoder().encode


class OutputTooLarge(Exception):
    """Not a `BadRecord`: by now the stage has changed its state, so it has to be rolled back."""


class Outbox:
    """Collects encoded records for the outputs that somebody wants, and drops the rest."""

    def __init__(self, wanted: Iterable[Role], max_bytes: int = MAX_OUTPUT_BYTES) -> None:
        self._max_bytes = max_bytes
        self.messages: dict[Role, list[Message]] = {output: [] for output in wanted}
        self.caps_reached: Counter[str] = Counter()
        """How often each bound on the state had to act. The runtime logs these and counts them."""

    def wants(self, output: Role) -> bool:
        """Lets a stage skip the work of building a record that nobody reads."""
        return output in self.messages

    def emit(self, output: Role, key: bytes | None, record: object) -> None:
        """Encode a record as JSON now, so the stage is free to change it afterwards."""
        if (messages := self.messages.get(output)) is not None:
            value = _encode(record)
            if (size := len(value) + len(key or b"")) > self._max_bytes:
                raise OutputTooLarge(f"its record for {output} would be {size:,} bytes")
            messages.append((key, value))

    def forward(self, output: Role, key: bytes, value: bytes | None) -> None:
        """Pass an input record's value on as it came."""
        self.messages[output].append((key, value))

    def take(self) -> dict[Role, list[Message]]:
        """Hand over everything emitted so far."""
        taken, self.messages = self.messages, {output: [] for output in self.messages}
        return taken
