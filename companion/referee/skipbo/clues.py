"""Turns changes into clues: adds whose part of the table it is, whose arm, and what else was hidden."""

from collections import deque
from itertools import pairwise
from statistics import median

from companion.games.core import WILD
from companion.games.skipbo.table import HIGHEST
from companion.referee.skipbo import costs
from companion.referee.skipbo.story import Clue
from companion.referee.skipbo.trails import Stop, Trails
from companion.referee.skipbo.zones import CENTRE, Zones
from companion.referee.spots import Change, Spot, Spots
from companion.sightings import Look, Point, Value

USUAL_TOUCH_SECONDS = 0.35  # to lay one card, until this table has shown its own pace
NEXT_CARD_SECONDS = 0.55  # for each further card under the same hand
HAZE_SECONDS = 2.5  # after the lens clears, changes are old news
VISITS_SECONDS = 12.0  # older stops at a pile have nothing to do with its change
CARRIED_SECONDS = 5.0  # a pile that a hand came to this lately may have yet to show its card
PASSING_SECONDS = 0.9  # of touch that hands on their way elsewhere may add
VISITED_SECONDS = 10.0
READ_SECONDS = 0.7  # a pile that comes clear is read by then
RETURN_SECONDS = 0.7  # a hand that was away this long may have fetched another card
LONG_SECONDS = 2.0
IDLE_SECONDS = 1.0  # a hand that stays this long is resting, not discarding
RECENT_CHANGES = 12
TRAIL_WIDTHS = 1.5  # a shorter way in shows no direction
TRAIL_TRUST = 0.8  # of that in an arm that was made out


def _doubt(change: Change) -> float:
    """The cost of disbelieving a change. One reading is enough only if the reader was all but certain."""
    if change.confirmed or change.shown is None:
        return 2 + 9 * change.confidence
    return 1 + 5 * change.confidence + 2.5 * change.confidence**20


class Clues:
    def __init__(self, spots: Spots, zones: Zones) -> None:
        self.spots, self.zones = spots, zones
        self._serial = 0
        self._touches = deque([USUAL_TOUCH_SECONDS] * 2, maxlen=21)
        self._blind_at, self._cleared_at = -HAZE_SECONDS, -CARRIED_SECONDS
        self._hidden: dict[int, tuple[float, float]] = {}  # from when until when a spot was covered
        self._at_bare: list[tuple[Stop, int]] = []  # with the seat that could start a pile there
        self._at_piles: deque[tuple[Stop, Spot]] = deque(maxlen=2 * RECENT_CHANGES)
        self._stale: set[int] = set()  # spots not seen since the lens cleared
        self._sighted: dict[int, float] = {}
        self._doubts: dict[int, float] = {}  # the cost of disbelieving what each spot shows
        self._trails = Trails(spots)
        self._changes: deque[tuple[int, float, list[Stop]]] = deque(maxlen=RECENT_CHANGES)
        self._turned: set[int] = set()  # spots that have shown a back

    def see(self, look: Look) -> None:
        self._hidden = {spot: span for spot, span in self._hidden.items() if look.t - span[1] < READ_SECONDS}
        self._hidden |= {spot: (self._hidden.get(spot, (look.t,))[0], look.t) for spot in self.spots.covered}
        if look.blind:
            self._blind_at, self._stale = look.t, {spot.number for spot in self.spots.all if spot.shown}
        elif self._stale and look.t - self._blind_at > HAZE_SECONDS:
            self._stale &= self._hidden.keys() | self.spots.voting
        for stop in self._trails.see(look):
            bare = all(abs(spot.at - stop.at) > 0.9 for spot in self.spots.all if spot.shown)
            if bare and (seat := self.zones.row_at(stop.at)) is not None:
                self._at_bare.append((stop, seat))
            elif spot := self.spots.nearest(stop.at):
                self._at_piles.append((stop, spot))

    def _covered(self) -> frozenset[int]:
        """With the spots that were covered for long, and have had no time yet to show what happened there."""
        return self.spots.covered | {spot for spot, (start, end) in self._hidden.items() if end - start > LONG_SECONDS}

    def _is_hazy(self, change: Change, when: float) -> bool:
        return when - self._blind_at < HAZE_SECONDS and (change.touched_at is None or when < self._blind_at + 0.3)

    def _built_unseen(self) -> tuple[Value | None, ...] | None:
        centre = [spot for spot in self.spots.all if self.zones.zone_of(spot) == CENTRE]
        if any(spot.number in self.spots.covered or spot.votes for spot in centre):
            return None
        return tuple(spot.shown for spot in centre if spot.since >= self._blind_at)

    def lull(self, t: float) -> Clue:
        self._serial += 1
        landings = [
            stop for stop in self._trails.stops if stop.end > t - CARRIED_SECONDS and self.spots.nearest(stop.at)
        ]
        hazy = t - self._blind_at < 2 * HAZE_SECONDS
        busy = self._covered()
        return Clue(
            serial=self._serial,
            when=t,
            busy=busy,
            touched=self._touched(busy, t),
            came_from=self._origins(landings),
            withdrawn=self._withdrawn(),
            hazy=hazy,
        )

    def _touched(self, busy: frozenset[int], when: float) -> frozenset[int]:
        """An arm hides many piles, but changes only those where it stops. With no trails, any of them may have."""
        return frozenset(spot.number for _, spot in self._unread(when)) if self._trails.stops else busy

    def _unread(self, when: float) -> list[tuple[Stop, Spot]]:
        """The stops at piles that had not been read since, at that time."""
        return [(stop, spot) for stop, spot in self._at_piles if stop.start < when < stop.read]

    def _withdrawn(self) -> frozenset[tuple[int, float]]:
        return frozenset((spot, when) for spot, when, visits in self._changes if all(visit.last for visit in visits))

    def _unread_visits(self, when: float) -> dict[int, float]:
        """By seat, the last stop at a bare place in its row, or at a pile there that has not been read since."""
        stops = [*self._at_bare, *((stop, self.zones.zone_of(spot)) for stop, spot in self._unread(when))]
        visited: dict[int, float] = {}
        for stop, seat in stops:
            if seat is not None and when - VISITED_SECONDS < stop.start < when and stop.end - stop.start < IDLE_SECONDS:
                visited[seat] = max(stop.end, visited.get(seat, 0))
        return visited

    def _origins(self, stops: list[Stop]) -> tuple[int, ...]:
        sources = (self.spots.nearest(stop.origin) for stop in stops if stop.origin is not None)
        return tuple(source.number for source in sources if source)

    def _arms(self, at: complex, arm: Point | None, visits: list[Stop]) -> tuple[float, ...]:
        """If the arm was not made out, the way that its fingertips came in is a weaker sign of whose it is."""
        if arm is None and visits and abs((entry := visits[-1].entry) - at) > TRAIL_WIDTHS:
            return tuple(TRAIL_TRUST * cost for cost in self.zones.arm_costs(at, (entry.real, entry.imag)))
        return self.zones.arm_costs(at, arm)

    def about(self, change: Change) -> Clue:
        spot, when = change.spot, change.t if change.touched_at is None else change.touched_at
        since = max(self._sighted.get(spot.number, 0), when - VISITS_SECONDS)
        visits = self._trails.visits(spot, since) if change.touch else []
        stayed = sum(visit.end - visit.start for visit in visits)
        returns = sum(later.start - earlier.end > RETURN_SECONDS for earlier, later in pairwise(visits))
        arm = change.arm
        if visits and visits[-1].end < when - 0.5 and change.touch < stayed + PASSING_SECONDS * len(visits):
            when, arm = visits[-1].end, None  # since then fingers have only passed over it, and the arm is theirs
        for stop, held in self._at_piles:
            stop.read = min(stop.read, when) if held is spot else stop.read
        self._sighted[spot.number] = max(when, change.t - 0.1)
        zones, rested = self.zones.costs(spot), change.touch >= 0.55 * median(self._touches)
        if not rested:  # then no fingers laid it, and it may be in someone's hand
            zones = {zone: cost + self.zones.behind_row(zone, spot.base) for zone, cost in zones.items()}
        likeliest = min(zones, key=zones.__getitem__)
        if change.before is None and spot.face_up:
            self.zones.learn(spot)
            self._at_bare = [(stop, seat) for stop, seat in self._at_bare[-RECENT_CHANGES:] if seat != likeliest]
        if change.before == "back" or (change.shown == "back" and change.confirmed):
            self._turned.add(spot.number)
        stale = spot.number in self._stale or (change.before is None and self._is_hazy(change, when))
        self._stale.discard(spot.number)
        self._hidden.pop(spot.number, None)
        if change.before in (HIGHEST, WILD) and not spot.face_up and likeliest == CENTRE:
            self._cleared_at = when
        doubt, misread = _doubt(change), self._doubts.get(spot.number, costs.LOST)
        self._doubts[spot.number] = doubt + misread * (change.shown == change.before)
        self._serial += 1
        busy = self._covered() | self.spots.voting
        clue = Clue(
            serial=self._serial,
            when=when,
            spot=spot.number,
            shown=change.shown,
            before=change.before,
            or_else=change.or_else,
            doubt=doubt,
            misread=misread,
            moved=change.moved,
            handled=change.touched_at is not None,
            rested=rested,
            spare=max(returns, (change.touch - median(self._touches)) / NEXT_CARD_SECONDS),
            zones=zones,
            along={zone: self.zones.along(zone, spot.base) for zone in zones},
            arms=self._arms(spot.at, arm, visits),
            busy=busy,
            touched=self._touched(busy, when) - {spot.number},
            came_from=self._origins(visits),
            face_down=spot.number in self._turned,
            trails=bool(self._trails.stops),
            visits=len(visits),
            withdrawn=self._withdrawn(),
            visited=self._unread_visits(when),
            cleared=when - self._cleared_at < CARRIED_SECONDS,
            hazy=stale,
            built=self._built_unseen() if stale else None,
        )
        if visits:
            self._changes.append((spot.number, when, visits))
        if change.touch and spot.face_up and change.before not in (change.shown, "back"):
            self._touches.append(change.touch)
        return clue
