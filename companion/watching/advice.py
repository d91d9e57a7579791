"""What is wrong with the picture, in plain words."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Picture
from companion.language import phrase
from companion.teaching.lesson import PLURALS
from companion.vision.plane.plane import Plane
from companion.vision.quality import sharpness
from companion.vision.reading.crops import straighten
from companion.vision.reading.readings import Reading

LEAST_WIDTH = {"card": 40, "tile": 28}  # pixels; the reader was trained down to 26
LEAST_BRIGHTNESS = 65  # of 255, for the whitest part of a piece
LEAST_SHARPNESS = 0.27
LEAST_DEGREES = 33  # at which the camera looks down on the pieces: 35, less what the plane may be out by
ENOUGH_PIECES = 3
EDGE_WIDTHS = 0.15  # a piece nearer than this to the edge has neighbours out of the picture


def advice(frame: Picture, pieces: Sequence[Reading], kind: str) -> list[str]:
    faces = [piece for piece in pieces if piece.value != "back"][:12]
    if not faces:
        dark = np.percentile(frame[::16, ::16], 99.5) < LEAST_BRIGHTNESS
        words = phrase("The picture is too dark: put on more light, and check that nothing covers the lens.")
        return [words] if dark else []
    crops = [cv2.cvtColor(straighten(frame, piece.corners, 48), cv2.COLOR_BGR2GRAY) for piece in faces]
    size = np.array(frame.shape[1::-1])
    found: list[str] = []
    if median(piece.width for piece in faces) < LEAST_WIDTH[kind]:
        found.append(
            phrase(
                "The {pieces} look too small: bring the camera closer, or raise its resolution.", pieces=PLURALS[kind]
            )
        )
    elif median(sharpness(frame, piece) for piece in faces) < LEAST_SHARPNESS:
        found.append(
            phrase(
                "The {pieces} look blurred: wipe the lens, and let the camera focus on the table.", pieces=PLURALS[kind]
            )
        )
    if median(float(np.percentile(crop, 97)) for crop in crops) < LEAST_BRIGHTNESS:
        found.append(phrase("The {pieces} are too dark: put on more light.", pieces=PLURALS[kind]))
    if any(np.minimum(piece.corners, size - piece.corners).min() < EDGE_WIDTHS * piece.width for piece in faces):
        found.append(
            phrase(
                "Some {pieces} are slipping out of the picture: raise the camera, or move them in.",
                pieces=PLURALS[kind],
            )
        )
    return found


class Verdict(NamedTuple):
    will_do: bool | None  # None while there is too little to judge by
    words: str


def verdict(pieces: Sequence[Reading], plane: Plane | None, kind: str, faults: Sequence[str]) -> Verdict:
    """Whether a camera that is being aimed can follow a game. `faults` is the advice on the same picture."""
    faces = [piece for piece in pieces if piece.value != "back"]
    if not plane or len(faces) < ENOUGH_PIECES:
        return Verdict(
            None,
            phrase(
                "To check this view, lay {pieces} face up: one at each place, and one in the middle.",
                pieces=PLURALS[kind],
            ),
        )
    if median(_degrees_down(plane, piece) for piece in faces) < LEAST_DEGREES:
        return Verdict(
            False, phrase("The camera looks too flatly across the table. Put it higher, or nearer to the edge.")
        )
    if faults:
        return Verdict(False, phrase("This view will not do yet."))
    if min(piece.width for piece in faces) < 0.75 * LEAST_WIDTH[kind]:
        return Verdict(
            False,
            phrase(
                "The farthest {pieces} look too small. Put the camera higher, and nearer to the middle.",
                pieces=PLURALS[kind],
            ),
        )
    return Verdict(
        True,
        phrase("This view will do. I can read {count} {pieces}; is that all?", count=len(faces), pieces=PLURALS[kind]),
    )


def _degrees_down(plane: Plane, piece: Reading) -> float:
    """A circle on the table looks flattened by the sine of this angle."""
    middle, *beside = plane.pixels(np.array(plane.place(piece.middle)) + np.array([[0, 0], [0.1, 0], [0, 0.1]]))
    long, short = np.linalg.svd(np.array(beside) - middle, compute_uv=False)
    return math.degrees(math.asin(short / long))
