"""What a move does to the table, and what a round is worth."""

from companion.games.breakers.checking import check, following
from companion.games.breakers.sets import readings
from companion.games.breakers.table import Move, State, rank
from companion.games.core import IllegalMove, Outcome
from companion.games.scoring import Ending, Rates, score

RATES = Rates(win=0, piece=1)


def play(state: State, move: Move) -> State:
    if foul := check(state, move):
        raise IllegalMove(foul)
    return let_stand(state, move)


def let_stand(state: State, move: Move) -> State:
    """The table is the truth: the tiles become the set to beat. A legal move is simply played."""
    if state.over:
        return state
    if move.tiles:
        return _lay(state, move)
    return _pass(state) if move.seat == state.turn else state


def _lay(state: State, move: Move) -> State:
    left, laid = list(state.left), list(state.laid)
    left[move.seat] = max(0, left[move.seat] - len(move.tiles))
    for tile in move.tiles:
        if tile is not None:
            laid[rank(tile)] += 1
    turn = state.after(move.seat) if move.seat == state.turn else state.turn  # back to whoever was skipped
    if None in move.tiles:  # not seen, so all that is known is that it followed the last set
        read = state.readings if len(move.tiles) == len(state.to_beat) else ()
    else:
        read = following(state, move.tiles) or readings(move.tiles, state.rules)
        if not read:
            return state._replace(left=tuple(left), laid=tuple(laid)).cleared(turn)
    state = state._replace(turn=turn, left=tuple(left), laid=tuple(laid))
    return state._replace(holder=move.seat, to_beat=move.tiles, readings=read, passed=frozenset())


def _pass(state: State) -> State:
    turn = state.after(state.turn)
    if state.holder is None:
        return state._replace(turn=turn)
    passed = state.passed | {state.turn}
    if len(passed | state.away | {state.holder}) == state.players:
        return state.cleared(state.holder)
    # After a set laid out of turn, play can reach its holder before everyone has answered it.
    return state._replace(turn=state.after(turn) if turn == state.holder else turn, passed=passed)


def outcome(state: State, lowest_wins: bool | None = None) -> Outcome:
    sides = [(seat,) for seat in range(state.players)]
    ending = Ending(state.over, state.winners, state.left, sides, state.away, state.time_called)
    return score(ending, RATES, state.rules.lowest_wins if lowest_wins is None else lowest_wins)


def next_opener(state: State, opener: int) -> int:
    return state.winners[0] if state.winners else opener
