"""Setting parts of the table outright: a correction, or the camera getting back in step."""

from collections.abc import Mapping
from typing import Any

from msgspec import UNSET, UnsetType

from companion.errors import BadInput
from companion.games import written
from companion.games.breakers.records import read_move
from companion.games.breakers.sets import readings
from companion.games.breakers.table import TILES, Move, State
from companion.language import phrase
from companion.shapes import Object, read


class Patch(written.Patch):
    to_beat: Object | UnsetType | None = UNSET  # a move, after which the next seat plays; null clears the trick


def adjust(state: State, value: Mapping[str, Any]) -> State:
    patch = read(value, Patch, "patch")
    if patch.away is not UNSET:
        state = _with_away(state, written.away(patch.away, state.players))
    if isinstance(patch.to_beat, dict):
        state = _set_to_beat(state, patch.to_beat)
    elif patch.to_beat is None and state.holder is not None:
        state = state.cleared(state.holder)
    if patch.turn is not UNSET:
        state = _give_turn(state, written.seat(patch.turn, "turn", state.players))
    left = patch.counts(state.left, TILES)
    if patch.names_no_winner(state.stuck and 0 in state.left):
        return state._replace(left=tuple(left), stuck=True, time_called=False)
    if patch.winner is not UNSET:
        left[written.seat(patch.winner, "winner", state.players)] = 0
    if left.count(0) > 1:
        raise BadInput(phrase("Only the winner can have no tiles left. Say how many each of the others has."))
    stuck = patch.is_stuck(state.stuck) and all(left)
    time_called = patch.calls_time(state.time_called and not stuck) and all(left)
    return state._replace(left=tuple(left), stuck=stuck and not time_called, time_called=time_called)


def _with_away(state: State, away: frozenset[int]) -> State:
    """A set that a leaver laid must still be beaten, but they lead nothing."""
    state = state._replace(away=away, passed=state.passed - away)
    if state.turn not in away:
        return state
    turn = state.after(state.turn)
    return state.cleared(turn) if state.holder in (None, turn) or turn in state.passed else state._replace(turn=turn)


def follows_from(patch: Mapping[str, Any], move: Move) -> bool:
    """No move in Breakers turns anything up."""
    return False


def _set_to_beat(state: State, move: Mapping[str, Any]) -> State:
    seat, tiles = read_move(move, state)
    sets = readings(tiles, state.rules)
    if not sets and None not in tiles:
        raise BadInput(phrase("Those tiles form no set, so they cannot be the set to beat."))
    return state._replace(turn=state.after(seat), holder=seat, to_beat=tiles, readings=sets, passed=frozenset())


def _give_turn(state: State, seat: int) -> State:
    """Everyone between the set to beat and this seat must have passed."""
    if state.holder is None or state.holder == seat:
        return state.cleared(seat)
    between = range(state.holder + 1, state.holder + (seat - state.holder) % state.players)
    return state._replace(turn=seat, passed=frozenset(other % state.players for other in between) - state.away)
