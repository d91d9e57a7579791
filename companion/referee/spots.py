"""Places where piles lie, and changes to them that more than one reading bears out."""

import cmath
import math
from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from companion.sightings import Look, Point, Sighting, Value

ACROSS_WIDTHS = 0.7  # a card this far to the side of a pile starts another
ALONG_WIDTHS = 1.25  # fanned discards wander this far with one card
VOTE_SECONDS = 0.45  # how long to wait for a second reading
REREAD_SECONDS = 1.0  # a place read this soon, with no hand there in between, shows the same change


@dataclass(eq=False)
class Spot:
    number: int
    at: complex  # of the top card
    base: complex  # where the pile was started
    angle: float
    shown: Value | None = None
    confidence: float = 0.0
    since: float = 0.0
    was_face_down: bool = False
    votes: list[Sighting] = field(default_factory=list)
    voted: float = 0.0

    @property
    def point(self) -> Point:
        return self.at.real, self.at.imag

    @property
    def face_up(self) -> bool:
        return self.shown not in (None, "back")

    def distance(self, point: complex) -> float:
        """Under 1, a card at this point belongs to this pile."""
        turn = cmath.rect(1, -math.radians(self.angle))
        offsets = ((point - anchor) * turn for anchor in (self.at, self.base, (self.at + self.base) / 2))
        return min(math.hypot(offset.real / ALONG_WIDTHS, offset.imag / ACROSS_WIDTHS) for offset in offsets)


@dataclass(frozen=True)
class Change:
    spot: Spot
    t: float
    shown: Value | None
    before: Value | None
    confidence: float
    confirmed: bool  # two readings agree
    moved: bool
    touch: float
    touched_at: float | None
    arm: Point | None
    or_else: tuple[Value | None, ...] = ()  # what other readings gave, if no two agree


class Spots:
    def __init__(self) -> None:
        self.all: list[Spot] = []
        self.covered: frozenset[int] = frozenset()
        self._covered_points: tuple[Point, ...] = ()
        self._made = 0

    @property
    def face_up(self) -> list[Spot]:
        return [spot for spot in self.all if spot.face_up]

    @property
    def voting(self) -> frozenset[int]:
        return frozenset(spot.number for spot in self.all if spot.votes)

    def see(self, look: Look) -> list[Change]:
        changes = []
        for sighting in look.sightings:
            spot = self._spot_for(sighting)
            if spot.votes and not sighting.again and (sighting.touch or look.t - spot.voted > REREAD_SECONDS):
                changes.append(self._count(spot, look.t))
            if sighting.again and not spot.votes and sighting.value == spot.shown:
                continue
            spot.votes.append(sighting)
            spot.voted = look.t
            if sighting.value is not None:
                spot.at, spot.angle = complex(*sighting.at), sighting.angle
        for spot in self.all:
            if spot.votes and (self._agreed(spot) or look.t - spot.voted > VOTE_SECONDS):
                changes.append(self._count(spot, look.t))
        if look.covered != self._covered_points:
            nearest = (self.nearest(complex(*point)) for point in look.covered)
            self._covered_points, self.covered = look.covered, frozenset(spot.number for spot in nearest if spot)
        return changes

    def flush(self, t: float) -> list[Change]:
        return [self._count(spot, t) for spot in self.all if spot.votes]

    def forget_bare(self) -> None:
        self.all = [spot for spot in self.all if spot.shown is not None or spot.votes]

    def nearest(self, point: complex, reach: float = 1.0) -> Spot | None:
        reached = (s for s in self.all if abs(s.at - point) < reach * ALONG_WIDTHS + abs(s.at - s.base))
        close = [(spot.distance(point), spot) for spot in reached]
        within = [(far >= 1, spot.shown is None and not spot.votes, far, spot) for far, spot in close if far < reach]
        return min(within, key=lambda row: row[:3])[3] if within else None

    def _spot_for(self, sighting: Sighting) -> Spot:
        point = complex(*sighting.at)
        spot = self.nearest(point)
        if spot is None:
            self._made += 1
            spot = Spot(self._made, point, point, sighting.angle)
            self.all.append(spot)
        elif spot.shown is None and not spot.votes:
            spot.base = point
        return spot

    @staticmethod
    def _ballots(spot: Spot) -> list[Sighting]:
        """A place that is found anew with another value was still changing: a fan was squared up, or a card slid."""
        votes = spot.votes
        anew = (n for n in range(1, len(votes)) if not votes[n].again and votes[n].value != votes[n - 1].value)
        return votes[max(anew, default=0) :]

    def _agreed(self, spot: Spot) -> bool:
        values = [vote.value for vote in self._ballots(spot)]
        unchanged = values == [spot.shown] and not spot.votes[0].moved
        return unchanged or len(values) > len(set(values)) or len(values) > 2

    def _count(self, spot: Spot, t: float) -> Change:
        votes, first, before = self._ballots(spot), spot.votes[0], spot.shown
        weights: Counter[Value | None] = Counter()
        for vote in votes:
            weights[vote.value] += 100 + round(vote.confidence * 50) + 10 * (vote.value == before)
        shown = weights.most_common(1)[0][0]
        agreeing = [vote.confidence for vote in votes if vote.value == shown]
        confidence = fmean(agreeing) * (1 if len(agreeing) > 1 else 1 / len(votes))
        spot.votes, spot.shown, spot.confidence = [], shown, confidence
        spot.was_face_down |= shown == "back"
        if shown != before:
            spot.since = t
        confirmed = len(agreeing) > 1
        or_else = () if confirmed else tuple(value for value in weights if value != shown)
        touch = first.touch, first.touched_at, first.arm
        return Change(spot, t, shown, before, confidence, confirmed, first.moved, *touch, or_else)
