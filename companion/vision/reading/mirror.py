"""Reads pieces through a selfie camera too. The reader is much surer of a number that is the right way round."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.reading.crops import LABELS
from companion.vision.reading.models import load_models
from companion.vision.reading.readings import TaughtDeck

NUMBERS = [n for n, label in enumerate(LABELS) if isinstance(label, int)]  # a mirrored back can pass for a wild
# In log odds.
PLAIN = 4.0  # a number counts if it is read at least this surely one way round
ALIKE = 3.0  # and the two ways differ by more than they do for an 8
UNUSUAL = 4.0  # against a camera being mirrored
SETTLED = 60.0  # after this much evidence, pieces are read one way only


class Mirror:
    """Stands in for the deck of one camera or one photo, and learns from all that it reads."""

    def __init__(self, deck: TaughtDeck | None) -> None:
        self._find = (deck or load_models()[0]).find
        self._read = (deck or load_models()[1]).odds
        self._evidence = -UNUSUAL

    @property
    def mirrored(self) -> bool:
        return self._evidence > 0

    def find(self, picture: Picture, kind: str) -> list[tuple[float, Numbers]]:
        return self._find(picture, kind)

    def odds(self, crops: Sequence[Picture]) -> Numbers:
        if abs(self._evidence) > SETTLED:
            return self._odds(crops, self.mirrored)
        plain, flipped = self._odds(crops, False), self._odds(crops, True)
        sureness = _sureness(plain), _sureness(flipped)
        gain = sureness[1] - sureness[0]
        telling = gain[(np.maximum(*sureness) > PLAIN) & (abs(gain) > ALIKE)]
        self._evidence += float(telling.clip(-UNUSUAL, UNUSUAL).sum())  # one stray box must not turn the table over
        return flipped if self.mirrored else plain

    def _odds(self, crops: Sequence[Picture], flipped: bool) -> Numbers:
        return self._read([np.asarray(cv2.flip(crop, 1), np.uint8) for crop in crops] if flipped else crops)


def _sureness(odds: Numbers) -> Numbers:
    best = np.clip(odds[:, NUMBERS].max(axis=1).astype(float), 0.5, 1 - 1e-6)
    return np.asarray(np.log(best / (1 - best)))
