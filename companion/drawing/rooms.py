"""What a camera on a shelf sees besides the game: furniture, clothes, plants and toys. None of it is a piece."""

from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from companion.drawing.lettering import Lettering
from companion.drawing.paint import any_colour, box, fill, flat, ink_for, near, noise_from, oval, shade, stamp
from companion.drawing.surfaces import clouds
from companion.images import Numbers, Picture


def _scraps(rng: Random, size: int) -> Picture:
    """Overlapping shapes of every size, as in foliage, a toy box or a printed shirt."""
    colours = [any_colour(rng, (0, 1), (0.05, 1)) for _ in range(rng.choice([1, 2, 4, 9]))]
    picture, largest = flat(size, size, shade(colours[0], 0.4)), rng.uniform(6, 40)
    for _ in range(rng.randint(40, 220)):
        x, y, across = rng.uniform(0, size), rng.uniform(0, size), 2 + largest * rng.random() ** 3
        shape = np.array(oval(0, 0, across, across * rng.uniform(0.1, 1)))[:: rng.choice([1, 1, 5, 7])]
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 180), 1)[:, :2]
        fill(picture, shape @ turn + (x, y), near(rng, shade(rng.choice(colours), rng.uniform(0.3, 1.4))))
    return picture


def _panels(rng: Random, size: int) -> Picture:
    """Things built in courses: checks, bricks, planks, shelves and window panes."""
    first = any_colour(rng, (0, 0.6), (0.3, 1))
    second, joint = (shade(first, rng.uniform(0.15, 1.1)) for _ in range(2))
    across, down = rng.randint(12, 70), rng.randint(12, 50)
    picture, stagger, gap = flat(size, size, joint), rng.choice([0, 0, 0.5]), rng.choice([0, 0, 1, 2, 5])
    for row, y in enumerate(range(0, size, down)):
        for column, x in enumerate(range(-across + int(across * stagger * (row % 2)), size, across)):
            colour = near(rng, second if (row + column) % 2 else first, 8)
            cv2.rectangle(picture, (x + gap, y + gap), (x + across, y + down), colour, -1)
    return picture


def _folds(rng: Random, size: int) -> Picture:
    creases = clouds(rng, size, size, rng.randint(3, 14), rng.randint(3, 6))
    light = np.clip(1.1 - np.exp(-np.abs(creases) * rng.uniform(1, 6)) * rng.uniform(0.3, 0.9), 0, 1)
    return np.asarray(flat(size, size, any_colour(rng, (0, 0.9), (0.15, 1))) * light[..., None], np.uint8)


def _slanted(rng: Random, picture: Picture) -> Picture:
    size = len(picture)
    frame = box(size / 2, size / 2, size, size)
    seen = box(size / 2, size / 2, size, size, rng.choice([0, rng.uniform(0, 360)]))
    seen = (seen + noise_from(rng).normal(0, size * 0.09, (4, 2))).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(frame, seen)
    return cv2.warpPerspective(picture, matrix, (size, size), borderMode=cv2.BORDER_REFLECT)


def _outline(rng: Random, size: int) -> Numbers:
    x, y, across = rng.uniform(0, size), rng.uniform(0, size), size * rng.uniform(0.08, 0.6)
    if rng.random() < 0.5:
        return box(x, y, across * rng.uniform(0.1, 2), size * rng.uniform(0.5, 2), rng.uniform(0, 180))
    turns = np.sort(noise_from(rng).uniform(0, 2 * np.pi, rng.randint(3, 14)))
    reach = across * noise_from(rng).uniform(0.4, 1, (len(turns), 1))
    return np.asarray(np.c_[np.cos(turns), np.sin(turns)] * reach + (x, y))


def draw_room(rng: Random, size: int, lettering: Lettering, photo: Callable[[], Picture]) -> Picture:
    """Several things in front of one another. `photo` gives some photograph of this size."""

    def anything() -> Picture:
        draw = rng.choice([_scraps, _scraps, _panels, _panels, _folds, None, None, None])
        return _slanted(rng, draw(rng, size)) if draw else photo()

    room = anything()
    for _ in range(rng.randint(0, 4)):
        mask = np.zeros((size, size), np.uint8)
        fill(mask, _outline(rng, size), 255)
        shadow = cv2.blur(np.roll(mask, (rng.randint(-5, 5), rng.randint(-5, 5)), (0, 1)), (7, 7))
        room = np.asarray(room * (1 - shadow[..., None] * (rng.uniform(0, 0.6) / 255)), np.uint8)
        cv2.copyTo(anything(), mask, room)
    if rng.random() < 0.15:  # print on a shirt or a packet
        word = lettering.word("".join(rng.choices("ABDEGORSU", k=rng.randint(3, 7))), rng.randint(10, 36), size)
        stamp(room, word, size / 2, rng.uniform(0.3, 0.7) * size, ink_for(rng, (90, 90, 90)))
    return room
