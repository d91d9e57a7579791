"""A shiny sleeve round a card, and the lamp's reflection in it."""

import math
from random import Random

import cv2
import numpy as np

from companion.drawing.paint import fill
from companion.images import Numbers, Picture


def sleeve(rng: Random, picture: Picture, corners: Numbers) -> None:
    middle, width = corners.mean(0), math.dist(corners[0], corners[1])
    outline = middle + (corners - middle) * rng.uniform(1.0, 1.16)
    inside = np.zeros(picture.shape[:2], np.uint8)
    fill(inside, outline, 255)
    if rng.random() < 0.6:
        cv2.polylines(picture, [np.rint(outline).astype(np.int32)], True, (rng.randint(170, 255),) * 3, 1, cv2.LINE_AA)
    y, x = np.indices(inside.shape, np.float32) - (middle + [rng.gauss(0, 0.3) * width for _ in "xy"])[::-1, None, None]
    turn, breadth = rng.uniform(0, math.pi), width * rng.uniform(0.07, 0.4)
    across, along = x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn)
    glare = np.exp(-((across / breadth) ** 2) - (along / (breadth * rng.choice([1.5, 4, 30]))) ** 2)
    shine = (rng.uniform(0, 0.2) + rng.uniform(0.3, 0.8) * glare) * inside / 255
    picture[:] = picture + (255 - picture) * shine[..., None]
