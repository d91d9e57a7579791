"""A person's corrections: a tap on a missed piece adds it, and a tap on a wrong box takes it away."""

import math
from collections.abc import Sequence
from itertools import combinations, product

import cv2
import numpy as np

from companion.drawing.paint import box
from companion.errors import BadInput
from companion.images import Numbers, Picture
from companion.language import phrase
from companion.teaching.finding import Found
from companion.teaching.order import lean
from companion.tracking.looks import Point

MAX_TAPS = 100
FIT_WIDTH = 40  # pixels across a piece while its outline is sought
SLIP = 0.35  # piece widths by which a finger may miss the middle
LEANS = range(-12, 13, 3)  # degrees by which a piece may differ from its neighbours
SHAPES = (1.0, 1.1, 1.2, 1.3, 1.42, 1.56)  # length over width, tried when no piece was found to go by
Size = tuple[float, float]


def with_taps(photo: Picture, pieces: list[Found], taps: Sequence[Point]) -> list[Found]:
    rows, columns = photo.shape[:2]
    if len(taps) > MAX_TAPS:
        raise BadInput(phrase("That is more than {max_taps} taps.", max_taps=MAX_TAPS))
    for x, y in taps:
        if not (0 <= x < columns and 0 <= y < rows):
            raise BadInput(
                phrase(
                    "The tap at {x},{y} is outside the photo, which is {columns} by {rows} pixels.",
                    x=f"{x:g}",
                    y=f"{y:g}",
                    columns=columns,
                    rows=rows,
                )
            )
    pieces, guessed = list(pieces), None
    for tap in taps:
        if hit := [piece for piece in pieces if piece.holds(np.array(tap))]:
            pieces.remove(hit[0])
            continue
        near = sorted((piece for piece in pieces if piece.belief), key=lambda piece: math.dist(piece.middle, tap))[:4]
        if near:
            degrees, size = _pose(near)
        else:
            degrees, size = 0.0, (guessed := guessed or _guess_size(photo, taps))
        pieces.append(Found(max((_outline(photo, tap, size, degrees + by) for by in LEANS), key=lambda fit: fit[0])[1]))
    return pieces


def _pose(pieces: list[Found]) -> tuple[float, Size]:
    """How these pieces lean, and their size across and down."""
    degrees = lean(pieces)
    unturn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    width, length = np.median([(piece.width, piece.length) for piece in pieces], 0)
    across, down = np.median([np.ptp(cv2.transform(piece.corners[None], unturn)[0], axis=0) for piece in pieces], 0)
    return degrees, (width, length) if across <= down else (length, width)


def _guess_size(photo: Picture, taps: Sequence[Point]) -> Size:
    """The size whose outline fits best round the taps. Pieces in a row are no wider than their taps are apart."""
    gaps = sorted(math.dist(*pair) for pair in combinations(set(taps), 2))
    pitch = max(FIT_WIDTH / 2, gaps[len(set(taps)) // 3] if len(gaps) > 2 else max(photo.shape) / 8)
    sizes = [(pitch * 0.94**n, pitch * 0.94**n * shape) for n, shape in product(range(-1, 12), SHAPES)]
    return max(sizes, key=lambda size: sum(_outline(photo, tap, size, 0)[0] for tap in taps[-8:]) * size[0] ** 0.5)


def _outline(photo: Picture, tap: Point, size: Size, degrees: float) -> tuple[float, Numbers]:
    """Slide a box about a tap until all four sides lie on edges. Gives their strength and the corners."""
    zoom, slip = FIT_WIDTH / min(size), round(SLIP * FIT_WIDTH)
    half_x, half_y = round(size[0] * zoom / 2), round(size[1] * zoom / 2)
    x, y = half_x + slip + 2, half_y + slip + 2
    matrix = cv2.getRotationMatrix2D(tap, degrees, 2 * zoom)
    matrix[:, 2] += np.subtract((2 * x + 0.5, 2 * y + 0.5), tap)
    double = cv2.warpAffine(photo, matrix, (4 * x + 2, 4 * y + 2), borderMode=cv2.BORDER_REPLICATE)
    patch = cv2.blur(cv2.resize(double, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (2, 2), anchor=(0, 0))
    # Averaged along a side, so that a long edge counts and a texture does not.
    upright = cv2.blur(cv2.Sobel(patch, cv2.CV_32F, 1, 0), (1, half_y * 3 // 2 | 1))
    level = cv2.blur(cv2.Sobel(patch, cv2.CV_32F, 0, 1), (half_x * 3 // 2 | 1, 1))

    def about(edges: Numbers, across: int, down: int) -> Numbers:
        return edges[y + down - slip : y + down + slip + 1, x + across - slip : x + across + slip + 1]

    def facing(edges: Numbers, across: int, down: int) -> Numbers:
        """A piece's own two sides both show, and step in opposite ways. Its side and its neighbour's do not."""
        return np.asarray(np.maximum(-(about(edges, across, down) * about(edges, -across, -down)).sum(2), 0) ** 0.25)

    fits = facing(upright, half_x, 0) + facing(level, 0, half_y)
    _, strength, _, (right, down) = cv2.minMaxLoc(fits)
    middle = cv2.invertAffineTransform(matrix) @ (2 * (x + right - slip) + 1.5, 2 * (y + down - slip) + 1.5, 1)
    return strength, box(middle[0], middle[1], *size, degrees)
