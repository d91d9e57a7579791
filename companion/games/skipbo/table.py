"""The values that a round of Skip-Bo is made of. Seats and piles count from 0 here; people count piles from 1."""

from typing import NamedTuple, TypeVar

from companion.games.core import LOWEST_WINS, NO_TARGET, ROUNDS, WILD, Piece, Switch
from companion.language import phrase

SEATS = range(2, 7)
DECK = 162
HIGHEST = 12
JUNIOR_HIGHEST = 10
HAND_SIZE = 5
PILES = 4  # building piles on the table, and discard piles for each seat
MOST_PILES = 99  # a pile past the fourth is a foul; one past this is a typing error

SWITCHES = (
    Switch("target", 500, phrase("Points that win the match (0 plays a single round)"), 0, NO_TARGET),
    ROUNDS,
    LOWEST_WINS,
    Switch("clockwise", True, phrase("Play goes clockwise")),
    Switch("wild_on_wild", True, phrase("A wild may be built on a wild")),
    Switch("wild_as_twelve", True, phrase("A wild may complete a pile")),
    Switch("discard_wilds", True, phrase("A wild may be discarded")),
    Switch("cover_wilds", False, phrase("A wild must be covered by a number in the same turn")),
    Switch("piles_end_at", HIGHEST, phrase("Building piles end at (10 as in Skip-Bo Junior)"), JUNIOR_HIGHEST, HIGHEST),
    Switch("big_stocks", False, phrase("A stock may have more than 30 cards")),
    Switch("team_needs_both", True, phrase("A team must empty both its stocks"), needs="teams"),
    Switch("penalties", False, phrase("Play with penalties")),
    Switch(
        "overdraw_whole_hand",
        True,
        phrase("Drawing too many costs the whole hand, not just the extra cards"),
        needs="penalties",
    ),
)


class Switches(NamedTuple):
    target: int
    rounds: int
    lowest_wins: bool
    clockwise: bool
    wild_on_wild: bool
    wild_as_twelve: bool
    discard_wilds: bool
    cover_wilds: bool
    piles_end_at: int
    big_stocks: bool
    team_needs_both: bool
    penalties: bool
    overdraw_whole_hand: bool


class Place(NamedTuple):
    kind: str  # "hand", "stock", "discard" or "build"
    pile: int = 0

    def __str__(self) -> str:
        return self.kind if self.kind in ("hand", "stock") else f"{self.kind}{self.pile + 1}"


HAND = Place("hand")
STOCK = Place("stock")


def build(pile: int) -> Place:
    return Place("build", pile)


def discard(pile: int) -> Place:
    return Place("discard", pile)


class Move(NamedTuple):
    """One card changes its place."""

    seat: int
    source: Place
    card: Piece
    target: Place
    reveal: Piece = None  # the stock's next card, if it has been seen
    owner: int | None = None  # whose pile the card comes from, if not the mover's
    onto: int | None = None  # whose pile it goes to, if not the mover's

    @property
    def giver(self) -> int:
        return self.seat if self.owner is None else self.owner

    @property
    def taker(self) -> int:
        return self.seat if self.onto is None else self.onto


class Pass(NamedTuple):
    """A player with no card to discard ends the turn."""

    seat: int


class Penalty(NamedTuple):
    seat: int
    kind: str  # "overdraw", "out_of_turn" or "table_talk"
    held: int = 0  # cards in the hand after drawing too many
    reveal: Piece = None  # the stock's top card after the shuffle, if it has been seen


Action = Move | Pass | Penalty


class Stock(NamedTuple):
    left: int
    top: Piece = None  # None: empty, or not turned over yet


class BuildingPile(NamedTuple):
    height: int
    top: Piece = None

    @property
    def needs(self) -> int:
        return self.height + 1


NO_PILE = BuildingPile(0)
DiscardPile = tuple[Piece, ...]  # bottom first


class State(NamedTuple):
    rules: Switches
    sides: tuple[tuple[int, ...], ...]  # for each seat, the seats that win with it, itself among them
    turn: int
    stocks: tuple[Stock, ...]
    builds: tuple[BuildingPile, ...]  # four, or more once a fifth was let stand
    discards: tuple[tuple[DiscardPile, ...], ...]  # by seat, and likewise
    completed: int = 0  # building piles that reached their end
    built: bool = False  # something was built in this turn
    skipped: int | None = None  # play returns here after a turn that was taken out of turn
    no_draw: frozenset[int] = frozenset()  # seats that start their next turn without drawing
    winners: tuple[int, ...] = ()
    stuck: bool = False
    away: frozenset[int] = frozenset()  # seats whose players have left, or not come yet
    time_called: bool = False  # the winners are those with the fewest cards left
    wilds_built: frozenset[int] = frozenset()  # piles that got a wild in this turn; kept only under `cover_wilds`

    @property
    def players(self) -> int:
        return len(self.stocks)

    @property
    def over(self) -> bool:
        return self.stuck or bool(self.winners)

    @property
    def next_seat(self) -> int:
        """Who plays when this turn ends."""
        return self.after(self.turn) if self.skipped is None else self.skipped

    @property
    def uncovered(self) -> list[int]:
        """The building piles whose wild must get a number before this turn ends."""
        return [pile for pile in sorted(self.wilds_built) if self.building_pile(pile).top == WILD]

    def after(self, seat: int) -> int:
        following = (seat + (1 if self.rules.clockwise else -1)) % len(self.stocks)
        return self.after(following) if following in self.away else following

    @property
    def in_play(self) -> list[int]:
        """The seats whose stocks count. A partner who stays plays on from the leaver's."""
        return [seat for seat, side in enumerate(self.sides) if not self.away.issuperset(side)]

    def building_pile(self, pile: int) -> BuildingPile:
        return self.builds[pile] if pile < len(self.builds) else NO_PILE

    def discard_pile(self, seat: int, pile: int) -> DiscardPile:
        piles = self.discards[seat]
        return piles[pile] if pile < len(piles) else ()

    @property
    def may_be_dry(self) -> bool:
        """Whether the other hands could hold every card that is not on a pile, so that there is none to draw."""
        piled = sum(stock.left for stock in self.stocks) + sum(pile.height for pile in self.builds)
        piled += sum(len(pile) for row in self.discards for pile in row)
        return DECK - piled <= (HAND_SIZE - 1) * (self.players - 1)

    def is_out(self, seat: int) -> bool:
        """Whether this seat's side has emptied the stocks that it must."""
        empty = (self.stocks[member].left == 0 for member in self.sides[seat])
        return all(empty) if self.rules.team_needs_both else any(empty)

    def with_stock(self, seat: int, stock: Stock) -> "State":
        state = self._replace(stocks=(*self.stocks[:seat], stock, *self.stocks[seat + 1 :]))
        return state._replace(winners=self.sides[seat]) if stock.left == 0 and state.is_out(seat) else state

    def with_building_pile(self, pile: int, new: BuildingPile) -> "State":
        if new.height >= self.rules.piles_end_at:
            return self._replace(builds=_put(self.builds, pile, NO_PILE, NO_PILE), completed=self.completed + 1)
        return self._replace(builds=_put(self.builds, pile, new if new.height else NO_PILE, NO_PILE))

    def with_discard_pile(self, seat: int, pile: int, cards: DiscardPile) -> "State":
        piles = _put(self.discards[seat], pile, cards, ())
        return self._replace(discards=(*self.discards[:seat], piles, *self.discards[seat + 1 :]))


P = TypeVar("P")


def _put(piles: tuple[P, ...], place: int, pile: P, empty: P) -> tuple[P, ...]:
    """Replace one pile. Places past the fourth exist only while they are in use."""
    piles = (*piles[:place], *(empty,) * (place - len(piles)), pile, *piles[place + 1 :])
    while len(piles) > PILES and piles[-1] == empty:
        piles = piles[:-1]
    return piles
