"""The ways to explain a change at a stock. These decide the score."""

from itertools import islice

from msgspec.structs import replace

from companion.games.core import WILD
from companion.games.skipbo import PILES, STOCK, discard
from companion.language import logged
from companion.referee.search import Beam
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import UNREAD, Hypothesis, Role, Shown, card_of, source_of
from companion.referee.skipbo.lifts import Ways, as_it_lies, lift_off, put_back, recounted, slid
from companion.referee.skipbo.moves import ONE_TOUCH, TAKING, TURNING
from companion.tracking.looks import is_face


def _hurry(extra: float) -> float:
    """The cost of one more card leaving a stock, given the time that would be left over."""
    return costs.ANOTHER_FROM_THE_STOCK + costs.STOCK_HURRIED * min(2.1, max(0.0, 0.25 - extra))


def _left(hyp: Hypothesis, stock: Role) -> int:
    return hyp.state.stocks[stock.seat].left - len(hyp.lifted(stock))


def at_stock(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown, time: float) -> Ways:
    """`time` is how long fingers were there, beyond what is accounted for."""
    top = hyp.top(role)
    if unwatched := clue.unseen and _left(hyp, role) > 0:
        hyp = _doubted(hyp, clue, role, shown)
        yield from _after_a_blackout(hyp, clue, beam, role, shown) if shown != top else ()
    yield from put_back(hyp, clue, role, shown)
    if shown == top:
        yield from _the_same(hyp, clue, role, time)
        return
    if top in ("back", UNREAD) and is_face(shown):
        again = hyp.plus(costs.OPEN_STOCK_HANDLED * (clue.face_up and time > TAKING / 2))
        yield _turned(again, clue, role, shown, time - TURNING * (clue.face_down or clue.visits > 1))
    if top is not None:
        yield from _taken(hyp, clue, role, shown, time)
    yield from () if unwatched else _miscounted(hyp, clue, beam, role, shown)


def _doubted(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> Hypothesis:
    """Any card that was built unseen may have been turned up and played, though its stock shows no sign of that."""
    top, built = hyp.top(role), clue.built
    if is_face(top) and shown == top:  # it would have been played if it fitted, and its twin may have lain below
        fitted = built and role.seat in hyp.state.sides[hyp.state.turn] and built.holds(top, hyp.full)
        return hyp.doubting(costs.COUNT_GUESSED, role.seat) if fitted else hyp
    for _ in range(built.after(top, hyp.full) if built else 1):
        hyp = hyp.doubting(costs.COUNT_OFF_IN_A_BLACKOUT, role.seat)
    return hyp


def _after_a_blackout(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    """Its card went where we could not see."""
    count = max(1, _left(hyp, role) - is_face(hyp.top(role))) if shown else 0
    patch = role.patch(count=count, top=card_of(shown))
    yield from as_it_lies(hyp, clue, beam, role, patch, logged.STOCK_GUESSED(count=count))


def _the_same(hyp: Hypothesis, clue: Clue, role: Role, time: float) -> Ways:
    if (top := hyp.top(role)) != "back" or not clue.handled:
        yield hyp.plus((clue.idle + costs.STOCK_TIDIED * bool(clue.idle)) * bool(top))
        if top and clue.handled:  # its twin may lie below it
            yield lift_off(hyp.plus(clue.twin), clue, role, top, costs.ONLY_TIDIED + costs.STOCK_TIDIED)
        return
    took = min(1.0, max(0.0, time - TAKING))  # nobody handles a face-down stock for long but to turn it over
    yield hyp.plus(costs.LEFT_FACE_DOWN * took)
    yield lift_off(hyp.plus(costs.TAKEN_UNTURNED * (1 - took)), clue, role, top, costs.LEFT_FACE_DOWN)
    if clue.visits > 1 and _left(hyp, role) > 2:  # and did so twice
        hurried = hyp.plus(_hurry(time - 2 * (TURNING * clue.face_down + TAKING)))
        yield lift_off(lift_off(hurried, clue, role, top, costs.LEFT_FACE_DOWN), clue, role, top, costs.LEFT_FACE_DOWN)


def _turned(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown, extra: float) -> Hypothesis:
    hyp = hyp.plus(costs.SLOW_TURN * min(1.5, max(0.0, extra - 1.3)))  # for time that is left unexplained
    for lift in hyp.lifted(role)[-1:]:
        same_again = lift.card == shown and (lift.returning or extra < -0.2)
        return hyp.swapped(lift, lift._replace(shown=shown)).plus(costs.ANY_VALUE * same_again)
    played = next((entry.move for entry in islice(hyp.moves(), 2) if source_of(entry.move) == role), None)
    same_again = played is not None and played.card == shown and clue.spare < ONE_TOUCH  # like a take-back
    return hyp.adjusted(role.patch(top=card_of(shown)), clue, costs.ANY_VALUE * same_again)


def _taken(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown, time: float) -> Ways:
    turning, left = TURNING * clue.face_down, _left(hyp, role)
    extra = time - turning * (2 if is_face(shown) else 1) - TAKING
    if not is_face(hyp.top(role)):
        yield lift_off(hyp.plus(0 if shown is None and left == 1 else _hurry(extra)), clue, role, shown)
        return
    unturned = shown == WILD and extra < -1.5 * turning < 0  # with no time to turn it, it is a back
    yield lift_off(hyp.plus(costs.HURRIED * unturned), clue, role, shown)
    if left > 1:  # there may have been time to turn the next card and take it too
        yield lift_off(lift_off(hyp.plus(_hurry(extra - TAKING)), clue, role, "back"), clue, role, shown)


def _miscounted(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    if shown is not None:
        if is_face(shown) and not hyp.latest():  # people are still squaring up the deal
            hyp = hyp.unsure_of(role).plus(costs.DEAL_SQUARED)
        patch = role.patch(count=max(1, hyp.state.stocks[role.seat].left), top=card_of(shown))
        hyp = hyp if role in hyp.uncertain else hyp.doubting(costs.COUNT_GUESSED, role.seat)
        yield from as_it_lies(hyp, clue, beam, role, patch)
    elif _left(hyp, role) > 0:
        if not is_face(hyp.top(role)) and not hyp.lifted(role):
            yield recounted(hyp, clue, role, 0).plus(costs.GONE_UNSEEN)
        yield slid(hyp, clue, role)


def with_each_stock(hyp: Hypothesis, clue: Clue) -> Ways:
    """As it is, and with this pile and a seat's stock in each other's place, where that has been in doubt."""
    role, former = hyp.roles.get(clue.pile), hyp.slid.get(clue.pile)
    if former and role != former and clue.shown == "back" and hyp.state.stocks[former.seat].left:
        yield _never_moved(hyp, clue, former)
        hyp = hyp.plus(costs.SLID)
    if not role or role.seat not in hyp.guessed or hyp.lifts:
        yield hyp
        return
    yield (hyp := replace(hyp, guessed=hyp.guessed - {role.seat}) if clue.shown == "back" else hyp)
    stock, here = Role(role.seat, STOCK), hyp.pile_of(Role(role.seat, STOCK))
    for there, other in hyp.roles.items() if here and is_face(hyp.top(stock)) else ():
        if here and other.seat == role.seat and other != stock and role in (stock, other) and is_face(hyp.top(other)):
            patch = stock.patch(top=card_of(hyp.top(other))) | other.patch(top=card_of(hyp.top(stock)))
            yield hyp.placed(here, other).placed(there, stock).adjusted(patch, clue, costs.STOCK_ELSEWHERE)


def _never_moved(hyp: Hypothesis, clue: Clue, stock: Role) -> Hypothesis:
    """A back where the stock used to be: what we took for it since is a discard pile."""
    seat, role, elsewhere = stock.seat, hyp.roles.get(clue.pile), hyp.pile_of(stock)
    free = (Role(seat, discard(n)) for n in range(PILES) if not hyp.state.discard_pile(seat, n))
    other, patch = role if role and role.seat == seat else next(free, None), stock.patch(top=card_of(clue.before))
    found = hyp.placed(clue.pile, stock).owing(stock, None)
    if elsewhere and other:
        found = found.placed(elsewhere, other).doubting(costs.COUNT_GUESSED, seat)
        patch |= other.patch(cards=[card_of(hyp.top(stock))])
    lifts = tuple(lift for lift in hyp.lifts if lift.role not in (stock, other))
    return replace(found, lifts=lifts).adjusted(patch, clue)
