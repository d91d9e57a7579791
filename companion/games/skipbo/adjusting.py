"""Setting parts of the table outright: a correction, or the camera getting back in step. Piles count from 1."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from msgspec import UNSET, UnsetType, field

from companion.errors import BadInput
from companion.games import written
from companion.games.skipbo.playing import begin_turn, end_turn
from companion.games.skipbo.table import DECK, HIGHEST, MOST_PILES, STOCK, Action, BuildingPile, Move, State, Stock
from companion.language import phrase
from companion.shapes import Count, Shape, given, read, whole


class StockFix(Shape):
    EACH_KEY = "part of a stock"
    seat: Count
    count: Count = UNSET
    top: Any = UNSET


class BuildingPileFix(Shape):
    """A numbered top gives the height, and the other way round."""

    EACH_KEY = "part of a building pile"
    pile: Count
    height: Count = UNSET
    top: Any = UNSET


class DiscardPileFix(Shape):
    EACH_KEY = "part of a discard pile"
    seat: Count
    pile: Count
    cards: list[Any] | UnsetType = UNSET  # bottom first
    top: Any = UNSET  # changes the top card only


class Patch(written.Patch):
    stocks: list[StockFix] = field(default_factory=list)
    builds: list[BuildingPileFix] = field(default_factory=list)
    discards: list[DiscardPileFix] = field(default_factory=list)


def adjust(state: State, value: Mapping[str, Any]) -> State:
    patch, was = read(value, Patch, "patch"), state
    if patch.away is not UNSET:
        state = _with_away(state, written.away(patch.away, state.players))
    if patch.turn is not UNSET:
        state = _give_turn(state, written.seat(patch.turn, "turn", state.players))
    state = reduce(_fix_building_pile, patch.builds, reduce(_fix_stock, patch.stocks, state))
    state = reduce(_fix_discard_pile, patch.discards, state)
    left = patch.counts([stock.left for stock in state.stocks], DECK)
    no_winner = patch.names_no_winner(was.stuck and any(map(was.is_out, range(was.players))))
    if patch.winner is not UNSET and not no_winner:
        side = state.sides[winner := written.seat(patch.winner, "winner", state.players)]
        emptied = side if state.rules.team_needs_both else [winner] * all(left[seat] for seat in side)
        left = [0 if seat in emptied else count for seat, count in enumerate(left)]
    stocks = tuple(Stock(count, old.top if count else None) for count, old in zip(left, state.stocks, strict=True))
    state = state._replace(stocks=stocks, stuck=patch.is_stuck(state.stuck))
    if no_winner:
        return state._replace(winners=(), stuck=True, time_called=False)
    out = {state.sides[seat] for seat in range(state.players) if state.is_out(seat)}
    if len(out) > 1:
        raise BadInput(phrase("Only the winner can have no cards left. Say how many each of the others has."))
    if out:
        return state._replace(winners=out.pop(), stuck=False, time_called=False)
    if patch.calls_time(state.time_called and not state.stuck):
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


def _fix_stock(state: State, fix: StockFix) -> State:
    left, top = state.stocks[seat := written.seat(fix.seat, "seat", state.players)]
    left = left if fix.count is UNSET else whole(fix.count, "count", 0, DECK)
    return state.with_stock(seat, Stock(left, top if fix.top is UNSET else written.piece(fix.top, "top", HIGHEST)))


def _fix_building_pile(state: State, fix: BuildingPileFix) -> State:
    place, top = _pile(fix.pile), None if fix.top is UNSET else written.piece(fix.top, "top", HIGHEST)
    height = top if isinstance(top, int) else state.building_pile(place).height
    height = whole(height if fix.height is UNSET else fix.height, "height", 0, HIGHEST)
    if isinstance(top, int) and top != height:
        raise BadInput(phrase("A building pile that shows {top} cannot be {height} high.", top=top, height=height))
    return state.with_building_pile(place, BuildingPile(height, height if fix.top is UNSET else top))


def _fix_discard_pile(state: State, fix: DiscardPileFix) -> State:
    seat, place = written.seat(fix.seat, "seat", state.players), _pile(fix.pile)
    cards = given(fix.cards, "cards") if fix.top is UNSET else [*state.discard_pile(seat, place)[:-1], fix.top]
    if len(cards) > DECK:
        raise BadInput(phrase("The whole deck has only {deck} cards.", deck=DECK))
    return state.with_discard_pile(seat, place, tuple(written.piece(card, "cards", HIGHEST) for card in cards))


def _pile(number: Count) -> int:
    return whole(number, "pile", 1, MOST_PILES) - 1
