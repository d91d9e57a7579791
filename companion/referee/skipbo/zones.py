"""Whose part of the table a pile lies in: as costs, since that can be unclear."""

from collections.abc import Sequence

from companion.referee.seating import Seat, Seating
from companion.referee.skipbo.costs import costs
from companion.tracking.geometry import Mark, middle_of, outside, unit
from companion.tracking.looks import Areas, Polygon, point_of

CENTRE = -1  # in place of a seat
ROW_WIDTHS = 6.8  # a stock and four discard piles reach this far from the stock
START_WIDTHS = 1.6  # a pile starts within a card's length of its row, however far it is fanned later
FAN_WIDTHS = 2.2  # behind a seat's row there are only hands
CROSSWAYS = 0.45  # the cosine between a pile and the way from the middle, below which it does not face its owner


def seat_of(piles: Sequence[Mark], middle: complex) -> Seat:
    """Piles lie lengthways to their owner, in a row that runs from the stock towards the table's middle line."""
    away = unit(middle_of([pile.at for pile in piles]) - middle)
    axes = (pile.axis * (1j if abs((pile.axis / away).real) < CROSSWAYS else 1) for pile in piles)
    outward = unit(sum(axis if (axis / away).real > 0 else -axis for axis in axes))
    sideways = max(-2.7, min(2.7, ((middle - piles[0].at) / outward).imag))
    return Seat(piles[0].at + outward * 1j * sideways, outward, piles=list(piles))


def seat_round(seating: Seating, stocks: Sequence[Mark], draw_piles: Sequence[complex]) -> None:
    middle = middle_of([stock.at for stock in stocks])
    if len(stocks) == 2 and abs((stocks[0].axis / stocks[1].axis).imag) > 0.7 and draw_piles:  # across a corner
        middle = min(draw_piles, key=lambda at: abs(at - middle))
    seating.take(middle, [seat_of([stock], middle) for stock in stocks])


def seat_by_rows(seating: Seating, piles: Sequence[Mark], players: int) -> None:
    """In mid-round: the usual seating that the piles fit, with each seat at the outermost pile that faces it."""
    middle = complex(*((min(axis) + max(axis)) / 2 for axis in zip(*(point_of(p.at) for p in piles), strict=True)))
    ways = [seat.outward for seat in seating.usual(players, middle, piles)]
    ends = [max(piles, key=lambda p: ((p.at - middle) / way).real - 12 * abs((p.axis / way).imag)) for way in ways]
    seats = [seat_of([Mark(end.at, way)], middle) for end, way in zip(ends, ways, strict=True)]
    seating.take(middle, [Seat(seat.at, seat.outward) for seat in seats])


def learn(seating: Seating, number: int, pile: Mark) -> None:
    """Play has shown that this pile is that seat's, and so how its row runs."""
    seat = seating.seats[number]
    if not seating.given and all(abs(pile.at - known.at) > 1 for known in seat.piles) and len(seat.piles) < 6:
        better = seat_of([*seat.piles, pile], seating.middle)
        seat.at, seat.outward, seat.piles = better.at, better.outward, better.piles


def weighed(seating: Seating, pile: Mark) -> dict[int, float]:
    if given := seating.given:
        polygons = {**dict(enumerate(given.seats)), CENTRE: given.centre or (point_of(seating.middle),) * 3}
        away = {zone: outside(polygon, pile.at) for zone, polygon in polygons.items()}
        return {zone: costs.OUTSIDE_AN_AREA * (far + min(1, far - min(away.values()))) for zone, far in away.items()}
    found = {CENTRE: costs.FAR_FROM_THE_MIDDLE * max(0, abs(pile.at - seating.middle) - ROW_WIDTHS)}
    for number, seat in enumerate(seating.seats):
        row = [known.at for known in seat.piles] or [seat.at]
        offset = (pile.at - min(row, key=lambda at: abs(at - pile.at))) / seat.outward
        inward = -offset.real / min(3.2, max(2.0, ((row[0] - seating.middle) / seat.outward).real))
        beyond = max(0, abs(((pile.at - row[0]) / seat.outward).imag) - ROW_WIDTHS)
        beyond += max(0, offset.real - START_WIDTHS)
        aside = max(0, min(abs(((pile.at - seat.at) / seat.outward).imag) - 3.6, abs(offset.imag) - 1.6))
        askew = max(0, abs((pile.axis / seat.outward).imag) - 0.35)
        found[number] = costs.OFF_THE_ROW * max(0, inward - 0.35) + costs.OUTSIDE_AN_AREA * beyond
        found[number] += costs.BESIDE_THE_ROW * aside + costs.CROSSWAYS * askew
        found[CENTRE] = max(found[CENTRE], costs.OFF_THE_ROW * (0.65 - inward))
    return found


def zone_of(seating: Seating, pile: Mark, within: float = 4.0) -> int | None:
    zone, cost = min(weighed(seating, pile).items(), key=lambda item: item[1])
    return zone if cost < within else None


def room_at(seating: Seating, at: complex) -> int | None:
    """The seat that could start a pile here, or the centre."""
    nearest = min(seating.seats, key=lambda seat: abs(seat.at - at))
    return zone_of(seating, Mark(at, nearest.outward), 2.0)


def behind_row(seating: Seating, zone: int, at: complex) -> float:
    """How far this is beyond the fans of a seat's row, where cards are held."""
    seat = seating.seats[zone]
    return max(0, ((at - seat.piles[0].at) / seat.outward).real - FAN_WIDTHS) if zone != CENTRE and seat.piles else 0


def along(seating: Seating, zone: int, at: complex) -> float:
    """From 0 at the left of a zone to 1 at its right, as its player (or seat 0) sees it."""
    seat = seating.seats[max(zone, 0)]
    return 0.5 - ((at - (seating.middle if zone == CENTRE else seat.at)) / seat.outward).imag / 5.6


def areas(seating: Seating) -> Areas | None:
    def rectangle(middle: complex, outward: complex, back: float, half: float) -> Polygon:
        corners = (-1, half), (-1, -half), (back, -half), (back, half)
        return tuple(point_of(middle + outward * complex(*corner)) for corner in corners)

    if seating.given or not seating.seats:
        return seating.given
    seats = tuple(rectangle(seat.at, seat.outward, FAN_WIDTHS, 3.9) for seat in seating.seats)
    return Areas(seats, rectangle(seating.middle, seating.seats[0].outward, 1, 4.6))
