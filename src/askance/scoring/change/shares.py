"""Watches the share that each value has in one context, and notices new values."""

from dataclasses import dataclass, field
from typing import Final

from askance.scoring.change.aspects import Expectation, Plan, grade_of
from askance.scoring.change.chart import CHANCE_BITS, STEP_EVENTS, Chart, Look, Records
from askance.scoring.change.subject import Subject, subject_of
from askance.scoring.counts import MAX_VALUES, heaviest

TRIALS_TO_CHART: Final = 20
TRIALS_TO_ALERT: Final = 50
MAX_TRIALS_A_LOOK: Final = 200
"""A rare value's chart waits until two are expected or three have come, but no longer than this."""

NOVEL_TIMES: Final = 3
NOVEL_WITHIN_EVENTS: Final = 1_000
TRIALS_A_SINGLETON: Final = 100
TRIALS_A_VALUE: Final = 20

FURTHER_RECORD: Final = 0.5
"""How much of a rate's record also counts against a further change from where an episode has left it."""
MAX_KIN_RECORDS: Final = 32

_HIGHEST: Final = "\x1fhighest"


@dataclass(slots=True)
class ShareChart(Chart):
    grade: int = 0
    """Of the usual share."""
    count: int = 0
    trials: int = 0

    def look_further(self, plan: Plan, count: int, trials: int, look: Look) -> None:
        """Watch for a change on top of one that is in an episode, so that the first cannot hide it.

        Its excursion is kept under the negated index, and takes the first one's place if it crosses.
        """
        if (excursions := self.excursions) is None:
            return
        for index, suspicion in enumerate(plan.suspicions):
            first, further = excursions.get(index), ~index
            if first is None or not first.episode or first.trials <= trials:
                excursions.pop(further, None)
                continue
            lately = plan.expectation(grade_of(int(first.observed) - count, int(first.trials) - trials))
            bits = count * suspicion.size - trials * lately.costs[index]
            if bits > 0 or further in excursions:
                crossed, reading = len(look.crossed), (count, lately.share * trials, trials)
                self.add(further, suspicion, bits, reading, FURTHER_RECORD * first.record, look, True)
                if len(look.crossed) > crossed:
                    excursions[index] = excursions.pop(further)
        self.excursions = excursions or None


@dataclass(slots=True)
class Shares:
    """What is usual comes from `known`, a reference's shares, or else from the run's own past."""

    counts: dict[str, int] = field(default_factory=dict)
    trials: int = 0
    records: dict[str, Records] = field(default_factory=dict)
    """Of the values that have strayed farther than chance explains."""
    crowded: bool = False
    """It has had too many values to keep, so a value's absence from `counts` proves nothing."""
    fresh: dict[str, int] = field(default_factory=dict)
    fresh_trials: int = 0
    charts: dict[str, ShareChart] = field(default_factory=dict)
    review_at: int = 0
    """The number of trials at which the charts next take up what has become usual."""
    newcomers: dict[str, int] = field(default_factory=dict)
    """When each value that may prove novel first came."""

    def look(
        self, plan: Plan, pattern: str | None, name: str | None, known: "Shares | None", look: Look
    ) -> None:
        """Judge the fresh counts, and then add them to the past."""
        usual = known if known and known.trials >= TRIALS_TO_CHART else self
        if usual.trials >= TRIALS_TO_CHART:
            if self.trials >= self.review_at:
                self._review(plan, usual, look)
            for value, count in self.fresh.items():
                if value not in self.charts and self._meet(value, count, plan, usual, look):
                    subject = subject_of(Subject(plan.aspect, pattern, name), value)
                    look.novelties.append((subject, self.counts.get(value, 0) + count, usual.trials))
            self._chart(plan, look, look.alerting and usual.trials >= TRIALS_TO_ALERT)
        self._absorb(look)

    def _absorb(self, look: Look) -> None:
        counts = self.counts
        for value, count in self.fresh.items():
            counts[value] = counts.get(value, 0) + count
        self.trials += self.fresh_trials
        self.fresh.clear()
        self.fresh_trials = 0
        if len(counts) > MAX_VALUES:
            self.counts, self.crowded = heaviest(counts, float, MAX_VALUES // 2), True
            look.crowded += 1

    def _chart(self, plan: Plan, look: Look, alerting: bool) -> None:
        for value, chart in self.charts.items():
            count, trials = chart.count + self.fresh.get(value, 0), chart.trials + self.fresh_trials
            usual = plan.expectation(chart.grade)
            if usual.share * trials < 2 and count < 3 and trials < MAX_TRIALS_A_LOOK:
                chart.count, chart.trials = count, trials
                continue
            if chart.excursions is not None or not usual.low <= count / trials <= usual.high:
                self._weigh(plan, value, chart, usual, count, trials, look, alerting)
            chart.count, chart.trials, chart.looked_at = 0, 0, look.now

    def _weigh(
        self,
        plan: Plan,
        value: str,
        chart: ShareChart,
        usual: Expectation,
        count: int,
        trials: int,
        look: Look,
        alerting: bool,
    ) -> None:
        for index, suspicion in enumerate(plan.suspicions):
            bits = count * suspicion.size - trials * usual.costs[index]
            if bits > 0 or chart.is_stirred(index):
                reading, record = (count, usual.share * trials, trials), self._record(plan, value, index)
                level = chart.add(index, suspicion, bits, reading, record, look, alerting)
                if level > CHANCE_BITS:
                    self._keep_record(plan, value, index, level)
        if plan.aspect == "rate":
            chart.look_further(plan, count, trials, look)

    def _record(self, plan: Plan, value: str, index: int) -> float:
        if not self.records:
            return 0.0
        own, highest = self.records.get(value), self.records.get(_HIGHEST)
        return max(own[index] if own else 0.0, plan.kinship * highest[index] if highest else 0.0)

    def _keep_record(self, plan: Plan, value: str, index: int, level: float) -> None:
        for key in [value, _HIGHEST] if plan.kinship else [value]:
            records = self.records.setdefault(key, [0.0] * len(plan.suspicions))
            records[index] = max(records[index], level)

    def _review(self, plan: Plan, usual: "Shares", look: Look) -> None:
        """Give a chart to each value that is common or stirring, and to no other."""
        if usual is not self and not self.trials:
            self.records = {key: records.copy() for key, records in usual.records.items()}
        if look.forgetting and self.trials > plan.memory:
            # Rounded up, since a value that has been seen must never look new.
            self.counts = {value: (count + 1) // 2 for value, count in self.counts.items()}
            self.trials //= 2
        least = max(3, plan.least_share * usual.trials)
        charts = {value: chart for value, chart in self.charts.items() if chart.excursions}
        for value, count in usual.counts.items():
            if count >= least:
                charts[value] = self.charts.get(value) or ShareChart(look.now - STEP_EVENTS)
        for value, chart in charts.items():
            chart.grade = grade_of(usual.counts.get(value, 0), usual.trials)
        self.charts = charts
        if len(self.records) > (most := MAX_KIN_RECORDS if plan.kinship else MAX_VALUES):
            self.records = heaviest(self.records, max, most)
        if self.newcomers:
            self.newcomers = {value: at for value, at in self.newcomers.items() if _is_recent(at, look)}
        self.review_at = self.trials + min(usual.trials // 2, plan.memory // 4)

    def _meet(self, value: str, count: int, plan: Plan, usual: "Shares", look: Look) -> bool:
        """Handle a value that is too rare to have a chart, and say whether it has proved novel."""
        novel = False
        if look.alerting and plan.aspect in ("rate", "value"):
            before = self.counts.get(value, 0)
            if not before and value not in usual.counts and usual.is_closed():
                self.newcomers[value] = look.now
            if value in self.newcomers:
                if before + count < NOVEL_TIMES:
                    return False
                novel = _is_recent(self.newcomers.pop(value), look)
        if count >= 2:
            grade = grade_of(usual.counts.get(value, 0), usual.trials)
            self.charts[value] = ShareChart(look.now - STEP_EVENTS, None, grade)
        return novel

    def is_closed(self) -> bool:
        """Whether the values seem to be all there are. Many, or ones seen once, hint at more."""
        values = len(self.counts) + 1
        if self.crowded or self.trials < values * max(values, TRIALS_A_VALUE):
            return False
        return self.trials >= TRIALS_A_SINGLETON * (1 + list(self.counts.values()).count(1))


def _is_recent(at: int, look: Look) -> bool:
    return look.now - at <= NOVEL_WITHIN_EVENTS
