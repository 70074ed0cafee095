"""What a run has shown of one pattern's properties."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from askance.scoring import pmi
from askance.scoring.categories import Categories, labels
from askance.scoring.context import MAX_TOTAL, Context
from askance.scoring.stu import property_frequencies

MAX_PAIRS: Final = 8_192
MAX_PAIRED_PROPERTIES: Final = 16
"""Pairs grow with the square of an event's properties, so only its first few are paired."""


@dataclass(slots=True)
class Profile:
    properties: dict[str, Context] = field(default_factory=dict)
    matches: int = 0
    vocabulary: int = 0
    pairs: pmi.Pairs | None = None

    def frequencies(self, counts: list[int], of: Categories, pmi_correction: bool) -> list[float]:
        """StU's frequencies for an event's categories, given their counts."""
        if not self.vocabulary + self.matches:
            return []
        frequencies = property_frequencies(counts, self.matches, self.vocabulary)
        if pmi_correction and self.pairs:
            pmi.correct(frequencies, paired(of), counts, self.pairs, self.matches)
        return frequencies

    def learn(self, matches: int, caps: Counter[str]) -> None:
        """Call when the properties of this many matches have been added."""
        self.matches += matches
        if self.matches > MAX_TOTAL:
            self._halve()
        while self.pairs and self.pairs.size > MAX_PAIRS:
            caps["pairs"] += 1
            self.pairs.halve()
        self.vocabulary = 0
        for context in self.properties.values():
            context.shed_values(caps)
            self.vocabulary += len(context.cells)

    def add_pairs(self, properties: list[str]) -> None:
        self.pairs = self.pairs or pmi.Pairs()
        self.pairs.add(properties)

    def copy(self) -> "Profile":
        properties = {name: context.copy() for name, context in self.properties.items()}
        return Profile(properties, self.matches, self.vocabulary, self.pairs.copy() if self.pairs else None)

    def _halve(self) -> None:
        """All at once, or frequencies would pass 1."""
        self.matches //= 2
        if self.pairs:
            self.pairs.halve()
        for context in self.properties.values():
            context.halve()


def paired(categories: Categories) -> list[str]:
    return labels(categories[:MAX_PAIRED_PROPERTIES])
