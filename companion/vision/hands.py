"""Where fingers have been, for how long, and on whose arm."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.images import Numbers
from companion.sightings import Point
from companion.vision.gate import JOIN, Blob, Gate
from companion.vision.reading import Reading

REMEMBER_SECONDS = 12.0
FINGER_WIDTHS = 0.7  # the end of an arm that counts as fingertips, in piece widths
NEAR_WIDTHS = 0.95  # what we take for fingertips may be the far edge of the card that they hold
RESTING_SPEED = 4.0  # piece widths a second; a faster hand is only passing over
LEFT_BEHIND_SECONDS = 0.25
SOLID_SHARE = 0.3
LARGEST_ARM = 0.25  # of the picture
IDLE_SECONDS = 1.2  # fingers that stay this long clear of every piece are waiting, or holding a hand of cards
SWAY_MM = 55.0  # how far they drift meanwhile
REST_SECONDS = 20.0  # a place where they waited is remembered for this long


@dataclass(frozen=True)
class Hand:
    t: float
    seconds: float
    tip: Point  # frame pixels
    entry: Point
    resting: bool


@dataclass(frozen=True)
class Touch:
    seconds: float = 0.0
    ended: float | None = None
    entry: Point | None = None


@dataclass
class _Rest:
    at: Point
    seconds: float
    last: float


class Hands:
    """`present` holds every hand in view, and `reaching` those that are not idle."""

    def __init__(self, piece_mm: float) -> None:
        self.present: list[Hand] = []
        self.reaching: list[Hand] = []
        self._sway = SWAY_MM / piece_mm
        self._rests: list[_Rest] = []
        self._trail: deque[Hand] = deque()

    def update(self, gate: Gate, seconds: float, piece_width: float, pieces: Sequence[Point]) -> None:
        before, self.present = self.present, []
        width = piece_width * gate.scale
        for blob in gate.blobs:
            if blob.is_arm and width**2 < blob.mask.size and gate.share < LARGEST_ARM:
                tip, entry = ((x / gate.scale, y / gate.scale) for x, y in _reach(gate, blob, FINGER_WIDTHS * width))
                step = min((math.dist(tip, hand.tip) for hand in before), default=math.inf)
                self.present.append(Hand(gate.t, seconds, tip, entry, step <= RESTING_SPEED * piece_width * seconds))
        self._rests = [
            rest for rest in self._rests if gate.t - rest.last < (REST_SECONDS if rest.seconds > IDLE_SECONDS else 0.5)
        ]
        self.reaching = [hand for hand in self.present if not self._idles(hand, self._sway * piece_width, pieces)]
        self._trail.extend(self.present)
        while self._trail and self._trail[0].t < gate.t - REMEMBER_SECONDS:
            self._trail.popleft()

    def _idles(self, hand: Hand, sway: float, pieces: Sequence[Point]) -> bool:
        if any(math.dist(hand.tip, piece) < sway for piece in pieces):
            return False
        near = [rest for rest in self._rests if math.dist(hand.tip, rest.at) < sway]
        if not near:
            self._rests.append(_Rest(hand.tip, 0.0, hand.t))
            return False
        rest = max(near, key=lambda rest: rest.seconds)
        rest.seconds, rest.last = rest.seconds + hand.seconds, hand.t
        return rest.seconds > IDLE_SECONDS

    def at(self, piece: Reading, others: Sequence[Reading], since: float, reach: float) -> Touch:
        """Fingers after `since` within `reach` piece widths of a piece's middle line, or near it and no other."""

        def touches(tip: Point) -> bool:
            away = _widths_from(piece, tip)
            return away < reach or (away < NEAR_WIDTHS and all(_widths_from(other, tip) > away for other in others))

        near = [
            hand
            for hand in self._trail
            if hand.t > since and math.dist(hand.tip, piece.middle) < (reach + 1) * piece.width and touches(hand.tip)
        ]
        resting = [hand for hand in near if hand.resting]
        if not near:
            return Touch()
        last = resting or near
        return Touch(sum(hand.seconds for hand in resting), last[-1].t, last[len(last) // 2].entry)


def _widths_from(piece: Reading, tip: Point) -> float:
    ends = [(piece.corners[n] + piece.corners[n + 1]) / 2 * 0.55 + piece.corners.mean(0) * 0.45 for n in (0, 2)]
    return min(math.dist(tip, point) for point in (piece.middle, *ends)) / piece.width


def _reach(gate: Gate, arm: Blob, finger: float) -> tuple[Point, Point]:
    """An arm's fingertips, and where it comes in over the rim. `finger` is a length in gate pixels."""
    points: Numbers = np.asarray(cv2.findNonZero(arm.mask)).reshape(-1, 2) + arm.window[:2]
    x, y = points.T
    on_edge = gate.edge[y, x] > 0
    if on_edge.any():
        entry = points[on_edge].mean(0)
    else:  # a hand with no sleeve to be seen comes from the side that it is on
        rim = np.asarray(cv2.findNonZero(gate.edge)).reshape(-1, 2)
        entry = rim[np.hypot(*(rim - points.mean(0)).T).argmin()]
    distance = np.hypot(x - np.float32(entry[0]), y - np.float32(entry[1]))
    # A shadow may reach further than the hand. But an arm that is mostly like one is just the table's colour.
    solid = cv2.dilate(cv2.morphologyEx(gate.unshaded[arm.region], cv2.MORPH_OPEN, JOIN[:2, :2]), JOIN)
    if (of_arm := solid[y - arm.window[1], x - arm.window[0]] > 0).mean() > SOLID_SHARE:
        x, y, points, distance = x[of_arm], y[of_arm], points[of_arm], distance[of_arm]
    end = distance > distance.max() - finger
    # A pile that the hand has changed and left stays joined to it. Only what moved with the hand is the hand.
    moved = gate.last_motion[y, x]
    fresh = moved >= np.sort(moved[::7])[len(moved) // 7 * 17 // 20] - LEFT_BEHIND_SECONDS
    if fresh[end].mean() < 0.6:
        distance = distance * fresh
        nearer = distance > max(0, distance.max() - finger)
        if nearer.any() and math.dist(points[end].mean(0), points[nearer].mean(0)) > finger:
            end = nearer
    return (float(x[end].mean()), float(y[end].mean())), (float(entry[0]), float(entry[1]))
