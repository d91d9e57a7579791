"""How likely each number of pieces is. No real count has been filmed, so the probabilities are cautious guesses."""

from functools import reduce
from itertools import product
from typing import NamedTuple

Odds = dict[int, float]
SLIP = {-1: 0.001, 0: 0.998, 1: 0.001}  # however plain a count looks: two cards may stick together
MAYBE_ONE_FEWER = {0: 0.5, -1: 0.5}
PLAIN, LONE = 1e-4, 0.015  # of seeing a row or a dealt heap where nobody counts, and a piece by itself
LONE_TILE = 0.04  # it may as well be the winning one
NEGLIGIBLE = 1e-6


class Part(NamedTuple):
    """A row, a heap or a piece by itself."""

    odds: Odds
    stray: float  # the probability of seeing it where nobody counts
    changed: float
    places: list[complex]
    pace: float = 0.0  # seconds from card to card
    beside: float = 0.0  # the probability that it only lies beside a count

    def distance(self, other: "Part") -> float:
        return min(abs(ours - theirs) for ours, theirs in product(self.places, other.places))


def best_of(odds: Odds) -> int:
    return max(odds, key=odds.__getitem__, default=0)


def added(*parts: Odds) -> Odds:
    def add(one: Odds, other: Odds) -> Odds:
        total: Odds = {}
        for (a, p), (b, q) in product(one.items(), other.items()):
            total[a + b] = total.get(a + b, 0) + p * q
        return {n: p for n, p in total.items() if p > NEGLIGIBLE}

    return reduce(add, parts)


def total_of(parts: list[Part]) -> Odds:
    return added(*({n: p * (1 - part.beside) for n, p in part.odds.items()} | {0: part.beside} for part in parts))


def shares(weights: Odds) -> Odds:
    total = sum(weights.values())
    return {n: weight / total for n, weight in weights.items()}
