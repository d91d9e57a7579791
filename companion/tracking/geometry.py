"""Places and directions on the table, as complex numbers."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from companion.tracking.looks import Polygon

PICTURE_BOTTOM = 1j
ROW_DEGREES = 15.0  # by which pieces in a row may be turned against each other


class Mark(NamedTuple):
    """A piece that somebody laid."""

    at: complex
    axis: complex  # its long side
    arm: complex | None = None


def unit(direction: complex) -> complex:
    return direction / abs(direction) if direction else PICTURE_BOTTOM


def degrees_between(one: complex, other: complex) -> float:
    return abs(math.degrees(cmath.phase(one * other.conjugate())))


def degrees_askew(axis: complex, way: complex) -> float:
    return min(degrees_between(axis, way), degrees_between(-axis, way))


def in_line(angle: float, other: float) -> bool:
    return abs((angle - other + 90) % 180 - 90) < ROW_DEGREES


def middle_of(points: Sequence[complex]) -> complex:
    return sum(points) / len(points)


@lru_cache(maxsize=512)  # a pile is weighed again at each change
def outside(polygon: Polygon, point: complex) -> float:
    """How far the point is from the polygon; 0 inside it."""
    corners = [complex(*corner) for corner in polygon]
    nearest, winding = math.inf, 0.0
    for start, end in pairwise([*corners, corners[0]]):
        share = min(1, max(0, ((point - start) / (end - start)).real)) if end != start else 0
        nearest = min(nearest, abs(start + share * (end - start) - point))
        winding += cmath.phase((end - point) * (start - point).conjugate())
    return 0.0 if abs(winding) > math.pi else nearest
