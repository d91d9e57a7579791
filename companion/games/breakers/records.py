"""Deals and moves as they are written in JSON."""

from collections.abc import Mapping
from typing import Any

from companion.errors import BadInput
from companion.games import fields
from companion.games.breakers.sets import HIGHEST, Switches
from companion.games.breakers.table import SEATS, SWITCHES, TILES, Move, State, rank
from companion.games.core import WILD, Json

MOVE_KEYS = ("seat", "tiles", "pass")
HAND_SIZES = {2: 20, 3: 20, 4: 16}


def choices(players: int) -> Json:
    return {"stock": None, "teams": None}


def start(setup: Mapping[str, Any]) -> State:
    """The deal, from `players` and optionally `rules`, `away`, and `first` or the tiles `drawn` for the lead."""
    players = fields.whole(fields.required(setup, "players"), "players", SEATS[0], SEATS[-1])
    for key in ("stock", "teams"):
        if setup.get(key):
            raise BadInput(f"Breakers has no {key}.")
    rules = Switches(**fields.switches(setup.get("rules"), SWITCHES))
    away = fields.away(setup.get("away", ()), players)
    return State(rules, _first_lead(setup, players), (HAND_SIZES[players - len(away)],) * players, away=away)


def _first_lead(setup: Mapping[str, Any], players: int) -> int:
    if "first" in setup or "drawn" not in setup:
        return fields.seat(setup.get("first", 0), "first", players)
    drawn = [fields.piece(tile, "drawn", HIGHEST) for tile in fields.listed(setup["drawn"], "drawn", players)]
    ranks = [rank(tile) for tile in drawn]
    if None in drawn or ranks.count(max(ranks)) > 1:
        raise BadInput("No one tile is the highest of those drawn for the lead, so draw again.")
    return ranks.index(max(ranks))


def read_move(written: Mapping[str, Any], state: State) -> Move:
    seat = fields.seat(fields.required(written, "seat"), "seat", state.players)
    if fields.flag(written.get("pass", False), "pass"):
        return Move(seat)
    tiles = fields.listed(fields.required(written, "tiles"), "tiles")
    if len(tiles) > TILES:
        raise BadInput(f"The whole game has only {TILES} tiles.")
    return Move(seat, tuple(fields.piece(tile, "tiles", HIGHEST) for tile in tiles))


def pieces_in(written: Mapping[str, Any]) -> tuple[int, int, int]:
    tiles = written.get("tiles", [])
    return len(tiles), len(tiles), tiles.count(WILD)


def write_move(move: Move) -> Json:
    return {"seat": move.seat, "tiles": list(move.tiles)}
