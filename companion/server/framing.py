"""Fitting the camera's pictures to a shared screen."""

import cv2
import numpy as np

from companion.images import Numbers, Picture

UNREADABLE_WIDTH = 96  # pixels across the whole picture, at which no card in a hand can be made out
BLURRED_WIDTH = 960
MARGIN = 0.06  # round the piles, as a share of the picture's sides
SMALLEST = 0.4  # share of the picture; one card alone is not blown up to fill the view


def blurred(picture: Picture) -> bytes:
    height, width = picture.shape[:2]
    small, large = ((across, max(1, height * across // width)) for across in (UNREADABLE_WIDTH, BLURRED_WIDTH))
    tiny = cv2.GaussianBlur(cv2.resize(picture, small, interpolation=cv2.INTER_AREA), (3, 3), 0)
    return cv2.imencode(".jpg", cv2.resize(tiny, large, interpolation=cv2.INTER_CUBIC))[1].tobytes()


class CloseUp:
    """Crops a view to where piles have lain. It only ever widens, so the picture does not jump with each move."""

    def __init__(self) -> None:
        self._low, self._high = np.ones(2), np.zeros(2)

    def of(self, jpeg: bytes, corners: Numbers) -> bytes:
        """`corners` are those of every pile, as shares of the picture's width and height."""
        if len(corners):
            self._low, self._high = np.minimum(self._low, corners.min(0)), np.maximum(self._high, corners.max(0))
        share = max(SMALLEST, float((self._high - self._low).max()) + 2 * MARGIN)
        view = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if share < 1 else None
        if view is None:
            return jpeg
        start = np.clip((self._low + self._high - share) / 2, 0, 1 - share)
        (left, top), (right, bottom) = (np.array([start, start + share]) * view.shape[1::-1]).astype(int)
        return cv2.imencode(".jpg", view[top:bottom, left:right])[1].tobytes()
