"""Follows a camera that sways, creeps or is bumped, by corners on the table that are tracked from a key frame."""

import math

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.plane.geometry import moved

PIXELS = 384 * 216  # of the grey copy; all lengths below are in its pixels
CORNERS, LEAST_CORNERS = 36, 8
CLEARANCE = 21  # around a corner: the outline of an arm, and its shadow, have the strongest
LEAST_SPREAD = 0.2  # of the picture's width: one card that slides is no bump
DOUBTFUL_SHIFT = 0.3  # from one frame to the next
LEAST_SHIFT = 0.1  # less is noise
STILL_LEVELS = 3  # of 255
LEAST_LIKENESS = 0.55
BUMP = 3.0  # a larger shift changes the perspective too
KEY_SECONDS = 2.0  # a key frame goes out of date as cards are laid
SEARCH_SECONDS = 0.5  # between tries to find a table that has jumped
AROUND = np.mgrid[-3:4, -3:4].reshape(2, -1).T.astype(np.float32)


class Registration:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.size = _small_size(shape)
        self.from_frame = scaling(self.size[0] / shape[1], self.size[1] / shape[0])
        self.lost = False
        self._key: Picture | None = None
        self._corners: Numbers = np.zeros((0, 2), np.float32)
        self._found: Numbers = np.eye(3)  # from the key frame to the latest
        self._told: Numbers = np.eye(3)  # and as much of that as has been passed on
        self._keyed = self._searched = -math.inf
        self._clear: Picture = np.zeros((0, 0), np.uint8)  # of people, in the key frame
        self._places: Numbers | None = None  # around each corner
        self._patches: Picture | None = None

    def follow(self, small: Picture, t: float, table: Picture, people: Picture, blurred: bool) -> Numbers | None:
        """The homography from the last frame's pixels to this one's, if it moved. `table` and `people` are masks."""
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        still = self._keeps_still(grey)
        if still and t - self._keyed < KEY_SECONDS:
            self.lost = False
            return None
        raised = cv2.add(grey, np.array([20.0]))
        detail = cv2.divide(raised, cv2.blur(raised, (9, 9)), scale=128)  # the same in any light
        found = self._tracked(detail)
        found = self._aligned(detail) if found is None and not still else found
        self.lost = found is None and not still and len(self._corners) >= LEAST_CORNERS
        if self.lost and t - self._searched > SEARCH_SECONDS:
            self._searched, found = t, self._matched(detail)
        self._found = found if found is not None and self._is_borne_out(found, detail) else self._found
        step = self._found @ np.linalg.inv(self._told)
        has_moved = _reach(step, self.size) > LEAST_SHIFT
        self._told = self._found if has_moved else self._told
        stale = t - self._keyed > KEY_SECONDS or _reach(self._found, self.size) > BUMP
        if stale and (not blurred or t - self._keyed > 2 * KEY_SECONDS) and grey.std() > 4:
            self._clear = cv2.erode(cv2.resize(~people, self.size), np.ones((CLEARANCE, CLEARANCE), np.uint8))
            clear = cv2.bitwise_and(self._clear, cv2.resize(table, self.size))
            corners = cv2.goodFeaturesToTrack(detail, CORNERS, 0.003, self.size[0] / 30, mask=clear)
            self._corners = np.reshape(() if corners is None else corners, (-1, 2)).astype(np.float32)
            self._key, self._keyed = detail, t
            self._found, self._told = np.eye(3), self._told @ np.linalg.inv(self._found)
        self._places = moved(self._corners, self._found)[:, None] + AROUND if len(self._corners) else None
        self._patches = self._patches_of(grey)
        return np.linalg.inv(self.from_frame) @ step @ self.from_frame if has_moved else None

    def _patches_of(self, grey: Picture) -> Picture | None:
        return None if self._places is None else cv2.remap(grey, self._places, None, cv2.INTER_NEAREST)

    def _keeps_still(self, grey: Picture) -> bool:
        """Most corners look just as they did when they were last tracked, so tracking can be saved."""
        if self._patches is None or (patches := self._patches_of(grey)) is None:
            return False
        return bool((cv2.absdiff(patches, self._patches).max(1) <= STILL_LEVELS).mean() > 0.6)

    def _tracked(self, detail: Picture) -> Numbers | None:
        if self._key is None or len(self._corners) < LEAST_CORNERS:
            return None
        guess, enough = moved(self._corners, self._found), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02)
        found, well, _ = cv2.calcOpticalFlowPyrLK(
            self._key, detail, self._corners, guess, None, None, (11, 11), 1, enough, cv2.OPTFLOW_USE_INITIAL_FLOW
        )
        return self._agreed(self._corners[well.ravel() == 1], found[well.ravel() == 1], 0.4, 0.4)

    def _aligned(self, detail: Picture) -> Numbers | None:
        """Grain drowns the corners of a bare table, but not the whole picture's likeness to itself."""
        if self._key is None:
            return None
        back, enough = np.linalg.inv(self._found), (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 4, 0.002)
        try:
            likeness, fitted = cv2.findTransformECC(
                detail, self._key, back[:2].astype(np.float32), cv2.MOTION_TRANSLATION, enough, self._clear, 3
            )
        except cv2.error:  # the two have nothing in common
            return None
        return np.linalg.inv(np.vstack([fitted, [0, 0, 1]])) if likeness > LEAST_LIKENESS else None

    def _matched(self, detail: Picture) -> Numbers | None:
        assert self._key is not None
        orb = cv2.ORB.create(400, nlevels=3, edgeThreshold=15, patchSize=15, fastThreshold=6)
        (old, old_looks), (new, new_looks) = (orb.detectAndCompute(picture, None) for picture in (self._key, detail))
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks) if old and new else ()
        ends = np.array([(old[pair.queryIdx].pt, new[pair.trainIdx].pt) for pair in pairs], np.float32)
        rough = self._agreed(ends[:, 0].copy(), ends[:, 1].copy(), 2.0, 0.2) if len(pairs) else None
        if rough is None:
            return None
        before, self._found = self._found, rough
        exact, self._found = self._tracked(detail), before
        return rough if exact is None and _reach(rough, self.size) > BUMP else exact

    def _agreed(self, old: Numbers, new: Numbers, within: float, share: float) -> Numbers | None:
        """The one movement that this share of the pairs has made, all over the picture."""
        if len(old) < LEAST_CORNERS:
            return None
        affine, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=within, maxIters=200)
        if affine is None or agree.sum() < max(LEAST_CORNERS, share * len(old)):
            return None
        shift, inliers = np.vstack([affine, [0, 0, 1]]), old[agree.ravel() == 1]
        if np.ptp(inliers, axis=0).max() < LEAST_SPREAD * self.size[0]:
            return None
        spread = cv2.contourArea(cv2.convexHull(inliers)) > 0.25 * self.size[0] * self.size[1]
        if spread and _reach(shift, self.size) > BUMP:  # enough to trust eight unknowns
            full, _ = cv2.findHomography(old, new, cv2.RANSAC, within)
            return shift if full is None else full
        return shift

    def _is_borne_out(self, found: Numbers, detail: Picture) -> bool:
        """On a plain table all corners are on pieces, which are swept away together. The rest must have moved too."""
        assert self._key is not None
        if _reach(found @ np.linalg.inv(self._found), self.size) < DOUBTFUL_SHIFT:
            return True
        key, flags = cv2.blur(self._key, (3, 3)), cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        with_it, without = (
            cv2.norm(
                key,
                cv2.blur(cv2.warpPerspective(detail, shift, self.size, None, flags, cv2.BORDER_REPLICATE), (3, 3)),
                cv2.NORM_L1,
                self._clear,
            )
            for shift in (found, self._found)
        )
        return bool(with_it < without)


def _small_size(shape: tuple[int, ...]) -> tuple[int, int]:
    scale = min(1.0, math.sqrt(PIXELS / (shape[0] * shape[1])))
    return max(1, round(shape[1] * scale)), max(1, round(shape[0] * scale))


def small_copy(frame: Picture) -> Picture:
    """Sampling to twice the size and then averaging costs a third of averaging it all."""
    width, height = _small_size(frame.shape)
    return cv2.resize(cv2.resize(frame, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)


def scaling(across: float, down: float) -> Numbers:
    """What resizing does to a pixel's middle."""
    return np.array([[across, 0, across / 2 - 0.5], [0, down, down / 2 - 0.5], [0, 0, 1]])


def _reach(shift: Numbers, size: tuple[int, int]) -> float:
    """How far it moves the middle half of a picture, at most."""
    points = np.array([[1, 1], [3, 1], [3, 3], [1, 3]]) * size / 4
    return float(np.abs(moved(points, shift) - points).max())
