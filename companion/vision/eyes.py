"""Frames in, looks out. The models run only where the gate saw a change come to rest."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import PIECE_MM, Look, Point, Sighting
from companion.vision.fingertips import Fingertips, Touch
from companion.vision.gate import Blob, Gate
from companion.vision.pieces import Piece
from companion.vision.plane.geometry import moved
from companion.vision.plane.plane import Plane
from companion.vision.plane.rim import Rim
from companion.vision.plane.surveyor import Surveyor
from companion.vision.plane.table_file import TableFile
from companion.vision.reading.readings import Reading, TaughtDeck, read_around, read_picture
from companion.vision.views import cut

SETTLE_SECONDS = 0.06  # a laid piece must have stopped sliding for this long
AGAIN_SECONDS = 0.06  # between two readings of one change
RESTING_SECONDS = 0.8  # an arm this still may be no arm
LEFT_SECONDS = 0.3  # a piece that is still this long beside an arm, with no finger on it, has been laid
FURNITURE_SECONDS = 8.0  # whatever lies over the edge this long is part of the table, unless it hides a piece
FOR_GOOD_SECONDS = 45.0
SURVEY_SECONDS = 15.0  # between looks at the whole table, for anything that the gate missed
EARLY_SURVEY_SECONDS = 3.0  # while pieces are few, since the rim may yet leave some out
LAIN_SECONDS = 1.0  # a piece that is still for this long is in nobody's hand
SEARCH_SECONDS = 1.0  # between tries to find the table again in a picture that is all different
LAYING_SECONDS = 4.0  # the longest that starting a pile is taken to last
ARM_HEIGHT_MM = 90.0  # above the table at the rim; a slanted camera sees an arm beyond where it is
EDGE_WIDTHS = 1.7  # from the middle of a tile to the far side of the next in its set
COVERED_SHARE = 0.03
REPLACES = 0.28  # overlap at which a new piece lies on an old one and not beside it
TOUCH_SECONDS = 0.12  # fingers that stayed this long may have laid an identical card
HAND_WIDTHS = {"card": 4.5, "tile": 16.0}  # the area of a small hand, in square piece widths
REACH = {"card": 0.68, "tile": 1.6}  # piece widths from fingertips to a piece that they touch


class Eyes:
    """Watches one camera."""

    def __init__(self, kind: str, table: TableFile | None = None, deck: TaughtDeck | None = None) -> None:
        self.kind, self.surveyor = kind, Surveyor(kind, table, deck)
        self.pieces: list[Piece] = []
        self.gate: Gate | None = None
        self.frame: Picture = np.zeros((1, 1, 3), np.uint8)
        self._width = 0.0  # of a piece in the middle of the frame, in pixels
        self.fingertips, self._rim = Fingertips(PIECE_MM[kind]), Rim(kind)
        self._surveyed = self._arms_checked = -math.inf
        self._emptied: deque[tuple[float, Reading]] = deque(maxlen=20)
        self._loose: list[Blob] = []  # islands that are no pieces: hands, or clutter
        self._cleared: list[Blob] = []  # what was taken for an arm, and may hide news
        self._sightings: list[Sighting] = []

    @property
    def plane(self) -> Plane | None:
        return self.surveyor.plane

    def look(self, frame: Picture, t: float) -> Look:
        if self.gate is None or frame.shape != self.frame.shape:
            self._start(frame, t)
        assert self.gate
        gate, seconds, self.frame, self._sightings = self.gate, min(0.5, t - self.gate.t), frame, []
        many = max(2, 0.6 * len(self.pieces))
        shaken = gate.share > 0.003 and sum(gate.disturbed(piece.place) > 0.05 for piece in self.pieces) > many
        shift = gate.update(frame, t, suspect_bump=shaken)
        if shift is not None:
            self._follow(gate, shift)
        if gate.blind and not self._recovers(gate):
            return Look(t, blind=True)
        remap = self._refit(gate)
        self._place_rim(gate, bool(remap) or shift is not None)
        self._spot_loose_hands(gate)
        piles = [piece.reading.middle for piece in self.pieces if piece.lain or piece.on_a_pile]
        self.fingertips.update(gate, seconds, self._width, piles)
        for piece in self.pieces:
            piece.covered = gate.under_arm(piece.place) > COVERED_SHARE or (piece.due and gate.is_restless(piece.place))
            piece.due |= piece.covered
        self._read_again(gate)
        self._watch_changes(gate)
        self._check_uncovered(gate)
        self._survey(gate)
        return self._on_the_table(self.plane, t, remap) if self.plane else Look(t)

    def _on_the_table(self, plane: Plane, t: float, remap: tuple[float, ...]) -> Look:
        covered = tuple(plane.place(piece.reading.middle) for piece in self.pieces if piece.due)
        at_edge = tuple(plane.place(piece.reading.middle) for piece in self.pieces if self._is_at_edge(piece.reading))
        tips = tuple(plane.place(arm.tip) for arm in self.fingertips.reaching)
        arms = tuple(self._arm(plane, arm.entry) for arm in self.fingertips.reaching)
        return Look(t, tuple(self._sightings), covered, tips, False, at_edge, remap, arms)

    def _watch_changes(self, gate: Gate) -> None:
        while self._cleared:
            self._look_at(gate, self._cleared.pop())
        check_arms = gate.t - self._arms_checked >= LEFT_SECONDS / 2
        self._arms_checked = gate.t if check_arms else self._arms_checked
        for blob in gate.blobs:
            if not blob.is_arm:
                self._watch_island(gate, blob)
            elif check_arms:
                self._watch_arm(gate, blob)

    def _is_at_edge(self, reading: Reading) -> bool:
        (x, y), (height, width) = reading.middle, self.frame.shape[:2]
        return min(x, y, width - x, height - y) < EDGE_WIDTHS * reading.width

    def _arm(self, plane: Plane, entry: Point) -> Point:
        return plane.below(entry, ARM_HEIGHT_MM / PIECE_MM[self.kind], self.frame.shape[1::-1])

    def _start(self, frame: Picture, t: float) -> None:
        before, self.gate, self._surveyed = self.gate, Gate(frame, t), -math.inf
        self._cleared, self._loose = [], []
        zoom, self.frame, self._width = frame.shape[1] / self.frame.shape[1], frame, frame.shape[1] / 20
        if before:  # the camera changed its resolution
            self._follow(self.gate, np.diag([zoom, zoom, 1]))

    def _refit(self, gate: Gate) -> tuple[float, ...]:
        known, remap = self.plane, self.surveyor.refit(self.frame)
        if self.plane:
            self._width = self.plane.piece_width((self.frame.shape[1] / 2, self.frame.shape[0] / 2))
        if remap is None:
            return ()
        self._surveyed = -math.inf  # a better plane may show more, and outline or read the rest differently
        for piece in self.pieces:
            piece.detail, piece.due = None, True
        return tuple(remap.ravel().tolist()) if known else ()

    def _place_rim(self, gate: Gate, changed: bool) -> None:
        lain = [
            piece
            for piece in self.pieces
            if piece.in_play and not (piece.lain or piece.due) and gate.t - piece.sighted > LAIN_SECONDS
        ]
        for piece in lain:
            piece.lain = True
        if self.plane and (self._rim.include([piece.reading.middle for piece in lain], self._width / 2) or changed):
            gate.watch_within(
                self._rim.outline(self.plane, self.frame.shape[1], self.frame.shape[0], self.surveyor.marked)
            )

    def _follow(self, gate: Gate, shift: Numbers) -> None:
        self.surveyor.follow(shift)
        self._rim.follow(shift)
        for piece in self.pieces:
            piece.reading = replace(piece.reading, corners=moved(piece.reading.corners, shift))
            piece.place, piece.detail, piece.due = gate.footprint(piece.reading.corners), None, True

    def _recovers(self, gate: Gate) -> bool:
        """A picture that is all different, but still and with pieces in it, is the table in a new light."""
        for piece in self.pieces:
            piece.due = True
        if gate.t - self._surveyed < SEARCH_SECONDS or (gate.last_motion > gate.t - 0.5).mean() > 0.05:
            return False
        self._surveyed = gate.t
        if self.pieces and not self._read_table(lambda corners: True):
            return False
        gate.settle_all()
        self._surveyed = -math.inf
        return True

    def _spot_loose_hands(self, gate: Gate) -> None:
        """A sleeve may match the table, which leaves the hand an island. It is still a hand."""
        hand = HAND_WIDTHS[self.kind] * (self._width * gate.scale) ** 2
        known, self._loose = self._loose, []
        for blob in [blob for blob in gate.blobs if not blob.is_arm and blob.area > hand / 3]:
            if any(blob.meets(old) and blob.area > 0.75 * old.area for old in known):
                self._loose.append(gate.take_for_arm(blob))
            elif blob.area > hand and gate.still_for(blob) < SETTLE_SECONDS:
                gate.take_for_arm(blob)

    def _watch_island(self, gate: Gate, blob: Blob) -> None:
        if gate.is_restless(blob):
            for piece in self.pieces:
                piece.due |= piece.place.meets(blob)
        elif gate.still_for(blob) < SETTLE_SECONDS or not self._look_at(gate, blob):
            return
        gate.stir(blob, 0.3 * self._width)
        gate.settle(blob)

    def _watch_arm(self, gate: Gate, blob: Blob) -> None:
        still = gate.still_for(blob)
        hidden = [piece for piece in self.pieces if piece.covered and piece.place.meets(blob)]
        for_good = still > (FOR_GOOD_SECONDS if hidden else FURNITURE_SECONDS)
        if for_good or (still >= RESTING_SECONDS and not (gate.is_solid(blob) or self._are_blotted_out(hidden))):
            gate.settle(blob)
            self._cleared += [] if gate.is_restless(blob) else [blob]
            return
        for part in gate.left_behind(blob, LEFT_SECONDS, self._width**2 / 4) if self.plane else ():
            if all([self._take_if_laid(gate, reading) for reading in self._read(gate, part)]):
                gate.pass_over(part)

    def _are_blotted_out(self, pieces: list[Piece]) -> bool:
        """An arm's outline is lost among cards, but no change of light takes their detail. One may have been played."""
        return sum(piece.detail is not None and not piece.looks_the_same(self.frame) for piece in pieces) > 1

    def _take_if_laid(self, gate: Gate, reading: Reading) -> bool:
        """False if it is too soon to tell."""
        place = gate.footprint(reading.corners, 1.2)
        if gate.disturbed(place) <= 0.3 or gate.is_restless(place):
            return True
        if gate.still_for(place) < LEFT_SECONDS:
            return False  # the fingers may be letting go of it
        if not self._is_held(gate, reading):
            self._take(gate, reading)
            gate.settle(place)
        return True

    def _is_held(self, gate: Gate, reading: Reading) -> bool:
        """A tall pile's own side shows beside its top, so there it takes fingers that lead away."""
        piles = [piece.reading for piece in self.pieces if piece.lain or piece.on_a_pile]
        others = [pile.corners for pile in piles if pile.overlap(reading) < REPLACES]
        return gate.is_held(reading.corners) and (len(others) == len(piles) or gate.leads_away(reading.corners, others))

    def _read(self, gate: Gate, blob: Blob) -> list[Reading]:
        assert self.plane
        pixels = self.plane.within_view(gate.hull(blob), *self.frame.shape[1::-1])
        margin = 0.6 if np.ptp(self.plane.places(pixels), axis=0).min() > 1 else 1.4
        return self.surveyor.read(self.frame, pixels, margin, lambda box: gate.footprint(box).meets(blob))

    def _read_table(self, wanted: Callable[[Numbers], bool]) -> list[Reading]:
        assert self.plane
        return self.surveyor.read(self.frame, self.plane.in_view(*self.frame.shape[1::-1]), 0, wanted, survey=True)

    def _search(self, gate: Gate, blob: Blob) -> None:
        """Look for pieces of any size and slant, since the plane is unknown or may be wrong."""
        hull = gate.hull(blob)
        margin = 0.5 * np.ptp(hull, axis=0).max()
        left, top = np.maximum(hull.min(0) - margin, 0).astype(int).tolist()
        right, bottom = (hull.max(0) + margin).astype(int).tolist()
        found = read_around(self.frame, self.kind, (left, top, right, bottom), self.surveyor.mirror)
        self.surveyor.start_from(self.frame, [r for r in found if gate.footprint(r.corners).meets(blob)])

    def _look_at(self, gate: Gate, blob: Blob) -> bool:
        """Report what changed in a place. False if an arm is still in the way."""
        if not self.plane:
            self._search(gate, blob)
            return True
        known = [piece for piece in self.pieces if piece.place.meets(blob)]
        if all(piece.covered for piece in known) and (known or gate.is_shadow(blob)):
            return not known
        readings = self._read(gate, blob)
        if not (readings or known or self.surveyor.settled):
            self._search(gate, blob)
        accounted = [*(reading.corners for reading in readings), *(piece.reading.corners for piece in known)]
        if gate.changed_beside(blob, accounted) > HAND_WIDTHS[self.kind] * self._width**2 / 4 and gate.is_solid(blob):
            self._loose.append(gate.take_for_arm(blob))
            for piece in known:
                piece.covered = piece.due = True
            return False
        self._replace(gate, [piece for piece in known if not piece.covered], readings)
        return True

    def _replace(self, gate: Gate, pieces: list[Piece], readings: list[Reading]) -> None:
        for reading in readings:
            if gate.under_arm(gate.footprint(reading.corners)) <= COVERED_SHARE:
                self._take(gate, reading)
        for piece in pieces:
            if piece in self.pieces and all(piece.reading.overlap(reading) < REPLACES for reading in readings):
                self._miss(gate, piece)

    def _check_uncovered(self, gate: Gate) -> None:
        """The gate is too coarse to see a card land squarely on its twin, so each pile that comes clear is compared."""
        for piece in list(self.pieces):
            if (
                piece.due
                and not piece.covered
                and piece in self.pieces
                and gate.still_for(piece.place) >= SETTLE_SECONDS
            ):
                if piece.looks_the_same(self.frame):
                    self._keep(gate, piece)
                else:
                    self._look_at(gate, piece.place)
                    gate.stir(piece.place, 0)

    def _survey(self, gate: Gate) -> None:
        if gate.t - self._surveyed < (SURVEY_SECONDS if self.surveyor.settled else EARLY_SURVEY_SECONDS):
            return
        self._surveyed = gate.t

        def news(corners: Numbers) -> bool:
            place, box = gate.footprint(corners), Reading("", 0, corners)
            known = any(piece.reading.overlap(box) >= REPLACES for piece in self.pieces)
            return not known and gate.disturbed(place) <= COVERED_SHARE and not gate.is_restless(place)

        if self.plane:
            for reading in self._read_table(news):
                self._take(gate, reading)
        else:
            self.surveyor.start_from(self.frame, read_picture(self.frame, self.kind, self.surveyor.mirror))

    def _take(self, gate: Gate, reading: Reading) -> None:
        below = sorted(self.pieces, key=lambda piece: -piece.reading.overlap(reading))
        below = [piece for piece in below if piece.reading.overlap(reading) >= REPLACES]
        old = below[0] if below else None
        if old and old.reading.value == reading.value and old.looks_the_same(self.frame):
            self._keep(gate, old)
            return
        piece = Piece(
            reading,
            gate.footprint(reading.corners),
            cut(self.frame, reading, gate.t),
            old.sighted if old else self._bare_since(reading, gate.t),
            in_play=reading.value != "back" or self.kind == "tile" or bool(old and old.in_play),
            on_a_pile=bool(old and (old.lain or old.on_a_pile)),
        )
        piece.remember(self.frame)
        self.pieces = [other for other in self.pieces if other not in below] + [piece]
        self.surveyor.learn(self.frame, reading)
        if old and old.is_found_again(reading):
            self._report(gate, piece, moved=False)
            return
        # A card hides the one below it; a tile that was pushed off its place leaves it bare.
        for other in below if self.kind == "tile" else below[1:]:
            if math.dist(other.reading.middle, reading.middle) > 0.4 * reading.width:
                self._report(gate, other, bare=True)
        piece.votes = [reading.value]
        self._report(gate, piece)

    def _bare_since(self, reading: Reading, t: float) -> float:
        """Touches before this had to do with another piece."""
        return max([t - LAYING_SECONDS, *(when for when, gone in self._emptied if gone.overlap(reading) > 0)])

    def _keep(self, gate: Gate, piece: Piece) -> None:
        if piece.due or piece.sighted < gate.t:
            if self._touch(piece, piece.sighted).seconds >= TOUCH_SECONDS:
                self._report(gate, piece, moved=False)
            piece.due = False
            piece.remember(self.frame)

    def _miss(self, gate: Gate, piece: Piece) -> None:
        """The finder no longer sees a piece. Before calling its place bare, ask the reader."""
        if piece.looks_the_same(self.frame):
            self._keep(gate, piece)
            return
        reading = self.surveyor.name(self.frame, piece.reading.corners)
        named = reading.belief > 0.9 and reading.confidence > 0.8 and (reading.value != "back" or self.kind == "card")
        if named and self.surveyor.lies_flat(reading.corners):
            self._take(gate, reading)
        else:
            self.pieces.remove(piece)
            self._emptied.append((gate.t, piece.reading))
            self._report(gate, piece, bare=True)

    def _read_again(self, gate: Gate) -> None:
        waiting = [p for p in self.pieces if p.votes and not p.due and gate.t - p.sighted >= AGAIN_SECONDS]
        waiting = [piece for piece in waiting if gate.still_for(piece.place) >= SETTLE_SECONDS]
        for piece in waiting:
            reading = self.surveyor.name(self.frame, piece.reading.corners)
            piece.votes = [] if reading.value in piece.votes or len(piece.votes) > 1 else [*piece.votes, reading.value]
            piece.reading = reading
            self._report(gate, piece, again=True, moved=False)

    def _touch(self, piece: Piece, since: float) -> Touch:
        others = [other.reading for other in self.pieces if other.reading.overlap(piece.reading) < REPLACES]
        return self.fingertips.at(piece.reading, others, since, REACH[self.kind])

    def _report(self, gate: Gate, piece: Piece, bare: bool = False, moved: bool = True, again: bool = False) -> None:
        assert self.plane
        reading = piece.reading
        touch = self._touch(piece, gate.t if again else piece.sighted)
        sighting = Sighting(
            at=self.plane.place(reading.middle),
            value=None if bare else reading.value,
            confidence=1.0 if bare else round(reading.confidence, 3),
            angle=self.plane.angle(reading.corners),
            moved=moved,
            touch=round(touch.seconds, 2),
            touched_at=touch.ended,
            arm=self._arm(self.plane, touch.entry) if touch.entry else None,
            again=again,
        )
        piece.sighted = gate.t
        self._sightings.append(sighting)
