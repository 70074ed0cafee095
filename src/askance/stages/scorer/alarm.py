"""Raises and closes one run's alerts."""

from collections.abc import Mapping
from typing import Literal

from askance.scoring.change.chart import Look
from askance.scoring.change.episodes import Episode
from askance.scoring.change.subject import Aspect, Subject
from askance.scoring.change.wording import account_of, figure
from askance.scoring.comparison.causes import LEAST_HEALTHY_RUNS, examine
from askance.scoring.comparison.spread import Spread
from askance.settings.scoring import AlertKind
from askance.stages.scorer.records import Alert, Status
from askance.stages.scorer.reference import Reference
from askance.stages.scorer.setup import Setup
from askance.stages.scorer.state import RunState

GAP_KEPT = 0.99
"""What is left of a run's longest gap after each step."""

_WHOLE_RUN = Subject("run").fields()
_Names = tuple[Aspect, str | None, str | None, str | None, str | None]


class Alarm:
    def __init__(self, state: RunState, reference: Reference, setup: Setup) -> None:
        self._state = state
        self._known = reference.watch
        self._healthy = reference.spread
        self._setup = setup

    def step(self) -> None:
        """Look at the charts. Call when the watch says that a step is due."""
        look = self._begin_look()
        self._state.watch.step(self._state.tick, self._known, look, self._setup.outbox.caps_reached)
        self._state.longest_gap_ms *= GAP_KEPT
        self._report(look)

    def pass_time(self, tick: float) -> None:
        """The clock has moved with no event to count."""
        tempo = self._state.watch.tempo
        if tempo.is_in_lull(tick, self._known.tempo):
            tempo.look(tick, self._known.tempo, look := self._begin_look())
            self._report(look)

    def close_window(self, counts: Mapping[str, int], span: int) -> None:
        baselines = self._state.watch.baselines
        if self._setup.tuning.baselines or baselines.charts:
            baselines.look(counts, span, self._setup.tuning.baselines, look := self._begin_look())
            self._report(look)

    def status(self) -> Status:
        if any(not episode.muted for episode in self._state.episodes.open):
            return "alerting"
        return "healthy" if self._state.watch.is_ready(self._known) else "learning"

    def stall(self, now_ms: int, quiet_seconds: float) -> None:
        state = self._state
        state.stalls, state.stalled = state.stalls + 1, True
        gap_seconds = state.longest_gap_ms / 1000
        reason = f"Nothing for {figure(quiet_seconds)} s; its longest recent gap was {figure(gap_seconds)} s"
        self._emit(
            f"stall-{state.stalls}", "open", "stalled", _WHOLE_RUN, quiet_seconds, gap_seconds, reason, now_ms
        )

    def end_stall(self, reason: str) -> None:
        self._state.stalled = False
        self._emit(f"stall-{self._state.stalls}", "closed", "stalled", _WHOLE_RUN, None, None, reason)

    def end(self, finished: bool) -> None:
        """Close what is open, and judge the whole run unless it was cut short."""
        how = "The run ended" if finished else "The run was retired"
        if self._state.stalled:
            self.end_stall(how)
        for episode in self._state.episodes.open:
            self._tell(episode, "closed", f"{how}. ")
        if finished and self._healthy.runs >= LEAST_HEALTHY_RUNS and self._setup.outbox.wants("alerts"):
            self._judge_whole_run()

    def _judge_whole_run(self) -> None:
        self._state.watch.settle(self._known)
        if causes := examine(self._healthy, Spread.of(self._state.watch), self._setup.tuning).causes:
            cause, more = causes[0], len(causes) - 1
            names = (cause.aspect, cause.pattern, cause.property, cause.value, cause.previous)
            reason = cause.reason + (f" (and {more} more, which `askance compare` lists)" if more else "")
            self._emit("differs", "open", "differs", names, cause.now, cause.usual, reason)
            self._emit(
                "differs", "closed", "differs", names, cause.now, cause.usual, f"The run ended. {reason}"
            )

    def _begin_look(self) -> Look:
        look = self._state.watch.begin_look(self._known, self._setup.surveying)
        look.wariness = self._state.episodes.wariness(look.now)
        return look

    def _report(self, look: Look) -> None:
        state = self._state
        for episode in state.episodes.close_overtaken(state.watch):
            self._tell(episode, "closed", f"It went further after {look.now - episode.opened:,} events. ")
        for episode in state.episodes.close_ended(state.watch):
            # A run that judges by its own past comes to expect whatever lasts.
            settled = (
                "Back to usual" if self._known.events and episode.kind != "novel" else "No longer unusual"
            )
            self._tell(episode, "closed", f"{settled} after {look.now - episode.opened:,} events. ")
        for episode in state.episodes.give_up(state.watch, look):
            self._tell(episode, "closed", f"No longer followed after {look.now - episode.opened:,} events. ")
        for episode in state.episodes.open_new(state.watch, look, self._setup.tuning):
            self._tell(episode, "open")

    def _tell(self, episode: Episode, state: Literal["open", "closed"], preface: str = "") -> None:
        if not episode.muted:
            observed, expected, sentence = account_of(episode)
            reason = f"{preface}It began as: {sentence}" if preface else sentence
            self._emit(
                str(episode.number), state, episode.kind, episode.subject.fields(), observed, expected, reason
            )

    def _emit(
        self,
        name: str,
        state: Literal["open", "closed"],
        kind: AlertKind,
        names: _Names,
        observed: float | None,
        expected: float | None,
        reason: str,
        ts: int | None = None,
    ) -> None:
        run = self._state
        alert = Alert(
            ts or run.ts,
            run.sim,
            f"{run.sim}/{name}",
            state,
            kind,
            *names,
            observed,
            expected,
            reason,
            max(run.seq - 1, 0),
            run.id,
            run.tick,
        )
        self._setup.outbox.emit("alerts", run.sim.encode(), alert)
