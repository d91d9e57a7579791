"""What stands on a wild or a back in place of a number: words, stars, faces and roundels."""

import math
from random import Random

import cv2
import numpy as np

from companion.drawing.lettering import Lettering
from companion.drawing.paint import fill, oval, sized
from companion.images import Picture

NAMES = (("SKIP-", "BO"), ("SKIP", "BO"), ("SKIP-BO",), ("WILD",), ("SB",), ("JOKER",), ("W",), ("S",))


def words(lettering: Lettering, lines: tuple[str, ...], width: float) -> Picture:
    if len(lines[0]) <= 2:
        return lettering.word(lines[0], width * 0.65, width)
    masks = [lettering.word(line, width * (0.4 if len(lines) > 1 else 0.27), width) for line in lines]
    widest = max(mask.shape[1] for mask in masks)
    spare = [widest - mask.shape[1] for mask in masks]
    return np.vstack([np.pad(m, ((0, 1), (s * 2 // 3, s - s * 2 // 3))) for m, s in zip(masks, spare, strict=True)])


def star(rng: Random, width: float) -> Picture:
    mask, rays, inner = np.zeros((96, 96), np.uint8), rng.choice([4, 5, 5, 5, 6, 8, 12]), rng.uniform(17, 27)
    reach = [(47 if n % 2 else inner, math.pi * (n + 1) / rays) for n in range(2 * rays)]
    fill(mask, [(48 + r * math.sin(turn), 48 - r * math.cos(turn)) for r, turn in reach], 255)
    return sized(mask, width, width)


def face(rng: Random, width: float) -> Picture:
    mask, pen, eyes = np.zeros((96, 96), np.uint8), rng.randint(2, 8), rng.randint(13, 20)
    cv2.circle(mask, (48, 48), 43, 255, pen, cv2.LINE_AA)
    for side in (-1, 1):
        fill(mask, oval(48 + side * eyes, 38, rng.uniform(4, 9), rng.uniform(3, 8)), 255)
        cv2.ellipse(mask, (48 + side * eyes, 32), (11, 8), 0, 200, 340, 255, rng.randint(1, 4), cv2.LINE_AA)
    cv2.ellipse(mask, (48, 58), (rng.randint(14, 26), rng.randint(8, 18)), 0, 10, 170, 255, rng.choice([pen, -1]))
    for _ in range(rng.choice([0, 2, 4])):  # cheeks and wrinkles
        across, down, arc, start = rng.randint(4, 28), rng.randint(25, 78), rng.randint(4, 12), rng.uniform(0, 360)
        for x, first in ((48 + across, start), (48 - across, 60 - start)):
            cv2.ellipse(mask, (x, down), (arc, arc), 0, first, first + 120, 255, rng.randint(1, 3), cv2.LINE_AA)
    cv2.line(mask, (48, 44), (48, 56), 255, rng.randint(1, 6))
    return sized(mask if rng.random() < 0.8 else _disc() - np.minimum(mask, _disc()), width, width)


def _disc() -> Picture:
    mask = np.zeros((96, 96), np.uint8)
    fill(mask, oval(48, 48, 47, 47), 255)
    return mask


def roundel(rng: Random, lettering: Lettering, width: float) -> Picture:
    mask, letters = _disc(), lettering.word("SB", rng.uniform(40, 58), 66)
    cv2.circle(mask, (48, 48), rng.randint(38, 43), 0, rng.randint(1, 4), cv2.LINE_AA)
    top, left = 48 - letters.shape[0] // 2, 48 - letters.shape[1] // 2
    place = mask[top : top + letters.shape[0], left : left + letters.shape[1]]
    place -= np.minimum(place, letters)
    return sized(mask, width, width)


def any_emblem(seed: int, lettering: Lettering, width: float) -> Picture:
    """The same seed gives the same emblem at any size."""
    rng = Random(seed)
    choice = rng.random()
    if choice < 0.55:
        return words(lettering, rng.choice(NAMES + NAMES[:3]), width)
    if choice < 0.75:
        return star(rng, width)
    return face(rng, width) if choice < 0.9 else roundel(rng, lettering, width)
