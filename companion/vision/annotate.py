"""Readings drawn onto a picture."""

from collections.abc import Iterable

import cv2
import numpy as np

from companion.images import Numbers, Picture

OUTLINE = (80, 230, 255)
LABEL_GROUND = (30, 30, 30)


def annotated(picture: Picture, pieces: Iterable[tuple[Numbers, str]]) -> Picture:
    """A copy with each piece outlined and labelled."""
    result, pieces = picture.copy(), list(pieces)
    for corners, _ in pieces:
        pen = max(1, round(min(cv2.minAreaRect(corners)[1]) / 35))
        cv2.polylines(result, [np.round(corners).astype(np.int32)], True, OUTLINE, pen, cv2.LINE_AA)
    for corners, label in pieces:
        size = max(0.4, min(cv2.minAreaRect(corners)[1]) / 110)
        pen = max(1, round(size * 2))
        (width, height), below = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, pen)
        x, y = round(float(corners[:, 0].mean()) - width / 2), max(height + 3, round(float(corners[:, 1].min())))
        cv2.rectangle(result, (x - 3, y - height - 3), (x + width + 3, y + below), LABEL_GROUND, -1)
        cv2.putText(result, label, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, OUTLINE, pen, cv2.LINE_AA)
    return result
