"""Is a move a foul, and why? The checks run in the order of the foul codes."""

from companion.games.core import ROUND_OVER, WILD, Excuse, Foul, Piece, spoken
from companion.games.skipbo.table import NO_PILE, PILES, Action, Move, Pass, Penalty, State
from companion.language import logged


def check(state: State, move: Action) -> Foul | None:
    if state.over:
        return ROUND_OVER
    if isinstance(move, Penalty):  # the table enters these, on anyone's turn
        return None
    if move.seat != state.turn:
        return Foul("out_of_turn", logged.NOT_YOUR_TURN())
    if isinstance(move, Pass):  # with no card in hand, nothing can be asked of the player
        return None
    return _check_owners(state, move) or _check_source(state, move) or _check_target(state, move)


def excuse(state: State, move: Action) -> Excuse | None:
    """A forgotten discard earns its owner a reminder, not the next player a foul."""
    if state.over or not state.built or isinstance(move, Penalty) or move.seat != state.next_seat:
        return None
    return Excuse(state.turn, logged.TURN_ENDS_WITH_DISCARD(), {"turn": move.seat})


def _check_owners(state: State, move: Move) -> Foul | None:
    if move.giver != move.seat and move.source.kind != "build":
        if move.source.kind == "hand":
            return Foul("not_your_pile", logged.OTHER_HAND())
        if move.giver not in state.sides[move.seat]:
            return Foul("not_your_pile", logged.OPPONENTS_PILE())
    if move.target.kind == "discard" and move.taker != move.seat:
        return Foul("not_your_pile", logged.OWN_DISCARDS_ONLY())
    if move.target.kind == "stock":
        return Foul("not_your_pile", logged.NOT_ONTO_STOCK())
    return None


def _check_source(state: State, move: Move) -> Foul | None:
    if move.source.kind == "stock":
        stock = state.stocks[move.giver]
        if not stock.left:
            return Foul("not_on_top", logged.STOCK_EMPTY())
        if _differ(stock.top, move.card):
            return Foul("not_on_top", logged.STOCK_TOP_IS(top=spoken(stock.top), card=spoken(move.card)))
    if move.source.kind == "discard":
        if not (pile := state.discard_pile(move.giver, move.source.pile)):
            return Foul("not_on_top", logged.DISCARD_EMPTY())
        if _differ(pile[-1], move.card):
            return Foul("not_on_top", logged.DISCARD_TOP_IS(top=spoken(pile[-1]), card=spoken(move.card)))
    if move.source.kind == "build":
        return Foul("not_on_top", logged.BUILT_CARDS_STAY())
    return None


def _differ(top: Piece, card: Piece) -> bool:
    return top is not None and card is not None and top != card


def _check_target(state: State, move: Move) -> Foul | None:
    if move.target.kind == "build":
        return _check_build(state, move.target.pile, move.card)
    if move.target.kind == "hand":
        if move.source.kind == "stock":
            return Foul("taken_into_hand", logged.STOCK_INTO_HAND())
        return Foul("taken_into_hand", logged.DISCARD_INTO_HAND())
    if move.source.kind == "stock":
        return Foul("stock_to_discard", logged.STOCK_TO_DISCARD())
    if move.source.kind == "discard":
        return Foul("discard_to_discard", logged.DISCARD_TO_DISCARD())
    pile, in_use = move.target.pile, sum(map(bool, state.discards[move.seat]))
    if not state.discard_pile(move.seat, pile) and (pile >= PILES or in_use >= PILES):
        return Foul("too_many_piles", logged.FOUR_DISCARD_PILES())
    if move.card == WILD and not state.rules.discard_wilds:
        return Foul("house_rule", logged.NO_WILD_DISCARD())
    if state.uncovered:
        return Foul("house_rule", logged.WILD_MUST_BE_COVERED())
    return None


def _check_build(state: State, place: int, card: Piece) -> Foul | None:
    pile = state.building_pile(place)
    if not pile.height and (place >= PILES or len(state.builds) - state.builds.count(NO_PILE) >= PILES):
        return Foul("too_many_piles", logged.FOUR_BUILDING_PILES())
    if card is None or card == pile.needs:
        return None
    if card != WILD:
        if not pile.height:
            return Foul("out_of_sequence", logged.PILE_STARTS_WITH_ONE(card=spoken(card)))
        return Foul("out_of_sequence", logged.PILE_NEEDS(needs=spoken(pile.needs), card=spoken(card)))
    if pile.top == WILD and not state.rules.wild_on_wild:
        return Foul("house_rule", logged.NO_WILD_ON_WILD())
    if pile.needs == state.rules.piles_end_at and not state.rules.wild_as_twelve:
        return Foul("house_rule", logged.REAL_CARD_COMPLETES(needs=pile.needs))
    return None
