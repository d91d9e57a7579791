"""What the players are told about the camera's picture, and when a camera that was being aimed is ready."""

import math

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.language import phrase
from companion.referee.watchdog import POOR
from companion.tracking.looks import Look, Poor, is_face
from companion.vision.eyes import Eyes
from companion.watching.advice import Verdict, advice, verdict

ADVICE_SECONDS = 3.0
BLOCKED_SECONDS = 1.0  # an arm passes the lens sooner
BLOCKED = phrase("I cannot see the table: is something in front of the lens?")
PROPPED_SECONDS = 2.0  # nobody holds a phone this still for this long
MOVED_SHARE = 0.012  # of the picture's width; a stabiliser sways it by less
GLANCE_SECONDS = 0.25
THUMBNAIL = (128, 72)  # pixels
BLANK_SPREAD = 4.0  # grey levels in the picture of a phone that lies on its lens
SAME_VIEW = 0.15  # phase correlation's peak, below which two pictures show different things
DEALT_FACES = {"card": 2, "tile": 0}  # stocks lie face up; tiles stand with their backs to us, so their deal shows none


class Adviser:
    """Its words are worked out when they are asked for, and no more often than people can read them."""

    def __init__(self, eyes: Eyes, kind: str) -> None:
        self._eyes, self._kind = eyes, kind
        self._t, self._advised, self._blind_since = -math.inf, -math.inf, math.inf
        self._words: tuple[list[str], Verdict | None] = [], None
        self._poor: Poor | None = None

    def follow(self, look: Look) -> None:
        self._poor = look.poor
        self._t, self._blind_since = look.t, min(self._blind_since, look.t) if look.blind else math.inf

    def words(self) -> tuple[list[str], Verdict | None]:
        """What is wrong with the picture, and whether it will do."""
        if self._t > self._advised + ADVICE_SECONDS:
            eyes, self._advised = self._eyes, self._t
            clear = [piece.reading for piece in eyes.pieces if not piece.due]
            blocked = self._t - self._blind_since > BLOCKED_SECONDS
            faults: list[str] = [BLOCKED] if blocked else advice(eyes.frame, clear, self._kind)
            if self._poor and not blocked:  # the referee says it once, and this for as long as it lasts
                faults = [POOR[self._poor](), *(faults if self._poor in ("shaking", "slow") else ())]
            self._words = faults, verdict(clear, eyes.plane, self._kind, faults)
        return self._words


class Propping:
    """Tells a camera that stands and looks at a deal from one in somebody's hand, whose sweeps must not be refereed."""

    def __init__(self, eyes: Eyes, kind: str) -> None:
        self.sees_deal = False
        self._eyes, self._faces = eyes, DEALT_FACES[kind]
        self._still: tuple[float, Numbers] | None = None  # since when, and the picture then
        self._glanced = -math.inf

    def follow(self, frame: Picture, t: float) -> None:
        """Takes the camera's own frame, since the eyes hold theirs still."""
        if t - self._glanced < GLANCE_SECONDS:
            return
        small = cv2.cvtColor(cv2.resize(frame, THUMBNAIL, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
        self._glanced, now = t, small.astype(np.float32)
        if self._still is None or _has_moved(self._still[1], now):
            self._still = t, now
        faces = sum(is_face(piece.reading.value) for piece in self._eyes.pieces)
        self.sees_deal = t - self._still[0] >= PROPPED_SECONDS and faces >= self._faces


def _has_moved(before: Numbers, now: Numbers) -> bool:
    fade = cv2.createHanningWindow(THUMBNAIL, cv2.CV_32F)  # or the picture's own edges would always agree
    shift, likeness = cv2.phaseCorrelate((before - before.mean()) * fade, (now - now.mean()) * fade)
    return bool(now.std() < BLANK_SPREAD or likeness < SAME_VIEW or math.hypot(*shift) > MOVED_SHARE * THUMBNAIL[0])
