"""All the charts of one run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from askance.scoring.categories import Properties
from askance.scoring.change.amounts import Amounts
from askance.scoring.change.aspects import RATE
from askance.scoring.change.chart import STEP_EVENTS, Chart, Excursion, Look, Records
from askance.scoring.change.gauges import Gauge
from askance.scoring.change.pacing import Baselines, Tempo
from askance.scoring.change.shares import Shares
from askance.scoring.change.sheet import Sheet
from askance.scoring.change.subject import Subject, subject_of
from askance.scoring.counts import MAX_PATTERNS, heaviest

LEARNING_EVENTS: Final = 3_000
"""A run raises no alert from its charts until it and its reference have this many events."""
MAX_GAUGES: Final = 16_384

UPKEEP_EVENTS: Final = 50 * STEP_EVENTS
RECORD_KEPT: Final = 0.96
"""What is left of a record after each upkeep, so that an old burst does not dull a run for good."""

_UNKNOWN: Final = Sheet()
_RATES: Final = Subject("rate")


@dataclass(slots=True)
class Watch:
    """Counts a run's events, and holds them against `known`, the watch of a reference.

    What a reference knows is never relearned. Whatever it lacks is judged by the run's own past.
    """

    events: int = 0
    patterns: Shares = field(default_factory=Shares)
    sheets: dict[str, Sheet] = field(default_factory=dict)
    tempo: Tempo = field(default_factory=Tempo)
    baselines: Baselines = field(default_factory=Baselines)

    def add(self, pattern: str, previous: str, properties: Properties) -> bool:
        """Count an event, and say whether a `step` is due."""
        sheet = self.sheets.get(pattern) or self._new_sheet(pattern)
        sheet.add(previous, properties)
        fresh = self.patterns.fresh
        fresh[pattern] = fresh.get(pattern, 0) + 1
        self.events = events = self.events + 1
        return not events % STEP_EVENTS

    def begin_look(self, known: "Watch", surveying: bool = False) -> Look:
        """A survey takes everything for healthy, and forgets none of it."""
        alerting = self.is_ready(known) and not surveying
        return Look(self.events, alerting, forgetting=not (known.events or surveying))

    def is_ready(self, known: "Watch") -> bool:
        return self.events + known.events >= LEARNING_EVENTS

    def step(self, tick: float | None, known: "Watch", look: Look, caps: Counter[str]) -> None:
        if look.alerting and self.events + known.events < LEARNING_EVENTS + STEP_EVENTS:
            self._forget_excursions()
        for pattern in self.patterns.fresh:
            sheet = self.sheets[pattern]
            if sheet.is_due(look.now):
                sheet.look(pattern, known.sheets.get(pattern, _UNKNOWN), look)
        self._look_at_patterns(known, look)
        self.tempo.look(tick, known.tempo, look)
        if look.crowded:
            caps["values"] += look.crowded
        if len(self.sheets) > MAX_PATTERNS:
            caps["patterns"] += 1
            self._drop_light_sheets()
        if not self.events % UPKEEP_EVENTS:
            self._upkeep(look, caps)

    def settle(self, known: "Watch") -> None:
        """Add all that is fresh to the counts, as a run ends. Nothing is alerted of."""
        look = self.begin_look(known, surveying=True)
        for pattern, sheet in self.sheets.items():
            if sheet.waiting:
                sheet.look(pattern, known.sheets.get(pattern, _UNKNOWN), look)
        self._look_at_patterns(known, look)

    def keep_records_of(self, survey: "Watch") -> None:
        """Take up the records from a survey of a healthy run, which began with ours."""
        surveyed = dict(survey.gauges())
        for where, gauge in self.gauges():
            match gauge, surveyed.get(where):
                case Shares() as ours, Shares() as theirs:
                    ours.records |= theirs.records
                case Amounts() as ours, Amounts() as theirs:
                    ours.records = theirs.records or ours.records

    def keep_only_counts(self) -> None:
        self.tempo.tick = None
        for _, gauge in self.gauges():
            gauge.records.clear()
            if isinstance(gauge, Amounts):
                gauge.chart = None
            else:
                gauge.charts.clear()

    def gauges(self) -> Iterator[tuple[Subject, Gauge]]:
        yield _RATES, self.patterns
        yield Subject("tempo"), self.tempo.amounts
        for pattern, sheet in self.sheets.items():
            if sheet.gauges:
                yield from sheet.open().listed(pattern)

    def excursions(self) -> Iterator[tuple[Subject, int, Excursion]]:
        """Each one under way, with the index of its suspicion."""
        for where, gauge in [*self.gauges(), (Subject("baseline"), self.baselines)]:
            if isinstance(gauge, Amounts):
                charts = {where: gauge.chart} if gauge.chart else {}
            else:
                charts = {
                    subject_of(where, value): each for value, each in gauge.charts.items() if each.excursions
                }
            for subject, chart in charts.items():
                for index, excursion in (chart.excursions or {}).items():
                    yield subject, index, excursion

    def chart(self, subject: Subject) -> Chart | None:
        pattern = subject.pattern or ""
        match subject.aspect:
            case "rate":
                return self.patterns.charts.get(pattern)
            case "baseline":
                return self.baselines.charts.get(pattern)
            case "tempo":
                return self.tempo.amounts.chart
        return self.sheets.get(pattern, _UNKNOWN).open().chart(subject)

    def fold(self) -> None:
        for sheet in self.sheets.values():
            sheet.fold()

    def _new_sheet(self, pattern: str) -> Sheet:
        sheet = self.sheets[pattern] = Sheet()
        return sheet

    def _look_at_patterns(self, known: "Watch", look: Look) -> None:
        self.patterns.fresh_trials = sum(self.patterns.fresh.values())
        self.patterns.look(RATE, None, None, known.patterns, look)

    def _forget_excursions(self) -> None:
        """Those from the time of learning have left their records, and would soon beat them."""
        for _, gauge in self.gauges():
            for chart in [gauge.chart] if isinstance(gauge, Amounts) else gauge.charts.values():
                if chart:
                    chart.excursions = None

    def _upkeep(self, look: Look, caps: Counter[str]) -> None:
        if look.forgetting:
            for records in self._all_records():
                records[:] = [record * RECORD_KEPT for record in records]
        if any(sheet.open().is_full() for sheet in self.sheets.values() if sheet.gauges):
            caps["properties"] += 1
        while sum(sheet.open().size() for sheet in self.sheets.values() if sheet.gauges) > MAX_GAUGES:
            caps["contexts"] += 1
            self._drop_light_sheets()

    def _all_records(self) -> Iterator[Records]:
        for _, gauge in self.gauges():
            yield from [gauge.records] if isinstance(gauge, Amounts) else gauge.records.values()

    def _drop_light_sheets(self) -> None:
        self.sheets = heaviest(self.sheets, _events_of, len(self.sheets) * 3 // 4)


def _events_of(sheet: Sheet) -> int:
    return sheet.waiting + (sheet.open().names.trials if sheet.gauges else 0)
