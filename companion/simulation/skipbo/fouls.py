"""The fouls that Skip-Bo bots commit, and which of them a camera can be expected to call."""

from collections.abc import Sequence
from random import Random

from companion.games import skipbo
from companion.games.core import Piece
from companion.games.skipbo import HAND, PILES, STOCK, Move, State, build, discard
from companion.games.skipbo.table import HAND_SIZE

WEIGHTS = {
    "out_of_sequence": 6,
    "out_of_turn": 2,
    "not_your_pile": 2,
    "stock_to_discard": 1.5,
    "discard_to_discard": 1,
    "too_many_piles": 1,
    "taken_into_hand": 0.5,
}
ROOMY_SEATS = 4  # with more, there is no room for a fifth discard pile


def any_foul(rng: Random, state: State, hands: Sequence[Sequence[Piece]]) -> Move | None:
    code = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]
    moves = [
        move
        for move in (_out_of_turn(rng, state, hands) if code == "out_of_turn" else _in_turn(state, hands[state.turn]))
        if (foul := skipbo.check(state, move)) and foul.code == code and not skipbo.excuse(state, move)
    ]
    return rng.choice(moves) if moves else None


def _out_of_turn(rng: Random, state: State, hands: Sequence[Sequence[Piece]]) -> list[Move]:
    seat = rng.choice([seat for seat in range(state.players) if seat != state.turn])
    moves = [
        Move(seat, HAND, card, target(n)) for card in hands[seat] for n in range(PILES) for target in (build, discard)
    ]
    moves = [move for move in moves if not skipbo.check(state._replace(turn=seat), move)]
    builds = [move for move in moves if move.target.kind == "build"]
    return [] if state.skipped is not None else builds or moves


def _in_turn(state: State, hand: Sequence[Piece]) -> list[Move]:
    seat = state.turn
    held = [Move(seat, HAND, card, HAND) for card in hand]
    tops = [Move(seat, discard(n), pile[-1], HAND) for n, pile in enumerate(state.discards[seat]) if pile]
    stock = [Move(seat, STOCK, state.stocks[seat].top, HAND)] if state.stocks[seat].left > 1 else []
    targets = [target(n) for n in range(PILES) for target in (build, discard)]
    moves = [move._replace(target=to) for move in held + tops + stock for to in targets if to != move.source]
    moves += tops
    if all(pile.height for pile in state.builds[:PILES]):
        moves += [move._replace(target=build(PILES)) for move in held if move.card in (1, "W")]
    if all(state.discards[seat][:PILES]) and state.players <= ROOMY_SEATS:
        moves += [move._replace(target=discard(PILES)) for move in held]
    for other in set(range(state.players)) - set(state.sides[seat]):
        moves += [move._replace(target=discard(n), onto=other) for move in held[:1] for n in range(PILES)]
        for n, pile in enumerate(state.discards[other]):
            fits = [at for at, built in enumerate(state.builds) if pile and pile[-1] == built.needs]
            moves += [Move(seat, discard(n), pile[-1], build(at), owner=other) for at in fits] * 3
    return moves


def is_plain(state: State, move: Move, code: str) -> bool:
    """Whether no legal play could look like this foul."""
    if code == "out_of_turn" and move.seat == state.next_seat:
        return False  # a forgotten discard
    if move.source == STOCK and move.reveal == move.card:
        return False  # a card from the hand, and a tidied stock
    if move.source.kind == "discard" and state.discard_pile(move.giver, move.source.pile)[-2:-1] == (move.card,):
        return False  # likewise
    if move.target.kind == "discard":
        return state.discard_pile(move.taker, move.target.pile)[-1:] != (move.card,)  # tidying
    if move.target.kind == "hand":
        return True
    pile = state.building_pile(move.target.pile)
    if move.card == pile.top:
        return False  # tidying
    if code != "out_of_sequence" or not isinstance(move.card, int):
        return True
    packet = move.source == HAND and pile.needs < move.card < pile.needs + HAND_SIZE
    return not packet and move.card != pile.height - 1  # the latter looks like a take-back
