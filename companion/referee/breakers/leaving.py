"""A set has gone: was it moved, mended, swept away with its trick, or taken back into the hand?"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from companion.games.breakers.sets import Switches
from companion.referee.breakers.costs import costs
from companion.referee.breakers.landing import HANDLED_WIDTHS
from companion.referee.breakers.lay import (
    HAND_WIDTHS,
    HEAP_SECONDS,
    HEAP_WIDTHS,
    MENDED_SECONDS,
    ONE_TOUCH_SECONDS,
    Lay,
    form_a_set,
    is_row,
)
from companion.referee.breakers.tiles import BRUSH_SECONDS, READ_SECONDS, Tile, Tiles

CARRY_SECONDS = 4.0  # from picking tiles up to putting them down elsewhere
THOUGHT_SECONDS = (5.5, 9.0)  # for which a legal set lay before it was taken back
SWEEP_SECONDS = 3.0  # between one set of a trick going and the next


class Leaving(NamedTuple):
    t: float
    swept: float  # the cost of each explanation
    taken_back: float
    second_thoughts: float  # on top of that, if the set was legal


def review(lay: Lay, lays: Sequence[Lay], table: Tiles, t: float) -> list[Tile]:
    """Notes whether it has gone, and how. Gives up the tiles that belong to a new set in its place."""
    gone, lying = sorted(tile.gone for tile in lay.tiles if tile.gone is not None), lay.lying
    if not gone:
        lay.removed = None
        return []
    went = gone[len(gone) // 2]
    if t - went < HEAP_SECONDS + 1:
        _follow_the_taker(lay, went, table)
    fresh = [tile for tile in lying if tile.landed > gone[0] - ONE_TOUCH_SECONDS]
    covered = any(tile.pile in table.piles.covered for tile in lying)
    settled = (fresh or t - max(gone[-1], table.clear_since) > MENDED_SECONDS) and not covered
    done_with = _is_done_with(lay, lays, gone[0], went)
    if fresh and done_with:
        lay.tiles = [tile for tile in lay.tiles if tile not in fresh]
        return fresh
    if lying and settled and not done_with:
        lay.tiles, lay.removed = lying, None  # the player mended their set
    elif not lying or (settled and len(gone) >= len(lying)):
        lay.removed = went
    return []


def _is_done_with(lay: Lay, lays: Sequence[Lay], first_gone: float, went: float) -> bool:
    """Whether it was being swept, or had been answered: nobody mends a set then."""
    others = [other for other in lays if other is not lay and other.handled]
    laid = min(tile.landed for tile in lay.tiles if tile.gone is not None)
    with_others = any(other.removed and abs(other.removed - went) < MENDED_SECONDS for other in others)
    carried_off = lay.dropped_at is not None and went - laid > MENDED_SECONDS  # sooner, the hand was still laying it
    return lay.heaped or carried_off or with_others or any(laid < o.landed < first_gone for o in others)


def _follow_the_taker(lay: Lay, went: float, table: Tiles) -> None:
    lay.taken_at = took = table.hands.stop_at(lay.spots, went)

    def by_the_same_hand(when: float) -> bool:
        stayed = when - READ_SECONDS < took.hand.went if took else table.hands.stayed(went, when - READ_SECONDS)
        return -ONE_TOUCH_SECONDS < when - went < HEAP_SECONDS and stayed

    lay.heaped |= any(tile.turned_over for tile in lay.tiles) or any(map(by_the_same_hand, table.back_moves))
    if took:
        # A quick sweep blurs, so its hand may be lost for a frame.
        stops = table.hands.stops_between(went, went + MENDED_SECONDS)
        onward = (s for s in stops if s.hand is took.hand or 0 < s.hand.came - took.hand.went < BRUSH_SECONDS)
        lay.dropped_at = next((stop.at for stop in onward if abs(stop.at - lay.at) > HANDLED_WIDTHS), None)
    lay.dropped_on_heap |= lay.dropped_at is not None and is_by_backs(lay.dropped_at, table)


def is_by_backs(spot: complex, table: Tiles) -> bool:
    return any(abs(spot - back) < HEAP_WIDTHS for back in table.backs())


def review_carrying(lay: Lay, lays: Sequence[Lay], table: Tiles, rules: Switches) -> None:
    """Tiles that a hand picked up and put down again without leaving the picture are no new play."""
    sources = [other for other in lays if other is not lay and _was_in_hand(other, lay.landed, table)]
    slid = [other for other in sources if other.shapes == lay.shapes]
    on_a_heap = any(other is not lay and _is_heap_under(other, lay) for other in lays)
    # Part of what was picked up could also be a new lead, if it lies as a set where the trick lay.
    a_lead = form_a_set(lay.tiles, rules) and any(abs(lay.at - other.at) < HAND_WIDTHS for other in sources)
    a_part = lay.shapes <= sum((other.shapes for other in sources), Counter()) and not a_lead
    lay.is_copy = not lay.unwatched and any((slid, on_a_heap, a_part))
    for other in sources if lay.is_copy else ():
        other.carried |= other in slid and lay.touch > 0  # else it shows in a hand
        other.dropped_on_heap |= not slid


def _is_heap_under(heap: Lay, lay: Lay) -> bool:
    """Some tables leave swept tiles face up."""
    near = (abs(tile.at - spot) < HEAP_WIDTHS for tile in heap.lying for spot in lay.spots)
    return heap.is_copy and not is_row(heap.tiles) and any(near)


def _was_in_hand(lay: Lay, t: float, table: Tiles) -> bool:
    if lay.removed is None or lay.heaped or not lay.touch or lay.removed < table.clear_since + MENDED_SECONDS:
        return False
    soon = -ONE_TOUCH_SECONDS < t - lay.removed < CARRY_SECONDS
    return soon and table.hands.stayed(lay.removed, t - ONE_TOUCH_SECONDS)


def unseen(lay: Lay, went: float, last_seen: float, lays: Sequence[Lay], t: float) -> Leaving:
    """It went behind a blocked lens."""
    stayed = _answered_set_stayed(lay, went, lays, t)
    rarity = _second_thoughts(last_seen - lay.landed) if stayed else costs.LATER_THOUGHTS
    return Leaving(round(went, 2), costs.OTHERS_STAYED * stayed, costs.WENT_UNSEEN, rarity)


def watched(lay: Lay, went: float, lays: Sequence[Lay], by_another: bool, followed: bool, t: float) -> Leaving:
    others = [other for other in lays if other is not lay and other.handled]
    heaps = [other.dropped_at for other in others if other.dropped_at and (other.heaped or _with_others(other, lays))]

    def to_the_heap(one: Lay) -> bool:
        at = one.dropped_at
        return one.dropped_on_heap or (at is not None and any(abs(at - heap) < HEAP_WIDTHS for heap in heaps))

    together = _with_others(lay, lays)
    signs = costs.TURNED_OVER * lay.heaped + costs.TO_THE_HEAP * to_the_heap(lay) + costs.WITH_OTHERS * together
    earlier = (other for other in others if (other.removed or went) < went)  # a new heap may be found only later
    swept = 0.0 if signs else _without_signs([other.heaped or to_the_heap(other) for other in earlier])
    if not (together or any(tile.turned_over for tile in lay.tiles)) and _answered_set_stayed(lay, went, lays, t):
        swept += costs.OTHERS_STAYED
    taken_back = signs + costs.OTHER_HAND * by_another + costs.FOLLOWED * followed
    return Leaving(round(went, 2), swept, taken_back, _second_thoughts(went - lay.landed))


def _answered_set_stayed(lay: Lay, went: float, lays: Sequence[Lay], t: float) -> bool:
    answered = [other for other in lays if other.touch and not other.carried and other.landed < lay.landed][-1:]
    return any((other.removed or t) > went + SWEEP_SECONDS for other in answered)


def _second_thoughts(lain: float) -> float:
    quick, slow = THOUGHT_SECONDS
    return costs.SECOND_THOUGHTS if lain < quick else costs.LATER_THOUGHTS if lain < slow else costs.LATE_THOUGHTS


def _without_signs(shown: Sequence[bool]) -> float:
    """Nothing at a table whose heap is out of sight, and more with each sweep that was plain to see."""
    return costs.NO_SIGNS * min(3.0, math.log(1 + (sum(shown) + 0.1) / (0.25 + 0.25 * shown.count(False))))


def _with_others(lay: Lay, lays: Sequence[Lay]) -> bool:
    """Whether it went with other sets, but for when its hand left with it alone and another came for them."""
    went = lay.removed or math.inf
    others = [o for o in lays if o is not lay and o.handled and o.removed and abs(o.removed - went) < SWEEP_SECONDS]
    if lay.taken_at and not (lay.heaped or lay.dropped_at):
        gone = lay.taken_at.hand.went
        others = [o for o in others if not (o.taken_at and o.taken_at.hand.came > gone and (o.heaped or o.dropped_at))]
    return bool(others)
