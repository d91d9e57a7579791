"""Turns changes into clues: adds whose part of the table it is, whose arm, and what else was hidden."""

from collections import deque
from statistics import median

from companion.referee.skipbo.story import Clue
from companion.referee.skipbo.trails import Stop, Trails
from companion.referee.skipbo.zones import Zones
from companion.referee.spots import Change, Spots
from companion.sightings import Look

USUAL_TOUCH_SECONDS = 0.35  # to lay one card, until this table has shown its own pace
NEXT_CARD_SECONDS = 0.55  # for each further card under the same hand
HAZE_SECONDS = 2.5  # after the lens clears, changes are old news
VISITS_SECONDS = 12.0  # older stops at a pile have nothing to do with its change
CARRIED_SECONDS = 5.0  # a pile that a hand came to this lately may have yet to show its card
PASSING_SECONDS = 0.9  # of touch that hands on their way elsewhere may add
VISITED_SECONDS = 10.0


class Clues:
    def __init__(self, spots: Spots, zones: Zones) -> None:
        self.spots, self.zones = spots, zones
        self._serial = 0
        self._touches = deque([USUAL_TOUCH_SECONDS] * 2, maxlen=21)
        self._blind_at = -HAZE_SECONDS
        self._visited: dict[int, float] = {}
        self._stale: set[int] = set()  # spots not seen since the lens cleared
        self._sighted: dict[int, float] = {}
        self._trails = Trails()
        self._turned: set[int] = set()  # spots that have shown a back

    def see(self, look: Look) -> None:
        if look.blind:
            self._blind_at, self._stale = look.t, {spot.number for spot in self.spots.all if spot.shown}
        elif self._stale and look.t - self._blind_at > HAZE_SECONDS:
            self._stale &= self.spots.covered | self.spots.voting
        for stop in self._trails.see(look):
            seat = self.zones.row_at(stop.at)
            if seat is not None and all(abs(spot.at - stop.at) > 0.9 for spot in self.spots.all if spot.shown):
                self._visited[seat] = look.t

    def _is_hazy(self, change: Change, when: float) -> bool:
        return when - self._blind_at < HAZE_SECONDS and (change.touched_at is None or when < self._blind_at + 0.3)

    def lull(self, t: float) -> Clue:
        self._serial += 1
        landings = [
            stop for stop in self._trails.stops if stop.end > t - CARRIED_SECONDS and self.spots.nearest(stop.at)
        ]
        hazy = t - self._blind_at < 2 * HAZE_SECONDS
        return Clue(self._serial, t, busy=self.spots.covered, came_from=self._origins(landings), hazy=hazy)

    def _origins(self, stops: list[Stop]) -> tuple[int, ...]:
        sources = (self.spots.nearest(stop.origin) for stop in stops if stop.origin is not None)
        return tuple(source.number for source in sources if source)

    def about(self, change: Change) -> Clue:
        spot, when = change.spot, change.t if change.touched_at is None else change.touched_at
        since = max(self._sighted.get(spot.number, 0), when - VISITS_SECONDS)
        visits = self._trails.visits(spot, since) if change.touch else []
        stayed = sum(visit.end - visit.start for visit in visits)
        if (
            visits and visits[-1].end < when - 0.5 and change.touch < stayed + PASSING_SECONDS
        ):  # since then, fingers have only passed over it
            when = visits[-1].end
        self._sighted[spot.number] = max(when, change.t - 0.1)
        zones = self.zones.costs(spot)
        if change.before is None and spot.face_up:
            self.zones.learn(spot)
            self._visited.pop(min(zones, key=zones.__getitem__), None)
        if change.before == "back" or (change.shown == "back" and change.confirmed):
            self._turned.add(spot.number)
        stale = spot.number in self._stale or (change.before is None and self._is_hazy(change, when))
        self._stale.discard(spot.number)
        self._serial += 1
        clue = Clue(
            serial=self._serial,
            when=when,
            spot=spot.number,
            shown=change.shown,
            before=change.before,
            doubt=2 + 9 * change.confidence if change.confirmed or change.shown is None else 1 + 5 * change.confidence,
            moved=change.moved,
            handled=change.touched_at is not None,
            rested=change.touch >= 0.55 * median(self._touches),
            spare=max(0, change.touch - median(self._touches)) / NEXT_CARD_SECONDS,
            zones=zones,
            along={zone: self.zones.along(zone, spot.base) for zone in zones},
            arms=self.zones.arm_costs(spot.at, change.arm),
            busy=self.spots.covered | self.spots.voting,
            came_from=self._origins(visits),
            face_down=spot.number in self._turned,
            visited=frozenset(seat for seat, t in self._visited.items() if when - t < VISITED_SECONDS),
            hazy=stale,
        )
        if change.touch and spot.face_up and change.before not in (change.shown, "back"):
            self._touches.append(change.touch)
        return clue
