"""Rules out, from one look at a text or a number, most of the rules that cannot fire on it."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from operator import xor
from typing import TypeVar

from ahocorasick_rs import AhoCorasick

from askance.rules.compiled import CompiledRule
from askance.rules.conditions import Condition
from askance.rules.fields import Getter, getter
from askance.rules.patterns import CLAUSES, Clause, fold

FEWEST_RULES = 4
"""Fewer than this run faster than the sieve that would spare them."""

T = TypeVar("T")


class Sieve:
    """Holds one bit for each clause of each pattern, in `CLAUSES` layers of one bit a pattern.

    >>> sieve = Sieve([[frozenset(["card"]), frozenset(["lost", "stolen"])], [], [frozenset(["rate"])]])
    >>> bin(sieve.passing("Stolen card")), bin(sieve.passing("New card"))
    ('0b11', '0b10')
    """

    def __init__(self, patterns: Sequence[Sequence[Clause]]) -> None:
        self._width = len(patterns)
        self._given = 0
        self._bits: defaultdict[str, int] = defaultdict(int)
        for index, clauses in enumerate(patterns):
            for layer in range(CLAUSES):
                bit = 1 << (layer * self._width + index)
                if layer < len(clauses):
                    for literal in clauses[layer]:
                        self._bits[literal] |= bit
                else:
                    self._given |= bit
        self._find = AhoCorasick(list(self._bits), store_patterns=True).find_matches_as_strings

    def passing(self, text: str) -> int:
        """Bit i is set if pattern i may match."""
        met, bits, width = self._given, self._bits, self._width
        for literal in self._find(fold(text), True):
            met |= bits[literal]
        return met & (met >> width) & (met >> 2 * width)


class Index:
    """Like a sieve, for rules that need a text to be one of a few. A rule with no choices always passes.

    >>> bin(Index([["a", "b"], [], ["c"]]).passing("b"))
    '0b11'
    """

    def __init__(self, choices: Sequence[Sequence[str]]) -> None:
        self._given = sum(1 << index for index, texts in enumerate(choices) if not texts)
        self._bits: dict[str, int] = {}
        for index, texts in enumerate(choices):
            for text in texts:
                self._bits[text] = self.passing(text) | 1 << index

    def passing(self, text: str) -> int:
        return self._bits.get(text, self._given)


class Ruler:
    """Like a sieve, for rules that need a number to lie in a range. A rule with no range always passes.

    >>> ruler = Ruler([(0, 17), (), (65, math.inf)])
    >>> bin(ruler.passing(9)), bin(ruler.passing(70))
    ('0b11', '0b110')
    """

    def __init__(self, ranges: Sequence[Sequence[float]]) -> None:
        self._marks = sorted({end for ends in ranges for end in ends})
        # A rule's bit comes on in the stretch where its range starts, and off after the one where it ends.
        flips = [0] * (len(self._marks) + 2)
        for index, ends in enumerate(ranges):
            least, most = ends or (-math.inf, math.inf)
            flips[bisect_right(self._marks, least)] ^= 1 << index
            flips[bisect_right(self._marks, most) + 1] ^= 1 << index
        self._bits: list[int] = list(accumulate(flips, xor))

    def passing(self, number: float) -> int:
        return self._bits[bisect_right(self._marks, number)]


def text_sieve(rules: Sequence[CompiledRule]) -> Sieve | None:
    """For the rules' own patterns."""
    clauses = [rule.pattern.clauses if rule.pattern else () for rule in rules]
    return Sieve(clauses) if _is_worth_it(clauses) else None


def field_sieves(rules: Sequence[CompiledRule]) -> list[tuple[Getter, Sieve | Index]]:
    """For each field that several rules' conditions all need to match, or to equal, some text."""
    choices = _by_field(rules, lambda condition: condition.choices)
    clauses = _by_field(rules, lambda condition: condition.clauses)
    return [
        *((get, Index(needs)) for get, needs in choices),
        *((get, Sieve(needs)) for get, needs in clauses),
    ]


def field_rulers(rules: Sequence[CompiledRule]) -> list[tuple[Getter, Ruler]]:
    """For each field that several rules' conditions all need to lie in a range."""
    return [(get, Ruler(needs)) for get, needs in _by_field(rules, lambda condition: condition.ranges)]


def _by_field(
    rules: Sequence[CompiledRule], needs_of: Callable[[Condition], Mapping[str, Sequence[T]]]
) -> list[tuple[Getter, list[Sequence[T]]]]:
    """What each rule needs of a field, for the fields of which enough rules need something."""
    by_path: defaultdict[str, list[Sequence[T]]] = defaultdict(lambda: [()] * len(rules))
    for index, rule in enumerate(rules):
        if rule.condition:
            for path, need in needs_of(rule.condition).items():
                by_path[path][index] = need
    return [(getter(path), needs) for path, needs in by_path.items() if _is_worth_it(needs)]


def _is_worth_it(needs: Sequence[Sequence[object]]) -> bool:
    return sum(map(bool, needs)) >= FEWEST_RULES
