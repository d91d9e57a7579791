"""Earlier looks in the coordinates of a plane that was found later."""

import cmath
import math
from dataclasses import replace

from companion.sightings import Look, Point, Sighting

Matrix = tuple[float, ...]  # 3 x 3, row by row


def remapped_point(point: Point, matrix: Matrix) -> Point:
    x, y, scale = (matrix[n] * point[0] + matrix[n + 1] * point[1] + matrix[n + 2] for n in (0, 3, 6))
    return x / scale, y / scale


def remapped_sighting(seen: Sighting, matrix: Matrix) -> Sighting:
    ahead = complex(*seen.at) + cmath.rect(0.5, math.radians(seen.angle))
    at, end = remapped_point(seen.at, matrix), remapped_point((ahead.real, ahead.imag), matrix)
    angle = math.degrees(cmath.phase(complex(*end) - complex(*at))) % 180
    return replace(seen, at=at, angle=angle, arm=seen.arm and remapped_point(seen.arm, matrix))


def remapped(look: Look, matrix: Matrix) -> Look:
    covered, hands, at_edge = (
        tuple(remapped_point(point, matrix) for point in points) for points in (look.covered, look.hands, look.at_edge)
    )
    sightings = tuple(remapped_sighting(seen, matrix) for seen in look.sightings)
    arms = tuple(arm and remapped_point(arm, matrix) for arm in look.arms)
    return Look(look.t, sightings, covered, hands, look.blind, at_edge, arms=arms)
