"""What the hands' stops say about piles: which were touched, and from which a card may have been carried."""

from collections import deque
from collections.abc import Container

from companion.tracking.hands import Hands, Stop
from companion.tracking.looks import Look, Value
from companion.tracking.piles import Change, Pile, Piles

VISITS_SECONDS = 16.0  # older stops at a pile have nothing to do with its change
NEAR_WIDTHS = 0.9  # two stops this close are at one pile
BESIDE_WIDTHS = 1.6
FINGER_REACH = 1.4  # times a pile's own outline: fingertips are placed less exactly than cards
CARRY_SECONDS = 1.1  # from a pile to the place where its card lands
CARRY_SPEED = 10.0  # card widths a second, for a longer way
TURNING_SECONDS = 0.55  # at least, to turn a card over
RECENT = 24


class Visits:
    def __init__(self, piles: Piles) -> None:
        self._piles, self.hands = piles, Hands("card")
        self._at_piles: deque[tuple[Stop, Pile]] = deque(maxlen=RECENT)
        self._changes: deque[tuple[Pile, float, list[Stop]]] = deque(maxlen=RECENT)
        self._sighted: dict[Pile, float] = {}

    @property
    def tracked(self) -> bool:
        return bool(self.hands.stops)

    def update(self, look: Look) -> list[tuple[Stop, Pile | None]]:
        """Gives the stops that have just begun, each with its pile."""
        new = [(s, self._piles.nearest(s.at, FINGER_REACH)) for s in self.hands.update(look, self._piles.all)]
        self._at_piles.extend((stop, pile) for stop, pile in new if pile)
        return new

    def to(self, change: Change, seen: float, when: float) -> list[Stop]:
        """The stops at a pile since its last change, or since it was last `seen` unchanged, in order.

        One between two piles belongs to the one whose pose alone has changed, since nothing else explains that.
        """
        pile, piles = change.pile, self._piles
        since = max(self._sighted.get(pile, 0), seen, when - VISITS_SECONDS)
        lately = self.hands.stops_between(since, when)
        stops = [s for s in lately if piles.distance(pile, s.at) < FINGER_REACH]
        own = [s for s in stops if piles.distance(pile, s.at) < 1 or piles.nearest(s.at, FINGER_REACH) is pile]
        spoken_for = {stop for _, _, visits in self._changes for stop in visits}
        beside = (s for s in lately if s not in spoken_for and (s in stops or abs(s.at - pile.at) < BESIDE_WIDTHS))
        between = list(beside) if change.moved and change.shown == change.before else []
        return [stop for stop in own if when < stop.read and change.touch] or between[-1:]

    def lingered(self, pile: Pile, when: float) -> float:
        """The seconds for which the hand that has just left stayed beside it, with no other change to show for them."""
        busy = {stop for other, _, visits in self._changes if other is not pile for stop in visits}
        stops = self.hands.stops_between(when - CARRY_SECONDS, when + CARRY_SECONDS)
        return sum(s.end - s.start for s in stops if s not in busy and abs(s.at - pile.at) < BESIDE_WIDTHS)

    def account_for(self, change: Change, visits: list[Stop], when: float) -> None:
        """A change shows what hands had done at its pile."""
        self._sighted[pile := change.pile] = when
        for stop in [*visits, *(stop for stop, held in self._at_piles if held is pile and stop.start <= when)]:
            if when < stop.read:
                stop.read, stop.left_lying = when, change.shown if change.is_as_before else None
        if visits and change.before == "back" and isinstance(change.shown, int) and change.touch > TURNING_SECONDS:
            visits[-1].left_lying = change.shown  # it was turned up; a wild may be a misread back
        self._changes += [(pile, when, visits)] if visits and change.moved else []

    def touched(self, when: float) -> frozenset[int]:
        """The piles where a hand had stopped since their last reading, at that time."""
        return frozenset(pile.number for stop, pile in self._at_piles if stop.start < when < stop.read)

    def withdrawn(self) -> frozenset[tuple[int, float]]:
        """The pile and time of each recent change from which the hand went straight out of the picture."""
        return frozenset((pile.number, when) for pile, when, stops in self._changes if all(s.is_last for s in stops))

    def origins(self, stops: list[Stop], cards: Container[Value | None] = ()) -> tuple[int, ...]:
        """The piles from which the hand came straight to these stops, with any of these cards."""
        return tuple(pile.number for start in _starts(stops) if (pile := self._origin(start, cards)))

    def loose_origins(self, stops: list[Stop], cards: Container[Value | None]) -> frozenset[Stop]:
        """And the stops from which it did, that were at no pile in particular."""
        return frozenset(start for start in _starts(stops) if not self._origin(start, cards))

    def _origin(self, stop: Stop, cards: Container[Value | None]) -> Pile | None:
        """Fingers may lie on one pile while the thumb lifts a card beside it."""
        if stop.left_lying is None or stop.left_lying in cards:
            return self._piles.nearest(stop.at)
        changed = (pile for pile, _, visits in self._changes if stop in visits)
        return next((pile for pile in changed if pile.shown != stop.left_lying), None)

    def carried_since(self, t: float) -> tuple[int, ...]:
        return self.origins([stop for stop, _ in self._at_piles if stop.end > t])


def _starts(stops: list[Stop]) -> list[Stop]:
    trips = ((s.previous, abs(s.previous.at - s.at), s.start - s.previous.end) for s in stops if s.previous)
    return [
        start
        for start, way, seconds in trips
        if way >= NEAR_WIDTHS and seconds <= max(CARRY_SECONDS, CARRY_SECONDS / 2 + way / CARRY_SPEED)
    ]
