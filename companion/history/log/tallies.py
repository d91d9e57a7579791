"""A round's result, as it is stored and shown."""

from typing import NamedTuple

from companion.games.core import Json
from companion.language import Stored

ALWAYS_STORED = ("winners", "left", "points", "working", "unsure", "checked", "lowest_wins")


class Tally(NamedTuple):
    winners: list[int]
    left: list[int]
    points: list[int]
    working: Stored
    unsure: bool  # the counts or the winner rest on a guess
    checked: bool  # what the losers had left was counted, or people wrote the points down
    lowest_wins: bool  # which way it was scored
    written: bool  # the points are people's own, and do not come from the counts
    time: bool  # nobody went out, and the fewest left have won
    away: list[int]  # the seats that had left, and score nothing
    to_count: list[int]  # the seats whose counts are only reckoned from the moves
    reckoned: list[int]  # what the moves gave, if a count has outranked it

    @property
    def scored(self) -> bool:
        return bool(self.winners) or any(self.points)

    def stored(self) -> Json:
        return {key: value for key, value in self._asdict().items() if value or key in ALWAYS_STORED}
