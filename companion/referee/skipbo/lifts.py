"""Cards in the air: lifted off a pile, put back or taken back, and where they went if no landing is seen."""

import math
from collections.abc import Iterator
from itertools import takewhile

from companion.games.core import Json
from companion.games.skipbo import HAND, PILES, STOCK, Move, State, build
from companion.games.skipbo.table import DECK, HAND_SIZE
from companion.language import Logged
from companion.referee.search import Beam, Entry, entries
from companion.referee.skipbo import costs
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.hypothesis import TURN, Hypothesis, Lift, Owed, Role, Shown, card_of, source_of, target_of
from companion.referee.skipbo.landings import land, origins
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import is_face

AIR_SECONDS = 2.4  # a card that fits nowhere and is off its pile for longer has gone into the hand
THINKING_SECONDS = 12.0  # one that fits may be held this long
HELD_SECONDS = 3.5  # or this long, if it is a discard and has left the picture
SAME_TOUCH_SECONDS = 0.5  # a hand's stop ends up to this long before the change that it made
LATE_SECONDS = 2.5  # a pile that gave a card has shown it by then
Ways = Iterator[Hypothesis]


def lift_off(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown, doubt: float | None = None) -> Hypothesis:
    turn, latest, off_turn = hyp.state.turn, hyp.latest(), costs.OFF_TURN * (TURN not in hyp.uncertain)
    in_turn = 0.4 * clue.arms[turn] + off_turn * (role.seat not in hyp.state.sides[turn])
    cost, doubt = min(in_turn, 0.4 * clue.arms[role.seat] + off_turn), clue.doubt + 0.5 if doubt is None else doubt
    lift = Lift(role, card_of(hyp.top(role)), shown, clue.when, doubt, clue.misread, bool(clue.visits))
    if latest and clue.when - latest.t < LATE_SECONDS and doubt > costs.FOUL:
        twin = latest.move.source == HAND and latest.move.card == lift.card
        cost += costs.COINCIDENCE * (twin and latest.move.seat in hyp.state.sides[role.seat])
    return hyp._replace(cost=hyp.cost + cost, lifts=(*hyp.lifts, lift))


def slid(hyp: Hypothesis, clue: Clue, role: Role) -> Hypothesis:
    """The whole pile is being moved, and must turn up again soon."""
    hyp = hyp._replace(slid={**hyp.slid, clue.pile: role}) if role.place == STOCK else hyp
    return hyp.placed(clue.pile, None).owing(role, Owed(clue.when)).plus(costs.SLID)


def as_it_lies(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, patch: Json, note: Logged | None = None) -> Ways:
    """Give up explaining, and take the pile as it is."""
    expected = clue.unseen or role in hyp.uncertain
    cost = costs.EXPECTED_LOSS if expected else costs.LOST
    if hyp.cost + cost < beam.limit:
        uncertain = hyp.uncertain - {role} | ({TURN} if clue.unseen or not expected else set())
        lifts = tuple(lift for lift in hyp.lifts if lift.role != role)
        yield hyp._replace(uncertain=uncertain, lifts=lifts).adjusted(patch, clue, cost, note)


def put_back(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> Ways:
    """A card is back on the pile that it came from."""
    lifted, latest = hyp.lifted(role), hyp.latest()
    if lifted and lifted[-1].card == shown and (clue.moved or shown != clue.before):
        unplayed = lifted[-1].doubt != costs.LOST
        centre = {pile for pile, other in hyp.roles.items() if other.seat == CENTRE}
        may_be_built = unplayed and role.place == STOCK and (CENTRE in clue.visited or centre & clue.touched)
        back = hyp.swapped(lifted[-1]).plus(costs.PUT_BACK * unplayed)
        yield back.doubting(role.seat) if may_be_built else back  # then this may be its twin
    if not (latest and source_of(latest.move) == role and latest.move.card == shown):
        return
    target = target_of(latest.move)
    if latest.foul and target.place == HAND:
        yield undone(hyp, clue, latest)
    elif not lifted and shown != clue.before and hyp.pile_of(target) in {*clue.busy, *clue.came_from}:
        cost = costs.TAKEN_BACK * (not latest.foul) + costs.SOURCE_COVERED  # its target has yet to show that
        yield undone(hyp, clue, latest).owing(target, Owed(clue.when)).plus(cost)


def taken_back(hyp: Hypothesis, clue: Clue, role: Role) -> Ways:
    """Without the last move, if that put a card on this pile. The card is then in the air."""
    if (latest := hyp.latest()) and target_of(move := latest.move) == role:
        source, lifts = source_of(move), hyp.lifts
        if move.source != HAND and source not in hyp.owed:
            returning = Lift(source, move.card, hyp.top(source), clue.when, costs.LOST)
            lifts = (*(lift for lift in lifts if lift.role != source), returning)
        cost = costs.TAKEN_BACK * (not latest.foul) + clue.arms[move.seat] / 4
        yield undone(hyp, clue, latest)._replace(lifts=lifts).plus(cost)


def undone(hyp: Hypothesis, clue: Clue, latest: Entry) -> Hypothesis:
    """Without the last move; what was learnt since about other stocks is kept."""
    source, since = source_of(latest.move), list(takewhile(lambda entry: entry is not latest, entries(hyp.last)))
    hyp = hyp._replace(state=latest.before, last=latest.previous, returned=latest.t).owing(source, None)
    if source.place == STOCK and latest.move.card and not hyp.state.stocks[source.seat].top:
        hyp = hyp.adjusted(source.patch(top=latest.move.card), clue)
    for patch in (entry.patch for entry in reversed(since) if entry.patch):
        hyp = hyp.adjusted(patch, clue) if any(fix["seat"] != source.seat for fix in patch.get("stocks", ())) else hyp
    return hyp


def with_withdrawals(hyp: Hypothesis, clue: Clue) -> Hypothesis:
    """A card that was lifted goes somewhere. A hand that just leaves has more likely laid or tidied one."""
    for lift in hyp.lifts:
        if not lift.withdrawn and (hyp.pile_of(lift.role), lift.t) in clue.withdrawn:
            hyp = hyp.swapped(lift, lift._replace(withdrawn=True)).plus(costs.DETOUR)
    return hyp


def waited(hyp: Hypothesis, clue: Clue, beam: Beam) -> Ways:
    """Time has passed with the piles in view, and whatever it was waiting to see has not come."""
    for role, owed in hyp.owed.items():
        if clue.when - owed.t > LATE_SECONDS and hyp.pile_of(role) not in clue.busy:
            cost = costs.SAME_POSE if owed.fetched else costs.SOURCE_UNTOUCHED
            hyp = hyp.owing(role, owed._replace(t=math.inf)).plus(cost)
    yield from [hyp] if hyp.state.over else settled(hyp, clue, beam)


def settled(hyp: Hypothesis, clue: Clue, beam: Beam, seat: int | None = None) -> Ways:
    """With each card in the air accounted for: those of one seat's side, or else the overdue ones."""
    for lift in hyp.lifts:
        if _is_overdue(hyp, clue, lift) if seat is None else lift.role.seat in hyp.state.sides[seat]:
            for fate in fates(hyp, clue, beam, lift):
                if fate.cost < beam.limit:
                    yield from [fate._replace(lifts=())] if fate.state.over else settled(fate, clue, beam, seat)
            return
    yield hyp


def _is_overdue(hyp: Hypothesis, clue: Clue, lift: Lift) -> bool:
    likely = hyp.can_build(lift.card) and lift.doubt > costs.FOUL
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
        misread = min(lift.doubt, lift.misread + costs.HIDDEN)
        yield hyp.swapped(lift).adjusted(lift.role.patch(top=card_of(lift.shown)), clue, misread)
    else:
        yield hyp.swapped(lift).plus(lift.doubt)
    seat = state.turn if owner in state.sides[state.turn] else owner
    if place == STOCK and lift.shown is None and state.stocks[owner].left > 1:
        hyp = hyp.doubting(owner).plus(costs.SLID)
    playing = hyp if seat == state.turn else hyp.adjusted({"turn": seat}, clue, turn_ended(hyp, clue, state.turn))
    empty = [n for n in range(PILES) if not state.building_pile(n).height][:1]
    for number in [n for n, pile in enumerate(state.builds) if pile.height] + empty:
        yield from _built_unseen(playing, clue, beam, lift, Role(CENTRE, build(number)))
    if hyp.latest() and hyp.cost + costs.FOUL < beam.limit:  # before any play, people are still dealing
        expected = costs.NO_HAND * (not clue.laid) + costs.DETOUR * lift.withdrawn
        yield land(hyp, clue, lift, seat, Role(seat, HAND)).plus(-expected)


def _built_unseen(hyp: Hypothesis, clue: Clue, beam: Beam, lift: Lift, target: Role) -> Ways:
    gap = lift.card - hyp.height(target) - 1 if isinstance(lift.card, int) else 0
    pile, anywhere = hyp.pile_of(target), clue.unseen or (not hyp.height(target) and CENTRE in clue.visited)
    if anywhere or pile in clue.busy:
        hyp = hyp.plus(costs.LANDED_COVERED + 1.5 * gap + costs.NO_TRIP * (not anywhere and pile not in clue.touched))
    else:
        hyp = hyp.plus(costs.LANDED_UNSEEN * (1 + gap)).doubting(*[lift.role.seat] * (lift.role.place == STOCK))
    if gap >= 0 and hyp.cost < beam.limit:
        hyp, seat = hyp.owing(target, Owed(math.inf)), hyp.state.turn
        for _ in range(gap):
            hyp = hyp.after(Move(seat, HAND, None, target.place), clue)
        yield land(hyp, clue, lift, seat, target)


def turn_ended(hyp: Hypothesis, clue: Clue, seat: int) -> float:
    """The cost of this seat's turn having ended with no discard that we saw."""
    latest = hyp.latest()
    if clue.visited.get(seat, -1.0) > (latest.t if latest else 0.0) - SAME_TOUCH_SECONDS:
        return costs.DISCARD_COVERED
    if _may_have_no_card(hyp.state):
        return costs.NO_CARD
    if seat == hyp.state.turn and hyp.state.built:
        return costs.DISCARD_FORGOTTEN
    if any(role.seat == seat and pile in clue.busy for pile, role in hyp.roles.items()):
        return costs.DISCARD_UNVISITED if clue.visits else costs.DISCARD_COVERED
    return costs.DISCARD_UNSEEN


def _may_have_no_card(state: State) -> bool:
    """Whether the other hands could hold every card that is not on a pile, so that the draw pile is dry."""
    piled = sum(stock.left for stock in state.stocks) + sum(pile.height for pile in state.builds)
    return DECK - piled - sum(len(pile) for row in state.discards for pile in row) <= (HAND_SIZE - 1) * (
        state.players - 1
    )
