import random
from math import comb

import pytest

from evaluation.measures import binomial
from evaluation.measures.thresholds import Evidence, Review, advise


@pytest.mark.parametrize(
    ("hits", "tries", "chance"), [(0, 10, 0.05), (3, 40, 0.05), (30, 200, 0.1), (9, 10, 0.5)]
)
def test_the_distribution_is_exact(hits, tries, chance):
    by_definition = sum(comb(tries, k) * chance**k * (1 - chance) ** (tries - k) for k in range(hits + 1))
    assert binomial.at_most(hits, tries, chance) == pytest.approx(by_definition)


def test_the_bounds_are_clopper_and_pearsons():
    assert binomial.upper_bound(0, 104, 0.005) == pytest.approx(1 - 0.005 ** (1 / 104))
    assert binomial.lower_bound(10, 10, 0.025) == pytest.approx(0.025**0.1)
    assert (binomial.lower_bound(0, 10, 0.01), binomial.upper_bound(10, 10, 0.01)) == (0, 1)


def test_with_no_errors_five_per_cent_takes_104_reviews():
    assert [advise([Review(0.9, False)] * n, 0.05).reviews_needed for n in (0, 103, 104)] == [104, 1, 0]
    assert advise([Review(0.9, False)] * 104, 0.05).threshold == 0.5


def test_the_lowest_certified_threshold_is_recommended():
    reviews = [Review(0.6, True)] * 30 + [Review(0.7, False)] * 200 + [Review(0.95, False)] * 200
    assert advise(reviews, 0.05).threshold == 0.65


def test_when_none_meets_the_bound_the_strictest_is_not_offered():
    advice = advise([Review(0.99, number % 5 == 0) for number in range(500)], 0.05)
    assert advice.threshold is None
    assert advice.best.certifies(0.05, advice.reviews_needed)
    assert not advice.best.certifies(0.05, advice.reviews_needed - 1)


def test_suspension_needs_the_lower_bound_above_the_target():
    assert [Evidence(0.8, *seen).condemns(0.05) for seen in [(1, 1), (2, 2), (20, 4), (20, 5)]] == [
        False,
        True,
        False,
        True,
    ]


def test_the_bound_holds_over_a_thousand_teams():
    """Each team's error falls with confidence and lies near the target, where a wrong advice is likeliest."""
    chance, levels = random.Random(7), [step / 20 for step in range(10, 20)]
    advised = exceeded = naive_exceeded = 0
    for _ in range(1000):
        floor, slope = chance.uniform(0, 0.06), chance.uniform(0, 0.3)
        error = {level: floor + slope * (0.95 - level) for level in levels}
        drawn = chance.choices(levels, k=chance.choice([100, 400, 1500]))
        advice = advise([Review(level, chance.random() < error[level]) for level in drawn], 0.05)
        truth = {t: sum(error[level] for level in levels[i:]) / (10 - i) for i, t in enumerate(levels)}
        advised += advice.threshold is not None
        exceeded += truth.get(advice.threshold, 0) > 0.05
        naive = next((each.threshold for each in advice.grid if each.wrong <= 0.05 * each.reviewed), None)
        naive_exceeded += truth.get(naive, 0) > 0.05
    print(advised, exceeded, naive_exceeded)
    assert advised >= 100
    assert exceeded <= 50 < naive_exceeded
