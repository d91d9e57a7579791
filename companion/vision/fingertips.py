"""Finds the fingertips of each arm in a frame, and tells how long fingers were at a piece."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Point
from companion.vision.gate import JOIN, Blob, Gate
from companion.vision.reading.readings import Reading

REMEMBER_SECONDS = 12.0
FINGER_WIDTHS = 0.7  # the end of an arm that counts as fingertips, in piece widths
NEAR_WIDTHS = 0.95  # what we take for fingertips may be the far edge of the card that they hold
RESTING_SPEED = 4.0  # piece widths a second; a faster hand is only passing over
LEFT_BEHIND_SECONDS = 0.25
SOLID_SHARE = 0.3
TRUNK_MM = 115.0  # no arm with its shadow is twice this thick, but a head or a chest is
IDLE_SECONDS = 1.2  # fingers that stay this long clear of every piece are waiting, or holding a hand of cards
SWAY_MM = 55.0  # how far they drift meanwhile
REST_SECONDS = 20.0  # a place where they waited is remembered for this long
ALONG = np.linspace(0, 1, 24)[:, None, None]  # the points of a line that are tried


class Arm(NamedTuple):
    t: float
    seconds: float
    tip: Point  # frame pixels
    entry: Point
    resting: bool


class Touch(NamedTuple):
    seconds: float = 0.0
    ended: float | None = None
    entry: Point | None = None


@dataclass
class _Rest:
    at: Point
    seconds: float
    last: float


class Fingertips:
    def __init__(self, piece_mm: float) -> None:
        self.reaching: list[Arm] = []  # those that are not idle
        self._mm = piece_mm
        self._present: list[Arm] = []
        self._rests: list[_Rest] = []
        self._trail: deque[Arm] = deque()

    def update(self, gate: Gate, seconds: float, piece_width: float, pieces: Sequence[Point]) -> None:
        before, self._present = self._present, []
        width = piece_width * gate.scale
        for blob in gate.blobs:
            if blob.is_arm and width**2 < blob.mask.size and (ends := _ends(gate, blob, width, self._mm)):
                tip, entry = ((x / gate.scale, y / gate.scale) for x, y in ends)
                step = min((math.dist(tip, arm.tip) for arm in before), default=math.inf)
                self._present.append(Arm(gate.t, seconds, tip, entry, step <= RESTING_SPEED * piece_width * seconds))
        self._rests = [
            rest for rest in self._rests if gate.t - rest.last < (REST_SECONDS if rest.seconds > IDLE_SECONDS else 0.5)
        ]
        self.reaching = [arm for arm in self._present if not self._idles(arm, SWAY_MM / self._mm * piece_width, pieces)]
        self._trail.extend(self._present)
        while self._trail and self._trail[0].t < gate.t - REMEMBER_SECONDS:
            self._trail.popleft()

    def _idles(self, arm: Arm, sway: float, pieces: Sequence[Point]) -> bool:
        if any(math.dist(arm.tip, piece) < sway for piece in pieces):
            return False
        near = [rest for rest in self._rests if math.dist(arm.tip, rest.at) < sway]
        if not near:
            self._rests.append(_Rest(arm.tip, 0.0, arm.t))
            return False
        rest = max(near, key=lambda rest: rest.seconds)
        rest.seconds, rest.last = rest.seconds + arm.seconds, arm.t
        return rest.seconds > IDLE_SECONDS

    def at(self, piece: Reading, others: Sequence[Reading], since: float, reach: float) -> Touch:
        """Fingers after `since` within `reach` piece widths of a piece's middle line, or near it and no other."""

        def touches(tip: Point) -> bool:
            away = _widths_from(piece, tip)
            return away < reach or (away < NEAR_WIDTHS and all(_widths_from(other, tip) > away for other in others))

        near = [
            arm
            for arm in self._trail
            if arm.t > since and math.dist(arm.tip, piece.middle) < (reach + 1) * piece.width and touches(arm.tip)
        ]
        resting = [arm for arm in near if arm.resting]
        last = resting or near
        return Touch(sum(arm.seconds for arm in resting), last[-1].t, last[len(last) // 2].entry) if last else Touch()


def _widths_from(piece: Reading, tip: Point) -> float:
    return min(math.dist(tip, point) for point in piece.spine) / piece.width


def _ends(gate: Gate, arm: Blob, width: float, piece_mm: float) -> list[list[float]]:
    """An arm's fingertips, and where it comes in over the rim. `width` is a piece's, in gate pixels."""
    # A shadow may reach further than the hand. But an arm that is mostly like one is just the table's colour.
    solid = cv2.dilate(cv2.morphologyEx(gate.unshaded[arm.region], cv2.MORPH_OPEN, JOIN[:2, :2]), JOIN) & arm.mask
    solid = solid if cv2.countNonZero(solid) > SOLID_SHARE * arm.area else arm.mask
    points, crossing = _points(solid), _crossing(gate, arm, solid)
    if crossing.any():
        rim = _points(crossing)
        entries = cv2.connectedComponentsWithStats(_framed(cv2.dilate(crossing, JOIN)))[3][1:] - 1
    else:  # a hand with no sleeve to be seen comes from the side that it is on
        rim = _points(gate.edge) - arm.window[:2]
        rim = entries = rim[[np.linalg.norm(rim - points.mean(0), axis=1).argmin()]]
    distance = np.sqrt(np.min([(points[:, 0] - x) ** 2 + (points[:, 1] - y) ** 2 for x, y in entries], axis=0))
    radius, moved = TRUNK_MM / piece_mm * width, gate.last_motion[arm.region][solid > 0]
    if (
        min(solid.shape) > radius and _depth(solid).max() > radius
    ):  # somebody leans in, so the fingers are what is farthest from trunk and rim
        beyond = np.minimum(1.6 * _depth(gate.inside)[arm.region], _depth(_depth(arm.mask) <= radius, 1))
        distance, moved = beyond[solid > 0], np.zeros(len(moved))
        if distance.max() < 1.3 * radius:
            return []
    tip = _farthest(points, distance, moved, FINGER_WIDTHS * width)
    # A head or somebody else's arm may cross the rim too. The fingers are those of the arm that runs straight to them.
    lines = np.rint(tip + (rim - tip) * ALONG).astype(int).clip(0, np.array(solid.shape[::-1]) - 1)
    along = (solid[lines[..., 1], lines[..., 0]] > 0).sum(0)
    entry = rim[(along >= along.max() - 1) & (np.linalg.norm(rim - rim[along.argmax()], axis=1) < 2 * radius)].mean(0)
    return list((np.array([tip, entry]) + arm.window[:2]).tolist())


def _points(mask: Picture) -> Numbers:
    return np.asarray(cv2.findNonZero(mask)).reshape(-1, 2)


def _framed(mask: Numbers, value: int = 0) -> Numbers:
    return cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[value])


def _depth(mask: Numbers, outside: int = 0) -> Numbers:
    """For each pixel, the distance to the nearest one that is not set."""
    return cv2.distanceTransform(_framed(mask.astype(np.uint8), outside), cv2.DIST_L2, 3)[1:-1, 1:-1]


def _crossing(gate: Gate, arm: Blob, solid: Picture) -> Picture:
    """Where it crosses the rim, if only with what looks like a shadow."""
    return next((both for mask in (solid, arm.mask) if (both := gate.edge[arm.region] & mask).any()), 0 * solid)


def _farthest(points: Numbers, distance: Numbers, moved: Numbers, finger: float) -> Numbers:
    """A pile that the hand has changed and left stays joined to it. Only what moved with the hand is the hand."""
    end = distance > distance.max() - finger
    fresh = moved >= np.sort(moved[::7])[len(moved) // 7 * 17 // 20] - LEFT_BEHIND_SECONDS
    if fresh[end].mean() < 0.6:
        nearer = distance * fresh > max(0, (distance * fresh).max() - finger)
        if nearer.any() and math.dist(points[end].mean(0), points[nearer].mean(0)) > finger:
            end = nearer
    farthest = points[end][distance[end].argmax()]  # a second end may be nearly as far
    return np.asarray(points[end & (np.linalg.norm(points - farthest, axis=1) < 3 * finger)].mean(0))
