"""The rim of the play: a circle round where pieces have lain. People sit outside it, and their arms cross it."""

import math
from collections import deque
from collections.abc import Iterable
from itertools import product

import cv2
import numpy as np

from companion.images import Numbers
from companion.tracking.looks import PIECE_MM, Point
from companion.vision.plane.geometry import moved
from companion.vision.plane.plane import UNIT, Plane

LEAST_MM = 380.0  # play takes up this much room, however few pieces show it yet
MARGIN_MM = 170.0  # room for a fan of discards, and for a hand behind it
FEWEST_PLACES = 2
WINDOW_WIDTHS, OVERLAP_WIDTHS = 8.0, 2.0  # a sweep's windows overlap, so that every piece is whole in one
BEYOND = 0.2  # of the windows outside the rim that each sweep takes in
CIRCLE = np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 48, endpoint=False)])


class Rim:
    def __init__(self, kind: str) -> None:
        self._mm = PIECE_MM[kind]
        self._pixels: deque[Point] = deque(maxlen=120)
        self._sweeps = 0

    def include(self, pixels: Iterable[Point], apart: float) -> bool:
        """Pieces have lain at these pixels. Gives whether any is `apart` from the places known."""
        new = [pixel for pixel in pixels if all(math.dist(pixel, known) > apart for known in self._pixels)]
        self._pixels.extend(new)
        return bool(new)

    def follow(self, shift: Numbers) -> None:
        if self._pixels:
            self._pixels = deque(map(tuple, moved(self._pixels, shift).tolist()), self._pixels.maxlen)

    def windows(self, plane: Plane, width: int, height: int) -> list[Numbers]:
        """The squares of the table for one sweep: all that pieces have lain near, and some of the others in turn."""
        view = plane.places(plane.in_view(width, height))
        near = plane.places(list(self._pixels)) if len(self._pixels) >= FEWEST_PLACES else view.mean(0)[None]
        low, high = view.min(0), view.max(0)
        across, down = (np.arange(low[n], high[n], WINDOW_WIDTHS) + WINDOW_WIDTHS / 2 for n in (0, 1))
        found, self._sweeps = [], self._sweeps + 1
        for n, middle in enumerate(np.array(list(product(across, down)))):
            square = (middle + UNIT * (WINDOW_WIDTHS + OVERLAP_WIDTHS)).astype(np.float32)
            area, shared = cv2.intersectConvexConvex(square, view)
            used = np.abs(near - middle).max(1).min() < WINDOW_WIDTHS / 2 + OVERLAP_WIDTHS
            if area > OVERLAP_WIDTHS**2 and (used or (n + self._sweeps) % round(1 / BEYOND) == 0):
                found.append(shared.reshape(-1, 2))
        return found or [view]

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
