"""Straightened crops: the one form in which the reader sees a piece, in training and in play."""

import math

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Value

KINDS = ("card", "tile")  # the finder's classes
NOTHING = "nothing"
LABELS: tuple[Value, ...] = (*range(1, 16), "W", "back", NOTHING)  # the reader's classes
WAYS = 4  # that a piece's top may point in a crop: up, right, down and left
CROP_SIZE = 64  # pixels a side
MARGIN = 0.06  # of the crop on each side, so that a slightly wrong box loses nothing


def upright(corners: Numbers) -> Numbers:
    """The same corners, clockwise, starting along a short side."""
    corners = np.asarray(corners, np.float32)
    a, b, c, d = corners[:: -1 if cv2.contourArea(corners, oriented=True) < 0 else 1].tolist()
    long_first = math.dist(a, b) + math.dist(c, d) > math.dist(b, c) + math.dist(d, a)
    return np.array((b, c, d, a) if long_first else (a, b, c, d), np.float32)


def straighten(picture: Picture, corners: Numbers, size: int = CROP_SIZE) -> Picture:
    corners = upright(corners)
    # A large piece is warped large and then averaged down, since warping alone would alias.
    side = size * min(4, max(1, round(math.dist(corners[1], corners[2]) / size)))
    low, high = side * MARGIN - 0.5, side * (1 - MARGIN) - 0.5
    square = np.array([[low, low], [high, low], [high, high], [low, high]], np.float32)
    matrix = cv2.getPerspectiveTransform(corners, square)
    crop = cv2.warpPerspective(picture, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA)


def stretched(crop: Picture) -> Picture:
    """The crop with its full range of brightness, so that dim light and glare matter less."""
    low, high = cv2.minMaxLoc(cv2.blur(crop, (3, 3)).reshape(len(crop), -1))[:2]
    gain = 255 / max(high - low, 70)  # a blank tile must not turn into amplified noise
    return cv2.addWeighted(crop, gain, crop, 0, 127.5 - gain * (high + low) / 2)
