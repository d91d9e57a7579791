"""Rectangles that stand out from the table: a second opinion, for pieces unlike any that the finder knows."""

from collections.abc import Iterator

import cv2
import numpy as np

from companion.images import Numbers, Picture

WORK_SIDE = 900  # pixels along the photo
WIDTHS = (1 / 45, 1 / 4)  # of that side: between these a piece's width must lie
LONGEST_SHAPE = 1.9  # length over width
FULL = 0.9  # the share of its rectangle that an outline fills, with round corners and perspective
LEVELS = 7  # thresholds on each measure of colour


def rectangles(photo: Picture) -> list[Numbers]:
    """Corners in the photo's pixels. A real piece comes many times over, once for each threshold that shows it."""
    zoom = WORK_SIDE / max(photo.shape)
    small = cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    found = []
    for mask in _masks(cv2.medianBlur(small, 3)):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour)
            if area < (WIDTHS[0] * WORK_SIDE) ** 2:
                continue
            rectangle = cv2.minAreaRect(contour)
            width, length = sorted(rectangle[1])
            if area > FULL * width * length and width < WIDTHS[1] * WORK_SIDE and length < LONGEST_SHAPE * width:
                found.append((cv2.boxPoints(rectangle) + 0.5) / zoom - 0.5)
    return found


def _masks(picture: Picture) -> Iterator[Picture]:
    colours = cv2.cvtColor(picture, cv2.COLOR_BGR2Lab).astype(np.float32)
    rim = np.concatenate([colours[4], colours[-5], colours[:, 4], colours[:, -5]])  # mostly table
    spread = np.cov(rim.T) + 4 * np.eye(3)
    unlike_table = np.linalg.norm((colours - np.median(rim, 0)) @ np.linalg.cholesky(np.linalg.inv(spread)), axis=2)
    for measure in (*cv2.split(colours), np.sqrt(unlike_table), np.log1p(unlike_table)):
        low, high = np.percentile(measure[::4, ::4], (2, 98))
        for level in np.linspace(low, high, LEVELS + 2)[1:-1]:
            yield (measure > level).astype(np.uint8)
