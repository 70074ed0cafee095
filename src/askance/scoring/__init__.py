"""Surprise scoring, with no Kafka in it.

The four scorers here are for use on their own. The stream's model (`model`), its alerts (`change`) and
whole-run comparison (`comparison`) are built on the same counts and formulas.
"""

from askance.scoring.aggregation import StuAggregation
from askance.scoring.matches import Match, ScoredMatch, SiftEvent, StuScoredMatch
from askance.scoring.sequential import SequentialScorer
from askance.scoring.stu import RoleStuScorer, StuScorer
from askance.scoring.surprise import SurpriseScorer

__all__ = [
    "Match",
    "RoleStuScorer",
    "ScoredMatch",
    "SequentialScorer",
    "SiftEvent",
    "StuAggregation",
    "StuScoredMatch",
    "StuScorer",
    "SurpriseScorer",
]
