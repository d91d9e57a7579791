"""Pieces spread in a row to be counted, and what could be taken for such a row. Lengths are in piece widths."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from companion.drawing.paint import box, lay
from companion.images import Picture

NARROWEST = 0.1  # of a card that can be counted: 6 mm


class Laid(NamedTuple):
    along: float
    across: float
    degrees: float


def spread(rng: Random, count: int, gap: float) -> list[Laid]:
    """Cards that each show about `gap`, from 0 on, the lowest first."""
    uneven, wobble, askew = rng.uniform(0.1, 0.6), rng.uniform(0.01, 0.07), rng.uniform(1, 5.5)
    places = np.cumsum([0, *(max(NARROWEST, gap * rng.uniform(1 - uneven, 1 + uneven)) for _ in range(count - 1))])
    return [Laid(float(along), rng.gauss(0, wobble), rng.gauss(0, askew)) for along in places]


def tipped(rng: Random, count: int) -> list[Laid]:
    """Tiles side by side, from 0 on."""
    pitch, wobble, askew = 1 + 0.2 * rng.random() ** 2, rng.uniform(0, 0.14), rng.uniform(0.3, 3)
    steps = (pitch + rng.gauss(0, 0.02) + (rng.random() < 0.05) * rng.random() for _ in range(count - 1))
    return [Laid(float(along), rng.gauss(0, wobble), rng.gauss(0, askew)) for along in np.cumsum([0, *steps])]


def piled(rng: Random) -> list[Laid]:
    """A loose heap, or discards that are fanned lengthways."""
    loose, fan, count = rng.uniform(0.05, 0.2), rng.choice([0, 0, -0.33, 0.33]), rng.randint(3, 6)
    return [
        Laid(rng.gauss(0, loose / (1 + 6 * abs(fan))), rng.gauss(fan * (count - n), loose), rng.gauss(0, 70 * loose))
        for n in range(1, count + 1)
    ]


def lay_row(
    picture: Picture,
    row: Sequence[Laid],
    sprites: Sequence[Picture],
    width: float,
    shadow: tuple[float, float, float],
    side: tuple[float, float] = (0, 0),
) -> Picture:
    """Gives which piece is on top at each pixel, from 1 on. A slanted camera sees this much of a tile's `side`."""
    owners = np.zeros(picture.shape[:2], np.uint8)
    boxes = [
        box(laid.along * width, laid.across * width, width, width * sprite.shape[0] / sprite.shape[1], laid.degrees)
        for laid, sprite in zip(row, sprites, strict=True)
    ]
    for corners, sprite in zip(boxes, sprites, strict=True) if any(side) else ():
        below = cv2.convexHull(np.vstack([corners, corners + np.multiply(side, width)]).astype(np.float32) * 16)
        body = sprite[sprite.shape[0] * 9 // 10, sprite.shape[1] // 2, :3] * (0.85 - shadow[2])
        cv2.fillConvexPoly(picture, below.astype(np.int32), body.tolist(), cv2.LINE_AA, 4)
    for number, (corners, sprite) in enumerate(zip(boxes, sprites, strict=True), 1):
        lay(picture, sprite, corners, shadow, owners, number)
    return owners
