"""A card comes down: whether a hand's way bears that out, and what it does to the pile that it left."""

from companion.games.core import Piece
from companion.games.skipbo import HAND, STOCK, Move
from companion.language import logged
from companion.referee.skipbo import costs
from companion.referee.skipbo.clues import READ_SECONDS, Clue
from companion.referee.skipbo.hypothesis import Hypothesis, Lift, Role, card_of, source_of, target_of
from companion.referee.skipbo.visits import CARRY_SECONDS
from companion.referee.skipbo.zones import CENTRE

MORE_CARDS = logged.STOCK_HAS_MORE()
MISDEALT_CARDS = 5  # a deal is not miscounted by more
ONE_REACH_SECONDS = 1.0  # changes this close together may be the two ends of one short move


def origins(hyp: Hypothesis, clue: Clue) -> list[Role]:
    """The piles from which a hand came here. Between two piles side by side, its two stops look like one."""
    trips = [hyp.roles[pile] for pile in clue.came_from if pile in hyp.roles]
    lifts = (lift for lift in hyp.lifts if lift.card is not None and lift.card == clue.shown)
    reach = ONE_REACH_SECONDS + READ_SECONDS * (not clue.laid)  # with no stop seen, it is timed by its reading
    return trips + [lift.role for lift in lifts if abs(clue.when - lift.t) < reach and lift.role not in trips]


def empty_trips(hyp: Hypothesis, clue: Clue, target: Role) -> list[Role]:
    """The players' piles from which a hand came here, less those whose card it has been taken to bring."""
    trips = [role for role in origins(hyp, clue) if role.seat != CENTRE]
    for entry in hyp.moves(clue) if trips else ():
        if target_of(entry.move) == target and source_of(entry.move) in trips:
            trips.remove(source_of(entry.move))
    return trips


def land(hyp: Hypothesis, clue: Clue, lift: Lift, seat: int, target: Role, card: Piece = None) -> Hypothesis:
    """A lifted card came down."""
    here, source = hyp.pile_of(target) == clue.pile, lift.role
    if here and source not in empty_trips(hyp, clue, target):
        hyp = _by_a_detour(hyp, clue, lift)
    if here and source in origins(hyp, clue):  # a hand brought it, even if its fingers were not made out
        clue = clue._replace(handled=True, rested=True)
    hyp, reveal = hyp.swapped(lift), card_of(lift.shown) if source.place == STOCK else None
    if source.place == STOCK and (lift.shown is None) != (hyp.state.stocks[source.seat].left == 1):
        hyp = recounted(hyp, clue, source, 1 if lift.shown is None else 2).plus(costs.MISCOUNTED)
    hyp = hyp.after(_move(seat, source, lift.card or card, target, reveal), clue)
    if source.place == STOCK or source == target:
        return hyp
    below = hyp.state.discard_pile(source.seat, source.place.pile)
    cards = (*below[:-1], card_of(lift.shown) or (below[-1] if below else None)) if lift.shown else ()
    return hyp if cards == below else hyp.adjusted(source.patch(cards=cards), clue)


def _by_a_detour(hyp: Hypothesis, clue: Clue, lift: Lift) -> Hypothesis:
    """No hand was seen to bring it straight here."""
    guessed = lift.card is None and lift.shown is not None  # an empty place proves that a card left
    weak = guessed or min(lift.doubt, lift.misread) < costs.FOUL
    if weak and lift.role.place == STOCK and clue.visits and clue.when - lift.t > 2 * CARRY_SECONDS:
        hyp = hyp.doubting(lift.role.seat)  # perhaps no card left it, and this one is from the hand
    if guessed:
        return hyp.plus(costs.NO_TRIP / (3 if 0 < clue.when - lift.t < CARRY_SECONDS else 1))
    return hyp.plus(costs.DETOUR * bool(clue.visits and lift.followed and not lift.withdrawn))


def recounted(hyp: Hypothesis, clue: Clue, stock: Role, count: int) -> Hypothesis:
    """What the table shows outranks our count, since deals are miscounted. If it is far out, none is to be trusted."""
    left = hyp.state.stocks[stock.seat].left
    if count > left:
        return hyp.doubting(stock.seat).adjusted(stock.patch(count=count), clue, note=MORE_CARDS)
    hyp = hyp.doubting(*range(hyp.state.players)).plus(costs.MISCOUNTED) if left > MISDEALT_CARDS else hyp
    return hyp.adjusted(stock.patch(count=count), clue, note=logged.STOCK_RAN_OUT())


def from_hand(hyp: Hypothesis, clue: Clue, seat: int, card: Piece, target: Role, cost: float = 0.0) -> Hypothesis:
    came = origins(hyp, clue)
    if came and len(came) == clue.visits and all(role.seat == CENTRE for role in came) and not any(hyp.moves(clue)):
        cost += costs.STILL_HELD
    for stock in (role for role in came if card and role.place == STOCK and hyp.top(role) == card):
        hyp, cost = hyp.doubting(stock.seat), cost + costs.COINCIDENCE  # that stock may have had twins on top
    return hyp.after(_move(seat, Role(seat, HAND), card, target), clue, cost)


def weighed(hyp: Hypothesis, clue: Clue, target: Role) -> Hypothesis:
    """With the price of what is left unexplained once the visible card has landed."""
    cost = 0.0
    if any(lift.doubt > costs.FOUL for lift in hyp.lifts):
        hidden = any(hyp.roles[pile].seat == CENTRE for pile in clue.busy & clue.touched & hyp.roles.keys())
        cost += costs.HIDDEN if hidden else costs.IN_THE_AIR
    if any(role.seat != CENTRE and hyp.pile_of(role) is None for role in hyp.owed):  # a pile is on the move
        cost += costs.IN_THE_AIR
    for source in empty_trips(hyp, clue, target):
        cost += costs.EMPTY_HANDED if source.place == STOCK else costs.PASSED_BY
        if source.place == STOCK and target.seat == CENTRE:  # a card of that stock may have been built all the same
            hyp = hyp.doubting(source.seat)
    return hyp.plus(cost)


def _move(seat: int, source: Role, card: Piece, target: Role, reveal: Piece = None) -> Move:
    onto = None if target.seat in (CENTRE, seat) else target.seat
    return Move(seat, source.place, card, target.place, reveal, None if source.seat == seat else source.seat, onto)
