"""The table and its moves, for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.games.breakers.sets import either, in_order
from companion.games.breakers.table import Move, State
from companion.games.core import WILD, Foul, Json, Piece, Remedy
from companion.language import tr, translated, trn


def view(state: State) -> Json:
    to_beat = {
        "seat": state.holder,
        "tiles": list(in_order(state.to_beat)),
        "text": translated(either([reading.spoken for reading in state.readings]))
        if state.readings
        else tr("a set that was not seen"),
    }
    return {
        "turn": state.turn,
        "over": state.over,
        "time_called": state.time_called,
        "away": sorted(state.away),
        "left": list(state.left),
        "to_beat": None if state.holder is None else to_beat,
        "passed": sorted(state.passed),
        "tricks": state.tricks,
    }


def describe(move: Move) -> str:
    return tr("laid {tiles}", tiles=_listed(in_order(move.tiles))) if move.tiles else tr("passed")


def remedy(written: Mapping[str, Any], foul: Foul) -> Remedy:
    if laid := len(written["tiles"]):
        todo = trn("Take that tile back", "Take those tiles back", laid)
    else:
        todo = tr("Lay a set") if foul.code == "lead_must_play" else tr("Wait a moment")
    return Remedy(todo, translated(foul.reason))


def describe_patch(patch: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    if laid := patch.get("to_beat"):
        name, tiles = names[int(laid["seat"])], _listed(laid.get("tiles", ()))
        return [tr("the set to beat is {name}'s {tiles}", name=name, tiles=tiles)]
    return [tr("the trick is over")] if "to_beat" in patch else []


def _listed(tiles: Sequence[Piece]) -> str:
    return ", ".join(tr("wild") if tile == WILD else "?" if tile is None else str(tile) for tile in tiles)
