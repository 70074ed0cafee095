"""Everything that is watched about one pattern's events, apart from their rate."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import asinh
from typing import Final

from askance.scoring.categories import Property, shared
from askance.scoring.change.amounts import Amounts
from askance.scoring.change.aspects import NUMBER, PRESENCE, TRANSITION, VALUE
from askance.scoring.change.chart import Chart, Look
from askance.scoring.change.shares import Shares
from askance.scoring.change.subject import NUMERIC, Subject

MAX_NAMES: Final = 256
"""Properties of each sort that are watched for one pattern. Later ones are not."""

Gauge = Shares | Amounts


@dataclass(slots=True)
class Gauges:
    previous: Shares = field(default_factory=Shares)
    """The pattern before this one in its case. A case's first event is no trial, as those dwindle."""
    names: Shares = field(default_factory=Shares)
    """Which properties the events have. Its trials count this pattern's events."""
    values: dict[str, Shares] = field(default_factory=dict)
    numbers: dict[str, Amounts] = field(default_factory=dict)

    def add(self, name: str | None, value: Property) -> None:
        """Count one property of an event or, with no name, the pattern that came before it."""
        if name is not None and not isinstance(value, str) and not isinstance(value, list):
            # asinh is a logarithm that also takes zero and negative numbers.
            (self.numbers.get(name) or self._new_numbers(name)).fresh.append(asinh(value))
            return
        shares = self.previous if name is None else self.values.get(name) or self._new_values(name)
        shares.fresh_trials += 1
        fresh = shares.fresh
        if isinstance(value, str):
            fresh[value] = fresh.get(value, 0) + 1
        elif isinstance(value, list):
            for item in value:
                fresh[item] = fresh.get(item, 0) + 1

    def look(self, pattern: str, events: int, known: "Gauges", look: Look) -> None:
        """Judge what was added for so many events, and then make it part of the past."""
        present, self.names.fresh_trials = self.names.fresh, events
        for name, shares in self.values.items():
            if shares.fresh_trials:
                present[name] = shares.fresh_trials
                shares.look(VALUE, pattern, name, known.values.get(name), look)
        for name, amounts in self.numbers.items():
            if amounts.fresh:
                present[shared(name + NUMERIC)] = len(amounts.fresh)
                amounts.look(NUMBER, known.numbers.get(name), look)
        self.names.look(PRESENCE, pattern, None, known.names, look)
        if self.previous.fresh_trials:
            self.previous.look(TRANSITION, pattern, None, known.previous, look)

    def listed(self, pattern: str) -> Iterator[tuple[Subject, Gauge]]:
        yield Subject("transition", pattern), self.previous
        yield Subject("presence", pattern), self.names
        for name, shares in self.values.items():
            yield Subject("value", pattern, name), shares
        for name, amounts in self.numbers.items():
            yield Subject("number", pattern, name), amounts

    def chart(self, subject: Subject) -> Chart | None:
        name, value = subject.property or "", subject.value or ""
        match subject.aspect:
            case "transition":
                return self.previous.charts.get(value)
            case "presence":
                return self.names.charts.get(name + value)
            case "value":
                return self.values[name].charts.get(value) if name in self.values else None
        return self.numbers[name].chart if name in self.numbers else None

    def size(self) -> int:
        return 2 + len(self.values) + len(self.numbers)

    def is_full(self) -> bool:
        return MAX_NAMES in (len(self.values), len(self.numbers))

    def _new_values(self, name: str) -> Shares:
        return self.values.setdefault(name, Shares()) if len(self.values) < MAX_NAMES else Shares()

    def _new_numbers(self, name: str) -> Amounts:
        return self.numbers.setdefault(name, Amounts()) if len(self.numbers) < MAX_NAMES else Amounts()
