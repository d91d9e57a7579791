"""What the hands' stops say about piles: which were touched, and from which a card may have been carried."""

from collections import deque

from companion.referee.seating import Mark, Seating
from companion.referee.skipbo import zones
from companion.tracking.hands import Hands, Stop
from companion.tracking.looks import Look
from companion.tracking.piles import Change, Pile, Piles

VISITS_SECONDS = 16.0  # older stops at a pile have nothing to do with its change
UNREAD_SECONDS = 10.0  # a card that a hand left has shown by then
IDLE_SECONDS = 1.0  # a hand that stays this long is resting, not laying a card
NEAR_WIDTHS = 0.9  # two stops this close are at one pile
BESIDE_WIDTHS = 1.6
FINGER_REACH = 1.4  # times a pile's own outline: fingertips are placed less exactly than cards
CARRY_SECONDS = 1.1  # from a pile to the place where its card lands
CARRY_SPEED = 10.0  # card widths a second, for a longer way
RECENT = 24


class Visits:
    def __init__(self, piles: Piles, seating: Seating) -> None:
        self._piles, self._seating, self.hands = piles, seating, Hands("card")
        self._at_piles: deque[tuple[Stop, Pile]] = deque(maxlen=RECENT)
        self._in_zones: deque[tuple[Stop, int]] = deque(maxlen=RECENT)  # where a card could go unnoticed
        self._changes: deque[tuple[int, float, list[Stop]]] = deque(maxlen=RECENT)
        self._sighted: dict[Pile, float] = {}

    @property
    def tracked(self) -> bool:
        return bool(self.hands.stops)

    def update(self, look: Look) -> None:
        for stop in self.hands.update(look, self._piles.all):
            bare = all(abs(pile.at - stop.at) > NEAR_WIDTHS for pile in self._piles.all if pile.shown)
            if bare and (zone := zones.room_at(self._seating, stop.at)) is not None:
                self._in_zones.append((stop, zone))
            if pile := self._piles.nearest(stop.at, FINGER_REACH):
                self._at_piles.append((stop, pile))
                zone = zones.zone_of(self._seating, Mark(pile.base, pile.axis))
                self._in_zones += [] if zone is None or zone == zones.CENTRE else [(stop, zone)]

    def to(self, change: Change, seen: float, when: float) -> list[Stop]:
        """The stops at a pile since its last change, or since it was last `seen` unchanged, in order.

        One between two piles belongs to the one whose pose alone has changed, since nothing else explains that.
        """
        pile, piles = change.pile, self._piles
        since = max(self._sighted.get(pile, 0), seen, when - VISITS_SECONDS)
        stops = [s for s in self.hands.stops_between(since, when) if piles.distance(pile, s.at) < FINGER_REACH]
        own = [s for s in stops if piles.distance(pile, s.at) < 1 or piles.nearest(s.at, FINGER_REACH) is pile]
        spoken_for = {stop for _, _, visits in self._changes for stop in visits}
        between = (
            [stop for stop in stops if stop not in spoken_for] if change.moved and change.shown == change.before else []
        )
        return [stop for stop in own if when < stop.read and change.touch] or between[-1:]

    def lingered(self, pile: Pile, when: float) -> float:
        """The seconds for which the hand that has just left stayed beside it, with no other change to show for them."""
        busy = {stop for number, _, visits in self._changes if number != pile.number for stop in visits}
        stops = self.hands.stops_between(when - CARRY_SECONDS, when + CARRY_SECONDS)
        return sum(s.end - s.start for s in stops if s not in busy and abs(s.at - pile.at) < BESIDE_WIDTHS)

    def account_for(self, change: Change, visits: list[Stop], when: float) -> None:
        """A change shows what hands had done at its pile."""
        self._sighted[pile := change.pile] = when
        for stop in [*visits, *(stop for stop, held in self._at_piles if held is pile and stop.start <= when)]:
            stop.read = min(stop.read, when)
        self._changes += [(pile.number, when, visits)] if visits and change.moved else []

    def touched(self, when: float) -> frozenset[int]:
        """The piles where a hand had stopped since their last reading, at that time."""
        return frozenset(pile.number for stop, pile in self._at_piles if stop.start < when < stop.read)

    def unread(self, when: float) -> dict[int, float]:
        """By zone, when a hand last stopped where it may have left a card that has not shown yet."""
        recent = ((s, zone) for s, zone in self._in_zones if when - UNREAD_SECONDS < s.start < when < s.read)
        return {zone: s.end for s, zone in recent if zone == zones.CENTRE or s.end - s.start < IDLE_SECONDS}

    def withdrawn(self) -> frozenset[tuple[int, float]]:
        """The pile and time of each recent change from which the hand went straight out of the picture."""
        return frozenset((pile, when) for pile, when, visits in self._changes if all(stop.is_last for stop in visits))

    def origins(self, stops: list[Stop]) -> tuple[int, ...]:
        """The piles from which the hand came straight to these stops."""
        return tuple(pile.number for start in _starts(stops) if (pile := self._piles.nearest(start.at)))

    def loose_origins(self, stops: list[Stop]) -> frozenset[Stop]:
        """And the stops from which it did, that were at no pile in particular."""
        return frozenset(start for start in _starts(stops) if not self._piles.nearest(start.at))

    def carried_since(self, t: float) -> tuple[int, ...]:
        return self.origins([stop for stop, _ in self._at_piles if stop.end > t])


def _starts(stops: list[Stop]) -> list[Stop]:
    trips = ((s.previous, abs(s.previous.at - s.at), s.start - s.previous.end) for s in stops if s.previous)
    return [
        start
        for start, way, seconds in trips
        if way >= NEAR_WIDTHS and seconds <= max(CARRY_SECONDS, CARRY_SECONDS / 2 + way / CARRY_SPEED)
    ]
