"""What the fingertips' stops say about piles: which were touched, from where, and by whose arm."""

from collections import deque

from companion.referee.skipbo.trails import Stop, Trails
from companion.referee.skipbo.zones import CENTRE, Zones
from companion.referee.spots import Spot, Spots
from companion.sightings import Look, Point

VISITS_SECONDS = 16.0  # older stops at a pile have nothing to do with its change
UNSEEN_SECONDS = 10.0  # a card that a hand left has shown by then
IDLE_SECONDS = 1.0  # a hand that stays this long is resting, not laying a card
BARE_WIDTHS = 0.9
FINGER_REACH = 1.4  # times a pile's own outline: fingertips are placed less exactly than cards
RECENT = 24
TRAIL_WIDTHS = 1.5  # a shorter way in shows no direction
TRAIL_TRUST = 0.8  # of that in an arm that was made out


class Visits:
    def __init__(self, spots: Spots, zones: Zones) -> None:
        self._spots, self._zones, self._trails = spots, zones, Trails(spots)
        self._at_bare: deque[tuple[Stop, int]] = deque(maxlen=RECENT)  # with the zone where that could start a pile
        self._at_piles: deque[tuple[Stop, Spot]] = deque(maxlen=RECENT)
        self._changes: deque[tuple[int, float, list[Stop]]] = deque(maxlen=RECENT)
        self._sighted: dict[int, float] = {}

    @property
    def followed(self) -> bool:
        """Whether there are trails to go by. If not, a missing stop proves nothing."""
        return bool(self._trails.stops)

    def see(self, look: Look) -> None:
        for stop in self._trails.see(look):
            bare = all(abs(spot.at - stop.at) > BARE_WIDTHS for spot in self._spots.all if spot.shown)
            if bare and (zone := self._zones.room_at(stop.at)) is not None:
                self._at_bare.append((stop, zone))
            if spot := self._pile_at(stop.at):
                self._at_piles.append((stop, spot))

    def _pile_at(self, point: complex) -> Spot | None:
        return self._spots.nearest(point, FINGER_REACH)

    def to(self, spot: Spot, seen: float, when: float) -> list[Stop]:
        """The stops at a pile since its last change, or since it was last `seen` unchanged, in order."""
        since = max(self._sighted.get(spot.number, 0), seen, when - VISITS_SECONDS)
        stops = (stop for stop in self._trails.stops if since < stop.end and stop.start <= when < stop.read)
        return [stop for stop in stops if spot.distance(stop.at) < 1 or self._pile_at(stop.at) is spot]

    def account_for(self, spot: Spot, visits: list[Stop], when: float) -> None:
        """A change shows what hands had done at its spot."""
        self._sighted[spot.number] = when
        for stop in [*visits, *(stop for stop, held in self._at_piles if held is spot and stop.start <= when)]:
            stop.read = min(stop.read, when)
        if visits:
            self._changes.append((spot.number, when, visits))

    def touched(self, when: float) -> frozenset[int]:
        """The spots where a hand had stopped since their last reading, at that time."""
        return frozenset(spot.number for stop, spot in self._at_piles if stop.start < when < stop.read)

    def unseen(self, when: float) -> dict[int, float]:
        """By zone, when a hand last stopped where it may have left a card that has not shown yet."""
        at_piles = ((stop, self._zones.zone_of(spot)) for stop, spot in self._at_piles if when < stop.read)
        latest: dict[int, float] = {}
        for stop, zone in [*self._at_bare, *(visit for visit in at_piles if visit[1] != CENTRE)]:
            recent = when - UNSEEN_SECONDS < stop.start < when < stop.read
            if zone is not None and recent and (zone == CENTRE or stop.end - stop.start < IDLE_SECONDS):
                latest[zone] = max(stop.end, latest.get(zone, 0))
        return latest

    def withdrawn(self) -> frozenset[tuple[int, float]]:
        """The spot and time of each recent change from which the hand went straight out of the picture."""
        return frozenset((spot, when) for spot, when, visits in self._changes if all(stop.last for stop in visits))

    def origins(self, stops: list[Stop]) -> tuple[int, ...]:
        sources = (self._spots.nearest(stop.origin) for stop in stops if stop.origin is not None)
        return tuple(source.number for source in sources if source)

    def at_piles_since(self, t: float) -> list[Stop]:
        return [stop for stop in self._trails.stops if stop.end > t and self._pile_at(stop.at)]

    def arm_costs(self, at: complex, arm: Point | None, visits: list[Stop]) -> tuple[float, ...]:
        """If the arm was not made out, the hand's earlier stops tell whose it is, or else the way that it came in."""
        costs = self._zones.arm_costs(at, arm)
        if arm is not None or not visits:
            for stop in visits[-1:]:
                stop.arms = costs
            return costs
        earlier: Stop | None = visits[-1]
        while earlier and not earlier.arms:
            earlier = earlier.previous
        entry, first = visits[-1].way_in
        if earlier:
            costs = earlier.arms
        elif abs(entry - first) > TRAIL_WIDTHS:
            costs = self._zones.arm_costs(first, (entry.real, entry.imag))
        return tuple(TRAIL_TRUST * cost for cost in costs)
