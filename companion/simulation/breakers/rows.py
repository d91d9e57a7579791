"""Where sets of tiles come to lie."""

import itertools
from collections.abc import Sequence
from random import Random

from companion.simulation.script import Piece, Seating, Spot
from companion.simulation.seating import facing, picture_of, seat_turns, seats_at
from companion.simulation.stage import Stage
from companion.tracking.looks import Value

TILE_MM = 27.0
PICTURE_MM = 620.0  # high
APART_MM = 45.0  # between the middles of tiles in different sets: they never touch
NEAR_MM, FAR_MM = 75.0, 185.0  # from the middle to a seat's sets, at the table's long and short side


def any_seating(rng: Random, players: int) -> Seating:
    turns, size = seat_turns(rng, players), picture_of(PICTURE_MM)
    seats = seats_at(turns, [NEAR_MM if abs((turn + 90) % 180 - 90) < 45 else FAR_MM for turn in turns], size)
    picture, areas = Seating(size, seats, (), None), []
    for turn in turns:
        rim = [picture.entry(0, facing(turn + side)) for side in range(-44, 45, 11)]
        areas.append((facing(turn) * 30, *rim))
    return Seating(size, seats, tuple(areas), None)


def free_row(stage: Stage, seat: int, values: Sequence[Value], in_the_middle: bool, back: float = 0) -> list[Piece]:
    """A row of touching tiles that faces its player, as near to where they like to lay as there is room."""
    sitter, rng, half = stage.seats[seat], stage.rng, stage.script.seating.size / 2
    taken = [pile[-1].at for pile in stage.piles.values() if pile]
    turn, pitch = sitter.turn + rng.gauss(0, 5), TILE_MM * rng.uniform(1.01, 1.1)
    along = facing(turn) * -1j * pitch
    for tries in itertools.count():
        middle = (
            stage.scatter(25 + tries)
            if in_the_middle
            else sitter.spot(0, back + tries % 40 * 4) + stage.scatter(8 + tries)
        )
        spots = [middle + along * (n - (len(values) - 1) / 2) for n in range(len(values))]
        inside = all(abs(s.real) < half.real - 2 * TILE_MM and abs(s.imag) < half.imag - 2 * TILE_MM for s in spots)
        if inside and all(abs(spot - other) >= APART_MM for spot in spots for other in taken):
            break
    return [tile_at(stage, value, spot, turn) for value, spot in zip(values, spots, strict=True)]


def tile_at(stage: Stage, value: Value, spot: Spot, turn: float) -> Piece:
    return Piece(value, spot + stage.scatter(0.5), turn + stage.rng.gauss(0, 1.2) + 180 * stage.chance(0.1))
