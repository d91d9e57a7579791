"""The table file: a rectangle on the table with its real size, and the areas where piles lie, in pixels."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct

from companion.errors import BadInput
from companion.shapes import read
from companion.tracking.looks import Polygon
from companion.vision.pictures import check_file

MAX_BYTES = 1_000_000
MAX_SEATS = 6
MAX_POINTS = 1000  # in one area
MAX_NUMBER = 1e6  # pixels or millimetres; this also keeps out NaN and infinity
MIN_SIDE_MM = 50  # less than a card: the size was given in metres or inches
POINTS, SIZE = "made of points, each [x, y] and below a million", "two numbers below a million"
PIXELS = "a width and a height in pixels"

Coordinate = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER, description=POINTS)]
Point = Annotated[list[Coordinate], Meta(min_length=2, max_length=2, description=POINTS)]
Area = Annotated[
    list[Point], Meta(min_length=3, max_length=MAX_POINTS, description=f"a list of 3 to {MAX_POINTS} points")
]
Millimetres = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER, description=SIZE)]
Pixels = Annotated[float, Meta(gt=0.5, le=MAX_NUMBER, description=PIXELS)]


class Written(Struct):
    """Other keys are let be. Each area is read by itself, so that a refusal can name it."""

    corners: Annotated[list[Any], Meta(min_length=4, max_length=4, description="four points, each [x, y]")]
    size_mm: Annotated[list[Millimetres], Meta(min_length=2, max_length=2, description=SIZE)]
    seats: Annotated[
        list[Any], Meta(min_length=1, max_length=MAX_SEATS, description=f"one area for each seat, {MAX_SEATS} at most")
    ]
    centre: Any = None
    picture: Annotated[list[Pixels], Meta(min_length=2, max_length=2, description=PIXELS)] | None = None


@dataclass(frozen=True)
class TableFile:
    corners: Polygon  # top left first, clockwise
    size_mm: tuple[float, float]
    centre: Polygon | None
    seats: tuple[Polygon, ...]
    picture: tuple[int, int] | None = None  # the width and height that the points refer to

    @classmethod
    def load(cls, path: str | Path) -> Self:
        check_file(Path(path), MAX_BYTES)
        try:
            return cls.from_json(json.loads(Path(path).read_bytes()))  # bytes, so that json finds the encoding
        except json.JSONDecodeError as error:
            raise BadInput(f"{path} is not JSON: {error.msg} at line {error.lineno}, column {error.colno}.") from None
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        except (ValueError, RecursionError):
            raise BadInput(f"{path} is not JSON text.") from None

    @classmethod
    def from_json(cls, table: object) -> Self:
        if not isinstance(table, dict):
            raise BadInput('A table is a JSON object with "corners", "size_mm" and "seats".')
        written = read(_fields(table), Written, "table")
        width, height = written.size_mm
        if min(width, height) < MIN_SIDE_MM:
            raise BadInput(f'"size_mm" is {width:g} by {height:g}, smaller than a card. Give it in millimetres.')
        corners = _polygon(written.corners, "corners")
        if min(_turns(corners)) <= 0:  # any other order would mirror or fold the table
            raise BadInput('"corners" must go clockwise round a rectangle, from its top left.')
        return cls(
            corners,
            (width, height),
            None if written.centre is None else _polygon(written.centre, "centre"),
            tuple(_polygon(seat, f"seats[{number}]") for number, seat in enumerate(written.seats)),
            (round(written.picture[0]), round(written.picture[1])) if written.picture else None,
        )

    def to_json(self) -> dict[str, Any]:
        table = {key: value for key, value in vars(self).items() if value is not None}
        as_lists: dict[str, Any] = json.loads(json.dumps(table))
        return as_lists

    def scaled_to(self, width: int, height: int) -> Self:
        """The same table in a picture of another size. One that names no picture is taken as it is."""
        across, down = (width / self.picture[0], height / self.picture[1]) if self.picture else (1, 1)

        def scaled(polygon: Polygon) -> Polygon:
            return tuple((x * across, y * down) for x, y in polygon)

        centre = scaled(self.centre) if self.centre else None
        return type(self)(scaled(self.corners), self.size_mm, centre, tuple(map(scaled, self.seats)), (width, height))


def _fields(table: dict[Any, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for written, value in table.items():
        key = str(written).strip().lower().replace("center", "centre")
        if key in fields:
            raise BadInput(f'The table gives "{key}" twice.')
        if value is not None:
            fields[key] = value
    return fields


def _polygon(points: object, name: str) -> Polygon:
    polygon = tuple((x, y) for x, y in read(points, Area, name))
    if not any(_turns(polygon)):
        raise BadInput(f'"{name}" has no area: its points lie on one line.')
    return polygon


def _turns(polygon: Polygon) -> list[float]:
    """How far the outline turns clockwise at each point."""
    threes = zip(polygon[-1:] + polygon[:-1], polygon, polygon[1:] + polygon[:1], strict=True)
    return [(b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) for a, b, c in threes]
