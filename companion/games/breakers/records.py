"""Deals and moves as they are written in JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import UNSET, UnsetType, field

from companion.errors import BadInput
from companion.games import written
from companion.games.breakers.sets import HIGHEST, Switches
from companion.games.breakers.table import SEATS, SWITCHES, TILES, Move, State, rank
from companion.games.core import WILD, Json, Piece
from companion.shapes import Count, Shape, for_each_seat, given, read, whole

HAND_SIZES = {2: 20, 3: 20, 4: 16}


class WrittenDeal(written.Deal):
    drawn: list[Any] | UnsetType = UNSET  # for the lead


class WrittenMove(Shape, forbid_unknown_fields=False):
    seat: Count
    tiles: list[Any] | UnsetType | None = UNSET  # a pass may have null
    passes: bool = field(default=False, name="pass")


MOVE_KEYS = WrittenMove.__struct_encode_fields__


def choices(players: int) -> Json:
    return {"stock": None, "teams": None}


def start(setup: Mapping[str, Any]) -> State:
    """The deal, from `players` and optionally `rules`, `away`, and `first` or the tiles `drawn` for the lead."""
    deal = read(setup, WrittenDeal, "setup")
    players, rules = (
        whole(deal.players, "players", SEATS[0], SEATS[-1]),
        Switches(**written.switches(deal.rules, SWITCHES)),
    )
    if key := "stock" if deal.stock else "teams" if deal.teams else None:
        raise BadInput(f"Breakers has no {key}.")
    away = written.away(deal.away, players)
    return State(rules, _first_lead(deal, players), (HAND_SIZES[players - len(away)],) * players, away=away)


def _first_lead(deal: WrittenDeal, players: int) -> int:
    if deal.first is not UNSET or isinstance(deal.drawn, UnsetType):
        return written.seat(0 if deal.first is UNSET else deal.first, "first", players)
    drawn = [written.piece(tile, "drawn", HIGHEST) for tile in for_each_seat(deal.drawn, "drawn", players)]
    ranks = [rank(tile) for tile in drawn]
    if None in drawn or ranks.count(max(ranks)) > 1:
        raise BadInput("No one tile is the highest of those drawn for the lead, so draw again.")
    return ranks.index(max(ranks))


def read_move(value: object, state: State) -> Move:
    move = read(value, WrittenMove, "move")
    seat = written.seat(move.seat, "seat", state.players)
    if move.passes:
        return Move(seat)
    tiles = given(UNSET if move.tiles is None else move.tiles, "tiles")
    if len(tiles) > TILES:
        raise BadInput(f"The whole game has only {TILES} tiles.")
    return Move(seat, tuple(written.piece(tile, "tiles", HIGHEST) for tile in tiles))


def pieces_in(written: Mapping[str, Any]) -> tuple[int, int, int]:
    tiles = written.get("tiles", [])
    return len(tiles), len(tiles), tiles.count(WILD)


def shown_in(move: Mapping[str, Any]) -> tuple[Sequence[Piece], bool]:
    return move.get("tiles") or [], len(move.get("tiles") or ()) > 1


def write_move(move: Move) -> Json:
    return {"seat": move.seat, "tiles": list(move.tiles)}
