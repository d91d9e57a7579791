"""Remembers how the piles in play have looked, for the pictures that are stored. It is never shown anything else."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from companion.images import Numbers
from companion.vision import views
from companion.vision.views import Cutting, Window
from companion.watching.privacy import SAME_PLACE_WIDTHS, Pile, Read

BEFORE_SECONDS = 2.5  # how far back the "before" picture of a call looks
CALL_WIDTH, SHOT_SIDE = 480, 112  # pixels
CALL_QUALITY = 70
NEAR_WIDTHS, MARGIN_WIDTHS = 0.8, 1.6  # from the place of a call: to a pile that it is about, and to the picture's edge
KEPT_SHOTS = 500  # those of a long round, in 19 MB
CLOSE_MARGIN = 0.06  # round the piles, as a share of the picture's sides
CLOSEST = 0.4  # share of the picture; one card alone is not blown up to fill the view


class Shot(NamedTuple):
    """A pile just after it changed."""

    t: float  # when the hand left it
    cutting: Cutting
    stock_of: int | None


class Album:
    def __init__(self) -> None:
        self.shots: deque[Shot] = deque(maxlen=KEPT_SHOTS)
        self._moments: deque[tuple[float, list[Cutting]]] = deque()

    def add(self, t: float, piles: Sequence[Pile], news: Sequence[Read]) -> None:
        self._moments.append((t, [pile.cutting for pile in piles]))
        while len(self._moments) > 1 and self._moments[1][0] <= t - BEFORE_SECONDS:
            self._moments.popleft()
        for read in (read for read in news if read.sighting.moved and not read.sighting.again):
            if pile := next((pile for pile in piles if abs(pile.label.at - read.at) < SAME_PLACE_WIDTHS), None):
                laid = read.sighting.touched_at or read.t
                self.shots.append(Shot(laid, pile.cutting.within(SHOT_SIDE), pile.label.stock_of))

    def before_and_after(self, t: float, now: Sequence[Cutting], places: Numbers, width: float) -> dict[str, bytes]:
        """The piles at these pixels a moment ago, and `now`. A moment with none has no picture."""
        before = next((piles for when, piles in reversed(self._moments) if when <= t - BEFORE_SECONDS), [])
        window, pictures = Window.around(places, MARGIN_WIDTHS * width), {}
        for name, cuttings in (("before", before), ("after", now)):
            near = [
                c for c in cuttings if np.linalg.norm(places - c.reading.middle, axis=1).min() < NEAR_WIDTHS * width
            ]
            if near:
                pictures[name] = views.jpeg(views.pasted(views.plain(window, CALL_WIDTH), window, near), CALL_QUALITY)
        return pictures


class CloseUp:
    """The part of the picture in which piles have lain. It only ever widens, so it does not jump with each move."""

    def __init__(self) -> None:
        self._low, self._high = np.ones(2), np.zeros(2)

    def of(self, corners: Numbers, size: Sequence[int]) -> Window:
        if len(corners):
            shares = corners / size
            self._low, self._high = np.minimum(self._low, shares.min(0)), np.maximum(self._high, shares.max(0))
        share = min(1.0, max(CLOSEST, float((self._high - self._low).max()) + 2 * CLOSE_MARGIN))
        start = np.clip((self._low + self._high - share) / 2, 0, 1 - share)
        return Window.around(np.array([start, start + share]) * size)
