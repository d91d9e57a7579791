"""Brushes: colours, masks, and laying a sprite on a picture."""

import colorsys
import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from companion.images import Numbers, Picture

Colour = tuple[int, int, int]  # blue, green, red
Span = tuple[float, float]
WHITE: Colour = (250, 250, 250)
BLACK: Colour = (20, 20, 20)


def rgb(code: int) -> Colour:
    return code & 255, code >> 8 & 255, code >> 16


def any_colour(
    rng: Random, saturation: Span = (0.45, 1), brightness: Span = (0.35, 0.95), hue: Span = (0, 1)
) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(rng.uniform(*hue), rng.uniform(*saturation), rng.uniform(*brightness))
    return int(blue * 255), int(green * 255), int(red * 255)


def near(rng: Random, colour: Colour, spread: int = 20) -> Colour:
    blue, green, red = (min(255, max(0, part + rng.randint(-spread, spread))) for part in colour)
    return blue, green, red


def shade(colour: Colour, gain: float) -> Colour:
    blue, green, red = (min(255, int(part * gain)) for part in colour)
    return blue, green, red


def lightness(colour: Colour) -> float:
    return 0.11 * colour[0] + 0.59 * colour[1] + 0.3 * colour[2]


def ink_for(rng: Random, ground: Colour) -> Colour:
    """Any colour that can be read on this ground."""
    while True:
        ink = rng.choice([WHITE, BLACK, any_colour(rng), any_colour(rng), any_colour(rng)])
        if abs(lightness(ink) - lightness(ground)) > 60:
            return ink


def noise_from(rng: Random) -> np.random.Generator:
    return np.random.default_rng(rng.getrandbits(32))


def flat(width: int, height: int, colour: Colour) -> Picture:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def fill(picture: Picture, points: Sequence[Span] | Numbers, colour: Colour | int) -> None:
    shape = np.round(np.asarray(points) * 16).astype(np.int32)
    cv2.fillPoly(picture, [shape], colour, cv2.LINE_AA, 4)


def rounded(left: float, top: float, right: float, bottom: float, radius: float) -> list[Span]:
    pivots = [(right - radius, bottom - radius), (left + radius, bottom - radius)]
    pivots += [(left + radius, top + radius), (right - radius, top + radius)]
    return [
        (x + radius * math.cos(turn), y + radius * math.sin(turn))
        for quarter, (x, y) in enumerate(pivots)
        for turn in ((quarter + step / 4) * math.pi / 2 for step in range(5))
    ]


def oval(x: float, y: float, across: float, down: float, start: float = 0, end: float = 360) -> list[Span]:
    turns = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return [(x + across * math.cos(turn), y + down * math.sin(turn)) for turn in turns]


def blend(picture: Picture, other: Picture, mask: Picture, opacity: float = 1.0) -> None:
    weight = mask.astype(np.float32) * np.float32(opacity / 255)
    picture[:] = cv2.blendLinear(other, picture, weight, 1 - weight)


def stamp(picture: Picture, mask: Picture, x: float, y: float, colour: Colour, opacity: float = 1.0) -> None:
    """Print a mask with its middle at (x, y)."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    area = picture[max(top, 0) : max(top + mask.shape[0], 0), max(left, 0) : max(left + mask.shape[1], 0)]
    if area.size:
        height, width = area.shape[:2]
        blend(area, flat(width, height, colour), mask[max(-top, 0) :, max(-left, 0) :][:height, :width], opacity)


def sized(mask: Picture, width: float, height: float) -> Picture:
    return cv2.resize(mask, (max(1, round(width)), max(1, round(height))), interpolation=cv2.INTER_AREA)


def grown(mask: Picture, pixels: int) -> Picture:
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1, 2 * pixels + 1))
    return cv2.dilate(cv2.copyMakeBorder(mask, pixels, pixels, pixels, pixels, cv2.BORDER_CONSTANT), brush)


def turned(mask: Picture, degrees: float) -> Picture:
    side = int(math.hypot(*mask.shape[:2])) + 2
    matrix = cv2.getRotationMatrix2D((mask.shape[1] / 2, mask.shape[0] / 2), degrees, 1)
    matrix[:, 2] += (side - mask.shape[1]) / 2, (side - mask.shape[0]) / 2
    return cv2.warpAffine(mask, matrix, (side, side))


def cut_out(face: Picture, radius: float) -> Picture:
    """A face as a sprite with rounded corners."""
    height, width = face.shape[:2]
    alpha = np.zeros((height, width), np.uint8)
    fill(alpha, rounded(0, 0, width - 1, height - 1, radius), 255)
    return cv2.merge([face, alpha])


def box(x: float, y: float, width: float, height: float, degrees: float = 0) -> Numbers:
    """Corners, top left first and clockwise, of a piece turned clockwise about (x, y)."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    upright = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)
    return np.asarray(upright @ np.array([[cos, sin], [-sin, cos]]) + (x, y), np.float32)


def lay(
    picture: Picture,
    sprite: Picture,
    corners: Numbers,
    shadow: tuple[float, float, float] = (1, 1, 0.35),
    owners: Picture | None = None,
    owner: int = 0,
) -> None:
    """Lay a sprite with its corners there. `shadow` is (right, down, darkness); `owners` notes what is on top."""
    margin = int(2 * max(abs(shadow[0]), abs(shadow[1]))) + 3
    left, top = np.maximum(corners.min(0).astype(int) - margin, 0)
    right, bottom = np.minimum(corners.max(0).astype(int) + margin, picture.shape[1::-1])
    if right - left < 2 or bottom - top < 2:
        return
    shrink = math.dist(corners[0], corners[1]) / sprite.shape[1]
    if shrink < 0.7:  # warping alone would alias
        sprite = sized(sprite, sprite.shape[1] * shrink * 1.2, sprite.shape[0] * shrink * 1.2)
    height, width = sprite.shape[:2]
    own = box(width / 2 - 0.5, height / 2 - 0.5, width, height)
    matrix = cv2.getPerspectiveTransform(own, (corners - (left, top)).astype(np.float32))
    size = int(right - left), int(bottom - top)
    colours = cv2.warpPerspective(
        cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR), matrix, size, borderMode=cv2.BORDER_REPLICATE
    )
    alpha = cv2.warpPerspective(cv2.extractChannel(sprite, 3), matrix, size)
    area = picture[top:bottom, left:right]
    if shadow[2]:
        cast = cv2.warpAffine(alpha, np.array([[1, 0, shadow[0]], [0, 1, shadow[1]]], np.float32), size)
        blend(area, np.zeros_like(area), cv2.blur(cast, (margin // 2 * 2 - 1,) * 2), shadow[2])
    blend(area, colours, alpha)
    if owners is not None:
        owners[top:bottom, left:right][alpha > 127] = owner
