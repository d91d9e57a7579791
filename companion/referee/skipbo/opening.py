"""The first story: from a fresh deal, from a table in mid-round, or from the match after a correction."""

from collections.abc import Sequence
from itertools import combinations

from companion.games import skipbo
from companion.games.core import WILD, Json
from companion.games.skipbo import PILES, STOCK, build, discard
from companion.games.skipbo.table import HIGHEST
from companion.history.events import TABLE
from companion.history.rounds import Round
from companion.language import phrase
from companion.referee.skipbo.story import TURN, Clue, Entry, Role, Story, card_of, source_of, target_of
from companion.referee.skipbo.zones import CENTRE, FAN_WIDTHS, Zones
from companion.referee.spots import Spot

ANY_HEIGHT = (0, HIGHEST)
MOST_HELD = 2  # cards that may show in people's hands at a deal
APART_WIDTHS = 2.5  # stocks are dealt at least this far apart; cards that lie closer are no deal


def dealt_stocks(faces: Sequence[Spot], zones: Zones) -> list[Spot] | None:
    """Each seat's stock, if all that lies face up is one card at every seat."""
    by_zone = sorted(
        ((zone, spot) for spot in faces if (zone := zones.zone_of(spot)) is not None), key=lambda row: row[0]
    )
    if [zone for zone, _ in by_zone] != list(range(len(zones.rows))):
        return None
    stocks = [spot for _, spot in by_zone]
    crowded = any(abs(one.at - other.at) < APART_WIDTHS for one in stocks for other in stocks if one is not other)
    return None if crowded and not zones.given else stocks


def zones_of_deal(faces: Sequence[Spot], backs: Sequence[Spot], players: int) -> Zones | None:
    """The seats that these cards mark as stocks, if any further ones lie beyond the rows, in people's hands."""
    if len(faces) > players + MOST_HELD:
        return None
    choices = (Zones.from_stocks(stocks, backs) for stocks in combinations(faces, players))
    return next((zones for zones in choices if len(faces) == players or _fits_deal(faces, zones)), None)


def unturned_stocks(faces: Sequence[Spot], backs: Sequence[Spot], players: int, given: Zones | None) -> list[Spot]:
    """The face-down piles that complete a deal, if there is no doubt which they are: any other is the draw pile."""
    wanting = players - len(faces)
    if given:
        choices = [[back for back in backs if given.zone_of(back) not in (None, CENTRE)]]
    else:
        choices = [list(some) for some in combinations(backs, wanting)] if len(backs) == wanting + 1 else []

    def completes(some: list[Spot]) -> bool:
        rest = [back for back in backs if back not in some]
        zones = given or Zones.from_stocks([*faces, *some], rest)
        drawn_from = given or all(abs(back.at - zones.middle) < _nearest(zones, back) for back in rest)
        return bool(drawn_from and dealt_stocks([*faces, *some], zones))

    fitting = [some for some in choices if len(some) == wanting and completes(some)]
    return fitting[0] if len(fitting) == 1 else []


def _nearest(zones: Zones, spot: Spot) -> float:
    return min(abs(spot.at - row.anchor) for row in zones.rows)


def _fits_deal(faces: Sequence[Spot], zones: Zones) -> bool:
    anchors = [row.anchor for row in zones.rows]
    held = [spot for spot in faces if spot.at not in anchors]
    behind = all(any(row.offset(spot.base).real > FAN_WIDTHS for row in zones.rows) for spot in held)
    return behind and dealt_stocks(faces, zones) is not None


def without_held(faces: Sequence[Spot], zones: Zones) -> list[Spot]:
    """A card that shows well behind another at its seat is in that player's hand."""
    zone_of = {spot: zones.zone_of(spot) for spot in faces}

    def held(spot: Spot, zone: int | None) -> bool:
        others = [other for other in faces if zone_of[other] == zone and other is not spot]
        if zone is None or zone == CENTRE or not others:
            return False
        return all(((spot.base - other.base) / zones.rows[zone].outward).real > FAN_WIDTHS for other in others)

    return [spot for spot, zone in zone_of.items() if not held(spot, zone)]


def set_by_people(round_: Round) -> set[Role]:
    """The piles whose top card is as the players entered it, with no move seen there since."""
    pinned: set[Role] = set()
    for step, before in zip(round_.steps, round_.states, strict=False):
        patch, move = step.patch or {}, step.move and skipbo.read_move(step.move, before)
        piles = {Role(fix["seat"], STOCK) for fix in patch.get("stocks", ()) if "top" in fix}
        piles |= {Role(CENTRE, build(fix["pile"] - 1)) for fix in patch.get("builds", ())}
        piles |= {Role(fix["seat"], discard(fix["pile"] - 1)) for fix in patch.get("discards", ())}
        if isinstance(move, skipbo.Move):
            pinned.discard(source_of(move))
            piles.add(target_of(move))
        pinned = pinned | piles if step.author == TABLE else pinned - piles
    return pinned


def from_deal(story: Story, stocks: Sequence[Spot], clue: Clue, pinned: set[Role]) -> Story:
    story = story._replace(roles={spot.number: Role(seat, STOCK) for seat, spot in enumerate(stocks)})
    seen = {seat: card_of(spot.shown) for seat, spot in enumerate(stocks) if Role(seat, STOCK) not in pinned}
    tops = [{"seat": seat, "top": top} for seat, top in seen.items()]
    known = all(story.state.stocks[seat].top == top for seat, top in seen.items())
    return story if known else story.adjusted({"stocks": tops}, clue)


def from_match(round_: Round) -> tuple[Story, list[tuple[Entry, int]]]:
    """The match's state as a story, with its last move still open to being taken back; and that move's steps."""
    steps, states = round_.steps, round_.states
    start = next((n for n in reversed(range(len(steps))) if steps[n].move), len(steps))
    written: list[tuple[Entry, int]] = []
    for step, before in zip(steps[start:], states[start:], strict=False):
        move = skipbo.read_move(step.move, before) if step.move else dict(step.patch or {})
        if not isinstance(move, skipbo.Move | dict):
            break
        entry = Entry(written[-1][0] if written else None, len(written), before, move, step.t or 0.0, 0)
        written.append((entry, step.id))
    return Story(0.0, round_.state, {}, written[-1][0] if written else None), written


def in_mid_round(story: Story, faces: Sequence[Spot], zones: Zones, clue: Clue, pinned: set[Role]) -> Story:
    """Match the piles in view with those that the state has, and take the rest as they lie, but for `pinned` ones."""
    state = story.state
    patch: Json = {"stocks": [], "discards": [], "builds": []}
    for zone in (CENTRE, *range(state.players)):
        spots = sorted((s for s in faces if zones.zone_of(s) == zone), key=lambda spot: zones.along(zone, spot.base))
        if zone != CENTRE and spots and state.stocks[zone].left:
            top = state.stocks[zone].top
            alike = [spot for spot in spots if spot.shown == top]
            stock = (alike or spots)[-1]  # most people keep it on their right
            spots.remove(stock)
            story = story.placed(stock.number, Role(zone, STOCK))
            if stock.shown != top and Role(zone, STOCK) not in pinned:
                patch["stocks"].append({"seat": zone, "top": stock.shown})
                story = story.doubting(zone) if top else story
            if len(alike) != 1 and spots:
                story = story._replace(guessed=story.guessed | {zone})
        free = [Role(zone, (build if zone == CENTRE else discard)(n)) for n in range(PILES)]
        for spot in sorted(spots, key=lambda spot: all(story.top(role) != spot.shown for role in free))[:PILES]:
            role = min(free, key=lambda role: (story.top(role) != spot.shown, role not in pinned))
            free.remove(role)
            if story.top(role) != spot.shown and role not in pinned:
                story = _lay(story, patch, role, spot)
            story = story.placed(spot.number, role)
        for role in free:
            if story.top(role) and role not in pinned:
                story = _lay(story, patch, role, None)
    if patch["builds"] and not story.last and len({stock.left for stock in state.stocks}) == 1:
        story = story._replace(doubts=frozenset(range(state.players)))  # play has begun, and nobody gave the counts
    changes = {key: fixes for key, fixes in patch.items() if fixes}
    if pinned:
        story = corrected(story, story, faces)
    if not changes:
        return story
    return story._replace(hazy=story.hazy | {TURN}).adjusted(
        changes, clue, note=phrase("I have taken the table as it lies.")
    )


def _lay(story: Story, patch: Json, role: Role, spot: Spot | None) -> Story:
    card, pile = card_of(spot.shown) if spot else None, role.place.pile + 1
    if role.seat != CENTRE:
        patch["discards"].append({"seat": role.seat, "pile": pile, "cards": [None, card] if card else []})
        return story
    patch["builds"].append({"pile": pile, "height": 1 if card == WILD else card or 0, "top": card})
    return story._replace(leeway={**story.leeway, role: ANY_HEIGHT}) if card == WILD else story


def corrected(story: Story, old: Story, spots: Sequence[Spot]) -> Story:
    """Where people's word and the camera's differ, the next change there is taken on trust."""
    story = story._replace(roles=old.roles, guessed=old.guessed, doubts=old.doubts)
    differing = {
        old.roles[s.number] for s in spots if s.number in old.roles and story.top(old.roles[s.number]) != s.shown
    }
    kept = {role: span for role, span in old.leeway.items() if old.state.builds == story.state.builds}
    leeway = kept | {role: ANY_HEIGHT for role in differing if role.seat == CENTRE}
    return story._replace(leeway=leeway, hazy=frozenset(differing | ({TURN} if differing else set())))
