"""Checked reading of the JSON that people and pages write. Each failure is one line that names the field."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from companion.errors import BadInput
from companion.games.core import WILD, Piece, Switch
from companion.language import phrase

QUOTED_CHARACTERS = 40  # enough to recognise a value, short enough for one line
# What the pages call the numbers that people type. Any other is "That number".
TYPED = {
    "left": phrase("The number left"),
    "count": phrase("The number of cards"),
    "held": phrase("The number of cards held"),
    "stock": phrase("The size of a stock"),
    "target": phrase("The number of points"),
    "totals": phrase("A total that is carried over"),
    "points": phrase("The number of points"),
}


def shown(value: object) -> str:
    text = json.dumps(value, default=str, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "..."


def required(written: Mapping[str, Any], key: str) -> Any:
    if key not in written:
        raise BadInput(f'"{key}" is missing.')
    return written[key]


def whole(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():  # spreadsheets and data frames write 4 as 4.0
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise BadInput(
            f'"{name}" must be a whole number from {least} to {most}, not {shown(value)}.',
            f"{TYPED.get(name, phrase('That number'))} must be a whole number from {least:d} to {most:d}.",
        )
    return value


def seat(value: object, name: str, players: int) -> int:
    return whole(value, name, 0, players - 1)


def away(value: object, players: int) -> frozenset[int]:
    seats = frozenset(seat(absent, "away", players) for absent in listed(value, "away"))
    if players - len(seats) < 2:
        raise BadInput(phrase("A round needs two players. End it instead."))
    return seats


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise BadInput(f'"{name}" must be true or false, not {shown(value)}.')
    return value


def listed(value: object, name: str, length: int | None = None) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise BadInput(f'"{name}" must be a list, not {shown(value)}.')
    if length is not None and len(value) != length:
        raise BadInput(f'"{name}" must have {length} entries, one for each seat, not {len(value)}.')
    return value


def mapping(value: object, name: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise BadInput(f'"{name}" must be an object, not {shown(value)}.')
    return value


def only(written: Mapping[str, Any], keys: Collection[str], what: str) -> None:
    for key in written:
        if key not in keys:
            raise BadInput(f"{shown(key)} is not {what}; there are {', '.join(keys)}.")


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


def switches(chosen: object, known: Sequence[Switch]) -> dict[str, Any]:
    """Every switch's value: the chosen one, or its default."""
    given = {} if chosen is None else mapping(chosen, "rules")
    only(given, [switch.name for switch in known], "a switch of this game")
    values: dict[str, Any] = {}
    for name, default, _, least, most, _ in known:
        value = given.get(name, default)
        values[name] = flag(value, name) if isinstance(default, bool) else whole(value, name, least, most)
    return values


def counts(patch: Mapping[str, Any], now: Sequence[int], most: int) -> list[int]:
    """The counts after a patch's `left`, in which null keeps a seat's count."""
    given = listed(patch.get("left", now), "left", len(now))
    return [old if new is None else whole(new, "left", 0, most) for old, new in zip(now, given, strict=True)]
