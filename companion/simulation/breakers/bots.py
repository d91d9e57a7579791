"""Bots that play a round of Breakers from shuffled tiles, with the odd foul and second thought."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from companion.games import breakers
from companion.games.breakers import Move, State
from companion.games.breakers.sets import BREAKER_SIZES, HIGHEST, Tiles
from companion.games.breakers.table import COPIES, rank
from companion.games.core import WILD, Foul, Json, Piece
from companion.simulation.script import Manner

TILES: tuple[Piece, ...] = (*range(1, HIGHEST + 1), WILD) * COPIES
FOULS_A_TURN = 0.06
FOLLOWS = 0.8  # the chance of following when able to
BREAKS = 0.35  # and of spending a Breaker on it
WEIGHTS = {"too_low": 3, "wrong_set": 3, "not_a_set": 3, "out_of_turn": 2}


class Play(NamedTuple):
    move: Move  # a pass too
    before: State
    foul: Foul | None = None
    taken_back: bool = False


class Round(NamedTuple):
    start: State
    plays: list[Play]
    end: State
    hands: list[list[Piece]]  # as they are at the end


def play_round(rng: Random, setup: Json, manner: Manner, dealt: list[int] | None = None) -> Round:
    start = state = breakers.adjust(breakers.start(setup), {"left": dealt} if dealt else {})
    pool, plays = rng.sample(TILES, len(TILES)), list[Play]()
    hands = [[pool.pop() for _ in range(count)] for count in state.left]
    while not state.over:
        fresh = bool(plays) and not (plays[-1].foul or plays[-1].taken_back)
        move = _any_foul(rng, state, hands) if fresh and rng.random() < FOULS_A_TURN * manner.fouls else None
        if move:
            taken_back = move.seat == state.holder or rng.random() >= manner.standing
        else:
            move = _choose(rng, state, hands[state.turn])
            taken_back = fresh and 0 < len(move.tiles) < state.left[move.seat] and rng.random() < 3 * manner.take_backs
        plays.append(Play(move, state, breakers.check(state, move), taken_back))
        if not taken_back:
            state = breakers.let_stand(state, move)
            for tile in move.tiles:
                hands[move.seat].remove(tile)
    return Round(start, plays, state, hands)


def sets_in(hand: Sequence[Piece]) -> Iterator[Tiles]:
    """The sets in a hand, with wilds only where a number is lacking."""
    held = Counter(hand)
    for tile, count in held.items():
        yield from ((tile,) * size for size in range(1, count + 1))
        if count == 1 and tile != WILD and held[WILD]:
            yield tile, WILD
    for copies, shortest in ((1, 3), (2, 2)):
        for low in range(1, HIGHEST):
            run: list[Piece] = []
            for number in range(low, HIGHEST + 1):
                run += [number if held[number] > copy else WILD for copy in range(copies)]
                if run.count(WILD) > min(held[WILD], 2):
                    break
                if len(run) >= shortest * copies:
                    yield tuple(run)


def _choose(rng: Random, state: State, hand: Sequence[Piece]) -> Move:
    def cost(tiles: Tiles) -> float:
        return sum(map(rank, tiles)) / len(tiles) + 4 * tiles.count(WILD) - 3 * len(tiles) + rng.uniform(0, 7)

    legal = [tiles for tiles in sets_in(hand) if not breakers.check(state, Move(state.turn, tiles))]
    if state.holder is not None and not any(len(tiles) == len(hand) for tiles in legal):
        plain = [tiles for tiles in legal if len(tiles) not in BREAKER_SIZES or len(set(tiles)) > 1]
        legal = (plain or (legal if rng.random() < BREAKS else [])) if rng.random() < FOLLOWS else []
    return Move(state.turn, min(legal, key=cost, default=()))


def _any_foul(rng: Random, state: State, hands: Sequence[Sequence[Piece]]) -> Move | None:
    code, seat = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0], state.turn
    if code == "out_of_turn":  # the wrong player leads, or the last to lay adds a tile
        seat = rng.choice([s for s in range(state.players) if s != seat]) if state.holder is None else state.holder
    hand = hands[seat]
    if code == "not_a_set":
        tries = [tuple(rng.sample(hand, min(len(hand), max(2, len(state.to_beat))))) for _ in range(5)]
    else:
        tries = [tiles for tiles in sets_in(hand) if len(tiles) <= (1 if seat == state.holder else 5)]
    moves = [Move(seat, tiles) for tiles in tries if len(tiles) < len(hand)]
    moves = [move for move in moves if (foul := breakers.check(state, move)) and foul.code == code]
    return rng.choice(moves) if moves else None
