"""Numerals and words as masks, from a font or from our own geometric strokes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.drawing.paint import Span, fill, oval, sized
from companion.images import Picture

GLYPH_HEIGHT = 64  # pixels; enough for the largest numeral that we draw
Typeface = Callable[[str], Picture]  # one character as a tightly cut mask


def trimmed(mask: Picture) -> Picture:
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


def from_font(font: ImageFont.FreeTypeFont | ImageFont.ImageFont, embolden: int = 0) -> Typeface:
    @cache
    def glyph(character: str) -> Picture:
        page = Image.new("L", (260, 260))
        ImageDraw.Draw(page).text((60, 30), character, 255, font, stroke_width=embolden)
        mask = trimmed(np.array(page))
        if character == "-":
            return cv2.copyMakeBorder(sized(mask, 20, 12), 28, 24, 0, 0, cv2.BORDER_CONSTANT)
        return sized(mask, mask.shape[1] * GLYPH_HEIGHT / mask.shape[0], GLYPH_HEIGHT)

    return glyph


@cache
def plain_typeface() -> Typeface:
    """The font inside Pillow, so that the demo needs no other."""
    return from_font(ImageFont.load_default(90), embolden=4)


def _strokes(digit: str, rng: Random) -> list[list[Span]]:
    """A digit's centre lines, in a box 0.6 wide and 1 high."""
    span = rng.uniform
    bowl, waist, bar = span(0.28, 0.34), span(0.4, 0.48), span(0.68, 0.8)
    six = [oval(0.3, 1 - bowl, 0.3, bowl), [(0.04, 1 - bowl * 1.5), (span(0.3, 0.46), -0.06)]]
    low = (1 - waist) / 2
    top_of_three = rng.choice(
        [oval(0.28, waist / 2, 0.24, waist / 2, 185, 450)] * 2 + [[(0.05, 0), (0.52, 0), (0.25, waist)]]
    )
    return {
        "0": [oval(0.32, 0.5, span(0.26, 0.36), 0.5)],
        "1": [[(0.4, -0.1), (0.4, 1.1)], [(0.44, 0), (span(0.0, 0.2), span(0.0, 0.3))]],
        "2": [[*oval(0.3, 0.27, 0.26, 0.27, span(120, 195), 395), (0.06, 1), (0.68, 1)]],
        "3": [top_of_three, oval(0.28, 1 - low, 0.29, low, -95, span(140, 180))],
        "4": [[(0.5, 1.1), (0.5, 0), (-0.02, bar), (0.72, bar)]],
        "5": [[(0.6, 0), (0.16, 0), (0.09, waist), *oval(0.26, 0.68, 0.31, 0.32, -115, span(130, 155))]],
        "6": six,
        "7": [[(-0.06, 0), (0.58, 0), (span(0.1, 0.24), 1.08)]],
        "8": [oval(0.3, waist / 2, 0.23, waist / 2), oval(0.3, 1 - low, 0.29, low)],
        "9": [[(0.6 - x, 1 - y) for x, y in line] for line in six],
    }[digit]


def geometric_typeface(rng: Random) -> Typeface:
    """Heavy geometric digits: a flagged 1 with no foot, a closed 4, straight tails on 6 and 9."""
    weight, seed = rng.uniform(8, 15), rng.getrandbits(32)

    @cache
    def glyph(character: str) -> Picture:
        if not character.isdigit():
            return plain_typeface()(character)
        mask = np.zeros((140, 140), np.uint8)
        for line in _strokes(character, Random(seed)):
            points = np.array(line) * 100 + (35, 20)
            for start, end in pairwise(points):
                across = (end - start)[::-1] * (1, -1) * weight / max(1e-6, float(np.linalg.norm(end - start)))
                fill(mask, np.array([start + across, end + across, end - across, start - across]), 255)
            for x, y in points[1:-1]:
                fill(mask, oval(x, y, weight, weight), 255)
        mask = trimmed(mask[round(20 - weight) : round(120 + weight)])
        return sized(mask, mask.shape[1] * GLYPH_HEIGHT / mask.shape[0], GLYPH_HEIGHT)

    return glyph


@dataclass(frozen=True)
class Lettering:
    """How one deck writes."""

    typeface: Typeface
    stretch: float = 1.0
    slant: float = 0.0
    gap: int = 4  # between characters, in pixels at GLYPH_HEIGHT
    wobble: int = 0  # a seed for bending the strokes, or 0

    def word(self, text: str, height: float, widest: float) -> Picture:
        glyphs = [self.typeface(character) for character in text]
        mask = np.zeros((GLYPH_HEIGHT + 16, sum(g.shape[1] + abs(self.gap) for g in glyphs) + 48), np.uint8)
        left = 24
        for glyph in glyphs:
            place = mask[8:-8, left : left + glyph.shape[1]]
            np.maximum(place, glyph, out=place)
            left += glyph.shape[1] + self.gap
        if self.slant or self.wobble:
            mask = self._bent(mask)
        mask = trimmed(mask)
        return sized(mask, min(widest, mask.shape[1] * self.stretch * height / mask.shape[0]), height)

    def _bent(self, mask: Picture) -> Picture:
        rows, columns = np.indices(mask.shape, np.float32)
        drift = np.random.default_rng(self.wobble).normal(0, 2.0 * bool(self.wobble), (4, 4, 2)).astype(np.float32)
        field = cv2.resize(drift, mask.shape[::-1], interpolation=cv2.INTER_CUBIC)
        across = columns + field[..., 0] + np.float32(self.slant) * (rows - mask.shape[0] / 2)
        return cv2.remap(mask, across, rows + field[..., 1], cv2.INTER_LINEAR)


def any_lettering(rng: Random, typeface: Typeface) -> Lettering:
    return Lettering(
        typeface,
        stretch=rng.choice([rng.uniform(0.85, 1.1), rng.uniform(0.65, 1.25)]),
        slant=rng.uniform(-0.05, 0.22) if rng.random() < 0.15 else 0,
        gap=rng.randint(-3, 9),
        wobble=rng.getrandbits(30) if rng.random() < 0.5 else 0,
    )
