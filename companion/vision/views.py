"""Cutting pieces out of a frame, and putting pictures together from them."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.annotate import annotated
from companion.vision.reading.readings import Reading

GROUND = 52  # the grey on which piles are shown
RIM = 1.08  # a sliver of table around each piece
CUTTING_SIDE = 256  # pixels; no view shows a piece larger


class Window(NamedTuple):
    """A part of the frame, in its pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def whole(cls, frame: Picture) -> "Window":
        return cls(0, 0, frame.shape[1], frame.shape[0])

    @classmethod
    def around(cls, pixels: Numbers, margin: float = 0) -> "Window":
        return cls(*(pixels.min(0) - margin).tolist(), *(pixels.max(0) + margin).tolist())

    def scale_for(self, widest: int) -> float:
        return min(1.0, widest / max(1, self.right - self.left, self.bottom - self.top))

    def size(self, scale: float) -> tuple[int, int]:
        return max(1, round((self.right - self.left) * scale)), max(1, round((self.bottom - self.top) * scale))


class Cutting(NamedTuple):
    """One piece's pixels, taken while it lay clear and still."""

    t: float
    reading: Reading
    window: Window
    pixels: Picture  # of the window, perhaps shrunk

    @property
    def outline(self) -> Numbers:
        return _outline(self.reading)

    def within(self, side: int) -> "Cutting":
        return self._replace(pixels=shrunk(self.pixels, side))


def _outline(reading: Reading) -> Numbers:
    return np.asarray((reading.corners - reading.middle) * RIM + reading.middle)


def cut(frame: Picture, reading: Reading, t: float) -> Cutting:
    shape, last = np.rint(_outline(reading)).astype(int), np.array(frame.shape[1::-1]) - 1
    (left, top), (right, bottom) = np.clip(shape.min(0), 0, last).tolist(), (shape.max(0).clip(0, last) + 1).tolist()
    pixels = shrunk(frame[top:bottom, left:right], CUTTING_SIDE).copy()  # a view would keep the whole frame alive
    return Cutting(t, reading, Window(left, top, right, bottom), pixels)


def shrunk(picture: Picture, widest: int) -> Picture:
    window = Window.whole(picture)
    scale = window.scale_for(widest)
    return picture if scale == 1 else cv2.resize(picture, window.size(scale), interpolation=cv2.INTER_AREA)


def jpeg(picture: Picture, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[1].tobytes()


def blurred(frame: Picture, across: int, widest: int) -> Picture:
    """With no more detail than `across` pixels hold."""
    window, tiny = Window.whole(frame), cv2.GaussianBlur(shrunk(frame, across), (3, 3), 0)
    return cv2.resize(tiny, window.size(window.scale_for(widest)), interpolation=cv2.INTER_CUBIC)


def plain(window: Window, widest: int) -> Picture:
    return np.full((*window.size(window.scale_for(widest))[::-1], 3), GROUND, np.uint8)


def pasted(ground: Picture, window: Window, cuttings: Sequence[Cutting]) -> Picture:
    """Draws on `ground`, which stands for that window of the frame."""
    height, width = ground.shape[:2]
    for cutting in cuttings:
        (left, top), (right, bottom) = _on(ground, window, np.reshape(cutting.window, (2, 2))).tolist()
        if min(right, width) <= max(left, 0) or min(bottom, height) <= max(top, 0):
            continue
        pixels: Picture = cv2.resize(cutting.pixels, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
        place = ground[max(top, 0) : bottom, max(left, 0) : right]
        mask: Picture = np.zeros(place.shape[:2], np.uint8)
        cv2.fillConvexPoly(
            mask, _on(ground, window, cutting.outline) - np.array([max(left, 0), max(top, 0)], np.int32), 255
        )
        place[mask > 0] = pixels[max(-top, 0) :, max(-left, 0) :][: len(mask), : mask.shape[1]][mask > 0]
    return ground


def labelled(ground: Picture, window: Window, cuttings: Sequence[Cutting]) -> Picture:
    values = [(_on(ground, window, c.reading.corners).astype(np.float32), str(c.reading.value)) for c in cuttings]
    return annotated(pasted(ground, window, cuttings), values)


def alone(cuttings: Sequence[Cutting], widest: int) -> Picture:
    window = Window.around(np.vstack([cutting.outline for cutting in cuttings]))
    return pasted(plain(window, widest), window, cuttings)


def _on(ground: Picture, window: Window, pixels: Numbers) -> Numbers:
    scale = ground.shape[1] / max(1, window.right - window.left)
    return np.asarray(np.rint((pixels - np.array(window[:2])) * scale), np.int32)
