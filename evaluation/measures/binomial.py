"""Exact (Clopper-Pearson) binomial bounds."""

from math import exp, lgamma, log, log1p

_NEGLIGIBLE = 1e-17
_HALVINGS = 30


def at_most(hits: int, tries: int, chance: float) -> float:
    """P(X <= hits), summed outward from the boundary over the nearer tail, until the terms vanish."""
    if hits < 0 or hits >= tries:
        return float(hits >= 0)
    if hits > tries * chance:
        return 1 - at_most(tries - hits - 1, tries, 1 - chance)
    ways = lgamma(tries + 1) - lgamma(hits + 1) - lgamma(tries - hits + 1)
    total = term = exp(ways + hits * log(chance) + (tries - hits) * log1p(-chance))
    while hits and term > total * _NEGLIGIBLE:
        term *= hits * (1 - chance) / ((tries - hits + 1) * chance)
        total, hits = total + term, hits - 1
    return total


def upper_bound(hits: int, tries: int, risk: float) -> float:
    """The chance above which so few hits would be seen with a probability under `risk`."""
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if at_most(hits, tries, middle) > risk else (low, middle)
    return high


def lower_bound(hits: int, tries: int, risk: float) -> float:
    return 1 - upper_bound(tries - hits, tries, risk)
