import cmath
import math
from types import SimpleNamespace

import pytest

from companion.referee.breakers.seats import Seats
from companion.referee.seating import Seating


def lay(degrees, lean):
    """A set before the player who sits this far clockwise from the picture's bottom."""
    seat = cmath.rect(1, math.radians(90 + degrees))
    return SimpleNamespace(
        at=4 * seat,
        arm=12 * seat * cmath.rect(1, math.radians(lean)),
        tiles=[SimpleNamespace(angle=(90 + degrees) % 180)],
        arm_is_a_guess=False,
        arm_is_in_doubt=False,
        arm_is_confirmed=True,
        is_copy=False,
    )


@pytest.mark.parametrize("turn", [0, 35, -35])
@pytest.mark.parametrize("lean", [0, -30, 30])
def test_sets_go_to_their_seats_from_any_corner_and_with_either_arm(turn, lean):
    lays = [lay(turn + 90 * seat, lean) for seat in range(4)]
    seats = Seats(4, Seating(None))
    seats.learn(lays * 2)
    assert [seats.costs(one).index(0) for one in lays] == [0, 1, 2, 3]
