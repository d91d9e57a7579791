"""Who sits where, and whose an arm is. It outlasts deals and replays, so that names stay with their people."""

import cmath
import json
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from companion.paths import CALIBRATION
from companion.tracking.geometry import PICTURE_BOTTOM, Mark, degrees_between, middle_of, unit
from companion.tracking.looks import PIECE_MM, Areas, Polygon, point_of
from companion.tracking.tape import Matrix, remapped

UPSIDE_DOWN_DEGREES = 120.0  # a seat 0 that a better plane puts this far from there was chosen on a wrong one
SHOULDER_MM = 345.0  # behind a seat's piles
SEAT_MM = 300.0  # from the middle to a seat, if only its direction is known
SHORTEST_ARM_MM = 140.0  # less of an arm than this shows its direction poorly
# For fitting a usual seating: each usual error, and the most that it can cost.
ARM_DEGREES, FACING_DEGREES, SIDE_DEGREES = 17.0, 20.0, 30.0
ANY_ARM_DEGREES = 30.0  # until we know which arm somebody uses
ARM_COST, PIECE_COST, UNUSUAL_COST, TURNED_COST = 7.0, 2.0, 1.0, 2.0
OFF_CENTRE_WIDTHS = 1.5  # a piece nearer the middle than this is on nobody's side
TURNS = np.arange(0, 360, 5)  # a camera on a shelf is seldom square with the table
LEANS, LEAN_DEGREES = range(-30, 31, 10), 20.0  # an arm starts at a shoulder, so it comes from beside its seat


@dataclass(eq=False)
class Seat:
    at: complex  # the middle of where their pieces lie
    outward: complex  # towards the player
    lean: complex = 1  # the turn, round the table's middle, from the seat to where its arm starts
    piles: list[Mark] = field(default_factory=list)  # that play has shown to be theirs
    shoulders: deque[complex] = field(default_factory=lambda: deque(maxlen=12))  # where their arms have pointed


class Seating:
    def __init__(self, game: str, kind: str, areas: Areas | None) -> None:
        self.middle, self.given = 0j, areas
        self.seats: list[Seat] = []
        self.stocks: list[Mark] = []  # where play has shown this round's to lie, if the deal did not
        self.marks: deque[Mark] = deque(maxlen=80)  # from earlier rounds
        self._mm = PIECE_MM[kind]
        self._usual = json.loads((CALIBRATION / f"{game}.json").read_text("utf-8"))["seats"]

    def expect(self, players: int) -> None:
        """The table file holds only if it is for this many."""
        self.given = self.given if self.given and len(self.given.seats) == players else None
        if len(self.seats) == players:
            return
        self.seats = []
        if self.given:
            places = [[complex(*corner) for corner in area] for area in self.given.seats]
            around = [complex(*corner) for corner in self.given.centre or ()] or [at for area in places for at in area]
            self.middle = complex(*((min(axis) + max(axis)) / 2 for axis in zip(*map(point_of, around), strict=True)))
            self.seats = [Seat(middle_of(area), unit(middle_of(area) - self.middle)) for area in places]

    def take(self, middle: complex, seats: Sequence[Seat], anew: bool = False) -> None:
        """Seats run clockwise from the one that was seat 0 or, `anew`, from the picture's bottom."""
        known = [] if anew or len(seats) != len(self.seats) else self.seats
        towards = known[0].at - self.middle if known else PICTURE_BOTTOM
        first = min(seats, key=lambda seat: degrees_between(unit(seat.at - middle) + seat.outward / 3, towards))
        ordered = sorted(
            seats, key=lambda s: round(cmath.phase(unit(s.at - middle) / unit(first.at - middle)), 9) % math.tau
        )
        for old, new in zip(known, ordered, strict=False):
            new.shoulders = old.shoulders if degrees_between(old.outward, new.outward) < SIDE_DEGREES else new.shoulders
        self.middle, self.seats = middle, ordered

    def usual(self, players: int, middle: complex, marks: Sequence[Mark]) -> list[Seat]:
        """The usual seating that fits these pieces best, turned any way and with any lean of the arms."""
        at, axis, arm = np.array([(m.at - middle, m.axis, m.arm - m.at if m.arm else 0) for m in marks]).T[..., None]
        fits = []
        for rank, degrees in enumerate(self._usual[str(players)]):
            seats = PICTURE_BOTTOM * np.exp(1j * np.radians(np.add.outer(TURNS, degrees)))[:, None]  # by turn and mark
            off_side, askew = np.angle(at / seats, deg=True), np.angle((axis / seats) ** 2, deg=True) / 2
            by_piece = np.minimum(PIECE_COST, (askew / FACING_DEGREES) ** 2 / 2)
            by_piece += np.minimum(PIECE_COST, (off_side / SIDE_DEGREES) ** 2 / 2) * (abs(at) > OFF_CENTRE_WIDTHS)
            for lean in LEANS:
                shoulders = seats * cmath.rect((SEAT_MM + SHOULDER_MM) / self._mm, math.radians(lean))
                by_arm = np.minimum(ARM_COST, (np.angle(arm / (shoulders - at), deg=True) / ANY_ARM_DEGREES) ** 2 / 2)
                misfits = (by_arm * (arm != 0) + by_piece).min(axis=2).sum(axis=1) + TURNED_COST * (TURNS != 0)
                unusual = rank * UNUSUAL_COST + (lean / LEAN_DEGREES) ** 2 / 2
                fits.append((misfits.min() + unusual, seats[misfits.argmin(), 0].tolist(), lean))
        _, directions, lean = min(fits, key=lambda fit: fit[0])
        return [Seat(middle + way * SEAT_MM / self._mm, way, cmath.rect(1, math.radians(lean))) for way in directions]

    def shoulder(self, seat: Seat) -> complex:
        usual = self.middle + (seat.at + seat.outward * SHOULDER_MM / self._mm - self.middle) * seat.lean
        return middle_of([usual, *seat.shoulders])

    def degrees_off(self, at: complex, arm: complex) -> list[float]:
        """For each seat, how far an arm that reaches this place points beside its shoulder."""
        return [degrees_between(self.shoulder(seat) - at, arm - at) for seat in self.seats]

    def of_arm(self, at: complex, arm: complex) -> int:
        degrees = self.degrees_off(at, arm)
        return degrees.index(min(degrees))

    def length(self, at: complex, arm: complex) -> float:
        """From 1 on, enough of an arm shows to tell its direction."""
        return abs(arm - at) * self._mm / SHORTEST_ARM_MM

    def learn_arm(self, number: int, at: complex, arm: complex) -> None:
        """Play has shown that this arm was that seat's."""
        seat = self.seats[number]
        if self.length(at, arm) > 1 and self.degrees_off(at, arm)[number] < 2 * ANY_ARM_DEGREES:
            seat.shoulders.append(at + unit(arm - at) * abs(self.shoulder(seat) - at))

    def remap(self, matrix: Matrix) -> None:
        def polygon(corners: Polygon) -> Polygon:
            return tuple(point_of(remapped(complex(*corner), matrix)) for corner in corners)

        def mark(at: complex, axis: complex, arm: complex | None = None) -> Mark:
            moved = remapped(at, matrix)
            return Mark(moved, unit(remapped(at + axis, matrix) - moved), arm and remapped(arm, matrix))

        if given := self.given:
            self.given = Areas(tuple(map(polygon, given.seats)), given.centre and polygon(given.centre))
        self.middle, self.stocks = remapped(self.middle, matrix), [mark(*stock) for stock in self.stocks]
        self.marks = deque((mark(*old) for old in self.marks), self.marks.maxlen)
        self.seats = [Seat(*mark(seat.at, seat.outward)[:2]) for seat in self.seats]
        if self.seats and degrees_between(self.seats[0].at - self.middle, PICTURE_BOTTOM) > UPSIDE_DOWN_DEGREES:
            self.seats = []
