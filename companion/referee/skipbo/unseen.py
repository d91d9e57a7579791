"""How many of the cards that were built behind a blocked lens may have come from a stock."""

from typing import NamedTuple

from companion.games.core import WILD
from companion.games.skipbo.table import HAND_SIZE
from companion.tracking.looks import Value, is_face


class Run(NamedTuple):
    """The tops of a building pile before and after."""

    before: Value | None
    after: Value | None

    def size(self, full: int) -> int:
        """At least: a wild hides the height."""
        low, high = (top if isinstance(top, int) else 0 for top in self)
        return 1 if WILD in self else (high - low) % full

    def above(self, card: Value | None, full: int) -> int | None:
        """How many of its cards lie on this one, if that may be among them."""
        low, high = (top if isinstance(top, int) else 0 for top in self)
        if not isinstance(card, int):
            return self.size(full) - 1
        if self.after == WILD:
            return 1 if self.before == WILD or 0 < card - low <= HAND_SIZE else None
        above = (high - card) % full
        return above if above < (HAND_SIZE if self.before == WILD else self.size(full)) else None


class Built(NamedTuple):
    runs: tuple[Run, ...]
    given: tuple[Value | None, ...]  # the cards that went from the other players' piles meanwhile

    def holds(self, card: Value | None, full: int) -> bool:
        return any(run.above(card, full) is not None for run in self.runs)

    def after(self, top: Value | None, full: int) -> int:
        """The cards that may have lain under this top of a stock, since they were built after it."""
        spare = sum(run.size(full) for run in self.runs) - sum(self.holds(card, full) for card in self.given)
        below = (run.size(full) - above for run in self.runs if (above := run.above(top, full)) is not None)
        return max(0, spare - min(below, default=spare) * is_face(top))
