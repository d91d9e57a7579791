"""What a game adds to the referee: something that explains one round's looks."""

from dataclasses import dataclass
from typing import Protocol

from companion.history.match import Match
from companion.referee.announcer import Announcer
from companion.referee.seating import Seating
from companion.sightings import Areas, Look, Point


@dataclass(frozen=True)
class Pile:
    """A piece that the referee counts as in play. Only these are ever shown on a screen."""

    at: Point
    label: str
    stock_of: int | None = None  # the seat, if it is a stock


class Interpreter(Protocol):
    """Follows a match by camera, writing its moves to it. A replay starts with a new one.

    It deals each next round itself, once it has sat out the gathering and seen the new deal.
    Every call comes with the match's lock held.
    """

    def __init__(self, match: Match, seating: Seating, announcer: Announcer) -> None: ...

    def see(self, look: Look) -> None: ...

    def resume(self) -> None:
        """People corrected the match or ended a pause: its state is the truth, so go on from it."""

    def finish(self) -> None:
        """No more looks will come: write down whatever is pending."""

    def trouble(self) -> str | None:
        """If people are playing and it cannot follow them: what to tell them, with what would help."""

    def piles(self) -> list[Pile]: ...

    def areas(self) -> Areas | None:
        """The layout as given, or as found so far."""
