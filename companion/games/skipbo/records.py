"""Deals and moves as they are written in JSON."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from companion.errors import BadInput
from companion.games import fields
from companion.games.core import WILD, Json
from companion.games.skipbo.table import (
    DECK,
    HAND,
    HAND_SIZE,
    HIGHEST,
    NO_PILE,
    PILES,
    SEATS,
    SWITCHES,
    Action,
    Move,
    Pass,
    Penalty,
    Place,
    State,
    Stock,
    Switches,
)
from companion.language import phrase

MOVE_KEYS = ("seat", "from", "card", "to", "reveal", "owner", "onto", "pass", "penalty", "held")
LARGEST_STOCK = 30
CROWDED_STOCK = 20  # for five or six players
SHORT_STOCK = 10
PENALTIES = {
    "overdraw": phrase("Drew too many cards"),
    "out_of_turn": phrase("Played out of turn without noticing"),
    "table_talk": phrase("Discussed strategy with the partner"),
}
PLACE = re.compile(r"(hand|stock)|(discard|build) ?([1-9][0-9]?)")


def choices(players: int) -> Json:
    usual = LARGEST_STOCK if players <= 4 else CROWDED_STOCK
    teams = [[seat, seat + players // 2] for seat in range(players // 2)] if players in (4, 6) else None
    sizes = {"default": usual, "short": SHORT_STOCK, "most": LARGEST_STOCK, "big": _biggest_stock(players)}
    return {"stock": sizes, "teams": teams}


def _biggest_stock(players: int) -> int:
    """Under `big_stocks`: all that the deck leaves when the others have one card each."""
    return DECK - HAND_SIZE * players - (players - 1)


def start(setup: Mapping[str, Any]) -> State:
    """The deal, from `players` and optionally `first`, `stock`, `stock_tops`, `away`, `teams` and `rules`."""
    players = fields.whole(fields.required(setup, "players"), "players", SEATS[0], SEATS[-1])
    tops = fields.listed(setup.get("stock_tops") or [None] * players, "stock_tops", players)
    rules = Switches(**fields.switches(setup.get("rules"), SWITCHES))
    sizes = _stock_sizes(setup.get("stock"), players, _biggest_stock(players) if rules.big_stocks else LARGEST_STOCK)
    away = fields.away(setup.get("away", ()), players)
    dealt = [size for seat, size in enumerate(sizes) if seat not in away]
    if sum(dealt) + HAND_SIZE * len(dealt) > DECK:
        raise BadInput(
            phrase(f"Stocks of {sum(dealt):d} cards in all leave too few of the {DECK:d} for {len(dealt):d} hands.")
        )
    return State(
        rules=rules,
        away=away,
        sides=_sides(setup.get("teams"), players),
        turn=fields.seat(setup.get("first", 0), "first", players),
        stocks=tuple(Stock(n, fields.piece(top, "stock_tops", HIGHEST)) for n, top in zip(sizes, tops, strict=True)),
        builds=(NO_PILE,) * PILES,
        discards=(((),) * PILES,) * players,
    )


def _stock_sizes(stock: object, players: int, most: int) -> list[int]:
    if stock is None:
        stock = choices(players)["stock"]["default"]
    given = fields.listed(stock, "stock", players) if isinstance(stock, list | tuple) else [stock] * players
    return [fields.whole(size, "stock", 1, most) for size in given]


def _sides(teams: object, players: int) -> tuple[tuple[int, ...], ...]:
    if teams is None or teams is False or teams in ([], ()):
        return tuple((seat,) for seat in range(players))
    opposite = choices(players)["teams"]
    if opposite is None:
        raise BadInput(f"Teams need 4 or 6 players, not {players}.")
    if teams is not True:
        given = [fields.listed(team, "teams") for team in fields.listed(teams, "teams")]
        if sorted(sorted(fields.seat(seat, "teams", players) for seat in team) for team in given) != opposite:
            raise BadInput(f'Partners sit opposite each other, so "teams" must be {opposite}.')
    return tuple(tuple(opposite[seat % len(opposite)]) for seat in range(players))


def read_move(written: Mapping[str, Any], state: State) -> Action:
    seat = fields.seat(fields.required(written, "seat"), "seat", state.players)
    if fields.flag(written.get("pass", False), "pass"):
        return Pass(seat)
    if "penalty" in written:
        return _read_penalty(written, seat, state)
    source, target = _place(written, "from"), _place(written, "to")
    if source == target == HAND:
        raise BadInput("A card that stays in the hand is no move.")
    card = fields.piece(fields.required(written, "card"), "card", HIGHEST)
    reveal = fields.piece(written.get("reveal"), "reveal", HIGHEST)
    owner, onto = (
        None if written.get(key) in (None, seat) else fields.seat(written[key], key, state.players)
        for key in ("owner", "onto")
    )
    return Move(seat, source, card, target, reveal, owner, onto)


def _place(written: Mapping[str, Any], key: str) -> Place:
    name = fields.required(written, key)
    place = _place_named(name) if isinstance(name, str) else None
    if place is None:
        raise BadInput(f'"{key}" must be hand, stock, discardN or buildN (N from 1), not {fields.shown(name)}.')
    return place


@lru_cache
def _place_named(name: str) -> Place | None:
    if found := PLACE.fullmatch(name.strip().lower()):
        return Place(found[1]) if found[1] else Place(found[2], int(found[3]) - 1)
    return None


def _read_penalty(written: Mapping[str, Any], seat: int, state: State) -> Penalty:
    kind = str(written["penalty"]).lower()
    fields.only({kind: None}, PENALTIES, "a penalty")
    if not state.rules.penalties:
        raise BadInput("This match is played without penalties.")
    if kind == "table_talk" and len(state.sides[seat]) == 1:
        raise BadInput("Only partners can be penalised for discussing strategy.")
    held = fields.whole(fields.required(written, "held"), "held", HAND_SIZE + 1, DECK) if kind == "overdraw" else 0
    return Penalty(seat, kind, held, fields.piece(written.get("reveal"), "reveal", HIGHEST))


def pieces_in(written: Mapping[str, Any]) -> tuple[int, int, int]:
    built = str(written.get("to")).startswith("build")
    return built, built and written["from"] == "stock", built and written["card"] == WILD


def write_move(move: Action) -> Json:
    if isinstance(move, Pass):
        return {"seat": move.seat, "pass": True}
    if isinstance(move, Penalty):
        written = {"seat": move.seat, "penalty": move.kind}
        extras = {"held": move.held or None, "reveal": move.reveal}
    else:
        written = {"seat": move.seat, "from": str(move.source), "card": move.card, "to": str(move.target)}
        extras = {"reveal": move.reveal, "owner": move.owner, "onto": move.onto}
    return written | {key: value for key, value in extras.items() if value is not None}
