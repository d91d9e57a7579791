"""A layout to drag into place, for players who do not want to wait until the camera has found theirs."""

import math

from companion.tracking.looks import Polygon
from companion.vision.plane.table_file import TableFile

USUAL_WIDTH_MM = 1200  # of table across the picture, from the heights that the mounting guide gives
REACH = 0.35  # from the middle of the picture to the middle of a seat, as a share of the picture's side
HALF_LONG, HALF_SHORT = 0.2, 0.13  # an area's half sides, likewise


def starting_table(seats: int, has_centre: bool, size: tuple[int, int]) -> TableFile:
    """Seats evenly round the picture, clockwise from its bottom edge."""
    width, height = size

    def box(x: float, y: float, across: float, down: float) -> Polygon:
        ways = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return tuple((round((x + dx * across) * width), round((y + dy * down) * height)) for dx, dy in ways)

    def seat(angle: float) -> Polygon:
        x, y = 0.5 - REACH * math.sin(angle), 0.5 + REACH * math.cos(angle)
        across = HALF_LONG if abs(math.cos(angle)) > 0.9 and seats < 6 else HALF_SHORT
        return box(x, y, across, HALF_LONG if abs(math.sin(angle)) > 0.99 else HALF_SHORT)

    return TableFile(
        corners=box(0.5, 0.5, 0.5, 0.5),
        size_mm=(USUAL_WIDTH_MM, USUAL_WIDTH_MM * height / width),
        centre=box(0.5, 0.5, HALF_LONG * 0.75, HALF_SHORT) if has_centre else None,
        seats=tuple(seat(math.tau * number / seats) for number in range(seats)),
        picture=size,
    )
