"""Follows a row from one of its pieces to both ends, and counts along it."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.polynomial import Polynomial

from companion.images import Numbers, Picture
from companion.tracking.looks import Look, Point, Row, Sighting
from companion.vision.counting import strips
from companion.vision.counting.cloth import Cloth, View, is_cloth
from companion.vision.counting.strips import ACROSS_WIDTHS, BEGINS, CELLS, FILLED, MUDDLED, OFFSET, PIXELS
from companion.vision.plane.plane import Plane
from companion.vision.reading.crops import KINDS
from companion.vision.reading.head import sigmoid
from companion.vision.reading.models import load_counter

# In piece widths.
STRIDE = 3  # a row is followed this much further at a time, since it may bend
MARGIN = 1  # of table beyond each end
BREAK = {"card": 0.15, "tile": 1.0}  # bare table that ends a row
STRAIGHT, CURVED = 1.7, 5.0  # from these lengths on, a row shows its own direction, and its bend
ON_THE_LINE = 0.12
MEASURE_SECONDS = 0.4
MOST_STRIDES = 10
LEAST_ODDS = 1e-4


class Line(NamedTuple):
    """A row's middle line: it starts out from a piece, and bends away."""

    start: complex
    way: complex
    bend: Polynomial

    def strip(self, low: float, high: float, steps: int) -> tuple[Numbers, Numbers]:
        """Places along it, so many to a width, and the direction across it at each."""
        along = low + (np.arange(round((high - low) * steps)) + 0.5) / steps
        heading = self.way * (1 + 1j * self.bend.deriv()(along))
        return self.start + self.way * (along + 1j * self.bend(along)), 1j * heading / abs(heading)


class RowMeter:
    """Adds rows to a camera's looks, on a slow beat."""

    def __init__(self, kind: str) -> None:
        self._kind, self._measured, self._cloth = kind, -math.inf, Cloth()

    def added_to(
        self, look: Look, frame: Picture, plane: Plane | None, wanted: Callable[[], Sequence[Sighting]]
    ) -> Look:
        if plane and self._kind == "tile":  # a card's back may lie just where another did
            self._cloth.follow(look, frame, plane)
        if not plane or look.blind or look.remap or look.t - self._measured < MEASURE_SECONDS:
            return look
        self._measured = look.t
        return replace(look, rows=measure_rows(frame, plane, self._kind, wanted(), next(iter(self._cloth.views), None)))


def measure_rows(
    frame: Picture, plane: Plane, kind: str, pieces: Sequence[Sighting], earlier: View | None = None
) -> tuple[Row, ...]:
    """The rows that these pieces lie in, each row once."""
    rows: list[Row] = []
    for piece in pieces:
        if all(math.dist(piece.at, point) > 0.5 for row in rows for point in row.path):
            across = cmath.rect(1, math.radians(piece.angle - 90))
            row = _measure(frame, plane, kind, Line(complex(*piece.at), across, Polynomial([0])), earlier)
            rows += [row] if row else []
    return tuple(rows)


def _measure(frame: Picture, plane: Plane, kind: str, line: Line, earlier: View | None) -> Row | None:
    low, high = -STRIDE, STRIDE
    for _ in range(MOST_STRIDES):
        picture, seen = _cut(frame, plane, *line.strip(low, high, PIXELS))
        said = _says(picture, kind)
        if earlier:
            said[FILLED, is_cloth(picture, _cut(*earlier, *line.strip(low, high, PIXELS))[0])[:: PIXELS // CELLS]] = -1
        if not (run := _run(said[FILLED] > 0, -low * CELLS, round(BREAK[kind] * CELLS))):
            return None
        cells, (places, across) = slice(*run), line.strip(low, high, CELLS)
        room = min(run[0], len(places) - run[1]) / CELLS > max(BREAK[kind], MARGIN / 2)
        if room and np.percentile(abs(said[OFFSET, cells]), 90) < ON_THE_LINE:
            break
        line, before = _fitted(line, (places + across * said[OFFSET])[cells], said[FILLED, cells]), low
        low = math.floor(before + run[0] / CELLS - (MARGIN + 0.1 if run[0] > CELLS else STRIDE))
        high = math.ceil(before + run[1] / CELLS + (MARGIN + 0.1 if run[1] < len(places) - CELLS else STRIDE))
    assert run
    around = slice(max(0, run[0] - CELLS // 8), run[1] + CELLS // 8)
    # Read from either end, the row has its pieces begin at different edges: a second, independent opinion.
    both = said[:, around], _says(picture[::-1, ::-1], kind)[:, ::-1][:, around]
    odds = np.prod([strips.count_odds(one[BEGINS], strips.NEAREST_CELLS[kind]) + 1e-12 for one in both], 0)
    odds /= odds.sum()
    muddled = np.convolve(np.mean([one[MUDDLED] for one in both], 0), np.ones(5) / 5, "valid").max()
    whole = room and seen[:: PIXELS // CELLS][around].all()
    likely = [(int(n), round(float(odds[n]), 4)) for n in np.argsort(-odds) if n and odds[n] >= LEAST_ODDS]
    path = places[np.linspace(run[0], run[1] - 1, 2 + 2 * (run[1] - run[0]) // CELLS).astype(int)]
    return Row(_points(path), tuple(likely), round(float(sigmoid(muddled)), 4) if whole else 1.0) if likely else None


def _says(strip: Picture, kind: str) -> Numbers:
    return np.asarray(load_counter().run(strips.levelled(strip[None]))[KINDS.index(kind)])


def _cut(frame: Picture, plane: Plane, places: Numbers, across: Numbers) -> tuple[Picture, Numbers]:
    """The strip along these places, and which of them are in the picture."""
    height = round(ACROSS_WIDTHS * PIXELS)
    grid = places + across * ((np.arange(height) + 0.5 - height / 2) / PIXELS)[:, None]
    pixels = plane.pixels(np.dstack([grid.real, grid.imag])).reshape(height, -1, 2)
    strip = cv2.remap(frame, pixels[..., 0], pixels[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    middle = pixels[height // 2]
    return strips.squeezed(strip), ((middle >= 0) & (middle < frame.shape[1::-1])).all(1)


def _run(filled: Numbers, cell: int, gap: int) -> tuple[int, int] | None:
    """From the first cell to beyond the last of the stretch that holds this one."""
    cells = np.flatnonzero(filled)
    stretches = np.split(cells, np.flatnonzero(np.diff(cells) > gap) + 1)
    return next(((int(s[0]), int(s[-1]) + 1) for s in stretches if len(s) > CELLS / 2 and s[0] <= cell <= s[-1]), None)


def _fitted(line: Line, places: Numbers, filled: Numbers) -> Line:
    length, own = len(places) / CELLS, (places - line.start) / line.way
    bend = Polynomial.fit(own.real, own.imag, (length > STRAIGHT) + (length > CURVED), w=sigmoid(filled))
    return line._replace(bend=bend)


def _points(places: Numbers) -> tuple[Point, ...]:
    return tuple((round(at.real, 2), round(at.imag, 2)) for at in places.tolist())
