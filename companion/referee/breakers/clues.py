"""What the camera's evidence says of each lay, as plain values that hypotheses are weighed against."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from statistics import median_low
from typing import NamedTuple

from companion.games.breakers import readings
from companion.games.breakers.sets import Tiles
from companion.games.breakers.table import TILES, rank
from companion.referee.breakers import leaving, unseen
from companion.referee.breakers.costs import costs
from companion.referee.breakers.landing import FINGERTIP_WIDTHS, HIDDEN_SECONDS, RESTING_SECONDS
from companion.referee.breakers.lay import (
    HEAP_SECONDS,
    MENDED_SECONDS,
    NEXT_TILE_SECONDS,
    ONE_TOUCH_SECONDS,
    Lay,
    form_a_set,
    nearly_a_set,
    variants,
)
from companion.referee.breakers.lays import Lays
from companion.referee.breakers.owners import RIM_WIDTHS, Owners
from companion.referee.breakers.tiles import BRUSH_SECONDS, READ_SECONDS, Tile
from companion.referee.odds import Reading
from companion.tracking.blackouts import Blackout
from companion.tracking.hands import LEAVING_SECONDS

FINGERS_WIDTHS = 4.0  # a hand this near may be about to add a tile
NEXT_SET_SECONDS = 1.0  # tiles that land sooner may belong to the same set
TURN_SECONDS = 1.4  # at least, from one player letting go of a set to the next
SURFACING_SECONDS = 0.7  # for all of a hidden set to be read once it shows
PAUSE_SECONDS = 0.3  # with nothing happening at a set, before even a quick call
GONE_SECONDS = 1.9  # with no hand in the picture: longer than it takes to fetch the next tile
FINISHED_SECONDS = 2.8  # after the last tile, when other hands stay in the picture
BRISK_SECONDS, HABIT_LAYS = 1.3, 5  # or after a lone low one, where none of this many sets was laid tile by tile
FIRM, CERTAIN = 2.5, 14.0  # the support below which a tile may be a phantom, and the most that a lay can have
STAYS_SECONDS = 4.0  # a tile that lies this long is not being held


class Clue(NamedTuple):
    lay: int
    t: float
    tiles: Tiles
    variants: tuple[Tiles, ...]  # that are about as likely
    readings: tuple[Reading, ...]  # of each tile
    weak: frozenset[object]  # the values that were not read firmly
    read_once: tuple[int, ...]  # which of them no second reading bears out
    seats: tuple[float, ...]  # the cost of each having laid it
    stray: float  # the cost of its being no play at all; below zero, of its being one
    alone: bool  # the table was bare
    aside: bool  # it lies well behind its player's other sets, where their hand stands
    adds_to: int | None  # the lay that it touches
    unwatched: bool  # its landing was not seen
    patchy: bool  # it was seen late or with a gap, so a tile may have been missed
    after_gap: bool  # a set may have come and gone unseen just before it
    guess: bool  # and that is too likely to ignore, even if the play adds up
    still: bool  # nobody is busy with it
    finished: bool  # and no further tile is to be expected
    last: bool  # nothing has been laid since
    in_pieces: bool  # it may be the start of a set laid in parts, as others were
    brisk: bool  # its player has been seen to lay a set in one touch, and never otherwise
    gone: bool
    leaving: leaving.Leaving | None  # once the hand that took it has shown where to


class Clues:
    """Those of lays that are long gone are worked out again only when another lay comes or goes."""

    def __init__(self, lays: Lays, owners: Owners, since: float) -> None:
        self._lays, self._table, self._owners, self._since = lays, lays.table, owners, since
        self._settled: dict[int, Clue] = {}
        self._situation: object = None
        self._lost: dict[float, bool] = {}  # by its start, whether a set was lost in a blackout

    def of(self, lays: Sequence[Lay], t: float) -> list[Clue]:
        for blackout in self._blackouts()[-2:]:  # look for traces until play has gone on
            if t - blackout.end < unseen.TRACE_SECONDS and not any(lay.landed > blackout.end + 1 for lay in lays[-1:]):
                self._lost[blackout.start] = unseen.lost_a_set(blackout, lays, self._table, self._owners)
        lays, reseated = self._in_order(lays), self._owners.learn(lays)
        situation = [(lay.number, lay.values, lay.removed, lay.heaped) for lay in lays]
        if reseated or situation != self._situation:
            self._situation, self._settled = situation, {}
        clues, handfuls = [], self._handfuls(lays)
        for n, lay in enumerate(lays):
            clues.append(self._settled.get(lay.number) or self._clue(lays, n, handfuls, t))
            lies_still = lay.removed is None and not clues[-1].last and t - lay.seen > HIDDEN_SECONDS
            if lies_still or (lay.removed is not None and t - lay.removed > HEAP_SECONDS + 1):
                self._settled[lay.number] = clues[-1]
        return clues

    def hidden_sets(self, after: float, before: float, t: float, or_missed: bool) -> set[int | None]:
        """Who put something down between these times that hands still hide, `or_missed` by us; None for unknown."""
        table, earlier = self._table, (lay for lay in self._lays.all if lay.landed < before - NEXT_SET_SECONDS)
        if any(t - lay.seen < (READ_SECONDS if lay.has_a_hole else SURFACING_SECONDS) for lay in earlier):
            return {None}
        stops = table.hands.stops_between(max(after + ONE_TOUCH_SECONDS, t - HIDDEN_SECONDS), before)
        stops = [s for s in stops if s.end - s.start < RESTING_SECONDS and s.end < before - TURN_SECONDS]
        stops = [s for s in stops if self._owners.is_central(s.at)]
        stops = [s for s in stops if or_missed or table.hands.stayed(s.end, t, SURFACING_SECONDS)]
        hidden = (s for s in stops if not table.was_sighted(s.at, FINGERTIP_WIDTHS, s.start, t - SURFACING_SECONDS))
        return {self._owners.seating.of_arm(stop.at, stop.arm) if stop.arm else None for stop in hidden}

    def _blackouts(self) -> list[Blackout]:
        return [b for b in self._table.blackouts.all if b.end - max(b.start, self._since) >= unseen.UNSEEN_SET_SECONDS]

    def _handfuls(self, lays: Sequence[Lay]) -> dict[int, float]:
        """By seat, how many tiles of a set they usually put down at a time."""
        seen = defaultdict(list)
        for lay in (lay for lay in lays if len(lay.tiles) > 1 and (lay is not lays[-1] or lay.touches_taken > 1)):
            seen[self._owners.of(lay)].append(len(lay.tiles) / lay.touches_taken if lay.touches_taken > 1 else math.inf)
        return {seat: median_low(each) for seat, each in seen.items()}

    def _clue(self, lays: Sequence[Lay], n: int, handfuls: dict[int, float], t: float) -> Clue:
        lay, seat = lays[n], self._owners.of(lays[n])
        # A lone tile may be the first of several at any table where somebody lays one or two at a time.
        handful = min(handfuls.values(), default=math.inf) - 1 if len(lay.tiles) == 1 else handfuls.get(seat, math.inf)
        following = next((later for later in lays[n + 1 :] if self._stray(later, t) > 0), None)
        brisk = all((len(lay.tiles) == 1 < handful, seat in handfuls, n >= HABIT_LAYS, _is_under(lay, lays[n - 1])))
        done = lay.removed is not None or (following is not None and _is_followed(lay, following, t))
        still, finished = (True, True) if done else self._progress(lay, t, brisk)
        after_gap, guess = self._gap_before(lay, lays[:n])
        return Clue(
            lay=lay.number,
            t=round(lay.landed, 2),
            tiles=(None,) if [tile.is_a_guess for tile in lay.tiles] == [True] else lay.values,
            variants=tuple(variants(lay.tiles)),
            readings=tuple(tile.reading for tile in lay.tiles),
            weak=frozenset(chain.from_iterable(map(_weakly_read, lay.tiles))),
            read_once=tuple(n for n, tile in enumerate(lay.tiles) if not tile.borne_out),
            seats=self._owners.costs(lay),
            stray=self._stray(lay, t),
            alone=lay.alone,
            aside=self._owners.is_aside(lay, lays[:n]),
            adds_to=lay.beside.number if lay.beside else None,
            unwatched=lay.found or any(tile.unwatched for tile in lay.tiles),
            patchy=lay.has_a_hole or min(tile.seen for tile in lay.tiles) - lay.landed > READ_SECONDS,
            after_gap=after_gap,
            guess=guess,
            still=still,
            finished=finished,
            last=following is None,
            in_pieces=not finished and (lay.touches_taken > 1 or len(lay.tiles) >= int(min(handful, TILES))),
            brisk=not finished and handfuls.get(seat) == math.inf,
            gone=lay.removed is not None,
            leaving=self._leaving(lay, lays, following, t),
        )

    def _gap_before(self, lay: Lay, earlier: Sequence[Lay]) -> tuple[bool, bool]:
        since = next((other.landed for other in reversed(earlier) if not other.found), -math.inf)
        gaps = [blackout for blackout in self._blackouts() if since <= blackout.end <= lay.landed]
        guess = any(self._lost.get(gap.start) for gap in gaps)
        return guess or any(unseen.may_have_ended_a_trick(gap, earlier) for gap in gaps), guess

    def _leaving(self, lay: Lay, lays: Sequence[Lay], following: Lay | None, t: float) -> leaving.Leaving | None:
        went = lay.removed
        if went is None or lay.carried:
            return None
        hand_left = lay.taken_at.hand.went if lay.taken_at else self._table.hands.last_seen
        if not (following or t - hand_left > LEAVING_SECONDS or t - went > HEAP_SECONDS):
            return None  # where the hand goes next will tell
        if blind := next((b for b in self._table.blackouts.all if 0 <= went - b.end < MENDED_SECONDS), None):
            return leaving.unseen(lay, went, blind.start, lays, t)
        takers = [self._owners.seating.of_arm(tile.at, tile.taker) for tile in lay.tiles if tile.taker is not None]
        by_another = bool(takers) and self._owners.of(lay) not in takers
        return leaving.watched(lay, went, lays, by_another, bool(following and following.landed < went), t)

    def _stray(self, lay: Lay, t: float) -> float:
        """Tiles that no hand put down are held in one, or phantoms."""
        support = sum(tile.support for tile in lay.tiles)
        stayed, single = (lay.removed or t) - lay.landed > STAYS_SECONDS, len(lay.tiles) == 1
        if self._is_held(lay, stayed) if single else all(tile.is_a_guess for tile in lay.tiles):
            return -math.inf
        if self._is_phantom(lay, support):
            return -costs.PHANTOM
        if not lay.found:
            return min(costs.LAID_BY_HAND + support + costs.WATCHED * bool(lay.stop), CERTAIN)
        is_set = not single and form_a_set(lay.tiles, self._lays.rules)
        swept = lay.taken_at is not None and self._owners.is_central(lay.at)
        if not (single or is_set) and self._is_a_rack(lay, swept):
            return -math.inf
        return min(support, CERTAIN) if stayed or swept or is_set or lay.unwatched else -math.inf

    def _is_a_rack(self, lay: Lay, swept: bool) -> bool:
        """Tiles that nobody laid and that form no set are a hand facing the camera, or a set with one slip."""
        from_the_start = lay.unwatched and not self._table.blackouts.all
        return not swept and (from_the_start or not (lay.has_a_hole or nearly_a_set(lay.values, self._lays.rules)))

    def _is_held(self, lay: Lay, stayed: bool) -> bool:
        if lay.removed is not None and lay.removed - lay.landed < NEXT_SET_SECONDS:
            return True
        vanished = lay.removed is not None and lay.tiles[0].taker is None and not lay.unwatched
        held = lay.touch < BRUSH_SECONDS and not lay.taken_at and (vanished or not stayed)
        return not self._owners.is_central(lay.at) and (held or (lay.by_backs and lay.found and not lay.unwatched))

    def _is_phantom(self, lay: Lay, support: float) -> bool:
        """A back on the heap is sometimes read as a face, and so is clutter at the rim."""
        at_the_rim, read_once = not self._owners.is_central(lay.at, RIM_WIDTHS), not all(t.borne_out for t in lay.tiles)
        if len(lay.tiles) > 1:
            return at_the_rim and lay.by_backs and read_once
        if lay.by_backs:
            return at_the_rim or read_once or support < FIRM
        return at_the_rim and (read_once or support < FIRM or not (lay.touch or lay.stop))

    def _in_order(self, lays: Sequence[Lay]) -> list[Lay]:
        """A set that was found lying goes before any stronger ones that it may have been laid before."""

        def strength(lay: Lay) -> tuple[bool, int, int] | None:
            read = readings(lay.values, self._lays.rules)
            return (read[0].kind == "breaker", read[0].size, read[0].top) if read else None

        def comes_first(found: Lay, other: Lay) -> bool:
            mine, theirs = strength(found), strength(other)
            if not mine or not theirs or mine >= theirs or not (theirs[0] or mine[1] == theirs[1]):
                return False
            unseen_for = MENDED_SECONDS if found.unwatched else HIDDEN_SECONDS
            return found.landed - other.landed < unseen_for and (other.removed or math.inf) > found.seen

        ordered: list[Lay] = []
        for lay in lays:
            place = len(ordered)
            while place and lay.found and comes_first(lay, ordered[place - 1]):
                place -= 1
            ordered.insert(place, lay)
        return ordered

    def _progress(self, lay: Lay, t: float, brisk: bool) -> tuple[bool, bool]:
        """Whether nobody is busy with a lay, and whether it is finished too."""
        table, spots, uncovered = self._table, lay.spots, max(tile.covered_at for tile in lay.tiles)
        hidden = uncovered - lay.landed > NEXT_TILE_SECONDS  # more may have been laid there since
        seen = max(lay.seen, table.clear_since, uncovered if hidden else 0.0)
        quiet = t - max(seen, table.hands.last_near(spots, FINGERS_WIDTHS))
        being_read = any(abs(pile.at - spot) < FINGERS_WIDTHS for pile in table.piles.voting for spot in spots)
        surfacing = (lay.has_a_hole or seen - lay.landed > NEXT_SET_SECONDS) and t - seen < READ_SECONDS
        if being_read or surfacing or len(lay.lying) < len(spots) or min(quiet, t - uncovered) < PAUSE_SECONDS:
            return False, False
        waited = quiet > (BRISK_SECONDS if brisk else FINISHED_SECONDS) or t - table.hands.last_seen > GONE_SECONDS
        return True, waited and t - seen > ONE_TOUCH_SECONDS


def _weakly_read(tile: Tile) -> tuple[object, ...]:
    return () if tile.borne_out and tile.support >= FIRM and len(tile.likely) == 1 else tile.likely


def _is_under(lay: Lay, last: Lay) -> bool:
    """Whether its tiles are lower than all of the last set, so that only a Breaker could still come of them."""
    return max(map(rank, lay.values)) < min(map(rank, last.values))


def _is_followed(lay: Lay, following: Lay, t: float) -> bool:
    """Whether the next set shows that this one is finished, and we have seen all of it."""
    covered = any(t - tile.covered_at < ONE_TOUCH_SECONDS for tile in lay.tiles)
    if covered and t - lay.seen < HIDDEN_SECONDS + NEXT_TILE_SECONDS:
        return False
    return following.landed > lay.landed + NEXT_SET_SECONDS and t - max(lay.seen, following.seen) > READ_SECONDS
