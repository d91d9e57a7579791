"""Tracks hands: each keeps its identity from coming in until it leaves, with the places where it stopped."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, product

from companion.tracking.looks import PIECE_MM, Look, Value
from companion.tracking.piles import Pile

# In millimetres a second.
RESTING_SPEED, SLOW = 115.0, 230.0
TURNING_SPEED = 500.0  # no hand turns round faster; the fingertips were misplaced for a moment
FASTEST = 2560.0  # a fingertip further off than this allows is another hand's
SLOWER = 0.8  # a slow step is this much slower than the steps before and after it
SPARSE_SECONDS = 0.11  # between looks: a stop may then show only as a slow step between two quick ones
SAME_STOP_MM = 34.0
ON_PILE_MM = 17.0
REMEMBER_SECONDS = 20.0
LEAVING_SECONDS = 0.5  # from the end of a stop until the fingers are clear of the place
GRASP_WIDTHS = 2.2  # from where a hand stopped to tiles that it picked up


@dataclass(eq=False)
class Stop:
    hand: "Hand"
    at: complex
    start: float
    end: float
    arm: complex | None  # where the arm came in
    previous: "Stop | None"  # the same hand's
    read: float = math.inf  # when the first change sighted at its pile since was made
    left_lying: Value | None = None  # the face that then lay there just as before, or was turned up

    def covers(self, t: float) -> bool:
        return self.start - LEAVING_SECONDS / 2 <= t <= self.end + LEAVING_SECONDS

    @property
    def is_last(self) -> bool:
        """From here the hand left the picture."""
        return self.hand.has_left and self is self.hand.stops[-1]


@dataclass(eq=False)
class Hand:
    at: complex
    arm: complex | None
    came: float
    went: float  # when it was last seen
    stops: deque[Stop] = field(default_factory=lambda: deque(maxlen=20))
    has_left: bool = False
    step: complex = 0
    speeds: tuple[float, float] = (FASTEST, FASTEST)  # of its last two steps
    travelled: float = math.inf  # millimetres since its last stop


class Hands:
    def __init__(self, kind: str) -> None:
        self.present: list[Hand] = []
        self.stops: deque[Stop] = deque()
        self.last_seen = -math.inf
        self._mm = PIECE_MM[kind]
        self._trail: deque[tuple[float, list[complex]]] = deque()

    def update(self, look: Look, piles: Sequence[Pile] = ()) -> list[Stop]:
        """Each hand goes on to the nearest fingertips. Gives the stops that have just begun."""
        t, tips, new = look.t, [complex(*tip) for tip in look.hands], []
        arms = {n: complex(*arm) for n, arm in enumerate(look.arms) if arm}
        found: dict[int, Hand] = {}
        for hand, n in sorted(
            product(self.present, range(len(tips))), key=lambda pair: abs(pair[0].at - tips[pair[1]])
        ):
            if n not in found and hand.went < t and abs(hand.at - tips[n]) * self._mm <= FASTEST * (t - hand.went):
                new += self._move(hand, tips[n], t, piles)
                found[n], hand.went, hand.arm = hand, t, arms.get(n)
        for hand in self.present:
            hand.has_left = hand.went < t and not look.blind
        self.present = [found.get(n) or Hand(tip, arms.get(n), t, t) for n, tip in enumerate(tips)]
        self.last_seen = t if tips or look.blind else self.last_seen
        self._trail.append((t, tips))
        self.stops.extend(new)
        while self._trail[0][0] < t - REMEMBER_SECONDS:
            self._trail.popleft()
        while self.stops and self.stops[0].end < t - REMEMBER_SECONDS:
            self.stops.popleft().previous = None
        return new

    def _move(self, hand: Hand, tip: complex, t: float, piles: Sequence[Pile]) -> list[Stop]:
        step, seconds = (tip - hand.at) * self._mm, t - hand.went
        speed, travelled = abs(step) / seconds, hand.travelled
        resting = speed <= RESTING_SPEED
        at = hand.at if resting else self._pause(hand, step, seconds, piles)
        hand.at, hand.step, hand.speeds = tip, 0 if resting else step, (hand.speeds[1], speed)
        hand.travelled += abs(hand.step)
        if at is None:
            return []
        last, end = hand.stops[-1] if hand.stops else None, t if resting else hand.went
        if last and abs(last.at - at) * self._mm < SAME_STOP_MM:
            last.end = end
        elif travelled >= SAME_STOP_MM:
            hand.stops.append(Stop(hand, at, hand.went, end, hand.arm, last))
            hand.travelled = abs(hand.step)
            return [hand.stops[-1]]
        return []

    def _pause(self, hand: Hand, step: complex, seconds: float, piles: Sequence[Pile]) -> complex | None:
        """Where a moving hand has just stopped, if it turned back there or slowed at a pile."""
        speed, (before, last), sparse = abs(step) / seconds, hand.speeds, seconds > SPARSE_SECONDS
        if (step * hand.step.conjugate()).real < 0 and (sparse or min(speed, last) < TURNING_SPEED):
            return hand.at
        slowed = RESTING_SPEED < last < min(speed, max(SLOWER * min(before, speed), SLOW))
        arrived = hand.went == hand.came and speed < 2 * SLOW  # it came between two looks
        points = (hand.at, hand.at - hand.step / self._mm) if sparse and (slowed or arrived) else ()
        return next((at for at in points for pile in piles if abs(pile.at - at) * self._mm < ON_PILE_MM), None)

    def stops_between(self, start: float, end: float) -> list[Stop]:
        return [stop for stop in self.stops if stop.end >= start and stop.start <= end]

    def stop_at(self, spots: Sequence[complex], t: float) -> Stop | None:
        """That of the hand which left these spots at this time."""
        apart = [(abs(stop.at - at), stop) for stop in self.stops_between(t - LEAVING_SECONDS, t) for at in spots]
        return min((one for one in apart if one[0] < GRASP_WIDTHS), key=lambda one: one[0], default=(0, None))[1]

    def last_near(self, places: Sequence[complex], widths: float, until: float = math.inf) -> float:
        near = (t for t, tips in reversed(self._trail) for tip in tips for at in places if abs(tip - at) < widths)
        return next((t for t in near if t <= until), -math.inf)

    def stayed(self, start: float, end: float, but_for: float = 0.0) -> bool:
        """Whether some hand was in the picture for all this time, `but_for` so many seconds on end."""
        runs = groupby((look for look in self._trail if start <= look[0] <= end), key=lambda look: bool(look[1]))
        gaps = ([t for t, _ in run] for present, run in runs if not present)
        return all(gap[-1] - gap[0] < but_for for gap in gaps)
