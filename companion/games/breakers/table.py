"""The values that a round of Breakers is made of."""

from typing import NamedTuple

from companion.games.breakers.sets import HIGHEST, WILD_RANK, Reading, Switches, Tiles
from companion.games.core import LOWEST_WINS, NO_TARGET, ROUNDS, Piece, Switch
from companion.language import phrase

SEATS = range(2, 5)
TILES = 64
COPIES = 4

SWITCHES = (
    Switch("target", 50, phrase("Points that win the match (0 plays a single round)"), 0, NO_TARGET),
    ROUNDS,
    LOWEST_WINS,
    Switch("min_straight", 3, phrase("Fewest tiles in a straight"), 2, HIGHEST),
    Switch("min_running_pairs", 2, phrase("Fewest pairs in running pairs"), 2, 10),
    Switch("equal_follows", True, phrase("A set may be followed by an equal one")),
)


class Move(NamedTuple):
    seat: int
    tiles: Tiles = ()  # none: a pass


class State(NamedTuple):
    rules: Switches
    turn: int
    left: tuple[int, ...]
    holder: int | None = None  # who laid the set to beat; None when a lead is due
    to_beat: Tiles = ()
    readings: tuple[Reading, ...] = ()  # of the set to beat; none if it was not seen, and then any set follows
    passed: frozenset[int] = frozenset()  # since that set was laid
    laid: tuple[int, ...] = (0,) * (WILD_RANK + 1)  # copies laid in this round, by rank
    tricks: int = 0  # finished ones
    stuck: bool = False
    away: frozenset[int] = frozenset()  # seats whose players have left, or not come yet
    time_called: bool = False  # the winners are those with the fewest tiles left

    @property
    def players(self) -> int:
        return len(self.left)

    @property
    def winners(self) -> tuple[int, ...]:
        if self.time_called:
            present = {seat: count for seat, count in enumerate(self.left) if seat not in self.away}
            return tuple(seat for seat, count in present.items() if count == min(present.values()))
        return (self.left.index(0),) if 0 in self.left and not self.stuck else ()

    @property
    def over(self) -> bool:
        return self.stuck or self.time_called or 0 in self.left

    def after(self, seat: int) -> int:
        following = (seat + 1) % len(self.left)
        return self.after(following) if following in self.away else following

    def cleared(self, lead: int) -> "State":
        """The trick is over, and this seat leads the next."""
        tricks, lead = self.tricks + (self.holder is not None), self.after(lead) if lead in self.away else lead
        return self._replace(turn=lead, holder=None, to_beat=(), readings=(), passed=frozenset(), tricks=tricks)


def rank(tile: Piece) -> int:
    return tile if isinstance(tile, int) else WILD_RANK
