"""Turns the charts that cross their limits into episodes: one for each cause.

A fault moves many charts. When one crosses, the strongest of all that are stirring is named as the
culprit. Charts that cross later are put down to that episode if they began to move at about the same
time, for as long as they do not move much faster than the culprit does.
"""

from dataclasses import dataclass, field
from math import exp2

from askance.scoring.change.aspects import ChangeKind
from askance.scoring.change.chart import STEP_EVENTS, Excursion, Look
from askance.scoring.change.culprit import Suspect, find_culprit, is_usual_elsewhere
from askance.scoring.change.subject import Subject
from askance.scoring.change.watch import Watch
from askance.scoring.tuning import Tuning

SAME_CAUSE_EVENTS = 300
LEEWAY, RELATED_LEEWAY = 2.0, 4.0
"""How many times its culprit's pace a side effect may have."""
DEAD_STOP_SHARE = 0.1
NOVELTY_LASTS_EVENTS = 500
CALM_EPISODES = 1.5
WARY_BITS = 24
WARY_HALF_LIFE_EVENTS = 2_500
MAX_OPEN = 32
LONGEST_EVENTS = 30_000
"""With no reference, a change that has lasted this long is how the run now is."""


@dataclass(slots=True)
class Episode:
    subject: Subject
    kind: ChangeKind
    observed: float
    expected: float
    trials: float
    opened: int
    """In events since the run's start."""
    suspicion: int = 0
    number: int = 0
    renewed: int = 0
    """For a novelty, when the last new value came."""
    muted: bool = False
    values: list[str] = field(default_factory=list)
    """For a novelty, the latest other new values that were put down to it."""


@dataclass(slots=True)
class Episodes:
    open: list[Episode] = field(default_factory=list)
    count: int = 0
    recent: float = 0.0
    """A fading count of episodes, as of the latest."""
    latest: int = 0

    def wariness(self, now: int) -> float:
        """Bits to add to every floor. A run that keeps changing would otherwise never stop alerting."""
        return WARY_BITS * max(0.0, self._recent_at(now) - CALM_EPISODES)

    def close_ended(self, watch: Watch) -> list[Episode]:
        """Take out the episodes that are over."""
        return self._close([episode for episode in self.open if _is_over(episode, watch)], watch)

    def close_overtaken(self, watch: Watch) -> list[Episode]:
        """Take out those whose culprits have changed still further, which is news of its own."""
        return self._close([episode for episode in self.open if _is_overtaken(episode, watch)], watch)

    def give_up(self, watch: Watch, look: Look) -> list[Episode]:
        """Take out those that might never end, as for a pattern that has gone for good, and make room.

        Their charts say no more until they have come down.
        """
        lasting = sum(look.forgetting and look.now - each.opened >= LONGEST_EVENTS for each in self.open)
        if (count := max(lasting, len(self.open) + 1 - MAX_OPEN)) == 0:
            return []
        oldest, self.open = self.open[:count], self.open[count:]
        numbers = {episode.number for episode in oldest}
        for _, _, excursion in watch.excursions():
            if excursion.episode in numbers:
                excursion.join(0)
        return oldest

    def open_new(self, watch: Watch, look: Look, tuning: Tuning) -> list[Episode]:
        """Open an episode for whatever a look found that none explains."""
        before = len(self.open)
        # A new pattern is the likelier cause of the new values that come with it.
        for subject, times, chances in sorted(look.novelties, key=lambda each: each[0].aspect != "rate"):
            if not subject.is_muted("novel", tuning) and not self._covers_novelty(subject, look.now):
                self._add(
                    Episode(subject, "novel", float(times), 0.0, float(chances), look.now, renewed=look.now)
                )
        if crossed := {id(each) for each in look.crossed if self._wants_explaining(each, watch)}:
            self._open_for_charts(crossed, watch, look, tuning)
        return self.open[before:]

    def _close(self, episodes: list[Episode], watch: Watch) -> list[Episode]:
        """What was put down to them must now speak for itself."""
        if episodes:
            numbers = {episode.number for episode in episodes}
            self.open = [episode for episode in self.open if episode.number not in numbers]
            for _, _, excursion in watch.excursions():
                if excursion.episode in numbers:
                    excursion.start_over(watch.events)
        return episodes

    def _wants_explaining(self, excursion: Excursion, watch: Watch) -> bool:
        """A side effect that has outpaced its culprit is set free."""
        for episode in self.open:
            if episode.number == excursion.episode and _outpaces(excursion, excursion.leeway, episode, watch):
                excursion.episode = None
        return excursion.episode is None and excursion.level > 0

    def _open_for_charts(self, crossed: set[int], watch: Watch, look: Look, tuning: Tuning) -> None:
        """Open one episode at most. The other charts that have crossed are held against it next time."""
        stirring = [each for each in watch.excursions() if each[1] >= 0]
        novel = [episode.subject for episode in self.open if episode.kind == "novel"]
        suspects: list[Suspect] = []
        unexplained = False
        for suspect in stirring:
            subject, _, excursion = suspect
            # A muted rate stays a suspect, or its side effects would be reported in its place.
            muted = subject.aspect != "rate" and subject.is_muted(excursion.kind, tuning)
            if id(excursion) not in crossed:
                if not muted and excursion.episode is None and subject not in novel:
                    suspects.append(suspect)
            elif muted:
                excursion.join(0)
            elif not self._put_down(subject, excursion, watch):
                suspects.append(suspect)
                if is_usual_elsewhere(suspect, stirring):
                    excursion.floor += excursion.limit
                else:
                    unexplained = True
        if unexplained:
            subject, index, lead = find_culprit(suspects)
            episode = Episode(subject, lead.kind, lead.observed, lead.expected, lead.trials, look.now, index)
            episode.muted = subject.is_muted(lead.kind, tuning)
            self._add(episode)
            lead.join(episode.number)

    def _add(self, episode: Episode) -> None:
        self.count = episode.number = self.count + 1
        if not episode.muted:
            self.recent, self.latest = self._recent_at(episode.opened) + 1, episode.opened
        self.open.append(episode)

    def _recent_at(self, now: int) -> float:
        return self.recent * exp2((self.latest - now) / WARY_HALF_LIFE_EVENTS)

    def _put_down(self, subject: Subject, excursion: Excursion, watch: Watch) -> bool:
        for episode in self.open:
            leeway = _leeway(subject, excursion, episode)
            if leeway is not None and not _outpaces(excursion, leeway, episode, watch):
                excursion.join(episode.number, leeway)
                return True
        return False

    def _covers_novelty(self, subject: Subject, now: int) -> bool:
        for episode in self.open:
            if episode.kind != "novel":
                if episode.subject == subject:
                    return True
            elif now - episode.opened <= STEP_EVENTS or (
                now - episode.renewed < NOVELTY_LASTS_EVENTS and _is_akin(subject, episode)
            ):
                episode.renewed, episode.values = now, [*episode.values[-MAX_OPEN:], subject.value or ""]
                return True
        return False


def _leeway(subject: Subject, excursion: Excursion, episode: Episode) -> float | None:
    """As `Excursion.leeway`, or None where it can be no side effect of this episode."""
    cause = episode.subject
    related = subject.involves(cause.pattern)
    same_way = (excursion.kind == "silence") == (episode.kind == "silence")
    if subject == cause:
        return 0.0 if same_way else None
    if (
        same_way
        and cause.aspect == "rate"
        and subject.aspect == "transition"
        and subject.value == cause.pattern
    ):
        return 0.0  # What follows a pattern rises and falls with it, however late that shows.
    if episode.kind == "novel" and cause.aspect == "rate" and related:
        return 0.0
    if excursion.began > episode.opened + SAME_CAUSE_EVENTS:
        return None
    if subject.aspect == "rate" and not _could_move_a_rate(episode, excursion):
        return None
    if episode.kind == "novel":
        return 0.0 if _is_akin(subject, episode) else None
    related |= cause.aspect == "rate" and subject.aspect == "transition"
    return RELATED_LEEWAY if related else LEEWAY


def _outpaces(excursion: Excursion, leeway: float, episode: Episode, watch: Watch) -> bool:
    lead = _lead(episode, watch) if leeway else None
    return lead is not None and excursion.pace(watch.events) > leeway * lead.pace(watch.events)


def _could_move_a_rate(episode: Episode, rate: Excursion) -> bool:
    """Transitions follow from rates, not rates from them. And only a silence hides a dead stop."""
    if episode.subject.aspect == "transition":
        return False
    is_dead_stop = rate.observed < DEAD_STOP_SHARE * rate.expected
    return not is_dead_stop or (episode.kind == "silence" and episode.subject.aspect != "value")


def _is_akin(subject: Subject, novelty: Episode) -> bool:
    """A string of new patterns, a string of new values in one place, or one new value in many places."""
    first = novelty.subject
    if subject.aspect == "value" and subject.value in novelty.values:
        return True
    if (subject.aspect, subject.property) != (first.aspect, first.property):
        return False
    return subject.pattern == first.pattern or subject.value == first.value


def _lead(episode: Episode, watch: Watch) -> Excursion | None:
    chart = None if episode.kind == "novel" else watch.chart(episode.subject)
    return chart.excursions.get(episode.suspicion) if chart and chart.excursions else None


def _is_overtaken(episode: Episode, watch: Watch) -> bool:
    lead = _lead(episode, watch)
    return lead is not None and lead.episode != episode.number


def _is_over(episode: Episode, watch: Watch) -> bool:
    if episode.kind == "novel":
        chart = watch.chart(episode.subject)
        excursions = chart.excursions if chart else None
        still_coming = any(each.kind != "silence" for each in (excursions or {}).values())
        return watch.events - episode.renewed >= NOVELTY_LASTS_EVENTS and not still_coming
    return _lead(episode, watch) is None
