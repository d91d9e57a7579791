"""Tracks piles: each keeps its number over time, and changes when its readings have been put to a vote.

A tile that lies by itself is a pile of one.
"""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from statistics import fmean
from typing import NamedTuple

from companion.tracking.geometry import Mark
from companion.tracking.looks import Look, Point, Sighting, Value, is_face

# Piece widths along and across a pile, beyond which a piece starts another. Discards are fanned; tiles lie in rows.
REACH = {"card": (1.25, 0.7), "tile": (0.55, 0.55)}
VOTE_SECONDS = 0.45  # how long to wait for a second reading
REREAD_SECONDS = 1.0  # a place read this soon, with no hand there in between, shows the same change
GLIMPSE_SECONDS = 0.4  # a pile that is clear for less may not have been read
MOST_READINGS = 4  # of one piece that are kept
UNNAMED = 0.01  # in a vote, the probability of a value that a reading does not name
AS_BEFORE = 1.2  # and the odds for the value that lay there
Odds = Mapping[Value | None, float]  # one reading: the probability of each value that it names, best first


@dataclass(eq=False)
class Pile:
    number: int
    at: complex  # of the top piece
    base: complex  # where the pile was started
    angle: float
    shown: Value | None = None
    odds: tuple[Odds, ...] = ()  # the readings of what it shows
    since: float = 0.0  # it has shown that value
    was_face_down: bool = False
    covered: tuple[float, float] = (-math.inf, -math.inf)  # from when until when, the last time that it was
    readings: list[Sighting] = field(default_factory=list)  # of a change that is not counted yet
    read: float = 0.0

    @property
    def face_up(self) -> bool:
        return is_face(self.shown)

    @property
    def confidence(self) -> float:
        return fmean([odds.get(self.shown, 0.0) for odds in self.odds] or [0.0])

    @property
    def axis(self) -> complex:
        return cmath.rect(1, math.radians(self.angle))

    @property
    def mark(self) -> Mark:
        return Mark(self.base, self.axis)


class Change(NamedTuple):
    pile: Pile
    t: float
    shown: Value | None
    before: Value | None
    odds: tuple[Odds, ...]
    earlier: tuple[Odds, ...]  # of what it showed before
    confirmed: bool  # two readings agree
    moved: bool
    touch: float
    touched_at: float | None
    arm: complex | None
    glimpsed: tuple[Value, ...] = ()  # other faces that showed between the fingers before this one

    @property
    def when(self) -> float:
        """When it was made, as far as that is known."""
        return self.t if self.touched_at is None else self.touched_at

    @property
    def is_as_before(self) -> bool:
        """The same face, in the same pose."""
        return is_face(self.shown) and self.shown == self.before and not self.moved


class Piles:
    def __init__(self, kind: str) -> None:
        self.all: list[Pile] = []
        self.covered: frozenset[Pile] = frozenset()
        self._along, self._across = REACH[kind]
        self._covered_points: tuple[Point, ...] = ()
        self._numbers = count(1)

    @property
    def voting(self) -> list[Pile]:
        return [pile for pile in self.all if pile.readings]

    def update(self, look: Look) -> list[Change]:
        changes = [change for sighting in look.sightings for change in self._note(sighting, look.t)]
        changes += [_count(p, look.t) for p in self.voting if _is_agreed(p) or look.t - p.read > VOTE_SECONDS]
        before = self.covered
        if look.covered != self._covered_points:
            nearest = (self.nearest(complex(*point)) for point in look.covered)
            self._covered_points, self.covered = look.covered, frozenset(pile for pile in nearest if pile)
        for pile in self.covered:
            still = pile in before or look.t - pile.covered[1] < GLIMPSE_SECONDS
            pile.covered = pile.covered[0] if still else look.t, look.t
        return changes

    def flush(self, t: float) -> list[Change]:
        return [_count(pile, t) for pile in self.voting]

    def forget_bare(self) -> None:
        self.all = [pile for pile in self.all if pile.shown is not None or pile.readings]

    def distance(self, pile: Pile, point: complex) -> float:
        """Under 1, a piece at this point belongs to this pile."""
        offsets = ((point - anchor) / pile.axis for anchor in (pile.at, pile.base, (pile.at + pile.base) / 2))
        return min(math.hypot(offset.real / self._along, offset.imag / self._across) for offset in offsets)

    def nearest(self, point: complex, reach: float = 1.0) -> Pile | None:
        reached = (p for p in self.all if abs(p.at - point) < reach * self._along + abs(p.at - p.base))
        close = [(self.distance(pile, point), pile) for pile in reached]
        within = [(far >= 1, pile.shown is None and not pile.readings, far, pile) for far, pile in close if far < reach]
        return min(within, key=lambda row: row[:3])[3] if within else None

    def _note(self, sighting: Sighting, t: float) -> list[Change]:
        """Gives the pile's last change, if this one cuts the vote on it short."""
        point = complex(*sighting.at)
        if not (pile := self.nearest(point)):
            self.all.append(pile := Pile(next(self._numbers), point, point, sighting.angle))
        elif pile.shown is None and not pile.readings:
            pile.base = point
        anew = pile.readings and not sighting.again and (sighting.touch or t - pile.read > REREAD_SECONDS)
        earlier = [_count(pile, t)] if anew else []
        if pile.readings or not sighting.again or sighting.value != pile.shown:
            pile.readings.append(sighting)
            pile.read = t
            if sighting.value is not None:
                pile.at, pile.angle = point, sighting.angle
        return earlier


def _ballots(pile: Pile) -> list[Sighting]:
    """A place that is found anew with another value was still changing: a fan was squared up, or a piece slid."""
    seen = pile.readings
    anew = (n for n in range(1, len(seen)) if not seen[n].again and seen[n].value != seen[n - 1].value)
    return seen[max(anew, default=0) :]


def _is_agreed(pile: Pile) -> bool:
    values = [reading.value for reading in _ballots(pile)]
    unchanged = values == [pile.shown] and not pile.readings[0].moved
    return unchanged or len(values) > len(set(values)) or len(values) > 2


def _count(pile: Pile, t: float) -> Change:
    ballots, first, before, earlier = _ballots(pile), pile.readings[0], pile.shown, pile.odds
    odds: tuple[Odds, ...] = tuple({**dict(seen.odds or ())} or {seen.value: seen.confidence} for seen in ballots)

    def weight(value: Value | None) -> float:
        return math.prod(one.get(value, 0.0) + UNNAMED for one in odds) * (AS_BEFORE if value == before else 1)

    shown = max((seen.value for seen in ballots), key=weight)
    pile.odds = (earlier + odds)[-MOST_READINGS:] if shown == before else odds
    pile.readings, pile.shown, pile.since = [], shown, pile.since if shown == before else t
    pile.was_face_down |= shown == "back"
    confirmed = sum(seen.value == shown for seen in ballots) > 1
    touch = first.touch, first.touched_at, complex(*first.arm) if first.arm else None
    glimpsed = first.glimpsed[:-1] if first.glimpsed[-1:] == (shown,) else first.glimpsed
    return Change(pile, t, shown, before, odds, earlier, confirmed, first.moved, *touch, glimpsed)
