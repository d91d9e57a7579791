"""One hand's way into the picture and out again, and where it stopped."""

import cmath
import math
from dataclasses import dataclass, field
from itertools import product

STILL_WIDTHS = 0.6  # fingertips that stay this near one spot have stopped
STILL_SECONDS = 0.1
SPARSE_SECONDS = 0.11  # between looks: a whole stop may then show in only one of them
RESTING_SECONDS = 1.0  # putting tiles down takes less
STRIDE_WIDTHS = 3.0  # a shorter path shows no direction
ARM_WIDTHS = 14.0  # about how far it is from the middle of the table to the picture's edge
OTHER_ARM_DEGREES = 55.0
FASTEST_WIDTHS = 90.0  # a second


@dataclass(eq=False)
class Stop:
    reach: "Reach"
    at: complex
    start: float
    end: float

    @property
    def rested(self) -> bool:
        return self.end - self.start >= RESTING_SECONDS


@dataclass(eq=False)
class Reach:
    path: list[tuple[float, complex]] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    _arrived: int = 0  # where in the path the fingertips came to their present spot

    @property
    def came(self) -> float:
        return self.path[0][0]

    @property
    def went(self) -> float:
        return self.path[-1][0]

    @property
    def tip(self) -> complex:
        return self.path[-1][1]

    def arm(self, spot: complex) -> complex | None:
        """Where it came into the picture, by its ways in and out, unless they disagree."""
        if not self.stops:
            return None
        ways = [self.path[0][1] - self.stops[0].at, self.tip - self.stops[-1].at]
        ways = sorted((way for way in ways if abs(way) > STRIDE_WIDTHS), key=abs)
        if not ways or are_other_arms(ways[0], ways[-1]):
            return None
        return spot + ways[-1] * max(1, ARM_WIDTHS / abs(ways[-1]))

    def move(self, t: float, tip: complex) -> None:
        self.path.append((t, tip))
        since, spot = self.path[self._arrived]
        stopped = bool(self.stops) and self.stops[-1].start == since
        if abs(tip - spot) >= STILL_WIDTHS:
            if not stopped and self._turned_back():
                self.stops.append(Stop(self, spot, since, self.path[-2][0]))
            self._arrived = len(self.path) - 1
        elif stopped or t - since >= STILL_SECONDS:
            if not stopped:
                self.stops.append(Stop(self, spot, since, t))
            self.stops[-1].at, self.stops[-1].end = self.path[(self._arrived + len(self.path)) // 2][1], t

    def _turned_back(self) -> bool:
        if not self._arrived:
            return False
        (before, came), (_, spot), (after, went) = self.path[self._arrived - 1], *self.path[-2:]
        return after - before > 2 * SPARSE_SECONDS and ((came - spot) * (went - spot).conjugate()).real > 0


def follow(reaches: list[Reach], t: float, tips: list[complex]) -> list[Reach]:
    """Each hand goes on to the nearest fingertips; those that are left over have just come in."""
    going_on: dict[int, Reach] = {}
    pairs = sorted(product(reaches, range(len(tips))), key=lambda pair: abs(pair[0].tip - tips[pair[1]]))
    for reach, n in pairs:
        within_reach = abs(reach.tip - tips[n]) < STRIDE_WIDTHS + FASTEST_WIDTHS * (t - reach.went)
        if within_reach and n not in going_on and reach not in going_on.values():
            going_on[n] = reach
    for n, tip in enumerate(tips):
        going_on.setdefault(n, Reach()).move(t, tip)
    return list(going_on.values())


def are_other_arms(one: complex, other: complex) -> bool:
    """Whether these directions are too far apart to point at one player."""
    return abs(cmath.phase(one * other.conjugate())) > math.radians(OTHER_ARM_DEGREES)
