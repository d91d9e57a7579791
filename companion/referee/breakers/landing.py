"""Which hand laid a set, and when? One that stayed hidden bears the touch of the last hand to brush it."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.referee.breakers.costs import costs
from companion.referee.breakers.lay import NEXT_TILE_SECONDS, OTHER_ARM_DEGREES, Lay
from companion.referee.breakers.tiles import BRUSH_SECONDS, READ_SECONDS, SIDE_BY_SIDE_WIDTHS, Tile, Tiles
from companion.tracking.geometry import degrees_between, middle_of
from companion.tracking.hands import GRASP_WIDTHS, Stop

HIDDEN_SECONDS = 11.0  # for which a set may stay out of sight
USUAL_WIDTHS, FINGERTIP_WIDTHS = 0.7, 1.6  # from where a hand stopped to the tile that it laid: as a rule, and at most
CONTESTED = 2.0  # the cost within which another hand may as well have laid it
HANDLED_WIDTHS = 3.0
RESTING_SECONDS = 1.0  # putting tiles down takes less


class Landing(NamedTuple):
    stop: Stop | None
    earlier: bool  # than the touch that the tiles bear
    contested: bool


def find_the_hand(lay: Lay, table: Tiles) -> None:
    opened = min(tile.seen for tile in lay.tiles)
    first = [tile for tile in lay.tiles if tile.seen - opened < READ_SECONDS]
    stop, earlier, contested = landing_of(first, table)
    by_touch, by_track = _arm_by_touch(lay), stop.arm if stop else None
    agree = bool(by_touch and by_track and degrees_between(by_touch - lay.at, by_track - lay.at) < OTHER_ARM_DEGREES)
    lay.stop, lay.arm = stop, by_track if by_touch is None or (earlier and not agree) else by_touch
    lay.arm_is_confirmed = agree and not contested
    lay.arm_is_in_doubt = not agree and (contested or (lay.touch > RESTING_SECONDS * lay.touches_taken))
    for tile in first:
        # The same player's earlier stop may be for the first tile of this very set.
        in_one_go = stop and agree and len(first) > 1 and tile.last_touched - stop.end < NEXT_TILE_SECONDS
        tile.landed = stop.end if stop and earlier and not in_one_go else tile.last_touched
    lay.handled |= lay.landed - table.hands.last_near(lay.spots, HANDLED_WIDTHS, lay.landed) < NEXT_TILE_SECONDS


def _arm_by_touch(lay: Lay) -> complex | None:
    """A later hand may have brushed some of the tiles, so the first firm touch tells best."""
    ordered = sorted(lay.tiles, key=lambda tile: (tile.touch < BRUSH_SECONDS, tile.last_touched))
    return next((tile.arm for tile in ordered if tile.arm is not None), None)


def landing_of(tiles: Sequence[Tile], table: Tiles) -> Landing:
    seen, firmest = min(tile.seen for tile in tiles), max(tiles, key=lambda tile: tile.touch)
    touches = [tile.last_touched for tile in tiles if tile.touch] or [seen]
    stops = table.hands.stops_between(seen - HIDDEN_SECONDS, max(seen, *touches))
    own = [stop for stop in stops if _widths(stop, tiles) < GRASP_WIDTHS and any(stop.covers(t) for t in touches)]
    cost, last = _likeliest(own, tiles, table)
    others = [stop for stop in stops if stop.end < min(touches) and all(stop.hand is not one.hand for one in own)]
    rival_cost, rival = _likeliest([stop for stop in others if _could_have_hidden(stop, tiles, table)], tiles, table)
    if rival is None:
        return Landing(last, False, cost > costs.OTHER_BUSINESS)
    rival_cost += costs.BRUSHED * (0 < firmest.touch < RESTING_SECONDS)
    if rival_cost < min(cost, costs.UNSEEN_STOP) + 0.5:
        return Landing(rival, True, last is not None and cost - rival_cost < CONTESTED)
    return Landing(last, False, rival_cost - cost < CONTESTED)


def _likeliest(stops: Sequence[Stop], tiles: Sequence[Tile], table: Tiles) -> tuple[float, Stop | None]:
    def cost(stop: Stop) -> float:
        rested = costs.RESTED * min(1, (stop.end - stop.start) / RESTING_SECONDS) ** 4
        busy = costs.OTHER_BUSINESS * _has_other_business(stop, tiles, table)
        return (_widths(stop, tiles) / USUAL_WIDTHS) ** 2 / 2 + rested + busy

    return min(((cost(stop), stop) for stop in stops), key=lambda one: one[0], default=(costs.UNSEEN_STOP, None))


def _widths(stop: Stop, tiles: Sequence[Tile]) -> float:
    spots = [tile.at for tile in tiles]
    return min(abs(stop.at - spot) for spot in (*spots, middle_of(spots)))


def _has_other_business(stop: Stop, tiles: Sequence[Tile], table: Tiles) -> bool:
    then = (handling for handling in table.handlings if stop.covers(handling.t) and handling.tile not in tiles)
    apart = (h for h in then if not h.tile or all(abs(h.at - tile.at) > SIDE_BY_SIDE_WIDTHS for tile in tiles))
    return any(abs(h.at - stop.at) < (_widths(stop, tiles) if h.tile else GRASP_WIDTHS) for h in apart)


def _could_have_hidden(stop: Stop, tiles: Sequence[Tile], table: Tiles) -> bool:
    """Not if something else was seen there after this stop, or the tiles may have been laid in a blackout since."""
    if _widths(stop, tiles) > FINGERTIP_WIDTHS or _has_other_business(stop, tiles, table):
        return False
    if stop.end < table.clear_since and not any(tile.touch > BRUSH_SECONDS for tile in tiles):
        return False
    return not any(table.was_sighted(tile.at, USUAL_WIDTHS, stop.end, tile.seen - RESTING_SECONDS) for tile in tiles)
