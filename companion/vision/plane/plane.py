"""The table's plane: from pixels to table coordinates, and parts of the picture as if seen from straight above."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import median

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Areas, Point, Polygon
from companion.vision.plane.geometry import moved
from companion.vision.plane.table_file import TableFile

PATCH_WIDTHS = (56, 112)  # pixels across a piece in a straightened patch; within these, as many as the camera has
SHAPES = {"card": (1.56, 0.04), "tile": (1.42, 0.08)}  # length over width, and how far editions differ (as a logarithm)
FOCAL = (0.75, 0.2)  # in picture widths, likewise: most phones and webcams see about 67 degrees
OUTLINE_ERROR = 0.035  # of a side's length, or radians at a corner
TILT_ERROR, ROLL_ERROR = 0.7, 0.3  # radians; with little to go on, a camera is taken to be upright and high
STARTS = [(0.0, 0.0), (0.5, 0.0), (0.9, 0.0), (-0.8, 0.0), (0.0, 0.8), (0.0, -0.8)]  # tilt and roll
SLANTED = 0.5  # radians; from this tilt on, the side nearest the camera counts as the picture's bottom
HORIZON = 0.4  # where things look this small beside those in the picture's middle, the table has ended
UNIT = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


@dataclass(frozen=True, eq=False)
class Plane:
    """A homography from the frame to the table, on which a piece is one unit wide."""

    matrix: Numbers

    @classmethod
    def sized_by(cls, flatten: Numbers, outlines: Sequence[Numbers]) -> "Plane":
        width = median(float(_sides(moved(outline, flatten)[None])[0][0]) for outline in outlines)
        return cls(np.diag([1 / width, 1 / width, 1]) @ flatten)

    @cached_property
    def inverse(self) -> Numbers:
        return np.linalg.inv(self.matrix)

    def place(self, pixel: Point) -> Point:
        x, y = moved([pixel], self.matrix)[0].tolist()
        return round(x, 3), round(y, 3)

    def places(self, pixels: Numbers | Sequence[Point]) -> Numbers:
        return moved(pixels, self.matrix)

    def pixels(self, points: Numbers | Sequence[Point]) -> Numbers:
        return moved(points, self.inverse)

    def angle(self, corners: Numbers) -> float:
        across, down = np.diff(self.places(corners[1:3]), axis=0)[0].tolist()
        return round(math.degrees(math.atan2(down, across)) % 180, 1)

    def piece_width(self, pixel: Point) -> float:
        """How many pixels wide a piece is there."""
        return math.sqrt(cv2.contourArea(self.pixels(UNIT + self.place(pixel))))

    def below(self, pixel: Point, height: float, size: Sequence[int]) -> Point:
        """The place under something that is `height` piece widths above the table, in a picture of this size."""
        foot, lens = _camera_over(self, *size)
        x, y = (foot + (self.places([pixel])[0] - foot) * max(0.5, 1 - height / abs(lens))).tolist()
        return round(x, 3), round(y, 3)

    def lens_height(self, size: Sequence[int]) -> float:
        """In piece widths."""
        return abs(_camera_over(self, *size)[1])

    def shifted(self, shift: Numbers) -> "Plane":
        """The same table after the camera moved: `shift` takes old pixels to new ones."""
        return Plane(self.matrix @ np.linalg.inv(shift))

    @cached_property
    def mirrored(self) -> "Plane":
        return Plane(np.diag([-1.0, 1, 1]) @ self.matrix)

    def in_view(self, width: int, height: int) -> Numbers:
        """The outline, in pixels, of the part of the picture that can show the table."""
        return self.within_view((UNIT + 0.5) * (width, height), width, height)

    def within_view(self, pixels: Numbers, width: int, height: int) -> Numbers:
        """These pixels, with those near the horizon drawn in towards the picture's middle."""
        middle = np.array([width, height]) / 2
        nearness = (np.c_[pixels, np.ones(len(pixels))] @ self.matrix[2]) / (self.matrix[2] @ (*middle, 1))
        return np.asarray(middle + (pixels - middle) * ((1 - HORIZON) / (1 - np.minimum(nearness, HORIZON)))[:, None])

    def patch(self, frame: Picture, pixels: Numbers, margin: float, coarse: bool = False) -> "Patch":
        """The table around these pixels, and `margin` piece widths more."""
        places = self.places(pixels)
        low, high = places.min(0) - margin, places.max(0) + margin
        width = PATCH_WIDTHS[0] if coarse else float(np.clip(self.piece_width(pixels.mean(0).tolist()), *PATCH_WIDTHS))
        matrix = np.array([[width, 0, -width * low[0]], [0, width, -width * low[1]], [0, 0, 1]]) @ self.matrix
        size = np.ceil((high - low) * width).astype(int).tolist()
        return Patch(cv2.warpPerspective(frame, matrix, size, borderMode=cv2.BORDER_REPLICATE), matrix, width)

    def distortion(self, other: "Plane", pixels: Numbers) -> float:
        """How far a piece at these pixels would change its size or shape on the other plane, at most."""
        squares = (self.places(pixels)[:, None] + UNIT).reshape(-1, 2)
        short, long, skew = _sides(other.places(self.pixels(squares)).reshape(-1, 4, 2))
        return float(np.abs([np.log(short), np.log(long), skew]).max())

    def areas(self, table: TableFile, shift: Numbers) -> Areas:
        def polygon(pixels: Sequence[Point]) -> Polygon:
            return tuple(self.place(point) for point in moved(pixels, shift).tolist())

        return Areas(tuple(map(polygon, table.seats)), polygon(table.centre) if table.centre else None)


@dataclass(frozen=True, eq=False)
class Patch:
    picture: Picture
    matrix: Numbers  # from the frame's pixels to these
    width: float  # of a piece, in pixels

    def from_frame(self, corners: Numbers) -> Numbers:
        return moved(corners, self.matrix)

    def to_frame(self, corners: Numbers) -> Numbers:
        return moved(corners, np.linalg.inv(self.matrix))


@lru_cache(maxsize=2)
def _camera_over(plane: Plane, width: int, height: int) -> tuple[Numbers, float]:
    """The place under the lens, and how many piece widths it is above that."""
    focal = FOCAL[0] * max(width, height)
    axes = np.linalg.inv(np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])) @ plane.inverse
    across, down, origin = (axes / np.linalg.norm(axes[:, :2], axis=0).mean()).T
    *foot, lens = np.linalg.solve(np.c_[across, down, np.cross(across, down)], -origin)
    return np.array(foot), float(lens)


def flatten_by_file(table: TableFile) -> Numbers:
    width, height = table.size_mm
    rectangle = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    return cv2.getPerspectiveTransform(np.array(table.corners, np.float32), rectangle)


def flatten_by_pieces(outlines: Sequence[Numbers], kind: str, width: int, height: int) -> Numbers:
    """The view from above in which these outlines are most nearly rectangles of one size and shape.

    The unknowns are the camera's tilt, roll and focal length, and the pieces' shape.
    """
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, max(width, height)]])
    rays = np.c_[np.reshape(outlines, (-1, 2)), np.ones(4 * len(outlines))] @ centred.T
    usual = np.array([0, 0, math.log(FOCAL[0]), math.log(SHAPES[kind][0])])
    spread = np.array([TILT_ERROR, ROLL_ERROR, FOCAL[1], SHAPES[kind][1]])

    def misfits(camera: Numbers) -> Numbers:
        flat = rays @ _looking_down(camera).T
        short, long, skew = _sides((flat[:, :2] / np.maximum(flat[:, 2:], 1e-3)).reshape(-1, 4, 2))
        sizes = np.log([short, long]) - [[0], [camera[3]]]
        errors = np.r_[(sizes - np.median(sizes.mean(0))).ravel(), skew] / OUTLINE_ERROR
        # A card in a hand or half under another fits no plane, so a large error counts for little.
        return np.asarray(np.r_[np.sign(errors) * np.sqrt(4 * np.log1p(errors**2 / 4)), (camera - usual) / spread])

    def descend(camera: Numbers) -> Numbers:
        for _ in range(12):
            errors = misfits(camera)
            slopes = np.array([(misfits(camera + nudge) - errors) / 1e-4 for nudge in np.eye(4) * 1e-4])
            step = np.linalg.solve(slopes @ slopes.T + 10 * np.eye(4), slopes @ errors)
            camera = camera - step * min(1, 0.2 / (np.abs(step).max() + 1e-9))
            if np.abs(step).max() < 2e-3:
                break
        return camera

    best = min((descend(np.r_[start, usual[2:]]) for start in STARTS), key=lambda camera: (misfits(camera) ** 2).sum())
    quarters = round(math.atan2(best[1], best[0]) / (math.pi / 2)) if math.hypot(*best[:2]) > SLANTED else 0
    upright = np.linalg.matrix_power(np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]), quarters % 4)
    return np.asarray(upright @ _looking_down(best) @ centred)


def _looking_down(camera: Numbers) -> Numbers:
    tilt, roll, focal, _ = camera.tolist()
    return np.asarray(cv2.Rodrigues(np.array([tilt, roll, 0]))[0] @ np.diag([1, 1, math.exp(focal)]))


def _sides(outlines: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """For each outline: its width, its length, and the cosine at its corners."""
    across, along = (
        outlines[:, a] + outlines[:, b] - outlines[:, c] - outlines[:, d] for a, b, c, d in ((1, 2, 0, 3), (2, 3, 0, 1))
    )
    one, other = np.hypot(*across.T) + 1e-9, np.hypot(*along.T) + 1e-9
    return np.minimum(one, other) / 2, np.maximum(one, other) / 2, (across * along).sum(1) / one / other
