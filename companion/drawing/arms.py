"""Hands and arms seen from above."""

import math
from random import Random

import cv2
import numpy as np

from companion.drawing.paint import Colour, any_colour, box, fill, flat, oval, shade
from companion.images import Numbers, Picture

HAND_WIDTH = 2.6  # card widths across the sprite, thumb and all


def any_skin(rng: Random) -> Colour:
    depth = rng.uniform(0.22, 0.97)
    return any_colour(rng, (0.62 - 0.4 * depth, 0.75 - 0.4 * depth), (depth, depth), (0.02, 0.09))


def draw_arm(rng: Random, width: int = 100, length: float = 5.0) -> Picture:
    """A BGRA sprite `length` times as long as wide, with the fingertips in the middle of its top edge."""
    unit, height, skin = width / 100, int(width * length), any_skin(rng)
    picture, alpha = flat(width, height, skin), np.zeros((height, width), np.uint8)

    def limb(start: tuple[float, float], end: tuple[float, float], thick: float, colour: Colour) -> None:
        ends = [(round(x * unit), round(y * unit)) for x, y in (start, end)]
        pen = max(2, round(thick * unit))
        cv2.line(alpha, ends[0], ends[1], 255, pen, cv2.LINE_AA)
        cv2.line(picture, ends[0], ends[1], shade(colour, 0.8), pen + 2, cv2.LINE_AA)
        cv2.line(picture, ends[0], ends[1], colour, max(1, pen - 2), cv2.LINE_AA)

    spread = rng.uniform(11, 19)
    limb((50, 115), (50, length * 100), rng.uniform(40, 50), skin)
    limb((66, 95), (rng.uniform(78, 91), rng.uniform(45, 65)), 15, skin)
    for finger, tip in enumerate((26, 12, 8, 14)):
        limb((32 + finger * 12, 65), (50 + (finger - 1.7) * spread, tip + rng.uniform(0, 8)), 13, skin)
    palm = np.array(oval(50, 82, 28, 38)) * unit
    fill(alpha, palm, 255)
    fill(picture, palm, skin)
    if rng.random() < 0.7:
        limb((50, rng.uniform(160, 260)), (50, length * 100 + 200), 58, any_colour(rng, (0, 0.9), (0.1, 0.95)))
    sprite = cv2.merge([picture, alpha])
    return cv2.flip(sprite, 1) if rng.random() < 0.5 else sprite


def arm_corners(sprite: Picture, tip: tuple[float, float], towards: tuple[float, float], card_width: float) -> Numbers:
    """Where to lay an arm so that its fingertips are at `tip` and it leads away `towards` the shoulder."""
    turn = math.atan2(towards[1] - tip[1], towards[0] - tip[0])
    width = card_width * HAND_WIDTH
    length = width * sprite.shape[0] / sprite.shape[1]
    x, y = tip[0] + math.cos(turn) * length / 2, tip[1] + math.sin(turn) * length / 2
    return box(x, y, width, length, math.degrees(turn) - 90)
