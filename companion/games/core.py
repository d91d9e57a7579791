"""What all games have in common, and what a game's rules must offer."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple, Protocol

from companion.language import Logged, logged, phrase

Json = dict[str, Any]
Piece = int | str | None  # a number, WILD, or None for one that was never seen
WILD: Final = "W"
NO_TARGET = 100_000  # the highest target: no match reaches it, so only its number of rounds ends it


class Foul(NamedTuple):
    code: str
    reason: Logged


UNSEEN_CARD = logged.AN_UNSEEN_CARD()
ROUND_OVER = Foul("round_over", logged.ROUND_OVER())


class Remedy(NamedTuple):
    """The two halves of "Take the 9 back: that pile needs a 4."."""

    todo: str
    why: str


class IllegalMove(ValueError):
    """`play` was given a foul. Ask `check` first, or use `let_stand`."""

    def __init__(self, foul: Foul) -> None:
        super().__init__(foul.reason)
        self.foul = foul


class Outcome(NamedTuple):
    over: bool  # true with no winners too, when the table gave up a stuck round
    winners: tuple[int, ...]
    left: tuple[int, ...]
    points: tuple[int, ...]
    working: str = ""  # the arithmetic behind the points
    counted: tuple[int, ...] = ()  # the seats on whose counts the points rest
    away: tuple[int, ...] = ()  # the seats that have left, and score nothing
    time: bool = False  # nobody went out, and the fewest left have won


class Excuse(NamedTuple):
    """Why a move that looks like a foul is none, and the adjustment that makes it legal."""

    seat: int  # who is reminded
    reminder: Logged
    patch: Json


class Length(NamedTuple):
    """How long a match is to be, and the switches that make it so."""

    name: str
    label: str
    rules: Json


class Switch(NamedTuple):
    """A named setting of a match. One with a whole number as its default takes `least` to `most`."""

    name: str
    default: bool | int
    label: str
    least: int = 0
    most: int = 1
    needs: str | None = None  # the switch or choice without which it changes nothing


ROUNDS = Switch("rounds", 0, phrase("Most rounds in the match (0 for no limit)"), 0, 1000)
LOWEST_WINS = Switch("lowest_wins", False, phrase("Everyone scores what they have left, and the lowest total wins"))


class Rules(Protocol):
    """A game's rules module. Its states and moves are its own business: others only pass them back to it."""

    @property
    def SEATS(self) -> range: ...

    @property
    def SWITCHES(self) -> tuple[Switch, ...]:
        """Every game has `target`, the score that wins a match."""

    @property
    def MOVE_KEYS(self) -> tuple[str, ...]:
        """All that a written move may hold."""

    def choices(self, players: int) -> Json:
        """What a table of this size may choose besides the switches."""

    def start(self, setup: Mapping[str, Any]) -> Any:
        """The state after the deal, from the keys of a written record."""

    def read_move(self, written: Mapping[str, Any], state: Any) -> Any: ...

    def shown_in(self, written: Mapping[str, Any]) -> tuple[Sequence[Piece], bool]:
        """The pieces that a move lays, and whether the rules would have refused most others."""

    def write_move(self, move: Any) -> Json: ...

    def pieces_in(self, written: Mapping[str, Any]) -> tuple[int, int, int]:
        """For statistics: the pieces that a stored move plays, those that count towards going out, and the wilds."""

    def describe(self, move: Any) -> str:
        """What the mover did, in words that follow their name, in the language of the screen that asks."""

    def remedy(self, written: Mapping[str, Any], foul: Foul) -> Remedy:
        """What to do about a foul and why, in the language of the screen that asks."""

    def describe_patch(self, patch: Mapping[str, Any], names: Sequence[str]) -> list[str]:
        """A clause for each thing that it sets, besides `turn`, `left`, `winner` and `stuck`."""

    def follows_from(self, patch: Mapping[str, Any], move: Any) -> bool:
        """Whether the patch says no more than what a move like this one turns up."""

    def check(self, state: Any, move: Any) -> Foul | None: ...

    def excuse(self, state: Any, move: Any) -> Excuse | None: ...

    def play(self, state: Any, move: Any) -> Any: ...

    def let_stand(self, state: Any, move: Any) -> Any:
        """The state once the move has been made, foul or not. It never raises."""

    def adjust(self, state: Any, patch: Mapping[str, Any]) -> Any:
        """Set parts of the state outright. Every game takes `turn`, `left`, `winner`, `stuck`, `time` and `away`."""

    def outcome(self, state: Any, lowest_wins: bool | None = None) -> Outcome:
        """Scored that way, or else as the round was dealt."""

    def next_opener(self, state: Any, opener: int) -> int:
        """The seat that opens the round after this one."""

    def view(self, state: Any) -> Json:
        """The table for the page, with `turn`, `left`, `away` and `over`, and perhaps a `hint` for its `seat`."""


def spoken(piece: Piece, unseen: Logged = UNSEEN_CARD) -> Logged:
    """A piece with its article: "a 7", "an 8", "a wild"."""
    if piece is None:
        return unseen
    if piece == WILD:
        return logged.A_WILD()
    return logged.AN_NUMBER(piece=piece) if piece in (8, 11) else logged.A_NUMBER(piece=piece)
