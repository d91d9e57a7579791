"""Which hand laid a set? One that stayed hidden bears the time and the arm of the last hand to brush it."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.referee.breakers.reaches import RESTING_SECONDS, Stop
from companion.referee.breakers.tiles import BRUSH_SECONDS, Tile, Tiles

HIDDEN_SECONDS = 11.0  # for which a set may stay out of sight
FINGERTIP_WIDTHS = 1.6  # from where a hand stopped to the tile that it laid, at most
GRASP_WIDTHS = 2.0  # and to tiles that it picked up
USUAL_WIDTHS = 0.7
SIDE_BY_SIDE_WIDTHS = 1.2  # tiles this near touch, however they are turned
LEAVING_SECONDS = 0.5  # from the end of a stop until the fingers are clear of the place
TWO_TOUCHES_SECONDS = 0.8
# Costs against a stop being the one that laid the set:
UNSEEN_STOP = 3.5  # none of them was
OTHER_BUSINESS = 4.0  # it accounts for a change elsewhere
BRUSHED = 1.5  # another hand touched the set later, though briefly
RESTED = 2.5
CLOSE = 2.0  # a rival this near leaves the hand in doubt


class Landing(NamedTuple):
    stop: Stop | None
    earlier: bool  # than the touch that the tiles bear
    contested: bool


def landing_of(tiles: Sequence[Tile], tracked: Tiles) -> Landing:
    spots = [*(tile.at for tile in tiles), sum(tile.at for tile in tiles) / len(tiles)]
    seen, touches = min(tile.seen for tile in tiles), [tile.last_touched for tile in tiles if tile.touched]
    first = max(tiles, key=lambda tile: tile.touch).last_touched if touches else seen
    brushed = BRUSHED * (0 < max(tile.touch for tile in tiles) < TWO_TOUCHES_SECONDS)
    own: list[tuple[float, Stop]] = []
    earlier: list[tuple[float, Stop]] = []
    for stop in tracked.hands.stops(seen - HIDDEN_SECONDS, max(seen, *touches, first)):
        widths = min(abs(stop.at - spot) for spot in spots)
        if widths > GRASP_WIDTHS:
            continue
        cost = (widths / USUAL_WIDTHS) ** 2 / 2 + RESTED * min(1, (stop.end - stop.start) / RESTING_SECONDS) ** 4
        elsewhere = _has_other_business(stop, widths, tiles, tracked)
        if any(_during(stop, when) for when in touches or [seen]):
            own.append((cost + OTHER_BUSINESS * elsewhere, stop))
        elif stop.end < first and widths < FINGERTIP_WIDTHS and not elsewhere and not _was_bare(stop, tiles, tracked):
            earlier.append((cost + brushed, stop))
    earlier = [(cost, stop) for cost, stop in earlier if all(stop.reach is not other.reach for _, other in own)]
    cost, last = min(own, key=lambda option: option[0], default=(UNSEEN_STOP, None))
    if not earlier:
        return Landing(last, False, cost > OTHER_BUSINESS)
    rival_cost, rival = min(earlier, key=lambda option: option[0])
    if rival_cost < min(cost, UNSEEN_STOP) + 0.5:
        return Landing(rival, True, last is not None and cost - rival_cost < CLOSE)
    return Landing(last, False, rival_cost - cost < CLOSE)


def _during(stop: Stop, when: float) -> bool:
    return stop.start - LEAVING_SECONDS / 2 <= when <= stop.end + LEAVING_SECONDS


def _has_other_business(stop: Stop, widths: float, tiles: Sequence[Tile], tracked: Tiles) -> bool:
    changes = (change for change in tracked.changes if _during(stop, change.t) and change.tile not in tiles)
    apart = (c for c in changes if not c.tile or all(abs(c.at - tile.at) > SIDE_BY_SIDE_WIDTHS for tile in tiles))
    return any(abs(change.at - stop.at) < (widths if change.tile else GRASP_WIDTHS) for change in apart)


def _was_bare(stop: Stop, tiles: Sequence[Tile], tracked: Tiles) -> bool:
    """Whether something else was seen there after this stop, or may have been laid there unseen."""
    if stop.end < (tracked.clear_since or 0) and not any(tile.touch > BRUSH_SECONDS for tile in tiles):
        return True
    return any(tracked.was_sighted(tile.at, USUAL_WIDTHS, stop.end, tile.seen - LEAVING_SECONDS) for tile in tiles)
