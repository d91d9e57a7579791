"""Setting parts of the table outright: a correction, or the camera getting back in step.

A patch has any of these keys. Piles count from 1, as they do in moves.

    turn      the seat to play
    left      every seat's stock count; null keeps one as it is
    stocks    [{"seat": 0, "count": 12, "top": 7}], with either or both of count and top
    builds    [{"pile": 1, "height": 3, "top": "W"}]; a numbered top gives the height, and the other way round
    discards  [{"seat": 0, "pile": 2, "cards": [9, 4]}], bottom first; or "top" to change the top card only
    winner    a seat whose side has gone out
    stuck     true ends the round unscored
    time      true calls time: the side with the fewest cards left wins the round, and a tie shares it
    away      the seats whose players are not at the table: play passes them by, and their stocks do not count
"""

from collections.abc import Mapping
from typing import Any

from companion.errors import BadInput
from companion.games import fields
from companion.games.skipbo.playing import begin_turn, end_turn
from companion.games.skipbo.table import DECK, HIGHEST, MOST_PILES, STOCK, Action, BuildingPile, Move, State, Stock


def adjust(state: State, patch: Mapping[str, Any]) -> State:
    fields.only(patch, ("turn", "left", *PILE_FIXES, "winner", "stuck", "time", "away"), "something to adjust")
    if "away" in patch:
        state = _with_away(state, fields.away(patch["away"], state.players))
    if "turn" in patch:
        state = _give_turn(state, fields.seat(patch["turn"], "turn", state.players))
    for key, fix in PILE_FIXES.items():
        for entry in fields.listed(patch.get(key, ()), key):
            state = fix(state, fields.mapping(entry, key))
    left = fields.counts(patch, [stock.left for stock in state.stocks], DECK)
    if "winner" in patch:
        side = state.sides[fields.seat(patch["winner"], "winner", state.players)]
        if state.rules.team_needs_both or all(left[seat] for seat in side):
            left = [0 if seat in side else count for seat, count in enumerate(left)]
    stocks = tuple(Stock(count, old.top if count else None) for count, old in zip(left, state.stocks, strict=True))
    state = state._replace(stocks=stocks, stuck=fields.flag(patch.get("stuck", state.stuck), "stuck"))
    out = {state.sides[seat] for seat in range(state.players) if state.is_out(seat)}
    if len(out) > 1:
        raise BadInput("Only the winner can have no cards left. Say how many each of the others has.")
    if out:
        return state._replace(winners=out.pop(), stuck=False, time_called=False)
    if fields.flag(patch.get("time", state.time_called and not state.stuck), "time"):
        return state._replace(winners=_nearest_to_out(state), stuck=False, time_called=True)
    return state._replace(winners=(), time_called=False)


def _with_away(state: State, away: frozenset[int]) -> State:
    state = state._replace(away=away, skipped=None if state.skipped in away else state.skipped)
    return end_turn(state) if state.turn in away else state


def _nearest_to_out(state: State) -> tuple[int, ...]:
    counted = sum if state.rules.team_needs_both else min
    to_go = {seat: counted([state.stocks[member].left for member in state.sides[seat]]) for seat in state.in_play}
    return tuple(seat for seat, cards in to_go.items() if cards == min(to_go.values()))


def follows_from(patch: Mapping[str, Any], move: Action) -> bool:
    """A stock's next card is often entered, or seen, a moment after the play."""
    if not (isinstance(move, Move) and move.source == STOCK and patch.keys() == {"stocks"}):
        return False
    return all(fix.keys() == {"seat", "top"} and fix["seat"] == move.giver for fix in patch["stocks"])


def _give_turn(state: State, seat: int) -> State:
    if seat == state.next_seat:
        return end_turn(state)
    return state._replace(skipped=None) if seat == state.turn else begin_turn(state, seat)


def _fix_stock(state: State, fix: Mapping[str, Any]) -> State:
    fields.only(fix, ("seat", "count", "top"), "part of a stock")
    seat = fields.seat(fields.required(fix, "seat"), "seat", state.players)
    left, top = state.stocks[seat]
    left = fields.whole(fix.get("count", left), "count", 0, DECK)
    return state.with_stock(seat, Stock(left, fields.piece(fix.get("top", top), "top", HIGHEST)))


def _fix_building_pile(state: State, fix: Mapping[str, Any]) -> State:
    fields.only(fix, ("pile", "height", "top"), "part of a building pile")
    place, top = _pile(fix), fields.piece(fix.get("top"), "top", HIGHEST)
    height = top if isinstance(top, int) else state.building_pile(place).height
    height = fields.whole(fix.get("height", height), "height", 0, HIGHEST)
    if isinstance(top, int) and top != height:
        raise BadInput(f"A building pile that shows {top} cannot be {height} high.")
    return state.with_building_pile(place, BuildingPile(height, top if "top" in fix else height))


def _fix_discard_pile(state: State, fix: Mapping[str, Any]) -> State:
    fields.only(fix, ("seat", "pile", "cards", "top"), "part of a discard pile")
    seat, place = fields.seat(fields.required(fix, "seat"), "seat", state.players), _pile(fix)
    cards = [*state.discard_pile(seat, place)[:-1], fix["top"]] if "top" in fix else fields.required(fix, "cards")
    if len(fields.listed(cards, "cards")) > DECK:
        raise BadInput(f"The whole deck has only {DECK} cards.")
    return state.with_discard_pile(seat, place, tuple(fields.piece(card, "cards", HIGHEST) for card in cards))


def _pile(fix: Mapping[str, Any]) -> int:
    return fields.whole(fields.required(fix, "pile"), "pile", 1, MOST_PILES) - 1


PILE_FIXES = {"stocks": _fix_stock, "builds": _fix_building_pile, "discards": _fix_discard_pile}
