"""Finds a loser's tiles among what has been laid out. Each is seen twice: in its row, and by itself."""

import math
from collections.abc import Sequence
from statistics import median

from companion.counting.layout import Heap, Layout, Spread
from companion.counting.odds import LONE, LONE_TILE, MAYBE_ONE_FEWER, PLAIN, Odds, Part, added, best_of, shares
from companion.tracking.looks import is_face

# Probabilities.
FACE_DOWN = 0.5  # of seeing tiles that are all face down where nobody counts, once the last trick has gone
MISTAKEN = 0.003  # that a tile is sighted where there is none, or that there is one more with no room for it
BESIDE, BESIDE_IF_APART = 0.002, 0.9  # where there are several parts; the latter for one tile, or blank ones
UNMEASURED = {1: 0.95, 2: 0.05}  # a tile that is in no row may have a neighbour that was not sighted
BEYOND = {0: 0.985, 1: 0.006, 2: 0.004, 3: 0.003, 4: 0.002}  # blank tiles past a row's end, the colour of the table
GAPS = 0.05  # that a row's length says nothing
# In tile widths.
LENGTH_ERROR = 0.4
ROOM = 0.75  # a row that runs this far from every sighted tile has room for another
NEAR = 3.5
GLIMPSE_SECONDS = 1.0


def parts_of(layout: Layout, seat: int) -> list[Part]:
    spreads, found = layout.spreads_of(seat), []
    in_rows = [heap for heap in layout.heaps if any(spread.holds(heap.at) for spread in spreads)]
    loose = tiles = _at_once([*dict.fromkeys([*layout.heaps_of(seat), *in_rows])])
    for spread in spreads:
        on, old = [tile for tile in tiles if spread.holds(tile.at)], [layout.old[p] for p in layout.old_in(spread)]
        loose = [tile for tile in loose if tile not in on]
        if len(on) > len(old):  # fewer are a set that was brushed
            odds = added(_of_row(spread, [*(tile.at for tile in on), *old]), *[MAYBE_ONE_FEWER] * len(old))
            found.append(Part(odds, _stray(on, best_of(odds), layout.swept), spread.changed, spread.points))
    found += [Part(UNMEASURED, _stray([tile], 1, layout.swept), tile.begun, [tile.at]) for tile in loose]
    if layout.t > layout.gathered and all(part.stray == FACE_DOWN for part in found):
        return []
    return [part._replace(beside=_beside(part, found)) for part in found]


def _beside(part: Part, parts: Sequence[Part]) -> float:
    plainer = [other for other in parts if other.stray < part.stray]
    return BESIDE_IF_APART if plainer and min(map(part.distance, plainer)) > NEAR else BESIDE * (len(parts) > 1)


def _stray(tiles: Sequence[Heap], count: int, swept: bool) -> float:
    landings = [landing for tile in tiles for landing in tile.landings]
    if not any(is_face(landing.value) for landing in landings):
        laid = any(landing.touch for landing in landings)  # one back that no hand put down may be the cloth
        return FACE_DOWN if swept or (count == 1 and not laid) else LONE if count > 1 else LONE_TILE
    return PLAIN if count > 1 else LONE_TILE


def _at_once(tiles: Sequence[Heap]) -> list[Heap]:
    """The most that lay there together, so that none counts twice for being moved, or not at all for being gathered."""
    tiles = [tile for tile in tiles if tile.gone - tile.begun > GLIMPSE_SECONDS]
    taken = min((tile.gone for tile in tiles if is_face(tile.landings[0].value)), default=math.inf)
    tiles = [tile for tile in tiles if tile.begun < taken or is_face(tile.landings[0].value)]  # or else it is the pool
    most: list[Heap] = []
    for t in sorted({tile.begun for tile in tiles}):
        if 2 * sum(tile.gone <= t for tile in most) > len(most) > 1:
            break  # whatever comes now is being gathered or shuffled
        most = max(most, [tile for tile in tiles if tile.begun <= t < tile.gone], key=len)
    return most


def _of_row(spread: Spread, sighted: Sequence[complex]) -> Odds:
    has_room = any(all(abs(at - point) > ROOM for at in sighted) for point in spread.points)
    least = sum(all(abs(at - other) > ROOM for other in sighted[:n]) for n, at in enumerate(sighted))
    weights = {n: p * MISTAKEN ** max(least - n, n > len(sighted) and not has_room) for n, p in spread.odds().items()}
    return added(shares({n: w * _by_length(spread, sighted, n) for n, w in weights.items()}), BEYOND)


def _by_length(spread: Spread, sighted: Sequence[complex], count: int) -> float:
    """No seam shows between blank tiles, but they take up as much room as those that were sighted."""
    if not 4 <= len(sighted) < best_of(spread.odds()):  # too few to show it, or none was missed
        return 1.0
    pitch = median(min(abs(at - other) for other in sighted if other is not at) for at in sighted)
    return GAPS + math.exp(-(((spread.length / max(pitch, ROOM) - count) / LENGTH_ERROR) ** 2) / 2)
