"""Finds the fields that split a sample into runs and give them a clock."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Any

from askance.events.proposal.choice import Choice
from askance.events.proposal.columns import MIN_EVIDENCE, Column, Series, rising_share, threads, words

EVENTS_A_WINDOW = 100

RUN_WORDS = words(
    "sim simulation run seed replication replicate rep episode game match trial experiment session world "
    "scenario rollout"
)
STEP_WORDS = words("tick step timestep t ply turn round frame generation cycle clock")
TIME_WORDS = words(
    "time simtime now sec second seconds ms millis minute hour day year timestamp ts date datetime "
    "epoch elapsed"
)


def find_sim(columns: Sequence[Column]) -> tuple[Column | None, Choice]:
    candidates = [c for c in columns if c.can_name and c.presence > 0.95 and len(c.values) >= 5 * c.distinct]
    if named := [column for column in candidates if column.is_called(RUN_WORDS)]:
        best = max(named, key=lambda column: column.distinct)
        return best, Choice("sim", best.path, f"named like a run; {best.distinct:,} in the sample")
    for clock in _clocks(columns):
        restarts = _restarts(clock.times or clock.cells)
        for column in sorted(candidates, key=lambda column: column.distinct):
            if column.steps != clock.steps and restarts and restarts == _changes(column.cells):
                return column, Choice("sim", column.path, f"{clock.path} restarts when it changes", True)
    return None, Choice("sim", {"value": "all"}, "no field names a run, so all events are one", True)


def find_tick(columns: Sequence[Column], sims: Series) -> tuple[Column | None, Choice]:
    for column in _clocks(columns):
        runs = threads(sims, column.times or column.cells)
        is_named = bool(column.times) or column.is_named(STEP_WORDS | TIME_WORDS)
        # A log may be a little out of order, where a clock still rises in the long run.
        rises = rising_share(runs) > 0.98 or (is_named and rising_share(runs, EVENTS_A_WINDOW) > 0.98)
        if not is_named and len(column.values) < MIN_EVIDENCE:
            continue
        if rises and any(run[0] != run[-1] for run in runs) and not _often_falls_back(runs):
            what = "an ISO time" if column.times else "a number"
            return column, Choice("tick", column.path, f"{what} that rises through each run", not is_named)
        if column.times or column.is_called(STEP_WORDS | {"time"}):
            return None, Choice("tick", None, f"{column.path} keeps falling back: sort by it to use it", True)
    return None, Choice("tick", None, "no field rises like a clock")


def choose_window(ticks: Sequence[Any] | None, sims: Series, unit: str = "") -> Choice:
    """A length of simulation time that typically holds about 100 events, or else 100 events."""
    if ticks is None:
        return Choice("window_events", EVENTS_A_WINDOW, "there is no clock to go by")
    runs = threads(sims, ticks)
    if not (length := float(f"{_window_length(runs):.2g}")):
        return Choice("window_events", EVENTS_A_WINDOW, "a single tick often holds more events than that")
    reason = f"{unit}holds about {EVENTS_A_WINDOW} events"
    is_guess = max(map(len, runs)) <= EVENTS_A_WINDOW
    return Choice("window_ticks", int(length) if length.is_integer() else length, reason, is_guess)


def _window_length(runs: list[list[Any]]) -> float:
    lag = max(1, min(EVENTS_A_WINDOW, max(map(len, runs)) - 1))
    spans = [b - a for run in runs for a, b in zip(run, run[lag:], strict=False) if b >= a]
    return float(median(spans)) * EVENTS_A_WINDOW / lag if spans else 0.0


def _often_falls_back(runs: list[list[Any]]) -> bool:
    """As it does in a log that is sorted by vehicle or by customer. A rare restart does no harm."""
    window = _window_length(runs)
    falls = sum(a - b > window for run in runs for a, b in pairwise(run))
    return falls > 1 + sum(map(len, runs)) / (4 * EVENTS_A_WINDOW)


def _clocks(columns: Sequence[Column]) -> list[Column]:
    """What could be a clock. Simulation time comes before a date, which may be the wall clock's."""
    # The odd "n/a" in a clock makes a bad line, which is no reason to do without the clock.
    columns = [c.without_strays() if c.is_named(STEP_WORDS | TIME_WORDS) else c for c in columns]
    clocks = [
        column
        for column in columns
        if column.presence > 0.9
        and column.distinct > 1
        and (column.times or (column.is_numeric and not column.is_named_as_id))
    ]
    return sorted(
        clocks,
        key=lambda c: (not c.is_named(STEP_WORDS), not (c.times or c.is_named(TIME_WORDS)), bool(c.times)),
    )


def _restarts(ticks: Sequence[Any]) -> set[int]:
    """Where the clock falls back. Nowhere, if that is too often for runs."""
    steps = enumerate(pairwise(ticks), 1)
    falls = {position for position, (a, b) in steps if a is not None and b is not None and b < a}
    return falls if len(falls) * EVENTS_A_WINDOW <= len(ticks) else set()


def _changes(cells: Series) -> set[int]:
    return {position for position in range(1, len(cells)) if cells[position] != cells[position - 1]}
