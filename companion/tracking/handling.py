"""How a pile of cards was handled when it changed: by which hand, when, and for how many cards' time."""

from collections import deque
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from companion.tracking.hands import Stop
from companion.tracking.piles import Change, Pile, Piles
from companion.tracking.visits import Visits

USUAL_TOUCH_SECONDS = 0.35  # to lay one card, until this table has shown its own pace
NEXT_CARD_SECONDS = 0.55  # for each further card under the same hand
PASSING_SECONDS = 0.9  # of touch that hands on their way elsewhere may add
READ_SECONDS = 0.7  # a pile that comes clear is read by then
RETURN_SECONDS = 0.7  # a hand that was away this long may have fetched another card
LONG_SECONDS = 2.0  # a pile that was covered this long may hide anything
SHOWING_SECONDS = 6.0  # from the start of a pile until it shows


class Handling(NamedTuple):
    when: float  # the hand left
    arm: complex | None
    stops: list[Stop]
    rested: bool  # for long enough to lay or take a card
    lingered: bool  # and nearly for two
    spare: float  # how many more cards there was time to lay

    @property
    def arms(self) -> list[complex | None]:
        """Of several that stopped there, any may have made the change."""
        return [self.arm, *(stop.arm for stop in self.stops if stop.arm and self.arm)]


class Handlings:
    def __init__(self, piles: Piles, visits: Visits) -> None:
        self.turned: set[Pile] = set()  # they have shown a back, so their cards need turning
        self._open: set[Pile] = set()  # a brief touch has uncovered one face under another
        self._piles, self._visits = piles, visits
        self._touches = deque([USUAL_TOUCH_SECONDS] * 2, maxlen=21)
        self._counted: dict[Pile, float] = {}

    def lies_face_up(self, pile: Pile) -> bool:
        return pile in self._open and pile not in self.turned

    def hidden(self, t: float) -> list[Pile]:
        """The piles that are covered, or were so for long and have had no time yet to show."""
        lately = (pile for pile in self._piles.all if self._was_covered(pile, t))
        return [*self._piles.covered, *(pile for pile in lately if pile.covered[1] - pile.covered[0] > LONG_SECONDS)]

    def of(self, change: Change, t: float, may_be_a_run: bool) -> Handling:
        """Ask once for each change."""
        pile, usual = change.pile, median(self._touches)
        when, arm, stops = self._hand(change, t)
        # A tidied pile may be read under the fingers, and those are often placed just beside a pile.
        stayed = [stop.end - stop.start for stop in stops if change.moved and change.shown == change.before]
        held = max(change.touch, self._visits.lingered(pile, when) * may_be_a_run, *stayed)
        returns = sum(later.start - earlier.end > RETURN_SECONDS for earlier, later in pairwise(stops))
        self._counted[pile] = t
        if change.before == "back" or (change.shown == "back" and change.confirmed):
            self.turned.add(pile)
        if change.touch and pile.face_up and change.before not in (change.shown, "back"):
            self._open |= {pile} if change.before and change.touch < 2 * usual else set()
            self._touches.append(change.touch)
        rested, lingered = change.touch >= 0.55 * usual, change.touch > usual + NEXT_CARD_SECONDS / 2
        return Handling(when, arm, stops, rested, lingered, max(returns, (held - usual) / NEXT_CARD_SECONDS))

    def _was_covered(self, pile: Pile, t: float) -> bool:
        return max(t - READ_SECONDS, self._counted.get(pile, 0)) < pile.covered[1]

    def _hand(self, change: Change, t: float) -> tuple[float, complex | None, list[Stop]]:
        pile, arm = change.pile, change.arm if change.touch or change.t - change.when < LONG_SECONDS else None
        when = change.when if change.touch else change.t  # fingers that only passed may have done so earlier
        since = when - SHOWING_SECONDS if change.before is None else 0.0
        covered = pile.covered[0] if self._was_covered(pile, t) else since  # unless it showed too briefly to be read
        tries = (self._visits.to(change, start - READ_SECONDS, when) for start in (covered, since))
        stops = next(filter(None, tries), []) if change.touched_at is not None else []
        stayed = sum(stop.end - stop.start + PASSING_SECONDS for stop in stops)
        if stops and stops[-1].end < when - 0.5 and change.touch < stayed:
            when, arm = stops[-1].end, None  # since then fingers have only passed over it, and the arm is theirs
        self._visits.account_for(change, stops, when)
        return when, stops[-1].arm if stops and arm is None else arm, stops
