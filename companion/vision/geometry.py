"""From pixels to table coordinates, with the perspective taken out."""

import cmath
import math
from collections.abc import Sequence
from statistics import fmean, median, pstdev

import cv2
import numpy as np

from companion.images import Numbers
from companion.sightings import Areas, Point, Polygon
from companion.vision.reading import Reading
from companion.vision.table_file import TableFile

TILT_DOUBT = 0.03  # pulls the fitted tilt towards none: a few boxes' sizes are noisy evidence
REFIT = 1.5  # a new map must make the pieces' sizes this many times more even


def moved(points: Numbers | Sequence[Point], matrix: Numbers) -> Numbers:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32).reshape(1, -1, 2), matrix)[0])


class TableMap:
    """A homography from the frame to the table, on which a piece is one unit wide."""

    def __init__(self, flatten: Numbers, pieces: Sequence[Reading]) -> None:
        width = median(math.dist(*moved(piece.corners[:2], flatten)) for piece in pieces)
        self.matrix: Numbers = np.diag([1 / width, 1 / width, 1]) @ flatten

    def place(self, pixel: Point) -> Point:
        x, y = moved([pixel], self.matrix)[0].tolist()
        return round(x, 3), round(y, 3)

    def pixels(self, points: Sequence[Point]) -> Numbers:
        return moved(points, np.linalg.inv(self.matrix))

    def angle(self, piece: Reading) -> float:
        across, down = np.diff(moved(piece.corners[1:3], self.matrix), axis=0)[0].tolist()
        return round(math.degrees(math.atan2(down, across)) % 180, 1)

    def piece_width(self, pixel: Point) -> float:
        """How many pixels wide a piece is there."""
        x, y = self.place(pixel)
        return math.sqrt(cv2.contourArea(self.pixels([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)])))

    def follow(self, shift: Numbers) -> None:
        """The camera moved: `shift` takes old pixels to new ones."""
        self.matrix = self.matrix @ np.linalg.inv(shift)

    def refitted(self, flatten: Numbers, pieces: Sequence[Reading], staying: Sequence[Reading]) -> "TableMap":
        """A map with this perspective, if the pieces fit it better. The `staying` ones keep their coordinates."""
        new = TableMap(flatten, pieces)
        if self._misfit(pieces) < REFIT * new._misfit(pieces):
            return self
        x, y = np.mean([piece.middle for piece in staying], axis=0).tolist()
        was, was_beside = (complex(*self.place(pixel)) for pixel in ((x, y), (x + 20, y)))
        now, beside = (complex(*new.place(pixel)) for pixel in ((x, y), (x + 20, y)))
        turn = cmath.rect(1, cmath.phase((was_beside - was) / (beside - now)))
        shift = was - now * turn
        rigid = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]]
        new.matrix = np.array(rigid) @ new.matrix
        return new

    def _misfit(self, pieces: Sequence[Reading]) -> float:
        sizes = [math.sqrt(cv2.contourArea(moved(piece.corners, self.matrix))) for piece in pieces]
        return pstdev(sizes) / fmean(sizes)

    def areas(self, table: TableFile, shift: Numbers) -> Areas:
        def polygon(pixels: Sequence[Point]) -> Polygon:
            return tuple(self.place(point) for point in moved(pixels, shift).tolist())

        return Areas(tuple(map(polygon, table.seats)), polygon(table.centre) if table.centre else None)


def flatten_by_file(table: TableFile) -> Numbers:
    width, height = table.size_mm
    rectangle = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    return cv2.getPerspectiveTransform(np.array(table.corners, np.float32), rectangle)


def flatten_by_pieces(pieces: Sequence[Reading], width: int, height: int) -> Numbers:
    """All pieces are one size, so how they shrink across the picture gives the camera's tilt."""
    centred = np.array([[1 / width, 0, -0.5], [0, 1 / width, -height / width / 2], [0, 0, 1]])
    places = moved([piece.middle for piece in pieces], centred)
    # Under a homography, area goes with the cube of a term that is linear in the picture.
    depth = np.cbrt([piece.area for piece in pieces])
    spread = places - places.mean(0)
    slope = np.linalg.solve(spread.T @ spread + TILT_DOUBT * np.eye(2), spread.T @ (depth / depth.mean() - 1))
    across, down = np.clip(slope, -0.7, 0.7)
    return np.asarray(np.array([[1, 0, 0], [0, 1, 0], [across, down, 1]]) @ centred)
