"""The table as it lay minutes ago. A pale square of a checked cloth looks like a blank tile, but was there before."""

import math
from collections import deque

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Look
from companion.vision.plane.plane import Plane
from companion.vision.views import shrunk

EVERY_SECONDS = 120.0  # longer than anybody takes to lay a row out
WIDEST = 1920  # pixels, of what is kept
ALIKE, PLAIN = 0.9, 10.0  # a correlation, and the variance that a table with no pattern stays under
BLUR, AROUND = (5, 3), np.full(13, 1 / 13)  # in pixels of a strip
View = tuple[Picture, Plane]


class Cloth:
    def __init__(self) -> None:
        self.views: deque[View] = deque(maxlen=2)  # the earlier first
        self._taken = -math.inf

    def follow(self, look: Look, frame: Picture, plane: Plane) -> None:
        if look.remap:
            remap = np.reshape(look.remap, (3, 3))
            self.views = deque(((picture, Plane(remap @ old.matrix)) for picture, old in self.views), 2)
        if look.t - self._taken > EVERY_SECONDS and not look.blind:
            picture, self._taken = shrunk(frame, WIDEST), look.t
            self.views.append((picture, plane.shifted(np.diag([*[len(picture) / len(frame)] * 2, 1]))))


def is_cloth(strip: Picture, earlier: Picture) -> Numbers:
    """For each pixel along a strip, whether its middle still shows the pattern that it did."""
    now, then = (one[len(one) // 8 : -len(one) // 8].astype(np.float32) for one in (strip, earlier))
    now, then = (cv2.blur(one - one.mean((0, 2), keepdims=True), BLUR) for one in (now, then))
    shared, *own = (np.convolve(one.mean((0, 2)), AROUND, "same") for one in (now * then, now**2, then**2))
    return np.asarray(shared > ALIKE * np.sqrt(own[0] * own[1]) + PLAIN)
