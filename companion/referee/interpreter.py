"""What a game adds to the referee: something that explains one round's looks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from companion.history.match import Match
from companion.sightings import Areas, Look, Point

Pictures = Callable[[tuple[Point, ...]], dict[str, bytes]]  # "before" and "after" JPEGs of the piles at these places


@dataclass(frozen=True)
class Pile:
    """A piece that the referee counts as in play. Only these are ever shown on a screen."""

    at: Point
    label: str


class Interpreter(Protocol):
    """Follows a match by camera, writing to it. One lives for as long as the camera watches that match.

    It deals each next round itself, once it has sat out the gathering and seen the new deal.
    Every call comes with the match's lock held.
    """

    def __init__(self, match: Match, areas: Areas | None, pictures: Pictures) -> None: ...

    def see(self, look: Look) -> None: ...

    def resume(self) -> None:
        """People corrected the match or ended a pause: its state is the truth, so go on from it."""

    def finish(self) -> None:
        """No more looks will come: write down whatever is pending."""

    def piles(self) -> list[Pile]: ...

    def areas(self) -> Areas | None:
        """The layout as given, or as found so far."""
