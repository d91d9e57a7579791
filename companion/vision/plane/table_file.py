"""The table file: a rectangle on the table with its real size, and the areas where piles lie, in pixels."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from companion.errors import BadInput
from companion.tracking.looks import Point, Polygon
from companion.vision.pictures import check_file

MAX_BYTES = 1_000_000
MAX_SEATS = 6
MAX_POINTS = 1000  # in one area
MAX_NUMBER = 1e6  # pixels or millimetres; this also keeps out NaN and infinity
MIN_SIDE_MM = 50  # less than a card: the size was given in metres or inches
KEYS = ("corners", "size_mm", "centre", "seats", "picture")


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
        fields = _fields(table)
        for key in ("corners", "size_mm", "seats"):
            if key not in fields:
                raise BadInput(f'The table has no "{key}".')
        size = _pair(fields["size_mm"], '"size_mm"')
        if min(size) < MIN_SIDE_MM:
            raise BadInput(f'"size_mm" is {size[0]:g} by {size[1]:g}, smaller than a card. Give it in millimetres.')
        seats = fields["seats"]
        if not isinstance(seats, list | tuple) or not 1 <= len(seats) <= MAX_SEATS:
            raise BadInput(f'"seats" must list one area for each seat, {MAX_SEATS} at most.')
        return cls(
            _corners(fields["corners"]),
            size,
            _polygon(fields["centre"], '"centre"') if "centre" in fields else None,
            tuple(_polygon(seat, f"Seat {number}") for number, seat in enumerate(seats)),
            _picture(fields["picture"]) if "picture" in fields else None,
        )

    def to_json(self) -> dict[str, Any]:
        table = {key: getattr(self, key) for key in KEYS if getattr(self, key) is not None}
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


def _pair(pair: object, name: str) -> Point:
    if isinstance(pair, list | tuple) and len(pair) == 2:
        numbers = [n for n in pair if isinstance(n, int | float) and not isinstance(n, bool) and abs(n) <= MAX_NUMBER]
        if len(numbers) == 2:
            return float(numbers[0]), float(numbers[1])
    raise BadInput(f"{name} must be two numbers below a million, not {json.dumps(pair, default=str)[:40]}.")


def _picture(size: object) -> tuple[int, int]:
    width, height = map(round, _pair(size, '"picture"'))
    if min(width, height) < 1:
        raise BadInput('"picture" must be a width and a height in pixels.')
    return width, height


def _polygon(points: object, name: str) -> Polygon:
    if not isinstance(points, list | tuple) or not 3 <= len(points) <= MAX_POINTS:
        raise BadInput(f"{name} must be a list of 3 to {MAX_POINTS} points, each [x, y].")
    polygon = tuple(_pair(point, f"{name}: each point") for point in points)
    if not any(_turns(polygon)):
        raise BadInput(f"{name} has no area: its points lie on one line.")
    return polygon


def _corners(points: object) -> Polygon:
    if not isinstance(points, list | tuple) or len(points) != 4:
        raise BadInput('"corners" must be four points, each [x, y].')
    corners = _polygon(points, '"corners"')
    if min(_turns(corners)) <= 0:  # any other order would mirror or fold the table
        raise BadInput('"corners" must go clockwise round a rectangle, from its top left.')
    return corners


def _turns(polygon: Polygon) -> list[float]:
    """How far the outline turns clockwise at each point."""
    threes = zip(polygon[-1:] + polygon[:-1], polygon, polygon[1:] + polygon[:1], strict=True)
    return [(b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) for a, b, c in threes]
