"""A script as a film: frames drawn on demand, or a video file with its table and truth."""

import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from companion.errors import BadInput
from companion.images import Numbers, Picture
from companion.simulation.painter import Painter
from companion.simulation.script import Script, Spot
from companion.tracking.looks import Polygon
from companion.vision.plane.geometry import moved
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import Frame, Source

FRAMES_A_SECOND = 15
HEIGHTS = (720, 1080)  # the smaller one is used if it shows pieces large enough
PIECE_PIXELS = 45
SLANTED_CORNERS = ((0.11, 0.08), (0.89, 0.08), (1, 0.96), (0, 0.96))  # of the table, in shares of the picture
CODECS = {".mp4": "mp4v", ".avi": "MJPG"}


def _slant(width: int, height: int) -> Numbers:
    """From the overhead picture to that of a camera which stands at its bottom edge."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    size = np.array([width, height], np.float32)
    return np.asarray(cv2.getPerspectiveTransform(corners * size, np.array(SLANTED_CORNERS, np.float32) * size))


class Film(Source):
    """A `paced` film plays at its own speed, and otherwise as fast as it is watched."""

    def __init__(
        self,
        script: Script,
        *,
        paced: bool = False,
        slanted: bool = False,
        height: int | None = None,
        rate: int = FRAMES_A_SECOND,
    ):
        super().__init__()
        needed = script.seating.size.imag / script.piece_width * PIECE_PIXELS
        self.script, self.seconds, self.progress = script, script.seconds, 0.0
        self._painter = Painter(script, height or HEIGHTS[needed > HEIGHTS[0]])
        self._paced, self._rate, self._shown = paced, rate, 0
        self._slant = _slant(*self._painter.size) if slanted else None

    def __iter__(self) -> Iterator[Frame]:
        began, frames = time.monotonic() - self._shown / self._rate, int(self.script.seconds * self._rate)
        while self._shown < frames:
            t = self._shown / self._rate
            if self._closed.wait(max(0.0, began + t - time.monotonic()) if self._paced else 0):
                return
            self._shown += 1
            self.progress = self._shown / frames
            yield Frame(t, self.picture_at(t))

    def picture_at(self, t: float) -> Picture:
        picture = self._painter.picture_at(t)
        if self._slant is None:
            return picture
        # Repeating the border carries the arms on to the picture's edge.
        slanted = cv2.warpPerspective(picture, self._slant, self._painter.size, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(slanted, np.uint8)

    @property
    def table(self) -> TableFile:
        def pixels(spots: Sequence[Spot]) -> Polygon:
            points = [self._painter.pixel(spot) for spot in spots]
            seen = points if self._slant is None else moved(points, self._slant).tolist()
            return tuple((round(x, 1), round(y, 1)) for x, y in seen)

        seating, half = self.script.seating, self.script.seating.size / 2
        return TableFile(
            corners=pixels([-half, half.conjugate(), half, -half.conjugate()]),
            size_mm=(round(seating.size.real), round(seating.size.imag)),
            centre=pixels(seating.centre) if seating.centre else None,
            seats=tuple(map(pixels, seating.areas)),
            picture=self._painter.size,
        )

    def save(self, video: Path) -> None:
        """Write NAME.mp4 or NAME.avi, and beside it NAME.table.json and NAME.truth.json for its last round."""
        if video.suffix.lower() not in CODECS:
            raise BadInput(f"A film's name ends in {' or '.join(CODECS)}, which {video.name} does not.")
        codec = cv2.VideoWriter.fourcc(*CODECS[video.suffix.lower()])
        video.with_suffix(".table.json").write_text(json.dumps(self.table.to_json()), "utf-8")
        video.with_suffix(".truth.json").write_text(json.dumps(self.script.truths[-1]), "utf-8")
        writer = cv2.VideoWriter(str(video), codec, self._rate, self._painter.size)
        if not writer.isOpened():
            raise BadInput(f"{video} cannot be written.")
        try:
            for frame in self:
                writer.write(frame.image)
        finally:
            writer.release()
