"""Whether the picture has been too poor to follow a game by, and why."""

import math
from collections.abc import Sequence
from itertools import islice

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Poor
from companion.vision.reading.crops import straighten
from companion.vision.reading.readings import Reading

BLANK_LEVELS = 14  # from the darkest to the lightest, with a hand on the lens
LEAST_CONTRAST = 40  # levels; less is no print to judge the focus by
DARK = 40  # of 255, for the lightest parts of the picture
BLURRED = 0.21  # by `sharpness`: a blur over a fifth of a piece's width
MOST_FACES = 6
SLOW_SECONDS = 0.7  # between frames, in which a card can be laid and covered
LASTING_SECONDS = 6.0  # over which each fault is averaged
BEGINS, ENDS = 0.7, 0.4  # shares of that time


def is_blank(small: Picture) -> bool:
    return bool(np.ptp(small[::4, ::4, 1]) < BLANK_LEVELS)


def sharpness(frame: Picture, piece: Reading) -> float:
    """The steepest edges of a piece over its contrast. A sharp picture gives about 0.45."""
    grey = cv2.cvtColor(straighten(frame, piece.corners, 48), cv2.COLOR_BGR2GRAY).astype(np.float32)
    low, high = np.percentile(grey, (3, 97))
    return float(np.percentile(np.hypot(*np.gradient(grey)), 97) / max(high - low, 20))


def crispness(frame: Picture, corners: Numbers) -> float:
    """A piece's fine print over its coarse. Both are much larger than grain, which passes for sharp edges."""
    grey = cv2.cvtColor(straighten(frame, corners, 32), cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, soft, coarse = (cv2.GaussianBlur(grey, (0, 0), spread) for spread in (0.7, 1.4, 4))
    return cv2.norm(fine, soft) / (cv2.norm(soft, coarse) + 1)


class Quality:
    def __init__(self) -> None:
        self._shares: dict[Poor, float] = {"dark": 0, "shaking": 0, "blurred": 0, "slow": 0}
        self._poor: Poor | None = None
        self.blurred = False
        self._t: float | None = None

    def judge_pieces(self, frame: Picture, pieces: Sequence[Reading]) -> None:
        faces = (
            p for p in pieces if p.value != "back" and np.ptp(straighten(frame, p.corners, 8)[..., 1]) > LEAST_CONTRAST
        )
        soft = (sharpness(frame, face) < BLURRED for face in islice(faces, MOST_FACES))
        self.blurred = next(soft, False) and next(soft, False) and all(soft)  # one alone may have pale print

    def judge(self, t: float, small: Picture, lost: bool) -> Poor | None:
        seconds, self._t = 0 if self._t is None else t - self._t, t
        faults = small[::3].max() < DARK, lost, self.blurred, seconds > SLOW_SECONDS
        weight = 1 - math.exp(-min(seconds, 2) / LASTING_SECONDS)
        for cause, fault in zip(self._shares, faults, strict=True):
            self._shares[cause] += weight * (bool(fault) - self._shares[cause])
        lasting = (c for c, share in self._shares.items() if share > (ENDS if c == self._poor else BEGINS))
        self._poor = next(lasting, None)
        return self._poor
