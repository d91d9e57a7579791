"""What vision tells the referee: plain data, in seconds and piece widths.

Table coordinates run right (x) and down (y) as the camera first saw them, with the perspective
taken out. One unit is the width of a card or tile.
"""

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Polygon = tuple[Point, ...]
Value = int | str  # a number, "W" or "back"
Poor = Literal["dark", "blurred", "shaking", "slow"]
PIECE_MM = {"card": 57.0, "tile": 27.0}  # across; editions differ by a tenth


@dataclass(frozen=True, slots=True)
class Sighting:
    """One reading of one place, taken when it came clear and still.

    A place is sighted when it changed or a hand rested on it. Any single reading may be wrong, so it
    is read `again` a moment later, and once more if those two differ. A card that lands partly over
    another replaces it: the one below gets no sighting.
    """

    at: Point
    value: Value | None  # None: bare table where a piece lay
    confidence: float = 1.0
    angle: float = 90.0  # of the long side, in degrees from the x axis, 0 to 180
    moved: bool = True  # the place looks different from its last sighting, if only by the piece's pose
    touch: float = 0.0  # seconds for which fingers were at this place since its last sighting
    touched_at: float | None = None  # when they left it
    arm: Point | None = None  # where that arm came into the picture
    again: bool = False  # a further reading of the same change
    odds: tuple[tuple[Value, float], ...] = ()  # the probability of each value that is at all likely, best first
    glimpsed: tuple[Value, ...] = ()  # faces that showed between the fingers meanwhile, laid there or only held


@dataclass(frozen=True, slots=True)
class Row:
    """One measurement of pieces that lie side by side or overlap. A piece by itself is a row of one."""

    path: tuple[Point, ...]  # its middle line, from end to end in even steps
    odds: tuple[tuple[int, float], ...]  # the probability of each number of pieces that is at all likely, best first
    muddled: float = 0.0  # the probability that some of it is hidden or heaped up, so that there may be more


@dataclass(frozen=True, slots=True)
class Look:
    """One moment at the table. Looks come several times a second, with or without news."""

    t: float
    sightings: tuple[Sighting, ...] = ()
    covered: tuple[Point, ...] = ()  # known pieces that cannot be seen just now
    hands: tuple[Point, ...] = ()  # the fingertips of arms that reach into the picture
    blind: bool = False  # the lens is blocked or the camera lost: anything may be happening
    at_edge: tuple[Point, ...] = ()  # pieces so near the picture's edge that their neighbours may be beyond it
    remap: tuple[float, ...] = ()  # the plane was found better: the 3 x 3 matrix from earlier coordinates to these
    arms: tuple[Point | None, ...] = ()  # for each of `hands`, where its arm comes in, if that was made out
    poor: Poor | None = None  # why play has been hard to see for some seconds
    rows: tuple[Row, ...] = ()  # measured only after a win, where the referee asks


@dataclass(frozen=True, slots=True)
class Areas:
    """Where piles lie, in table coordinates. Breakers has no centre."""

    seats: tuple[Polygon, ...]
    centre: Polygon | None = None


def is_face(value: Value | None) -> bool:
    return value is not None and value != "back"


def point_of(at: complex) -> Point:
    return at.real, at.imag
