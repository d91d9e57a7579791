"""What is wrong with the picture, in plain words."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from companion.images import Picture
from companion.vision.crops import straighten
from companion.vision.reading import Reading

LEAST_WIDTH = {"card": 40, "tile": 28}  # pixels; the reader was trained down to 26
LEAST_BRIGHTNESS = 65  # of 255, for the whitest part of a piece
LEAST_SHARPNESS = 0.27  # steepest edge in a crop over its contrast; a sharp picture gives about 0.45
EDGE_WIDTHS = 0.15  # a piece nearer than this to the edge has neighbours out of the picture


def _sharpness(grey: Picture) -> float:
    low, high = np.percentile(grey, (3, 97))
    slopes = np.hypot(*np.gradient(grey.astype(np.float32)))
    return float(np.percentile(slopes, 97) / max(high - low, 20))


def advice(frame: Picture, pieces: Sequence[Reading], kind: str) -> list[str]:
    faces = [piece for piece in pieces if piece.value != "back"][:12]
    if not faces:
        dark = np.percentile(frame[::16, ::16], 99.5) < LEAST_BRIGHTNESS
        return ["The picture is too dark: put on more light, and check that nothing covers the lens."] * bool(dark)
    crops = [cv2.cvtColor(straighten(frame, piece.corners, 48), cv2.COLOR_BGR2GRAY) for piece in faces]
    size = np.array(frame.shape[1::-1])
    found = []
    if median(piece.width for piece in faces) < LEAST_WIDTH[kind]:
        found.append(f"The {kind}s look too small: bring the camera closer, or raise its resolution.")
    elif median(map(_sharpness, crops)) < LEAST_SHARPNESS:
        found.append(f"The {kind}s look blurred: wipe the lens, and let the camera focus on the table.")
    if median(float(np.percentile(crop, 97)) for crop in crops) < LEAST_BRIGHTNESS:
        found.append(f"The {kind}s are too dark: put on more light.")
    if any(np.minimum(piece.corners, size - piece.corners).min() < EDGE_WIDTHS * piece.width for piece in faces):
        found.append(f"Some {kind}s are slipping out of the picture: raise the camera, or move them in.")
    return found
