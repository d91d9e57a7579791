"""What a handful of tiles can be read as, and what follows what."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from companion.games.core import Piece, spoken
from companion.language import Logged, logged

HIGHEST = 15
WILD_RANK = 16  # of a wild alone, a pair of wilds and a wild Breaker
BREAKER_SIZES = (3, 4)

Tiles = tuple[Piece, ...]


class Switches(NamedTuple):
    target: int
    rounds: int
    lowest_wins: bool
    min_running_pairs: int
    min_straight: int
    equal_follows: bool


class Reading(NamedTuple):
    kind: str  # "single", "pair", "running_pairs", "straight" or "breaker"
    size: int  # in tiles
    top: int

    @property
    def shape(self) -> Logged:
        return {
            "single": logged.A_SINGLE(),
            "pair": logged.A_PAIR(),
            "running_pairs": logged.RUNNING_PAIRS(pairs=self.size // 2),
            "straight": logged.A_STRAIGHT(size=self.size),
            "breaker": logged.A_BREAKER(size=self.size),
        }[self.kind]

    @property
    def spoken(self) -> Logged:
        top, wild = self.top, self.top == WILD_RANK
        if self.kind == "single":
            return logged.A_SINGLE_WILD() if wild else logged.A_SINGLE_NUMBER(top=top)
        if self.kind == "pair":
            return logged.A_PAIR_OF_WILDS() if wild else logged.A_PAIR_OF(top=top)
        if self.kind == "breaker" and self.size == 3:
            return logged.THREE_WILDS() if wild else logged.THREE_OF(top=top)
        if self.kind == "breaker":
            return logged.FOUR_WILDS() if wild else logged.FOUR_OF(top=top)
        return logged.UP_TO(shape=self.shape, top=spoken(top))

    def answers(self, last: "Reading") -> bool:
        """Whether this is the right kind of set to lay on `last`, however high."""
        return self.kind == "breaker" or (self.kind, self.size) == (last.kind, last.size)

    def follows(self, last: "Reading", equal_follows: bool) -> bool:
        if self.kind == "breaker":
            return last.kind != "breaker" or (self.size, self.top) > (last.size, last.top)
        return self.answers(last) and (self.top > last.top or (equal_follows and self.top == last.top))


@lru_cache(maxsize=8192)  # a referee weighs the same few sets over and over
def readings(tiles: Tiles, rules: Switches) -> tuple[Reading, ...]:
    """Every set that these tiles form, in whatever order they lie. Tiles that were not all seen form none."""
    if not tiles or None in tiles:
        return ()
    size = len(tiles)
    numbers = [tile for tile in tiles if isinstance(tile, int)]
    rank = numbers[0] if numbers else WILD_RANK
    found = []
    if len(set(numbers)) <= 1:
        if size <= 2:
            found.append(Reading("single" if size == 1 else "pair", size, rank))
        elif size in BREAKER_SIZES and len(numbers) in (0, size):
            found.append(Reading("breaker", size, rank))
    for kind, copies, shortest in (("straight", 1, rules.min_straight), ("running_pairs", 2, rules.min_running_pairs)):
        length, odd = divmod(size, copies)
        fits = numbers and max(numbers) - min(numbers) < length and max(Counter(numbers).values()) <= copies
        if fits and not odd and shortest <= length <= HIGHEST:
            found.append(Reading(kind, size, min(HIGHEST, min(numbers) + length - 1)))  # wilds go as high as they can
    return tuple(found)


def either(sets: Sequence[Logged]) -> Logged:
    return logged.EITHER(one=sets[0], other=either(sets[1:])) if len(sets) > 1 else sets[0]


def in_order(tiles: Tiles) -> Tiles:
    return tuple(sorted(tiles, key=lambda tile: tile if isinstance(tile, int) else WILD_RANK + (tile is None)))
