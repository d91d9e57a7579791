"""What a move does to the table."""

from companion.games.core import WILD, IllegalMove
from companion.games.skipbo.checking import check
from companion.games.skipbo.table import HAND_SIZE, Action, BuildingPile, Move, Pass, Penalty, State, Stock

TABLE_TALK_CARDS = 2  # the publisher's penalty for partners who discuss strategy


def play(state: State, move: Action) -> State:
    if foul := check(state, move):
        raise IllegalMove(foul)
    return let_stand(state, move)


def let_stand(state: State, move: Action) -> State:
    """The table is the truth: the card is where it was put. A legal move is simply played."""
    if state.over:
        return state
    if isinstance(move, Penalty):
        return _penalise(state, move)
    if move.seat != state.turn:
        skipped = state.turn if state.skipped is None else state.skipped
        state = begin_turn(state, move.seat)._replace(skipped=None if skipped == move.seat else skipped)
    if isinstance(move, Pass):
        return end_turn(state)
    return _put_down(_pick_up(state, move), move)


def begin_turn(state: State, seat: int) -> State:
    return state._replace(turn=seat, built=False, skipped=None, wilds_built=frozenset())


def end_turn(state: State) -> State:
    # A turn taken out of turn is not the "next turn" on which its player must do without drawing.
    no_draw = state.no_draw - {state.turn} if state.no_draw and state.skipped is None else state.no_draw
    return begin_turn(state, state.next_seat)._replace(no_draw=no_draw)


def _pick_up(state: State, move: Move) -> State:
    kind, place = move.source
    if kind == "stock" and (left := state.stocks[move.giver].left):
        return state.with_stock(move.giver, Stock(left - 1, move.reveal if left > 1 else None))
    if kind == "discard" and (pile := state.discard_pile(move.giver, place)):
        gone = len(pile) - 1
        if move.card is not None and pile[gone] is not None and move.card in pile:
            gone -= pile[::-1].index(move.card)  # it may have been pulled from under the top
        return state.with_discard_pile(move.giver, place, pile[:gone] + pile[gone + 1 :])
    if kind == "build" and (height := state.building_pile(place).height):
        return state.with_building_pile(place, BuildingPile(height - 1))
    return state


def _put_down(state: State, move: Move) -> State:
    kind, place = move.target
    if kind == "build":
        height = move.card if isinstance(move.card, int) else state.building_pile(place).needs
        state = state.with_building_pile(place, BuildingPile(height, move.card))
        if move.card == WILD and state.rules.cover_wilds:
            state = state._replace(wilds_built=state.wilds_built | {place})
        return state if state.built else state._replace(built=True)
    if kind == "discard":
        state = state.with_discard_pile(move.taker, place, (*state.discard_pile(move.taker, place), move.card))
        return state if move.source.kind == "discard" else end_turn(state)
    if kind == "stock":
        return state.with_stock(move.taker, Stock(state.stocks[move.taker].left + 1, move.card))
    return state


def _penalise(state: State, penalty: Penalty) -> State:
    if penalty.kind == "out_of_turn":
        return state._replace(no_draw=state.no_draw | {penalty.seat})
    if penalty.kind == "table_talk":
        cards = TABLE_TALK_CARDS
    else:
        cards = penalty.held if state.rules.overdraw_whole_hand else penalty.held - HAND_SIZE
    return state.with_stock(penalty.seat, Stock(state.stocks[penalty.seat].left + cards, penalty.reveal))
