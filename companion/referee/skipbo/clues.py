"""Turns changes into clues: adds whose part of the table it is, whose arm, and what else was hidden."""

from collections import deque
from itertools import pairwise
from statistics import median

from companion.games.core import WILD
from companion.referee.skipbo import costs
from companion.referee.skipbo.haze import Haze
from companion.referee.skipbo.story import Clue
from companion.referee.skipbo.visits import Visits
from companion.referee.skipbo.zones import CENTRE, Zones
from companion.referee.spots import Change, Spots
from companion.sightings import Look

USUAL_TOUCH_SECONDS = 0.35  # to lay one card, until this table has shown its own pace
NEXT_CARD_SECONDS = 0.55  # for each further card under the same hand
CARRIED_SECONDS = 5.0  # a pile that a hand came to this lately may have yet to show its card
PASSING_SECONDS = 0.9  # of touch that hands on their way elsewhere may add
READ_SECONDS = 0.7  # a pile that comes clear is read by then
RETURN_SECONDS = 0.7  # a hand that was away this long may have fetched another card
LONG_SECONDS = 2.0
SHOWING_SECONDS = 6.0  # from the start of a pile until it shows


def _doubt(change: Change) -> float:
    """The cost of disbelieving a change. One reading is enough only if the reader was all but certain."""
    if change.confirmed or change.shown is None:
        return 2 + 9 * change.confidence
    return 1 + 5 * change.confidence + 2.5 * change.confidence**20


class Clues:
    def __init__(self, spots: Spots, zones: Zones, full: int) -> None:
        self.spots, self.zones, self._full = spots, zones, full
        self.haze, self._visits = Haze(spots, zones, full), Visits(spots, zones)
        self._serial = 0
        self._touches = deque([USUAL_TOUCH_SECONDS] * 2, maxlen=21)
        self._cleared_at = -CARRIED_SECONDS
        self._hidden: dict[int, tuple[float, float]] = {}  # from when until when a spot was covered
        self._doubts: dict[int, float] = {}  # the cost of disbelieving what each spot shows
        self._turned: set[int] = set()  # spots that have shown a back

    def see(self, look: Look) -> None:
        self._hidden = {spot: span for spot, span in self._hidden.items() if look.t - span[1] < READ_SECONDS}
        self._hidden |= {spot: (self._hidden.get(spot, (look.t,))[0], look.t) for spot in self.spots.covered}
        self.haze.see(look, self._hidden)
        self._visits.see(look)

    def _covered(self) -> frozenset[int]:
        """With the spots that were covered for long, and have had no time yet to show what happened there."""
        return self.spots.covered | {spot for spot, (start, end) in self._hidden.items() if end - start > LONG_SECONDS}

    def _around(self, when: float, busy: frozenset[int]) -> Clue:
        """What was known of the rest of the table."""
        self._serial += 1
        return Clue(
            serial=self._serial,
            when=when,
            busy=busy,
            trails=self._visits.followed,
            touched=self._visits.touched(when) if self._visits.followed else busy,
            withdrawn=self._visits.withdrawn(),
            visited=self._visits.unseen(when),
        )

    def lull(self, t: float) -> Clue:
        origins = self._visits.origins(self._visits.at_piles_since(t - CARRIED_SECONDS))
        return self._around(t, self._covered())._replace(came_from=origins, hazy=self.haze.lingers(t))

    def about(self, change: Change) -> Clue:
        spot, when = change.spot, change.t if change.touched_at is None else change.touched_at
        since = change.t - SHOWING_SECONDS if change.before is None else 0.0
        seen = self._hidden.get(spot.number, (since,))[0] - READ_SECONDS
        visits = self._visits.to(spot, seen, when) if change.touch else []
        stayed = sum(visit.end - visit.start for visit in visits)
        returns = sum(later.start - earlier.end > RETURN_SECONDS for earlier, later in pairwise(visits))
        arm = change.arm
        if visits and visits[-1].end < when - 0.5 and change.touch < stayed + PASSING_SECONDS * len(visits):
            when, arm = visits[-1].end, None  # since then fingers have only passed over it, and the arm is theirs
        self._visits.account_for(spot, visits, when)
        zones, rested = self.zones.costs(spot), change.touch >= 0.55 * median(self._touches)
        if not rested:  # then no fingers laid it, and it may be in someone's hand
            zones = {zone: cost + self.zones.behind_row(zone, spot.base) for zone, cost in zones.items()}
        if change.before is None and spot.face_up:
            self.zones.learn(spot)
        if change.before == "back" or (change.shown == "back" and change.confirmed):
            self._turned.add(spot.number)
        self._hidden.pop(spot.number, None)
        if change.before in (self._full, WILD) and not spot.face_up and min(zones, key=zones.__getitem__) == CENTRE:
            self._cleared_at = when
        doubt, misread = _doubt(change), self._doubts.get(spot.number, costs.LOST)
        self._doubts[spot.number] = doubt + misread * (change.shown == change.before)
        around = self._around(when, self._covered() | self.spots.voting)
        clue = around._replace(
            touched=around.touched - {spot.number},
            spot=spot.number,
            shown=change.shown,
            before=change.before,
            or_else=change.or_else,
            doubt=doubt,
            misread=misread,
            confirmed=change.confirmed,
            moved=change.moved,
            handled=change.touched_at is not None,
            rested=rested,
            spare=max(returns, (change.touch - median(self._touches)) / NEXT_CARD_SECONDS),
            zones=zones,
            along={zone: self.zones.along(zone, spot.base) for zone in zones},
            arms=self._visits.arm_costs(spot.at, arm, visits),
            came_from=self._visits.origins(visits),
            face_down=spot.number in self._turned,
            visits=len(visits),
            began=visits[0].start if visits else 0.0,
            cleared=when - self._cleared_at < CARRIED_SECONDS,
        )
        if change.touch and spot.face_up and change.before not in (change.shown, "back"):
            self._touches.append(change.touch)
        return self.haze.marked(clue, change)
