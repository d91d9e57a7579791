"""The ways to explain a change at a discard pile."""

from companion.language import logged
from companion.referee.search import Beam
from companion.referee.skipbo import costs
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.hypothesis import UNREAD, Hypothesis, Role, Shown, card_of
from companion.referee.skipbo.landings import origins, weighed
from companion.referee.skipbo.lifts import Ways, as_it_lies, lift_off, put_back, slid, taken_back
from companion.referee.skipbo.moves import ONE_TOUCH, players, plays
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import is_face

LOST = logged.LOST_DISCARD_PILE()
MOST_LIFTED = 3  # cards, between two sightings of their pile


def at_discard_pile(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    top, cards = hyp.top(role), hyp.discards(role)
    twin = hyp.plus((clue.twin + _lingering(clue)) * (shown == top))
    yield from put_back(hyp, clue, role, shown)
    if shown == top:
        brief = clue.idle == costs.TIDIED and clue.spare < ONE_TOUCH
        yield hyp.plus((clue.idle + costs.BRIEFLY * brief) * bool(top))
    elif top == UNREAD and is_face(shown) and not hyp.lifted(role):
        read = hyp.adjusted(role.patch(top=card_of(shown)), clue, clue.idle)
        yield weighed(read, clue, role).plus(costs.COINCIDENCE) if clue.idle else read
    for back in taken_back(twin, clue, role):
        if _may_be(back.top(role), shown):
            yield back.plus(costs.COINCIDENCE * (back.top(role) != shown))
    yield from _lifted(hyp, clue, role, shown)
    if is_face(shown):
        yield from discarded(twin, clue, beam, role, shown)
    elif len(cards) > 1:
        yield slid(hyp, clue, role)
    if shown != top:
        known = cards[: len(cards) - cards[::-1].index(shown)] if shown in cards else (*cards, card_of(shown))
        yield from as_it_lies(hyp, clue, beam, role, role.patch(cards=known if is_face(shown) else ()), LOST)


def _lingering(clue: Clue) -> float:
    """Against a play: squaring up takes longer."""
    return min(costs.TIDIED, 1.5 * max(0, clue.spare - 0.5))


def _may_be(one: Shown, other: Shown) -> bool:
    return one == other or (UNREAD in (one, other) and is_face(one) and is_face(other))


def _lifted(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> Ways:
    top, cards, came = hyp.top(role), hyp.discards(role), origins(hyp, clue)
    if len(cards) > 1 and not hyp.lifted(role) and cards[-2] == top != shown == (None, *cards)[-3]:
        single = hyp.adjusted(role.patch(cards=cards[:-1]), clue, costs.TIDIED - costs.SAME_VALUE)
        yield lift_off(single, clue, role, shown)  # what we took for a twin was a tidied card
    in_the_air = [lift.role for lift in hyp.lifts if lift.card and lift.card == shown]
    if shown == top:  # a twin that we know to lie below needs no more evidence than that the card was moved
        cost = (costs.SAME_VALUE if clue.idle else clue.twin) + _lingering(clue)
        cost, doubt = cost + costs.UNPLAYABLE * (not hyp.can_build(card_of(top))), costs.TIDIED
    else:
        cost = (costs.COINCIDENCE + costs.PASSED_BY + costs.IN_THE_AIR) * (not set(in_the_air).isdisjoint(came))
        doubt = clue.doubt + 0.5
        if cards and shown != "back" and not _may_be(hyp.below(role), shown):
            brought = bool(in_the_air) or any(origin.seat != CENTRE for origin in came)
            yield lift_off(hyp.plus(costs.SURPRISE_BELOW + 1.5 * costs.COINCIDENCE * brought), clue, role, shown)
    for _ in cards[:MOST_LIFTED]:
        if _may_be(below := hyp.below(role), shown):
            yield lift_off(hyp.plus(cost), clue, role, shown, doubt)
            return
        hyp = lift_off(hyp.plus(costs.LANDED_COVERED), clue, role, below)


def discarded(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    hyp, overdue = hyp._replace(undiscarded=hyp.undiscarded - {role.seat}), role.seat in hyp.undiscarded
    if overdue and role.seat != hyp.state.turn and not clue.rested:  # it has lain there since, behind somebody
        cost = costs.EXPECTED_LOSS + costs.COINCIDENCE * any(lift.card == shown for lift in hyp.lifts)
        yield hyp.adjusted(role.patch(cards=(*hyp.discards(role), card_of(shown))), clue, cost)
    for playing, seat in players(hyp, clue, beam) if hyp.cost < beam.limit else ():
        if playing.cost + costs.FOUL * (seat != role.seat) < beam.limit:
            yield from plays(playing, clue, beam, seat, card_of(shown), role)
