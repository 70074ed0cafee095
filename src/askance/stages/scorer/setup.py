"""What all the runs of a task work under."""

import msgspec

from askance.scoring.aggregation import AGGREGATE
from askance.scoring.tuning import Tuning
from askance.settings.scoring import ScoringSettings
from askance.stages.outbox import Outbox


def tuning_of(settings: ScoringSettings) -> Tuning:
    return msgspec.convert(settings.model_dump(), Tuning)


class Setup:
    """Runs share one of these, so that a journal can be replayed under older tuning and with no outputs."""

    def __init__(self, settings: ScoringSettings, outbox: Outbox, surveying: bool = False) -> None:
        self.surveying = surveying
        """Runs are taken for healthy, and their charts forget nothing."""
        self.crowded = False
        """There are so many runs that each should save memory, at some cost in time."""
        self.window_events = settings.events_a_window
        self.window_ticks = settings.window_ticks
        self.use(tuning_of(settings), outbox)

    def use(self, tuning: Tuning, outbox: Outbox) -> None:
        self.tuning = tuning
        self.pmi_correction = tuning.pmi_correction
        self.highlight_one_in = tuning.highlight_one_in
        self.aggregate = AGGREGATE[tuning.aggregation]
        self.outbox = outbox
        self.wants_scores = outbox.wants("scores")
