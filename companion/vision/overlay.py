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
    """The plane as a grid, the rim, what counts as an arm in red, each piece, and each hand with its arm.

    Drawn on `frosted`, it leaves out the readings, since one may be of a card in a hand.
    """
    picture, size = eyes.frame.copy() if frosted is None else frosted, eyes.frame.shape[1::-1]
    if eyes.gate:
        arms = cv2.resize(eyes.gate.arms, size, interpolation=cv2.INTER_NEAREST)
        cv2.add(picture, np.array([0, 0, 90.0, 0]), picture, arms)
        for outline in cv2.findContours(eyes.gate.inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            line(picture, outline / eyes.gate.scale, RIM)
    if plane := eyes.plane:
        steps = np.mgrid[-4:5, -4:5].reshape(2, -1).T * GRID_WIDTHS
        for dot in plane.pixels(steps + plane.place((size[0] / 2, size[1] / 2))):
            cv2.drawMarker(picture, np.rint(dot).astype(int).tolist(), GRID, cv2.MARKER_CROSS, 9)
    for piece in eyes.pieces:
        colour = COVERED if piece.due else PIECE
        line(picture, piece.reading.corners, colour)
        if frosted is None:
            label(picture, str(piece.reading.value), piece.reading.corners.min(0), colour)
    for hand in eyes.fingertips.reaching:
        line(picture, np.array([hand.tip, hand.entry]), HAND, 3)
        cv2.circle(picture, (round(hand.tip[0]), round(hand.tip[1])), 10, HAND, -1 if hand.resting else 2)
    return picture
