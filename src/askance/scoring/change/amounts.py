"""Watches the mean of a measurement, on a scale where a doubling is the same step at any size."""

from dataclasses import dataclass, field
from math import dist, e, fsum, log2, sqrt
from typing import Final

from askance.scoring.change.aspects import Plan
from askance.scoring.change.chart import Chart, Look, Records

FAR_DEVIATIONS: Final = 4
"""A value counts as no farther out than this, so that one alone is never a lasting change."""
FAR_WHEN_LEARNING: Final = 2.0
"""What is learned is held in less tightly, or a measurement that was constant could never vary."""
STICKY: Final = 2

_BITS_A_NAT: Final = log2(e)


@dataclass(slots=True)
class Amounts:
    """What is usual comes from `known`, a reference's amounts, or else from the run's own past."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0
    """The sum of squared distances from the mean."""
    steps: float = 0.0
    """The sum of squared distances from one value to the next."""
    swings: float = 0.0
    """The part of `squares` that lies between looks, and not within them."""
    looks: int = 0
    records: Records = field(default_factory=list)
    deviation: float = 1.0
    stickiness: float = 1.0
    last: float = 0.0
    fresh: list[float] = field(default_factory=list)
    chart: Chart | None = None

    def look(self, plan: Plan, known: "Amounts | None", look: Look) -> None:
        """Judge the fresh values, and then add them to the past."""
        to_chart, to_alert = (10, 20) if plan.aspect == "tempo" else (20, 50)
        usual = known if known and known.count >= to_chart else self
        if usual.count >= to_chart:
            alerting = look.alerting and usual.count >= to_alert
            # A change that is being learned widens the spread, and would hide behind it. What was
            # sticky to begin with gets no such protection, since long spells are in its nature.
            if not (alerting and self.stickiness < STICKY and self._is_suspect()):
                self.deviation, self.stickiness = usual._deviation(plan), usual._stickiness()
            self._chart(plan, usual, look, alerting)
            if look.forgetting:
                self.fresh = _held(
                    self.fresh, self.mean, max(FAR_DEVIATIONS * self.deviation, FAR_WHEN_LEARNING)
                )
        self._absorb()
        if look.forgetting and self.count > plan.memory:
            self.count, self.squares, self.steps = self.count // 2, self.squares / 2, self.steps / 2
            self.looks, self.swings = self.looks // 2, self.swings / 2

    def _is_suspect(self) -> bool:
        excursions = self.chart.excursions if self.chart else None
        return any(
            each.level > each.floor / 4 and each.episode is None for each in (excursions or {}).values()
        )

    def _absorb(self) -> None:
        if not (values := self.fresh):
            return
        count, mean = len(values), fsum(values) / len(values)
        total, gap = self.count + count, mean - self.mean
        swing = gap * gap * count * self.count / total
        self.squares += dist(values, [mean] * count) ** 2 + swing
        self.swings, self.looks = self.swings + swing, self.looks + 1
        self.steps += dist(values, [self.last if self.count else values[0], *values[:-1]]) ** 2
        self.count, self.mean, self.last, self.fresh = total, self.mean + gap * count / total, values[-1], []

    def _deviation(self, plan: Plan) -> float:
        """The standard deviation, but at least a change that could matter: 1%, or 10% in tempo."""
        least = 0.1 if plan.aspect == "tempo" else 0.01 * min(1.0, abs(self.mean)) + 1e-12
        return max(sqrt(self.squares / self.count), least)

    def _stickiness(self) -> float:
        """How many values in a row say as much as one independent value.

        Neighbours show it, as `(1 + r) / (1 - r)`. So do the means of looks, where noise hides a slow tide.
        """
        if not (self.steps and self.squares and self.looks):
            return 1.0
        return max(
            1.0, 4 * self.squares / self.steps - 1, self.swings / self.looks * self.count / self.squares
        )

    def _chart(self, plan: Plan, usual: "Amounts", look: Look, alerting: bool) -> None:
        if self.chart is None:
            self.chart = Chart(look.now)
            self.records = usual.records.copy() or [0.0] * len(plan.suspicions)
        count = len(self.fresh)
        held = fsum(_held(self.fresh, usual.mean, FAR_DEVIATIONS * self.deviation))
        deviations = (held / count - usual.mean) / self.deviation
        # Squared, because what is sticky, such as a queue, also strays farther than its short past shows.
        weight = _BITS_A_NAT * count / self.stickiness**2
        for index, suspicion in enumerate(plan.suspicions):
            bits = weight * suspicion.size * (deviations - suspicion.size / 2)
            if bits > 0 or self.chart.is_stirred(index):
                reading = (fsum(self.fresh), usual.mean * count, count)
                record = self.records[index]
                level = self.chart.add(index, suspicion, bits, reading, record, look, alerting)
                self.records[index] = max(record, level)
        self.chart.looked_at = look.now


def _held(values: list[float], middle: float, reach: float) -> list[float]:
    low, high = middle - reach, middle + reach
    if low <= min(values) and max(values) <= high:
        return values
    return [min(max(value, low), high) for value in values]
