"""One run's count tables, and the single pass that scores an event against them."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter
from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from askance.scoring.categories import Categories, shared
from askance.scoring.context import MAX_PENDING, MAX_TOTAL, Context, key_of
from askance.scoring.counts import MAX_PATTERNS, heaviest
from askance.scoring.profile import Profile, paired
from askance.scoring.triples import Triples

MAX_CONTEXTS: Final = 16_384
MAX_CASES: Final = 32_768
MAX_PENDING_VALUES: Final = 250_000

START: Final = ""
"""Stands for the pattern before a case's first. No real pattern is empty."""
_NO_HISTORY: Final = (START, START)
_TIE_BITS: Final = 1e-9
"""Of two parts that differ only by rounding, the simpler is the reason."""


class Finding:
    """What the tables say of one event. It holds until they next learn."""

    def __init__(
        self,
        before: str,
        previous: str,
        followers: Context,
        followed: int,
        profile: Profile,
        counts: list[int],
    ) -> None:
        self.before = before
        self.previous = previous
        """The case's last two patterns."""
        self.followers = followers
        self.followed = followed
        """What follows the previous one, and how often this pattern has."""
        self.profile = profile
        self.counts = counts
        """For each of the event's categories."""
        self.rarity_bits = 0.0
        """The sum of the two largest excesses among the event's parts."""
        self.context: Context | None = None
        self.name: str | None = None
        self.value = ""
        """The part with the largest excess. A triple has no context, and only a property has a name."""

    def part(self) -> str:
        """The rarest part, in a few words."""
        if self.name is not None:
            return f"{self.name}={self.value}"
        if self.context is not None and self.context is not self.followers:
            return "pattern"
        if not self.previous:
            return "first in its case"
        if self.context is not None:
            return f"after {self.previous}"
        return f"after {self.before}, {self.previous}" if self.before else f"after an opening {self.previous}"


@dataclass(slots=True)
class Model:
    """Scores each event on arrival, and learns them all at `learn`.

    An event's parts are its pattern, its pattern after the case's last one, the same after its last two,
    and each property. `prior` is the model that a run starts from: its tables are copied on first use.
    """

    patterns: Context = field(default_factory=Context)
    profiles: dict[str, Profile] = field(default_factory=dict)
    transitions: dict[str, Context] = field(default_factory=dict)
    """What follows each pattern."""
    triples: Triples = field(default_factory=Triples)
    cases: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each case's last two patterns, the longest silent first."""
    contexts: int = 0
    pending: list[str] = field(default_factory=list)
    """For each event that is not yet learned, the previous pattern and its own."""
    pending_properties: list[str] = field(default_factory=list)
    """For each of their categories, the pattern and the name."""
    pending_keys: vec[i64] = field(default_factory=lambda: vec[i64]())
    """And its value's key."""
    pending_pairs: list[tuple[str, list[str]]] = field(default_factory=list)

    def descendant(self) -> "Model":
        """A model that starts from this one, and is to be given it as its `prior`."""
        return Model(self.patterns.copy(), triples=self.triples.copy())

    def score(self, pattern: str, case: str, categories: Categories, prior: "Model") -> Finding:
        before, previous = self._move_case(case, pattern)
        followers = self.transitions.get(previous) or self._new_transition(previous, prior)
        profile = self.profiles.get(pattern) or self._new_profile(pattern, prior)
        self.pending.append(previous)
        self.pending.append(pattern)

        rarest: Context | None = self.patterns
        rarest_name: str | None = None
        rarest_value = pattern
        key = key_of(pattern)
        first = self.patterns.excess_bits(self.patterns.count(key))
        second = followers.excess_bits(followed := followers.count(key))
        if second > first + _TIE_BITS:
            first, second, rarest = second, first, followers
        if (bits := self.triples.meet(before, previous, pattern)) > first + _TIE_BITS:
            first, second, rarest = bits, first, None
        elif bits > second:
            second = bits

        counts: list[int] = []
        pending = self.pending_properties
        for name, value in categories:
            context = profile.properties.get(name) or self._new_property(profile, name)
            pending.append(pattern)
            pending.append(name)
            self.pending_keys = append(self.pending_keys, key := key_of(value))
            counts.append(count := context.count(key))
            if (bits := context.excess_bits(count)) > first + _TIE_BITS:
                first, second, rarest, rarest_name, rarest_value = bits, first, context, name, value
            elif bits > second:
                second = bits

        finding = Finding(before, previous, followers, followed, profile, counts)
        finding.rarity_bits = first + second
        finding.context, finding.name, finding.value = rarest, rarest_name, rarest_value
        return finding

    def seen(self, finding: Finding) -> tuple[int, int]:
        """How often a finding's rarest part has come before, and in how many chances."""
        if (context := finding.context) is None:
            return self.triples.seen(finding.before, finding.previous, finding.value)
        return context.count(key_of(finding.value)), context.total

    def note_pairs(self, pattern: str, categories: Categories) -> None:
        """Have an event's pairs of properties learned too, for PMI."""
        self.pending_pairs.append((pattern, paired(categories)))

    def is_overdue(self) -> bool:
        """Whether so much is pending that it must be learned now."""
        return len(self.pending) >= 2 * MAX_PENDING or len(self.pending_keys) >= MAX_PENDING_VALUES

    def learn(self, caps: Counter[str]) -> dict[str, int]:
        """Count every event scored since the last call, and say how many each pattern had."""
        matches: dict[str, int] = {}
        pending, properties = self.pending, self.pending_properties
        for at in range(0, len(pending), 2):
            previous, pattern = pending[at], pending[at + 1]
            matches[pattern] = matches.get(pattern, 0) + 1
            _add_bounded(self.patterns, key := key_of(pattern), caps)
            _add_bounded(self.transitions[previous], key, caps)
        for at, key in enumerate(self.pending_keys):
            self.profiles[properties[2 * at]].properties[properties[2 * at + 1]].add(key)
        for pattern, labels in self.pending_pairs:
            self.profiles[pattern].add_pairs(labels)
        self.pending, self.pending_properties, self.pending_pairs = [], [], []
        self.pending_keys = vec[i64]()
        for pattern, count in matches.items():
            self.profiles[pattern].learn(count, caps)
        self.triples.learn(caps)
        self._keep_bounds(caps)
        return matches

    def _move_case(self, case: str, pattern: str) -> tuple[str, str]:
        """Note a case's latest pattern, and give the two before it."""
        cases = self.cases
        if (history := cases.get(case)) is None:
            history, case = _NO_HISTORY, shared(case)
        elif len(cases) > MAX_CASES // 2:  # Their order matters only as the cap nears.
            del cases[case]
        cases[case] = (history[1], pattern)
        return history

    def _new_transition(self, previous: str, prior: "Model") -> Context:
        known = prior.transitions.get(previous)
        context = self.transitions[previous] = known.copy() if known else Context()
        self.contexts += 1
        return context

    def _new_profile(self, pattern: str, prior: "Model") -> Profile:
        known = prior.profiles.get(pattern)
        profile = self.profiles[pattern] = known.copy() if known else Profile()
        self.contexts += len(profile.properties)
        return profile

    def _new_property(self, profile: Profile, name: str) -> Context:
        context = profile.properties[name] = Context()
        self.contexts += 1
        return context

    def _keep_bounds(self, caps: Counter[str]) -> None:
        if len(self.cases) > MAX_CASES:
            caps["cases"] += 1
            self.cases = dict(islice(self.cases.items(), len(self.cases) - MAX_CASES * 3 // 4, None))
        if len(self.profiles) > MAX_PATTERNS:
            caps["patterns"] += 1
            self.profiles = heaviest(self.profiles, attrgetter("matches"), MAX_PATTERNS * 3 // 4)
            for previous in self.transitions.keys() - self.profiles.keys() - {START}:
                del self.transitions[previous]
            self._count_contexts()
        if self.contexts > MAX_CONTEXTS:
            caps["contexts"] += 1
            self._drop_light_contexts()

    def _drop_light_contexts(self) -> None:
        tables = [self.transitions, *[profile.properties for profile in self.profiles.values()]]
        entries = [(table, key) for table in tables for key in table]
        entries.sort(key=lambda entry: entry[0][entry[1]].total)
        for table, key in entries[: -MAX_CONTEXTS // 2]:
            del table[key]
        self._count_contexts()

    def _count_contexts(self) -> None:
        self.contexts = len(self.transitions) + sum(len(each.properties) for each in self.profiles.values())


def _add_bounded(context: Context, key: int, caps: Counter[str]) -> None:
    context.add(key)
    if context.total > MAX_TOTAL:
        context.halve()
    context.shed_values(caps)
