"""Turns changes into clues: adds whose part of the table it is, whose arm, and what else was hidden."""

from collections import deque
from statistics import median

from companion.referee.skipbo.story import Clue
from companion.referee.skipbo.zones import CENTRE, Zones
from companion.referee.spots import Change, Spot, Spots
from companion.sightings import Look

USUAL_TOUCH_SECONDS = 0.45  # to lay one card, until this table has shown its own pace
NEXT_CARD_SECONDS = 0.55  # for each further card under the same hand
HAZE_SECONDS = 2.5  # after the lens clears, changes are old news
FINGERED_SECONDS = 2.5
VISITED_SECONDS = 10.0


class Clues:
    def __init__(self, spots: Spots, zones: Zones) -> None:
        self.spots, self.zones = spots, zones
        self._serial = 0
        self._touches = deque([USUAL_TOUCH_SECONDS] * 2, maxlen=21)
        self._blind_at = -HAZE_SECONDS
        self._fingered: dict[int, float] = {}
        self._visited: dict[int, float] = {}
        self._hands: deque[tuple[float, list[complex]]] = deque()

    def went_blind(self, t: float) -> None:
        self._blind_at = t

    def see(self, look: Look) -> None:
        if look.blind:
            self.went_blind(look.t)
        hands = [complex(*hand) for hand in look.hands]
        while self._hands and self._hands[0][0] < look.t - 1.2:
            self._hands.popleft()
        for hand in hands if self._hands else ():
            stopped = any(abs(hand - other) < 0.2 for other in self._hands[-1][1])
            arrived = all(abs(hand - other) > 1.5 for other in self._hands[0][1])
            if stopped and arrived and all(abs(spot.at - hand) > 0.9 for spot in self.spots.all if spot.shown):
                costs = self.zones.costs(Spot(0, hand, hand, 90))
                seat = min(costs, key=costs.__getitem__)
                if seat != CENTRE and costs[seat] < 6:
                    self._visited[seat] = look.t
        self._hands.append((look.t, hands))

    def lull(self, t: float) -> Clue:
        self._serial += 1
        return Clue(self._serial, t, busy=self.spots.covered, hazy=t - self._blind_at < 2 * HAZE_SECONDS)

    def about(self, change: Change) -> Clue:
        spot, when = change.spot, change.t if change.touched_at is None else change.touched_at
        zones = self.zones.costs(spot)
        if change.before is None and spot.face_up:
            self.zones.learn(spot)
            self._visited.pop(min(zones, key=zones.__getitem__), None)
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
            spare=max(0, change.touch - median(self._touches)) / NEXT_CARD_SECONDS,
            zones=zones,
            along={zone: self.zones.along(zone, spot.base) for zone in zones},
            arms=self.zones.arm_costs(spot.at, change.arm),
            busy=self.spots.covered | self.spots.voting,
            fingered=frozenset(other for other, t in self._fingered.items() if abs(when - t) < FINGERED_SECONDS),
            visited=frozenset(seat for seat, t in self._visited.items() if when - t < VISITED_SECONDS),
            hazy=when - self._blind_at < HAZE_SECONDS and (change.touched_at is None or when < self._blind_at + 0.3),
        )
        if change.touch:
            self._fingered[spot.number] = when
            if spot.face_up and change.shown != change.before:
                self._touches.append(change.touch)
        return clue
