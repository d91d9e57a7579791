"""An unmarked 6 is a 9 the other way up. The tiles of a set lie the same way up, so its neighbours tell which it is."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.reading.crops import LABELS, straighten, upright
from companion.vision.reading.models import load_models
from companion.vision.reading.readings import Reading

IN_DOUBT = 0.01  # the lesser probability of the two
NEIGHBOUR_WIDTHS = 2.6
AGREEMENT = 1.5  # half the log odds that a tile lies as its neighbours do: 20 to 1
SLIPPED = 0.05
PAIR = [LABELS.index(6), LABELS.index(9)]


def with_sixes_settled(
    picture: Picture, tiles: Sequence[Reading], others: Sequence[Reading], mirrored: bool
) -> list[Reading]:
    settled = []
    for tile in tiles:
        odds = dict(tile.odds)
        near = [other for other in others if 0.5 < math.dist(other.middle, tile.middle) / tile.width < NEIGHBOUR_WIDTHS]
        if min(odds.get(6, 0), odds.get(9, 0)) > IN_DOUBT and near:
            ways, tops = _ways(picture, [tile, *near], mirrored)
            up = np.einsum("nlw,nwx->x", ways[1:, :15], tops[1:])
            weights = ways[0, PAIR] @ np.exp(AGREEMENT * tops[0] @ up / max(1, float(np.linalg.norm(up))))
            odds[6], odds[9] = (weights / (weights.sum() + 1e-12) * (odds[6] + odds[9])).tolist()
            tile = Reading.of(odds, tile.corners, tile.belief)
        settled.append(tile)
    return settled


def with_slip(tile: Reading) -> Reading:
    """Where only a numeral's place on its tile tells, a box that has slipped misleads the reader unawares."""
    if tile.value not in (6, 9):
        return tile
    odds = {6: 0.0, 9: 0.0} | dict(tile.odds)
    swapped = SLIPPED * (odds[6] - odds[9])
    return Reading.of(odds | {6: odds[6] - swapped, 9: odds[9] + swapped}, tile.corners, tile.belief)


def _ways(picture: Picture, tiles: Sequence[Reading], mirrored: bool) -> tuple[Numbers, Numbers]:
    """For each tile: the probability of each label lying each way, and where its top then points in the picture."""
    crops, boxes = [straighten(picture, t.corners) for t in tiles], np.array([upright(t.corners) for t in tiles])
    tops = (boxes + np.roll(boxes, -1, 1)) / 2 - boxes.mean(1, keepdims=True)
    tops /= np.linalg.norm(tops, axis=2, keepdims=True)
    if mirrored:
        crops, tops = [cv2.flip(crop, 1) for crop in crops], tops[:, [0, 3, 2, 1]]
    return load_models()[1].ways(crops), tops
