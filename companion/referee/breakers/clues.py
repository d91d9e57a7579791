"""What the camera's evidence says of each lay, as plain values that accounts are weighed against.

A cost is the log odds against something: 0 is expected, 2.3 one in ten, 4.6 one in a hundred.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from companion.games.breakers import readings
from companion.games.breakers.sets import Tiles
from companion.referee.breakers.lays import HEAP_SECONDS, MENDED_SECONDS, ONE_TOUCH_SECONDS, Lay, Lays
from companion.referee.breakers.seats import Seats
from companion.referee.breakers.tiles import Tile
from companion.sightings import Value

FINGERS_WIDTHS = 4.0  # a hand this near may be about to add a tile
NEXT_SET_SECONDS = 1.0  # tiles that land sooner may belong to the same set
PAUSE_SECONDS = 0.3  # with nothing happening at a set, before even a quick call
HANDS_GONE_SECONDS = 1.9  # longer than it takes to fetch the next tile
FINISHED_SECONDS = 3.2  # after the last tile, when other hands stay in the picture
HANDS_LEFT_SECONDS = 0.5  # after which a sweep is over
STAYS_SECONDS = 4.0  # a tile that lies this long is not being held
SWEEP_SECONDS = 3.0  # between one set of a trick going and the next
SECOND_THOUGHTS = ((5.5, 2.5), (9.0, 5.0), (math.inf, 7.0))  # seconds for which a legal set lay; its take-back's cost
HIDDEN_SECONDS = 10.0  # for which a set may stay out of sight
UNSEEN_TRICK_SECONDS = 9.0  # a blind spell in which sets can be laid and swept without leaving a trace
UNSEEN_SET_SECONDS = 2.0


class Spell(NamedTuple):
    """A time in which the camera saw nothing."""

    start: float
    end: float


class Clue(NamedTuple):
    lay: int
    t: float
    tiles: Tiles
    support: tuple[tuple[tuple[Value, float], ...], ...]  # for each tile, what it was read as and how firmly
    seats: tuple[float, ...]  # the cost of each having laid it
    stray: float  # the cost of its being no play at all
    alone: bool
    adds_to: int | None  # the lay that it touches
    unwatched: bool
    after_gap: bool  # a set may have come and gone unseen just before it
    guess: bool  # and that is too likely to ignore, even if the play adds up
    still: bool  # nobody is busy with it
    finished: bool  # and no further tile is to be expected
    last: bool  # nothing has been laid since
    in_pieces: bool  # its player lays sets tile by tile
    removed: float | None = None
    swept: float = 0.0  # the cost of its having been cleared away with its trick
    taken_back: float = math.inf  # and of its having gone back into the hand, if it was a foul
    second_thoughts: float = math.inf  # what that costs on top for a legal set


class Clues:
    """Those of lays that are long gone are worked out again only when another lay comes or goes."""

    def __init__(self, table: Lays, seats: Seats) -> None:
        self._table, self._seats = table, seats
        self._settled: dict[int, Clue] = {}
        self._situation: object = None

    def of(self, lays: Sequence[Lay], spells: Sequence[Spell], t: float) -> list[Clue]:
        lays = _in_order(lays, self._table)
        situation = [(lay.number, lay.removed is None, lay.heaped) for lay in lays], self._seats.directions
        if situation != self._situation:
            self._situation, self._settled = situation, {}
        slow = {self._seats.costs(lay).index(0) for lay in lays if lay.in_pieces}
        clues = []
        for n, lay in enumerate(lays):
            clues.append(self._settled.get(lay.number) or self._clue(lays, n, slow, spells, t))
            if lay.removed is not None and t - lay.removed > HEAP_SECONDS + 1:
                self._settled[lay.number] = clues[-1]
        return clues

    def unread_by(self, seat: int, lay: float, t: float) -> bool:
        """Whether this player's hand put something down just before that time, which has not come into view yet."""
        table = self._table
        for when, spot in table.hands.stops(t - HIDDEN_SECONDS, lay - ONE_TOUCH_SECONDS):
            arm = None if table.tracked.was_sighted(spot, when) else table.hands.arm_at(spot, when)
            if arm is not None and self._seats.of_arm(arm) == seat:
                return True
        return False

    def _clue(self, lays: Sequence[Lay], n: int, slow: set[int], spells: Sequence[Spell], t: float) -> Clue:
        lay, table, costs = lays[n], self._table, self._seats.costs(lays[n])
        following = next((later for later in lays[n + 1 :] if _stray(later, t) > 0), None)
        done = lay.removed is not None or (following and following.landed > lay.landed + NEXT_SET_SECONDS)
        still, finished = (True, True) if done else _progress(lay, table, t)
        gap, guess = _gap(lay, lays[:n], table, spells)
        clue = Clue(
            lay=lay.number,
            t=round(lay.landed, 2),
            tiles=lay.values,
            support=tuple(tuple(tile.support.items()) for tile in lay.tiles),
            seats=costs,
            stray=_stray(lay, t),
            alone=lay.alone,
            adds_to=lay.beside.number if lay.beside else None,
            unwatched=any(tile.unwatched for tile in lay.tiles),
            after_gap=gap,
            guess=guess,
            still=still,
            finished=finished,
            last=following is None,
            in_pieces=costs.index(0) in slow,
        )
        if lay.removed is not None and not lay.carried and (following or _leaving_is_known(lay.removed, table, t)):
            clue = _with_leaving(clue, lay, lays, following, self._seats, t)
            if any(0 <= lay.removed - end < MENDED_SECONDS for _, end in spells):  # nobody saw how it went
                return clue._replace(swept=0.0, taken_back=min(clue.taken_back, 1.0))
        return clue


def _in_order(lays: Sequence[Lay], table: Lays) -> list[Lay]:
    """Sets that come into view together were laid from the lowest to the highest."""

    def strength(lay: Lay) -> tuple[bool, int, int]:
        read = readings(lay.values, table.rules)
        return (read[0].kind == "breaker", read[0].size, read[0].top) if read else (False, 99, 0)

    ordered = list(lays)
    for _ in range(sum(lay.unwatched for lay in lays)):
        for n, (one, other) in enumerate(pairwise(ordered)):
            together = one.unwatched and other.unwatched and abs(one.landed - other.landed) < MENDED_SECONDS
            if together and strength(ordered[n]) > strength(ordered[n + 1]):
                ordered[n : n + 2] = ordered[n + 1], ordered[n]
    return ordered


def _progress(lay: Lay, table: Lays, t: float) -> tuple[bool, bool]:
    spots, clear = [tile.at for tile in lay.tiles], table.tracked.clear_since or 0.0
    seen = max(clear, *(tile.seen for tile in lay.tiles))
    busy = any(tile.covered or tile.gone for tile in lay.tiles)
    busy |= any(abs(place - spot) < FINGERS_WIDTHS for place in table.tracked.being_read() for spot in spots)
    busy |= lay.has_a_hole and t - seen < FINISHED_SECONDS
    if busy or t - seen < PAUSE_SECONDS or table.hands.came_near(spots, FINGERS_WIDTHS, t - PAUSE_SECONDS, t):
        return False, False
    waited = t - table.hands.last_seen > HANDS_GONE_SECONDS or t - max(clear, lay.landed) > FINISHED_SECONDS
    return True, waited and t - seen > ONE_TOUCH_SECONDS


def _stray(lay: Lay, t: float) -> float:
    """A tile that no hand put down is one held in a hand, or a phantom."""
    firmness = sum(_firmness(tile) for tile in lay.tiles)
    if lay.handled:
        return round(min(2.0 + 1.2 * firmness, 14.0), 1)
    lay_for = (lay.removed or t) - lay.landed
    if lay.unwatched:
        return round(min(firmness, 14.0 if lay_for > 1 or len(lay.tiles) > 1 else 4.0), 1)
    return round(min(firmness, 3.5 * len(lay.tiles)), 1) if lay_for > STAYS_SECONDS else -1.0


def _firmness(tile: Tile) -> float:
    return next(iter(tile.support.values()))


def _gap(lay: Lay, before: Sequence[Lay], table: Lays, spells: Sequence[Spell]) -> tuple[bool, bool]:
    gap = guess = False
    for start, end in spells:
        if end - start < UNSEEN_SET_SECONDS or end > lay.landed or (before and before[-1].landed > end):
            continue
        lying = [other for other in before if other.removed is None or other.removed > start]
        cleared = [other for other in lying if other.removed is not None and other.removed < end + MENDED_SECONDS]
        heap_grew = any(end <= when < end + MENDED_SECONDS for when in table.tracked.back_moves)
        if cleared or not lying:
            gap = True
            guess |= end - start > UNSEEN_TRICK_SECONDS or (heap_grew and not lying and lay.alone)
    return gap, guess


def _leaving_is_known(removed: float, table: Lays, t: float) -> bool:
    return t - table.hands.last_seen > HANDS_LEFT_SECONDS or t - removed > HEAP_SECONDS


def _with_leaving(clue: Clue, lay: Lay, lays: Sequence[Lay], following: Lay | None, seats: Seats, t: float) -> Clue:
    went = lay.removed or t
    others = [other for other in lays if other is not lay and other.handled and not other.carried]
    together = any(other.removed and abs(other.removed - went) < SWEEP_SECONDS for other in others)
    stayed = any(other.landed < lay.landed and (other.removed or t) > went + SWEEP_SECONDS for other in others)
    takers = [seats.of_arm(tile.taker) for tile in lay.tiles if tile.taker is not None]
    taken_back = 6.0 * lay.heaped + 2.0 * lay.towards_heap + 4.0 * together
    taken_back += 2.5 * bool(takers and clue.seats.index(0) not in takers)
    taken_back += 4.0 * bool(following and following.landed < went)
    swept = 0.0
    if not (lay.heaped or lay.towards_heap or together):
        # Where earlier sweeps showed face-down tiles, this one should have too.
        sweeps = [other.heaped or other.towards_heap for other in others if other.removed]
        swept = min(5.5, 1.6 * math.log(1 + sum(sweeps) / (0.5 + 0.25 * sweeps.count(False)))) + 4.0 * stayed
    second_thoughts = next(cost for seconds, cost in SECOND_THOUGHTS if went - lay.landed < seconds)
    return clue._replace(
        removed=round(went, 2), swept=round(swept), taken_back=taken_back, second_thoughts=second_thoughts
    )
