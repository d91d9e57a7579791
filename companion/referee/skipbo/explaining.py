"""Every way to explain one clue: believed, at whatever kind of pile it is; misread; or after the round's end."""

import math
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from companion.games.core import WILD
from companion.games.skipbo import PILES, STOCK, build, discard
from companion.language import logged
from companion.referee.odds import either
from companion.referee.search import Beam, entries
from companion.referee.skipbo import lifts
from companion.referee.skipbo.building import at_building_pile, built, other_height, unbuilt
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.discards import at_discard_pile, discarded
from companion.referee.skipbo.hypothesis import UNREAD, Hypothesis, Lift, Role, Shown, card_of, source_of, target_of
from companion.referee.skipbo.lifts import Ways, as_it_lies, empty_trips, origins, put_back, taken_back, unexplained
from companion.referee.skipbo.moves import QUICKEST, TAKING, TURNING
from companion.referee.skipbo.stocks import at_stock, with_each_stock
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import Value, is_face

ASKEW, ELSEWHERE = 2.5, 8.8  # costs of lying outside every area: a usual one, and one at which clutter is no surprise
CLEARING_SECONDS = 6.0  # a completed pile is mostly set aside by then


def explain(hyp: Hypothesis, clue: Clue, beam: Beam) -> Ways:
    if hyp.cost - costs.SOURCE_LATE * bool(hyp.owed) - costs.SLID < beam.limit:  # about the most that is refunded
        yield from (way for way in _ways(hyp, clue, beam) if hyp.state.over or not way.state.over or _was_played(way))


def _was_played(won: Hypothesis) -> bool:
    """Nobody wins a round in which too few cards were seen to be built: it may be another game altogether."""
    ending = takewhile(lambda entry: won.last and entry.clue == won.last.clue, entries(won.last))
    counted = max((entry.before.stocks[seat].left for entry in ending for seat in won.state.winners), default=0)
    built = sum(bool(entry.move.card) and entry.move.target.kind == "build" and not entry.foul for entry in won.moves())
    return bool(built * lifts.MISDEALT_CARDS >= counted)


def _ways(hyp: Hypothesis, clue: Clue, beam: Beam) -> Ways:
    hyp, role = lifts.with_withdrawals(hyp, clue), hyp.roles.get(clue.pile)
    if not clue.pile:
        yield from lifts.waited(hyp, clue, beam)
    elif hyp.state.over:
        yield from _after_the_end(hyp.plus(costs.PLAYS_ON * _looks_like_play(hyp, clue, role)), clue, role)
    else:
        for way in (way for variant in with_each_stock(hyp, clue) for way in _showing(variant, clue, beam, clue.shown)):
            caught_up = role in hyp.uncertain and clue.shown != clue.before and role in way.roles.values()
            yield replace(way, uncertain=way.uncertain - {role}) if caught_up else way
        yield from _disbelieved(hyp, clue, role)
        for shown, cost in _misreadings(hyp, clue, role):
            yield from _showing(hyp.plus(cost), clue, beam, shown) if hyp.cost + cost < beam.limit else ()


def _disbelieved(hyp: Hypothesis, clue: Clue, role: Role | None) -> Ways:
    """The pile is as it was, and either this reading or the last one is wrong."""
    differs, building = clue.shown != clue.before, role if role and role.seat == CENTRE else None
    expected = differs and any(lift.card == clue.shown for lift in hyp.lifts if lift.card)
    doubt = clue.reading.against(clue.before) + clue.idle if differs else clue.reading.other
    way = hyp.plus(doubt + costs.ANY_VALUE * expected)
    yield way.unsure_of(building) if building and hyp.top(building) != clue.shown else way
    if not (role and differs and is_face(clue.shown) and clue.before):
        return
    cost = clue.earlier.against(clue.shown)
    if clue.moved:
        cost += clue.idle + (costs.SQUARED_SLOWLY if clue.spare > 0.5 else costs.SQUARED_QUICKLY)
    else:
        cost = either(cost, costs.READ_ANEW)
    if building:
        yield hyp.unsure_of(role).plus(cost)
    elif is_face(hyp.top(role)) and not hyp.lifted(role):
        yield hyp.adjusted(role.patch(top=card_of(clue.shown)), clue, cost)


def _misreadings(hyp: Hypothesis, clue: Clue, role: Role | None) -> Iterator[tuple[Shown, float]]:
    """What else the pile may show, with the cost of each."""
    if clue.moved:
        stock = role if role and role.place == STOCK else None
        others = dict.fromkeys([*clue.reading.named, *([hyp.below(stock)] if stock and clue.rested else [])], 0.0)
        if "back" in others and not (stock or clue.face_down):
            others["back"] = costs.FACE_DOWN
        others.pop(clue.shown, None)
        yield from ((other, clue.reading.against(other) + cost) for other, cost in others.items())
        yield from [(UNREAD, clue.reading.other + costs.UNREAD)] if clue.shown != clue.before else ()


def _looks_like_play(hyp: Hypothesis, clue: Clue, role: Role | None) -> bool:
    """Gathering takes piles away, and seldom lays the card that a pile needs or turns a stock up."""
    if not (clue.laid and is_face(clue.shown) and clue.shown != clue.before):
        return False
    if role and role.place == STOCK:
        return role not in hyp.owed and not is_face(clue.before)
    return clue.zone != CENTRE or clue.shown in (WILD, hyp.height(role) + 1 if role else 1)


def _after_the_end(hyp: Hypothesis, clue: Clue, role: Role | None) -> Ways:
    """Gathering the cards is not play. Only the winning move can still turn out otherwise."""
    latest, still_there = hyp.latest(), clue.reading.against(None) * (clue.shown is not None)
    if not (latest and role):
        yield hyp
    elif role.place == STOCK and role in hyp.owed:
        paid = hyp.owing(role, None).plus(-hyp.owed[role].refund)
        yield paid.plus(still_there)
        if still_there and clue.moved:
            lift = Lift(role, latest.move.card, clue.shown, latest.t, costs.LOST)
            lifting = replace(lifts.undone(paid, clue, latest), lifts=(lift,))
            yield lifts.land(lifting, clue, lift, latest.move.seat, target_of(latest.move))
    else:
        yield hyp.plus(still_there * (role == source_of(latest.move) and not clue.handled))
        if latest.foul:
            mended = (back for back in taken_back(hyp, clue, role) if back.top(role) == clue.shown)
            yield from (back.plus(-costs.WON_BY_A_FOUL) for back in mended)


def _showing(hyp: Hypothesis, clue: Clue, beam: Beam, shown: Shown) -> Ways:
    role, time = hyp.roles.get(clue.pile), clue.spare + TAKING * clue.handled
    if role and (owed := hyp.owed.get(role)):
        time -= TAKING * owed.taken + TURNING * owed.unknown * clue.face_down
        hyp, clue = _paid(hyp, clue, role, shown, time), clue.without_trips(owed.brought)
        time -= len(owed.brought)
        if shown == hyp.top(role) and role.place != STOCK:
            yield hyp
            hyp = hyp.plus(costs.MORE_IN_TIME if time > 0.5 else costs.MORE_IN_NO_TIME)
        elif role.place.kind == "discard" and clue.moved and owed.t < math.inf:  # another card lay below
            cards = (*hyp.state.discard_pile(role.seat, role.place.pile)[:-1], card_of(shown)) if shown else ()
            yield unexplained(hyp.adjusted(role.patch(cards=cards), clue, costs.OTHER_BELOW), clue, role)
    if role and role.place == STOCK:
        yield from at_stock(hyp, clue, beam, role, shown, time)
        if not hyp.state.stocks[role.seat].left:  # an emptied stock's place is free for other piles
            yield from _at_a_free_place(hyp, clue, beam, shown)
    elif role and hyp.is_in_use(role):
        yield from (at_building_pile if role.seat == CENTRE else at_discard_pile)(hyp, clue, beam, role, shown)
    elif role:
        yield from _at_an_emptied_pile(hyp, clue, beam, role, shown)
    else:
        yield from _at_a_free_place(hyp, clue, beam, shown)


def _paid(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown, time: float) -> Hypothesis:
    """A pile shows at last, from which or to which a card was taken to have gone."""
    owed, hyp = hyp.owed[role], hyp.owing(role, None)
    too_late = costs.TOUCHED_TOO_LATE * bool(clue.began > owed.t and clue.spare < QUICKEST and owed.taken)
    lingered = clue.spare > 1 and time > -0.5  # so the card below may lie just as the last one did
    if not clue.moved and shown == clue.before and not lingered:
        return hyp.plus(too_late + (costs.FETCHED_UNSHOWN if clue.handled else costs.SOURCE_UNTOUCHED))
    hurry = min(1.3, max(0.0, -time - 0.5)) if role.place == STOCK and clue.handled else 0
    return hyp.plus(too_late + costs.PAID_IN_A_HURRY * hurry - owed.refund)


def _at_an_emptied_pile(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    if role.seat == CENTRE:
        yield from unbuilt(hyp, clue, role, shown)
        hyp = hyp.plus(costs.STANDS * bool((latest := hyp.latest()) and latest.foul and shown is None))
        yield from other_height(hyp, clue, beam, role, shown) if clue.before is not None else ()
    else:
        yield from put_back(hyp, clue, role, shown)
    yield from _at_a_free_place(hyp, clue, beam, shown)


def _at_a_free_place(hyp: Hypothesis, clue: Clue, beam: Beam, shown: Shown) -> Ways:
    former = hyp.roles.get(clue.pile)  # play has shown whose this place is
    zones = {**clue.zones, former.seat: 0.0} if former else clue.zones
    nearest = min(zones.values())
    yield _no_pile(hyp, clue, shown, nearest)
    if clue.before is not None and not former:  # on top of something that is no pile
        on_a_card = is_face(clue.before) and clue.shown != clue.before
        hyp = hyp.plus(costs.ON_A_STRAY_CARD if on_a_card else costs.ON_CLUTTER)
    elif shown in (hyp.full, WILD) and any(origin.seat == CENTRE for origin in origins(hyp, clue)):
        hyp = hyp.plus(costs.NOT_CLEARING)
    for zone, cost in sorted(zones.items(), key=lambda item: item[1]):
        if (placed := hyp.plus(cost - min(nearest, ASKEW))).cost < beam.limit and shown is not None:
            yield from _pile_in(placed, clue, beam, zone, shown)


def _no_pile(hyp: Hypothesis, clue: Clue, shown: Shown, nearest: float) -> Hypothesis:
    """It is the draw pile, a completed pile or clutter. No hand brings a card to those."""
    ends_a_pile, anywhere = shown in (hyp.full, WILD), Role(CENTRE, build(0))
    if clue.is_a_draw:
        return hyp.plus(min(costs.DRAWN_BY_ANOTHER, clue.arms[hyp.state.turn]) * hyp.knows_the_turn)
    if not is_face(shown) or (shown == clue.before and (ends_a_pile or not (clue.moved and clue.laid))):
        brought = is_face(shown) and clue.moved and empty_trips(hyp, clue, anywhere)
        return unexplained(hyp, clue, anywhere) if brought else hyp
    hyp = unexplained(hyp, clue, anywhere) if empty_trips(hyp, clue, anywhere) else hyp
    if ends_a_pile and _is_being_cleared(hyp, clue):
        return hyp.placed(clue.pile, None).plus(costs.SET_ASIDE)
    among_piles = min(1.0, max(0.0, (ELSEWHERE - float(nearest)) / (ELSEWHERE - ASKEW)))
    clutter = (costs.CLUTTER if clue.handled else costs.CLUTTER_UNHANDLED) * among_piles
    in_the_air = any(lift.card == shown and clue.when - lift.t < CLEARING_SECONDS for lift in hyp.lifts)
    return hyp.placed(clue.pile, None).plus(clutter + costs.ANY_VALUE * (in_the_air and clue.laid))


def _is_being_cleared(hyp: Hypothesis, clue: Clue) -> bool:
    if any(origin.seat == CENTRE for origin in origins(hyp, clue)):
        return True
    recent = takewhile(lambda entry: clue.when - entry.t < CLEARING_SECONDS, entries(hyp.last))
    just_completed = clue.cleared or any(entry.before.completed < hyp.state.completed for entry in recent)
    at_a_seat = any(cost < 1 for zone, cost in clue.zones.items() if zone != CENTRE)
    return clue.pile not in hyp.roles and (clue.before is not None or (just_completed and not at_a_seat))


def _pile_in(hyp: Hypothesis, clue: Clue, beam: Beam, zone: int, shown: Value) -> Ways:
    """It is a pile that was slid here or started where we could not see, or else a new one."""
    state, stock, placed = hyp.state, Role(zone, STOCK), set(hyp.roles.values())
    if zone != CENTRE and stock not in placed and state.stocks[zone].left:
        pushed = not clue.visits or shown == hyp.top(stock) or stock in map(hyp.slid.get, clue.came_from)
        found = hyp.placed(clue.pile, stock).owing(stock, None).plus(costs.STOCK_UNLIKE * (not pushed) - costs.SLID)
        yield from at_stock(found, clue, beam, stock, shown, 0)
    if not is_face(shown):
        return
    place, known = (build, state.builds) if zone == CENTRE else (discard, state.discards[zone])
    roles = [Role(zone, place(n)) for n in range(len(known) + 1)]
    in_use = list(filter(hyp.is_in_use, roles))
    for role in (role for role in in_use if role not in placed):
        cost = -costs.SLID / 2 if hyp.top(role) == shown else costs.SLID * (role in hyp.uncertain and not clue.unseen)
        yield from _showing(hyp.placed(clue.pile, role).plus(cost), clue, beam, shown)
    for roomier in _with_room(hyp, clue, beam, in_use):
        yield from _pile_in(roomier, clue, beam, zone, shown) if roomier.cost < beam.limit else ()
    yield from _new_pile(hyp, clue, beam, [role for role in roles if role not in in_use], shown)


def _new_pile(hyp: Hypothesis, clue: Clue, beam: Beam, free: list[Role], shown: Value) -> Ways:
    """It is numbered by where it lies, so that the page shows the piles in the table's order."""
    left, along = origins(hyp, clue), PILES * clue.along[free[0].seat] - 0.5
    role = min(free, key=lambda r: (r.place.pile >= PILES, r in left, abs(r.place.pile - along)))
    hyp = hyp.placed(clue.pile, role).without_leeway(role)
    if role.seat == CENTRE:
        yield from built(hyp, clue, beam, role, shown)
    else:
        yield from discarded(hyp, clue, beam, role, shown)
        yield from as_it_lies(hyp, clue, beam, role, role.patch(cards=[card_of(shown)]), logged.UNSEEN_DISCARD())


def _with_room(hyp: Hypothesis, clue: Clue, beam: Beam, in_use: list[Role]) -> Ways:
    """Before we call a fifth pile: one of the four may have gone where we could not see."""
    if len(in_use) < PILES:
        return
    for role in in_use:
        pile, short = hyp.pile_of(role), hyp.full - hyp.height(role)
        missing = max(0, short - hyp.leeway.get(role, (0, 0))[1])
        if pile is None:
            empty = role.patch(height=0) if role.seat == CENTRE else role.patch(cards=[])
            yield replace(hyp.adjusted(empty, clue, costs.PILE_GONE), lifts=hyp.lifts * (role.seat == CENTRE))
        elif role.seat == CENTRE and (pile in clue.busy or not missing):
            cost = costs.PILE_GONE + costs.BUILT_COVERED * missing
            cost += (costs.GONE_IN_VIEW + costs.BUILT_COVERED * short) * (pile not in clue.busy & clue.touched)
            yield hyp.adjusted(role.patch(height=0), clue, cost).placed(pile, None)
    if any(lift.role in in_use for lift in hyp.lifts):
        yield from lifts.settled(hyp, clue, beam, in_use[0].seat)
