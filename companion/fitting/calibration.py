"""Whether the referee's probabilities mean what they say: of claims held at 90%, nine in ten should be true."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from companion.fitting.observing import Forecast
from companion.referee.odds import CALL, UNSURE

EDGES = (0.0, UNSURE, 0.5, CALL, 0.99, 1.0)


class Band(NamedTuple):
    of: str
    least: float
    most: float
    claims: int
    expected: float  # how many of them should be true
    came_true: int


def bands(forecasts: Iterable[Forecast]) -> list[Band]:
    grouped = defaultdict(list)
    for one in forecasts:
        grouped[one.of, bisect(EDGES[1:-1], one.probability)].append(one)
    return [
        Band(of, EDGES[n], EDGES[n + 1], len(some), sum(f.probability for f in some), sum(f.came_true for f in some))
        for (of, n), some in sorted(grouped.items())
    ]
