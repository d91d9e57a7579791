"""Where fingers have been, for how long, and on whose arm."""

import math
from collections import deque
from dataclasses import dataclass

from companion.sightings import Point
from companion.vision.gate import Gate
from companion.vision.reading import Reading

REMEMBER_SECONDS = 12.0
FINGER_WIDTHS = 0.7  # the end of an arm that counts as fingertips, in piece widths
RESTING_SPEED = 4.0  # piece widths a second; a faster hand is only passing over
LARGEST_ARM = 0.25  # of the picture


@dataclass(frozen=True)
class Hand:
    t: float
    seconds: float
    tip: Point  # frame pixels
    entry: Point
    resting: bool


@dataclass(frozen=True)
class Touch:
    seconds: float = 0.0
    ended: float | None = None
    entry: Point | None = None


class Touches:
    def __init__(self) -> None:
        self.hands: list[Hand] = []
        self._trail: deque[Hand] = deque()

    def update(self, gate: Gate, seconds: float, piece_width: float) -> None:
        before, self.hands = self.hands, []
        width = piece_width * gate.scale
        for blob in gate.blobs:
            if blob.is_arm and width**2 < blob.mask.size and gate.share < LARGEST_ARM:
                tip, entry = ((x / gate.scale, y / gate.scale) for x, y in gate.reach(blob, FINGER_WIDTHS * width))
                step = min((math.dist(tip, hand.tip) for hand in before), default=math.inf)
                self.hands.append(Hand(gate.t, seconds, tip, entry, step <= RESTING_SPEED * piece_width * seconds))
        self._trail.extend(self.hands)
        while self._trail and self._trail[0].t < gate.t - REMEMBER_SECONDS:
            self._trail.popleft()

    def at(self, piece: Reading, since: float, reach: float) -> Touch:
        """Fingers on a piece, or within `reach` piece widths of its middle line, after `since`."""
        ends = [(piece.corners[n] + piece.corners[n + 1]) / 2 * 0.55 + piece.corners.mean(0) * 0.45 for n in (0, 2)]
        spine = [piece.middle, *(tuple(end.tolist()) for end in ends)]
        near = [
            hand
            for hand in self._trail
            if hand.t > since
            and math.dist(hand.tip, piece.middle) < (reach + 1) * piece.width
            and any(math.dist(hand.tip, point) < reach * piece.width for point in spine)
        ]
        resting = [hand for hand in near if hand.resting]
        if not near:
            return Touch()
        last = resting or near
        return Touch(sum(hand.seconds for hand in resting), last[-1].t, last[len(last) // 2].entry)
