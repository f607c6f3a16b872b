"""Adds up the points that points.toml gives to each fact. `benchmarks/fit_points.py` writes that file."""

import tomllib
from functools import cache
from importlib.resources import files
from math import exp, log

from extraction.checks.aftermath.readings import Reading, readings
from extraction.checks.claims import Claim

Points = dict[str, dict[str, int]]

SCALE = 100  # points that multiply the odds by e
DOUBT_FROM = -50  # below even odds, since a wrong write costs more than a review


def most_doubtful(claim: Claim) -> Reading | None:
    """The clause that weighs most against a claim, if all that follows the claim leaves it in doubt."""
    scored = [(score(reading, points()), reading) for reading in readings(claim)]
    if not scored or pooled([each for each, _ in scored]) < DOUBT_FROM:
        return None
    return max(scored, key=lambda pair: pair[0])[1]


def score(reading: Reading, table: Points) -> int:
    total = table["start"]["points"]
    for heading, facts in reading.facts.items():
        if listed := table.get(heading):
            total += sum(filter(None, map(listed.get, facts)))
    return total


def pooled(scores: list[int]) -> int:
    """The odds of the clauses add up, so two faint signs may do what one would not."""
    return round(SCALE * log(sum(exp(each / SCALE) for each in scores)))


@cache
def points() -> Points:
    return tomllib.loads(files(__package__).joinpath("points.toml").read_text(encoding="utf-8"))
