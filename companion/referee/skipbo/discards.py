"""The ways to explain a change at a discard pile."""

from msgspec.structs import replace

from companion.language import logged
from companion.referee.search import Beam
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import UNREAD, Hypothesis, Role, Shown, card_of
from companion.referee.skipbo.lifts import Ways, as_it_lies, lift_off, origins, put_back, slid, taken_back, unexplained
from companion.referee.skipbo.moves import ONE_TOUCH, players, plays
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import is_face

MOST_LIFTED = 3  # cards, between two sightings of their pile


def at_discard_pile(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    top, cards = hyp.top(role), hyp.discards(role)
    twin = hyp.plus((clue.twin + _lingering(clue)) * (shown == top))
    yield from put_back(hyp, clue, role, shown)
    if shown == top:
        brief = clue.moved and clue.handled and clue.rested and clue.spare < ONE_TOUCH
        yield hyp.plus((clue.idle + costs.BRIEFLY * brief) * bool(top))
    elif top == UNREAD and is_face(shown) and not hyp.lifted(role):
        read = hyp.adjusted(role.patch(top=card_of(shown)), clue, clue.idle)
        yield unexplained(read, clue, role).plus(costs.ANY_VALUE) if clue.idle else read
    for back in taken_back(twin, clue, role):
        if _may_be(back.top(role), shown):
            yield back.plus(costs.ANY_VALUE * (back.top(role) != shown))
    yield from _lifted(hyp, clue, role, shown)
    if is_face(shown):
        yield from discarded(twin, clue, beam, role, shown)
    elif len(cards) > 1:
        yield slid(hyp, clue, role)
    if shown != top:
        known = cards[: len(cards) - cards[::-1].index(shown)] if shown in cards else (*cards, card_of(shown))
        patch = role.patch(cards=known if is_face(shown) else ())
        yield from as_it_lies(hyp, clue, beam, role, patch, logged.LOST_DISCARD_PILE())


def _lingering(clue: Clue) -> float:
    """Against a play: squaring up takes longer."""
    return costs.LINGERED * min(1.7, max(0, clue.spare - 0.5))


def _may_be(one: Shown, other: Shown) -> bool:
    return one == other or (UNREAD in (one, other) and is_face(one) and is_face(other))


def _shows(hyp: Hypothesis, source: Role, card: Shown) -> bool:
    return source.seat != CENTRE and is_face(card) and hyp.top(source) == card


def _lifted(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> Ways:
    top, cards, came = hyp.top(role), hyp.discards(role), origins(hyp, clue)
    if len(cards) > 1 and not hyp.lifted(role) and cards[-2] == top != shown == (None, *cards)[-3]:
        single = hyp.adjusted(role.patch(cards=cards[:-1]), clue, costs.NO_TWIN_AFTER_ALL)
        yield lift_off(single, clue, role, shown)  # what we took for a twin was a tidied card
    in_the_air = [lift.role for lift in hyp.lifts if lift.card and lift.card == shown]
    if shown == top:  # a twin that we know to lie below needs no more evidence than that the card was moved
        cost = (costs.TWIN_BELOW if clue.idle else clue.twin) + _lingering(clue)
        cost += costs.UNPLAYABLE * (not hyp.can_build(card_of(top)))
    else:
        cost = costs.LIFTED_NOT_LAID * any(origin in in_the_air or _shows(hyp, origin, shown) for origin in came)
        if cards and shown != "back" and not _may_be(hyp.below(role), shown):
            brought = bool(in_the_air) or any(origin.seat != CENTRE for origin in came)
            surprise = costs.SURPRISE_BELOW + max(cost, costs.SURPRISE_BROUGHT * brought)
            yield lift_off(hyp.plus(surprise), clue, role, shown)
    for _ in cards[:MOST_LIFTED]:
        if _may_be(below := hyp.below(role), shown):
            yield lift_off(hyp.plus(cost), clue, role, shown, costs.ONLY_TIDIED if shown == top else None)
            return
        hyp = lift_off(hyp.plus(costs.ANOTHER_LIFTED), clue, role, below)


def discarded(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    hyp, overdue = replace(hyp, undiscarded=hyp.undiscarded - {role.seat}), role.seat in hyp.undiscarded
    if overdue and role.seat != hyp.state.turn and not clue.rested:  # it has lain there since, behind somebody
        cost = costs.DISCARD_SHOWS_LATE + costs.TWIN_IN_HAND * any(lift.card == shown for lift in hyp.lifts)
        found = hyp.adjusted(role.patch(cards=(*hyp.discards(role), card_of(shown))), clue, cost)
        yield unexplained(found, clue, role) if origins(hyp, clue) else found
    for playing, seat in players(hyp, clue, beam) if hyp.cost < beam.limit else ():
        if playing.cost + costs.FOUL * (seat != role.seat) < beam.limit:
            yield from plays(playing, clue, beam, seat, card_of(shown), role)
