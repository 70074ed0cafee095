"""A CUSUM chart, which adds up the evidence in bits that a quantity has changed.

For each suspicion, a look adds `log2(P(what was seen | changed) / P(what was seen | as usual))` to a
level that cannot fall below 0. A stretch above 0 is an excursion. Healthy streams have cycles, bursts
and phases that chance does not explain, so a level must also beat the record of earlier excursions:

    alert when  level >= floor + 1.25 * max(0, record - 10)
"""

from dataclasses import dataclass
from typing import Final

from askance.scoring.change.aspects import ChangeKind, Suspicion
from askance.scoring.change.subject import Subject

RECORD_MARGIN: Final = 1.25
CHANCE_BITS: Final = 10.0
"""Chance alone sets such a record in time. The floors allow for it, so a long past dulls no chart."""
STEP_EVENTS: Final = 100
"""Charts are looked at after this many events, whatever the window is."""

Records = list[float]
"""For each suspicion, the highest level that an excursion has reached."""


@dataclass(slots=True)
class Excursion:
    kind: ChangeKind
    floor: float
    began: int
    """In events since the run's start."""
    level: float = 0.0
    """Held at the limit, so that it comes down soon after a recovery."""
    evidence: float = 0.0
    """The level, had it not been held."""
    peak: float = 0.0
    record: float = 0.0
    observed: float = 0.0
    expected: float = 0.0
    trials: float = 0.0
    """These three count from its start, or from when it joined its episode."""
    episode: int | None = None
    """The number of the episode that it opened or was put down to, or 0 if it is muted or given up."""
    leeway: float = 0.0
    """How many times its culprit's pace it may reach and still be a side effect. 0 for any."""

    @property
    def limit(self) -> float:
        return self.floor + RECORD_MARGIN * max(0.0, self.record - CHANCE_BITS)

    @property
    def strength(self) -> float:
        """Its evidence in limits, so that a chart which often strays counts for less than a steady one."""
        return self.evidence / self.limit

    def pace(self, now: int) -> float:
        """How fast the evidence has come. A cause shows faster than its side effects."""
        return self.strength / (now - self.began + STEP_EVENTS)

    def join(self, episode: int, leeway: float = 0.0) -> None:
        self.episode, self.leeway = episode, leeway
        self.observed = self.expected = self.trials = 0.0

    def start_over(self, now: int) -> None:
        self.began, self.episode, self.leeway = now, None, 0.0
        self.level = self.evidence = self.observed = self.expected = self.trials = 0.0


class Look:
    """One round of looking at a run's charts, and what it turned up."""

    def __init__(self, now: int, alerting: bool, forgetting: bool) -> None:
        self.now = now
        self.alerting = alerting
        self.forgetting = forgetting
        self.wariness = 0.0
        self.crossed: list[Excursion] = []
        """Those at their limits that no episode explains, or that may have outgrown theirs."""
        self.novelties: list[tuple[Subject, int, int]] = []
        """Each with how often it has come, and the number of chances that it let pass before."""
        self.crowded = 0


@dataclass(slots=True)
class Chart:
    looked_at: int
    excursions: dict[int, Excursion] | None = None
    """By the index of their suspicion. Most charts have none."""

    def is_stirred(self, index: int) -> bool:
        return self.excursions is not None and index in self.excursions

    def add(
        self,
        index: int,
        suspicion: Suspicion,
        bits: float,
        reading: tuple[float, float, float],
        record: float,
        look: Look,
        alerting: bool,
    ) -> float:
        """Take the evidence from a reading of (observed, expected, trials). Give a level to record, or 0.

        Needed only if the evidence is positive or an excursion is under way. While it is not `alerting`,
        whatever happens is taken for healthy.
        """
        excursions = self.excursions = self.excursions or {}
        excursion = excursions.get(index)
        if excursion is None:
            excursion = excursions[index] = Excursion(
                suspicion.kind, suspicion.floor_bits + look.wariness, self.looked_at
            )
        level = excursion.level + bits
        if level <= 0:
            del excursions[index]
            self.excursions = excursions or None
            return excursion.peak
        excursion.evidence += bits
        excursion.observed += reading[0]
        excursion.expected += reading[1]
        excursion.trials += reading[2]
        excursion.record = record if alerting else max(record, level)
        if alerting and level >= excursion.floor and level >= excursion.limit:
            level = excursion.limit
            lasting = look.now - excursion.began >= suspicion.least_events
            if lasting and (excursion.episode is None or excursion.leeway):
                look.crossed.append(excursion)
        excursion.level = level
        if level > excursion.peak:
            excursion.peak = level
        return 0.0 if alerting else level
