"""Who sits where. It outlasts deals and replays, so that names stay with their people."""

import cmath
import math
from collections.abc import Sequence

from companion.referee.remapping import Matrix, remapped_point
from companion.sightings import Areas, Polygon

PICTURE_BOTTOM = 1j  # from the table's middle towards seat 0


def degrees_between(one: complex, other: complex) -> float:
    return abs(math.degrees(cmath.phase(one * other.conjugate())))


def unit(direction: complex) -> complex:
    return direction / abs(direction) if direction else PICTURE_BOTTOM


class Seating:
    def __init__(self, given: Areas | None) -> None:
        self._given = given

    def given(self, players: int) -> Areas | None:
        """The table file's areas, if they are for this many."""
        return self._given if self._given and len(self._given.seats) == players else None

    def clockwise(self, directions: Sequence[complex]) -> list[int]:
        """The order in which these directions from the table's middle are seats 0, 1, 2 and so on."""
        first = min(directions, key=lambda direction: degrees_between(direction, PICTURE_BOTTOM))
        return sorted(range(len(directions)), key=lambda n: round(cmath.phase(directions[n] / first), 9) % math.tau)

    def remap(self, matrix: Matrix) -> None:
        def polygon(corners: Polygon) -> Polygon:
            return tuple(remapped_point(corner, matrix) for corner in corners)

        if given := self._given:
            self._given = Areas(tuple(map(polygon, given.seats)), given.centre and polygon(given.centre))
