"""Keeps the picture the way up that it first came. A phone that lies nearly flat turns its picture on a whim."""

import cv2
import numpy as np

from companion.images import Numbers, Picture

THUMBNAIL = 16  # pixels a side
UNLIKE = 0.5  # the correlation with the last picture below which another way up is tried
ALIKE = 0.85  # and that which a turn must reach, if nothing in the picture's shape tells of one


class Turning:
    def __init__(self) -> None:
        self._quarters = 0
        self._last: Numbers | None = None
        self._began_wide = self._wide = True

    def undone(self, picture: Picture, small: Picture | None = None) -> Picture:
        wide, thumbnail = picture.shape[1] >= picture.shape[0], _thumbnail(picture if small is None else small)
        if (last := self._last) is None:
            self._began_wide = wide
        elif wide != self._wide or self._quarters or np.vdot(thumbnail, last) < UNLIKE * last.size:
            ways = (1, 3) if wide != self._began_wide else (0, 2) if wide != self._wide else range(4)
            likeness = {quarters: float((np.rot90(thumbnail, quarters) * last).mean()) for quarters in ways}
            best = max(ways, key=likeness.__getitem__)
            if self._quarters not in ways or (likeness[self._quarters] < UNLIKE and likeness[best] > ALIKE):
                self._quarters = best
        self._last, self._wide = np.rot90(thumbnail, self._quarters), wide
        turned = np.ascontiguousarray(np.rot90(picture, self._quarters)) if self._quarters else picture
        squeezed = self._quarters % 2 and wide == self._began_wide  # OpenCV fits every frame of a film to the first
        return cv2.resize(turned, picture.shape[1::-1]) if squeezed else turned


def _thumbnail(picture: Picture) -> Numbers:
    coarse = cv2.cvtColor(cv2.resize(picture, (THUMBNAIL * 4,) * 2), cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(coarse, (THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.asarray((grey - grey.mean()) / (grey.std() + 1))
