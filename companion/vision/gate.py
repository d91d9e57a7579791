"""The motion gate: what differs from the settled table, on a small copy of each frame.

It watches only inside the rim of the play. An arm always reaches in over that rim or the picture's edge, so a
changed region that touches either is an arm, and one that does not is an island: something left on the table, or
taken from it. No colour is assumed.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.plane.registration import find_shift
from companion.vision.reading.readings import Window

GATE_PIXELS = 384 * 216  # a tile is still about ten pixels wide
CHANGE_LEVELS = 13  # of 255; sensor noise and compression stay below it once averaged down
MOTION_LEVELS = 16  # between two frames
LEAST_BLOB = 14  # gate pixels
ADAPT_SECONDS = 0.3  # how often the settled picture takes in slow changes of light
STEADY_SECONDS = 3.0  # how often to check for a camera that creeps
UPSET_SHARE = 0.12  # of the picture; more than arms change, so the camera may have moved
BLIND_SHARE = 0.6
RESTLESS_LOOKS = 5.0  # within about RESTLESS_SECONDS; no pile is played on that often, but held cards sway
RESTLESS_SECONDS = 3.0
SHADOW_LIGHT = 40  # per cent of the light: the least that a shadow leaves
SHADOW_TINT = 10  # and by how much that differs between the colours
JOIN = np.ones((5, 5), np.uint8)  # bridges the gaps where an arm matches the table


@dataclass(frozen=True)
class Blob:
    window: Window
    mask: Picture  # within the window
    is_arm: bool

    @cached_property
    def region(self) -> tuple[slice, slice]:
        left, top, right, bottom = self.window
        return slice(top, bottom), slice(left, right)

    @cached_property
    def area(self) -> int:
        return cv2.countNonZero(self.mask)

    def meets(self, other: "Blob") -> bool:
        mine, its = self.window, other.window
        if mine[2] <= its[0] or its[2] <= mine[0] or mine[3] <= its[1] or its[3] <= mine[1]:
            return False
        left, top, right, bottom = (
            max(mine[0], its[0]),
            max(mine[1], its[1]),
            min(mine[2], its[2]),
            min(mine[3], its[3]),
        )
        ours = self.mask[top - mine[1] : bottom - mine[1], left - mine[0] : right - mine[0]]
        return bool((ours & other.mask[top - its[1] : bottom - its[1], left - its[0] : right - its[0]]).any())


def _blob_of(outline: Numbers) -> Blob:
    left, top, width, height = cv2.boundingRect(outline)
    mask = np.zeros((height, width), np.uint8)
    cv2.drawContours(mask, [outline], 0, 255, -1, offset=(-left, -top))
    return Blob((left, top, left + width, top + height), mask, False)


def _above(one: Picture, other: Picture, levels: float) -> Picture:
    return cv2.bitwise_not(cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, float(levels))))


def _shadows(picture: Picture, settled: Picture) -> Picture:
    blue, green, red = cv2.split(cv2.divide(picture, settled, scale=100))
    least, most = cv2.min(cv2.min(blue, green), red), cv2.max(cv2.max(blue, green), red)
    return np.asarray((least > SHADOW_LIGHT) & (most < 100) & (most - least < SHADOW_TINT)).astype(np.uint8) * 255


def _grey(picture: Picture) -> Picture:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


class Gate:
    def __init__(self, frame: Picture, t: float) -> None:
        self.scale = min(1.0, (GATE_PIXELS / (frame.shape[0] * frame.shape[1])) ** 0.5)  # gate pixels per frame pixel
        self.size = max(1, round(frame.shape[1] * self.scale)), max(1, round(frame.shape[0] * self.scale))
        self.picture = self._shrunk(frame)
        self.settled = self.picture.copy()
        self.changed: Picture = np.zeros(self.size[::-1], np.uint8)
        self.unshaded: Picture = self.changed.copy()  # what has changed, and is not only dimmer
        self.arms: Picture = self.changed.copy()
        self.last_motion = np.full(self.size[::-1], t, np.float32)
        self._passed = self.last_motion.copy()
        self._unrest = np.zeros(self.size[::-1], np.float32)
        self.blobs: list[Blob] = []
        self.share = 0.0
        self.inside: Picture = np.full_like(self.changed, 255)
        self.watch_within(None)
        self.t = self._adapted = self._steadied = t

    def _shrunk(self, frame: Picture) -> Picture:
        # Sampling to twice the size and then averaging costs a third of averaging it all.
        double = cv2.resize(frame, (self.size[0] * 2, self.size[1] * 2), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(double, self.size, interpolation=cv2.INTER_AREA)

    def watch_within(self, rim: Numbers | None) -> None:
        """From now on only inside this outline, in frame pixels; with None, everywhere."""
        was_outside, self.inside = ~self.inside, np.full_like(self.inside, 255 * (rim is None))
        cv2.copyTo(self.picture, was_outside, self.settled)
        if rim is not None:
            cv2.fillPoly(self.inside, [np.rint(rim * self.scale).astype(np.int32)], 255)
        self.edge = cv2.subtract(self.inside, cv2.erode(self.inside, JOIN[:3, :3], borderValue=0))

    @property
    def blind(self) -> bool:
        return self.share > BLIND_SHARE

    def update(self, frame: Picture, t: float, suspect_bump: bool = False) -> Numbers | None:
        """Take a frame. If the camera has moved, gives the homography from old frame pixels to new."""
        previous, self.picture, self.t = self.picture, self._shrunk(frame), t
        motion = _above(self.picture, previous, MOTION_LEVELS)
        if cv2.countNonZero(motion):
            self.last_motion[cv2.erode(motion, np.ones((2, 2), np.uint8)) > 0] = t
        lit = self._compare()
        shift = None
        if t - self._steadied > (0.2 if suspect_bump or self.share > UPSET_SHARE else STEADY_SECONDS):
            self._steadied, shift = t, self._steady(lit)
            lit = lit if shift is None else self._compare()
        self.changed &= self.inside
        joined = cv2.dilate(self.changed, JOIN) & self.inside
        self._find_blobs(joined)
        self.unshaded = self.changed & ~_shadows(self.picture, lit) if self.blobs else self.changed
        if t - self._adapted > ADAPT_SECONDS and not self.blind:
            cv2.copyTo(self._unrest * math.exp((self._adapted - t) / RESTLESS_SECONDS), ~self.arms, self._unrest)
            self._adapted, self.settled = t, lit
            cv2.copyTo(cv2.addWeighted(lit, 0.6, self.picture, 0.4, 0), cv2.bitwise_not(joined), self.settled)
        return shift

    def _compare(self) -> Picture:
        """Marks what changed, and gives the settled picture as the present light would show it."""
        ratios = (self.picture[4::12, 4::12].astype(np.float32) + 4) / (self.settled[4::12, 4::12] + np.float32(4))
        gain = np.sort(ratios.reshape(-1, 3), axis=0)[ratios.size // 6] if ratios.size else np.ones(3)
        steady = np.abs(gain - 1).max() < 0.02
        lit = self.settled if steady else cv2.transform(self.settled, np.diag(np.clip(gain, 0.3, 3.5)))
        self.changed = cv2.morphologyEx(
            _above(self.picture, lit, CHANGE_LEVELS), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)
        )
        self.share = cv2.countNonZero(self.changed) / self.changed.size
        return lit

    def _steady(self, lit: Picture) -> Numbers | None:
        shift = find_shift(_grey(lit), _grey(self.picture))
        if shift is None and self.share > 2 * UPSET_SHARE:
            shift = find_shift(_grey(lit), _grey(self.picture), far=True)
        if shift is None:
            return None
        warped = self.picture.copy()  # what the bump brought into view counts as settled
        cv2.warpPerspective(lit, shift, self.size, warped, cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT)
        if cv2.norm(warped, self.picture, cv2.NORM_L1) > 0.9 * cv2.norm(lit, self.picture, cv2.NORM_L1):
            return None
        self.settled = warped
        to_gate = np.array([[self.scale, 0, self.scale / 2 - 0.5], [0, self.scale, self.scale / 2 - 0.5], [0, 0, 1]])
        return np.asarray(np.linalg.inv(to_gate) @ shift @ to_gate)

    def _find_blobs(self, joined: Picture) -> None:
        self.blobs, self.arms = [], np.zeros_like(joined)
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            blob = _blob_of(outline)
            if cv2.countNonZero(self.changed[blob.region]) >= LEAST_BLOB:
                self.blobs.append(blob)
                if self.edge[blob.region][blob.mask > 0].any():
                    self.take_for_arm(blob)

    def take_for_arm(self, blob: Blob) -> Blob:
        arm = replace(blob, is_arm=True)
        self.blobs = [arm if other is blob else other for other in self.blobs]
        self.arms[blob.region] |= blob.mask
        return arm

    def changed_beside(self, blob: Blob, pieces: Iterable[Numbers]) -> float:
        """How many frame pixels of a blob's change these pieces do not account for."""
        rest = cv2.bitwise_and(self.changed[blob.region], blob.mask)
        for corners in pieces:
            cv2.fillConvexPoly(rest, self._outline(corners, 1.3) - blob.window[:2], 0)
        return cv2.countNonZero(rest) / self.scale**2

    def _outline(self, corners: Numbers, grow: float) -> Numbers:
        middle = corners.mean(0)
        return np.asarray(np.round(((corners - middle) * grow + middle) * self.scale), np.int32)

    def hull(self, blob: Blob) -> Numbers:
        """A blob's convex outline, in frame pixels."""
        points = cv2.convexHull(cv2.findNonZero(blob.mask)).reshape(-1, 2) if blob.area else np.zeros((1, 2))
        return np.asarray((points + blob.window[:2] + 0.5) / self.scale, np.float32)

    def still_for(self, blob: Blob) -> float:
        return self.t - cv2.minMaxLoc(self.last_motion[blob.region], blob.mask)[1]

    def stir(self, blob: Blob, reach: float) -> None:
        """Count one more change here, and for `reach` frame pixels around."""
        left, top, right, bottom = blob.window
        more = round(reach * self.scale)
        around = self._unrest[max(0, top - more) : bottom + more, max(0, left - more) : right + more]
        np.minimum(around + 1, 3 * RESTLESS_LOOKS, out=around)

    def is_restless(self, blob: Blob) -> bool:
        return cv2.mean(self._unrest[blob.region], blob.mask)[0] > RESTLESS_LOOKS

    def settle(self, blob: Blob) -> None:
        """From now on, this is how the table looks there."""
        self.settled[blob.region][blob.mask > 0] = self.picture[blob.region][blob.mask > 0]

    def settle_all(self) -> None:
        self.settled, self.share, self.blobs = self.picture.copy(), 0.0, []
        self.arms[:] = 0

    def is_solid(self, blob: Blob) -> bool:
        """Whether a thing lies there now. A change of light has no outline, nor has the place that an arm left."""
        rim = cv2.subtract(blob.mask, cv2.erode(blob.mask, JOIN, iterations=2, borderValue=0))
        now, before = (
            sum(cv2.mean(cv2.morphologyEx(picture[blob.region], cv2.MORPH_GRADIENT, JOIN[:3, :3]), rim)[:3])
            for picture in (self.picture, self.settled)
        )
        return now > 1.15 * before + 6

    def footprint(self, corners: Numbers, grow: float = 1.0) -> Blob:
        """A piece's place, from its corners in the frame."""
        shape = self._outline(corners, grow)
        left, top = np.clip(shape.min(0), 0, np.array(self.size) - 1).tolist()
        right, bottom = np.clip(shape.max(0) + 1, 1, self.size).tolist()
        mask = np.zeros((bottom - top, right - left), np.uint8)
        cv2.fillConvexPoly(mask, shape - (left, top), 255)
        return Blob((left, top, right, bottom), mask, False)

    def under_arm(self, place: Blob) -> float:
        return cv2.mean(self.arms[place.region], place.mask)[0] / 255

    def disturbed(self, place: Blob) -> float:
        return cv2.mean(self.changed[place.region], place.mask)[0] / 255

    def is_held(self, corners: Numbers) -> bool:
        """Fingers that hold a piece must cross the strip of table around it."""
        around = self.footprint(corners, 1.45)
        cv2.fillConvexPoly(around.mask, self._outline(corners, 1.2) - around.window[:2], 0)
        return cv2.mean(self.unshaded[around.region], around.mask)[0] / 255 > 0.1

    def leads_away(self, corners: Numbers, pieces: Iterable[Numbers]) -> bool:
        """Whether the change at a piece runs on unbroken to well beyond it, but for over these other pieces."""
        around = self.footprint(corners, 2.2)
        solid = cv2.morphologyEx(self.unshaded, cv2.MORPH_OPEN, JOIN[:2, :2])  # less the thin edges of shadows
        for other in pieces:
            cv2.fillConvexPoly(solid, self._outline(other, 1.3), 0)
        cv2.fillConvexPoly(solid, self._outline(corners, 1.2), 255)
        labels = cv2.connectedComponents(solid[around.region])[1]
        own = labels[cv2.fillConvexPoly(0 * around.mask, self._outline(corners, 1) - around.window[:2], 255) > 0]
        return bool(np.isin(labels[cv2.erode(around.mask, JOIN[:3, :3], borderValue=0) == 0], own).any())

    def left_behind(self, arm: Blob, seconds: float, least: float) -> list[Blob]:
        """Parts of an arm that have come to rest: a shadow or a sleeve may join a laid piece to it.

        `least` is their smallest area in frame pixels.
        """
        moving = cv2.dilate((self.last_motion[arm.region] > self.t - seconds).astype(np.uint8), JOIN)
        still = cv2.morphologyEx((self.unshaded[arm.region] & arm.mask) * (moving == 0), cv2.MORPH_CLOSE, JOIN[:3, :3])
        outlines = cv2.findContours(still, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=arm.window[:2])[0]
        parts = [_blob_of(outline) for outline in outlines if cv2.contourArea(outline) > least * self.scale**2]
        return [p for p in parts if (self.last_motion[p.region] > self._passed[p.region])[p.mask > 0].mean() > 0.3]

    def pass_over(self, part: Blob) -> None:
        """It is not given as left behind again until it has moved."""
        self._passed[part.region][part.mask > 0] = self.t

    def is_shadow(self, blob: Blob) -> bool:
        return not (self.unshaded[blob.region] & blob.mask).any()
