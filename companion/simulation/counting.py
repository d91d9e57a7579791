"""Deals that are miscounted, losers who count what they have left, and what vision measures of their rows."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from companion.simulation.script import Piece, Script
from companion.simulation.stage import Stage
from companion.tracking.looks import Look, Row, point_of

EVERY_SECONDS, FOR_SECONDS = 0.4, 5.0  # a row is measured
HAND_WIDTHS = 1.0  # fingers this near a row hide some of it


def miscounted(stage: Stage, sizes: Sequence[int], pieces: float = math.inf) -> list[int] | None:
    """What each player is really dealt, if not these. One too many of so many `pieces` may be another's too few."""
    if not (stage.manner.miscounts and stage.chance(stage.manner.miscounts)):
        return None
    dealt, (seat, other) = list(sizes), stage.rng.sample(range(len(sizes)), 2)
    dealt[seat] += stage.rng.choice([-1, 1]) if dealt[seat] > 1 else 1
    dealt[other] -= sum(dealt) > pieces
    return dealt


def count_at_once(stage: Stage, count: Callable[[int, int], None]) -> bool:
    """Gives whether the losers of the last round count. Each is given their seat and what they have left."""
    if not (stage.manner.counts and stage.chance(stage.manner.counts)):
        return False
    truth, began, ended = stage.script.truths[-1], stage.now, stage.now
    for seat, left in enumerate(truth["left"]):
        if left and seat not in truth["winners"]:
            stage.now = began + stage.rng.uniform(0, 2)
            count(seat, left)
            stage.withdraw()
            ended = max(ended, stage.now)
    stage.now = ended
    stage.wait(4, 7)
    truth |= {"counted": round(ended, 2), "seconds": round(stage.now, 2)}
    return True


def lay_out(stage: Stage, row: Sequence[Piece]) -> None:
    stage.script.rows.append((stage.now, tuple(row)))


class RowEye:
    """Its chances are for each row, since every picture of one makes the same mistake."""

    def __init__(self, script: Script, rng: Random, miscounted: float, unclear: float) -> None:
        self._script, self._rng, self._miscounted, self._unclear = script, rng, miscounted, unclear
        self._coming, self._measured = deque(sorted(script.rows, key=lambda row: row[0])), -math.inf
        self._lying: list[tuple[float, Row]] = []

    def added_to(self, look: Look) -> Look:
        while self._coming and self._coming[0][0] <= look.t:
            t, pieces = self._coming.popleft()
            self._lying.append((t, self._row(pieces)))
        self._lying = [(t, row) for t, row in self._lying if look.t - t < FOR_SECONDS]
        if not self._lying or look.blind or look.t - self._measured < EVERY_SECONDS:
            return look
        self._measured = look.t
        return replace(look, rows=tuple(_under(look, row) for _, row in self._lying))

    def _row(self, pieces: Sequence[Piece]) -> Row:
        rng, script, right = self._rng, self._script, len(pieces)
        wrong = right + rng.choice([-1, 1]) if right > 1 else 2
        doubt = rng.uniform(0.01, 0.5) if right > 1 and rng.random() < self._unclear else 0.001 * rng.random()
        best, other = (wrong, right) if rng.random() < max(doubt, self._miscounted) else (right, wrong)
        first, last = ((piece.at + script.seating.size / 2) / script.piece_width for piece in (pieces[0], pieces[-1]))
        half = (last - first) / abs(last - first) / 2 if right > 1 else 0.5
        steps = 2 + int(2 * abs(last - first + 2 * half))
        path = (first - half + (last - first + 2 * half) * step / steps for step in range(steps + 1))
        return Row(tuple(map(point_of, path)), ((best, 1 - doubt), (other, doubt)))


def _under(look: Look, row: Row) -> Row:
    hidden = any(math.dist(tip, point) < HAND_WIDTHS for tip in look.hands for point in row.path)
    return replace(row, muddled=float(hidden))
