"""Setting parts of the table outright: a correction, or the camera getting back in step.

A patch has any of these keys.

    turn     the seat to play
    left     the tiles in each hand; null keeps one as it is
    to_beat  {"seat": 1, "tiles": [7, 7]}, after which the next seat plays; null clears the trick for its winner
    winner   a seat that has gone out
    stuck    true ends the round unscored
    time     true calls time: the fewest tiles left win the round, and a tie shares it
    away     the seats whose players are not at the table: play passes them by, and their tiles do not count
"""

from collections.abc import Mapping
from typing import Any

from companion.errors import BadInput
from companion.games import fields
from companion.games.breakers.records import read_move
from companion.games.breakers.sets import readings
from companion.games.breakers.table import TILES, Move, State


def adjust(state: State, patch: Mapping[str, Any]) -> State:
    fields.only(patch, ("turn", "left", "to_beat", "winner", "stuck", "time", "away"), "something to adjust")
    if "away" in patch:
        state = _with_away(state, fields.away(patch["away"], state.players))
    if patch.get("to_beat") is not None:
        state = _set_to_beat(state, fields.mapping(patch["to_beat"], "to_beat"))
    elif "to_beat" in patch and state.holder is not None:
        state = state.cleared(state.holder)
    if "turn" in patch:
        state = _give_turn(state, fields.seat(patch["turn"], "turn", state.players))
    left = fields.counts(patch, state.left, TILES)
    if "winner" in patch:
        left[fields.seat(patch["winner"], "winner", state.players)] = 0
    if left.count(0) > 1:
        raise BadInput("Only the winner can have no tiles left. Say how many each of the others has.")
    stuck = fields.flag(patch.get("stuck", state.stuck), "stuck") and all(left)
    time_called = fields.flag(patch.get("time", state.time_called and not stuck), "time") and all(left)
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


def _set_to_beat(state: State, written: Mapping[str, Any]) -> State:
    seat, tiles = read_move(written, state)
    read = readings(tiles, state.rules)
    if not read and None not in tiles:
        raise BadInput("Those tiles form no set, so they cannot be the set to beat.")
    return state._replace(turn=state.after(seat), holder=seat, to_beat=tiles, readings=read, passed=frozenset())


def _give_turn(state: State, seat: int) -> State:
    """Everyone between the set to beat and this seat must have passed."""
    if state.holder is None or state.holder == seat:
        return state.cleared(seat)
    between = range(state.holder + 1, state.holder + (seat - state.holder) % state.players)
    return state._replace(turn=seat, passed=frozenset(other % state.players for other in between) - state.away)
