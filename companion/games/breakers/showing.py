"""The table and its moves, for people."""

from companion.games.breakers.sets import in_order
from companion.games.breakers.table import Move, State
from companion.games.core import WILD, Json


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
    names = ("wild" if tile == WILD else "?" if tile is None else str(tile) for tile in in_order(move.tiles))
    return f"laid {', '.join(names)}" if move.tiles else "passed"
