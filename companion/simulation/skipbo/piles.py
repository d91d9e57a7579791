"""Where Skip-Bo's piles lie, and how cards are put on them."""

from dataclasses import dataclass
from random import Random

from companion.games.skipbo import PILES, Place
from companion.simulation.script import Piece, Seat, Seating, Spot
from companion.simulation.seating import picture_of, rectangle, seat_turns, seats_at
from companion.simulation.stage import Stage
from companion.tracking.looks import Value

CARD_MM = 57.0
PITCH_MM = (78.0, 86.0)  # from one pile's middle to the next
FAN_MM = 22.0  # a fanned discard lies this much nearer its player than the one below
FAN_CARDS = 3  # after that many steps, cards go on top of each other
MIDDLE = Seat(0, 1j, 0, 0)
# By players: the picture's height, and the distance from the middle to a seat's piles at the long and the short side.
TABLES = {2: (660, 150, 0), 3: (960, 290, 440), 4: (840, 215, 470), 5: (1300, 450, 460), 6: (1360, 480, 500)}


def any_seating(rng: Random, players: int) -> Seating:
    height, near, far = TABLES[players]
    turns = seat_turns(rng, players)
    distances = [(near if abs((turn + 90) % 180 - 90) < 45 else far) + rng.uniform(-10, 10) for turn in turns]
    seats = seats_at(turns, distances, picture_of(height))
    areas = tuple(rectangle(seat, 300 if players <= 4 else 230, 62, 135) for seat in seats)
    return Seating(picture_of(height), seats, areas, rectangle(MIDDLE, 310, 66, 66))


@dataclass
class Pile:
    place: int
    slot: Spot  # roughly where it is started
    seat: Seat
    fanned: bool = False


class Piles:
    def __init__(self, stage: Stage) -> None:
        self.stage, rng = stage, stage.rng
        pitch, side = rng.uniform(*PITCH_MM), rng.choice([-1, 1])
        self.draw, *self.builds, self.aside = (self._pile(MIDDLE, side * pitch * (n - 3)) for n in range(PILES + 3))
        self.stocks: list[Pile] = []
        self.discards: list[list[Pile]] = []
        for seat in stage.seats:
            pitch, side, fanned = rng.uniform(*PITCH_MM), rng.choice([-1, 1]), stage.chance(stage.manner.loose)
            self.stocks.append(self._pile(seat, side * pitch * 2))
            self.discards.append([self._pile(seat, side * pitch * (1 - n), fanned) for n in range(PILES + 1)])
        self.counted = [self._pile(seat, 0) for seat in stage.seats]  # where each loser counts

    def _pile(self, seat: Seat, right: float, fanned: bool = False) -> Pile:
        return Pile(self.stage.new_place(), seat.spot(right), seat, fanned)

    def at(self, seat: int, place: Place) -> Pile:
        if place.kind == "stock":
            return self.stocks[seat]
        return self.builds[place.pile] if place.kind == "build" else self.discards[seat][place.pile]

    def all(self) -> list[Pile]:
        discards = (pile for row in self.discards for pile in row)
        return [*self.builds, self.aside, *self.stocks, *discards, *self.counted, self.draw]

    def cards(self, pile: Pile) -> list[Piece]:
        return self.stage.piles[pile.place]

    def top_spot(self, pile: Pile) -> Spot:
        return self.cards(pile)[-1].at if self.cards(pile) else pile.slot

    def landing(self, pile: Pile, value: Value) -> Piece:
        """How the next card comes to lie on this pile."""
        stage, cards = self.stage, self.cards(pile)
        at = cards[0].at + stage.scatter(2.5) if cards else pile.slot + stage.scatter(3) + pile.seat.out * _slack(stage)
        if cards and pile.fanned:
            steps = round(abs(cards[-1].at - cards[0].at) / FAN_MM)
            at += pile.seat.out * FAN_MM * min(steps + 1, FAN_CARDS)
        return Piece(value, at, pile.seat.turn + stage.rng.gauss(0, 3.5) + 180 * stage.rng.randrange(2))

    def add(self, pile: Pile, *values: Value) -> None:
        for value in values:
            self.cards(pile).append(self.landing(pile, value))
        self.stage.arrange(pile.place, self.cards(pile))

    def square_up(self, pile: Pile) -> None:
        stage, at = self.stage, self.cards(pile)[0].at + self.stage.scatter(2)
        turn = pile.seat.turn + stage.rng.gauss(0, 2)
        squared = [
            Piece(card.value, at + stage.scatter(0.5), turn + 180 * round((card.turn - turn) / 180))
            for card in self.cards(pile)
        ]
        stage.arrange(pile.place, squared)


def _slack(stage: Stage) -> float:
    return stage.rng.uniform(-12, 12)
