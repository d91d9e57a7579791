"""Labelled photos of real cards and tiles, in the form that `companion read --json` prints."""

from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from companion.drawing.cards import CARD_VALUES
from companion.drawing.tiles import TILE_VALUES
from companion.errors import BadInput
from companion.images import Numbers, Picture
from companion.tracking.looks import Point, Value
from companion.vision.pictures import load_picture


class Photo(NamedTuple):
    kind: str
    picture: Picture
    values: list[Value]
    corners: list[Numbers]


class _Label(msgspec.Struct):
    value: Value
    corners: tuple[Point, Point, Point, Point]


class _Line(msgspec.Struct):
    image: str
    pieces: list[_Label]


def read_labelled(labels: Path, kind: str) -> list[Photo]:
    photos = []
    for number, text in enumerate(labels.read_text("utf-8-sig", "replace").splitlines(), 1):
        try:
            line = msgspec.json.decode(text, type=_Line) if text.strip() else _Line("", [])
        except msgspec.DecodeError as error:
            raise BadInput(f"Line {number} of {labels} is no label: {error}.") from None
        values = [piece.value for piece in line.pieces]
        if unknown := set(values) - set(CARD_VALUES if kind == "card" else TILE_VALUES):
            raise BadInput(f"Line {number} of {labels} has the value {unknown.pop()}, which no {kind} has.")
        if values:
            corners = [np.array(piece.corners, np.float32) for piece in line.pieces]
            photos.append(Photo(kind, load_picture(labels.parent / line.image), values, corners))
    return photos
