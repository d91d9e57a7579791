"""A piece that vision believes is lying on the table."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Value
from companion.vision.gate import Blob
from companion.vision.reading.crops import straighten
from companion.vision.reading.readings import Reading
from companion.vision.views import Cutting

SAME_LIKENESS = 0.93  # correlation; a card shifted by a fiftieth of its width falls below it


def _detail(frame: Picture, corners: Numbers) -> Numbers:
    """A place's fine detail, which light and shadow leave alone."""
    grey = cv2.cvtColor(straighten(frame, corners), cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 2.5)
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))


@dataclass(eq=False)
class Piece:
    reading: Reading
    place: Blob
    cutting: Cutting  # how it looked when it was found
    sighted: float  # when it was last reported
    detail: Numbers | None = None  # None after a bump, until it is seen again
    covered: bool = False
    in_play: bool = True  # not a pile that has only ever shown backs, as the cards in a hand do
    lain: bool = False  # for long enough to be on the table
    on_a_pile: bool = False  # it took the place of one that had
    due: bool = False  # an arm has been over it since it was last checked
    votes: list[Value] = field(default_factory=list)  # readings of the latest change, until two agree

    def remember(self, frame: Picture) -> None:
        self.detail = _detail(frame, self.reading.corners)

    def is_found_again(self, reading: Reading) -> bool:
        """After a bump or a new plane, only its outline can show that it has not moved."""
        return self.detail is None and self.reading.value == reading.value and self.reading.overlap(reading) > 0.9

    def looks_the_same(self, frame: Picture) -> bool:
        return (
            self.detail is not None
            and float((self.detail * _detail(frame, self.reading.corners)).sum()) > SAME_LIKENESS
        )
