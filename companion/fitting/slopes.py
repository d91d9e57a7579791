"""Costs that remember what they were made of, so that the referee needs to know nothing of fitting."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from companion.referee.odds import Costs

Vector = NDArray[np.float64]


class Sloped(float):
    """A number with its slope along each cost in the table. Sums and multiples keep it; all else is a plain float."""

    __slots__ = ("slopes",)
    slopes: Vector

    def __add__(self, other: float) -> float:
        if isinstance(other, Sloped):
            return _sloped(float(self) + float(other), self.slopes + other.slopes)
        return _sloped(float(self) + other, self.slopes) if other else self

    def __mul__(self, times: float) -> float:
        assert not isinstance(times, Sloped), "costs are added, never multiplied together"
        return self if times == 1 else _sloped(float(self) * times, self.slopes * times) if times else 0.0

    def __neg__(self) -> float:
        return self * -1

    def __sub__(self, other: float) -> float:
        return self + -other

    def __rsub__(self, other: float) -> float:
        return -self + other

    def __truediv__(self, by: float) -> float:
        return self * (1 / by)

    __radd__, __rmul__ = __add__, __mul__


def _sloped(value: float, slopes: Vector) -> Sloped:
    made = Sloped(value)
    made.slopes = slopes
    return made


def slopes_of(cost: float, size: int) -> Vector:
    return cost.slopes if isinstance(cost, Sloped) else np.zeros(size)


@contextmanager
def followed(costs: Costs, values: Mapping[str, float]) -> Iterator[None]:
    """Meanwhile the table holds these, and each sum of them has its slopes in this order."""
    before = dict(vars(costs))
    vars(costs).update(zip(values, map(_sloped, values.values(), np.eye(len(values))), strict=True))
    try:
        yield
    finally:
        vars(costs).update(before)
