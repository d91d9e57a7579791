"""What families do between their moves. None of it is a move or a foul."""

from collections.abc import Callable, Sequence

from companion.simulation.script import CLUTTER, Piece, Span, Spot
from companion.simulation.skipbo.piles import FAN_MM, Pile, Piles
from companion.tracking.looks import Value

BEHIND_MM = 175.0  # from a player's piles to where they lay their hand down, clear of a fanned discard pile
HABITS: dict[str, Callable[["Habits", int], None]] = {}


def habit(act: Callable[["Habits", int], None]) -> Callable[["Habits", int], None]:
    HABITS[act.__name__] = act
    return act


class Habits:
    """Each habit is given the seat whose turn is about to begin."""

    def __init__(self, piles: Piles) -> None:
        self._piles, self._stage, self._rng = piles, piles.stage, piles.stage.rng
        self._hands_down: dict[int, list[int]] = {}  # by seat, the places of cards that lie behind the row

    def before_the_turn_of(self, seat: int) -> None:
        stage = self._stage
        for place in self._hands_down.pop(seat, ()):
            self._pick_up(seat, place)
        for name in stage.manner.habits:
            if stage.chance(stage.manner.habitual):
                stage.withdraw()
                HABITS[name](self, seat)
                stage.withdraw()
                stage.wait(0.5, 1.5)

    def helper_of(self, seat: int) -> int:
        """Who turns up this player's stock, or clears the pile that they completed."""
        helped = "helps" in self._stage.manner.habits and self._stage.chance(0.5)
        return self._other(seat) if helped else seat

    @habit
    def helps(self, seat: int) -> None:
        """A parent draws a child's cards, and hands them over."""
        parent = self._other(seat)
        self._touch(parent, self._piles.top_spot(self._piles.draw), 0.5, 1.2)
        self._touch(parent, self._stage.seats[seat].spot(0, BEHIND_MM), 0.3, 0.6)

    @habit
    def lays_the_hand_down(self, seat: int) -> None:
        self._lay_down(self._other(seat), ["back"])

    @habit
    def plays_open_handed(self, seat: int) -> None:
        self._lay_down(self._other(seat), self._rng.sample(range(2, 13), 3))

    @habit
    def hovers(self, seat: int) -> None:
        """A card is held over a building pile, and thought better of."""
        self._touch(seat, self._piles.top_spot(self._rng.choice(self._piles.builds[:-1])), 0.8, 2)

    @habit
    def lets_piles_drift(self, seat: int) -> None:
        shift, piles = (
            self._stage.seats[seat].out * complex(self._rng.uniform(0, 12), self._rng.uniform(-9, 9)),
            self._piles,
        )
        for pile in (*piles.discards[seat], piles.stocks[seat]):
            self._slide(seat, pile, shift * self._rng.choice([-1, 1, 1]))

    @habit
    def reaches_into_a_bowl(self, seat: int) -> None:
        self._touch(self._other(seat), self._stage.seats[0].spot(-330, -60), 0.4, 1)

    @habit
    def counts_the_stock(self, seat: int) -> None:
        """It is picked up whole, counted out of the picture, and put back."""
        self._borrow(seat, self._piles.stocks[seat], None, 3, 7)

    @habit
    def peeks_under_a_discard(self, seat: int) -> None:
        if pile := self._any(self._piles.discards[seat], least=2):
            self._borrow(seat, pile, 1, 0.6, 1.5)

    @habit
    def spreads_a_discard_pile(self, seat: int) -> None:
        """To see what lies in it. Then it is squared up again."""
        if pile := self._any(self._piles.discards[seat], least=2):
            cards, stage = self._piles.cards(pile), self._stage
            self._touch(seat, cards[-1].at, 0.5, 1)
            stage.arrange(pile.place, [*cards[:-1], cards[-1]._replace(at=cards[0].at + pile.seat.out * 2 * FAN_MM)])
            stage.withdraw()
            stage.wait(1, 3)
            self._touch(seat, self._piles.top_spot(pile), 0.6, 1.3)
            self._piles.square_up(pile)

    @habit
    def points(self, seat: int) -> None:
        """Somebody shows the player which card could go where."""
        other, piles = self._other(seat), self._piles
        for pile in (self._any([piles.stocks[seat], *piles.discards[seat]]), self._any(piles.builds)):
            if pile:
                self._touch(other, piles.top_spot(pile), 0.3, 1)

    @habit
    def tidies_for_others(self, seat: int) -> None:
        other = self._other(seat)
        for pile in filter(self._piles.cards, self._rng.choice([self._piles.builds, self._piles.discards[seat]])):
            self._touch(other, self._piles.top_spot(pile), 0.6, 1.3)
            self._piles.square_up(pile)

    @habit
    def shuffles_the_completed_piles_in(self, seat: int) -> None:
        piles = self._piles
        if piles.cards(piles.aside):
            self._pick_up(seat, piles.aside.place)
            self._borrow(seat, piles.draw, None, 5, 12)

    @habit
    def pulls_the_draw_pile_nearer(self, seat: int) -> None:
        draw = self._piles.draw
        home = draw.seat.spot(0) + draw.slot.real
        self._slide(seat, draw, home + self._stage.seats[seat].out.imag * 25j - draw.slot)

    @habit
    def drops_a_card(self, seat: int) -> None:
        """It falls face up in front of somebody, who picks it up again."""
        other, stage = self._other(seat), self._stage
        place, at = stage.new_place(), stage.seats[other].spot(self._rng.uniform(-150, 150), BEHIND_MM - 25)
        stage.arrange(place, [Piece(self._rng.randint(2, 12), at, self._rng.uniform(0, 360))])
        stage.wait(1, 2.5)
        self._pick_up(other, place)

    @habit
    def puts_a_mug_before_a_pile(self, seat: int) -> None:
        """It hides one of another player's piles for a while."""
        other, stage = self._other(seat), self._stage
        if pile := self._any(self._piles.discards[other]):
            place, at = stage.new_place(), self._piles.top_spot(pile) + pile.seat.out * 90
            self._touch(other, at, 0.3, 0.6)
            stage.put(place, Piece(CLUTTER, at, 0))
            stage.withdraw()
            stage.script.veils.append((pile.place, veil := Span(stage.now, stage.now)))
            stage.wait(4, 12)
            self._pick_up(other, place)
            veil.end = stage.now

    @habit
    def takes_a_break(self, seat: int) -> None:
        self._stage.wait(30, 60)

    def _other(self, seat: int) -> int:
        return self._rng.choice([other for other in range(len(self._stage.seats)) if other != seat])

    def _any(self, piles: list[Pile], least: int = 1) -> Pile | None:
        some = [pile for pile in piles if len(self._piles.cards(pile)) >= least]
        return self._rng.choice(some) if some else None

    def _touch(self, seat: int, at: Spot, least: float, most: float) -> None:
        self._stage.go(seat, at)
        self._stage.wait(least, most)

    def _pick_up(self, seat: int, place: int) -> None:
        self._touch(seat, self._stage.piles[place][-1].at, 0.3, 0.6)
        self._stage.arrange(place, [])
        self._stage.withdraw()

    def _lay_down(self, seat: int, values: Sequence[Value]) -> None:
        stage = self._stage
        for n, value in enumerate([] if seat in self._hands_down else values):
            place, at = stage.new_place(), stage.seats[seat].spot(70 * n - 70, BEHIND_MM)
            self._touch(seat, at, 0.2, 0.5)
            stage.put(place, Piece(value, at, stage.seats[seat].turn))
            self._hands_down.setdefault(seat, []).append(place)

    def _slide(self, seat: int, pile: Pile, shift: Spot) -> None:
        pile.slot += shift
        if cards := self._piles.cards(pile):
            self._touch(seat, cards[-1].at, 0.4, 0.9)
            self._stage.arrange(pile.place, [card._replace(at=card.at + shift) for card in cards])

    def _borrow(self, seat: int, pile: Pile, count: int | None, least: float, most: float) -> None:
        """So many cards from the top, or all, are away for some seconds."""
        stage, cards = self._stage, self._piles.cards(pile)
        if cards:
            kept, shift = cards[:-count] if count else [], stage.scatter(3)
            self._touch(seat, cards[-1].at, 0.3, 0.6)
            stage.arrange(pile.place, kept)
            stage.withdraw([cards[-1]._replace(at=0)])
            stage.wait(least, most)
            self._touch(seat, cards[-1].at, 0.3, 0.6)
            stage.arrange(pile.place, [*kept, *(card._replace(at=card.at + shift) for card in cards[len(kept) :])])
