"""The ways in which a card may have got somewhere: who played it, from where, and what went unseen before."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.games.core import WILD, Piece
from companion.games.skipbo import HAND, STOCK
from companion.language import logged
from companion.referee.odds import either
from companion.referee.search import Beam
from companion.referee.skipbo import lifts
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import TURN, UNREAD, Hypothesis, Lift, Owed, Role, card_of
from companion.referee.skipbo.lifts import Ways, empty_trips, fates, from_hand, land, origins, settled, unexplained
from companion.referee.skipbo.zones import CENTRE

TAKING, TURNING = 0.85, 1.3  # a card, in the units of a clue's `spare`
QUICKEST = 0.75  # a card in a run, likewise
ONE_TOUCH = 0.4  # with less to spare, the hand did not linger


def players(hyp: Hypothesis, clue: Clue, beam: Beam) -> Iterator[tuple[Hypothesis, int]]:
    """Each seat that may have played: in turn, after turns that ended unseen, or out of turn."""
    state, arms, any_turn = hyp.state, clue.arms, not hyp.knows_the_turn
    known = replace(hyp, uncertain=hyp.uncertain - {TURN}) if any_turn and not clue.unseen else hyp
    yield known.plus(arms[state.turn]), state.turn
    if hyp.cost + min(arms[: state.turn] + arms[state.turn + 1 :]) >= beam.limit:
        return
    seat, passing = state.next_seat, lifts.turn_ended(hyp, clue, state.turn)
    note = logged.TURN_ENDS_WITH_DISCARD() if lifts.forgot_to_discard(hyp, clue) else None
    skipped = hyp.undiscarded | {state.turn}
    for _ in range(state.players - len(state.away)):
        if seat != state.turn:
            cost = arms[seat] + (costs.ANY_TURN if any_turn else passing)
            ended = settled(replace(known, cost=hyp.cost + cost, undiscarded=skipped), clue, beam, state.turn)
            ended = ended if hyp.cost + cost < beam.limit else iter(())
            yield from ((way.adjusted({"turn": seat}, clue, note=note), seat) for way in ended if not way.state.over)
            if hyp.cost + arms[seat] + costs.FOUL < beam.limit:
                yield known.plus(arms[seat] + costs.NO_ARM * (not any(arms))), seat
            passing, skipped = passing + lifts.turn_ended(hyp, clue, seat), skipped | {seat}
        seat = state.after(seat)


def plays(hyp: Hypothesis, clue: Clue, beam: Beam, seat: int, card: Piece, target: Role) -> Ways:
    """A card that was seen to land, from each place that it may have come from."""
    by_chance = hyp.plus(costs.TWIN_IN_HAND * any(lift.card == card and lift.plain for lift in hyp.lifts))
    ready = [by_chance] if target.seat == CENTRE else settled(by_chance, clue, beam, seat)  # a discard ends the turn
    for way in _from_the_air(hyp, clue, beam, seat, card, target):
        yield unexplained(way, clue, target)
    for way in ready:
        yield from () if way.state.over else [unexplained(from_hand(way, clue, seat, card, target), clue, target)]
    if hyp.cost + costs.FOUL * (target.seat != CENTRE) < beam.limit:
        for way in _from_unread_piles(hyp, clue, beam, seat, (card,), target):
            yield unexplained(way, clue, target)


def _first_lifts(hyp: Hypothesis) -> list[Lift]:
    """Cards that left one pile land in that order."""
    return list({lift.role: lift for lift in reversed(hyp.lifts)}.values())


def _from_the_air(hyp: Hypothesis, clue: Clue, beam: Beam, seat: int, card: Piece, target: Role) -> Ways:
    for lift in (lift for lift in _first_lifts(hyp) if lift.role != target):
        if card is None or lift.card in (card, None):
            yield land(hyp, clue, lift, seat, target, card)
            continue
        if lift.shown in (card, "back"):  # this may be the pile's next card, if that one has come down unseen
            for fate in fates(hyp, clue, beam, lift):
                if fate.cost < beam.limit and not fate.state.over:
                    yield from _from_the_air(fate, clue, beam, seat, card, target)
                    yield from _from_unread_piles(fate, clue, beam, seat, (card,), target)
        cost = lift.reading.against(card)  # the card that left may have been misread
        cost = either(cost, costs.OTHER_CARD) if lift.role in origins(hyp, clue) else cost + costs.MISREAD_NO_TRIP
        if lift.shown != lift.card and hyp.cost + cost < beam.limit:  # not if that face still shows
            misread = hyp.swapped(lift, meant := lift._replace(card=card))
            if lift.role.place == STOCK and lift.reading.against(card) > costs.OTHER_CARD:  # or else two left
                misread = misread.doubting(costs.COUNT_OFF_BY_ANOTHER_CARD, lift.role.seat)
            yield land(misread.adjusted(lift.role.patch(top=card), clue, cost), clue, meant, seat, target)


def _from_unread_piles(
    hyp: Hypothesis, clue: Clue, beam: Beam, seat: int, fits: tuple[Piece, ...], target: Role
) -> Ways:
    """The card came from a pile that has yet to show it. With one card that `fits`, that card was seen to land."""
    trips, seen = empty_trips(hyp, clue, target), fits[0] if len(fits) == 1 else None
    for pile, role in hyp.roles.items():
        if role.seat == CENTRE or role == target or not (pile in clue.busy or role.seat in hyp.state.sides[seat]):
            continue
        if hyp.lifted(role) or (top := hyp.top(role)) is None:
            continue
        way, fetched = hyp, role in trips
        if role.place == STOCK and card_of(top) is None:
            fitting = fetched or None not in fits
        elif not (fitting := card_of(top) in fits and top != UNREAD) and role.place == STOCK and fetched and seen:
            way, fitting = hyp.adjusted(role.patch(top=seen), clue, costs.OTHER_CARD), True
        if fitting and way.cost < beam.limit:
            way, lift = _drawn_on_credit(way, clue, role, fetched and pile in clue.touched | clue.busy)
            yield land(way, clue, lift, seat, target, seen)


def _drawn_on_credit(hyp: Hypothesis, clue: Clue, role: Role, fetched: bool) -> tuple[Hypothesis, Lift]:
    """Part of the cost comes back when the pile does show the change."""
    refund = costs.FETCHED_LATE if fetched else costs.SOURCE_LATE
    refund *= hyp.pile_of(role) not in clue.busy
    lift, old = Lift(role, card_of(hyp.top(role)), hyp.below(role), clue.when, 0, followed=True), hyp.owed.get(role)
    old = old or Owed(0)
    owed = Owed(clue.when, old.refund + refund, old.taken + 1, old.unknown + (not lift.card), fetched)
    cost = hyp.cost + refund + costs.PILE_COVERED * (not fetched)
    return replace(hyp, cost=cost, lifts=(*hyp.lifts, lift)).owing(role, owed), lift


def runs(
    hyp: Hypothesis, clue: Clue, beam: Beam, seat: int, target: Role, hidden: int, card: Piece, spare: float | None
) -> Ways:
    """`hidden` cards built under the hand, then `card`.

    `spare` is how many there was time for, or None within a packet: only its first card is a surprise.
    """
    if hyp.cost >= beam.limit or hyp.state.over:
        return
    if not hidden:
        for way in plays(hyp, clue, beam, seat, card, target):  # the top of a packet is from the hand like the rest
            fetched = spare is None and clue.spare < ONE_TOUCH and next(way.moves()).move.source != HAND
            yield way.plus(costs.PACKET_FROM_A_PILE * fetched)
        return
    for way, rest in _under_the_hand(hyp, clue, beam, seat, target, hidden, spare):
        yield from runs(way, clue, beam, seat, target, hidden - 1, card, rest)


def _under_the_hand(
    hyp: Hypothesis, clue: Clue, beam: Beam, seat: int, target: Role, hidden: int, spare: float | None
) -> Iterator[tuple[Hypothesis, float | None]]:
    """With one more card built unseen, and the time that is then left."""
    fits, one_touch = (hyp.height(target) + 1, WILD), clue.spare < ONE_TOUCH
    for lift in _first_lifts(hyp):
        if lift.card in (*fits, None) and lift.role.seat in hyp.state.sides[seat]:
            hurried = (lift.card is None and (one_touch or spare is None)) * (1 + (clue.spare < 0.25))
            left = spare - QUICKEST if spare and spare > 1 else spare
            yield land(hyp, clue, lift, seat, target).plus(costs.HIDDEN + costs.HURRIED * hurried), left
    cost, rest = costs.IN_A_PACKET, None
    if spare is not None:
        haste = min(1.0, max(0.0, (QUICKEST * hidden - spare) / 0.35))
        hyp, cost = in_a_packet(hyp, clue, haste), costs.HIDDEN * (1 - haste)
        rest = None if haste > 0.5 else spare - QUICKEST
        hyp = replace(hyp, packets=True) if haste > 0.5 and one_touch and clue.shown != WILD else hyp
    wild_there = hidden <= len(clue.glimpsed) and clue.glimpsed[-hidden] == WILD  # a number tells its own place
    card = fits[0] if fits[0] in clue.glimpsed else WILD if wild_there else None
    yield from_hand(hyp, clue, seat, card, target, cost), rest
    yield from ((way, rest) for way in _from_unread_piles(hyp.plus(cost), clue, beam, seat, fits, target))


def in_a_packet(hyp: Hypothesis, clue: Clue, share: float = 1.0) -> Hypothesis:
    """Cards went down with no time to spare. That looks just like a jump, so it pays as a foul until play goes on."""
    if clue.spare > QUICKEST or not share:  # the hand did stay, and we cannot say how quick it is
        return hyp.plus(costs.QUICK_HAND * share)
    hyp, at_once = hyp.playing_on(clue), clue.spare <= 0.3
    cost = costs.USUAL_PACKET if hyp.packets else costs.PACKET if at_once else costs.QUICK_HAND
    deposit = costs.FOUL * share * (1 if at_once else 0.5)
    return replace(hyp, cost=hyp.cost + cost * share + deposit, deposit=(clue.number, hyp.deposit[1] + deposit))
