"""Where fingertips have been lately."""

import cmath
import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise

from companion.referee.breakers.reaches import ARM_WIDTHS, Reach, Stop, follow
from companion.sightings import Look

REMEMBER_SECONDS = 20.0
ABOUT_SECONDS = 3.0  # a change may be read this long after the hand that made it has gone
STROKE_SECONDS = 0.9  # for a hand to come in from the picture's edge, or to leave
STROKE_WIDTHS = 4.0  # a shorter path shows no direction
STOP_WIDTHS = 1.2
VEER_DEGREES = 45.0


class Hands:
    def __init__(self) -> None:
        self.last_seen = -math.inf
        self._trail: deque[tuple[float, list[complex]]] = deque()
        self._present: list[Reach] = []
        self._reaches: list[Reach] = []

    def see(self, look: Look) -> None:
        tips = [complex(*tip) for tip in look.hands]
        self._trail.append((look.t, tips))
        self._present = follow(self._present, look.t, tips)
        if new := [reach for reach in self._present if len(reach.path) == 1]:
            self._reaches = [reach for reach in self._reaches if reach.went > look.t - REMEMBER_SECONDS] + new
        self.last_seen = look.t if look.hands or look.blind else self.last_seen
        while self._trail[0][0] < look.t - REMEMBER_SECONDS:
            self._trail.popleft()

    def were_about(self, t: float, covered_at: float) -> bool:
        return t - max(self.last_seen, covered_at) < ABOUT_SECONDS

    def came_near(self, spots: Sequence[complex], widths: float, start: float, end: float) -> bool:
        return any(abs(tip - spot) < widths for tips in self._during(start, end) for tip in tips for spot in spots)

    def last_near(self, spots: Sequence[complex], widths: float, since: float) -> float:
        for t, tips in reversed(self._trail):
            if t < since or any(abs(tip - spot) < widths for tip in tips for spot in spots):
                return t
        return -math.inf

    def stayed(self, start: float, end: float) -> bool:
        """Whether some hand was in the picture for all this time."""
        return all(self._during(start, end))

    def were_away(self, start: float, end: float, seconds: float) -> bool:
        """Whether the table was free of hands for so many seconds on end, some time in between."""
        seen = [t for t, tips in self._trail if start <= t <= end and tips]
        return any(later - earlier > seconds for earlier, later in pairwise([start, *seen, end]))

    def arm_at(self, spot: complex, t: float) -> complex | None:
        """Where the only hand that was here then came from or went to, for when vision could not tell."""
        alone = [tips[0] for tips in self._during(t - STROKE_SECONDS, t + STROKE_SECONDS) if len(tips) == 1]
        far = max(alone, key=lambda tip: abs(tip - spot), default=spot) - spot
        if abs(far) < STROKE_WIDTHS or min(abs(tip - spot) for tip in alone) > STROKE_WIDTHS:
            return None
        return spot + far * max(1, ARM_WIDTHS / abs(far))

    def veers_off(self, spot: complex, arm: complex, t: float) -> bool:
        """Whether the hand that was at this spot went somewhere else than back along its arm."""
        resting = [tip for tips in self._during(t - STROKE_SECONDS, t) for tip in tips]
        moving = (tip for tips in self._during(t, t + STROKE_SECONDS / 2) for tip in tips)
        steps = (tip - spot for tip in moving if all(abs(tip - other) > 2 * STOP_WIDTHS for other in resting))
        turns = [abs(cmath.phase(step * (arm - spot).conjugate())) for step in steps if abs(step) > STROKE_WIDTHS]
        return bool(turns) and min(turns) > math.radians(VEER_DEGREES)

    def stops(self, start: float, end: float) -> Iterator[Stop]:
        """Where fingertips paused or turned back in this time, as they do to put something down."""
        return (stop for reach in self._reaches for stop in reach.stops if stop.end >= start and stop.start <= end)

    def stop_at(self, spots: Sequence[complex], t: float) -> Stop | None:
        """That of the hand which left these spots at this time."""

        def widths(stop: Stop) -> float:
            return min(abs(stop.at - spot) for spot in spots)

        nearest = min(self.stops(t - STROKE_SECONDS / 2, t), key=widths, default=None)
        return nearest if nearest and widths(nearest) < 2 * STOP_WIDTHS else None

    def _during(self, start: float, end: float) -> Iterator[list[complex]]:
        return (tips for t, tips in self._trail if start <= t <= end)
