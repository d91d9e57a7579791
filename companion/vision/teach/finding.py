"""Finding the pieces in a teaching photo by their outline alone, since the reader may not know them yet."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.crops import upright
from companion.vision.reading import BEST_WIDTH, LARGEST_SEARCH, SEARCH_STEP, find_boxes

TURNS = 12  # the photo is searched at this many angles, as pieces will lie in play
ZOOMS = (1.0, 0.85, 1.15)
SAME_PLACE = 0.4  # piece widths between the middles of boxes round one piece
SAME_SIZE = 1.35  # the most that perspective changes a width, as a factor
LEAST_BELIEF = 0.25  # of the usual piece's: a weaker find is the tablecloth
CLEAR_DROP = 0.6  # after the last expected piece, a belief that falls to this share marks the rest as clutter
Scored = tuple[float, Numbers]


@dataclass(eq=False)
class Found:
    """One piece in the photo."""

    corners: Numbers
    belief: float = 0.0  # the finder's mean score over all the turns
    boxes: list[Numbers] = field(default_factory=list)  # what it drew at each turn: how it will err in play

    @property
    def middle(self) -> Numbers:
        return np.asarray(self.corners.mean(0))

    @property
    def width(self) -> float:
        return min(cv2.minAreaRect(self.corners)[1])

    @property
    def length(self) -> float:
        return max(cv2.minAreaRect(self.corners)[1])

    def holds(self, point: Numbers) -> bool:
        return cv2.pointPolygonTest(self.corners, (float(point[0]), float(point[1])), False) >= 0


def find_pieces(photo: Picture, kind: str, expected: int) -> list[Found]:
    width = _likely_width(photo, kind, expected)
    if width is None:
        return []
    places: list[list[Scored]] = []
    for score, box in sorted(_turned_boxes(photo, kind, width), key=lambda scored: -scored[0]):
        near = (place for place in places if math.dist(place[0][1].mean(0), box.mean(0)) < SAME_PLACE * width)
        if place := next(near, None):
            place.append((score, box))
        else:
            places.append([(score, box)])
    pieces = [piece for piece in _apart([_agreed(place) for place in places]) if _alike(piece.width, width)]
    if not pieces:
        return []
    usual = np.median([piece.belief for piece in pieces[:expected]])
    pieces = [piece for piece in pieces if piece.belief > LEAST_BELIEF * usual]
    if len(pieces) > expected and pieces[expected].belief < CLEAR_DROP * pieces[expected - 1].belief:
        return pieces[:expected]
    return pieces


def _alike(width: float, other: float) -> bool:
    return 1 / SAME_SIZE < width / other < SAME_SIZE


def _apart(pieces: list[Found]) -> list[Found]:
    """Best first, without those that lie on a better one."""
    kept: list[Found] = []
    for piece in sorted(pieces, key=lambda piece: -piece.belief):
        shared = sum(cv2.intersectConvexConvex(piece.corners, other.corners)[0] for other in kept)
        if shared < 0.35 * cv2.contourArea(piece.corners):
            kept.append(piece)
    return kept


def _likely_width(photo: Picture, kind: str, expected: int) -> float | None:
    """The size at which the photo looks most like the expected number of pieces."""
    zoom, finds = LARGEST_SEARCH / max(photo.shape), []
    while min(photo.shape[:2]) * zoom > 2 * BEST_WIDTH:
        finds += [Found(corners, score) for score, corners in find_boxes(photo, kind, zoom)]
        zoom /= math.sqrt(SEARCH_STEP)
    sizes = {round(math.log(find.width, 1.1)) for find in finds}
    groups = [_apart([find for find in finds if _alike(find.width, 1.1**size)])[:expected] for size in sorted(sizes)]
    # Between equals the larger wins: what is printed on a piece can look like a smaller piece.
    best = max(groups, key=lambda group: sum(find.belief * find.width**0.3 for find in group), default=None)
    return float(np.median([find.width for find in best])) if best else None


def _turned_boxes(photo: Picture, kind: str, width: float) -> Iterator[Scored]:
    shrink = min(1.0, 2 * BEST_WIDTH / width)
    small = cv2.resize(photo, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    rows, columns = small.shape[:2]
    ground = np.median(small[::8, ::8], (0, 1)).tolist()
    for turn in range(TURNS):
        degrees = 360 * turn / TURNS
        size = cv2.boundingRect(cv2.boxPoints(((0, 0), (columns, rows), degrees)))[2:]
        matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, 1)
        matrix[:, 2] += (size[0] - columns) / 2, (size[1] - rows) / 2
        turned, back = cv2.warpAffine(small, matrix, size, borderValue=ground), cv2.invertAffineTransform(matrix)
        zoom = ZOOMS[turn // 4 % len(ZOOMS)] * BEST_WIDTH / (width * shrink)
        for score, corners in find_boxes(turned, kind, zoom):
            yield score, ((cv2.transform(corners[None], back)[0] + 0.5) / shrink - 0.5).astype(np.float32)


def _agreed(place: list[Scored]) -> Found:
    """The median of the boxes round one piece, corner by corner."""
    best = upright(place[0][1])
    boxes = [
        min((np.roll(upright(box), shift, 0) for shift in range(4)), key=lambda box: float(np.abs(box - best).sum()))
        for _, box in place
    ]
    return Found(np.median(boxes, 0).astype(np.float32), sum(score for score, _ in place) / TURNS, boxes)
