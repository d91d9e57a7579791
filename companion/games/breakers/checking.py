"""Is a move a foul, and why? The checks run in the order of the foul codes."""

from companion.games.breakers.sets import BREAKER_SIZES, Reading, Switches, Tiles, either, readings
from companion.games.breakers.table import COPIES, Move, State, rank
from companion.games.core import ROUND_OVER, WILD, Excuse, Foul
from companion.language import phrase


def check(state: State, move: Move) -> Foul | None:
    if state.over:
        return ROUND_OVER
    if move.seat != state.turn:
        if move.seat == state.holder and move.tiles:
            return Foul("out_of_turn", "Nothing may be added to your own set.")
        return Foul("out_of_turn", "It is someone else's turn just now.")
    if not move.tiles:
        return Foul("lead_must_play", "The lead lays a set, and may not pass.") if state.holder is None else None
    if None in move.tiles:  # tiles that were not seen get the benefit of the doubt
        return _check_supply(state, move)
    return _check_set(state, move.tiles) or _check_supply(state, move)


def excuse(state: State, move: Move) -> Excuse | None:
    """Breakers has no step that a player could forget."""
    return None


def following(state: State, tiles: Tiles) -> tuple[Reading, ...]:
    """The readings in which these tiles may be laid now."""
    laid = readings(tiles, state.rules)
    if not state.readings:
        return laid
    return tuple(new for new in laid if any(new.follows(last, state.rules.equal_follows) for last in state.readings))


def _check_set(state: State, tiles: Tiles) -> Foul | None:
    laid = readings(tiles, state.rules)
    if not laid:
        return Foul("not_a_set", _why_no_set(tiles, state.rules))
    if following(state, tiles):
        return None
    for last in state.readings:
        for new in laid:
            if new.answers(last):
                if state.rules.equal_follows and last.kind != "breaker":
                    return Foul("too_low", f"That is {new}, and it has to match or beat {last}.")
                return Foul("too_low", f"That is {new}, and it has to beat {last}.")
    if state.readings[0].kind == "breaker":
        return Foul("wrong_set", "Only a higher Breaker can follow a Breaker.")
    wanted = either([last.shape for last in state.readings])
    return Foul("wrong_set", f"This trick needs {wanted}, not {laid[0].shape}.")


def _why_no_set(tiles: Tiles, rules: Switches) -> str:
    if len(tiles) in BREAKER_SIZES and WILD in tiles and len(set(tiles)) == 2:
        return phrase("A wild cannot complete a Breaker.")
    if short := readings(tiles, rules._replace(min_straight=2, min_running_pairs=2)):
        if short[0].kind == "straight":
            return phrase(f"A straight needs at least {rules.min_straight:d} tiles.")
        return phrase(f"Running pairs need at least {rules.min_running_pairs:d} pairs.")
    return phrase("Those tiles do not make a pair, running pairs, a straight or a Breaker.")


def _check_supply(state: State, move: Move) -> Foul | None:
    for tile in move.tiles:
        if tile is not None and state.laid[rank(tile)] + move.tiles.count(tile) > COPIES:
            if tile == WILD:
                return Foul("impossible", "That makes a fifth wild in this round, and there are only four.")
            return Foul("impossible", f"That makes a fifth {tile:d} in this round, and there are only four.")
    if len(move.tiles) > (held := state.left[move.seat]):
        return Foul("impossible", f"That is {len(move.tiles):d} tiles from a hand of {held:d}.")
    return None
