"""Strips: the one form in which the counter sees a row, in training and in play, and what its scores mean."""

import cv2
import numpy as np

from companion.images import Numbers, Picture

PIXELS = 48  # to a piece's width, along the row: cards that show 6 mm each are then five pixels apart
CELLS = 24  # likewise; the counter answers for each cell
ACROSS_WIDTHS, ACROSS_PIXELS = 2.5, 40  # little detail is needed that way
NEAREST_CELLS = {"card": 2, "tile": 14}  # from where one piece begins to the next: tiles do not overlap
# What the counter says of a cell. All are log odds, but for the last, which is in piece widths.
SAYS = BEGINS, FILLED, MUDDLED, OFFSET = range(4)


def squeezed(strip: Picture) -> Picture:
    return cv2.resize(strip, (strip.shape[1], ACROSS_PIXELS), interpolation=cv2.INTER_AREA)


def levelled(strips: Picture) -> Numbers:
    """Squeezed strips as the counter's input, each as bright as the next."""
    brightest = np.percentile(strips[:, ::4, ::4], 99, axis=(1, 2, 3), keepdims=True)
    return np.transpose(strips / np.maximum(brightest, 30).astype(np.float32) - np.float32(0.5), (0, 3, 1, 2))


def count_odds(begins: Numbers, nearest: int) -> Numbers:
    """The probability of each number of pieces, summed over every way in which they could begin in these cells."""
    ways = np.full((len(begins) + nearest, len(begins) // nearest + 2), -np.inf)
    ways[:nearest, 0] = 0
    for cell, score in enumerate(begins, nearest):
        ways[cell, 0] = 0
        ways[cell, 1:] = np.logaddexp(ways[cell - 1, 1:], ways[cell - nearest, :-1] + score)
    return np.asarray(np.exp(ways[-1] - np.logaddexp.reduce(ways[-1])))
