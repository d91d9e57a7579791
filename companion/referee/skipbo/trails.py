"""Where fingertips stopped on their way: a hand that comes straight from a stock carries its card."""

from collections import deque
from dataclasses import dataclass

from companion.referee.spots import Spot
from companion.sightings import Look

RESTING_SPEED = 2.0  # card widths a second
FASTEST = 45.0  # a fingertip further off than this allows is another hand's
TRAVELLED_WIDTHS = 1.2  # a hand that has not moved this far is idle
NEAR_WIDTHS = 0.9  # two stops this close are at one pile
CARRY_SECONDS = 1.1  # from a pile to the place where its card lands
REMEMBER_SECONDS = 20.0


@dataclass
class Stop:
    at: complex
    start: float
    end: float
    previous: "Stop | None"  # the same hand's, since it came into the picture
    entry: complex  # where that hand was first seen

    @property
    def origin(self) -> complex | None:
        """Where the hand came straight from, if not from this very place."""
        before = self.previous
        carried = before and self.start - before.end <= CARRY_SECONDS and abs(before.at - self.at) >= NEAR_WIDTHS
        return before.at if before and carried else None


@dataclass
class _Hand:
    at: complex
    entry: complex
    step: complex = 0
    travelled: float = 0.0
    stop: Stop | None = None


class Trails:
    def __init__(self) -> None:
        self.stops: deque[Stop] = deque()
        self._hands: list[_Hand] = []
        self._t = 0.0

    def see(self, look: Look) -> list[Stop]:
        """Gives the stops that have just begun."""
        seconds = look.t - self._t
        new: list[Stop] = []
        hands: list[_Hand] = []
        tips = [complex(*tip) for tip in look.hands]
        pairs = sorted(
            ((abs(hand.at - tip), n, hand) for hand in self._hands for n, tip in enumerate(tips)), key=lambda p: p[0]
        )
        free = set(range(len(tips)))
        for distance, n, hand in pairs:
            if n in free and not any(hand is other for other in hands) and distance <= FASTEST * seconds:
                free.remove(n)
                hands.append(hand)
                new += self._follow(hand, tips[n], look.t)
        self._hands, self._t = hands + [_Hand(tips[n], tips[n], travelled=TRAVELLED_WIDTHS / 2) for n in free], look.t
        self.stops.extend(new)
        while self.stops and self.stops[0].end < look.t - REMEMBER_SECONDS:
            self.stops.popleft().previous = None
        return new

    def _follow(self, hand: _Hand, tip: complex, t: float) -> list[Stop]:
        step, was = tip - hand.at, hand.at
        resting = abs(step) <= RESTING_SPEED * (t - self._t)
        turned = (step * hand.step.conjugate()).real < 0
        hand.at, hand.step = tip, 0 if resting else step
        travelled, hand.travelled = hand.travelled, hand.travelled + abs(hand.step)
        if not (resting or turned):
            return []
        if hand.stop and abs(hand.stop.at - was) < 0.6:
            hand.stop.end = t if resting else self._t
            return []
        if travelled < TRAVELLED_WIDTHS / 2:
            return []
        hand.stop = Stop(was, self._t, t if resting else self._t, hand.stop, hand.entry)
        hand.travelled = abs(hand.step)
        return [hand.stop]

    def visits(self, spot: Spot, since: float) -> list[Stop]:
        """The stops at a pile, in order."""
        return [stop for stop in self.stops if stop.end > since and spot.distance(stop.at) < 1]
