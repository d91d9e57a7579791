"""Whose part of the table a pile lies in, and whose arm reached it: as costs, since both can be unclear."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from companion.referee.layouts import seatings
from companion.referee.seating import unit
from companion.referee.spots import Spot
from companion.sightings import Areas, Point, Polygon

CENTRE = -1  # in place of a seat
COST_A_WIDTH = 7.0  # for lying outside an area
ROW_WIDTHS = 6.8  # a stock and four discard piles reach this far from the stock
START_WIDTHS = 1.6  # a pile starts within a card's length of its row, however far it is fanned later
FAN_WIDTHS = 2.2  # behind a seat's row there are only hands
SHOULDER_WIDTHS = 6.0  # behind the row
ARM_WIDTHS = 2.5  # less of an arm than this shows its direction poorly
WRONG_ARM = 11.0  # for an arm that plainly came from another seat
SQUARE_DEGREES = 9  # a stock this near to square with the picture is taken to mark a square row


def _outside(polygon: Polygon, point: complex) -> float:
    """How far the point is from the polygon; 0 inside it."""
    corners = [complex(*corner) for corner in polygon]
    nearest, winding = math.inf, 0.0
    for start, end in pairwise([*corners, corners[0]]):
        share = min(1, max(0, ((point - start) / (end - start)).real)) if end != start else 0
        nearest = min(nearest, abs(start + share * (end - start) - point))
        winding += cmath.phase((end - point) * (start - point).conjugate())
    return 0.0 if abs(winding) > math.pi else nearest


def _middle(points: Sequence[complex]) -> complex:
    return sum(points) / len(points)


@dataclass
class Row:
    """One seat's line of piles."""

    anchor: complex
    outward: complex  # towards the player
    piles: list[complex] = field(default_factory=list)
    stock: complex | None = None  # where it was dealt

    def offset(self, point: complex) -> complex:
        """Real: towards the player, from the nearest pile. Imaginary: along the row, from the anchor."""
        nearest = min((self.anchor, *self.piles), key=lambda pile: abs(pile - point))
        return complex(((point - nearest) / self.outward).real, ((point - self.anchor) / self.outward).imag)


class Zones:
    """From the areas of a table file, or else from where the stocks were dealt."""

    def __init__(self, rows: list[Row], middle: complex, given: Areas | None = None) -> None:
        self.rows, self.middle, self.given = rows, middle, given

    @classmethod
    def from_areas(cls, areas: Areas) -> "Zones":
        seats = [_middle([complex(*corner) for corner in polygon]) for polygon in areas.seats]
        middle = _middle([complex(*corner) for corner in areas.centre]) if areas.centre else _middle(seats)
        return cls([Row(seat, unit(seat - middle)) for seat in seats], middle, areas)

    @classmethod
    def from_stocks(cls, stocks: Sequence[Spot], backs: Sequence[Spot] = ()) -> "Zones":
        """A stock lies lengthways to its owner. Seat 0 is nearest the picture's bottom, and seats run clockwise."""
        middle = _middle([stock.at for stock in stocks])
        axes = [cmath.rect(1, math.radians(stock.angle)) for stock in stocks]
        if len(stocks) == 2 and abs((axes[0] / axes[1]).imag) > 0.7 and backs:  # across a corner
            middle = min((back.at for back in backs), key=lambda back: abs(back - middle))
        rows = []
        for stock, axis in zip(stocks, axes, strict=True):
            square = cmath.rect(1, math.radians(round(stock.angle / 90) * 90))
            along = square if abs(cmath.phase(axis / square)) < math.radians(SQUARE_DEGREES) else axis
            away = (stock.at - middle) / along
            if abs(away.real) < 0.15 * abs(away):  # this stock lies crossways
                along, away = along * 1j, away / 1j
            rows.append(Row(stock.at, along if away.real > 0 else -along))
        zones = cls(rows, middle)
        first = max(rows, key=lambda row: zones.seat_point(row).imag + 3 * row.outward.imag)
        start = zones.seat_point(first) - middle
        rows.sort(
            key=lambda row: 0 if row is first else cmath.phase((zones.seat_point(row) - middle) / start) % math.tau
        )
        return zones

    @classmethod
    def from_rows(cls, piles: Sequence[Spot], players: int) -> "Zones":
        """In mid-round: the usual seating in whose directions the outermost piles lie best."""
        across, down = [pile.at.real for pile in piles], [pile.at.imag for pile in piles]
        middle = complex(min(across) + max(across), min(down) + max(down)) / 2

        def fit(pile: Spot, direction: complex) -> float:
            askew = abs((cmath.rect(1, math.radians(pile.angle)) / direction).imag)
            return ((pile.at - middle) / direction).real - 12 * askew

        choices = [
            [(max(piles, key=lambda pile: fit(pile, direction)), direction) for direction in seating]
            for seating in seatings("skipbo", players)
        ]
        best = max(choices, key=lambda ends: sum(fit(*end) for end in ends) + 20 * len({pile for pile, _ in ends}))
        zones = cls([Row(pile.base, direction) for pile, direction in best], middle)
        for row in zones.rows:
            row.anchor = zones.seat_point(row)
        return zones

    def seat_point(self, row: Row) -> complex:
        """The middle of a seat's row, which starts at the stock and runs towards the table's middle line."""
        if self.given:
            return row.anchor
        sideways = ((self.middle - row.anchor) / row.outward).imag
        return row.anchor + row.outward * 1j * max(-2.7, min(2.7, sideways))

    def costs(self, spot: Spot) -> dict[int, float]:
        if self.given:
            polygons = {
                **dict(enumerate(self.given.seats)),
                CENTRE: self.given.centre or ((self.middle.real, self.middle.imag),) * 3,
            }
            away = {zone: _outside(polygon, spot.base) for zone, polygon in polygons.items()}
            least = min(away.values())
            return {zone: COST_A_WIDTH * (far + min(1, far - least)) for zone, far in away.items()}
        costs = {CENTRE: 2 * max(0, abs(spot.base - self.middle) - ROW_WIDTHS)}
        for seat, row in enumerate(self.rows):
            offset = row.offset(spot.base)
            inward = -offset.real / min(3.2, max(2.0, ((row.anchor - self.middle) / row.outward).real))
            beyond = max(0, abs(offset.imag) - ROW_WIDTHS) + max(0, offset.real - START_WIDTHS)
            aside = max(0, abs(((spot.base - self.seat_point(row)) / row.outward).imag) - 3.6)
            askew = abs((cmath.rect(1, math.radians(spot.angle)) / row.outward).imag)
            costs[seat] = 20 * max(0, inward - 0.35) + COST_A_WIDTH * beyond + 2 * aside + 8 * max(0, askew - 0.35)
            costs[CENTRE] = max(costs[CENTRE], 20 * (0.65 - inward))
        return costs

    def behind_row(self, zone: int, at: complex) -> float:
        """A given area may reach to where cards are held. This is the cost of lying that far back in it."""
        row = self.rows[zone]
        if not self.given or zone == CENTRE or row.stock is None:
            return 0.0
        return COST_A_WIDTH * max(0, ((at - row.stock) / row.outward).real - FAN_WIDTHS)

    def zone_of(self, spot: Spot) -> int | None:
        costs = self.costs(spot)
        zone = min(costs, key=costs.__getitem__)
        return zone if costs[zone] < 4 else None

    def room_at(self, point: complex) -> int | None:
        """The seat that could start a pile here, or the centre."""
        for seat, row in enumerate(self.rows):
            if self.costs(Spot(0, point, point, math.degrees(cmath.phase(row.outward))))[seat] < 2:
                return seat
        return CENTRE if self.costs(Spot(0, point, point, 0))[CENTRE] < 2 else None

    def learn(self, spot: Spot) -> None:
        """A pile that plainly lies in a row shows how the row runs."""
        costs = self.costs(spot)
        zone, rival = sorted(costs, key=costs.__getitem__)[:2]
        if not self.given and zone != CENTRE and costs[zone] < 1 and costs[rival] > 6:
            row = self.rows[zone]
            if abs(row.offset(spot.base).real) < 0.6:
                row.piles = [*row.piles[-5:], spot.base]

    def arm_costs(self, at: complex, entry: Point | None) -> tuple[float, ...]:
        came = complex(*entry) - at if entry else 0
        if not (trust := min(1, max(0, abs(came) / ARM_WIDTHS - 0.3))):
            return (0.0,) * len(self.rows)
        shoulders = (self.seat_point(row) + row.outward * SHOULDER_WIDTHS for row in self.rows)
        off = [math.degrees(abs(cmath.phase((shoulder - at) / came))) for shoulder in shoulders]
        return tuple(trust * WRONG_ARM * min(1, max(0, (degrees - min(off) - 10) / 30)) for degrees in off)

    def along(self, zone: int, at: complex) -> float:
        """From 0 at the left of a zone to 1 at its right, as its player (or seat 0) sees it."""
        row = self.rows[max(zone, 0)]
        middle = self.middle if zone == CENTRE else self.seat_point(row)
        return 0.5 - ((at - middle) / row.outward).imag / 5.6

    def areas(self) -> Areas:
        if self.given:
            return self.given

        def rectangle(middle: complex, outward: complex, front: float, back: float, half: float) -> Polygon:
            corners = (
                middle + outward * complex(*c) for c in ((front, half), (front, -half), (back, -half), (back, half))
            )
            return tuple((corner.real, corner.imag) for corner in corners)

        seats = tuple(rectangle(self.seat_point(row), row.outward, -1, FAN_WIDTHS, 3.9) for row in self.rows)
        return Areas(seats, rectangle(self.middle, self.rows[0].outward, -1, 1, 4.6))
