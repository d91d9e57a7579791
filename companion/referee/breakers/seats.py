"""Whose a lay is: by where the arm came from, where the tiles lie and which way they face."""

import cmath
import math
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from companion.referee.breakers.lays import Lay
from companion.referee.layouts import seatings
from companion.referee.seating import Seating, degrees_between, unit
from companion.sightings import Areas, Polygon

# Costs are log odds against a seat.
ARM_DEGREES, ARM_COST = 17.0, 7.0  # the usual error of an arm's direction, and the most that it can cost
CONFIRMED_ARM_COST = 11.0  # the most, if the path of the fingertips bears it out
FACING_DEGREES = 20.0
FACING_COSTS = (1.0, 3.5)  # at a table where tiles lie any way round, and at one where they face their player
SIDE_DEGREES = 30.0
SIDE_COSTS = (0.5, 3.5)  # at a table that lays in the middle, and at one where each lays before themselves
BESIDE_AN_ARM = 0.4  # the weight of both, where an arm was seen
DOUBTFUL_ARM = 0.45  # the weight of an arm that may be another hand's
HABIT_SHARE = 0.8
OFF_CENTRE_WIDTHS = 1.5  # a set nearer the middle than this is on nobody's side
UNUSUAL_SEATING_COST = 1.0
TURNS, TURNED_COST = np.arange(0, 360, 5), 2.0  # a camera on a shelf is seldom square with the table
LEANS, LEAN_DEGREES = range(-30, 31, 10), 20.0  # an arm starts at a shoulder, so it comes from beside its seat
FITTED_TILE_COST = 2.0  # the most for a set's side or facing, before the table's habits are known
REMEMBERED_LAYS = 80
PLAY_WIDTHS = 9.0  # from the middle: beyond it, people hold their tiles
RIM_WIDTHS = 13.5  # from the middle: mugs and the heap lie out there
TABLE_WIDTHS = 12.0  # from the middle to the far end of a found area


class _Reach(NamedTuple):
    at: complex
    facing: complex
    arm: complex


class Seats:
    def __init__(self, players: int, seating: Seating) -> None:
        self.players, self._seating, self.given = players, seating, seating.given(players)
        self.middle, self.directions = 0j, seatings("breakers", players)[0]
        self._lean = 1 + 0j  # the turn from a seat to its arm
        self._side_cost, self._facing_cost = SIDE_COSTS[0], FACING_COSTS[0]
        self._earlier: deque[_Reach] = deque(maxlen=REMEMBERED_LAYS)
        self._learnt: list[_Reach] = []
        if self.given:
            corners = [point for area in self.given.seats for point in area]
            self.middle = complex(*((min(axis) + max(axis)) / 2 for axis in zip(*corners, strict=True)))
            self.directions = tuple(unit(_centroid(area) - self.middle) for area in self.given.seats)

    def remember(self, lays: Iterable[Lay]) -> None:
        """Lays that are done with still show where people sit."""
        self._earlier.extend(_reaches(lays))

    def learn(self, lays: Iterable[Lay]) -> None:
        reaches = [*self._earlier, *_reaches(lays)]
        if not reaches or reaches == self._learnt:
            return
        self._learnt = reaches
        if not self.given:
            self.middle = sum(reach.at for reach in reaches) / len(reaches)
            self._fit_seating(reaches)
        laid = [(reach, self.directions[self.of_arm(reach.arm)]) for reach in reaches]
        own_side = sum(degrees_between(reach.at - self.middle, seat) < 1.5 * SIDE_DEGREES for reach, seat in laid)
        upright = sum(_askew(reach.facing, seat) < 1.5 * FACING_DEGREES for reach, seat in laid)
        habit = HABIT_SHARE * (len(reaches) + 1)
        self._side_cost, self._facing_cost = SIDE_COSTS[own_side >= habit], FACING_COSTS[upright >= habit]

    def costs(self, lay: Lay) -> tuple[float, ...]:
        """For each seat; the likeliest costs nothing."""
        limits = self._facing_cost, self._side_cost, CONFIRMED_ARM_COST if lay.arm_is_confirmed else ARM_COST
        arm = None if lay.arm is None else (lay.arm - self.middle) / self._lean
        return _costs(tuple(self.directions), limits, lay.at - self.middle, _facing(lay), arm, lay.arm_is_in_doubt)

    def is_central(self, spot: complex, widths: float = PLAY_WIDTHS) -> bool:
        return abs(spot - self.middle) < widths or not (self.given or self._learnt)

    def of_arm(self, arm: complex) -> int:
        came = (arm - self.middle) / self._lean
        return min(range(self.players), key=lambda seat: degrees_between(came, self.directions[seat]))

    def areas(self) -> Areas | None:
        if self.given or not self._learnt:
            return self.given
        wedge = (0.1, cmath.rect(1, -math.pi / 5), cmath.rect(1, math.pi / 5))
        corners = [[self.middle + TABLE_WIDTHS * direction * turn for turn in wedge] for direction in self.directions]
        return Areas(tuple(tuple((point.real, point.imag) for point in area) for area in corners))

    def _fit_seating(self, reaches: Sequence[_Reach]) -> None:
        """Tries each usual seating, turned every way, and every lean of the arms."""
        at, facing, arm = np.array(reaches).T[..., None]
        at, arm = at - self.middle, arm - self.middle
        fits = []
        for rank, seating in enumerate(seatings("breakers", self.players)):
            seats = np.outer(np.exp(1j * np.radians(TURNS)), seating)[:, None]  # by turn, reach and seat
            off_side, askew = np.angle(at / seats, deg=True), np.angle((facing / seats) ** 2, deg=True) / 2
            by_tiles = np.minimum(FITTED_TILE_COST, (askew / FACING_DEGREES) ** 2 / 2)
            by_tiles += np.minimum(FITTED_TILE_COST, (off_side / SIDE_DEGREES) ** 2 / 2) * (abs(at) > OFF_CENTRE_WIDTHS)
            for degrees in LEANS:
                lean = cmath.rect(1, math.radians(degrees))
                by_arm = np.minimum(ARM_COST, (np.angle(arm / lean / seats, deg=True) / ARM_DEGREES) ** 2 / 2)
                misfits = (by_arm + by_tiles).min(axis=2).sum(axis=1) + TURNED_COST * (TURNS != 0)
                unusual = rank * UNUSUAL_SEATING_COST + (degrees / LEAN_DEGREES) ** 2 / 2
                fits.append((misfits.min() + unusual, seats[misfits.argmin(), 0].tolist(), lean))
        _, directions, self._lean = min(fits, key=lambda fit: fit[0])
        self.directions = tuple(directions[n] for n in self._seating.clockwise(directions))


@lru_cache(maxsize=256)  # the same lays are weighed many times a second
def _costs(
    directions: tuple[complex, ...],
    limits: tuple[float, float, float],
    offset: complex,
    facing: complex,
    arm: complex | None,
    in_doubt: bool,
) -> tuple[float, ...]:
    costs = []
    for direction in directions:
        cost = _cost(_askew(facing, direction), FACING_DEGREES, limits[0])
        if abs(offset) > OFF_CENTRE_WIDTHS:
            cost += _cost(degrees_between(offset, direction), SIDE_DEGREES, limits[1])
        by_arm = 0.0 if arm is None else _cost(degrees_between(arm, direction), ARM_DEGREES, limits[2])
        costs.append(cost + DOUBTFUL_ARM * by_arm if in_doubt or arm is None else BESIDE_AN_ARM * cost + by_arm)
    return tuple(round(2 * (cost - min(costs))) / 2 for cost in costs)


def _reaches(lays: Iterable[Lay]) -> list[_Reach]:
    witnessed = (lay for lay in lays if not (lay.arm_is_a_guess or lay.is_copy))
    return [_Reach(lay.at, _facing(lay), lay.arm) for lay in witnessed if lay.arm is not None]


def _facing(lay: Lay) -> complex:
    return cmath.rect(1, math.radians(lay.tiles[0].angle))


def _askew(facing: complex, direction: complex) -> float:
    return min(degrees_between(facing, direction), degrees_between(-facing, direction))


def _cost(degrees: float, usual: float, most: float) -> float:
    return min(most, (degrees / usual) ** 2 / 2)


def _centroid(area: Polygon) -> complex:
    return sum(complex(*point) for point in area) / len(area)
