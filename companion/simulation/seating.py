"""Where people sit, and how much of the table the camera sees."""

import cmath
import math
from collections.abc import Sequence
from random import Random

from companion.simulation.script import Seat, Seating, Spot

PICTURE_SHAPE = 16 / 9


def facing(turn: float) -> Spot:
    """The direction of a player who sits this many degrees clockwise from the picture's bottom."""
    return 1j * cmath.exp(1j * math.radians(turn))


def seat_turns(rng: Random, players: int) -> list[float]:
    """Three sit either round a table or at three sides of it; nobody sits quite square."""
    turns = [0.0, 90, 270] if players == 3 and rng.random() < 0.5 else [360 * n / players for n in range(players)]
    return [turn + rng.uniform(-3, 3) for turn in turns]


def seats_at(turns: Sequence[float], distances: Sequence[float], size: Spot) -> tuple[Seat, ...]:
    picture = Seating(size, (), (), None)
    return tuple(
        Seat(facing(turn) * distance, facing(turn), turn, picture.entry(0, facing(turn)))
        for turn, distance in zip(turns, distances, strict=True)
    )


def picture_of(height: float) -> Spot:
    return complex(height * PICTURE_SHAPE, height)


def rectangle(seat: Seat, half_width: float, ahead: float, back: float) -> tuple[Spot, ...]:
    corners = (-half_width, -ahead), (half_width, -ahead), (half_width, back), (-half_width, back)
    return tuple(seat.spot(*corner) for corner in corners)
