"""Is a move a foul, and why? The checks run in the order of the foul codes."""

from companion.games.core import ROUND_OVER, WILD, Excuse, Foul, Piece, spoken
from companion.games.skipbo.table import NO_PILE, PILES, Action, Move, Pass, Penalty, State
from companion.language import phrase


def check(state: State, move: Action) -> Foul | None:
    if state.over:
        return ROUND_OVER
    if isinstance(move, Penalty):  # the table enters these, on anyone's turn
        return None
    if move.seat != state.turn:
        return Foul("out_of_turn", "It is someone else's turn just now.")
    if isinstance(move, Pass):  # with no card in hand, nothing can be asked of the player
        return None
    return _check_owners(state, move) or _check_source(state, move) or _check_target(state, move)


def excuse(state: State, move: Action) -> Excuse | None:
    """A forgotten discard earns its owner a reminder, not the next player a foul."""
    if state.over or not state.built or isinstance(move, Penalty) or move.seat != state.next_seat:
        return None
    return Excuse(state.turn, phrase("A turn ends with a discard."), {"turn": move.seat})


def _check_owners(state: State, move: Move) -> Foul | None:
    if move.giver != move.seat and move.source.kind != "build":
        if move.source.kind == "hand":
            return Foul("not_your_pile", "That card is in another player's hand.")
        if move.giver not in state.sides[move.seat]:
            return Foul("not_your_pile", "That card is from an opponent's pile.")
    if move.target.kind == "discard" and move.taker != move.seat:
        return Foul("not_your_pile", "Discards go on your own piles only.")
    if move.target.kind == "stock":
        return Foul("not_your_pile", "Cards are never played onto a stock.")
    return None


def _check_source(state: State, move: Move) -> Foul | None:
    if move.source.kind == "stock":
        stock = state.stocks[move.giver]
        if not stock.left:
            return Foul("not_on_top", "That stock is empty.")
        if _differ(stock.top, move.card):
            return Foul("not_on_top", f"The top of that stock is {spoken(stock.top)}, not {spoken(move.card)}.")
    if move.source.kind == "discard":
        if not (pile := state.discard_pile(move.giver, move.source.pile)):
            return Foul("not_on_top", "That discard pile is empty.")
        if _differ(pile[-1], move.card):
            return Foul("not_on_top", f"The top of that discard pile is {spoken(pile[-1])}, not {spoken(move.card)}.")
    if move.source.kind == "build":
        return Foul("not_on_top", "Cards stay on a building pile once they are played.")
    return None


def _differ(top: Piece, card: Piece) -> bool:
    return top is not None and card is not None and top != card


def _check_target(state: State, move: Move) -> Foul | None:
    if move.target.kind == "build":
        return _check_build(state, move.target.pile, move.card)
    if move.target.kind == "hand":
        if move.source.kind == "stock":
            return Foul("taken_into_hand", "A stock card can be built, but not kept in the hand.")
        return Foul("taken_into_hand", "A discard card can be built, but not kept in the hand.")
    if move.source.kind == "stock":
        return Foul("stock_to_discard", "A stock card can be built, but not discarded.")
    if move.source.kind == "discard":
        return Foul("discard_to_discard", "A discard stays on its pile until it is built.")
    pile, in_use = move.target.pile, sum(map(bool, state.discards[move.seat]))
    if not state.discard_pile(move.seat, pile) and (pile >= PILES or in_use >= PILES):
        return Foul("too_many_piles", "Each player has only four discard piles.")
    if move.card == WILD and not state.rules.discard_wilds:
        return Foul("house_rule", "At this table a wild may not be discarded.")
    if state.uncovered:
        return Foul("house_rule", "At this table a wild must be covered by a number before the turn ends.")
    return None


def _check_build(state: State, place: int, card: Piece) -> Foul | None:
    pile = state.building_pile(place)
    if not pile.height and (place >= PILES or len(state.builds) - state.builds.count(NO_PILE) >= PILES):
        return Foul("too_many_piles", "There are only four building piles.")
    if card is None or card == pile.needs:
        return None
    if card != WILD:
        if not pile.height:
            return Foul("out_of_sequence", f"A new pile starts with a 1, not {spoken(card)}.")
        return Foul("out_of_sequence", f"That pile needs {spoken(pile.needs)}, not {spoken(card)}.")
    if pile.top == WILD and not state.rules.wild_on_wild:
        return Foul("house_rule", "At this table a wild may not go on a wild.")
    if pile.needs == state.rules.piles_end_at and not state.rules.wild_as_twelve:
        return Foul("house_rule", f"At this table only a real {pile.needs:d} completes a pile.")
    return None
