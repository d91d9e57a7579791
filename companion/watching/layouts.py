"""A layout in its two forms: pixels for the page and for files, and places on the table for the referee."""

from companion.tracking.looks import PIECE_MM, Areas, Polygon
from companion.vision.plane.plane import Plane
from companion.vision.plane.table_file import TableFile


def in_pixels(areas: Areas, plane: Plane, size: tuple[int, int], kind: str) -> TableFile:
    def pixels(polygon: Polygon) -> Polygon:
        return tuple((round(x), round(y)) for x, y in plane.pixels(polygon).tolist())

    (left, top), (right, bottom) = (plane.place((size[0] * share, size[1] * share)) for share in (0.25, 0.75))
    rectangle = ((left, top), (right, top), (right, bottom), (left, bottom))
    size_mm = round((right - left) * PIECE_MM[kind]), round((bottom - top) * PIECE_MM[kind])
    centre = pixels(areas.centre) if areas.centre else None
    return TableFile(pixels(rectangle), size_mm, centre, tuple(map(pixels, areas.seats)), size)


def on_the_table(table: TableFile, plane: Plane, size: tuple[int, int]) -> Areas:
    def places(polygon: Polygon) -> Polygon:
        return tuple(map(plane.place, polygon))

    table = table.scaled_to(*size)
    return Areas(tuple(map(places, table.seats)), places(table.centre) if table.centre else None)
