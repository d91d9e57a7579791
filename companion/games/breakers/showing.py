"""The table and its moves, for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.games.breakers.sets import in_order
from companion.games.breakers.table import Move, State
from companion.games.core import WILD, Json, Piece


def view(state: State) -> Json:
    to_beat = {
        "seat": state.holder,
        "tiles": list(in_order(state.to_beat)),
        "text": " or ".join(map(str, state.readings)) or "a set that was not seen",
    }
    return {
        "turn": state.turn,
        "over": state.over,
        "left": list(state.left),
        "to_beat": None if state.holder is None else to_beat,
        "passed": sorted(state.passed),
        "tricks": state.tricks,
    }


def describe(move: Move) -> str:
    return f"laid {_listed(in_order(move.tiles))}" if move.tiles else "passed"


def describe_patch(patch: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    if laid := patch.get("to_beat"):
        return [f"the set to beat is {names[int(laid['seat'])]}'s {_listed(laid.get('tiles', ()))}"]
    return ["the trick is over"] if "to_beat" in patch else []


def _listed(tiles: Sequence[Piece]) -> str:
    return ", ".join("wild" if tile == WILD else "?" if tile is None else str(tile) for tile in tiles)
