"""What the camera's evidence says of each lay, as plain values that accounts are weighed against.

A cost is the log odds against something: 0 is expected, 2.3 one in ten, 4.6 one in a hundred.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from companion.games.breakers import readings
from companion.games.breakers.sets import Tiles
from companion.games.core import WILD
from companion.referee.breakers.landing import FINGERTIP_WIDTHS, HIDDEN_SECONDS
from companion.referee.breakers.lays import (
    HEAP_SECONDS,
    LATE_SECONDS,
    MENDED_SECONDS,
    NEXT_TILE_SECONDS,
    ONE_TOUCH_SECONDS,
    Lay,
    Lays,
)
from companion.referee.breakers.leaving import Leaving, leaving_of, unseen_leaving
from companion.referee.breakers.seats import RIM_WIDTHS, Seats
from companion.referee.breakers.spells import Spell
from companion.referee.breakers.tiles import BRUSH_SECONDS, FAINTEST, SUREST_READING, Tile
from companion.sightings import Value

FINGERS_WIDTHS = 4.0  # a hand this near may be about to add a tile
FAINT = 2.0  # support below which a tile may be a phantom
LAID_BY_HAND = 4.5  # against tiles that a hand put down being no play, on top of their support
WATCHED = 4.0  # on top, if the hand was seen to stop there
UNCONFIRMED = 1.5  # against a single reading with no arm being a phantom
CERTAIN = 14.0
PHANTOM, NO_PLAY = -3.5, -math.inf  # below zero, the cost lies on its being a play
NEXT_SET_SECONDS = 1.0  # tiles that land sooner may belong to the same set
TURN_SECONDS = 1.4  # at least, from one player letting go of a set to the next
SURFACING_SECONDS = 0.7  # for all of a hidden set to be read once it shows
PAUSE_SECONDS = 0.3  # with nothing happening at a set, before even a quick call
HANDS_GONE_SECONDS = 1.9  # longer than it takes to fetch the next tile
FINISHED_SECONDS = 2.8  # after the last tile, when other hands stay in the picture
HANDS_LEFT_SECONDS = 0.5  # after which a sweep is over
STAYS_SECONDS = 4.0  # a tile that lies this long is not being held


class Clue(NamedTuple):
    lay: int
    t: float
    tiles: Tiles
    support: tuple[tuple[tuple[Value, float], ...], ...]  # for each tile, what it was read as and how firmly
    read_once: tuple[int, ...]  # which of them no second reading bears out
    seats: tuple[float, ...]  # the cost of each having laid it
    stray: float  # the cost of its being no play at all
    alone: bool  # the table was bare
    adds_to: int | None  # the lay that it touches
    unwatched: bool  # its landing was not seen
    patchy: bool  # it was seen late or with a gap, so a tile may have been missed
    after_gap: bool  # a set may have come and gone unseen just before it
    guess: bool  # and that is too likely to ignore, even if the play adds up
    still: bool  # nobody is busy with it
    finished: bool  # and no further tile is to be expected
    last: bool  # nothing has been laid since
    in_pieces: bool  # it may be the start of a set laid tile by tile, as others were
    brisk: bool  # its player has been seen to lay a set in one touch, and never otherwise
    gone: bool
    leaving: Leaving | None  # once the hand that took it has shown where to


class Clues:
    """Those of lays that are long gone are worked out again only when another lay comes or goes."""

    def __init__(self, table: Lays, seats: Seats) -> None:
        self._table, self._seats = table, seats
        self._settled: dict[int, Clue] = {}
        self._situation: object = None

    def of(self, lays: Sequence[Lay], spells: Sequence[Spell], t: float) -> list[Clue]:
        lays = _in_order(lays, self._table)
        situation = [(lay.number, lay.values, lay.removed, lay.heaped) for lay in lays], self._seats.directions
        if situation != self._situation:
            self._situation, self._settled = situation, {}
        # From a slant, fingers hide part of a set and it seems to come in pieces, so one such set makes no habit.
        habits = Counter((self._seats.costs(lay).index(0), lay.in_pieces) for lay in lays if len(lay.tiles) > 1)
        slow = {seat for seat, in_pieces in habits if in_pieces and habits[seat, True] >= habits[seat, False]}
        brisk = {self._seats.costs(lay).index(0) for lay in lays[:-1] if len(lay.tiles) > 1} - slow
        clues = []
        for n, lay in enumerate(lays):
            clues.append(self._settled.get(lay.number) or self._clue(lays, n, slow, brisk, spells, t))
            lies_still = lay.removed is None and not clues[-1].last and t - lay.seen > HIDDEN_SECONDS
            if lies_still or (lay.removed is not None and t - lay.removed > HEAP_SECONDS + 1):
                self._settled[lay.number] = clues[-1]
        return clues

    def hidden_sets(self, after: float, before: float, t: float) -> set[int | None]:
        """Who put something down between these times that has not come wholly into view yet; None if we cannot tell."""
        start, sighted = max(after + ONE_TOUCH_SECONDS, t - HIDDEN_SECONDS), self._table.tracked.was_sighted
        stops = (s for s in self._table.hands.stops(start, before) if not s.rested and s.end < before - TURN_SECONDS)
        stops = (stop for stop in stops if not self._table.hands.were_away(stop.end, t, SURFACING_SECONDS))
        hidden = (stop for stop in stops if not sighted(stop.at, FINGERTIP_WIDTHS, stop.start, t - SURFACING_SECONDS))
        arms = (stop.reach.arm(stop.at) for stop in hidden if self._seats.is_central(stop.at))
        earlier = (lay for lay in self._table.all if lay.landed < before - NEXT_SET_SECONDS)
        surfacing = any(t - lay.seen < (LATE_SECONDS if lay.has_a_hole else SURFACING_SECONDS) for lay in earlier)
        return {None} if surfacing else {None if arm is None else self._seats.of_arm(arm) for arm in arms}

    def _clue(
        self, lays: Sequence[Lay], n: int, slow: set[int], brisk: set[int], spells: Sequence[Spell], t: float
    ) -> Clue:
        lay, table, costs = lays[n], self._table, self._seats.costs(lays[n])
        following = next((later for later in lays[n + 1 :] if self._stray(later, t) > 0), None)
        done = lay.removed is not None or (following is not None and _is_followed(lay, following, t))
        still, finished = (True, True) if done else _progress(lay, table, t)
        since = next((other.landed for other in reversed(lays[:n]) if not other.found), -math.inf)
        gaps = [spell for spell in spells if spell.matters and since <= spell.end <= lay.landed]
        guess = any(spell.lost_a_set for spell in gaps)
        return Clue(
            lay=lay.number,
            t=round(lay.landed, 2),
            tiles=(None,) if len(lay.tiles) == 1 and _is_guessed(lay.tiles[0]) else lay.values,
            support=tuple(tuple(tile.support.items()) for tile in lay.tiles),
            read_once=tuple(n for n, tile in enumerate(lay.tiles) if not tile.borne_out),
            seats=costs,
            stray=self._stray(lay, t),
            alone=lay.alone,
            adds_to=lay.beside.number if lay.beside else None,
            unwatched=lay.found or any(tile.unwatched for tile in lay.tiles),
            patchy=lay.has_a_hole or min(tile.seen for tile in lay.tiles) - lay.landed > LATE_SECONDS,
            after_gap=guess or any(spell.cleared_the_table(lays[:n]) for spell in gaps),
            guess=guess,
            still=still,
            finished=finished,
            last=following is None,
            in_pieces=lay.in_pieces or costs.index(0) in slow or (bool(slow) and len(lay.tiles) == 1),
            brisk=costs.index(0) in brisk,
            gone=lay.removed is not None,
            leaving=self._leaving(lay, lays, following, spells, t),
        )

    def _leaving(
        self, lay: Lay, lays: Sequence[Lay], following: Lay | None, spells: Sequence[Spell], t: float
    ) -> Leaving | None:
        went = lay.removed
        if went is None or lay.carried:
            return None
        hand_left = lay.taken_at.reach.went if lay.taken_at else self._table.hands.last_seen
        if not (following or t - hand_left > HANDS_LEFT_SECONDS or t - went > HEAP_SECONDS):
            return None  # where the hand goes next will tell
        if blind := next((spell for spell in spells if 0 <= went - spell.end < MENDED_SECONDS), None):
            return unseen_leaving(lay, went, blind.start, lays, t)
        takers = [self._seats.of_arm(tile.taker) for tile in lay.tiles if tile.taker is not None]
        by_another = bool(takers) and self._seats.costs(lay).index(0) not in takers
        return leaving_of(lay, went, lays, by_another, bool(following and following.landed < went), t)

    def _stray(self, lay: Lay, t: float) -> float:
        """A tile that no hand put down is one held in a hand, or a phantom; so is a faint one on the heap."""
        firmness = sum(next(iter(tile.support.values())) for tile in lay.tiles)
        stayed = (lay.removed or t) - lay.landed > STAYS_SECONDS
        if len(lay.tiles) > 1 and all(_is_guessed(tile) for tile in lay.tiles):
            return NO_PLAY
        on_the_heap = lay.by_backs and not self._seats.is_central(lay.at, RIM_WIDTHS)
        if on_the_heap and not (len(lay.tiles) > 1 and all(tile.borne_out for tile in lay.tiles)):
            return PHANTOM if len(lay.tiles) > 1 or not lay.found else NO_PLAY
        if len(lay.tiles) == 1:
            faint, aside = firmness < FAINT or not lay.tiles[0].borne_out, not self._seats.is_central(lay.at)
            vanished = lay.removed is not None and lay.tiles[0].taker is None and not lay.unwatched
            held = lay.touch < BRUSH_SECONDS and not lay.taken_at and (vanished or not stayed)
            fleeting = lay.removed is not None and lay.removed - lay.landed < NEXT_SET_SECONDS
            if fleeting or (aside and (held or (lay.by_backs and lay.found and not lay.unwatched))):
                return NO_PLAY
            if (lay.by_backs and firmness <= SUREST_READING) or (
                (faint or not (lay.touch or lay.stop)) and not self._seats.is_central(lay.at, RIM_WIDTHS)
            ):
                return PHANTOM
            if len(lay.tiles[0].votes) == 1 and lay.arm_is_a_guess and not (held or lay.stop):
                return UNCONFIRMED
        if not lay.found:
            return round(min(LAID_BY_HAND + firmness + WATCHED * bool(lay.stop), CERTAIN), 1)
        is_set = len(lay.tiles) > 1 and readings(lay.values, self._table.rules)
        swept = lay.taken_at is not None and self._seats.is_central(lay.at)
        return round(min(firmness, CERTAIN), 1) if stayed or swept or is_set or lay.unwatched else NO_PLAY


def _is_guessed(tile: Tile) -> bool:
    return tile.votes == [(WILD, FAINTEST)]


def _is_followed(lay: Lay, following: Lay, t: float) -> bool:
    """Whether the next set shows that this one is finished, and we have seen all of it."""
    covered = any(t - tile.covered_at < ONE_TOUCH_SECONDS for tile in lay.tiles)
    if covered and t - lay.seen < HIDDEN_SECONDS + NEXT_TILE_SECONDS:
        return False
    return following.landed > lay.landed + NEXT_SET_SECONDS and t - max(lay.seen, following.seen) > LATE_SECONDS


def _in_order(lays: Sequence[Lay], table: Lays) -> list[Lay]:
    """A set that was found lying goes before any stronger ones that it may have been laid before."""

    def strength(lay: Lay) -> tuple[bool, int, int] | None:
        read = readings(lay.values, table.rules)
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


def _progress(lay: Lay, table: Lays, t: float) -> tuple[bool, bool]:
    """Whether nobody is busy with a lay, and whether it is finished too."""
    spots, tracked = [tile.at for tile in lay.tiles], table.tracked
    seen = max(lay.seen, tracked.clear_since or 0.0)
    handled = table.hands.last_near(spots, FINGERS_WIDTHS, t - FINISHED_SECONDS - 1)
    busy = any(t - tile.covered_at < PAUSE_SECONDS or tile.gone for tile in lay.tiles)
    busy |= any(abs(place - spot) < FINGERS_WIDTHS for place in tracked.being_read() for spot in spots)
    uncovered = max(tile.covered_at for tile in lay.tiles)
    if uncovered - lay.landed > NEXT_TILE_SECONDS:  # it was hidden, and more may have been laid there since
        seen = max(seen, uncovered)
    patchy = lay.has_a_hole or seen - lay.landed > NEXT_SET_SECONDS  # more of it may be coming into view
    if busy or t - max(seen, handled) < PAUSE_SECONDS or (patchy and t - seen < LATE_SECONDS):
        return False, False
    waited = t - table.hands.last_seen > HANDS_GONE_SECONDS or t - max(seen, handled) > FINISHED_SECONDS
    return True, waited and t - seen > ONE_TOUCH_SECONDS
