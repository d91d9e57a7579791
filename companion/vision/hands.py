"""Where people and their fingertips are, by the hand model, and how long fingers were at a piece."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Point
from companion.vision.background import Background
from companion.vision.plane.geometry import moved
from companion.vision.plane.plane import UNIT, Plane
from companion.vision.reading.models import HAND_CELL, load_hand_model
from companion.vision.reading.readings import Reading

MM_A_PIXEL = 5.5  # the scale at which the model sees best
NEW_HAND, SAME_HAND = 0.45, 0.25  # how sure it must be of fingertips, and of ones that it has just seen
REMEMBER_SECONDS = 12.0
REACH = {"card": 0.68, "tile": 1.6}  # piece widths from fingertips to a piece that they touch
NEAR_WIDTHS = 1.25  # or this far, if no other piece is nearer: cards are held by their edge
GRIP_WIDTHS, FINGERS_HIGH_MM = 0.3, 15.0
RESTING_SPEED = 4.0  # piece widths a second; a faster hand is only passing over
IDLE_SECONDS = 1.2  # fingers that stay this long clear of every piece are waiting, or holding a hand of cards
SWAY_MM = 55.0  # how far they drift meanwhile
BLURRING_SECONDS = 0.5
REST_SECONDS = 20.0  # a place where they waited is remembered for this long
PERSON = -0.4  # log odds from which a pixel is somebody's
CONTEXT_MM = 130.0  # beyond the rim: fingers that only just cross it are known by their hand
ARM_MM, FINGER_MM = 500.0, 10.0
AROUND = np.ones((5, 5), np.uint8)  # cells, within which there is one peak, and the hand that it belongs to
WAYS = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 48, endpoint=False)])


class Hand(NamedTuple):
    t: float
    seconds: float
    tip: Point  # where its fingers work, in the background's pixels
    entry: Point  # where its arm crosses the rim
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


class Hands:
    def __init__(self, background: Background, kind: str, piece_mm: float) -> None:
        self.people: Picture = np.zeros(background.size[::-1], np.uint8)  # a mask
        self.reaching: list[Hand] = []  # those that are not idle
        self.present: list[Hand] = []
        self._background, self._reach, self._mm = background, REACH[kind], piece_mm
        self._on_piles = kind == "card"  # a card goes onto the pile that is touched, and a tile beside it
        self._found: list[tuple[Point, Point]] = []  # fingertips, and where their arm comes in
        self._rests: list[_Rest] = []
        self._trail: deque[Hand] = deque()
        self._stops: deque[Numbers] = deque(maxlen=8)  # what fingers at rest could reach, until it comes clear
        self._given: deque[tuple[float, Numbers]] = deque(maxlen=4)  # and since when it has

    def find(self, inside: Picture, width: float, plane: Plane | None = None) -> None:
        """Run the model on what is `inside` the rim or near it. `width` is a piece's, in the background's pixels."""
        mm = self._mm / width
        left, top, across, down = cv2.boundingRect(inside if inside.any() else ~inside)
        margin = round(CONTEXT_MM / mm)
        window = np.s_[max(0, top - margin) : top + down + margin, max(0, left - margin) : left + across + margin]
        marks = load_hand_model().mark(self._background.picture[window], self._background.table[window])
        self.people, (down, across) = np.zeros_like(inside), inside[window].shape
        people = cv2.resize(marks[0], None, fx=HAND_CELL, fy=HAND_CELL)[:down, :across] > PERSON
        self.people[window] = people * np.uint8(255)
        before, self._found = self._found, []
        for (x, y), way, sureness in _fingertips(marks):
            tip = x + window[1].start, y + window[0].start
            pixel = min(max(round(tip[0]), 0), inside.shape[1] - 1), min(max(round(tip[1]), 0), len(inside) - 1)
            if not inside[pixel[::-1]]:
                continue
            grip = self._grip(tip, way, plane) if plane else tip
            if sureness > NEW_HAND or any(math.dist(grip, other) * mm < SWAY_MM for other, _ in before):
                cv2.circle(self.people, pixel, round(FINGER_MM / mm), [255], -1)  # fingers are too thin for the mask
                self._found.append((grip, _entry(self.people, inside, tip, way, ARM_MM / mm)))

    def _grip(self, tip: Point, way: Numbers, plane: Plane) -> Point:
        """The place that fingers work at: they are above the table, and hold a piece by its near edge."""
        fingers, behind = self._background.to_frame(np.array([tip, tip + way]))
        ahead = np.diff(plane.places([behind, fingers]), axis=0)[0]
        below = plane.below(fingers, FINGERS_HIGH_MM / self._mm, self._background.frame_size)
        grip = below + ahead * GRIP_WIDTHS / (np.linalg.norm(ahead) + 1e-6)
        x, y = moved(plane.pixels([grip]), self._background.from_frame)[0].tolist()
        return x, y

    def follow(self, t: float, seconds: float, width: float, piles: Sequence[Point]) -> None:
        """Note where the hands that were last found are now. `piles` are in the frame's pixels."""
        before, self.present, mm = self.present, [], self._mm / width
        for tip, entry in self._found:
            step = min((math.dist(tip, hand.tip) for hand in before), default=math.inf)
            self.present.append(Hand(t, seconds, tip, entry, step <= RESTING_SPEED * width * seconds))
        self._rests = [r for r in self._rests if t - r.last < (REST_SECONDS if r.seconds > IDLE_SECONDS else 0.5)]
        places = moved(piles, self._background.from_frame).tolist() if piles else []
        self.reaching = [hand for hand in self.present if not self._idles(hand, SWAY_MM / mm, places)]
        reach = self._reach * width
        for hand in self.reaching:
            at_pile = any(math.dist(hand.tip, pile) < reach for pile in places) and self._on_piles
            if hand.resting and not at_pile and all(math.dist(hand.tip, stop.mean(0)) > reach for stop in self._stops):
                self._stops.append(hand.tip + 2 * reach * UNIT)
        self._trail.extend(self.present)
        while self._trail and self._trail[0].t < t - REMEMBER_SECONDS:
            self._trail.popleft()

    def left_places(self, t: float, blurred: bool) -> list[Numbers]:
        """Outlines in the frame where fingers may have laid something, each given once, when it has come clear."""
        if blurred:  # it began before it could be told, so the last ones were not seen well
            self._stops.extend(stop for when, stop in self._given if t - when < BLURRING_SECONDS)
            self._given.clear()
            return []
        stops, outlines = list(self._stops), [self._background.to_frame(stop) for stop in self._stops]
        clear = [share == 0 for share in self._background.shares(self.people, outlines)]
        self._stops = deque(compress(stops, np.logical_not(clear)), self._stops.maxlen)
        self._given.extend((t, stop) for stop in compress(stops, clear))
        return list(compress(outlines, clear))

    def _idles(self, hand: Hand, sway: float, piles: Sequence[Point]) -> bool:
        if any(math.dist(hand.tip, pile) < sway for pile in piles):
            return False
        near = [rest for rest in self._rests if math.dist(hand.tip, rest.at) < sway]
        if not near:
            self._rests.append(_Rest(hand.tip, 0.0, hand.t))
            return False
        rest = max(near, key=lambda rest: rest.seconds)
        rest.seconds, rest.last = rest.seconds + hand.seconds, hand.t
        return rest.seconds > IDLE_SECONDS

    def in_frame(self, point: Point) -> Point:
        x, y = self._background.to_frame(np.array([point]))[0].tolist()
        return x, y

    def holds(self, piece: Reading) -> bool:
        """Fingers are on it or, since a card is held by its edge, at rest beside it. A back is about to be turned."""
        beside = GRIP_WIDTHS * piece.width * self._on_piles * (2 if piece.value == "back" else 1)
        depths = ((cv2.pointPolygonTest(piece.corners, self.in_frame(h.tip), True), h.resting) for h in self.present)
        return any(depth > -beside * resting for depth, resting in depths)

    def touch(self, piece: Reading, others: Sequence[Reading], since: float, near: float = NEAR_WIDTHS) -> Touch:
        """Fingers after `since` that were within reach of a piece's middle line, or `near` it and no other."""
        piece, *others = (replace(r, corners=moved(r.corners, self._background.from_frame)) for r in (piece, *others))

        def touches(tip: Point) -> bool:
            away = _widths_from(piece, tip)
            return away < self._reach or (away < near and all(_widths_from(o, tip) > away for o in others))

        within = (max(self._reach, near) + 0.5) * piece.width
        there = [h for h in self._trail if h.t > since and math.dist(h.tip, piece.middle) < within and touches(h.tip)]
        resting = [hand for hand in there if hand.resting]
        if not (last := resting or there):
            return Touch()
        return Touch(sum(hand.seconds for hand in resting), last[-1].t, self.in_frame(last[len(last) // 2].entry))


def _widths_from(piece: Reading, tip: Point) -> float:
    return min(math.dist(tip, point) for point in piece.spine) / piece.width


def _fingertips(marks: Numbers) -> list[tuple[Point, Numbers, float]]:
    """Each peak's place, the direction of its elbow, and its height. The cells around it have a say."""
    heat, found = 1 / (1 + np.exp(-marks[1].clip(-20, 20))), []
    peaks = (heat > SAME_HAND) & (heat >= cv2.dilate(heat, AROUND)) & (cv2.dilate(marks[0], AROUND) > PERSON)
    for row, column in np.argwhere(peaks).tolist():
        rows, columns = around = np.s_[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]
        weights = heat[around] ** 2 / (heat[around] ** 2).sum()
        cells = np.indices(weights.shape)[::-1] + np.reshape([columns.start, rows.start], (2, 1, 1))
        x, y = ((((cells + marks[2:4, rows, columns]) * weights).sum((1, 2)) + 0.5) * HAND_CELL - 0.5).tolist()
        found.append(((x, y), (marks[4:, rows, columns] * weights).sum((1, 2)), float(heat[row, column])))
    return found


def _entry(people: Picture, inside: Picture, tip: Point, way: Numbers, arm: float) -> Point:
    """Where the straight line from the fingertips that keeps best to their arm leaves the play."""
    rays = (tip + WAYS[:, None] * np.linspace(0.05, 1, 20)[:, None] * arm).astype(np.float32)
    on_arm = cv2.remap(people, rays[..., 0], rays[..., 1], cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    heading = np.exp(12 * (on_arm.mean(1) / 255 + 0.4 * WAYS @ way)) @ WAYS
    line = (tip + np.arange(0.0, sum(inside.shape), 2)[:, None] * heading / np.linalg.norm(heading)).astype(np.float32)
    x, y = line[cv2.remap(inside, line[:, :1], line[:, 1:], cv2.INTER_NEAREST).argmin()].tolist()
    return x, y
