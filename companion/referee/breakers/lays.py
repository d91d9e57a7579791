"""Groups tiles into lays: what one player put down as one set, at once or tile by tile."""

import cmath
import math
from collections import Counter
from dataclasses import dataclass
from itertools import count, pairwise

from companion.games.breakers import readings
from companion.games.breakers.sets import Switches, Tiles
from companion.referee.breakers import tiles as tracking
from companion.referee.breakers.landing import SIDE_BY_SIDE_WIDTHS, TWO_TOUCHES_SECONDS, landing_of
from companion.referee.breakers.reaches import Stop, are_other_arms
from companion.referee.breakers.tiles import Tile, in_line

TOUCHING_WIDTHS = 1.45  # between the middles of neighbours in a row
HOLE_WIDTHS = 1.6  # and with room for a tile between them
HAND_WIDTHS = 6.5  # and with a hand lying on the tiles between them
IN_LINE_WIDTHS = 0.6
ONE_TOUCH_SECONDS = 0.7
NEXT_TILE_SECONDS = 3.8  # the longest usual pause within a set that is laid tile by tile
FETCH_SECONDS = 2.3  # and the longest for which the hand is out of the picture then
LATE_SECONDS = 1.7  # by which one tile of a set may be read later than the others
CARRY_SECONDS = 4.0  # from picking tiles up to putting them down elsewhere
HEAP_SECONDS = 5.0  # from picking tiles up to their showing on the heap
HEAP_WIDTHS = 3.0
HANDLED_WIDTHS = 3.0
MENDED_SECONDS = 2.0  # after which the rest of a set is known to have stayed
SHUFFLED_BACKS = 30  # freshly moved face-down tiles: more than any trick
_numbers = count()


@dataclass(eq=False)
class Lay:
    tiles: list[Tile]
    number: int
    among_backs: int  # face-down tiles that had just been moved when it landed
    alone: bool  # no other set lay on the table
    beside: "Lay | None" = None  # the finished set that it was added to
    arm: complex | None = None
    arm_is_a_guess: bool = False  # from the path of the fingertips alone
    arm_is_in_doubt: bool = False  # it may be a second hand's
    arm_is_confirmed: bool = False  # by that of the hand that stopped there
    looked_back: bool = False  # its landing was moved to an earlier time
    stop: Stop | None = None  # of the hand that laid it
    handled: bool = False
    by_backs: bool = False  # it landed next to face-down tiles
    removed: float | None = None
    carried: bool = False  # it lies elsewhere now, still face up
    is_copy: bool = False  # and this is it, in its new place
    heaped: bool = False  # face-down tiles were put down as it went
    taken_at: Stop | None = None  # of the hand that took it
    dropped_at: complex | None = None  # where the hand that took it paused next
    dropped_on_heap: bool = False

    @property
    def values(self) -> Tiles:
        return tuple(tile.value for tile in self.tiles)

    @property
    def at(self) -> complex:
        return sum(tile.at for tile in self.tiles) / len(self.tiles)

    @property
    def times(self) -> list[float]:
        """Of the touches that laid it."""
        return [tile.landed for tile in self.tiles if tile.touched] or [min(tile.landed for tile in self.tiles)]

    @property
    def landed(self) -> float:
        return max(self.times)

    @property
    def touch(self) -> float:
        return max(tile.touch for tile in self.tiles)

    @property
    def in_pieces(self) -> bool:
        return self.landed - min(self.times) > ONE_TOUCH_SECONDS

    @property
    def has_a_hole(self) -> bool:
        end = max((tile.at for tile in self.tiles), key=lambda spot: abs(spot - self.tiles[0].at))
        along = sorted(abs(tile.at - end) for tile in self.tiles)
        return any(far - near > HOLE_WIDTHS for near, far in pairwise(along))

    @property
    def unwatched(self) -> bool:
        return all(tile.unwatched for tile in self.tiles)

    @property
    def seen(self) -> float:
        return max(tile.seen for tile in self.tiles)

    @property
    def found(self) -> bool:
        """It was found lying there, so when it was laid is not known."""
        return self.arm is None and not any(tile.touched and not tile.unwatched for tile in self.tiles)

    @property
    def lying(self) -> list[Tile]:
        return [tile for tile in self.tiles if tile.gone is None]


class Lays:
    def __init__(self, tracked: tracking.Tiles, rules: Switches) -> None:
        self.tracked, self.hands, self.rules = tracked, tracked.hands, rules
        self.all: list[Lay] = []

    def add(self, tile: Tile, t: float) -> None:
        joined = [lay for lay in self.all if self._joins(tile, lay)]
        if not joined:
            latest = [lay for lay in self.all if lay.lying and lay.handled][-1:]
            beside = next((lay for lay in latest if _touches(tile, lay, SIDE_BY_SIDE_WIDTHS)), None)
            alone = not any(lay.lying and not lay.is_copy for lay in self.all)
            self.all.append(Lay([tile], next(_numbers), self.tracked.stirred(t), alone, beside))
            joined = self.all[-1:]
            joined[0].by_backs = self._is_by_backs(tile.at)
        else:
            joined[0].tiles.append(tile)
        lay = joined[0]
        for other in joined[1:]:
            self._merge(lay, other)
        earlier = lay.beside if lay.beside in self.all else None
        if earlier and readings(earlier.values + lay.values, self.rules):
            follows = len(lay.tiles) == len(earlier.tiles) or (len(lay.tiles) > 2 and len(set(lay.values)) == 1)
            if not (
                follows and _other_arm(tile, earlier) and tile.landed > earlier.landed + 2 * ONE_TOUCH_SECONDS
            ):  # it was only a slow hand
                self._merge(earlier, lay)
        self.all.sort(key=lambda lay: min(lay.times))

    def review(self, t: float) -> None:
        """Bring up to date what is known of each lay's coming and going."""
        for lay in list(self.all):
            if lay in self.all and t - lay.seen < CARRY_SECONDS:
                self._review_landing(lay)
        self.all = [lay for lay in self.all if lay.tiles]
        for lay in list(self.all):
            if lay.lying or lay.removed is None or t - lay.removed < HEAP_SECONDS + 1:
                self._review_leaving(lay, t)

    def _merge(self, lay: Lay, other: Lay) -> None:
        lay.tiles += other.tiles
        self.all.remove(other)

    def _joins(self, tile: Tile, lay: Lay) -> bool:
        drawn_for_the_lead = lay.among_backs >= SHUFFLED_BACKS and tile.seen - lay.seen > NEXT_TILE_SECONDS
        if drawn_for_the_lead or not _touches(tile, lay, HAND_WIDTHS):
            return False
        touching = _touches(tile, lay, TOUCHING_WIDTHS)
        times = [*lay.times, *(t.last_touched for t in lay.lying if t.touched)]
        pause = min(abs(tile.landed - t) for t in times)
        if _fills(tile, lay) or (touching and any(abs(tile.seen - t.seen) < tracking.VOTE_SECONDS for t in lay.tiles)):
            return True
        if lay.is_copy or (tile.touched and _other_arm(tile, lay) and pause > ONE_TOUCH_SECONDS):
            return lay.is_copy and touching
        if not touching:  # the tiles between may be under the hand still, or not read yet
            at_once = pause < ONE_TOUCH_SECONDS and not tile.unwatched and _is_row([tile, *lay.tiles])
            return at_once and not self._was_only_brushed(tile, lay)
        if pause < ONE_TOUCH_SECONDS or any(abs(tile.seen - other.seen) < ONE_TOUCH_SECONDS for other in lay.tiles):
            return True
        if any(
            other.handled and lay.seen + LATE_SECONDS < min(other.times) < tile.landed - ONE_TOUCH_SECONDS
            for other in self.all
        ):
            return bool(readings((*lay.values, tile.value), self.rules)) and lay.removed is None  # play has gone on
        if not tile.touched:
            return True
        # Tiles that form no set yet, or from which one was taken, are still being worked on.
        if len(lay.lying) < len(lay.tiles) or not readings(lay.values, self.rules):
            return True
        return pause < NEXT_TILE_SECONDS and not self._was_let_be(lay, tile)

    def _was_only_brushed(self, tile: Tile, lay: Lay) -> bool:
        """Whether it lay there already, hidden, when a hand brought this lay."""
        stop, earlier, _ = landing_of([tile], self.tracked)
        return earlier and stop is not None and lay.stop is not None and stop.reach is not lay.stop.reach

    def _was_let_be(self, lay: Lay, tile: Tile) -> bool:
        """Whether the hand stayed away from it for longer than it takes to fetch this tile."""
        before = self.hands.stop_at([other.at for other in lay.tiles], lay.landed)
        now = self.hands.stop_at([tile.at], tile.landed)
        return now is not None and now.reach.came - (before.reach.went if before else lay.landed) > FETCH_SECONDS

    def _review_landing(self, lay: Lay) -> None:
        gone = [tile for other in self.all for tile in other.tiles if tile.gone is not None]
        for new in lay.lying:  # a pushed tile's old place may be seen bare only after its new one
            if old := next((old for old in gone if old.seen < new.seen and self.tracked.is_pushed(old, new)), None):
                self.tracked.merge(old, new)
                lay.tiles.remove(new)
        if not lay.tiles:
            return
        self._review_hand(lay)
        spots = [tile.at for tile in lay.tiles]
        near = self.hands.came_near(spots, HANDLED_WIDTHS, lay.landed - NEXT_TILE_SECONDS, lay.landed)
        lay.handled |= near or any(tile.touched for tile in lay.tiles)
        self._review_carrying(lay)
        for part in self.all if lay in self.all else ():
            touching = part is not lay and any(_touches(tile, part, TOUCHING_WIDTHS) for tile in lay.lying)
            if touching and self._are_halves(part, lay):
                self._merge(part, lay)
                return

    def _are_halves(self, one: Lay, other: Lay) -> bool:
        """Whether two lays that touch are one set, which came into view in parts."""
        if one.stop and other.stop and one.stop.reach is other.stop.reach:
            return True
        if not readings(one.values + other.values, self.rules):
            return False
        pause = min(abs(mine - theirs) for mine in one.times for theirs in other.times)
        by_one_player = pause < NEXT_TILE_SECONDS and not _other_arm(one, other)
        return by_one_player or not readings(one.values, self.rules)

    def _review_hand(self, lay: Lay) -> None:
        """Whose arm laid it, and when."""
        opened = min(tile.seen for tile in lay.tiles)
        first = [tile for tile in lay.tiles if tile.seen - opened < LATE_SECONDS]
        stop, earlier, contested = landing_of(first, self.tracked)
        # A later hand may have brushed some of the tiles, so the first firm touch tells best.
        by_touch = sorted(lay.tiles, key=lambda tile: (tile.touch < tracking.BRUSH_SECONDS, tile.last_touched))
        arm = next((tile.arm for tile in by_touch if tile.arm is not None), None)
        by_path = stop.reach.arm(lay.at) if stop else None
        agree = arm is not None and by_path is not None and not are_other_arms(arm - lay.at, by_path - lay.at)
        lay.stop, lay.arm_is_a_guess = stop, arm is None or (earlier and not agree)
        lay.arm = by_path if lay.arm_is_a_guess else arm
        if lay.arm is None and not lay.unwatched:
            lay.arm = self.hands.arm_at(lay.at, stop.end if stop and earlier else lay.landed)
        lay.arm_is_confirmed = agree and not contested
        long_touch = lay.touch > 1.3 * TWO_TOUCHES_SECONDS and not lay.in_pieces
        lay.arm_is_in_doubt = not agree and (contested or (by_path is None if lay.arm_is_a_guess else long_touch))
        # The same player's earlier stop may be for the first tile of this very set.
        in_one_go = stop is not None and agree and max(t.last_touched for t in first) - stop.end < NEXT_TILE_SECONDS
        lay.looked_back = earlier and not (in_one_go and len(first) > 1)
        for tile in first:
            tile.landed = stop.end if stop and lay.looked_back else tile.last_touched
        self.all.sort(key=lambda one: min(one.times))

    def _review_carrying(self, lay: Lay) -> None:
        """Tiles that a hand picked up and put down again without leaving the picture are no new play."""
        sources = [
            other
            for other in self.all
            if other is not lay
            and other.touch > 0
            and not other.heaped
            and other.removed is not None
            and other.removed > (self.tracked.clear_since or 0) + MENDED_SECONDS
            and -ONE_TOUCH_SECONDS < lay.landed - other.removed < CARRY_SECONDS
            and self.hands.stayed(other.removed, lay.landed - ONE_TOUCH_SECONDS)
        ]
        picked_up = Counter(value for other in sources for value in other.values)
        on_a_heap = any(
            o.is_copy and o is not lay and _near(lay, o, HEAP_WIDTHS) and not _is_row(o.tiles) for o in self.all
        )
        slid = [other for other in sources if Counter(other.values) == Counter(lay.values)]
        # Part of what was picked up could also be a new lead, if it lies as a set where the trick lay.
        a_lead = readings(lay.values, self.rules) and any(abs(lay.at - o.at) < HAND_WIDTHS for o in sources)
        lay.is_copy = not lay.unwatched and bool(slid or on_a_heap or (Counter(lay.values) <= picked_up and not a_lead))
        for other in sources:
            other.carried |= other in slid and lay.is_copy and lay.touch > 0  # else it shows in a hand
            other.dropped_on_heap |= lay.is_copy and not slid

    def _review_leaving(self, lay: Lay, t: float) -> None:
        gone, lying = [tile.gone for tile in lay.tiles if tile.gone is not None], lay.lying
        if not gone:
            lay.removed = None
            return
        went = sorted(gone)[len(gone) // 2]
        if t - went < HEAP_SECONDS + 1 and not lay.heaped:
            self._review_heap(lay, went)
        others = [other for other in self.all if other is not lay and other.handled]
        swept = lay.heaped or lay.dropped_at is not None
        swept |= any(other.removed and abs(other.removed - went) < MENDED_SECONDS for other in others)
        laid = min(tile.landed for tile in lay.tiles if tile.gone is not None)
        followed = any(laid < other.landed < min(gone) for other in others)
        fresh = [tile for tile in lying if tile.landed > min(gone) - ONE_TOUCH_SECONDS]
        watched = t - max(*gone, self.tracked.clear_since or 0)
        settled = (fresh or watched > MENDED_SECONDS) and not any(tile.covered for tile in lying)
        if lying and settled and not (swept or followed):
            lay.tiles, lay.removed = lying, None  # the player mended their set
        elif fresh and (swept or followed):  # a new set where an old one lay
            lay.tiles = [tile for tile in lay.tiles if tile not in fresh]
            self.all.append(Lay(fresh, next(_numbers), 0, alone=False))
        elif not lying or (settled and len(gone) >= len(lying)):
            lay.removed = went
            for tile in lying if len(gone) >= 3 * len(lying) and t - max(gone) > HEAP_SECONDS else ():
                self.tracked.forget(tile, went)

    def _review_heap(self, lay: Lay, went: float) -> None:
        lay.taken_at = took = self.hands.stop_at([tile.at for tile in lay.tiles], went)

        def by_the_same_hand(when: float) -> bool:
            stayed = when - 1.5 < took.reach.went if took else self.hands.stayed(went, when - 1.5)
            return -ONE_TOUCH_SECONDS < when - went < HEAP_SECONDS and stayed

        lay.heaped |= any(tile.turned_over for tile in lay.tiles) or any(map(by_the_same_hand, self.tracked.back_moves))
        if took:
            onward = (stop for stop in took.reach.stops if went < stop.end and stop.start < went + MENDED_SECONDS)
            lay.dropped_at = next((stop.at for stop in onward if abs(stop.at - lay.at) > HANDLED_WIDTHS), None)
        taker = next((tile.taker for tile in lay.tiles if tile.taker is not None and tile.gone == went), None)
        lay.dropped_on_heap |= taker is not None and self.hands.veers_off(lay.at, taker, went)
        lay.dropped_on_heap |= lay.dropped_at is not None and self._is_by_backs(lay.dropped_at)

    def _is_by_backs(self, spot: complex) -> bool:
        return any(abs(spot - back) < HEAP_WIDTHS for back in self.tracked.backs())


def _touches(tile: Tile, lay: Lay, widths: float) -> bool:
    """Whether it lies next to a tile of this lay, in line with it."""
    for other in lay.lying:
        step = tile.at - other.at
        aside = min(abs((step * cmath.rect(1, -math.radians(t.angle))).real) for t in (tile, other))
        if abs(step) < SIDE_BY_SIDE_WIDTHS or (abs(step) < widths and aside < IN_LINE_WIDTHS):
            return True
    return False


def _fills(tile: Tile, lay: Lay) -> bool:
    """Whether it lies in a gap of this row."""
    return sum(abs(tile.at - other.at) < TOUCHING_WIDTHS for other in lay.lying) > 1


def _near(one: Lay, other: Lay, widths: float) -> bool:
    return any(abs(a.at - b.at) < widths for a in one.tiles for b in other.lying)


def _is_row(tiles: list[Tile]) -> bool:
    return all(in_line(tile.angle, tiles[0].angle) for tile in tiles)


def _other_arm(tile: Tile | Lay, lay: Lay) -> bool:
    if tile.arm is None or lay.arm is None or lay.arm_is_in_doubt:
        return False
    # Along a row near the picture's edge, one arm comes in at very different places.
    arms = [lay.arm - lay.at, *(t.arm - t.at for t in lay.tiles if t.arm is not None and not lay.looked_back)]
    return all(are_other_arms(tile.arm - tile.at, arm) for arm in arms)
