"""Finding the pieces in a teaching photo without the reader, since it may not know them yet."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.teaching.outlines import rectangles
from companion.vision.reading.crops import upright
from companion.vision.reading.readings import BEST_WIDTH, LARGEST_SEARCH, SEARCH_STEP, find_boxes

TURNS = 8  # the finder searches the photo at this many angles, and its boxes are averaged
ZOOMS = (1.0, 0.85, 1.15)
SAME_PLACE = 0.4  # piece widths between the middles of boxes round one piece
SAME_SIZE = 1.35  # the most that perspective changes a width, as a factor
LEAST_BELIEF = 0.25  # of the usual piece's: a weaker find is the tablecloth
CLEAR_DROP = 0.6  # after the last expected piece, a belief that falls to this share marks the rest as clutter
SAME_BOX = 1.12  # the factor between the widths of boxes round one piece
STEADY = 4  # thresholds at which an outline shows, for it to be fully believed
SURE = 0.8  # the finder's score on pieces of a kind that it knows
PANEL = 0.9  # of a piece's width: a smaller outline is printed on it


@dataclass(eq=False)
class Found:
    """One piece in the photo."""

    corners: Numbers
    belief: float = 0.0  # none for a piece that was tapped

    @cached_property
    def middle(self) -> Numbers:
        return np.asarray(self.corners.mean(0))

    @cached_property
    def width(self) -> float:
        return min(cv2.minAreaRect(self.corners)[1])

    @cached_property
    def length(self) -> float:
        return max(cv2.minAreaRect(self.corners)[1])

    def holds(self, point: Numbers) -> bool:
        return cv2.pointPolygonTest(self.corners, (float(point[0]), float(point[1])), False) >= 0


def find_pieces(photo: Picture, kind: str, expected: int) -> list[Found]:
    """By the finder and by plain outlines. Whichever comes nearer to the count leads, and the other fills its gaps."""
    opinions = [pieces for pieces in (_by_outline(photo, expected), _by_finder(photo, kind, expected)) if pieces]
    if not opinions:
        return []
    if len(opinions) == 2:
        misses, widths = [abs(len(pieces) - expected) for pieces in opinions], [_usual_width(p) for p in opinions]
        # Outlines are the more exact, unless they are only those of a panel printed on the piece.
        panels = widths[0] < PANEL * widths[1] and np.median([piece.belief for piece in opinions[1]]) > SURE * TURNS
        if misses[1] < misses[0] or (misses[1] == misses[0] and panels):
            opinions.reverse()
    pieces, width = opinions[0], _usual_width(opinions[0])
    for other in opinions[-1]:
        if len(pieces) < expected and _alike(other.width, width) and _clear_of(other, pieces):
            pieces.append(other)
    return pieces


def _by_finder(photo: Picture, kind: str, expected: int) -> list[Found]:
    zoom, finds = LARGEST_SEARCH / max(photo.shape), []
    while min(photo.shape[:2]) * zoom > 2 * BEST_WIDTH:
        finds += [Found(corners, score) for score, corners in find_boxes(photo, kind, zoom)]
        zoom /= SEARCH_STEP
    width = _likely_width(finds, expected)
    return _believed(_agreed(list(_turned_boxes(photo, kind, width))), width, expected) if width else []


def _by_outline(photo: Picture, expected: int) -> list[Found]:
    steady = [place for place in _agreed([Found(corners, 1) for corners in rectangles(photo)]) if place.belief > 1]
    finds = [Found(place.corners, min(place.belief, STEADY)) for place in steady]
    width = _likely_width(finds, expected)
    return _believed(finds, width, expected) if width else []


def _believed(finds: list[Found], width: float, expected: int) -> list[Found]:
    pieces = _apart([find for find in finds if _alike(find.width, width)])
    if not pieces:
        return []
    usual, shape = np.median([(piece.belief, piece.length / piece.width) for piece in pieces[:expected]], 0)
    pieces = [p for p in pieces if p.belief > LEAST_BELIEF * usual and _alike(p.length / p.width, shape)]
    if len(pieces) > expected and pieces[expected].belief < CLEAR_DROP * pieces[expected - 1].belief:
        return pieces[:expected]
    return pieces


def _usual_width(pieces: list[Found]) -> float:
    return float(np.median([piece.width for piece in pieces]))


def _alike(size: float, other: float, factor: float = SAME_SIZE) -> bool:
    return 1 / factor < size / other < factor


def _clear_of(piece: Found, others: list[Found]) -> bool:
    shared = sum(cv2.intersectConvexConvex(piece.corners, other.corners)[0] for other in others)
    return shared < 0.35 * cv2.contourArea(piece.corners)


def _apart(pieces: list[Found]) -> list[Found]:
    """Best first, without those that lie on a better one. Of equals, the outer one is the piece."""
    kept: list[Found] = []
    for piece in sorted(pieces, key=lambda piece: (-piece.belief, -piece.width)):
        if _clear_of(piece, kept):
            kept.append(piece)
    return kept


def _likely_width(finds: list[Found], expected: int) -> float | None:
    """The size at which the photo looks most like the expected number of pieces."""
    sizes = {round(math.log(find.width, 1.1)) for find in finds}
    groups = [_apart([find for find in finds if _alike(find.width, 1.1**size)])[:expected] for size in sorted(sizes)]
    # Larger counts for more: what is printed on a piece, or on the tablecloth, can look like a smaller piece.
    best = max(groups, key=lambda group: sum(find.belief * find.width for find in group), default=None)
    return _usual_width(best) if best else None


def _turned_boxes(photo: Picture, kind: str, width: float) -> Iterator[Found]:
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
        zoom = ZOOMS[turn % len(ZOOMS)] * BEST_WIDTH / (width * shrink)
        for score, corners in find_boxes(turned, kind, zoom):
            yield Found((cv2.transform(corners[None], back)[0] + 0.5) / shrink - 0.5, score)


def _agreed(finds: list[Found]) -> list[Found]:
    """One for each group of like boxes in one place: their median, corner by corner, with their beliefs added up."""
    groups: list[list[Found]] = []
    for find in sorted(finds, key=lambda find: -find.belief):
        for group in groups:
            near = math.dist(group[0].middle, find.middle) < SAME_PLACE * find.width
            if near and _alike(group[0].width, find.width, SAME_BOX):
                group.append(find)
                break
        else:
            groups.append([find])
    return [Found(_median_box(group), sum(find.belief for find in group)) for group in groups]


def _median_box(group: list[Found]) -> Numbers:
    first = upright(group[0].corners)
    ways = [[np.roll(upright(find.corners), shift, 0) for shift in range(4)] for find in group]
    boxes = [min(way, key=lambda box: float(np.abs(box - first).sum())) for way in ways]
    return np.asarray(np.median(boxes, 0), np.float32)
