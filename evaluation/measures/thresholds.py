"""Which threshold the reviews so far can vouch for."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evaluation.measures import binomial

GRID = tuple(step / 20 for step in range(10, 20))
RISK = 0.05 / len(GRID)
"""Bonferroni: all ten bounds hold together with 95% confidence, so the best of them may be picked."""
SUSPENSION_RISK = 0.01
_MORE_THAN_ANY_TEAM_REVIEWS = 10**9


class Review(NamedTuple):
    """What a person made of a clean action."""

    confidence: float
    wrong: bool


@dataclass(frozen=True)
class Evidence:
    """The reviewed actions that a threshold would have let through."""

    threshold: float
    reviewed: int
    wrong: int

    @classmethod
    def at(cls, threshold: float, reviews: Sequence[Review]) -> "Evidence":
        passed = [wrong for confidence, wrong in reviews if confidence >= threshold]
        return cls(threshold, len(passed), sum(passed))

    @property
    def error_bound(self) -> float:
        return binomial.upper_bound(self.wrong, self.reviewed, RISK)

    def certifies(self, target: float, more: int = 0) -> bool:
        return binomial.at_most(self.wrong, self.reviewed + more, target) <= RISK

    def reviews_needed(self, target: float) -> int:
        """How many more, if none of them is wrong."""
        return bisect_left(range(_MORE_THAN_ANY_TEAM_REVIEWS), True, key=lambda n: self.certifies(target, n))

    def condemns(self, target: float) -> bool:
        return binomial.lower_bound(self.wrong, self.reviewed, SUSPENSION_RISK) > target


@dataclass(frozen=True)
class Advice:
    grid: list[Evidence]
    best: Evidence
    """The lowest certified threshold or, with none, the one that is closest to it."""
    reviews_needed: int

    @property
    def threshold(self) -> float | None:
        return None if self.reviews_needed else self.best.threshold


def advise(reviews: Sequence[Review], target: float) -> Advice:
    grid = [Evidence.at(threshold, reviews) for threshold in GRID]
    best = min(grid, key=lambda evidence: evidence.reviews_needed(target))
    return Advice(grid, best, best.reviews_needed(target))
