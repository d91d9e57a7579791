"""Points under a homography, and a piece's true outline."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Point

SIDE_STEPS, DEPTH_STEPS = 16, 41  # samples along a side of a box, and across it
DEPTH_WIDTHS = 0.3  # how far from a box's side the piece's edge may lie
ASTRAY_WIDTHS = 0.8  # a corner this far from the box's is where two lines of the print meet
OUTWARD = 1.0  # against a line inside the box: a printed panel has stronger edges than its card
ALONG = np.linspace(0.2, 0.8, SIDE_STEPS)  # the corners are round


def moved(points: Numbers | Sequence[Point], matrix: Numbers) -> Numbers:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), matrix)[0])


def outline(picture: Picture, box: Numbers) -> Numbers:
    """The four straight edges nearest to a box. A box is always square, and the skew is what shows a slant."""
    width = float(np.linalg.norm(box - np.roll(box, 1, 0), axis=1).min())
    lines = np.array([_edge(picture, box[n], box[(n + 1) % 4], width) for n in range(4)])
    corners = np.cross(np.roll(lines, 1, 0), lines)
    corners = np.asarray(corners[:, :2] / corners[:, 2:], np.float32)
    return corners if np.linalg.norm(corners - box, axis=1).max() < ASTRAY_WIDTHS * width else box


def _edge(picture: Picture, start: Numbers, end: Numbers, width: float) -> Numbers:
    """The line near this side across which the colour changes most, and most evenly."""
    side = end - start
    normal = np.array([side[1], -side[0]]) / np.linalg.norm(side)
    depths = np.linspace(-1, 1, DEPTH_STEPS) * DEPTH_WIDTHS * width
    grid = (start + ALONG[:, None, None] * side + depths[:, None] * normal).astype(np.float32)
    strip = cv2.remap(picture, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    slopes = np.gradient(cv2.GaussianBlur(strip.astype(np.float32), (5, 1), 0), axis=1)
    slopes = np.sign(slopes) * np.sqrt(np.abs(slopes))  # a long faint edge outweighs a short stroke of a numeral
    first, last = np.indices((DEPTH_STEPS, DEPTH_STEPS)).reshape(2, -1)
    crossings = np.rint(np.linspace(first, last, SIDE_STEPS)).astype(int)
    strength = np.linalg.norm(slopes[np.arange(SIDE_STEPS)[:, None], crossings].sum(0), axis=1)
    off = (first + last) / (DEPTH_STEPS - 1) - 1
    best = int((strength * (1 - off**2) * (1 + OUTWARD * np.minimum(off, 0))).argmax())
    return np.cross([*grid[0, first[best]], 1], [*grid[-1, last[best]], 1])
