"""Groups tiles into lays, and keeps what is known of each one's coming and going up to date."""

from companion.games.breakers.sets import Switches
from companion.referee.breakers import landing, leaving
from companion.referee.breakers.lay import (
    HAND_WIDTHS,
    HEAP_SECONDS,
    NEXT_TILE_SECONDS,
    ONE_TOUCH_SECONDS,
    SHUFFLED_BACKS,
    Lay,
    form_a_set,
    is_row,
)
from companion.referee.breakers.tiles import READ_SECONDS, SIDE_BY_SIDE_WIDTHS, Tile, Tiles

TOUCHING_WIDTHS = 1.45  # between the middles of neighbours in a row
FETCH_SECONDS = 2.3  # the longest for which a hand is out of the picture, to fetch the next tile of a set


class Lays:
    def __init__(self, table: Tiles, rules: Switches) -> None:
        self.table, self.rules = table, rules
        self.all: list[Lay] = []
        self._number = 0

    def add(self, tile: Tile, t: float) -> None:
        lay, *bridged = [lay for lay in self.all if self._joins(tile, lay)] or [self._start(tile, t)]
        lay.tiles += [] if tile in lay.tiles else [tile]
        lay.handled |= tile.touch > 0
        for other in bridged:
            self._merge(lay, other)
        earlier = lay.beside if lay.beside in self.all else None
        if earlier and form_a_set(earlier.tiles + lay.tiles, self.rules):
            answers = len(lay.tiles) == len(earlier.tiles) or (len(lay.tiles) > 2 and len(set(lay.values)) == 1)
            if not (answers and earlier.is_by_another(tile) and tile.landed > earlier.landed + 2 * ONE_TOUCH_SECONDS):
                self._merge(earlier, lay)  # it was only a slow hand
        self.all.sort(key=lambda lay: min(lay.times))

    def review(self, t: float) -> None:
        for lay in list(self.all):
            if lay in self.all and t - lay.seen < leaving.CARRY_SECONDS:
                self._review_landing(lay)
        self.all = sorted((lay for lay in self.all if lay.tiles), key=lambda lay: min(lay.times))
        for lay in [lay for lay in self.all if lay.lying or t - (lay.removed or t) < HEAP_SECONDS + 1]:
            if fresh := leaving.review(lay, self.all, self.table, t):  # a new set where an old one lay
                self._new(fresh, t)

    def _new(self, tiles: list[Tile], t: float) -> Lay:
        self._number = max(self._number + 1, round(1000 * t))  # so that a replay gives it the same
        self.all.append(Lay(tiles, self._number))
        return self.all[-1]

    def _start(self, tile: Tile, t: float) -> Lay:
        latest = [lay for lay in self.all if lay.lying and lay.handled][-1:]
        alone, lay = not any(lay.lying and not lay.is_copy for lay in self.all), self._new([tile], t)
        lay.among_backs, lay.by_backs = self.table.stirred(t), leaving.is_by_backs(tile.at, self.table)
        lay.alone = alone
        lay.beside = next((other for other in latest if other.touches(tile, SIDE_BY_SIDE_WIDTHS)), None)
        return lay

    def _merge(self, lay: Lay, other: Lay) -> None:
        lay.tiles += other.tiles
        self.all.remove(other)

    def _joins(self, tile: Tile, lay: Lay) -> bool:
        drawn_for_the_lead = lay.among_backs >= SHUFFLED_BACKS and tile.seen - lay.seen > NEXT_TILE_SECONDS
        if drawn_for_the_lead or not lay.touches(tile, HAND_WIDTHS):
            return False
        pause = min(abs(tile.landed - t) for t in [*lay.times, *(t.last_touched for t in lay.lying if t.touch)])
        at_once = pause < ONE_TOUCH_SECONDS
        if not lay.touches(tile, TOUCHING_WIDTHS):  # the tiles between may be under the hand still, or not read yet
            return at_once and not (tile.unwatched or lay.is_copy) and is_row([tile, *lay.tiles])
        fills_a_gap = sum(abs(tile.at - other.at) < TOUCHING_WIDTHS for other in lay.lying) > 1
        if at_once or fills_a_gap or lay.is_copy or tile.seen - lay.seen < ONE_TOUCH_SECONDS / 2:
            return True
        return not lay.is_by_another(tile) and self._is_unfinished(lay, tile, pause)

    def _is_unfinished(self, lay: Lay, tile: Tile, pause: float) -> bool:
        """Whether its player was still at work on it when this tile came, so long after the last."""
        since, until = lay.seen + READ_SECONDS, tile.landed - ONE_TOUCH_SECONDS
        if any(other.handled and since < min(other.times) < until for other in self.all):  # play has gone on
            return form_a_set([*lay.tiles, tile], self.rules) and lay.removed is None
        if not tile.touch or len(lay.lying) < len(lay.tiles) or not form_a_set(lay.tiles, self.rules):
            return True
        before = self.table.hands.stop_at(lay.spots, lay.landed)
        now = self.table.hands.stop_at([tile.at], tile.landed)
        away = now.hand.came - (before.hand.went if before else lay.landed) if now else 0
        return pause < NEXT_TILE_SECONDS and away < FETCH_SECONDS

    def _review_landing(self, lay: Lay) -> None:
        # A pushed tile's old place may be seen bare only after its new one.
        lay.tiles = [tile for tile in lay.tiles if not self.table.merge_if_pushed(tile)]
        if not lay.tiles:
            return
        landing.find_the_hand(lay, self.table)
        leaving.review_carrying(lay, self.all, self.table, self.rules)
        touching = (o for o in self.all if o is not lay and any(o.touches(t, TOUCHING_WIDTHS) for t in lay.lying))
        if half := next((other for other in touching if self._are_halves(other, lay)), None):
            self._merge(half, lay)

    def _are_halves(self, one: Lay, other: Lay) -> bool:
        """Whether two lays that touch are one set, which came into view in parts."""
        pause = min(abs(mine - theirs) for mine in one.times for theirs in other.times)
        if one.stop and other.stop and one.stop.hand is other.stop.hand and pause < NEXT_TILE_SECONDS:
            return True
        by_one_player = pause < NEXT_TILE_SECONDS and not other.is_by_another(one)
        is_set = form_a_set(one.tiles + other.tiles, self.rules)
        return is_set and (by_one_player or not form_a_set(one.tiles, self.rules))
