"""Finds the table's plane from every face seen so far, and reads pieces as if from straight above."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Literal

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Areas
from companion.vision.plane.geometry import moved, outline
from companion.vision.plane.plane import Plane, flatten_by_file, flatten_by_pieces
from companion.vision.plane.table_file import TableFile
from companion.vision.reading.mirror import Mirror
from companion.vision.reading.readings import SURE_BELIEF, Reading, TaughtDeck, name_pieces, read_window

KEPT_OUTLINES = 60
ENOUGH_OUTLINES = 8  # until then the plane may rest on a card in somebody's hand
SAME_PLACE_OUTLINES = 3  # at most, so that no one pile or held card outweighs the table
# A box that covers this many times the usual area is a piece held up, nearer to the camera. A tile's takes in its side.
RAISED = {"card": 1.33, "tile": 1.8}
SMALL, ON_A_SCREEN = 0.65, 0.42  # piece widths, on the plane
FARTHEST = 0.48  # in the picture, against the size of near pieces
REFIT_SHARE = 0.25  # of the outlines are new; while they are few, any one is
DISTORTION = 0.08  # a smaller change of the plane is not worth refereeing the round again
Care = Literal["sweep", "glance", "close"]  # a sweep is large and coarse; a close look finds faint pieces too


def _plain_face(reading: Reading) -> bool:
    """Backs are left out: the draw pile has height, and tiles on a rack stand on edge."""
    return reading.value != "back" and reading.confidence > 0.8


class Surveyor:
    """`plane` is None until a piece has shown how large pieces are."""

    def __init__(self, kind: str, table: TableFile | None, deck: TaughtDeck | None) -> None:
        self.kind, self.table, self.deck = kind, table, deck
        self.mirror, self._mirrored = Mirror(deck), False
        self._plane: Plane | None = None  # as the picture shows it
        self._outlines: deque[Numbers] = deque(maxlen=KEPT_OUTLINES)
        self._boxes: deque[Numbers] = deque(maxlen=KEPT_OUTLINES)  # the same pieces as the finder boxes them
        self._stand_ins: list[Numbers] = []
        self._unfitted = 0
        self._shift: Numbers = np.eye(3)  # from the first frame's pixels to this one's

    @property
    def plane(self) -> Plane | None:
        """As the table really is, so that seats run clockwise in a mirrored picture too."""
        return self._plane.mirrored if self._plane and self._mirrored else self._plane

    @property
    def settled(self) -> bool:
        return len(self._outlines) >= ENOUGH_OUTLINES

    @property
    def has_seen_faces(self) -> bool:
        return len(self._outlines) >= ENOUGH_OUTLINES / 2

    @property
    def areas(self) -> Areas | None:
        return self.plane.areas(self.table, self._shift) if self.plane and self.table else None

    @property
    def marked(self) -> Numbers | None:
        """The table file's rectangle, in this frame's pixels."""
        return moved(self.table.corners, self._shift) if self.table and self.table.corners else None

    def read(
        self,
        frame: Picture,
        pixels: Numbers,
        margin: float,
        wanted: Callable[[Numbers], bool] = lambda _: True,
        care: Care = "close",
    ) -> list[Reading]:
        """The pieces within `margin` piece widths of these pixels."""
        assert self._plane
        patch = self._plane.patch(frame, pixels, margin, coarse=care == "sweep")
        window = (0, 0, patch.picture.shape[1], patch.picture.shape[0]) if care == "close" else None
        found = read_window(
            patch.picture, self.kind, patch.width, window, self.mirror, lambda box: wanted(patch.to_frame(box))
        )
        found = [replace(reading, corners=patch.to_frame(reading.corners)) for reading in found]
        return [reading for reading in found if self.lies_flat(reading.corners)]

    def lies_flat(self, box: Numbers) -> bool:
        """Neither held up, nor a small picture of a piece."""
        if self._plane and math.sqrt(cv2.contourArea(self._plane.places(box))) < SMALL:
            return False
        if not (self._plane and self.settled and self._boxes):
            return True
        area, *others = (cv2.contourArea(b) for b in self._plane.places(np.r_[box, *self._boxes]).reshape(-1, 4, 2))
        return bool(area < RAISED[self.kind] * np.median(others))

    def is_on_a_screen(self, frame: Picture, card: Reading) -> bool:
        """A small card with table all round it passes for a white one, but is likelier at its own size."""
        assert self._plane
        patch = self._plane.patch(frame, card.corners, 0.1)
        small = read_window(patch.picture, self.kind, ON_A_SCREEN * patch.width, None, self.mirror)
        return any(inner.belief > max(card.belief, SURE_BELIEF) for inner in small)

    def name(self, frame: Picture, corners: Numbers) -> Reading:
        assert self._plane
        patch = self._plane.patch(frame, corners, 0.2)
        (reading,) = name_pieces(patch.picture, [(1.0, patch.from_frame(corners))], self.kind, self.mirror)
        return replace(reading, corners=corners)

    def learn(self, frame: Picture, reading: Reading) -> None:
        """From a piece that was read on the plane."""
        there = sum(math.dist(known.mean(0), reading.middle) < reading.width / 2 for known in self._outlines)
        if self._plane and _plain_face(reading) and there < SAME_PLACE_OUTLINES:
            self._boxes.append(reading.corners)
            patch = self._plane.patch(frame, reading.corners, 0.5)
            self._outlines.append(patch.to_frame(outline(patch.picture, patch.from_frame(reading.corners))))
            self._unfitted += 1 if there else 2  # a new place tells more of the slant

    def start_from(self, frame: Picture, readings: Sequence[Reading]) -> None:
        """From pieces found in the slanted picture itself. Their boxes fit badly, so each is found again from above."""
        boxes = [reading.corners for reading in readings if _plain_face(reading)]
        if not (boxes or self._plane) and self.kind == "card":  # backs, or a deck that we cannot read, do meanwhile
            self._stand_ins = [outline(frame, r.corners) for r in readings if r.belief > SURE_BELIEF]
        outlines = [outline(frame, box) for box in boxes]
        for _ in range(2 if boxes else 0):
            trial = Surveyor(self.kind, None, self.deck)
            trial.mirror, trial._plane = self.mirror, self._fitted(frame, outlines)
            for box in boxes:
                for reading in trial.read(frame, box, 0.6, lambda other, box=box: _same_place(box, other)):  # type: ignore[misc]
                    trial.learn(frame, reading)
            outlines = list(trial._outlines)
            if not outlines:
                return
        self._outlines.extend(outlines)
        self._unfitted += len(outlines)

    def refit(self, frame: Picture) -> Numbers | None:
        """If the plane has changed: the homography from the old table coordinates to the new."""
        old, turned = self.plane, self._mirrored != self.mirror.mirrored
        if not (self._fit_again(frame) or (old and turned)):
            return None
        self._mirrored = self.mirror.mirrored
        assert self.plane
        return self.plane.matrix @ old.inverse if old else np.eye(3)

    def _fit_again(self, frame: Picture) -> bool:
        if self._stand_ins and not (self._plane or self._outlines):
            self._plane = self._fitted(frame, self._stand_ins)
            return True
        if self._unfitted <= REFIT_SHARE * len(self._outlines) * self.settled:
            return False
        stand_ins = [] if self.has_seen_faces else self._stand_ins
        new, self._unfitted = self._fitted(frame, [*self._outlines, *stand_ins]), 0
        if self._plane and self._plane.distortion(new, np.mean(self._outlines, axis=1)) < DISTORTION:
            return False
        self._plane = new
        return True

    def follow(self, shift: Numbers) -> None:
        """The camera moved: `shift` takes old pixels to new ones."""
        self._shift, self._plane = shift @ self._shift, self._plane and self._plane.shifted(shift)
        self._outlines = deque((moved(corners, shift) for corners in self._outlines), KEPT_OUTLINES)
        self._stand_ins = [moved(corners, shift) for corners in self._stand_ins]
        self._boxes = deque((moved(corners, shift) for corners in self._boxes), KEPT_OUTLINES)

    def _fitted(self, frame: Picture, outlines: list[Numbers]) -> Plane:
        """Without the small copies that a screen in view shows."""
        rows, sizes = np.array([(y, size) for (_, y), size in map(cv2.minEnclosingCircle, outlines)]).T
        beyond = np.array([np.percentile(sizes[rows < row + sizes], 90) for row in rows])  # which should be no larger
        outlines = list(compress(outlines, sizes >= np.maximum(FARTHEST * np.percentile(sizes, 75), SMALL * beyond)))
        if self.table:
            return Plane.sized_by(flatten_by_file(self.table) @ np.linalg.inv(self._shift), outlines)
        return Plane.sized_by(flatten_by_pieces(outlines, self.kind, frame.shape[1], frame.shape[0]), outlines)


def _same_place(box: Numbers, other: Numbers) -> bool:
    return Reading("", 0, box).overlap(Reading("", 0, other)) > 0.5
