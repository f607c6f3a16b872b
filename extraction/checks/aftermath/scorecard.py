"""Adds up the points that points.toml gives to each fact. `benchmarks/fit_points.py` writes that file."""

import tomllib
from functools import cache
from importlib.resources import files
from math import exp, log
from typing import NamedTuple

from extraction.checks.aftermath.readings import Reading, after, around, readings
from extraction.checks.claims import Claim
from extraction.checks.clauses import Clause

Points = dict[str, dict[str, int]]

SCALE = 100  # points that multiply the odds by e
DOUBT_FROM = -35  # below even odds, since a wrong write costs more than a review
HARMLESS_BELOW = -300  # odds of 1 in 20


class Weight(NamedTuple):
    """How much all that follows a claim counts against it."""

    points: int
    heaviest: Reading | None = None

    @property
    def is_doubtful(self) -> bool:
        return self.points >= DOUBT_FROM

    @property
    def is_harmless(self) -> bool:
        return self.points < HARMLESS_BELOW


def weigh(claim: Claim, mention: Clause | None = None) -> Weight:
    """Weighs the talk after a claim, or else the talk around a later mention of its thing."""
    read = list(readings(claim, around(claim, mention) if mention else after(claim)))
    if not read:
        return Weight(HARMLESS_BELOW)
    scores = [score(reading, points()) for reading in read]
    return Weight(pooled(scores), read[scores.index(max(scores))])


def score(reading: Reading, table: Points) -> int:
    total = table["start"]["points"]
    for heading, facts in reading.facts.items():
        if facts and (listed := table.get(heading)):
            for fact in facts:
                if fact in listed:
                    total += listed[fact]
    return total


def pooled(scores: list[int]) -> int:
    """The odds of the clauses add up, so two faint signs may do what one would not."""
    top = max(scores)
    return top + round(SCALE * log(sum(exp((each - top) / SCALE) for each in scores)))


@cache
def points() -> Points:
    return tomllib.loads(files(__package__).joinpath("points.toml").read_text(encoding="utf-8"))
