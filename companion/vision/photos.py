"""Reads a single photo, which has no earlier frame to learn from and no later one to put it right."""

import numpy as np

from companion.images import Picture
from companion.vision.plane.surveyor import Surveyor
from companion.vision.reading.readings import LEAST_BELIEF, SURE_BELIEF, Reading, TaughtDeck, read_picture
from companion.vision.reading.sixes import with_sixes_settled

SURE_BACK = 0.85  # it has no numeral to bear it out
ENOUGH_FACES = 4  # to show the slant
MARGIN_WIDTHS = 5.0  # round the pieces found, within which more are looked for


def read_photo(picture: Picture, kind: str, deck: TaughtDeck | None = None) -> list[Reading]:
    """A piece is told if both it and its value are likely, and some piece is sure: any room has likely oblongs."""
    surveyor = Surveyor(kind, None, deck)
    readings = _with_those_seen_from_above(picture, surveyor, read_picture(picture, kind, surveyor.mirror))
    readings = with_sixes_settled(picture, readings, readings, surveyor.mirror.mirrored) if kind == "tile" else readings
    if all(_worth(reading) < (SURE_BACK if reading.value == "back" else SURE_BELIEF) for reading in readings):
        return []
    return [reading for reading in readings if _worth(reading) >= LEAST_BELIEF]


def _worth(reading: Reading) -> float:
    return reading.belief * reading.confidence


def _with_those_seen_from_above(picture: Picture, surveyor: Surveyor, found: list[Reading]) -> list[Reading]:
    """The pieces that were found show the slant, and on a straightened picture the finder sees the most slanted too."""
    if sum(reading.value != "back" for reading in found) < ENOUGH_FACES:
        return found
    surveyor.start_from(picture, found)
    if surveyor.refit(picture) is None or not surveyor.plane:
        return found
    corners = surveyor.plane.within_view(np.concatenate([r.corners for r in found]), *picture.shape[1::-1])
    kept: list[Reading] = []
    more = [r for r in surveyor.read(picture, corners, MARGIN_WIDTHS, care="sweep") if r.value != "back"]
    for reading in sorted([*found, *more], key=_worth, reverse=True):
        if all(reading.overlap(other) < 0.45 for other in kept):
            kept.append(reading)
    return kept
