"""A set has gone: was it swept away with its trick, or taken back into the hand?"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from companion.referee.breakers.lays import HEAP_WIDTHS, Lay

SWEEP_SECONDS = 3.0  # between one set of a trick going and the next
# Costs against a take-back:
TURNED_OVER = 6.0  # face-down tiles were put down as it went
TO_THE_HEAP = 4.0  # the hand went on to where swept tiles lie
WITH_OTHERS = 4.0
OTHER_HAND = 2.5
FOLLOWED = 4.0  # the next set was laid first
SECOND_THOUGHTS = ((5.5, 2.5), (9.0, 5.0), (math.inf, 7.0))  # for a legal set, by the seconds for which it lay
# Costs against a sweep:
OTHERS_STAYED = 4.0
NO_SIGNS = 6.0  # at most, where the table's other sweeps showed some


class Leaving(NamedTuple):
    t: float
    swept: float  # the cost of each explanation
    taken_back: float
    second_thoughts: float  # on top of that, if the set was legal


def unseen_leaving(lay: Lay, went: float, last_seen: float, lays: Sequence[Lay], t: float) -> Leaving:
    """It went behind a blocked lens."""
    stayed = _answered_set_stayed(lay, went, lays, t)
    rarity = _second_thoughts(last_seen - lay.landed) if stayed else SECOND_THOUGHTS[1][1]
    return Leaving(round(went, 2), OTHERS_STAYED * stayed, 1.0, rarity)


def leaving_of(lay: Lay, went: float, lays: Sequence[Lay], by_another: bool, followed: bool, t: float) -> Leaving:
    others = [other for other in lays if other is not lay and other.handled]
    heaps = [other.dropped_at for other in others if other.dropped_at and (other.heaped or _with_others(other, lays))]

    def to_the_heap(one: Lay) -> bool:
        at = one.dropped_at
        return one.dropped_on_heap or (at is not None and any(abs(at - heap) < HEAP_WIDTHS for heap in heaps))

    signs = TURNED_OVER * lay.heaped + TO_THE_HEAP * to_the_heap(lay) + WITH_OTHERS * _with_others(lay, lays)
    swept = 0.0 if signs else _without_signs([other.heaped or to_the_heap(other) for other in others if other.removed])
    plainly_swept = _with_others(lay, lays) or any(tile.turned_over for tile in lay.tiles)
    if not plainly_swept and _answered_set_stayed(lay, went, lays, t):
        swept += OTHERS_STAYED
    taken_back = signs + OTHER_HAND * by_another + FOLLOWED * followed
    return Leaving(round(went, 2), round(swept), taken_back, _second_thoughts(went - lay.landed))


def _answered_set_stayed(lay: Lay, went: float, lays: Sequence[Lay], t: float) -> bool:
    earlier = [other for other in lays if other.handled and other.landed < lay.landed]
    answered = [other for other in earlier if other.touch and not other.carried][-1:]
    return any((other.removed or t) > went + SWEEP_SECONDS for other in answered)


def _second_thoughts(lain: float) -> float:
    return next(cost for seconds, cost in SECOND_THOUGHTS if lain < seconds)


def _without_signs(shown: Sequence[bool]) -> float:
    """Nothing at a table whose heap is out of sight, and more with each sweep that was plain to see."""
    return min(NO_SIGNS, 2.0 * math.log(1 + (sum(shown) + 0.1) / (0.25 + 0.25 * shown.count(False))))


def _with_others(lay: Lay, lays: Sequence[Lay]) -> bool:
    """Whether it went with other sets, but for when its hand left with it alone and another came for them."""
    if lay.removed is None:
        return False
    others = [
        o for o in lays if o is not lay and o.handled and o.removed and abs(o.removed - lay.removed) < SWEEP_SECONDS
    ]
    if lay.taken_at and not (lay.heaped or lay.dropped_at):
        gone = lay.taken_at.reach.went
        others = [o for o in others if not (o.taken_at and o.taken_at.reach.came > gone and (o.heaped or o.dropped_at))]
    return bool(others)
