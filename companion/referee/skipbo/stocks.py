"""Accounts of a change at a stock. These decide the score."""

from collections.abc import Iterator

from companion.games.core import WILD, Json
from companion.games.skipbo import PILES, STOCK, discard
from companion.language import phrase
from companion.referee.skipbo import costs
from companion.referee.skipbo.moves import TAKING, TURNING
from companion.referee.skipbo.piles import Piles, Shown
from companion.referee.skipbo.story import UNREAD, Role, Story, card_of, is_face, new_top


def _hurry(extra: float) -> float:
    """The cost of one more card leaving a stock, given the time that would be left over."""
    return min(costs.PACKET, max(1.5, 2.5 - 4 * extra))


def _dawdle(extra: float) -> float:
    """The cost of leaving this much of a hand's time at a stock unexplained."""
    return min(3.0, max(0.0, 2 * (extra - 1.3)))


class Stocks(Piles):
    def _stock_guesses(self, story: Story) -> Iterator[Story]:
        role, former = story.roles.get(self.spot), story.slid.get(self.spot)
        if former and role != former and self.clue.shown == "back" and story.state.stocks[former.seat].left:
            yield self._stock_found(story, former)
            story = story.plus(costs.SLID)
        if not role or role.seat not in story.guessed or story.lifts:
            yield story
            return
        sure = story._replace(guessed=story.guessed - {role.seat}) if self.clue.shown == "back" else story
        yield sure
        stock = Role(role.seat, STOCK)
        for pile in [held for held in story.roles.values() if held.seat == role.seat and held != stock]:
            here, there = story.spot_of(stock), story.spot_of(pile)
            if role in (stock, pile) and here and there and is_face(story.top(pile)) and is_face(story.top(stock)):
                patch = {
                    "stocks": [{"seat": role.seat, "top": card_of(story.top(pile))}],
                    "discards": [{"seat": role.seat, "pile": pile.place.pile + 1, "top": card_of(story.top(stock))}],
                }
                yield sure.placed(here, pile).placed(there, stock).adjusted(patch, self.clue, costs.STOCK_ELSEWHERE)

    def _stock_found(self, story: Story, stock: Role) -> Story:
        """A back where the stock used to be: it never moved, and what we took for it is a discard pile."""
        seat, role, elsewhere = stock.seat, story.roles.get(self.spot), story.spot_of(stock)
        patch: Json = {"stocks": [{"seat": seat, "top": card_of(self.clue.before)}]}
        free = (Role(seat, discard(n)) for n in range(PILES) if not story.state.discard_pile(seat, n))
        pile = role if role and role.seat == seat else next(free, None)
        found = story.placed(self.spot, stock).owing(stock, None)
        if elsewhere and pile:
            patch["discards"] = [{"seat": seat, "pile": pile.place.pile + 1, "cards": [card_of(story.top(stock))]}]
            found = found.placed(elsewhere, pile).doubting(seat)
        lifts = tuple(lift for lift in story.lifts if lift.role not in (stock, pile))
        return found._replace(lifts=lifts).adjusted(patch, self.clue)

    def _stock(self, story: Story, role: Role, shown: Shown, time: float) -> Iterator[Story]:
        """`time` is how long fingers were there, beyond what the story has accounted for."""
        turning = TURNING * self.clue.face_down
        top, seat = story.top(role), role.seat
        lifted = [lift for lift in story.lifts if lift.role == role]
        left = story.state.stocks[seat].left - len(lifted)
        untaken = self.clue.built == () and (self.clue.visits or shown == top or (shown and not is_face(top)))
        if self.clue.hazy and (self.clue.moved or shown != top) and left > 0 and not untaken:
            # Any number of cards may have gone while we could not see. One is the best guess.
            count = max(1, left - (shown != top and is_face(top))) if shown else 0
            patch: Json = {"stocks": [{"seat": seat, "count": count, "top": card_of(shown)}]}
            note = phrase(f"I could not see for a while; I take that stock to hold {count:d}.")
            last_built = is_face(top) and shown != top and not lifted and self.clue.built == (top,)  # so none followed
            last_built &= not self.clue.visits or (self.clue.face_down and is_face(shown) and time < 2 * TURNING)
            yield from self._as_it_lies(story if last_built else story.doubting(seat), role, patch, note)
            return
        yield from self._put_back(story, role, shown)
        if shown == top:
            if top == "back" and self.clue.handled:  # nobody handles a face-down stock for long but to turn it over
                took = min(1.0, max(0.0, time - TAKING))
                yield story.plus(costs.LEFT_FACE_DOWN * took)
                yield self._lift(story, role, shown, costs.SOURCE_UNSEEN * (1 - took), costs.LEFT_FACE_DOWN)
                if self.clue.visits > 1 and left > 2:  # and did so twice
                    first = self._lift(story, role, shown, _hurry(time - 2 * (turning + TAKING)), costs.LEFT_FACE_DOWN)
                    yield self._lift(first, role, shown, 0, costs.LEFT_FACE_DOWN)
                return
            yield story.plus(1.4 * self.idle if top else 0)
            if top and self.clue.handled:  # its twin may lie below it
                yield self._lift(story, role, shown, self.twin, costs.TIDIED + 0.7)
            return
        if top in ("back", UNREAD) and is_face(shown):  # turned over
            turning_only = story.plus(_dawdle(time - turning))
            if lifted:
                turned, hasty = lifted[-1]._replace(shown=shown), time < turning - 0.2
                lifts = tuple(turned if lift is lifted[-1] else lift for lift in story.lifts)
                yield turning_only._replace(lifts=lifts).plus(
                    costs.COINCIDENCE * (turned.card == shown and (turned.doubt == costs.LOST or hasty))
                )
            else:
                yield turning_only.adjusted(new_top(role, card_of(shown)), self.clue)
        if top is not None:
            extra = time - turning * (2 if is_face(shown) else 1) - TAKING
            cost = 0 if is_face(top) or (shown is None and left == 1) else _hurry(extra)
            if is_face(top) and shown == WILD and extra < -1.5 * turning < 0:  # with no time to turn it, it is a back
                cost = costs.QUICK_HAND
            yield self._lift(story, role, shown, cost)
        if is_face(top) and left > 1:  # there may have been time to turn the next card and take it too
            extra = time - turning * (2 if is_face(shown) else 1) - 2 * TAKING
            yield self._lift(self._lift(story, role, "back", _hurry(extra)), role, shown)
        if shown is None and left > 0:
            if not is_face(top) and not lifted:
                note = phrase("That stock ran out sooner than I had counted.")
                yield self.run_out(story, seat).adjusted(
                    {"stocks": [{"seat": seat, "count": 0}]}, self.clue, costs.FOUL, note
                )
            yield self._slid(story, role)
        elif shown is not None:
            patch = {"stocks": [{"seat": seat, "count": max(1, story.state.stocks[seat].left), "top": card_of(shown)}]}
            settling = is_face(shown) and not story.latest_move()  # people are still squaring up the deal
            story = story._replace(hazy=story.hazy | {role}).plus(costs.BRUSHED) if settling else story
            yield from self._as_it_lies(story if role in story.hazy else story.doubting(seat), role, patch, "")
