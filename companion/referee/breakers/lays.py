"""Groups tiles into lays: what one player put down as one set, at once or tile by tile."""

import cmath
import math
from collections import Counter
from dataclasses import dataclass
from itertools import count

from companion.games.breakers import readings
from companion.games.breakers.sets import Switches, Tiles
from companion.referee.breakers import tiles as tracking
from companion.referee.breakers.tiles import Tile

TOUCHING_WIDTHS = 1.45  # between the middles of neighbours in a row
HAND_WIDTHS = 6.5  # and with a hand lying on the tiles between them
IN_LINE_WIDTHS = 0.6
ROW_DEGREES = 15.0
SIDE_BY_SIDE_WIDTHS = 1.2  # tiles this near touch, however they are turned
ONE_TOUCH_SECONDS = 0.7
NEXT_TILE_SECONDS = 3.8  # the longest usual pause within a set that is laid tile by tile
OTHER_ARM_DEGREES = 55.0
TWO_TOUCHES_SECONDS = 0.8
HIDDEN_SECONDS = 11.0  # for which a set may stay out of sight
CARRY_SECONDS = 4.0  # from picking tiles up to putting them down elsewhere
HEAP_SECONDS = 5.0  # from picking tiles up to their showing on the heap
HEAP_WIDTHS = 3.0
HANDLED_WIDTHS = 3.0
MENDED_SECONDS = 2.0  # after which the rest of a set is known to have stayed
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
    looked_back: bool = False  # its landing was moved to an earlier time
    handled: bool = False
    by_backs: bool = False  # it landed next to face-down tiles
    removed: float | None = None
    carried: bool = False  # it lies elsewhere now, still face up
    is_copy: bool = False  # and this is it, in its new place
    heaped: bool = False  # face-down tiles were put down as it went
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
    def arm_is_in_doubt(self) -> bool:
        """After a long touch, it may be a second hand's."""
        return self.arm_is_a_guess or (self.touch > 1.3 * TWO_TOUCHES_SECONDS and not self.in_pieces)

    @property
    def has_a_hole(self) -> bool:
        spots = [tile.at for tile in self.tiles]
        return max(abs(one - other) for one in spots for other in spots) > 1.1 * (len(spots) - 1) + 0.5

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
        if not _touches(tile, lay, HAND_WIDTHS):
            return False
        touching, pause = _touches(tile, lay, TOUCHING_WIDTHS), min(abs(tile.landed - t) for t in lay.times)
        if _fills(tile, lay) or (touching and any(abs(tile.seen - t.seen) < tracking.VOTE_SECONDS for t in lay.tiles)):
            return True
        if lay.is_copy or (tile.touched and _other_arm(tile, lay) and pause > ONE_TOUCH_SECONDS):
            return lay.is_copy and touching
        if not touching:  # the tiles between may be under the hand still, or not read yet
            at_once = min(abs(tile.landed - other.landed) for other in lay.tiles) < ONE_TOUCH_SECONDS
            return at_once and not tile.unwatched and _is_row([tile, *lay.tiles])
        if any(abs(tile.seen - other.seen) < ONE_TOUCH_SECONDS for other in lay.tiles):
            return True
        if not tile.touched or not any(other.touched for other in lay.tiles) or pause < NEXT_TILE_SECONDS:
            return True
        # Tiles that form no set yet, or from which one was taken, are still being worked on.
        return len(lay.lying) < len(lay.tiles) or not readings(lay.values, self.rules)

    def _review_landing(self, lay: Lay) -> None:
        gone = [tile for other in self.all for tile in other.tiles if tile.gone is not None]
        for new in lay.lying:  # a pushed tile's old place may be seen bare only after its new one
            if old := next((old for old in gone if old.seen < new.seen and self.tracked.is_pushed(old, new)), None):
                self.tracked.merge(old, new)
                lay.tiles.remove(new)
        if not lay.tiles:
            return
        # A later hand may have brushed some of the tiles, so the first firm touch tells best.
        by_touch = sorted(lay.tiles, key=lambda tile: (tile.touch < tracking.BRUSH_SECONDS, tile.landed))
        arms = [tile.arm for tile in by_touch if tile.arm is not None]
        lay.arm, lay.arm_is_a_guess = arms[0] if arms else None, not arms
        if not arms and not lay.unwatched:
            lay.arm = self.hands.arm_at(lay.at, lay.landed)
        spots = [tile.at for tile in lay.tiles]
        near = self.hands.came_near(spots, HANDLED_WIDTHS, lay.landed - NEXT_TILE_SECONDS, lay.landed)
        lay.handled |= near or any(tile.touched for tile in lay.tiles)
        self._review_carrying(lay)
        if not lay.looked_back and not lay.in_pieces:
            self._look_back(lay)
        for part in self.all if lay in self.all else ():
            touching = part is not lay and any(_touches(tile, part, TOUCHING_WIDTHS) for tile in lay.lying)
            if touching and not readings(part.values, self.rules) and readings(part.values + lay.values, self.rules):
                self._merge(part, lay)  # two halves of one set
                return

    def _look_back(self, lay: Lay) -> None:
        """A set that was hidden bears the time and arm of the last hand to brush it, so find the hand that laid it."""
        others, at, touch = [other for other in self.all if other is not lay and other.tiles], lay.at, lay.touch
        # One hand does not lay two sets at once, so one of them was there before.
        at_once = (other for other in others if abs(other.landed - lay.landed) < ONE_TOUCH_SECONDS and other.touch)
        brushed = touch > 0 and any(
            _seems_older(lay) > _seems_older(other) and not _other_arm(lay, other) for other in at_once
        )
        if not (brushed or lay.found or touch > TWO_TOUCHES_SECONDS):
            return
        events = [when for other in others for when in (*other.times, other.removed or 0)]
        first_seen = min(tile.seen for tile in lay.tiles)
        stops = [
            (abs(spot - at), when)
            for when, spot in self.hands.stops(first_seen - HIDDEN_SECONDS, lay.landed - 2 * ONE_TOUCH_SECONDS)
            if abs(spot - at) < TOUCHING_WIDTHS * (2 if brushed else 1)
            and all(abs(when - event) > ONE_TOUCH_SECONDS for event in events)
            and not self.tracked.was_sighted(at, IN_LINE_WIDTHS, when, first_seen - ONE_TOUCH_SECONDS)
        ]
        if stops or brushed:
            when = min(stops)[1] if stops else lay.landed - 2 * ONE_TOUCH_SECONDS
            lay.arm, lay.arm_is_a_guess, lay.looked_back = self.hands.arm_at(at, when) if stops else None, True, True
            for tile in lay.tiles:
                tile.arm, tile.landed, tile.unwatched = None, when, not stops
            self.all.sort(key=lambda one: min(one.times))
            if lay.beside and lay.beside in self.all and readings(lay.beside.values + lay.values, self.rules):
                self._merge(lay.beside, lay)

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
            other.carried |= other in slid and lay.is_copy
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
        swept = lay.heaped or any(other.removed and abs(other.removed - went) < MENDED_SECONDS for other in others)
        followed = any(min(lay.times) < other.landed < min(gone) for other in others)
        fresh = [tile for tile in lying if tile.landed > min(gone) - ONE_TOUCH_SECONDS]
        settled = (fresh or t - max(gone) > MENDED_SECONDS) and not any(tile.covered for tile in lying)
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
        def by_the_same_hand(when: float) -> bool:
            return -ONE_TOUCH_SECONDS < when - went < HEAP_SECONDS and self.hands.stayed(went, when - 1.5)

        lay.heaped |= any(tile.turned_over for tile in lay.tiles) or any(map(by_the_same_hand, self.tracked.back_moves))
        stops = self.hands.stops(went, went + MENDED_SECONDS)
        away = (
            spot
            for when, spot in stops
            if abs(spot - lay.at) > HANDLED_WIDTHS and self.hands.stayed(went, when + ONE_TOUCH_SECONDS / 2)
        )
        lay.dropped_at = next(away, None)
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


def _seems_older(lay: Lay) -> float:
    """A long touch, a late sighting and tiles that do not face the arm all speak of a set that was only brushed."""
    askew = 0.0 if lay.arm is None else abs(math.sin(cmath.phase(lay.arm - lay.at) - math.radians(lay.tiles[0].angle)))
    return lay.touch + 0.5 * (lay.seen - lay.landed > ONE_TOUCH_SECONDS) + 0.3 * askew


def _near(one: Lay, other: Lay, widths: float) -> bool:
    return any(abs(a.at - b.at) < widths for a in one.tiles for b in other.lying)


def _is_row(tiles: list[Tile]) -> bool:
    return all(abs((tile.angle - tiles[0].angle + 90) % 180 - 90) < ROW_DEGREES for tile in tiles)


def _other_arm(tile: Tile | Lay, lay: Lay) -> bool:
    if tile.arm is None or lay.arm is None or lay.arm_is_a_guess:
        return False
    return abs(cmath.phase((tile.arm - lay.at) * (lay.arm - lay.at).conjugate())) > math.radians(OTHER_ARM_DEGREES)
