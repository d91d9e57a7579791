"""Is a move a foul, and why? The checks run in the order of the foul codes."""

from companion.games.breakers.sets import BREAKER_SIZES, Reading, Switches, Tiles, either, readings
from companion.games.breakers.table import COPIES, Move, State, rank
from companion.games.core import ROUND_OVER, WILD, Excuse, Foul
from companion.language import Logged, logged


def check(state: State, move: Move) -> Foul | None:
    if state.over:
        return ROUND_OVER
    if move.seat != state.turn:
        if move.seat == state.holder and move.tiles:
            return Foul("out_of_turn", logged.OWN_SET())
        return Foul("out_of_turn", logged.NOT_YOUR_TURN())
    if not move.tiles:
        return Foul("lead_must_play", logged.LEAD_MUST_PLAY()) if state.holder is None else None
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
                    return Foul("too_low", logged.MATCH_OR_BEAT(new=new.spoken, last=last.spoken))
                return Foul("too_low", logged.BEAT(new=new.spoken, last=last.spoken))
    if state.readings[0].kind == "breaker":
        return Foul("wrong_set", logged.ONLY_HIGHER_BREAKER())
    wanted = either([last.shape for last in state.readings])
    return Foul("wrong_set", logged.TRICK_NEEDS(wanted=wanted, laid=laid[0].shape))


def _why_no_set(tiles: Tiles, rules: Switches) -> Logged:
    if len(tiles) in BREAKER_SIZES and WILD in tiles and len(set(tiles)) == 2:
        return logged.NO_WILD_IN_BREAKER()
    if short := readings(tiles, rules._replace(min_straight=2, min_running_pairs=2)):
        if short[0].kind == "straight":
            return logged.STRAIGHT_TOO_SHORT(least=rules.min_straight)
        return logged.RUNNING_PAIRS_TOO_SHORT(least=rules.min_running_pairs)
    return logged.NOT_A_SET()


def _check_supply(state: State, move: Move) -> Foul | None:
    for tile in move.tiles:
        if tile is not None and state.laid[rank(tile)] + move.tiles.count(tile) > COPIES:
            if tile == WILD:
                return Foul("impossible", logged.FIFTH_WILD())
            return Foul("impossible", logged.FIFTH_TILE(tile=tile))
    if len(move.tiles) > (held := state.left[move.seat]):
        return Foul("impossible", logged.MORE_THAN_HELD(laid=len(move.tiles), held=held))
    return None
