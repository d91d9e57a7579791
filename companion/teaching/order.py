"""Putting pieces that lie in rows into reading order."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from companion.teaching.finding import Found

SAME_ROW = 0.5  # of a piece's extent down the page, between neighbours in a row


def lean(pieces: Sequence[Found]) -> float:
    """Degrees clockwise, from -45 to 45, at which the rows run."""
    sides = [complex(*(piece.corners[1] - piece.corners[0])) for piece in pieces]
    # The fourth power of a direction is the same for all four sides of a piece.
    steer = sum((side / abs(side)) ** 4 for side in sides) / len(sides)
    if abs(steer) < 0.8 and len(pieces) > 2:  # round pieces have no sides to go by, but they have neighbours
        places = [complex(*piece.middle) for piece in pieces]
        steps = [sorted((other - place for other in places), key=abs)[1] for place in places]
        steer = sum((step / abs(step)) ** 4 for step in steps if step) / len(steps)
    return math.degrees(math.atan2(steer.imag, steer.real)) / 4


def in_rows(pieces: Sequence[Found], quarter_turns: int = 0) -> list[Found]:
    """Left to right and top to bottom, as if the photo were turned anticlockwise by these quarters."""
    if not pieces:
        return []
    unturn = cv2.getRotationMatrix2D((0, 0), lean(pieces) + 90 * quarter_turns, 1)
    corners = {piece: cv2.transform(piece.corners[None], unturn)[0] for piece in pieces}
    x, y = ({piece: float(corners[piece][:, axis].mean()) for piece in pieces} for axis in (0, 1))
    reach = SAME_ROW * np.median([np.ptp(corners[piece][:, 1]) for piece in pieces])
    rows: list[list[Found]] = []
    for piece in sorted(pieces, key=x.__getitem__):  # neighbour by neighbour, so that a row may drift or bend
        gaps = [abs(y[row[-1]] - y[piece]) for row in rows]
        if gaps and min(gaps) < reach:
            rows[gaps.index(min(gaps))].append(piece)
        else:
            rows.append([piece])
    return [piece for row in sorted(rows, key=lambda row: np.mean([y[piece] for piece in row])) for piece in row]
