"""The ways to explain a change at a building pile."""

from itertools import product

from msgspec.structs import replace

from companion.games.core import WILD, Piece, spoken
from companion.games.skipbo import HAND
from companion.language import logged
from companion.referee.odds import NEVER
from companion.referee.search import Beam
from companion.referee.skipbo.clues import Clue
from companion.referee.skipbo.costs import costs
from companion.referee.skipbo.hypothesis import UNREAD, Hypothesis, Role, Shown, card_of, target_of
from companion.referee.skipbo.lifts import Ways, as_it_lies, empty_trips, origins, slid, taken_back, unexplained
from companion.referee.skipbo.moves import QUICKEST, in_a_packet, players, runs
from companion.referee.skipbo.zones import CENTRE
from companion.tracking.looks import is_face

MOST_HIDDEN = 4  # cards under a wild; a hand holds five


def at_building_pile(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    top, latest = hyp.top(role), hyp.latest()
    if shown == top or (top == UNREAD and shown in (hyp.height(role), WILD)):
        tidied = hyp.with_leeway(role, 0, (shown == WILD) * (clue.rested + hyp.full * clue.unseen)).plus(clue.idle)
        yield unexplained(tidied, clue, role) if clue.idle and empty_trips(hyp, clue, role) else tidied
    twin = hyp.plus(clue.twin * (shown == top or shown == clue.before))  # even if we took that for a misreading
    yield from unbuilt(twin, clue, role, shown)
    if latest and latest.foul and is_face(shown) and shown != top:  # a wrong card was swapped for another
        for back in taken_back(hyp.plus(costs.SWAPPED if clue.spare > 0.5 else costs.QUICK_HAND), clue, role):
            yield from built(back, clue, beam, role, shown)
    yield from other_height(hyp, clue, beam, role, shown)
    yield from built(twin, clue, beam, role, shown)
    if not is_face(shown):
        yield slid(hyp.unsure_of(role), clue, role).plus(costs.BUILDING_PILE_SLID)


def unbuilt(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> Ways:
    for back in taken_back(hyp, clue, role):
        unseen = back.top(role) == UNREAD and shown in (WILD, back.height(role))
        if unseen or back.top(role) == (shown if is_face(shown) else None):
            yield unexplained(back, clue, role) if empty_trips(hyp, clue, role) else back


def built(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    tops = sorted({card_of(shown)} | (set() if is_face(shown) else _brought(hyp, clue) & {hyp.full, WILD}), key=str)
    for playing, seat in players(hyp, clue, beam) if hyp.cost < beam.limit else ():
        for (hidden, cost), card in product(_hidden_cards(hyp, clue, role, shown), tops):
            if hidden and playing.state.turn != seat and playing.cost + 2 * costs.FOUL + costs.PACKET > beam.limit:
                continue
            more = max(0, round(clue.spare + 0.2) - hidden) + hyp.full * clue.unseen
            for way in runs(playing.plus(cost), clue, beam, seat, role, hidden, card, clue.spare):
                fewer = -hidden - (shown == clue.before)
                yield way.without_leeway(role) if isinstance(shown, int) else way.with_leeway(role, fewer, more)
    if shown not in (hyp.top(role), UNREAD):
        yield from _lost(hyp, clue, beam, role, shown)


def _hidden_cards(hyp: Hypothesis, clue: Clue, role: Role, shown: Shown) -> list[tuple[int, float]]:
    """How many cards may have gone down under the one that shows, each number with its cost."""
    height, spare = hyp.height(role), clue.spare
    if shown in (WILD, UNREAD):  # that says nothing of the height, but the time that the hand stayed does
        counts = range(min(MOST_HIDDEN, hyp.full - 1 - height) + 1)
        return [(n, costs.OFF_THE_TIME * min(2.3, abs(n - spare)) - 0.7 * costs.HIDDEN * min(n, spare)) for n in counts]
    hidden = ((shown if isinstance(shown, int) else hyp.full) - 1 - height) % hyp.full
    too_many = costs.TOO_MANY * max(0.0, hidden - 1 - spare) * (hidden > MOST_HIDDEN)
    if not isinstance(shown, int):  # completed and cleared away in one go
        return [(hidden, costs.CLEARED_AT_ONCE + too_many)]
    clearing = (costs.CLEARED_UNSEEN + costs.QUICK_HAND * (spare < QUICKEST)) * (shown <= height)
    return [(0, 0.0)] + [(hidden, clearing + too_many)] * bool(hidden)


def _brought(hyp: Hypothesis, clue: Clue) -> set[Piece]:
    """The cards in the air, and those on the piles that a hand came here from."""
    tops = (hyp.top(role) for role in origins(hyp, clue) if role.seat != CENTRE)
    return {lift.card for lift in hyp.lifts} | set(map(card_of, tops))


def _lost(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    guess = shown if isinstance(shown, int) else min(hyp.full - 1, hyp.height(role) + 1) if shown == WILD else 0
    needs = spoken(guess % hyp.full + 1)
    note = logged.LOST_BUILDING_PILE(pile=role.place.pile + 1, needs=needs)
    if hyp.top(role) == UNREAD and clue.before not in (hyp.height(role), WILD):  # it was never as we had it
        hyp = hyp.unsure_of(role)
    hyp = unexplained(hyp, clue, role) if empty_trips(hyp, clue, role) else hyp
    for way in as_it_lies(hyp, clue, beam, role, role.patch(height=guess, top=card_of(shown)), note):
        yield way.with_leeway(role, 0, hyp.full) if shown == WILD else way.without_leeway(role)


def other_height(hyp: Hypothesis, clue: Clue, beam: Beam, role: Role, shown: Shown) -> Ways:
    """A number, or the pile's completion, settles a height that a wild had left open."""
    (low, high), height = hyp.leeway.get(role, (0, 0)), hyp.height(role)
    below = shown - 1 if isinstance(shown, int) else height if is_face(shown) else 0
    more = (below - height) % hyp.full
    if more and any(n % hyp.full == more for n in range(low, high + 1)):
        cost = costs.LEEWAY
    elif hyp.top(role) == WILD and 0 < more <= high + MOST_HIDDEN:  # the wild was the top of a packet
        quick_run = hyp.plus(costs.QUICK_HAND + costs.BEYOND_LEEWAY * (more - high - 1) if high or low else NEVER)
        top = next((entry.move for entry in hyp.moves() if target_of(entry.move) == role), None)
        cost = costs.LONGER_PACKET * max(0, more - high - 1)
        cost += costs.PACKET_FROM_A_PILE * bool(not high and top and top.source != HAND)
        cost += costs.CLEARED_UNSEEN * (is_face(shown) and below < height)
        hyp = min(in_a_packet(hyp, clue), quick_run, key=lambda way: way.cost)
        hyp = replace(hyp, packets=hyp.packets | (high == low == 0))
    else:
        return
    hyp = hyp.without_leeway(role).adjusted(role.patch(height=below, top=WILD), clue, cost)
    yield from built(hyp, clue, beam, role, shown) if is_face(shown) else [unexplained(hyp, clue, role)]
