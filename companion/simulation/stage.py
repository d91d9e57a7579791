"""Turns what a player does into timed gestures: reaching, laying, picking up, fidgeting."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random

from companion.simulation.script import CLUTTER, Change, Json, Manner, Piece, Pose, Reach, Script, Span, Spot
from companion.tracking.looks import Value

HAND_SPEED = 1500.0  # mm a second, on top of the time to start and stop
SHOULDER_MM = 330.0  # beyond the picture's edge
VISIBLE_DEPTH = 6  # pieces of a pile that can show at all
HIDDEN_SECONDS = (2.0, 10.0)
BLOCKED_SECONDS = (2.0, 8.0)
FOUL_SHOWS_SECONDS = 2.0  # a foul lies at least this long, so the lens must be clear for that time


class Stage:
    """One clock and one playing hand. Fidgets run beside it."""

    def __init__(self, rng: Random, script: Script, manner: Manner) -> None:
        self.rng, self.script, self.manner = rng, script, manner
        self.seats = script.seating.seats
        self.now = 0.0
        self.piles: defaultdict[int, list[Piece]] = defaultdict(list)
        self.paces = [rng.uniform(0.75, 1.4) for _ in self.seats]
        self._sides = [rng.uniform(60, 190) * (-1 if rng.random() < 0.2 else 1) for _ in self.seats]
        self._places = itertools.count()
        self._reach: Reach | None = None
        self._veils: dict[int, Span] = {}
        self._clutter = self.new_place()

    def new_place(self) -> int:
        return next(self._places)

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def scatter(self, millimetres: float) -> Spot:
        return complex(self.rng.gauss(0, millimetres), self.rng.gauss(0, millimetres))

    def wait(self, least: float, most: float) -> None:
        """Time passes; a hand that is out stays where it is."""
        self.now += self.rng.uniform(least, most)
        if self._reach:
            self._reach.poses.append(Pose(self.now, self._reach.poses[-1].tip))

    def go(self, seat: int, to: Spot, holds: Iterable[Piece] = ()) -> None:
        if self._reach and self._reach.seat != seat:
            self.withdraw()
        if not self._reach:
            self._reach = self._new_reach(seat, to, self.now)
        self.now += self._travel(seat, self._reach.poses[-1].tip, to)
        self._reach.poses.append(Pose(self.now, to, tuple(holds)))

    def withdraw(self, holds: Iterable[Piece] = ()) -> None:
        if self._reach:
            self.go(self._reach.seat, self._outside(self._reach.poses[-1].tip, self._reach.shoulder), holds)
            self._reach = None

    def arrange(self, place: int, pieces: Sequence[Piece], t: float | None = None) -> None:
        self.piles[place] = list(pieces)
        t = self.now if t is None else t
        self.script.changes.append(Change(t, place, tuple(pieces[-VISIBLE_DEPTH:])))
        if veil := self._veils.pop(place, None):
            veil.end = min(veil.end, t)

    def put(self, place: int, piece: Piece) -> None:
        self.arrange(place, [*self.piles[place], piece])

    def take(self, place: int) -> Piece:
        *rest, top = self.piles[place]
        self.arrange(place, rest)
        return top

    def perhaps_hide(self, *places: int) -> bool:
        """Keep what just landed from the camera, for a while or until the next thing happens there."""
        if not self.chance(self.manner.hidden):
            return False
        end = self.now + self.rng.uniform(*HIDDEN_SECONDS)
        for place in places:
            self._veils[place] = Span(self.now, end)
            self.script.veils.append((place, self._veils[place]))
        return True

    def unveil(self) -> None:
        for veil in self._veils.values():
            veil.end = min(veil.end, self.now)

    def idle_hand(self, seat: int, at: Spot) -> None:
        """A hand rests on the table for some seconds while play goes on."""
        reach = self._new_reach(seat, at, self.now)
        arrived = self.now + self._travel(seat, reach.poses[0].tip, at)
        leaves = arrived + self.rng.uniform(0.5, 4)
        reach.poses.extend([Pose(arrived, at), Pose(leaves, at), Pose(leaves + 0.5, reach.poses[0].tip)])

    def show_hand(self, seat: int, value: Value) -> None:
        """A piece in someone's hand dips into the picture, face towards a tilted camera."""
        sitter, place = self.seats[seat], self.new_place()
        at = sitter.edge - sitter.out * complex(self.rng.uniform(45, 60), self.rng.choice([-1, 1]) * 200)
        self.arrange(place, [Piece(value, at, sitter.turn + self.rng.uniform(-30, 30))])
        self.arrange(place, [], self.now + self.rng.uniform(0.4, 3))

    def move_clutter(self, seat: int, at: Spot) -> None:
        """A mug is put down or taken away."""
        there = self.piles[self._clutter]
        self.go(seat, there[0].at if there else at)
        self.arrange(self._clutter, [] if there else [Piece(CLUTTER, at, self.rng.uniform(0, 360))])
        self.wait(0.3, 0.6)
        self.withdraw()

    def end_round(self, truth: Json, began: float) -> None:
        self.withdraw()
        if self.chance(self.manner.blocked):
            start = self.rng.uniform(began, self.now)
            self._block_lens(Span(start, start + self.rng.uniform(*BLOCKED_SECONDS)), truth)
        self.now = max(self.now, *(span.end for span in [Span(0, 0), *self._veils.values(), *self.script.blind]))
        self.wait(5, 6)
        self.script.truths.append({**truth, "seconds": round(self.now, 2)})

    def finish(self) -> Script:
        self.script.changes.sort(key=lambda change: change.t)
        self.script.reaches.sort(key=lambda reach: reach.poses[0].t)
        self.script.seconds = self.now
        return self.script

    def _block_lens(self, span: Span, truth: Json) -> None:
        self.script.blind.append(span)
        for move in truth["moves"]:
            if span.start - 1 < move["t"] < span.end:
                move["hidden"] = True
        for foul in truth["fouls"]:
            if span.start - FOUL_SHOWS_SECONDS < foul["t"] < span.end + 1:
                foul["plain"] = False

    def _new_reach(self, seat: int, to: Spot, t: float) -> Reach:
        sitter = self.seats[seat]
        shoulder = sitter.edge + sitter.out * complex(SHOULDER_MM, -self._sides[seat]) + self.scatter(25)
        reach = Reach(seat, shoulder, [Pose(t, self._outside(to, shoulder))])
        self.script.reaches.append(reach)
        return reach

    def _outside(self, inside: Spot, shoulder: Spot) -> Spot:
        edge = self.script.seating.entry(inside, shoulder)
        return edge + (shoulder - edge) * 0.3

    def _travel(self, seat: int, start: Spot, end: Spot) -> float:
        return (0.2 + abs(end - start) / HAND_SPEED) * self.paces[seat] * self.rng.uniform(0.85, 1.2)
