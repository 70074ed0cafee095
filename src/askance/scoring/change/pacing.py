"""Watches the two things that are measured against time: events a tick, and configured baselines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import e, exp, log, log2

from askance.scoring.change.amounts import Amounts
from askance.scoring.change.aspects import BASELINE, TEMPO
from askance.scoring.change.chart import STEP_EVENTS, Chart, Look, Records

LULL_EVENTS = 5 * STEP_EVENTS
"""When the clock runs on for as long as this many events should take, tempo is read without them."""
FROZEN_WAITS = 10
"""A clock that stands still this many times longer than it ever did is frozen, as in a livelock."""
LEAST_READINGS = 10
WAIT_KEPT = 0.999


@dataclass(slots=True)
class Tempo:
    """The logarithm of events a tick, read at each step in which the clock has moved on."""

    amounts: Amounts = field(default_factory=Amounts)
    tick: float | None = None
    events: int = 0
    longest_wait: float = 0.0
    """The most events that have lately come before the clock moved on."""

    def look(self, tick: float | None, known: "Tempo", look: Look) -> None:
        if tick is None:
            return
        waited = look.now - self.events
        if tick == self.tick:
            self._look_at_frozen_clock(waited, known, look)
            return
        if self.tick is not None and tick > self.tick:
            self.amounts.fresh.append(log(max(waited, 0.5)) - log(tick - self.tick))
            self.amounts.look(TEMPO, known.amounts, look)
            self.longest_wait = max(float(waited), self.longest_wait * WAIT_KEPT)
        self.tick, self.events = tick, look.now

    def _look_at_frozen_clock(self, waited: int, known: "Tempo", look: Look) -> None:
        """Read tempo as if the clock had just made a usual move. It is at least that high."""
        usual = known if known.amounts.count else self
        wait = max(usual.longest_wait, STEP_EVENTS)
        if usual.amounts.count >= LEAST_READINGS and waited >= FROZEN_WAITS * wait:
            self.amounts.fresh.append(usual.amounts.mean + log(waited / wait))
            self.amounts.look(TEMPO, known.amounts, look)

    def is_in_lull(self, tick: float, known: "Tempo") -> bool:
        usual = known.amounts if known.amounts.count else self.amounts
        if self.tick is None or not usual.count:
            return False
        return abs(tick - self.tick) >= LULL_EVENTS * exp(-usual.mean)


@dataclass(slots=True)
class Baselines:
    """Holds each window's counts against the configured ones, as Poisson counts."""

    charts: dict[str, Chart] = field(default_factory=dict)
    records: dict[str, Records] = field(default_factory=dict)

    def look(
        self, counts: Mapping[str, int], windows: float, baselines: Mapping[str, float], look: Look
    ) -> None:
        self.charts = {pattern: self.charts.get(pattern) or Chart(look.now) for pattern in baselines}
        for pattern, chart in self.charts.items():
            count, expected = counts.get(pattern, 0), baselines[pattern] * windows
            for index, suspicion in enumerate(BASELINE.suspicions):
                bits = count * suspicion.size - expected * (2**suspicion.size - 1) * log2(e)
                # One window is no lasting change, and one stray tick can stand for a thousand of them.
                bits = min(bits, suspicion.floor_bits / 2)
                if bits > 0 or chart.is_stirred(index):
                    records = self.records.setdefault(pattern, [0.0] * len(BASELINE.suspicions))
                    reading = (count, expected, windows)
                    level = chart.add(index, suspicion, bits, reading, records[index], look, True)
                    records[index] = max(records[index], level)
            chart.looked_at = look.now
