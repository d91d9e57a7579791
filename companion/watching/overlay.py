"""What vision makes of a frame, drawn on it for fault finding."""

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.eyes import Eyes

GRID, RIM, PIECE, COVERED, HAND = (200, 200, 200), (255, 160, 0), (0, 255, 0), (0, 200, 255), (255, 0, 255)
GRID_WIDTHS = 2
Colour = tuple[int, int, int]


def label(picture: Picture, text: str, at: Numbers | tuple[float, float], colour: Colour, scale: float = 1.0) -> None:
    size = scale * picture.shape[1] / 1700
    for ink, shift in (((0, 0, 0), 2), (colour, 0)):  # a shadow, for pale tables
        origin = round(at[0]) + shift, round(at[1]) + shift
        cv2.putText(picture, text, origin, cv2.FONT_HERSHEY_SIMPLEX, size, ink, max(1, round(2 * size)))


def line(picture: Picture, points: Numbers, colour: Colour, weight: int = 2, closed: bool = True) -> None:
    cv2.polylines(picture, [np.rint(points).astype(np.int32)], closed, colour, weight, cv2.LINE_AA)


def overlay(eyes: Eyes, frosted: Picture | None = None) -> Picture:
    """The plane as a grid, the rim, people in red, each piece, and each hand with its arm.

    Drawn on `frosted`, it leaves out the readings, since one may be of a card in a hand.
    """
    picture, size = eyes.frame.copy() if frosted is None else frosted, eyes.frame.shape[1::-1]
    people = cv2.warpPerspective(eyes.hands.people, eyes.background.from_frame, size, flags=cv2.WARP_INVERSE_MAP)
    cv2.add(picture, np.array([0, 0, 90.0, 0]), picture, people)
    if plane := eyes.plane:
        if (rim := eyes.rim.outline(plane, size[0], size[1], eyes.surveyor.marked)) is not None:
            line(picture, rim, RIM)
        steps = np.mgrid[-4:5, -4:5].reshape(2, -1).T * GRID_WIDTHS
        for dot in plane.pixels(steps + plane.place((size[0] / 2, size[1] / 2))):
            cv2.drawMarker(picture, np.rint(dot).astype(int).tolist(), GRID, cv2.MARKER_CROSS, 9)
    for piece in eyes.pieces:
        colour = COVERED if piece.due else PIECE
        line(picture, piece.reading.corners, colour)
        if frosted is None:
            label(picture, str(piece.reading.value), piece.reading.corners.min(0), colour)
    for hand in eyes.hands.reaching:
        tip, entry = map(eyes.hands.in_frame, (hand.tip, hand.entry))
        line(picture, np.array([tip, entry]), HAND, 3)
        cv2.circle(picture, (round(tip[0]), round(tip[1])), 10, HAND, -1 if hand.resting else 2)
    return picture
