"""Deals and moves as they are written in JSON."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import UNSET, field

from companion.errors import BadInput
from companion.games import written
from companion.games.core import WILD, Json, Piece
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
from companion.shapes import Count, Shape, for_each_seat, given, one_of, read, shown, whole

LARGEST_STOCK = 30
CROWDED_STOCK = 20  # for five or six players
SHORT_STOCK = 10
PENALTIES = {
    "overdraw": phrase("Drew too many cards"),
    "out_of_turn": phrase("Played out of turn without noticing"),
    "table_talk": phrase("Discussed strategy with the partner"),
}
PLACE = re.compile(r"(hand|stock)|(discard|build) ?([1-9][0-9]?)")


class WrittenDeal(written.Deal):
    stock_tops: list[Any] | None = None


class WrittenMove(Shape, forbid_unknown_fields=False):
    seat: Count
    source: Any = field(default=UNSET, name="from")
    card: Any = UNSET
    to: Any = UNSET
    reveal: Any = None
    owner: Count = None
    onto: Count = None
    passes: bool = field(default=False, name="pass")
    penalty: Any = UNSET
    held: Count = UNSET


MOVE_KEYS = WrittenMove.__struct_encode_fields__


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
    deal = read(setup, WrittenDeal, "setup")
    players, rules = (
        whole(deal.players, "players", SEATS[0], SEATS[-1]),
        Switches(**written.switches(deal.rules, SWITCHES)),
    )
    tops = for_each_seat(deal.stock_tops or [None] * players, "stock_tops", players)
    sizes = _stock_sizes(deal.stock, players, _biggest_stock(players) if rules.big_stocks else LARGEST_STOCK)
    away = written.away(deal.away, players)
    dealt = [size for seat, size in enumerate(sizes) if seat not in away]
    if sum(dealt) + HAND_SIZE * len(dealt) > DECK:
        raise BadInput(
            phrase(
                "Stocks of {cards} cards in all leave too few of the {deck} for {hands} hands.",
                cards=sum(dealt),
                deck=DECK,
                hands=len(dealt),
            )
        )
    return State(
        rules=rules,
        away=away,
        sides=_sides(deal.teams, players),
        turn=written.seat(0 if deal.first is UNSET else deal.first, "first", players),
        stocks=tuple(Stock(n, written.piece(top, "stock_tops", HIGHEST)) for n, top in zip(sizes, tops, strict=True)),
        builds=(NO_PILE,) * PILES,
        discards=(((),) * PILES,) * players,
    )


def _stock_sizes(stock: object, players: int, most: int) -> list[int]:
    if stock is None:
        stock = choices(players)["stock"]["default"]
    sizes = for_each_seat(stock, "stock", players) if isinstance(stock, list | tuple) else [stock] * players
    return [whole(size, "stock", 1, most) for size in sizes]


def _sides(teams: bool | list[list[Count]] | None, players: int) -> tuple[tuple[int, ...], ...]:
    if not teams:
        return tuple((seat,) for seat in range(players))
    opposite = choices(players)["teams"]
    if opposite is None:
        raise BadInput(f"Teams need 4 or 6 players, not {players}.")
    if (
        teams is not True
        and sorted(sorted(written.seat(n, "teams", players) for n in team) for team in teams) != opposite
    ):
        raise BadInput(f'Partners sit opposite each other, so "teams" must be {opposite}.')
    return tuple(tuple(opposite[seat % len(opposite)]) for seat in range(players))


def read_move(value: object, state: State) -> Action:
    move = read(value, WrittenMove, "move")
    seat = written.seat(move.seat, "seat", state.players)
    if move.passes:
        return Pass(seat)
    if move.penalty is not UNSET:
        return _read_penalty(move, seat, state)
    source, target = _place(move.source, "from"), _place(move.to, "to")
    if source == target == HAND:
        raise BadInput("A card that stays in the hand is no move.")
    card, reveal = (
        written.piece(given(move.card, "card"), "card", HIGHEST),
        written.piece(move.reveal, "reveal", HIGHEST),
    )
    owner, onto = (
        None if other in (None, seat) else written.seat(other, key, state.players)
        for key, other in (("owner", move.owner), ("onto", move.onto))
    )
    return Move(seat, source, card, target, reveal, owner, onto)


def _place(name: object, key: str) -> Place:
    place = _place_named(name) if isinstance(given(name, key), str) else None
    if place is None:
        raise BadInput(f'"{key}" must be hand, stock, discardN or buildN (N from 1), not {shown(name)}.')
    return place


@lru_cache
def _place_named(name: str) -> Place | None:
    if found := PLACE.fullmatch(name.strip().lower()):
        return Place(found[1]) if found[1] else Place(found[2], int(found[3]) - 1)
    return None


def _read_penalty(move: WrittenMove, seat: int, state: State) -> Penalty:
    kind = one_of(str(move.penalty).lower(), PENALTIES, "a penalty")
    if not state.rules.penalties:
        raise BadInput("This match is played without penalties.")
    if kind == "table_talk" and len(state.sides[seat]) == 1:
        raise BadInput("Only partners can be penalised for discussing strategy.")
    held = whole(given(move.held, "held"), "held", HAND_SIZE + 1, DECK) if kind == "overdraw" else 0
    return Penalty(seat, kind, held, written.piece(move.reveal, "reveal", HIGHEST))


def pieces_in(move: Mapping[str, Any]) -> tuple[int, int, int]:
    built = str(move.get("to")).startswith("build")
    return built, built and move["from"] == "stock", built and move["card"] == WILD


def shown_in(move: Mapping[str, Any]) -> tuple[Sequence[Piece], bool]:
    return [move["card"]] if "card" in move else [], str(move.get("to")).startswith("build")


def write_move(move: Action) -> Json:
    if isinstance(move, Pass):
        return {"seat": move.seat, "pass": True}
    if isinstance(move, Penalty):
        keys = {"seat": move.seat, "penalty": move.kind}
        extras = {"held": move.held or None, "reveal": move.reveal}
    else:
        keys = {"seat": move.seat, "from": str(move.source), "card": move.card, "to": str(move.target)}
        extras = {"reveal": move.reveal, "owner": move.owner, "onto": move.onto}
    return keys | {key: value for key, value in extras.items() if value is not None}
