"""Takes the grain out of a dim picture, by averaging each frame with those before it wherever nothing has moved."""

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.background import Background

GRAINY = 3  # levels by which a pixel usually changes from one frame to the next
MOVED = 12  # and by which one of the small copy does when something has moved there
EARLIER = 0.6  # the weight of the frames before


class Smoothing:
    def __init__(self) -> None:
        self._last: tuple[Picture, Picture, Picture] | None = None  # as it came, smoothed, and small

    def of(self, frame: Picture, background: Background, shift: Numbers | None) -> Picture:
        """`shift` takes the last frame's pixels to this one's."""
        last, sample, small = self._last, frame[::24, ::24, 1].astype(np.int16), background.picture
        if last and last[1].shape == frame.shape and last[2].shape == small.shape:
            change = sample - last[0]
            if 2 * np.count_nonzero(change) > change.size and np.median(abs(change - np.median(change))) >= GRAINY:
                size = frame.shape[1::-1]
                before = last[1] if shift is None else cv2.warpAffine(last[1], shift[:2] / shift[2, 2], size)
                unlike = cv2.absdiff(cv2.blur(small, (2, 2)), cv2.blur(last[2], (2, 2))).max(2) > MOVED
                moved = cv2.dilate(unlike.view(np.uint8), np.ones((3, 3)))
                moved = cv2.warpPerspective(moved, background.swayed, background.size)
                smooth = cv2.addWeighted(before, EARLIER, frame, 1 - EARLIER, 0)
                frame = cv2.copyTo(frame, cv2.resize(moved, size, interpolation=cv2.INTER_NEAREST), smooth)
        self._last = sample, frame, small
        return frame
