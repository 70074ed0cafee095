"""Which changes are looked for in each aspect of a run, and how much evidence each takes."""

from math import log2
from typing import Literal

from askance.scoring.change.subject import Aspect

ChangeKind = Literal["surge", "silence", "shift", "novel"]

GRADES_A_BIT = 16
FULL_SHARE = 0.98
"""A greater share has no room to rise."""
DRAIN_BITS = 0.01
"""What a trial takes from a chart that has no room to move."""


class Suspicion:
    """One way in which a quantity may have changed."""

    def __init__(
        self,
        kind: ChangeKind,
        size: float,
        floor_bits: float,
        share_limit: float = 0.0,
        least_events: int = 0,
    ) -> None:
        self.kind = kind
        self.size = size
        """For a share, the log2 of the change in its odds. For a number, standard deviations."""
        self.floor_bits = floor_bits
        """The evidence that it takes, in a stream that has never wandered."""
        self.share_limit = share_limit
        """A rise is measured from at least this share, and a fall from at most this one."""
        self.least_events = least_events
        """A shorter spell is a burst, however sharp."""

    def cost(self, share: float, least_share: float) -> float:
        """`x` of `n` trials are `x * size - n * cost` bits of evidence, where this share is usual.

        Near 0 and 1 the error in a usual share is as large as the change, and would add up to an alert.
        """
        if share > FULL_SHARE if self.size > 0 else share < least_share / 2:
            return max(self.size, 0.0) + DRAIN_BITS
        share = max(share, self.share_limit) if self.size > 0 else min(share, self.share_limit)
        return log2(1 - share + share * 2**self.size)


class Expectation:
    """What a chart needs to know about a usual share, worked out once."""

    def __init__(self, share: float, suspicions: list[Suspicion], least_share: float) -> None:
        self.share = share
        self.costs = [suspicion.cost(share, least_share) for suspicion in suspicions]
        self.low = max(each.cost(share, least_share) / each.size for each in suspicions if each.size < 0)
        self.high = min(each.cost(share, least_share) / each.size for each in suspicions if each.size > 0)
        """A share from `low` to `high` is evidence for nothing."""


class Plan:
    def __init__(
        self,
        aspect: Aspect,
        suspicions: list[Suspicion],
        memory: int = 4_096,
        least_share: float = 0.01,
        kinship: float = 0.0,
    ) -> None:
        self.aspect = aspect
        self.suspicions = suspicions
        self.memory = memory
        """Without a reference, what is usual is halved after this many observations."""
        self.least_share = least_share
        """Rarer values get a chart only when they stir."""
        self.kinship = kinship
        """How much of the highest record among a context's values counts for each of the others."""
        self._expectations: dict[int, Expectation] = {}

    def expectation(self, grade: int) -> Expectation:
        if (known := self._expectations.get(grade)) is None:
            share = 1 / (1 + 2 ** (-grade / GRADES_A_BIT))
            known = self._expectations[grade] = Expectation(share, self.suspicions, self.least_share)
        return known


def grade_of(count: int, trials: int) -> int:
    """A share's log-odds, rounded by at most 2%, so that all runs can share a few `Expectation`s."""
    return round(GRADES_A_BIT * log2(max(count, 0.5) / max(trials - count, 0.5)))


# Floors are higher where charts are many, or where healthy runs stray for long. `make quality`
# measures any change to them; choose new ones on other seeds than it uses.
_STOPS = log2(0.01)

_OF_RATES = [
    Suspicion("silence", log2(0.001), 25, 0.5),
    Suspicion("silence", log2(0.2), 21, 0.998, least_events=300),
    Suspicion("surge", log2(3.5), 28, 0.002, least_events=300),
]
_OF_VALUES = [
    Suspicion("silence", _STOPS, 35, 0.8),
    Suspicion("shift", log2(4), 56, 0.05),
    Suspicion("shift", log2(16), 19, 0.08),
]
_OF_TRANSITIONS = [Suspicion("silence", _STOPS, 22, 0.8), Suspicion("surge", log2(6), 32, 0.002)]
_OF_PRESENCE = [Suspicion("silence", _STOPS, 20, 0.998), Suspicion("shift", -_STOPS, 20, 0.002)]

RATE = Plan("rate", _OF_RATES, memory=16_384, least_share=0.002)
BASELINE = Plan("baseline", [Suspicion(each.kind, each.size, each.floor_bits) for each in _OF_RATES])
VALUE = Plan("value", _OF_VALUES, kinship=0.75)
TRANSITION = Plan("transition", _OF_TRANSITIONS)
PRESENCE = Plan("presence", _OF_PRESENCE, kinship=0.75)
NUMBER = Plan("number", [Suspicion("shift", -1, 50), Suspicion("shift", 1, 50)])
TEMPO = Plan("tempo", [Suspicion("silence", -3, 30), Suspicion("surge", 3, 30)], memory=256)
