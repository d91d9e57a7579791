"""The looks since some moment, kept so that the round can be refereed again from there, perhaps on a better plane."""

import cmath
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from companion.tracking.looks import Areas, Look, Point, Sighting, point_of

SAME_PLACE_WIDTHS = 0.8  # pieces that lie side by side are at least one width apart
SAME_CORNER_WIDTHS = 0.25  # a layout comes back from the page in whole pixels
Matrix = tuple[float, ...]  # 3 x 3, row by row


@dataclass
class RoundTape:
    """All the looks of a round, whatever people corrected or paused meanwhile."""

    round: int
    since: int  # the match's last event before them
    looks: list[Look] = field(default_factory=list)
    pauses: list[float] = field(default_factory=list)  # when play was paused and went on, in turn

    def add(self, look: Look, paused: bool) -> None:
        if look.remap:
            self.looks = [remapped_look(old, look.remap) for old in self.looks]
        self.looks.append(replace(look, remap=()))
        self.pauses += [look.t] * (paused != len(self.pauses) % 2)


def remapped(at: complex, matrix: Matrix) -> complex:
    x, y, scale = (matrix[n] * at.real + matrix[n + 1] * at.imag + matrix[n + 2] for n in (0, 3, 6))
    return complex(x, y) / scale


def remapped_look(look: Look, matrix: Matrix) -> Look:
    def moved(point: Point) -> Point:
        return point_of(remapped(complex(*point), matrix))

    def sighting(seen: Sighting) -> Sighting:
        at, half = complex(*seen.at), cmath.rect(0.5, math.radians(seen.angle))
        angle = math.degrees(cmath.phase(remapped(at + half, matrix) - remapped(at, matrix))) % 180
        return replace(seen, at=moved(seen.at), angle=angle, arm=seen.arm and moved(seen.arm))

    covered, hands, at_edge = (tuple(map(moved, points)) for points in (look.covered, look.hands, look.at_edge))
    arms = tuple(arm and moved(arm) for arm in look.arms)
    return Look(
        look.t, tuple(map(sighting, look.sightings)), covered, hands, look.blind, at_edge, arms=arms, poor=look.poor
    )


def are_alike(areas: Areas, other: Areas | None) -> bool:
    ours, theirs = ([*one.seats, one.centre or ()] if one else [] for one in (areas, other))
    return list(map(len, ours)) == list(map(len, theirs)) and all(
        math.dist(*corners) < SAME_CORNER_WIDTHS
        for pair in zip(ours, theirs, strict=True)
        for corners in zip(*pair, strict=True)
    )


def latest(looks: Iterable[Look]) -> tuple[Sighting, ...]:
    """The last sighting of each place, with no hand, and with the second reading that bears it out."""
    lying: list[Sighting] = []
    for seen in (seen for look in looks for seen in look.sightings):
        lying = [old for old in lying if math.dist(old.at, seen.at) > SAME_PLACE_WIDTHS]
        lying.append(Sighting(seen.at, seen.value, seen.confidence, seen.angle, moved=False, odds=seen.odds))
    return tuple(reading for seen in lying for reading in (seen, replace(seen, again=True)))


def cut(tape: list[Look], t: float, shuffled: float = -math.inf) -> list[Look]:
    """From this time on, starting with what lay there then. A face from before a shuffle has gone, seen or not."""
    fresh = latest(look for look in tape if shuffled < look.t <= t)
    lying = latest(look for look in tape if look.t <= t)
    lying = tuple(seen for seen in lying if seen.value == "back" or (seen.value and seen in fresh))
    return [Look(t, lying), *(look for look in tape if look.t > t)]
