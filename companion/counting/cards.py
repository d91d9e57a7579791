"""Finds a loser's stock among what has been laid out: spread in rows, dealt onto heaps, or laid card beside card."""

import math
from collections.abc import Iterator, Sequence

from companion.counting import heaps
from companion.counting.layout import LONGEST_HEAP, SHORTEST_ROW, Heap, Layout, Spread
from companion.counting.odds import LONE, MAYBE_ONE_FEWER, PLAIN, Part, added, best_of

# Probabilities.
A_HAND = 0.0015  # of seeing a row that is short enough to be a hand, where nobody counts
BESIDE_IF_NEAR, BESIDE_IF_LARGEST, BESIDE, BESIDE_IF_FEW = 0.02, 0.1, 0.5, 0.98  # where there are several parts
HAND, FEW = 5, 2  # cards
# In card widths.
NEAR = 2.5
ARRIVES, LEAVES = 1.0, 1.5  # from a heap to the fingertips
# In seconds.
LAIN_SECONDS = 2.0  # one card that is gone sooner was only put down on the way
USUAL_PACE = 1.0


def parts_of(layout: Layout, seat: int) -> list[Part]:
    """Nothing counts while the stock lies where it lay, nor what was put down before it was touched."""
    stock, found = layout.stocks.get(seat), []
    if any(_is_winners_stock(layout, heap) for heap in layout.heaps):
        return []
    taken = stock is None or stock in layout.gone
    since = min(when.get(stock, math.inf) for when in (layout.gone, layout.pushed)) if stock else -math.inf
    piled = [heap for heap in layout.heaps_of(seat) if heap.landings[-1].t >= since and not _is_turned_up(heap)]
    for spread in layout.spreads_of(seat):
        on = [heap for heap in layout.heaps if spread.holds(heap.at) and heap.landings[-1].t >= since]
        in_place = stock in layout.pushed and spread.holds(layout.old[stock]) and spread.length > SHORTEST_ROW
        if (on or in_place) and (part := _as_row(layout, spread, on, seat)):
            found.append(part)
            piled, taken = [heap for heap in piled if heap not in on], taken or in_place
    for heap in (heap for heap in piled if len(heap.landings) > 1 and _is_dealt(layout, heap, seat)):
        first, *later = heap.landings
        a_discard = len(later) > 1 and first.t < min(since, later[0].t - 2 * LAIN_SECONDS)  # moved there earlier
        visits = [t for t in _visits(layout, heap, seat) if t > since or not a_discard]
        odds, last = heaps.heap_odds(heap.landings[a_discard:], visits), heap.landings[-1]
        found.append(Part(odds, PLAIN, last.t, [heap.at], heaps.pace_of(heap.landings)))
    return [part._replace(beside=_beside(part, found)) for part in found] if taken else []


def _is_winners_stock(layout: Layout, heap: Heap) -> bool:
    """The gathering may be missed, but only at a deal does the winner get a heap of backs."""
    backs = sum(landing.value == "back" for landing in heap.landings)
    return backs > HAND and layout.loser_at(heap.at) is None and _is_dealt(layout, heap, None)


def _is_turned_up(heap: Heap) -> bool:
    """As a new stock is. A back is too easily read as a wild."""
    *below, top = (landing.value for landing in heap.landings)
    return set(below) == {"back"} and isinstance(top, int)


def _beside(part: Part, parts: Sequence[Part]) -> float:
    others, cards = [other for other in parts if other is not part], best_of(part.odds)
    if not others or min(map(part.distance, others)) < NEAR:
        return BESIDE_IF_NEAR * bool(others)
    if all(best_of(other.odds) < cards for other in others):
        return BESIDE_IF_LARGEST
    return BESIDE if cards > FEW else BESIDE_IF_FEW


def _as_row(layout: Layout, spread: Spread, on: Sequence[Heap], seat: int) -> Part | None:
    """None if it is a heap, which shows fewer cards than have landed on it."""
    odds, landed = spread.odds(), max((len(heap.landings) for heap in on), default=0)
    if landed > (best_of(odds) if spread.length > SHORTEST_ROW else 1) + (spread.length >= LONGEST_HEAP):
        return None
    odds = added(odds, *(MAYBE_ONE_FEWER for pile in layout.old_in(spread) if pile is not layout.stocks.get(seat)))
    if spread.length > SHORTEST_ROW:
        return Part(odds, PLAIN if best_of(odds) > HAND else A_HAND, spread.changed, spread.points)
    top = layout.shown.get(layout.stocks[seat]) if seat in layout.stocks else None
    moved_here = (heap for heap in on if heap.on_bare_table or heap.landings[0].value == top)  # as the discards went
    for lone in (heap for heap in moved_here if heap.gone - heap.begun > LAIN_SECONDS):
        under = heaps.unseen_first(lone.landings[0], list(_visits(layout, lone, seat)), USUAL_PACE)
        return Part(added(odds, under), LONE, spread.changed, [lone.at])
    return None


def _is_dealt(layout: Layout, heap: Heap, seat: int | None) -> bool:
    """A heap that grows as other piles go is those piles being gathered: anybody's, if it is no loser's."""
    went = (pile for pile, t in layout.gone.items() if heap.begun < t < heap.landings[-1].t)
    sources = (pile for pile in went if seat is None or pile is not layout.stocks.get(seat))
    gathered = sum(seat is None or layout.loser_at(layout.old[pile]) in (None, seat) for pile in sources)
    return 2 * gathered < len(heap.landings) - 1


def _visits(layout: Layout, heap: Heap, seat: int) -> Iterator[float]:
    """When a hand came to this place, since it and the stock's were cleared."""
    stock = layout.stocks.get(seat)
    cleared = (t for pile, t in layout.gone.items() if pile is stock or abs(layout.old[pile] - heap.at) < LEAVES)
    since, there = max((t for t in cleared if t < heap.begun), default=-math.inf), False
    for look in layout.trail:
        nearest = min((abs(complex(*tip) - heap.at) for tip in look.hands), default=math.inf)
        if nearest < ARRIVES and not there and look.t > since:
            yield look.t
        there = nearest < (LEAVES if there else ARRIVES)
