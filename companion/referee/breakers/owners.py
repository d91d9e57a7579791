"""Whose a lay is: by where the arm came from, where the tiles lie and which way they face."""

import cmath
import math
from collections.abc import Sequence
from statistics import median_low

from companion.referee.breakers.costs import costs
from companion.referee.breakers.lay import Lay
from companion.referee.seating import ARM_DEGREES, FACING_DEGREES, OFF_CENTRE_WIDTHS, SIDE_DEGREES, Seating
from companion.tracking.geometry import Mark, degrees_askew, degrees_between, middle_of
from companion.tracking.looks import Areas, point_of

BESIDE_AN_ARM = 0.4  # the weight of a set's side and facing, where an arm was seen and the table has no such habits
DOUBTFUL_ARM = 0.45  # the weight of an arm that may be another hand's
HABIT_SHARE = 0.8
PLAY_WIDTHS = 9.0  # from the middle: beyond it, people hold their tiles
ASIDE_WIDTHS = 3.0  # farther out than a player usually lays
RIM_WIDTHS = 13.5  # mugs and the heap lie out there


class Owners:
    def __init__(self, players: int, seating: Seating) -> None:
        self._players, self.seating = players, seating
        self._learnt: list[Mark] = []
        self._habits = False, False  # tiles face their player, and lie on their side
        self._known: dict[tuple[Mark, bool, bool], tuple[float, ...]] = {}  # the same lays are weighed again and again
        seating.expect(players)
        if not seating.seats:
            seating.take(0j, seating.usual(players, 0j, [Mark(0j, 1j)]), anew=True)

    def learn(self, lays: Sequence[Lay]) -> bool:
        """Fits the seating to these lays and those of earlier rounds. Gives whether there was anything new."""
        seating, marks = self.seating, [*self.seating.marks, *witnessed(lays)]
        if not marks or marks == self._learnt:
            return False
        self._learnt, self._known, self._habits = marks, {}, (False, False)
        if not seating.given:
            middle = middle_of([mark.at for mark in marks])
            seating.take(middle, seating.usual(self._players, middle, marks), anew=not seating.marks)
        for seat in seating.seats:
            seat.shoulders.clear()
        # Two neighbours' arms can come in side by side, so the tiles first speak for themselves.
        ways, usual = [seat.outward for seat in seating.seats], HABIT_SHARE * (len(marks) + 1)
        if sum(any(all(self._fits(mark, way)) for way in ways) for mark in marks) >= usual:
            self._habits = True, True
        owners = [self._costs(mark, confirmed=False, in_doubt=True).index(0) for mark in marks]
        for mark, owner in zip(marks, owners, strict=True):
            seating.learn_arm(owner, mark.at, mark.arm or mark.at)
        upright, own_side = zip(*map(self._fits, marks, (ways[owner] for owner in owners)), strict=True)
        self._habits = sum(upright) >= usual, sum(own_side) >= usual
        return True

    def _fits(self, mark: Mark, way: complex) -> tuple[bool, bool]:
        """Whether it faces the seat that lies that way, and whether it is on that side."""
        on_that_side = degrees_between(mark.at - self.seating.middle, way) < 1.5 * SIDE_DEGREES
        return degrees_askew(mark.axis, way) < 1.5 * FACING_DEGREES, on_that_side

    def costs(self, lay: Lay) -> tuple[float, ...]:
        """For each seat; the likeliest costs nothing."""
        key = lay.mark, lay.arm_is_confirmed, lay.arm_is_in_doubt
        if key not in self._known:
            self._known[key] = self._costs(*key)
        return self._known[key]

    def of(self, lay: Lay) -> int:
        return self.costs(lay).index(0)

    def _costs(self, mark: Mark, confirmed: bool, in_doubt: bool) -> tuple[float, ...]:
        seating, (upright, own_side), found = self.seating, self._habits, []
        offset = mark.at - seating.middle
        arms = seating.degrees_off(mark.at, mark.arm) if mark.arm else [0.0] * self._players
        for seat, degrees in zip(seating.seats, arms, strict=True):
            facing, side = (costs.TURNED_AWAY, costs.TURNED_ANY_WAY), (costs.ON_ANOTHERS_SIDE, costs.OFF_THEIR_SIDE)
            by_tiles = _cost(degrees_askew(mark.axis, seat.outward), FACING_DEGREES, facing[not upright])
            if abs(offset) > OFF_CENTRE_WIDTHS:
                by_tiles += _cost(degrees_between(offset, seat.outward), SIDE_DEGREES, side[not own_side])
            by_arm = _cost(degrees, ARM_DEGREES, costs.PLAINLY_WRONG_ARM if confirmed else costs.WRONG_ARM)
            weak, beside = in_doubt or not mark.arm, 1 if upright and own_side else BESIDE_AN_ARM
            found.append(by_tiles + DOUBTFUL_ARM * by_arm if weak else beside * by_tiles + by_arm)
        return tuple(cost - min(found) for cost in found)

    def is_aside(self, lay: Lay, earlier: Sequence[Lay]) -> bool:
        """Well behind its player's other sets, and not only for want of room beside the last one."""
        own = [abs(other.at - self.seating.middle) for other in earlier if self.of(other) == self.of(lay)]
        usual = max(median_low(own), own[-1] - ASIDE_WIDTHS / 3) + ASIDE_WIDTHS if own else RIM_WIDTHS
        return abs(lay.at - self.seating.middle) > usual

    def is_central(self, spot: complex, widths: float = PLAY_WIDTHS) -> bool:
        return abs(spot - self.seating.middle) < widths or not (self.seating.given or self._learnt)

    def areas(self) -> Areas | None:
        seating, wedge = self.seating, (0.1, cmath.rect(1, -math.pi / 5), cmath.rect(1, math.pi / 5))
        if seating.given or not self._learnt:
            return seating.given
        corners = [[seating.middle + RIM_WIDTHS * seat.outward * turn for turn in wedge] for seat in seating.seats]
        return Areas(tuple(tuple(map(point_of, area)) for area in corners))


def witnessed(lays: Sequence[Lay]) -> list[Mark]:
    return [lay.mark for lay in lays if lay.arm and lay.touch and not lay.is_copy]


def _cost(degrees: float, usual: float, most: float) -> float:
    return min(most, (degrees / usual) ** 2 / 2)
