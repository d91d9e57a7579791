"""The gate: a cheap difference that puts the models' work in order. Nothing that it says is taken for a fact."""

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.background import Background

CHANGE_LEVELS = 22  # of 255; grain and compression stay below it in so small a picture
MOTION_LEVELS = 14
LEAST_SHARE = 0.25  # of a square piece width
LEAST_MOTION = 6  # pixels
SPECK, JOIN = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)


def _differs(one: Picture, other: Picture, levels: int) -> Picture:
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    most = cv2.threshold(cv2.max(cv2.max(blue, green), red), levels, 255, cv2.THRESH_BINARY)[1]
    return cv2.morphologyEx(most, cv2.MORPH_OPEN, SPECK)


class Gate:
    def __init__(self, background: Background) -> None:
        self._background, self._last = background, background.picture
        self._examined = background.picture.copy()  # each place as it was when it was last proposed
        self.changed: Picture = np.zeros(background.size[::-1], np.uint8)
        self._moving = self.changed

    def sees_motion(self, inside: Picture) -> bool:
        """Since the last frame of which it said so."""
        self._moving = _differs(self._background.picture, self._last, MOTION_LEVELS)
        if moves := cv2.countNonZero(cv2.bitwise_and(self._moving, inside)) >= LEAST_MOTION:
            self._last = self._background.picture
        return moves

    def propose(self, people: Picture, inside: Picture, known: list[Numbers], piece_width: float) -> list[Numbers]:
        """Where something new may have come to rest, as outlines in the frame. Known pieces are checked anyway."""
        picture = self._background.picture
        self.changed = _differs(picture, self._examined, CHANGE_LEVELS)
        busy: Picture = cv2.dilate(cv2.bitwise_or(people, self._moving), JOIN)
        at_rest: Picture = self.changed & inside & ~busy
        if not at_rest.any():
            return []
        piles = self._background.mask(known)
        cv2.copyTo(picture, cv2.bitwise_and(at_rest, piles), self._examined)
        at_rest &= ~piles
        found = []
        for outline in cv2.findContours(cv2.dilate(at_rest, JOIN), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            window = np.s_[top : top + height, left : left + width]
            if cv2.countNonZero(at_rest[window]) >= LEAST_SHARE * piece_width**2:
                if not self._is_shading(window, at_rest[window]):
                    found.append(self._background.to_frame(cv2.convexHull(outline)))
                cv2.copyTo(picture[window], at_rest[window], self._examined[window])
        return found

    def _is_shading(self, window: tuple[slice, slice], mask: Picture) -> bool:
        """A new piece brings print or a colour of its own, and a shadow neither."""
        ratio = cv2.divide(self._background.picture[window], self._examined[window], scale=100)
        mean, spread = cv2.meanStdDev(ratio, mask=mask)
        grey = cv2.meanStdDev(self._background.picture[window], mask=mask)[1]
        return bool(min(spread.max(), grey.max()) < 9 and np.ptp(mean) < 10 and mean.max() < 150)
