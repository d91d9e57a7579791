"""Cards in the air: lifted, landed, put back or taken back, and where they went if no landing is seen."""

import math
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from companion.games.core import Json, Piece
from companion.games.skipbo import HAND, PILES, STOCK, Move, build
from companion.language import Logged, logged
from companion.referee.odds import NEVER, either
from companion.referee.search import Beam, Entry, entries
from companion.referee.skipbo.clues import ONE_REACH_SECONDS, Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import TURN, Hypothesis, Lift, Owed, Role, Shown, card_of, source_of, target_of
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.handling import READ_SECONDS
from companion.tracking.looks import is_face
from companion.tracking.visits import CARRY_SECONDS

AIR_SECONDS = 2.4  # a card that fits nowhere and is off its pile for longer has gone into the hand
THINKING_SECONDS = 12.0  # one that fits may be held this long
HELD_SECONDS = 3.5  # or this long, if it is a discard and has left the picture
LIFTERS_ARM = 0.4  # of its usual weight, since the landing will be weighed by the same arm
SAME_TOUCH_SECONDS = 0.5  # a hand's stop ends up to this long before the change that it made
LATE_SECONDS = 2.5  # a pile that gave a card has shown it by then
MISDEALT_CARDS = 5  # a deal is not miscounted by more
Ways = Iterator[Hypothesis]


def lift_off(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown, doubt: float | None = None) -> Hypothesis:
    """`doubt` is the cost of its never having left, where the readings do not tell that."""
    turn, latest, off_turn = hyp.state.turn, hyp.latest(), costs.OFF_TURN * hyp.knows_the_turn
    in_turn = LIFTERS_ARM * clue.arms[turn] + off_turn * (role.seat not in hyp.state.sides[turn])
    cost, plain = min(in_turn, LIFTERS_ARM * clue.arms[role.seat] + off_turn), doubt is None
    doubt = clue.reading.against(hyp.top(role)) + costs.UNREAD + clue.idle if doubt is None else doubt
    lift = Lift(role, card_of(hyp.top(role)), shown, clue.when, doubt, clue.earlier, plain, followed=bool(clue.visits))
    if latest and clue.when - latest.t < LATE_SECONDS and plain:
        twin = latest.move.source == HAND and latest.move.card == lift.card
        cost += costs.TWIN_IN_HAND * (twin and latest.move.seat in hyp.state.sides[role.seat])
    return replace(hyp, cost=hyp.cost + cost, lifts=(*hyp.lifts, lift))


def slid(hyp: Hypothesis, clue: Clue, role: Role) -> Hypothesis:
    """The whole pile is being moved, and must turn up again soon."""
    hyp = replace(hyp, slid={**hyp.slid, clue.pile: role}) if role.place == STOCK else hyp
    return hyp.placed(clue.pile, None).owing(role, Owed(clue.when)).plus(costs.SLID)


def as_it_lies(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, patch: Json, note: Logged | None = None) -> Ways:
    """Give up explaining, and take the pile as it is."""
    expected = clue.unseen or role in hyp.uncertain
    cost = costs.EXPECTED_LOSS if expected else costs.LOST
    if hyp.cost + cost < beam.limit:
        uncertain = hyp.uncertain - {role} | ({TURN} if clue.unseen or not expected else set())
        lifts = tuple(lift for lift in hyp.lifts if lift.role != role)
        yield replace(hyp, uncertain=uncertain, lifts=lifts).adjusted(patch, clue, cost, note)


def put_back(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> Ways:
    """A card is back on the pile that it came from."""
    lifted, latest = hyp.lifted(role), hyp.latest()
    if lifted and lifted[-1].card == shown and (clue.moved or shown != clue.before):
        yield hyp.swapped(lifted[-1]).plus(costs.PUT_BACK * (not lifted[-1].returning))
    if not (latest and source_of(latest.move) == role and latest.move.card == shown):
        return
    target = target_of(latest.move)
    if latest.foul and target.place == HAND:
        yield undone(hyp, clue, latest)
    elif not lifted and shown != clue.before and hyp.pile_of(target) in {*clue.busy, *clue.came_from}:
        cost = costs.TAKEN_BACK * (not latest.foul) + costs.PILE_COVERED  # its target has yet to show that
        yield undone(hyp, clue, latest).owing(target, Owed(clue.when)).plus(cost)


def taken_back(hyp: Hypothesis, clue: Clue, role: Role) -> Ways:
    """Without the last move, if that put a card on this pile. The card is then in the air."""
    if (latest := hyp.latest()) and target_of(move := latest.move) == role:
        source, lifts = source_of(move), hyp.lifts
        if move.source != HAND and source not in hyp.owed:
            returning = Lift(source, move.card, hyp.top(source), clue.when, costs.LOST, plain=True, returning=True)
            lifts = (*(lift for lift in lifts if lift.role != source), returning)
        cost = clue.arms[move.seat] / 4 if latest.foul else costs.TAKEN_BACK + clue.arms[move.seat]
        yield replace(undone(hyp, clue, latest), lifts=lifts).plus(cost)


def undone(hyp: Hypothesis, clue: Clue, latest: Entry) -> Hypothesis:
    """Without the last move; what was learnt since about other stocks is kept."""
    source, since = source_of(latest.move), list(takewhile(lambda entry: entry is not latest, entries(hyp.last)))
    hyp = replace(hyp, state=latest.before, last=latest.previous, returned=latest.t).owing(source, None)
    if source.place == STOCK and latest.move.card and not hyp.state.stocks[source.seat].top:
        hyp = hyp.adjusted(source.patch(top=latest.move.card), clue)
    for patch in (entry.patch for entry in reversed(since) if entry.patch):
        hyp = hyp.adjusted(patch, clue) if any(fix["seat"] != source.seat for fix in patch.get("stocks", ())) else hyp
    return hyp


def with_withdrawals(hyp: Hypothesis, clue: Clue) -> Hypothesis:
    """A card that was lifted goes somewhere. A hand that just leaves has more likely laid or tidied one."""
    for lift in hyp.lifts:
        if not lift.withdrawn and (hyp.pile_of(lift.role), lift.t) in clue.withdrawn:
            hyp = hyp.swapped(lift, lift._replace(withdrawn=True)).plus(costs.WITHDRAWN)
    return hyp


def waited(hyp: Hypothesis, clue: Clue, beam: Beam) -> Ways:
    """Time has passed with the piles in view, and whatever it was waiting to see has not come."""
    for role, owed in hyp.owed.items():
        if clue.when - owed.t > LATE_SECONDS and hyp.pile_of(role) not in clue.busy:
            cost = costs.FETCHED_UNSHOWN if owed.fetched else costs.SOURCE_UNTOUCHED
            hyp = hyp.owing(role, owed._replace(t=math.inf)).plus(cost)
    yield from [hyp] if hyp.state.over else settled(hyp, clue, beam)


def settled(hyp: Hypothesis, clue: Clue, beam: Beam, seat: int | None = None) -> Ways:
    """With each card in the air accounted for: those of one seat's side, or else the overdue ones."""
    for lift in hyp.lifts:
        if _is_overdue(hyp, clue, lift) if seat is None else lift.role.seat in hyp.state.sides[seat]:
            for fate in fates(hyp, clue, beam, lift):
                if fate.cost < beam.limit:
                    yield from [replace(fate, lifts=())] if fate.state.over else settled(fate, clue, beam, seat)
            return
    yield hyp


def _is_overdue(hyp: Hypothesis, clue: Clue, lift: Lift) -> bool:
    likely = hyp.can_build(lift.card) and lift.plain
    likely &= not lift.withdrawn or lift.role.seat in hyp.state.sides[hyp.state.turn]
    hidden = any(role.seat in (CENTRE, lift.role.seat) and pile in clue.busy for pile, role in hyp.roles.items())
    hidden |= clue.visited.get(CENTRE, 0) > lift.t
    if clue.unseen or not (likely or hidden or lift.role in origins(hyp, clue)):
        return clue.when - lift.t > AIR_SECONDS
    return clue.when - lift.t > (HELD_SECONDS if lift.withdrawn and lift.role.place != STOCK else THINKING_SECONDS)


def fates(hyp: Hypothesis, clue: Clue, beam: Beam, lift: Lift) -> Ways:
    """A lifted card never left, or was built where we could not see, or was kept in the hand."""
    state, (owner, place) = hyp.state, lift.role
    if place == STOCK and is_face(lift.shown) and lift.shown != lift.card:  # we may have misread one of the two
        misread = either(lift.doubt, lift.reading.against(lift.shown) + costs.UNREAD)
        yield hyp.swapped(lift).adjusted(lift.role.patch(top=card_of(lift.shown)), clue, misread)
    else:
        yield hyp.swapped(lift).plus(lift.doubt)
    seat = state.turn if owner in state.sides[state.turn] else owner
    if place == STOCK and lift.shown is None and state.stocks[owner].left > 1:
        hyp = hyp.plus(costs.SLID)
    playing = hyp if seat == state.turn else hyp.adjusted({"turn": seat}, clue, turn_ended(hyp, clue, state.turn))
    empty = [n for n in range(PILES) if not state.building_pile(n).height][:1]
    for number in [n for n, pile in enumerate(state.builds) if pile.height] + empty:
        yield from _built_unseen(playing, clue, beam, lift, Role(CENTRE, build(number)))
    if hyp.latest() and hyp.cost + costs.FOUL < beam.limit:  # before any play, people are still dealing
        expected = costs.NO_HAND * (not clue.laid) + costs.WITHDRAWN * lift.withdrawn
        yield land(hyp, clue, lift, seat, Role(seat, HAND)).plus(-expected)


def _built_unseen(hyp: Hypothesis, clue: Clue, beam: Beam, lift: Lift, target: Role) -> Ways:
    gap = lift.card - hyp.height(target) - 1 if isinstance(lift.card, int) else 0
    pile, anywhere = hyp.pile_of(target), clue.unseen or (not hyp.height(target) and CENTRE in clue.visited)
    if anywhere or pile in clue.busy:
        unvisited = not anywhere and pile not in clue.touched
        hyp = hyp.plus(costs.LANDED_COVERED + costs.BUILT_COVERED * gap + costs.LANDED_UNVISITED * unvisited)
    else:
        hyp = hyp.plus(costs.LANDED_UNSEEN * (1 + gap))
    if gap >= 0 and hyp.cost < beam.limit:
        brought = (*hyp.owed.get(target, Owed(0)).brought, hyp.pile_of(lift.role))
        hyp, seat = hyp.owing(target, Owed(math.inf, brought=brought)), hyp.state.turn
        for _ in range(gap):
            hyp = hyp.after(Move(seat, HAND, None, target.place), clue)
        yield land(hyp, clue, lift, seat, target)


def turn_ended(hyp: Hypothesis, clue: Clue, seat: int) -> float:
    """The cost of this seat's turn having ended with no discard that we saw."""
    if _was_at_the_discards(hyp, clue, seat):
        return costs.DISCARD_COVERED
    if hyp.state.may_be_dry:
        return costs.NO_CARD
    if seat == hyp.state.turn and hyp.state.built:
        return costs.DISCARD_FORGOTTEN
    if any(role.seat == seat and pile in clue.busy for pile, role in hyp.roles.items()):
        return costs.DISCARD_UNVISITED if clue.visits else costs.DISCARD_COVERED
    return costs.DISCARD_UNSEEN


def forgot_to_discard(hyp: Hypothesis, clue: Clue) -> bool:
    return hyp.state.built and not (_was_at_the_discards(hyp, clue, hyp.state.turn) or hyp.state.may_be_dry)


def _was_at_the_discards(hyp: Hypothesis, clue: Clue, seat: int) -> bool:
    latest = hyp.latest()
    return clue.visited.get(seat, -1.0) > (latest.t if latest else 0.0) - SAME_TOUCH_SECONDS


def origins(hyp: Hypothesis, clue: Clue) -> list[Role]:
    """The piles from which a hand came here. Between two piles side by side, its two stops look like one."""
    trips = [hyp.roles[pile] for pile in clue.came_from if pile in hyp.roles]
    if hyp.slid:  # a hand that took a whole stock comes from it too
        trips += [role for pile in clue.came_from if (role := hyp.slid.get(pile)) and hyp.pile_of(role) is None]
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
        hyp = recounted(hyp, clue, source, 1 if lift.shown is None else 2)
    hyp = hyp.after(_move(seat, source, lift.card or card, target, reveal), clue)
    if source.place == STOCK or source == target:
        return hyp
    below = hyp.state.discard_pile(source.seat, source.place.pile)
    cards = (*below[:-1], card_of(lift.shown) or (below[-1] if below else None)) if lift.shown else ()
    return hyp if cards == below else hyp.adjusted(source.patch(cards=cards), clue)


def _by_a_detour(hyp: Hypothesis, clue: Clue, lift: Lift) -> Hypothesis:
    """No hand was seen to bring it straight here."""
    if lift.card is None and lift.shown is not None:  # an empty place would prove that a card left
        return hyp.plus(costs.SHORT_TRIP_MISSED if 0 < clue.when - lift.t < CARRY_SECONDS else costs.NO_TRIP)
    return hyp.plus(costs.DETOUR * bool(clue.visits and lift.followed and not lift.withdrawn))


def recounted(hyp: Hypothesis, clue: Clue, stock: Role, count: int) -> Hypothesis:
    """What the table shows outranks our count, since deals are miscounted. If it is far out, none is to be trusted."""
    left, cost = hyp.state.stocks[stock.seat].left, either(costs.MISCOUNTED, hyp.doubts.get(stock.seat, NEVER))
    if count > left:
        hyp = hyp.doubting(costs.COUNT_GUESSED, stock.seat)
    elif left > MISDEALT_CARDS:
        hyp, cost = hyp.doubting(costs.COUNT_GUESSED, *range(hyp.state.players)), cost + costs.FAR_OUT
    note = logged.STOCK_HAS_MORE() if count > left else logged.STOCK_RAN_OUT()
    return hyp.adjusted(stock.patch(count=count), clue, cost, note)


def from_hand(hyp: Hypothesis, clue: Clue, seat: int, card: Piece, target: Role, cost: float = 0.0) -> Hypothesis:
    came = origins(hyp, clue)
    if came and len(came) == clue.visits and all(role.seat == CENTRE for role in came) and not any(hyp.moves(clue)):
        cost += costs.STILL_HELD
    cost += costs.TWIN_IN_HAND * any(card and role.place == STOCK and hyp.top(role) == card for role in came)
    return hyp.after(_move(seat, Role(seat, HAND), card, target), clue, cost)


def unexplained(hyp: Hypothesis, clue: Clue, target: Role) -> Hypothesis:
    """With the price of what is left unexplained once the visible card has landed."""
    cost = 0.0
    if any(lift.plain for lift in hyp.lifts):
        hidden = any(hyp.roles[pile].seat == CENTRE for pile in clue.busy & clue.touched & hyp.roles.keys())
        cost += costs.LANDED_ELSEWHERE if hidden else costs.IN_THE_AIR
    if any(role.seat != CENTRE and hyp.pile_of(role) is None for role in hyp.owed):  # a pile is on the move
        cost += costs.IN_THE_AIR
    cleared = clue.visits > 1 and not is_face(clue.shown)  # so a hand may have come to take the pile away
    for source in empty_trips(hyp, clue, target):
        cost += costs.EMPTY_HANDED if source.place == STOCK else costs.PASSED_BY * (not cleared)
    return hyp.plus(cost)


def _move(seat: int, source: Role, card: Piece, target: Role, reveal: Piece = None) -> Move:
    onto = None if target.seat in (CENTRE, seat) else target.seat
    return Move(seat, source.place, card, target.place, reveal, None if source.seat == seat else source.seat, onto)
