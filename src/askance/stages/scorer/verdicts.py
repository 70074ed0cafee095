"""Judges finished runs against a reference, each alone and all together."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from askance.scoring.change.watch import Watch
from askance.scoring.comparison.causes import LEAST_EVENTS, LEAST_HEALTHY_RUNS, Cause, examine
from askance.scoring.comparison.differences import FALSE_ALARM_CHANCE
from askance.scoring.comparison.lengths import chance_of_outlasting
from askance.scoring.comparison.spread import Spread
from askance.scoring.tuning import Tuning
from askance.settings import Settings
from askance.stages.outbox import Outbox
from askance.stages.scorer.learning import survey
from askance.stages.scorer.recordings import Recordings
from askance.stages.scorer.reference import Edition
from askance.stages.scorer.setup import Setup

Outcome = Literal["same", "different", "unjudged"]

_TOGETHER = {"different": "differ from", "same": "do not differ from", "unjudged": "cannot be judged by"}


class Verdict(msgspec.Struct):
    sim: str | None
    """None for all the runs together."""
    events: int
    verdict: Outcome
    differences: list[Cause]
    outlasted: bool = False
    """Whether differences were left out because runs went on far longer than any healthy one."""


class Comparison(msgspec.Struct):
    verdict: Outcome
    summary: str
    healthy_runs: int
    together: Verdict | None
    runs: list[Verdict]

    def differing(self) -> list[Verdict]:
        """All together first, and then the runs, strongest first."""
        runs = sorted(
            (run for run in self.runs if run.differences), key=lambda run: -run.differences[0].strength
        )
        return [self.together, *runs] if self.together and self.together.differences else runs


def compare_runs(recordings: Recordings, edition: Edition, settings: Settings) -> Comparison:
    setup = Setup(settings.scoring, Outbox(()), surveying=True)
    watches = ((each.sim, survey(recordings.events(each), edition, setup)) for each in recordings.runs)
    return compare_watches(watches, len(recordings.runs), edition.reference.spread, setup.tuning)


def compare_watches(
    watches: Iterable[tuple[str, Watch]], count: int, healthy: Spread, tuning: Tuning
) -> Comparison:
    """The `count` runs share one chance of a false alarm: half for the whole, and half among its parts."""
    pooled, ordinary, runs = Spread(), Spread(), []
    for sim, watch in watches:
        alone = Spread.of(watch)
        runs.append(_judge(sim, healthy, alone, tuning, 2 * count if count > 1 else 1))
        pooled.add(watch)
        if not healthy.lengths.is_outlasted_by(alone.lengths):
            ordinary.add(watch)
    together = _judge_together(healthy, pooled, ordinary, tuning) if count > 1 else None
    return Comparison(*_conclude(together, runs, healthy), healthy.runs, together, runs)


def _judge(sim: str | None, healthy: Spread, tested: Spread, tuning: Tuning, comparisons: int) -> Verdict:
    causes, excused = examine(healthy, tested, tuning, comparisons)
    judged = healthy.runs >= LEAST_HEALTHY_RUNS and tested.events >= LEAST_EVENTS and not excused
    outcome: Outcome = "different" if causes else "same" if judged else "unjudged"
    return Verdict(sim, tested.events, outcome, causes, excused)


def _judge_together(healthy: Spread, pooled: Spread, ordinary: Spread, tuning: Tuning) -> Verdict:
    """Runs that outlasted the healthy ones are set aside, unless they are too many to be luck."""
    whole, long = _judge(None, healthy, pooled, tuning, 2), pooled.runs - ordinary.runs
    lucky = long and chance_of_outlasting(long, pooled.runs, healthy.runs) > FALSE_ALARM_CHANCE
    if not (whole.differences and lucky):
        return whole
    rest = _judge(None, healthy, ordinary, tuning, 2)
    outcome = "unjudged" if rest.verdict == "same" and long >= ordinary.runs else rest.verdict
    return Verdict(None, rest.events, outcome, rest.differences, outlasted=True)


def _conclude(together: Verdict | None, runs: list[Verdict], spread: Spread) -> tuple[Outcome, str]:
    if spread.runs < LEAST_HEALTHY_RUNS:
        needs = f"it takes {LEAST_HEALTHY_RUNS} finished healthy runs"
        return "unjudged", f"Could not judge: {needs}, and the reference has {spread.runs}."
    healthy = f"the {spread.runs:,} healthy runs"
    whole = together or (runs[0] if runs else Verdict(None, 0, "unjudged", []))
    alone = sum(run.verdict == "different" for run in runs)
    if together and (alone or together.differences):
        pooled = _TOGETHER[together.verdict]
        return (
            "different",
            f"Different: together the {len(runs):,} runs {pooled} {healthy}; alone, {alone:,} of them.",
        )
    if alone:
        return "different", f"Different: the run differs from {healthy}."
    if whole.verdict == "unjudged":
        return "unjudged", f"Could not judge: {_obstacle(whole, runs, spread)}."
    what = f"the {len(runs):,} runs are" if together else "the run is"
    return "same", f"Same: {what} like {healthy}.{_exceptions(runs)}"


def _obstacle(whole: Verdict, runs: list[Verdict], healthy: Spread) -> str:
    if not whole.outlasted:
        return f"it takes {LEAST_EVENTS} events, and there are {whole.events}"
    who = "the run" if len(runs) == 1 else f"too many of the {len(runs):,} runs"
    lengths = f"{max(run.events for run in runs):,} events, against {healthy.lengths.events.most:,.0f}"
    return (
        f"{who} went on far longer than the longest of the {healthy.runs:,} healthy runs ({lengths}). "
        "That may be a fault, or a rare sort of healthy run. Learn from more runs, or compare more at once"
    )


def _exceptions(runs: list[Verdict]) -> str:
    long = sum(run.outlasted for run in runs)
    short = sum(run.verdict == "unjudged" for run in runs) - long
    notes = {
        "too short to judge alone counted only in the whole": short,
        "went on far longer than any of those, as may happen by chance, and could not be fully judged": long,
    }
    return "".join(f" {count:,} {note}." for note, count in notes.items() if count)
