"""Builds a reference from recordings of healthy runs."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from askance.errors import AskanceError
from askance.events.event import Event
from askance.scoring.change.watch import LEARNING_EVENTS, Watch
from askance.scoring.comparison.causes import LEAST_HEALTHY_RUNS
from askance.scoring.counts import MAX_PATTERNS
from askance.scoring.rarities import Rarities
from askance.settings import Settings
from askance.stages.outbox import Outbox
from askance.stages.scorer.recordings import Recordings
from askance.stages.scorer.reference import (
    NO_REFERENCE,
    Edition,
    Reference,
    encode_reference,
    meaning_of_counts,
)
from askance.stages.scorer.run import Run
from askance.stages.scorer.setup import Setup
from askance.stages.scorer.state import RunState


def learn_reference(recordings: Recordings, settings: Settings) -> Reference:
    """Goes through the runs twice: for what is usual, and then for how far each strays from that."""
    setup = Setup(settings.scoring, Outbox(()), surveying=True)
    reference = _learn_usual(recordings, setup)
    if not reference.events:
        raise AskanceError("There are no events to learn from.")
    reference.settings = meaning_of_counts(settings)
    for recording in recordings.runs:
        watch = survey(recordings.events(recording), Edition("", b"", reference), setup)
        reference.watch.keep_records_of(watch)
        if recording.finished:
            reference.spread.add(watch)
    return reference


def learn_from_events(events: Iterable[Event], settings: Settings) -> Reference:
    """Every run counts as finished."""
    with TemporaryFile() as scratch:
        recordings = Recordings(scratch)
        for event in events:
            recordings.add(event)
        recordings.end_all()
        return learn_reference(recordings, settings)


def survey(events: Iterable[Event], edition: Edition, setup: Setup) -> Watch:
    """The settled watch of one whole run."""
    run = Run.start("", edition, setup)
    for event in events:
        run.take(event, 0, None)
    run.state.watch.settle(edition.reference.watch)
    return run.state.watch


def describe(reference: Reference) -> str:
    """What was learned, and what there was too little of."""
    finished = reference.spread.runs
    lines = [
        f"Learned from {reference.events:,} events in {reference.runs:,} run{'s' * (reference.runs != 1)}."
    ]
    if (lacking := LEARNING_EVENTS - reference.events) > 0:
        lines.append(f"That is few: each new run will learn for {lacking:,} events before it can alert.")
    if finished < LEAST_HEALTHY_RUNS:
        lines.append(
            f"Too few to judge whole runs by: `compare` needs {LEAST_HEALTHY_RUNS} finished runs, "
            f"and there {'is' if finished == 1 else 'are'} {finished}. 20 or more are best."
        )
    return "\n".join(lines)


def write_reference(reference: Reference, path: Path) -> None:
    """Replace the file in one step, so that a worker never reads half of it."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.write_bytes(encode_reference(reference))
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise AskanceError(f"Cannot write {path}: {error.strerror}.") from None


def _learn_usual(recordings: Recordings, setup: Setup) -> Reference:
    """Play the runs one after another into the same tables."""
    reference, rarities = Reference(runs=len(recordings.runs)), Rarities()
    matches: Counter[str] = Counter()
    windows = 0.0
    for recording in recordings.runs:
        state = RunState("", NO_REFERENCE.digest, reference.model, rarities, reference.watch)
        run = Run(state, NO_REFERENCE, setup)
        for event in recordings.events(recording):
            run.take(event, 0, None)
        run.end()
        matches.update({pattern: rate.total for pattern, rate in state.rates.patterns.items()})
        windows += state.seq / setup.window_events if setup.window_events else state.rates.rounds
        reference.model.cases.clear()
        reference.watch.tempo.tick = None
    reference.watch.settle(NO_REFERENCE.reference.watch)
    reference.watch.keep_only_counts()
    reference.events, reference.rarities = reference.watch.events, list(rarities.at_or_above)
    reference.baselines = {pattern: count / windows for pattern, count in matches.most_common(MAX_PATTERNS)}
    return reference
