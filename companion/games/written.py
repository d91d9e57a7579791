"""What both games' deals, moves and patches have in common, as they are written in JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import UNSET, UnsetType

from companion.errors import BadInput
from companion.games.core import WILD, Piece, Switch
from companion.language import phrase
from companion.shapes import Count, Object, Shape, for_each_seat, one_of, read, shown, whole


class Deal(Shape, forbid_unknown_fields=False):  # a record holds its moves too, and whatever else its writer likes
    players: Count
    first: Count = UNSET
    stock: Count = None  # one for all, or a list
    teams: bool | list[list[Count]] | None = None
    rules: Object | None = None
    away: list[Count] = []  # noqa: RUF012  # msgspec copies it


class Patch(Shape):
    EACH_KEY = "something to adjust"
    turn: Count = UNSET  # the seat to play
    left: list[Count] | UnsetType = UNSET  # every seat's count; null keeps one as it is
    winner: Count = UNSET  # a seat that has gone out; null ends the round unscored, whatever the counts say
    stuck: bool | UnsetType = UNSET  # ends the round unscored
    time: bool | UnsetType = UNSET  # calls time: the fewest left win the round, and a tie shares it
    away: list[Count] | UnsetType = UNSET  # play passes these seats by, and what they hold does not count

    def counts(self, now: Sequence[int], most: int) -> list[int]:
        if self.left is UNSET:
            return list(now)
        given = for_each_seat(self.left, "left", len(now))
        return [old if new is None else whole(new, "left", 0, most) for old, new in zip(now, given, strict=True)]

    def is_stuck(self, was: bool) -> bool:
        return was if self.stuck is UNSET else self.stuck

    def names_no_winner(self, had_none: bool) -> bool:
        """`had_none`: the round was ended so before. That holds until it is ended in another way."""
        return self.winner is None or (had_none and self.winner is self.stuck is self.time is UNSET)

    def calls_time(self, was: bool) -> bool:
        return was if self.time is UNSET else self.time


def seat(value: object, name: str, players: int) -> int:
    return whole(value, name, 0, players - 1)


def away(absent: Sequence[Count], players: int) -> frozenset[int]:
    seats = frozenset(seat(one, "away", players) for one in absent)
    if players - len(seats) < 2:
        raise BadInput(phrase("A round needs two players. End it instead."))
    return seats


def piece(value: object, name: str, highest: int) -> Piece:
    if value is None:
        return None
    if isinstance(value, str) and value.strip().upper() in (WILD, "WILD"):
        return WILD
    if isinstance(value, str) and value.strip() in map(str, range(1, highest + 1)):
        return int(value)
    try:
        return whole(value, name, 1, highest)
    except BadInput:
        raise BadInput(f'"{name}" must be 1 to {highest} or "W", not {shown(value)}.') from None


def switches(chosen: Mapping[str, Any] | None, known: Sequence[Switch]) -> dict[str, Any]:
    """Every switch's value: the chosen one, or its default."""
    named = {switch.name: switch for switch in known}
    values: dict[str, Any] = {switch.name: switch.default for switch in known}
    for name, value in (chosen or {}).items():
        _, default, _, least, most, _ = named[one_of(name, named, "a switch of this game")]
        values[name] = read(value, bool, name) if isinstance(default, bool) else whole(value, name, least, most)
    return values
