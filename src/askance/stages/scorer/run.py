"""One simulation run: its windows, its scores and its end."""

from typing import Final

import msgspec
from librt.vecs import vec

from askance.events.event import Event, Kind
from askance.events.parsing import repeatable
from askance.scoring.aggregation import NO_DATA, confidence
from askance.scoring.categories import Categories, categories, labels, shared
from askance.scoring.counts import MAX_PATTERNS, heaviest
from askance.scoring.model import MAX_CONTEXTS, Finding
from askance.scoring.rarities import Rarities
from askance.scoring.stu import rarest_first
from askance.stages.scorer.alarm import Alarm
from askance.stages.scorer.clock import LATE
from askance.stages.scorer.records import Highlight, Score, Status, Window
from askance.stages.scorer.reference import Edition
from askance.stages.scorer.setup import Setup
from askance.stages.scorer.state import RunState

HIGHLIGHTS_REMEMBERED: Final = 5
"""The half-life of the histogram behind `one_in`, in multiples of `highlight_one_in`."""

_LAST_MATCH: Final = Kind.LAST_MATCH


class Run:
    def __init__(self, state: RunState, edition: Edition, setup: Setup) -> None:
        self.state = state
        self.key = state.sim.encode()
        self.alarm = Alarm(state, edition.reference, setup)
        self.silent_ms: int | None = None
        """None if it has spoken since the task was last idle."""
        self._reference = edition.reference
        self._setup = setup
        self._pattern_bits: dict[str, float | None] = {}

    @classmethod
    def start(cls, sim: str, edition: Edition, setup: Setup) -> "Run":
        reference = edition.reference
        model, rarities = reference.model.descendant(), Rarities(vec[float](reference.rarities))
        return cls(RunState(sim, edition.digest, model, rarities), edition, setup)

    def take(self, event: Event, ts: int, raw: bytes | None) -> None:
        """Move the clock to an event, and score it if it is a match."""
        state, width = self.state, self._setup.window_ticks
        if ts - state.ts > state.longest_gap_ms and state.ts:
            state.longest_gap_ms = float(ts - state.ts)
        state.ts, self.silent_ms = ts, None
        if state.stalled:
            self.alarm.end_stall("The run is sending again")
        late = False
        if (tick := event.tick) is not None:
            if width and (ahead := state.clock.advance(tick, width)) and not (late := ahead == LATE):
                self._close_window(ahead)
            state.tick = tick
        if event.kind <= _LAST_MATCH:
            self._score(event, late, raw)
        elif tick is not None:
            self.alarm.pass_time(tick)
        if late and tick is not None and width and state.clock.reset_if_lost(tick, width):
            self._close_window(1)

    def end(self, finished: bool = True) -> None:
        """Close the last window and all alerts. The run takes no more events."""
        self._close_window(int(self.state.seq > self.state.window_start), ended=True)
        self.alarm.end(finished)

    def retune(self) -> None:
        """Call when the setup's tuning has changed."""
        self._pattern_bits.clear()

    def _score(self, event: Event, late: bool, raw: bytes | None) -> None:
        state, setup, model = self.state, self._setup, self.state.model
        state.id = event.id
        event.pattern = pattern = shared(event.pattern)
        properties = event.properties
        parts = categories(properties)
        finding = model.score(pattern, event.case or "", parts, self._reference.model)
        one_in = state.rarities.one_in(finding.rarity_bits)
        if setup.pmi_correction:
            model.note_pairs(pattern, parts)
        if setup.wants_scores:
            setup.outbox.emit("scores", self.key, self._record(event, late, parts, finding, one_in))
        if one_in is not None and one_in >= setup.highlight_one_in:
            self._highlight(self._record(event, late, parts, finding, one_in), parts, finding, raw)
        state.seq += 1
        if state.watch.add(pattern, finding.previous, properties):
            self.alarm.step()
            if setup.crowded:
                state.watch.fold()
        if state.seq - state.window_start == setup.window_events:
            self._close_window(1)
        elif model.is_overdue():
            setup.outbox.caps_reached["events a window"] += 1
            self._learn_early()
        elif model.contexts > MAX_CONTEXTS:
            self._learn_early()

    def _record(
        self, event: Event, late: bool, parts: Categories, finding: Finding, one_in: float | None
    ) -> Score:
        state, setup, pattern, profile = self.state, self._setup, event.pattern, finding.profile
        if (bits := self._pattern_bits.get(pattern)) is None:
            bits = self._pattern_bits[pattern] = state.rates.bits(
                pattern, setup.tuning, self._reference.baselines
            )
        frequencies = profile.frequencies(finding.counts, parts, setup.pmi_correction)
        return Score(
            state.ts,
            state.sim,
            state.seq,
            event.id,
            event.tick,
            state.rates.rounds,
            pattern,
            event.case,
            event.properties,
            late,
            bits,
            setup.aggregate(frequencies, confidence(profile.matches)) if frequencies else NO_DATA,
            finding.followers.surprise_bits(finding.followed) if finding.previous else 0.0,
            finding.rarity_bits,
            one_in,
            finding.part(),
        )

    def _highlight(self, score: Score, parts: Categories, finding: Finding, raw: bytes | None) -> None:
        if (seen := (score.pattern, score.reason)) in self.state.highlighted:
            return
        self.state.highlighted.append(seen)
        if raw is None or not self._setup.outbox.wants("highlights"):
            return
        frequencies = finding.profile.frequencies(finding.counts, parts, self._setup.pmi_correction)
        listed = rarest_first(labels(parts), frequencies) if frequencies else []
        times, chances = self.state.model.seen(finding)
        subject = score.pattern if score.reason == "pattern" else f"{score.pattern}, {score.reason}"
        score.reason = f"{subject}: seen before in {times:,} of {chances:,} chances"
        one_line = repeatable(msgspec.json.format(raw, indent=-1))
        record = Highlight(**msgspec.structs.asdict(score), property_frequencies=listed, event=one_line)
        self._setup.outbox.emit("highlights", self.key, record)

    def _learn(self) -> dict[str, int]:
        """Learn what is pending, and give the open window's counts by pattern."""
        state = self.state
        counts = state.model.learn(self._setup.outbox.caps_reached)
        state.rarities.learn(HIGHLIGHTS_REMEMBERED * self._setup.tuning.highlight_one_in)
        for pattern, count in state.learned_early.items():
            counts[pattern] = counts.get(pattern, 0) + count
        state.learned_early.clear()
        state.highlighted.clear()
        self._pattern_bits.clear()
        return counts

    def _learn_early(self) -> None:
        self.state.learned_early = heaviest(self._learn(), float, MAX_PATTERNS)

    def _close_window(self, span: int, ended: bool = False) -> None:
        state, setup, rates = self.state, self._setup, self.state.rates
        counts = self._learn()
        if not ended:
            self.alarm.close_window(counts, span)
        records = self._window_records(counts, span, ended) if setup.outbox.wants("windows") else []
        if span:
            rates.close(counts, span, setup.tuning, setup.outbox.caps_reached)
        for record in records:
            record.pattern_bits = rates.bits(record.pattern, setup.tuning, self._reference.baselines)
            setup.outbox.emit("windows", self.key, record)
        state.window_start = state.seq

    def _window_records(self, counts: dict[str, int], span: int, ended: bool) -> list[Window]:
        """Made before the window is learned, so that it has no say in what was expected of it."""
        state, tuning, given = self.state, self._setup.tuning, self._reference.baselines
        events = state.seq - state.window_start
        length = events / self._setup.window_events if self._setup.window_events else span
        status: Status = "ended" if ended else self.alarm.status()
        records = []
        for pattern in {**tuning.baselines, **given, **state.rates.patterns, **counts}:
            baseline = state.rates.baseline(pattern, tuning, given)
            expected = None if baseline is None else baseline * length
            records.append(
                Window(
                    state.ts,
                    state.sim,
                    state.rates.rounds,
                    span,
                    pattern,
                    counts.get(pattern, 0),
                    expected,
                    None,
                    events,
                    state.seq,
                    state.tick,
                    status,
                )
            )
        return records
