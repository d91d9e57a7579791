"""What happens between rounds of Breakers: showing hands, shuffling, drawing for the lead, and taking tiles."""

from collections.abc import Sequence

from companion.games import core
from companion.games.breakers import State
from companion.games.breakers.sets import HIGHEST
from companion.games.breakers.table import TILES
from companion.simulation.breakers.acting import Actors, faces
from companion.simulation.breakers.rows import free_row
from companion.simulation.counting import lay_out
from companion.simulation.script import Piece, Spot
from companion.simulation.stage import Stage

POOL_COLUMNS = 11
POOL_PITCH_MM = 44.0
SHUFFLES = 3
RACK_MM = 110.0  # behind a player's sets
HANDFUL = 10  # tiles


def show_hands(actors: Actors, hands: Sequence[Sequence[core.Piece]]) -> None:
    """The losers lay what they have left face up, to count it."""
    stage = actors.stage
    for seat, hand in enumerate(hands):
        for first in range(0, len(hand), HANDFUL):
            actors.lay(seat, row := free_row(stage, seat, faces(hand[first : first + HANDFUL]), in_the_middle=False))
            lay_out(stage, row)
            stage.wait(0.3, 0.8)
    stage.withdraw()
    stage.wait(2, 4)


def tip_over(stage: Stage, hands: Sequence[Sequence[core.Piece]], seat: int, left: int) -> None:
    """A loser's tiles fall where they stood, and some stay face down."""
    values = ["back" if stage.chance(stage.manner.loose / 3) else value for value in faces(hands[seat])]
    for first in range(0, left, HANDFUL):
        row = free_row(stage, seat, values[first : first + HANDFUL], in_the_middle=False, back=RACK_MM)
        stage.go(seat, row[len(row) // 2].at)
        for tile in row:
            stage.put(stage.new_place(), tile)
        lay_out(stage, row)
        stage.wait(0.3, 0.8)


def shuffle_and_deal(actors: Actors, start: State) -> None:
    stage = actors.stage
    lying = [place for place, pile in stage.piles.items() if pile]
    for n in range(0, len(lying), HANDFUL // 2):
        stage.go(start.turn, stage.piles[lying[n]][-1].at)
        stage.wait(0.3, 0.6)
        for place in lying[n : n + HANDFUL // 2]:
            stage.arrange(place, [])
    pool = [stage.new_place() for _ in range(TILES)]
    for _ in range(SHUFFLES):
        stage.go(stage.rng.randrange(start.players), stage.scatter(70))
        for n, place in enumerate(pool):
            stage.arrange(place, [Piece("back", _pool_spot(n) + stage.scatter(2), stage.rng.gauss(0, 20))])
        stage.wait(0.4, 0.9)
    _draw_for_the_lead(stage, pool, start)
    for counts in ([HANDFUL] * start.players, [left - HANDFUL for left in start.left]):
        for seat, count in enumerate(counts):
            _take(stage, seat, pool, count)
    if pool:  # what nobody took is put aside
        _take(stage, start.turn, pool, len(pool))
    stage.wait(3, 6)


def _pool_spot(n: int) -> Spot:
    row, column = divmod(n, POOL_COLUMNS)
    return complex(column - (POOL_COLUMNS - 1) / 2, row - TILES // POOL_COLUMNS / 2) * POOL_PITCH_MM


def _nearest(stage: Stage, seat: int, pool: list[int]) -> list[int]:
    return sorted(pool, key=lambda place: abs(stage.piles[place][-1].at - stage.seats[seat].edge))


def _draw_for_the_lead(stage: Stage, pool: list[int], start: State) -> None:
    drawn = sorted(stage.rng.sample(range(1, HIGHEST + 1), start.players), reverse=True)
    turned: dict[int, tuple[int, Piece]] = {}
    for seat in stage.rng.sample(range(start.players), start.players):
        place = next(place for place in _nearest(stage, seat, pool) if place not in turned)
        tile = stage.piles[place][-1]
        stage.go(seat, tile.at)
        stage.wait(0.3, 0.6)
        stage.arrange(place, [tile._replace(value=drawn[seat - start.turn], at=tile.at + stage.seats[seat].out * 30)])
        turned[place] = seat, tile
    stage.withdraw()
    stage.wait(2, 4)
    for place, (seat, tile) in turned.items():
        stage.go(seat, tile.at)
        stage.wait(0.2, 0.5)
        stage.arrange(place, [tile])


def _take(stage: Stage, seat: int, pool: list[int], count: int) -> None:
    taken = _nearest(stage, seat, pool)[:count]
    stage.go(seat, stage.piles[taken[-1]][-1].at)
    stage.wait(0.4, 0.9)
    for place in taken:
        stage.arrange(place, [])
        pool.remove(place)
    stage.withdraw([Piece("back", 0, stage.seats[seat].turn)])
