"""How a round is taken up: from a fresh deal, from a table in mid-round, or from the match after a correction."""

import math
from collections.abc import Sequence
from copy import copy
from itertools import combinations

from msgspec.structs import replace

from companion.games.core import WILD, Json
from companion.games.skipbo import PILES, STOCK, Move, build, discard
from companion.games.skipbo.table import HIGHEST
from companion.language import logged
from companion.referee.interpreter import Position
from companion.referee.search import entries
from companion.referee.seating import Seating
from companion.referee.skipbo import zones
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import TURN, Hypothesis, Role, card_of, source_of, target_of
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.geometry import Mark, middle_of
from companion.tracking.piles import Pile

ANY_HEIGHT = (0, HIGHEST)
MOST_HELD = 2  # cards that may show in people's hands at a deal
APART_WIDTHS = 2.5  # stocks are dealt at least this far apart; cards that lie closer are no deal
TOGETHER_SECONDS = 5.0  # stocks that were never seen face down come into view within this
INMOST_SHARE = 0.4  # of the outermost stock's distance from the middle


def dealt(seating: Seating, faces: Sequence[Pile], backs: Sequence[Pile], players: int) -> list[Pile] | None:
    """The stocks, if the table looks freshly dealt. Some of `backs` may be stocks that are not turned up yet."""
    if len(faces) >= players:
        choices = list(combinations(faces, players)) if len(faces) <= players + MOST_HELD else []
    else:
        wanting = players - len(faces)  # with no table file, the one pile that is left over must be the draw pile
        some = combinations(backs, wanting) if seating.given or len(backs) == wanting + 1 else ()
        choices = [(*faces, *more) for more in some]
    fitting = [stocks for stocks in choices if _is_a_deal(copy(seating), stocks, faces, backs)]
    return list(fitting[0]) if len(fitting) == 1 or (fitting and len(faces) >= players) else None


def _is_a_deal(trial: Seating, stocks: Sequence[Pile], faces: Sequence[Pile], backs: Sequence[Pile]) -> bool:
    """Each seat has one of these, and any other card that lies face up is beyond the rows, in somebody's hand."""
    draw_piles = [back.at for back in backs if back not in stocks]
    if not trial.given:
        zones.seat_round(trial, [pile.mark for pile in stocks], draw_piles)
        crowded = any(abs(one.at - other.at) < APART_WIDTHS for one, other in combinations(stocks, 2))
        central = all(abs(at - trial.middle) < abs(at - stock.at) for at in draw_piles for stock in stocks)
        if crowded or not (central or len(faces) >= len(stocks)):
            return False
    seats = {zones.zone_of(trial, stock.mark, 4.0 if trial.given else math.inf): stock for stock in stocks}

    def is_held(pile: Pile) -> bool:
        zone = zones.zone_of(trial, pile.mark, 4.0 if trial.given else 40.0)
        if zone is None or zone == CENTRE:
            return zone is None
        return ((pile.base - seats[zone].base) / trial.seats[zone].outward).real > zones.FAN_WIDTHS

    return seats.keys() == set(range(len(stocks))) and all(is_held(pile) for pile in faces if pile not in stocks)


def is_plain_deal(stocks: Sequence[Pile]) -> bool:
    """With a stock out of view, the draw pile or the first card played could pass for it."""
    if all(stock.was_face_down and stock.face_up for stock in stocks):
        return True  # neither of those is ever turned up
    middle, first = middle_of([stock.at for stock in stocks]), min(stock.since for stock in stocks)
    distances = [abs(stock.at - middle) for stock in stocks]
    together = all(stock.was_face_down or stock.since - first < TOGETHER_SECONDS for stock in stocks)
    return together and min(distances) > INMOST_SHARE * max(distances)


def seat_at(seating: Seating, stocks: Sequence[Mark], draw_piles: Sequence[complex]) -> None:
    """What play has taught about these very stocks is kept."""
    if seating.given:
        for stock in stocks:
            seating.seats[zones.zone_of(seating, stock) or 0].piles = [stock]
    elif not all(any(abs(stock.at - known.at) < 1 for s in seating.seats for known in s.piles[:1]) for stock in stocks):
        zones.seat_round(seating, stocks, draw_piles)


def set_by_people(position: Position) -> set[Role]:
    """The piles whose top card is as the players entered it, with no move seen there since."""
    pinned: set[Role] = set()
    for entry in [*entries(position.last)][::-1]:
        patch = entry.patch or {}
        piles = {Role(fix["seat"], STOCK) for fix in patch.get("stocks", ()) if "top" in fix}
        piles |= {Role(CENTRE, build(fix["pile"] - 1)) for fix in patch.get("builds", ())}
        piles |= {Role(fix["seat"], discard(fix["pile"] - 1)) for fix in patch.get("discards", ())}
        if isinstance(entry.move, Move):
            pinned.discard(source_of(entry.move))
            piles.add(target_of(entry.move))
        pinned = pinned | piles if entry.depth in position.by_people else pinned - piles
    return pinned


def from_deal(hyp: Hypothesis, stocks: dict[int, Pile], clue: Clue, pinned: set[Role]) -> Hypothesis:
    hyp = replace(hyp, roles={pile.number: Role(seat, STOCK) for seat, pile in stocks.items()})
    seen = {seat: card_of(pile.shown) for seat, pile in stocks.items() if Role(seat, STOCK) not in pinned}
    known = all(hyp.state.stocks[seat].top == top for seat, top in seen.items())
    return hyp if known else hyp.adjusted({"stocks": [{"seat": seat, "top": top} for seat, top in seen.items()]}, clue)


def in_mid_round(hyp: Hypothesis, faces: Sequence[Pile], seating: Seating, clue: Clue, pinned: set[Role]) -> Hypothesis:
    """Match the piles in view with those that the state has, and take the rest as they lie, but for `pinned` ones."""
    for zone in (CENTRE, *range(hyp.state.players)):
        piles = [pile for pile in faces if zones.zone_of(seating, pile.mark) == zone]
        hyp = _with_roles(hyp, zone, sorted(piles, key=lambda pile: zones.along(seating, zone, pile.base)), pinned)
    shown = {role: pile.shown for pile in faces if (role := hyp.roles.get(pile.number))}
    unseen = [Role(CENTRE, build(n)) for n in range(PILES)]
    unseen += [Role(seat, discard(n)) for seat in range(hyp.state.players) for n in range(PILES)]
    patch: Json = {}
    for role, value in (dict.fromkeys(unseen) | shown).items():
        if hyp.top(role) != value and role not in pinned:
            hyp = _laid(hyp, patch, role, card_of(value))
    if "builds" in patch and not hyp.last and len({stock.left for stock in hyp.state.stocks}) == 1:
        hyp = hyp.doubting(costs.COUNT_GUESSED, *range(hyp.state.players))  # play has begun, and nobody gave the counts
    hyp = corrected(hyp, hyp, faces) if pinned else hyp
    return hyp.unsure_of(TURN).adjusted(patch, clue, note=logged.TABLE_AS_IT_LIES()) if patch else hyp


def _with_roles(hyp: Hypothesis, zone: int, piles: list[Pile], pinned: set[Role]) -> Hypothesis:
    if zone != CENTRE and piles and hyp.state.stocks[zone].left:
        alike = [pile for pile in piles if pile.shown == hyp.state.stocks[zone].top]
        piles.remove(stock := (alike or piles)[-1])  # most people keep it on their right
        hyp = hyp.placed(stock.number, Role(zone, STOCK))
        hyp = replace(hyp, guessed=hyp.guessed | {zone}) if len(alike) != 1 and piles else hyp
    free = [Role(zone, (build if zone == CENTRE else discard)(n)) for n in range(PILES)]
    for pile in sorted(piles, key=lambda pile: all(hyp.top(role) != pile.shown for role in free))[:PILES]:
        free.remove(role := min(free, key=lambda role: (hyp.top(role) != pile.shown, role not in pinned)))
        hyp = hyp.placed(pile.number, role)
    return hyp


def _laid(hyp: Hypothesis, patch: Json, role: Role, card: int | str | None) -> Hypothesis:
    """Adds to the patch that this card lies on top."""
    if role.place == STOCK:
        fix = role.patch(top=card)
        hyp = hyp.doubting(costs.COUNT_GUESSED, role.seat) if hyp.state.stocks[role.seat].top else hyp
    elif role.seat == CENTRE:
        fix = role.patch(height=1 if card == WILD else card or 0, top=card)
        hyp = hyp.with_leeway(role, *ANY_HEIGHT) if card == WILD else hyp
    else:
        fix = role.patch(cards=[None, card] if card else [])
    for kind, fixes in fix.items():
        patch[kind] = patch.get(kind, []) + fixes
    return hyp


def corrected(hyp: Hypothesis, old: Hypothesis, piles: Sequence[Pile]) -> Hypothesis:
    """Where people's word and the camera's differ, the next change there is taken on trust."""
    hyp = replace(hyp, roles=old.roles, guessed=old.guessed, doubts=old.doubts)
    differing = {role for pile in piles if (role := old.roles.get(pile.number)) and hyp.top(role) != pile.shown}
    kept = dict(old.leeway) if old.state.builds == hyp.state.builds else {}
    leeway = kept | {role: ANY_HEIGHT for role in differing if role.seat == CENTRE}
    return replace(hyp, leeway=leeway, uncertain=frozenset(differing | ({TURN} if differing else set())))
