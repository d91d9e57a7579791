"""The rim of the play: a circle round where pieces have lain. People sit outside it, and their arms cross it."""

import math
from collections import deque
from collections.abc import Iterable

import cv2
import numpy as np

from companion.images import Numbers
from companion.tracking.looks import PIECE_MM, Point
from companion.vision.plane.geometry import moved
from companion.vision.plane.plane import Plane

LEAST_MM = 380.0  # play takes up this much room, however few pieces show it yet
MARGIN_MM = 170.0  # room for a fan of discards, and for a hand behind it
FEWEST_PLACES = 2
CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 48, endpoint=False)])


class Rim:
    def __init__(self, kind: str) -> None:
        self._mm = PIECE_MM[kind]
        self._pixels: deque[Point] = deque(maxlen=120)

    def include(self, pixels: Iterable[Point], apart: float) -> bool:
        """Pieces have lain at these pixels. Gives whether any is `apart` from the places known."""
        new = [pixel for pixel in pixels if all(math.dist(pixel, known) > apart for known in self._pixels)]
        self._pixels.extend(new)
        return bool(new)

    def follow(self, shift: Numbers) -> None:
        if self._pixels:
            self._pixels = deque(map(tuple, moved(self._pixels, shift).tolist()), self._pixels.maxlen)

    def outline(self, plane: Plane, width: int, height: int, marked: Numbers | None = None) -> Numbers | None:
        """In pixels; None while too little is known. It takes in the corners that a table file has `marked`."""
        if len(self._pixels) < FEWEST_PLACES:
            return None
        aimed_at = (width / 2, height / 2)
        middle, radius = cv2.minEnclosingCircle(plane.places([*self._pixels, aimed_at]))
        circle = CIRCLE * max(LEAST_MM / self._mm, radius + MARGIN_MM / self._mm) + middle
        if marked is not None:
            circle = cv2.convexHull(np.r_[circle, plane.places(marked)].astype(np.float32))
        view = plane.places(plane.in_view(width, height))
        _, shared = cv2.intersectConvexConvex(circle.astype(np.float32), view)
        return plane.pixels(shared.reshape(-1, 2))
