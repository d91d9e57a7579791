"""Where fingertips stopped on their way: a hand that comes straight from a stock carries its card."""

import math
from collections import deque
from dataclasses import dataclass

from companion.referee.spots import Spots
from companion.sightings import Look

RESTING_SPEED = 2.0  # card widths a second
FASTEST = 45.0  # a fingertip further off than this allows is another hand's
TRAVELLED_WIDTHS = 1.2  # a hand that has not moved this far is idle
NEAR_WIDTHS = 0.9  # two stops this close are at one pile
CARRY_SECONDS = 1.1  # from a pile to the place where its card lands
CARRY_SPEED = 10.0  # card widths a second, for a longer way
SPARSE_SECONDS = 0.11  # between looks: a stop may then show only as a slow step between two quick ones
SLOWER = 0.8  # than both of those
SLOW = 4.0  # card widths a second
TURNING_SPEED = 15.0  # no hand turns round faster; the fingertips were misplaced for a moment
ON_PILE_WIDTHS = 0.3
REMEMBER_SECONDS = 20.0


@dataclass
class Stop:
    at: complex
    start: float
    end: float
    previous: "Stop | None"  # the same hand's, since it came into the picture
    way_in: tuple[complex, complex]  # where that hand was first seen, and where it first stopped
    read: float = math.inf  # the time of the first change sighted at its pile since
    arms: tuple[float, ...] = ()  # the cost of its being each seat's, if a sighting showed the arm
    last: bool = False  # from here the hand left the picture

    @property
    def origin(self) -> complex | None:
        """Where the hand came straight from, if not from this very place."""
        before = self.previous
        if before is None or (way := abs(before.at - self.at)) < NEAR_WIDTHS:
            return None
        longest = max(CARRY_SECONDS, CARRY_SECONDS / 2 + way / CARRY_SPEED)
        return before.at if self.start - before.end <= longest else None


@dataclass
class _Hand:
    at: complex
    entry: complex
    step: complex = 0
    speeds: tuple[float, float] = (FASTEST, FASTEST)  # of its last two steps
    travelled: float = 0.0
    stop: Stop | None = None


class Trails:
    def __init__(self, spots: Spots) -> None:
        self._spots = spots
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
        for hand in self._hands:
            if hand.stop and not look.blind and not any(hand is other for other in hands):
                hand.stop.last = True
        self._hands, self._t = hands + [_Hand(tips[n], tips[n], travelled=TRAVELLED_WIDTHS / 2) for n in free], look.t
        self.stops.extend(new)
        while self.stops and self.stops[0].end < look.t - REMEMBER_SECONDS:
            self.stops.popleft().previous = None
        return new

    def _follow(self, hand: _Hand, tip: complex, t: float) -> list[Stop]:
        step, was, seconds = tip - hand.at, hand.at, t - self._t
        speed = abs(step) / seconds if seconds else 0.0
        resting, (before, last) = speed <= RESTING_SPEED, hand.speeds
        turned = (step * hand.step.conjugate()).real < 0
        turned &= seconds > SPARSE_SECONDS or min(speed, last) < TURNING_SPEED
        slowed = seconds > SPARSE_SECONDS and RESTING_SPEED < last < min(speed, max(SLOWER * min(before, speed), SLOW))
        arrived = seconds > SPARSE_SECONDS and was == hand.entry and speed < 2 * SLOW  # it came between two looks
        pile = self._pile_at(was, was - hand.step) if (slowed or arrived) and not turned else None
        was = was if pile is None else pile
        hand.at, hand.step, hand.speeds = tip, 0 if resting else step, (last, speed)
        travelled, hand.travelled = hand.travelled, hand.travelled + abs(hand.step)
        if not (resting or turned or pile is not None):
            return []
        if hand.stop and abs(hand.stop.at - was) < 0.6:
            hand.stop.end = t if resting else self._t
            return []
        if travelled < TRAVELLED_WIDTHS / 2:
            return []
        way_in = hand.stop.way_in if hand.stop else (hand.entry, was)
        hand.stop = Stop(was, self._t, t if resting else self._t, hand.stop, way_in)
        hand.travelled = abs(hand.step)
        return [hand.stop]

    def _pile_at(self, *points: complex) -> complex | None:
        on_piles = (point for point in points for spot in self._spots.all if abs(spot.at - point) < ON_PILE_WIDTHS)
        return next(on_piles, None)
