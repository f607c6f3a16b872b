"""Fits the scorecard's points to the labelled cases, and writes extraction/checks/aftermath/points.toml.

python -m benchmarks.fit_points meetings.jsonl [--folds 5]

It is a logistic regression in which a claim's odds of being undone are the sum of its clauses' odds, so no
label has to say which clause undid it. With --folds it reports on files left out in turn, and writes nothing.
SciPy comes with the `benchmark` extra.
"""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from itertools import accumulate, chain
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.checks_data import read_meetings, share
from benchmarks.fit_samples import ROOT, Sample, samples
from extraction.checks.aftermath.readings import Reading
from extraction.checks.aftermath.scorecard import DOUBT_FROM, SCALE, Points, pooled, score

Vector = NDArray[np.float64]
Sign = tuple[str, str]  # a heading and a fact

RAREST = 6  # claims in which a sign must be seen
L1, L2 = 1.5, 2.0
ROUNDS = 400
LEAST = 3  # points; smaller ones are left out
HEADER = """\
# Written by benchmarks/fit_points.py. A clause after a claim gets the points of each fact that holds.
# More points, more doubt. readings.py explains the headings, and facts.py the facts.
"""


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path)
    parser.add_argument("--folds", type=int)
    args = parser.parse_args()
    labelled = list(samples(read_meetings(args.meetings), Random(0)))
    if args.folds:
        cross_validate(labelled, args.folds)
    else:
        (ROOT / "extraction/checks/aftermath/points.toml").write_text(
            as_toml(fit(labelled)), encoding="utf-8"
        )


def fit(labelled: list[Sample]) -> Points:
    seen = Counter(sign for sample in labelled for sign in set(chain(*map(_signs, sample.readings))))
    columns = {sign: n for n, sign in enumerate(sorted(sign for sign in seen if seen[sign] >= RAREST))}
    rows = [
        sorted(columns[sign] for sign in _signs(reading) if sign in columns)
        for sample in labelled
        for reading in sample.readings
    ]
    ends = [0, *accumulate(map(len, rows))]
    start, weights = _regress(csr_array((np.ones(ends[-1]), list(chain(*rows)), ends)), labelled)
    table: Points = defaultdict(dict, start={"points": round(SCALE * start)})
    for (heading, fact), weight in zip(columns, weights, strict=True):
        if abs(points := round(SCALE * weight)) >= LEAST:
            table[heading][fact] = points
    return dict(table)


def cross_validate(labelled: list[Sample], folds: int) -> None:
    sources = sorted({sample.source for sample in labelled})
    doubted: defaultdict[tuple[str, bool], list[bool]] = defaultdict(list)
    for fold in range(folds):
        left_out = set(sources[fold::folds])
        table = fit([sample for sample in labelled if sample.source not in left_out])
        for sample in (sample for sample in labelled if sample.source in left_out):
            total = pooled([score(reading, table) for reading in sample.readings])
            doubted[sample.group, sample.is_undone].append(total >= DOUBT_FROM)
    for (group, is_undone), each in sorted(doubted.items()):
        print(f"{group}, {'undone' if is_undone else 'firm'}: doubted {share(sum(each), len(each))}")


def as_toml(table: Points) -> str:
    lines = [HEADER]
    for heading, listed in table.items():
        weightiest_first = sorted(listed, key=listed.__getitem__, reverse=True)
        lines += [f"[{heading}]", *(f"{fact} = {listed[fact]}" for fact in weightiest_first), ""]
    return "\n".join(lines)


def _signs(reading: Reading) -> list[Sign]:
    return [(heading, fact) for heading, facts in reading.facts.items() for fact in facts]


def _regress(clauses: csr_array, labelled: list[Sample]) -> tuple[float, Vector]:
    """Each weight is the difference of two that cannot be negative, which makes the L1 penalty smooth."""
    sizes = np.array([len(sample.readings) for sample in labelled])
    undone = np.array([sample.is_undone for sample in labelled])
    worth = np.array([sample.worth for sample in labelled])
    width = clauses.shape[1]

    def loss(guess: Vector) -> tuple[float, Vector]:
        weights = guess[1 : width + 1] - guess[width + 1 :]
        scores = guess[0] + clauses @ weights
        totals = np.logaddexp.reduceat(scores, sizes.cumsum() - sizes)
        errors = worth * (expit(totals) - undone)
        blame = errors.repeat(sizes) * np.exp(scores - totals.repeat(sizes))
        slope = clauses.T @ blame + L2 * weights
        penalty = L1 * guess[1:].sum() + L2 / 2 * weights @ weights
        misfit = worth @ (np.logaddexp(0, totals) - undone * totals)
        return misfit + penalty, np.concatenate([[errors.sum()], L1 + slope, L1 - slope])

    bounds = [(None, None), *[(0, None)] * (2 * width)]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": ROUNDS}).x
    return best[0], best[1 : width + 1] - best[width + 1 :]


if __name__ == "__main__":
    main()
