"""Routes each event to its run, and keeps the journal from which runs can be rebuilt."""

from heapq import nsmallest
from typing import Final

from askance.errors import BadRecord
from askance.events.decoder import make_decoder
from askance.events.event import Event, Kind
from askance.events.record import Record
from askance.events.unseen import UnseenFields
from askance.settings import Settings
from askance.settings.kafka import Role
from askance.stages.outbox import Outbox
from askance.stages.scorer.journal import Journal, sim_of
from askance.stages.scorer.page import Entry, Page
from askance.stages.scorer.reference import Edition, load_reference
from askance.stages.scorer.run import Run
from askance.stages.scorer.setup import Setup
from askance.stages.scorer.silences import Silences, is_stalled
from askance.stages.scorer.store import Store
from askance.stages.stage import RowChanges, Rows, Stage

OUTPUTS: tuple[Role, ...] = ("scores", "windows", "highlights", "alerts")

MAX_RUNS: Final = 20_000
"""Live runs in one task. Beyond it, those that have been silent the longest are retired."""
CROWD_RUNS: Final = 2_000
"""With more live runs than this, as one partition's share suggests, their sheets are kept folded."""

_END: Final = Kind.END
_ENDINGS: Final = (Kind.LAST_MATCH, Kind.END)


class Scorer(Stage):
    """Scores the runs of one partition, out of `partitions`."""

    def __init__(self, settings: Settings, outbox: Outbox, partitions: int = 1) -> None:
        self._settings = settings
        self._decode = make_decoder(settings.events)
        self._unseen = UnseenFields(settings.events)
        self._partitions = partitions
        self._edition = load_reference(settings.scoring.reference, settings)
        self._setup = Setup(settings.scoring, outbox)
        self._journal = Journal(self._setup.tuning, self._edition.digest)
        self._store = Store(self._edition, partitions)
        self._silences = Silences()
        self._runs: dict[str, Run] = {}

    def process(self, record: Record) -> None:
        key, value, ts = record.key, record.value, record.timestamp
        event = self._decode(key, value)
        run = self._runs.get(event.sim)
        if self._partitions > 1 and key != (run.key if run else event.sim.encode()):
            raise _wrong_key(key, event.sim)
        if self._unseen.looking:
            self._unseen.look(value)
        if run is None:
            if event.kind is _END:
                return
            self._make_room()
            run = self._start(event.sim, self._edition)
        run.state.position = self._journal.add(event, ts)
        run.take(event, ts, value)
        if event.kind in _ENDINGS:
            self._runs.pop(event.sim).end()

    def finish(self) -> None:
        for run in self._longest_silent(len(self._runs)):
            self._end(run, finished=True)

    def on_idle(self, now_ms: int) -> None:
        self._store.note_caught_up()
        self._unseen.log()
        self._silences.beat(now_ms, self._runs.values())
        scoring = self._settings.scoring
        least_ms = 1000 * min(scoring.stall_after_seconds, scoring.retire_after_seconds)
        stalls_are_muted = self._setup.tuning.mutes(None, None, "stalled")
        for run in [run for run in self._runs.values() if (run.silent_ms or 0) >= least_ms]:
            seconds = (run.silent_ms or 0) / 1000
            if seconds >= scoring.retire_after_seconds:
                self._end(run, finished=False)
            elif not (run.state.stalled or stalls_are_muted) and is_stalled(run, scoring.stall_after_seconds):
                run.state.position = self._journal.add(run.state.sim, now_ms)
                run.alarm.stall(now_ms, seconds)

    def changed_rows(self) -> RowChanges:
        self._note_crowding()
        written = self._journal.turn_page()
        return self._store.save(*written, self._runs) if written else {}

    def restore(self, rows: Rows) -> None:
        states, pages = self._store.open(rows)
        editions = self._store.editions
        self._runs = {state.sim: Run(state, editions[state.reference], self._setup) for state in states}
        self._note_crowding()
        position = max((state.position for state in states), default=0)
        tuning, outbox = self._setup.tuning, self._setup.outbox
        for page in pages:
            self._setup.use(page.tuning, Outbox(()))
            position = max(position, self._replay(page))
        self._setup.use(tuning, outbox)
        for run in self._runs.values():
            run.retune()
        self._journal = Journal(tuning, self._edition.digest, position)

    def _replay(self, page: Page) -> int:
        """Redo what the snapshots lack, and give the page's last position.

        A run that has ended may be replayed from its middle, as its first pages are gone. It ends again.
        """
        sims: dict[str, None] = {}
        position = page.first
        for position, (entry, ts) in enumerate(page.entries(), page.first):
            sim = sim_of(entry)
            run = self._runs.get(sim) or self._start(sim, self._store.editions[page.reference])
            if position > run.state.position:
                sims[sim] = None
                run.state.position = position
                self._redo(run, entry, ts)
        self._store.note(page, sims, self._runs)
        return position

    def _redo(self, run: Run, entry: Entry, ts: int) -> None:
        if isinstance(entry, str):
            run.alarm.stall(ts, 0)
        elif entry.kind in _ENDINGS:
            del self._runs[entry.sim]
        else:
            run.take(entry, ts, None)

    def _start(self, sim: str, edition: Edition) -> Run:
        run = self._runs[sim] = Run.start(sim, edition, self._setup)
        self._note_crowding()
        return run

    def _note_crowding(self) -> None:
        self._setup.crowded = len(self._runs) * self._partitions > CROWD_RUNS

    def _end(self, run: Run, finished: bool) -> None:
        self._journal.add(Event(run.state.sim, _END), run.state.ts)
        self._runs.pop(run.state.sim).end(finished)

    def _make_room(self) -> None:
        if len(self._runs) >= MAX_RUNS:
            for run in self._longest_silent(MAX_RUNS // 100):
                self._setup.outbox.caps_reached["runs"] += 1
                self._end(run, finished=False)

    def _longest_silent(self, count: int) -> list[Run]:
        return nsmallest(count, self._runs.values(), key=lambda run: run.state.position)


def _wrong_key(key: bytes | None, sim: str) -> BadRecord:
    found = f"is {key.decode(errors='replace')[:100]!r}" if key else "is missing"
    return BadRecord(
        f"key: {found}, but the event's sim is {sim[:100]!r}. On a topic of several partitions a run's "
        "events must stay together: key each event by its sim, or set events.repartition = true"
    )
