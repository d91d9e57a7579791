"""A lay: the tiles that one player put down as one set, at once or one by one."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise, product

from companion.games.breakers import readings
from companion.games.breakers.sets import HIGHEST, Switches, Tiles
from companion.referee.breakers.tiles import SIDE_BY_SIDE_WIDTHS, Tile
from companion.tracking.geometry import Mark, degrees_between, in_line, middle_of
from companion.tracking.hands import Stop

HOLE_WIDTHS = 1.6  # between the middles of neighbours in a row, with room for a tile between them
HAND_WIDTHS = 6.5  # and with a hand lying on the tiles between them
IN_LINE_WIDTHS = 0.6
HEAP_WIDTHS = 3.0
OTHER_ARM_DEGREES = 55.0
CROSSWAYS_DEGREES = 35.0  # off a right angle: such a tile faces a neighbour
ONE_TOUCH_SECONDS = 0.7
NEXT_TILE_SECONDS = 3.8  # the longest usual pause within a set that is laid tile by tile
HEAP_SECONDS = 5.0  # from picking tiles up to their showing on the heap
MENDED_SECONDS = 2.0  # after which the rest of a set is known to have stayed
MOST_VARIANTS = 32
SHUFFLED_BACKS = 30  # freshly moved face-down tiles: more than any trick


@dataclass(eq=False)
class Lay:
    tiles: list[Tile]
    number: int
    among_backs: int = 0  # face-down tiles that had just been moved when it landed
    by_backs: bool = False  # it landed next to face-down tiles
    alone: bool = False  # no other set lay on the table
    beside: "Lay | None" = None  # the finished set that it was added to
    stop: Stop | None = None  # of the hand that laid it
    handled: bool = False
    arm: complex | None = None
    arm_is_in_doubt: bool = False  # it may be a second hand's
    arm_is_confirmed: bool = False  # the touch and the hand's track agree
    removed: float | None = None
    carried: bool = False  # it lies elsewhere now, still face up
    is_copy: bool = False  # and this is it, in its new place
    heaped: bool = False  # face-down tiles were put down as it went
    taken_at: Stop | None = None  # of the hand that took it
    dropped_at: complex | None = None  # where that hand paused next
    dropped_on_heap: bool = False

    @property
    def values(self) -> Tiles:
        return tuple(tile.value for tile in self.tiles)

    @property
    def shapes(self) -> Counter[object]:
        """Its tiles as they look any way round."""
        return Counter(6 if value == 9 else value for value in self.values)

    @property
    def spots(self) -> list[complex]:
        return [tile.at for tile in self.tiles]

    @property
    def at(self) -> complex:
        return middle_of(self.spots)

    @property
    def mark(self) -> Mark:
        return Mark(self.at, cmath.rect(1, math.radians(self.tiles[0].angle)), self.arm)

    @property
    def lying(self) -> list[Tile]:
        return [tile for tile in self.tiles if tile.gone is None]

    @property
    def times(self) -> list[float]:
        """Of the touches that laid it."""
        return [tile.landed for tile in self.tiles if tile.touch] or [min(tile.landed for tile in self.tiles)]

    @property
    def landed(self) -> float:
        return max(self.times)

    @property
    def seen(self) -> float:
        return max(tile.seen for tile in self.tiles)

    @property
    def touch(self) -> float:
        return max(tile.touch for tile in self.tiles)

    @property
    def touches_taken(self) -> int:
        starts = [min(self.times)]
        for t in sorted(self.times):
            starts += [t] * (t - starts[-1] > ONE_TOUCH_SECONDS)
        return len(starts)

    @property
    def has_a_hole(self) -> bool:
        end = max(self.spots, key=lambda spot: abs(spot - self.tiles[0].at))
        return any(far - near > HOLE_WIDTHS for near, far in pairwise(sorted(abs(at - end) for at in self.spots)))

    @property
    def unwatched(self) -> bool:
        return all(tile.unwatched for tile in self.tiles)

    @property
    def found(self) -> bool:
        """It was found lying there, so when it was laid is not known."""
        return self.arm is None and not any(tile.touch and not tile.unwatched for tile in self.tiles)

    def touches(self, tile: Tile, widths: float) -> bool:
        """Whether it lies next to one of these tiles, in line with it."""
        for other in self.lying:
            step = tile.at - other.at
            aside = min(abs((step * cmath.rect(1, -math.radians(t.angle))).real) for t in (tile, other))
            if abs(step) < SIDE_BY_SIDE_WIDTHS or (abs(step) < widths and aside < IN_LINE_WIDTHS):
                return True
        return False

    def is_by_another(self, other: "Tile | Lay") -> bool:
        """Along a row near the picture's edge, one arm comes in at very different places, so all of ours count."""
        angle = other.angle if isinstance(other, Tile) else other.tiles[0].angle
        if all(abs((angle - tile.angle) % 180 - 90) < CROSSWAYS_DEGREES for tile in self.tiles):
            return True
        if other.arm is None or self.arm is None or self.arm_is_in_doubt:
            return False
        ours = [self.arm - self.at, *(t.arm - t.at for t in self.tiles if t.arm and t.landed == t.last_touched)]
        return all(degrees_between(other.arm - other.at, arm) > OTHER_ARM_DEGREES for arm in ours)


def variants(tiles: Sequence[Tile]) -> list[Tiles]:
    """What these may be, by their readings alone."""
    return list(islice(product(*(tile.likely for tile in tiles)), MOST_VARIANTS))


def form_a_set(tiles: Sequence[Tile], rules: Switches) -> bool:
    return any(readings(values, rules) for values in variants(tiles))


@lru_cache(maxsize=256)
def nearly_a_set(values: Tiles, rules: Switches) -> bool:
    """Whether they would be one with a tile read otherwise, or with one more."""
    places = product(range(len(values) + 1), range(1, HIGHEST + 1))
    return any(readings((*values[:n], value, *values[n + 1 :]), rules) for n, value in places)


def is_row(tiles: list[Tile]) -> bool:
    return all(in_line(tile.angle, tiles[0].angle) for tile in tiles)
