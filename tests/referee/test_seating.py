import cmath
import math
from types import SimpleNamespace

import pytest

from companion.referee.breakers.owners import Owners
from companion.referee.seating import Seat, Seating
from companion.tracking.geometry import Mark


def lay(degrees, lean):
    """A set before the player who sits this far clockwise from the picture's bottom."""
    seat = cmath.rect(1, math.radians(90 + degrees))
    arm = 12 * seat * cmath.rect(1, math.radians(lean))
    mark = Mark(4 * seat, seat, arm)
    return SimpleNamespace(mark=mark, arm=arm, touch=0.3, arm_is_in_doubt=False, arm_is_confirmed=True, is_copy=False)


@pytest.mark.parametrize("turn", [0, 35, -35])
@pytest.mark.parametrize("leans", [(0, 0, 0, 0), (-30, -30, -30, -30), (30, 30, 30, 30), (-25, 25, -25, -25)])
def test_sets_go_to_their_seats_from_any_corner_and_with_either_arm(turn, leans):
    lays = [lay(turn + 90 * seat, lean) for seat, lean in enumerate(leans)]
    owners = Owners(4, Seating("breakers", "tile", None))
    owners.learn(lays * 2)
    assert [owners.of(one) for one in lays] == [0, 1, 2, 3]
    assert min(sorted(owners.costs(one))[1] for one in lays) > 3


def test_a_plane_that_turns_out_to_have_been_upside_down_forgets_whose_seat_was_first():
    seating = Seating("skipbo", "card", None)
    seating.take(0j, [Seat(5j, 1j), Seat(-5j, -1j)])
    seating.remap((1, 0, 0, 0, 1.2, 0, 0, 0, 1))
    assert [seat.at for seat in seating.seats] == [6j, -6j]
    seating.remap((-1, 0, 0, 0, -1, 0, 0, 0, 1))
    seating.take(0j, [Seat(-6j, -1j), Seat(6j, 1j)])
    assert seating.seats[0].at == 6j
