"""Pictures for screens and for the history. They are put together from piles alone, so no hand can show."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.annotate import annotated
from companion.vision.reading.readings import Reading

GROUND = 52  # the grey on which piles are shown
VIEW_WIDTH = 1280  # pixels
STORED_WIDTH = 480
RIM = 1.08  # a sliver of table around each piece
KEPT_CUTTINGS = 120


class Cutting(NamedTuple):
    """One piece's pixels, taken while it lay clear and still."""

    t: float
    reading: Reading
    origin: Numbers
    pixels: Picture
    mask: Picture


def cut(frame: Picture, reading: Reading, t: float) -> Cutting:
    shape = np.round((reading.corners - reading.middle) * RIM + reading.middle).astype(np.int32)
    origin = np.clip(shape.min(0), 0, np.array(frame.shape[1::-1]) - 1)
    pixels = frame[
        origin[1] : max(shape[:, 1].max(), origin[1]) + 1, origin[0] : max(shape[:, 0].max(), origin[0]) + 1
    ].copy()
    mask = np.zeros(pixels.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, shape - origin, 255)
    return Cutting(t, reading, origin, pixels, mask)


def jpeg(picture: Picture, widest: int, quality: int = 80) -> bytes:
    scale = min(1.0, widest / max(picture.shape[:2]))
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def pasted(ground: Picture, cuttings: Sequence[Cutting]) -> Picture:
    for cutting in cuttings:
        place = ground[cutting.origin[1] :, cutting.origin[0] :][: cutting.mask.shape[0], : cutting.mask.shape[1]]
        mask = cutting.mask[: place.shape[0], : place.shape[1]] > 0
        place[mask] = cutting.pixels[: place.shape[0], : place.shape[1]][mask]
    return ground


def alone(cutting: Cutting) -> Picture:
    return pasted(np.full_like(cutting.pixels, GROUND), [cutting._replace(origin=np.zeros(2, int))])


def _labelled(ground: Picture, cuttings: Sequence[Cutting]) -> bytes:
    labels = [(cutting.reading.corners, str(cutting.reading.value)) for cutting in cuttings]
    return jpeg(annotated(pasted(ground, cuttings), labels), VIEW_WIDTH)


def piles_only(frame: Picture, cuttings: Sequence[Cutting]) -> bytes:
    return _labelled(np.full_like(frame, GROUND), cuttings)


def frosted(frame: Picture) -> Picture:
    """Too blurred to read anything in."""
    height, width = frame.shape[:2]
    tiny = cv2.resize(frame, (20, max(1, 20 * height // width)), interpolation=cv2.INTER_AREA)
    return cv2.resize(tiny, (width, height), interpolation=cv2.INTER_CUBIC)


def piles_on_frosted(frame: Picture, cuttings: Sequence[Cutting]) -> bytes:
    return _labelled(frosted(frame), cuttings)


class Album:
    """Remembers how piles looked, for the pictures of before and after."""

    def __init__(self) -> None:
        self._past: deque[tuple[float, Cutting]] = deque(maxlen=KEPT_CUTTINGS)  # with when each was replaced
        self._now: list[Cutting] = []

    def update(self, t: float, now: list[Cutting]) -> None:
        self._past.extend((t, old) for old in self._now if not any(old is cutting for cutting in now))
        self._now = now

    def before_and_after(self, frame: Picture, places: Numbers, width: float, since: float) -> dict[str, bytes]:
        """The piles at these pixels as they were at `since`, and as they are. A moment with none has no picture."""

        def there(cuttings: list[Cutting]) -> list[Cutting]:
            return [c for c in cuttings if np.linalg.norm(places - c.reading.middle, axis=1).min() < 0.8 * width]

        earlier = [cutting for gone, cutting in self._past if gone > since] + self._now
        left, top = np.maximum(places.min(0) - 1.6 * width, 0).astype(int)
        right, bottom = (places.max(0) + 1.6 * width).astype(int)
        moments = {"before": there([cutting for cutting in earlier if cutting.t <= since]), "after": there(self._now)}
        windows = {
            name: pasted(np.full_like(frame, GROUND), seen)[top:bottom, left:right]
            for name, seen in moments.items()
            if seen
        }
        return {name: jpeg(window, STORED_WIDTH, 70) for name, window in windows.items() if window.size}
