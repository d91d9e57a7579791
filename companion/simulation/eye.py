"""A camera without pixels: turns a script into the looks that vision would give, mistakes and all."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from companion.simulation.counting import RowEye
from companion.simulation.script import CLUTTER, Piece, Reach, Script, Span, Spot
from companion.tracking.looks import Areas, Look, Point, Sighting, Value

CLEAR_SECONDS = 0.15  # a place is read once it has been clear this long
AGAIN_SECONDS = 0.11
MOST_SURE = 0.9999
RUNNER_UP = 0.85  # of what a reading leaves over goes to one other value
TRUE_RUNNER_UP = 0.7  # of wrong readings have the true value there
LATE_SECONDS = (0.3, 1.5)
RESTED_SECONDS = 0.2  # fingers that stay this long get a place read although nothing changed
FINGERS_MM = 45.0  # from the fingertips to the middle of a piece that they touch
ARM_MM = 38.0  # half the width of a hand
SAME_POSE = (0.03, 1.5)  # piece widths and degrees below which a piece shows no movement
REPLACES_WIDTHS = 0.9  # a piece this near the last one's middle lies over it
LOOKALIKES: dict[Value, tuple[Value, ...]] = {
    **{1: (4, 7, 11), 2: (12, 7), 3: (8, 5), 4: (1,), 5: (6, 3), 6: (9, 8), 7: (1, 2), 8: (3, 6), 9: (6, 8)},
    **{10: (1, 11), 11: (1, 12), 12: (2, 11), 13: (3, 15), 14: (4, 11), 15: (5, 13), "W": ("back",), "back": ("W",)},
}


@dataclass(frozen=True)
class Faults:
    """Chances for each single reading."""

    wrong: float = 0.02
    dropped: float = 0.02
    late: float = 0.03
    no_arm: float = 0.05  # where the arm came from was not made out
    shadow: float = 0.02  # an unmoved piece seems to have moved
    unclear: float = 0.1  # a row leaves two numbers open, in every picture of it
    miscounted: float = 0.001  # it plainly shows a wrong one
    repeated: float = 0.0  # a further reading is the first one again, right or wrong
    no_hand: float = 0.0  # a whole reach shows no fingertips
    fingers_mm: float = 0.0  # by which a reach's fingertips are misplaced
    unmarked: bool = False  # a 6 and a 9 look just alike
    frame_seconds: float = 0.06
    quiet_frames: int = 4  # between looks that bring no news


USUAL = Faults()
FLAWLESS = Faults(0, 0, 0, 0, 0, 0, 0)
EYES = {
    "usual": USUAL,
    "rough": Faults(no_arm=0.15, shadow=0.1, repeated=0.3, no_hand=0.1, fingers_mm=14, quiet_frames=2),
    "slow": Faults(frame_seconds=1 / 3, quiet_frames=1),
    "unmarked": Faults(unmarked=True),
}


@dataclass
class _Place:
    at: Spot
    top: Piece | None = None
    seen: Piece | None = None
    changed: bool = False
    veil: Span | None = None
    due: float = 0.0  # the earliest time of the next reading
    touch: float = 0.0
    touched_at: float | None = None
    arm: Spot | None = None
    readings: tuple[Value | None, ...] = ()  # so far, of the present change
    first: Sighting | None = None


def _point(script: Script, spot: Spot) -> Point:
    point = (spot + script.seating.size / 2) / script.piece_width
    return round(point.real, 3), round(point.imag, 3)


def areas_of(script: Script) -> Areas:
    """What a table file would tell the referee."""
    seats = tuple(tuple(_point(script, spot) for spot in area) for area in script.seating.areas)
    centre = script.seating.centre
    return Areas(seats, tuple(_point(script, spot) for spot in centre) if centre else None)


def looks_of(script: Script, seed: int = 0, faults: Faults = USUAL) -> Iterator[Look]:
    eye, rows = _Eye(script, Random(seed), faults), RowEye(script, Random(seed), faults.miscounted, faults.unclear)
    for frame in range(math.ceil(script.seconds / faults.frame_seconds)):
        look = eye.look(round(frame * faults.frame_seconds, 2), wanted=frame % faults.quiet_frames == 0)
        if look:
            yield rows.added_to(look)


class _Eye:
    def __init__(self, script: Script, rng: Random, faults: Faults) -> None:
        self.script, self.rng, self.faults = script, rng, faults
        self.changes, self.coming, self.veils = deque(script.changes), deque(script.reaches), deque(script.veils)
        self.reaches: list[Reach] = []
        self.places: dict[int, _Place] = {}
        self.values: list[Value] = [*range(1, 13 if script.kind == "card" else 16), "W", "back"]

    def look(self, t: float, wanted: bool) -> Look | None:
        self._catch_up(t)
        if any(span.start <= t < span.end for span in self.script.blind):
            for place in self.places.values():
                place.due, place.readings = t + CLEAR_SECONDS, ()
            return Look(t, blind=True) if wanted else None
        arms = self._arms(t)
        sightings: list[Sighting] = []
        covered: list[Spot] = []
        for key, place in list(self.places.items()):
            if (arms or place.veil) and self._cover(place, arms, t):
                place.due, place.readings = t + CLEAR_SECONDS, ()
                covered += [place.seen.at] if place.seen and place.seen.value != CLUTTER else []
            elif place.readings or place.changed or place.touch >= RESTED_SECONDS:
                sightings += self._read(place, t) if t >= place.due else []
            elif not place.top:
                del self.places[key]
        if not (wanted or sightings):
            return None
        hands = [hand for tip, _, shoulder in arms if (hand := self._hand(tip, shoulder))]
        tips, entries = tuple(hand[0] for hand in hands), tuple(hand[1] for hand in hands)
        return Look(t, tuple(sightings), tuple(map(self._point, covered)), tips, arms=entries)

    def _hand(self, tip: Spot, shoulder: Spot) -> tuple[Point, Point | None] | None:
        """Each reach has a shoulder of its own, so what is wrong about it stays so until it has left."""
        unknown, error, misplaced, missed = _errors_of_a_reach(shoulder.real, self.faults)
        entry = None if unknown else self._point(self.script.seating.entry(tip, shoulder) + error)
        return None if missed else (self._point(tip + misplaced), entry)

    def _point(self, spot: Spot) -> Point:
        return _point(self.script, spot)

    def _catch_up(self, t: float) -> None:
        while self.changes and self.changes[0].t <= t:
            change = self.changes.popleft()
            place = self.places.setdefault(change.place, _Place(0))
            place.top = change.pieces[-1] if change.pieces else None
            place.at = place.top.at if place.top else place.at
            place.changed, place.readings, place.due = True, (), t + CLEAR_SECONDS
        while self.veils and self.veils[0][1].start <= t:
            key, veil = self.veils.popleft()
            self.places[key].veil = veil
        while self.coming and self.coming[0].poses[0].t <= t:
            self.reaches.append(self.coming.popleft())
        self.reaches = [reach for reach in self.reaches if reach.poses[-1].t > t]

    def _arms(self, t: float) -> list[tuple[Spot, Spot, Spot]]:
        """For each arm in the picture: its fingertips, the turn that lays it along the real axis, and its shoulder."""
        half, arms = self.script.seating.size / 2, []
        for reach in self.reaches:
            tip = reach.pose_at(t).tip
            if abs(tip.real) < half.real and abs(tip.imag) < half.imag:
                along = reach.shoulder - tip
                arms.append((tip, along.conjugate() / abs(along), reach.shoulder))
        return arms

    def _cover(self, place: _Place, arms: list[tuple[Spot, Spot, Spot]], t: float) -> bool:
        covered, width = place.veil is not None and t < place.veil.end, self.script.piece_width
        for tip, turn, shoulder in arms:
            offset = (place.at - tip) * turn
            covered |= offset.real > -0.6 * width and abs(offset.imag) < ARM_MM + 0.3 * width
            if abs(offset) < FINGERS_MM:
                place.touch += self.faults.frame_seconds
                place.touched_at, place.arm, covered = t, self.script.seating.entry(tip, shoulder), True
        return covered

    def _read(self, place: _Place, t: float) -> list[Sighting]:
        rng, first = self.rng, not place.readings
        if first and rng.random() < self.faults.late:
            place.due = t + rng.uniform(*LATE_SECONDS)
            return []
        place.due = t + AGAIN_SECONDS
        if rng.random() < self.faults.dropped:
            place.readings = ()  # a first reading is tried again; a further one is lost
            return []
        value, confidence = self._reading(place)
        if place.first and not first and self.faults.repeated and rng.random() < self.faults.repeated:
            value, confidence = place.first.value, place.first.confidence
        if value is None and first and not place.seen and place.top and place.top.value != CLUTTER:
            place.due = t + rng.uniform(*LATE_SECONDS)  # a new piece that was overlooked is found a little later
            return []
        sightings = self._first(place, value, confidence) if first else self._again(place, value, confidence)
        place.readings += (value,)
        if not sightings or len(place.readings) == 3 or place.readings == (value, value):
            place.readings = ()
        return [self._with_odds(seen, place.top) for seen in sightings]

    def _with_odds(self, seen: Sighting, piece: Piece | None) -> Sighting:
        if seen.value is None:
            return seen
        rng, true = Random(seen.at[0] + seen.confidence), piece.value if piece else None
        sure = seen.confidence if true == CLUTTER else _calibrated(seen.confidence, self.faults.wrong)
        if self.faults.unmarked and seen.value in (6, 9):
            best, other, share = *rng.sample((6, 9), 2), rng.uniform(0.5, 0.65)
            odds = (best, sure * share), (other, sure * (1 - share))
            return replace(seen, value=best, confidence=odds[0][1], odds=odds)
        runner_up = rng.choice([value for value in LOOKALIKES[seen.value] if value in self.values])
        if true and true != seen.value and true in self.values and rng.random() < TRUE_RUNNER_UP:
            runner_up = true
        share = min(sure, round(RUNNER_UP * (1 - sure), 5))
        return replace(seen, confidence=sure, odds=((seen.value, sure), (runner_up, share))[: 1 + bool(share)])

    def _reading(self, place: _Place) -> tuple[Value | None, float]:
        rng, true = self.rng, place.top.value if place.top else None
        if true == CLUTTER:
            return (rng.choice(self.values), rng.uniform(0.3, 0.7)) if rng.random() < 0.25 else (None, 1.0)
        if rng.random() >= self.faults.wrong:
            return true, round(1 - 0.5 * rng.random() ** 8, 3)
        others = [value for value in self.values if value != true]
        alike = [value for value in LOOKALIKES[true] if value in others] if true else others
        wrong: list[Value | None] = [rng.choice(alike), rng.choice(others), None]
        return rng.choices(wrong, [6, 3, 1 if true else 0])[0], round(rng.uniform(0.4, 1), 3)

    def _first(self, place: _Place, value: Value | None, confidence: float) -> list[Sighting]:
        top, seen, width = place.top, place.seen, self.script.piece_width
        touch, touched_at, arm = round(place.touch, 2), place.touched_at, place.arm
        place.seen, place.changed, place.touch, place.touched_at, place.arm = top, False, 0.0, None, None
        piece = top or seen
        if piece is None or (value is None and (seen is None or seen.value == CLUTTER)):
            return []
        if top is None and any(p.top and abs(p.at - piece.at) < REPLACES_WIDTHS * width for p in self.places.values()):
            return []
        entry = None
        if arm is not None and self.rng.random() >= self.faults.no_arm:
            entry = self._point(arm + self._blur(0.3 * ARM_MM))
        moved = not _same_pose(top, seen, width) or self.rng.random() < self.faults.shadow
        at, angle = self._point(piece.at + self._blur(0.015 * width)), (piece.turn + 90 + self.rng.gauss(0, 0.7)) % 180
        place.first = Sighting(at, value, confidence, round(angle, 1), moved, touch, touched_at, entry)
        if top and seen and abs(top.at - seen.at) > REPLACES_WIDTHS * width:  # a fan was squared up
            return [Sighting(self._point(seen.at), None, 1.0, angle, True, touch, touched_at, entry), place.first]
        return [place.first]

    def _again(self, place: _Place, value: Value | None, confidence: float) -> list[Sighting]:
        assert place.first
        return [Sighting(place.first.at, value, confidence, place.first.angle, moved=False, again=True)]

    def _blur(self, millimetres: float) -> Spot:
        return complex(self.rng.gauss(0, millimetres), self.rng.gauss(0, millimetres))


@lru_cache(maxsize=8)
def _errors_of_a_reach(seed: float, faults: Faults) -> tuple[bool, Spot, Spot, bool]:
    rng = Random(seed)
    unknown, error = rng.random() < faults.no_arm, complex(rng.gauss(0, 0.3), rng.gauss(0, 0.3)) * ARM_MM
    misplaced = complex(rng.gauss(0, faults.fingers_mm), rng.gauss(0, faults.fingers_mm))
    return unknown, error, misplaced, rng.random() < faults.no_hand


def _calibrated(clarity: float, wrong: float) -> float:
    """The share of readings this clear that are right, by the two distributions that `_reading` draws from."""
    if clarity < 0.5:
        return clarity
    right = (1 - wrong) * (2 * max(1 - clarity, 1e-4)) ** (-7 / 8) / 4
    return min(MOST_SURE, round(right / (right + wrong * 0.9 / 0.6), 4))


def _same_pose(one: Piece | None, other: Piece | None, width: float) -> bool:
    if one is None or other is None or one.value != other.value:
        return False
    return abs(one.at - other.at) < SAME_POSE[0] * width and abs((one.turn - other.turn + 90) % 180 - 90) < SAME_POSE[1]
