"""A taught head for the finder: what it is given for each cell of the picture, and what its scores mean."""

import math

import cv2
import numpy as np

from companion.images import Numbers
from companion.vision.reading.head import Head, sigmoid

CELL = 8  # pixels a side
USUAL_WIDTH = 31.0  # pixels; sizes and offsets are given in this measure
SAYS = 9  # numbers for each cell; see `encode`
LEAST_SCORE = 0.4
SAME_PIECE = 0.45  # piece widths between the middles that two cells name


def surroundings(features: Numbers) -> Numbers:
    """For each cell, row by row, its features and those of its eight neighbours."""
    padded = np.pad(features.transpose(1, 2, 0), ((1, 1), (1, 1), (0, 0)), mode="edge")
    rows, columns = features.shape[1:]
    shifted = [padded[down : down + rows, right : right + columns] for down in range(3) for right in range(3)]
    return np.concatenate(shifted, axis=2).reshape(rows * columns, -1)


def middles(features: Numbers) -> Numbers:
    """Each cell's middle in pixels."""
    return np.asarray((np.indices(features.shape[1:])[::-1].reshape(2, -1).T + 0.5) * CELL - 0.5)


def encode(corners: Numbers, cells: Numbers) -> Numbers:
    """What these cells should say of a piece: that it is there, then its offset, its size and its angle.

    The angle is given twice over, which tells the long side from the short, and four times over, which is exact
    even for a square.
    """
    across, down = (corners[[1, 2]] - corners[[0, 3]]).mean(0), (corners[[3, 2]] - corners[[0, 1]]).mean(0)
    turn = math.atan2(across[1] - down[0], across[0] + down[1])
    size = 2 * np.log(np.linalg.norm([across, down], axis=1) / USUAL_WIDTH)
    shape = [*size, *(part(times * turn) / 2 for times in (2, 4) for part in (math.cos, math.sin))]
    offsets = 3 * (corners.mean(0) - cells) / USUAL_WIDTH
    return np.hstack([np.ones((len(cells), 1)), offsets, np.tile(shape, (len(cells), 1))])


def spot(head: Head, features: Numbers) -> list[tuple[float, Numbers]]:
    """Each piece's score and corners, best first. The cells that see one piece are averaged."""
    said = head.scores(surroundings(features))
    scores = sigmoid(said[:, 0])
    said[:, 1:3] = middles(features) + said[:, 1:3] * USUAL_WIDTH / 3
    said, scores, boxes = said[scores > LEAST_SCORE / 2], scores[scores > LEAST_SCORE / 2], []
    while len(scores) and scores.max() > LEAST_SCORE:
        best = said[scores.argmax()]
        same = np.linalg.norm(said[:, 1:3] - best[1:3], axis=1) <= SAME_PIECE * USUAL_WIDTH * math.exp(best[3] / 2)
        boxes.append((float(scores.max()), _corners(np.average(said[same], axis=0, weights=scores[same] ** 2))))
        said, scores = said[~same], scores[~same]
    return boxes


def _corners(said: Numbers) -> Numbers:
    _, x, y, width, length, cos2, sin2, cos4, sin4 = said.tolist()
    turn = math.atan2(sin4, cos4) / 4
    if cos2 * math.cos(2 * turn) + sin2 * math.sin(2 * turn) < 0:
        turn += math.pi / 2
    size = USUAL_WIDTH * math.exp(width / 2), USUAL_WIDTH * math.exp(length / 2)
    return cv2.boxPoints(((x, y), size, math.degrees(turn)))
