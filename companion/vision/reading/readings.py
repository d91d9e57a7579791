"""Finding and naming the pieces in a picture, or in a window of it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import Protocol

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Value
from companion.vision.reading.crops import LABELS, NOTHING, straighten, upright
from companion.vision.reading.models import SURE_ODDS, load_models

BEST_WIDTH = 31  # pixels across a piece at which the finder is surest
KNOWN_WIDTHS = (16, 52)  # pixels; outside this range the finder is guessing
LARGEST_SEARCH = 1600  # pixels along the picture at the finest scale searched
SEARCH_STEP = 1.7  # between scales, so that every size falls within the known widths
LEAST_BELIEF = 0.4  # finder's score times the reader's odds that it is a piece
LEAST_ODDS = 0.002
SURE_BELIEF = 0.7
FAINT_GAIN = 2.2  # a second look with this much contrast finds a white card on a pale table
SIZE_SPREAD = 0.25  # the logarithm of how far perspective may take a piece from the usual width
Window = tuple[int, int, int, int]  # left, top, right, bottom


class TaughtDeck(Protocol):
    def find(self, picture: Picture, kind: str) -> list[tuple[float, Numbers]]: ...
    def odds(self, crops: Sequence[Picture]) -> Numbers: ...


@dataclass(frozen=True, eq=False)
class Reading:
    """One piece. Its corners run clockwise, starting along a short side."""

    value: Value
    confidence: float
    corners: Numbers
    belief: float = 1.0  # that it is a whole piece at all
    odds: tuple[tuple[Value, float], ...] = ()  # of each value that is at all likely, best first

    @classmethod
    def of(cls, odds: Mapping[Value, float], corners: Numbers, belief: float) -> "Reading":
        ranked = sorted(odds.items(), key=lambda pair: -pair[1])
        return cls(*ranked[0], corners, belief, tuple((v, round(p, 4)) for v, p in ranked if p > LEAST_ODDS))

    @cached_property
    def middle(self) -> tuple[float, float]:
        x, y = self.corners.mean(0).tolist()
        return x, y

    @cached_property
    def spine(self) -> list[list[float]]:
        """Three points along its middle line."""
        ends = self.corners.reshape(2, 2, 2).mean(1) * 0.55 + self.corners.mean(0) * 0.45
        return [list(self.middle), *ends.tolist()]

    @cached_property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @cached_property
    def area(self) -> float:
        return cv2.contourArea(self.corners)

    def overlap(self, other: "Reading") -> float:
        """The share of the smaller piece that the two have in common."""
        if math.dist(self.middle, other.middle) > 1.2 * (self.width + other.width):
            return 0.0
        return cv2.intersectConvexConvex(self.corners, other.corners)[0] / max(1.0, min(self.area, other.area))


def name_pieces(
    picture: Picture, boxes: Sequence[tuple[float, Numbers]], kind: str, deck: TaughtDeck | None = None
) -> list[Reading]:
    """The reader's odds for each scored box, however little it believes in it."""
    if not boxes:
        return []
    crops = [straighten(picture, corners) for _, corners in boxes]
    odds = np.array((deck or load_models()[1]).odds(crops))
    if kind == "card":
        odds[:, [LABELS.index(number) for number in (13, 14, 15)]] = 0
    no_piece = odds[:, LABELS.index(NOTHING)]
    values = odds[:, :-1] / (odds[:, :-1].sum(1, keepdims=True) + 1e-12)
    return [
        Reading.of(dict(zip(LABELS, row.tolist(), strict=False)), upright(corners), score * (1 - float(nothing)))
        for (score, corners), row, nothing in zip(boxes, values, no_piece, strict=True)
    ]


def find_boxes(
    picture: Picture,
    kind: str,
    zoom: float,
    window: Window | None = None,
    deck: TaughtDeck | None = None,
    gain: float = 1,
) -> list[tuple[float, Numbers]]:
    """The finder's scored boxes at one scale, in the picture's own pixels. `gain` raises the contrast."""
    left, top, right, bottom = window or (0, 0, picture.shape[1], picture.shape[0])
    part = picture[top:bottom, left:right]
    size = max(1, round(part.shape[1] * zoom)), max(1, round(part.shape[0] * zoom))
    method = cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR if zoom < 1 else cv2.INTER_CUBIC  # averaging is slow
    small = cv2.resize(part, size, interpolation=method)
    if gain != 1:
        small = cv2.addWeighted(small, gain, small, 0, 128 - gain * float(np.median(small[::4, ::4])))
    scale = part.shape[1] / size[0], part.shape[0] / size[1]
    return [
        (score, ((corners + 0.5) * scale - 0.5 + (left, top)).astype(np.float32))
        for score, corners in (deck or load_models()[0]).find(small, kind)
        if KNOWN_WIDTHS[0] <= min(cv2.minAreaRect(corners)[1]) <= KNOWN_WIDTHS[1]
    ]


def _best_apart(readings: list[Reading], width: float | None = None, any_size: bool = False) -> list[Reading]:
    """Pieces on one table are about one `width`; an emblem inside a card, or the box beside it, is not.

    With `any_size`, a plain numeral that is no part of a likelier piece is believed all the same.
    """

    def belief(reading: Reading) -> float:
        odd = max(0.0, abs(math.log(reading.width / width)) - SIZE_SPREAD) if width else 0.0
        return reading.belief * math.exp(-2 * odd) * (0.5 + 0.5 * reading.confidence)

    kept: list[Reading] = []
    for reading in sorted(readings, key=belief, reverse=True):
        plain = any_size and isinstance(reading.value, int) and reading.confidence > SURE_ODDS
        if (reading.belief if plain else belief(reading)) >= LEAST_BELIEF and all(
            reading.overlap(other) < 0.45 for other in kept
        ):
            kept.append(reading)
    return kept


def read_window(
    picture: Picture,
    kind: str,
    width: float,
    window: Window | None = None,
    deck: TaughtDeck | None = None,
    wanted: Callable[[Numbers], bool] = lambda corners: True,
) -> list[Reading]:
    """The pieces in a window, where they are known to be about `width` pixels across."""
    readings: list[Reading] = []
    for gain in (1, FAINT_GAIN) if window else (1,):
        boxes = [box for box in find_boxes(picture, kind, BEST_WIDTH / width, window, deck, gain) if wanted(box[1])]
        found = [r for r in name_pieces(picture, boxes, kind, deck) if 0.7 < r.width / width < 1.4]
        readings = _best_apart(readings + (found if gain == 1 else _plainly_named(found)), width)
        if readings and all(reading.belief > SURE_BELIEF for reading in readings):
            break
    return readings


def _plainly_named(readings: list[Reading]) -> list[Reading]:
    """Raised contrast also makes pieces of the table's grain, so there only what the reader can name counts."""
    return [replace(r, belief=0.9 * r.belief) for r in readings if r.value != "back" and r.confidence > 0.9]


def read_picture(picture: Picture, kind: str, deck: TaughtDeck | None = None) -> list[Reading]:
    """Every whole piece in a picture, at whatever size. `kind` is "card" or "tile"."""
    longest = max(picture.shape[:2])
    zoom, boxes = min(1.3, LARGEST_SEARCH / longest), []
    while longest * zoom >= 48:
        boxes += find_boxes(picture, kind, zoom, deck=deck)
        zoom /= SEARCH_STEP
    readings = name_pieces(picture, boxes, kind, deck)
    surest = _best_apart(readings)
    if not surest:
        return []
    faces = [reading for reading in surest if reading.value != "back" and reading.confidence > 0.8] or surest
    best = max(reading.belief for reading in faces)
    width = median(reading.width for reading in faces if reading.belief > 0.85 * best)
    readings += name_pieces(picture, find_boxes(picture, kind, BEST_WIDTH / width, deck=deck), kind, deck)
    faint = name_pieces(picture, find_boxes(picture, kind, BEST_WIDTH / width, None, deck, FAINT_GAIN), kind, deck)
    return _best_apart(readings + _plainly_named(faint), width, kind == "tile")  # those on a rack are much nearer


def read_around(picture: Picture, kind: str, window: Window, deck: TaughtDeck | None = None) -> list[Reading]:
    """The pieces in a window, at whatever size."""
    left, top, right, bottom = window
    readings = read_picture(picture[top:bottom, left:right], kind, deck)
    return [replace(reading, corners=reading.corners + np.array([left, top], np.float32)) for reading in readings]


def in_reading_order(readings: Sequence[Reading]) -> list[Reading]:
    """Row by row, from left to right."""
    rows: list[list[Reading]] = []
    for reading in sorted(readings, key=lambda reading: reading.middle[1]):
        if not rows or reading.middle[1] - rows[-1][-1].middle[1] > 0.6 * reading.width:
            rows.append([])
        rows[-1].append(reading)
    return [reading for row in rows for reading in sorted(row, key=lambda reading: reading.middle[0])]
