"""Frames in, looks out. The models run only where the gate saw a change come to rest."""

import math
from collections import deque
from copy import copy
from dataclasses import replace

import numpy as np

from companion.images import Numbers, Picture
from companion.sightings import Areas, Look, Sighting
from companion.vision.crops import upright
from companion.vision.gate import Blob, Gate
from companion.vision.geometry import TableMap, flatten_by_file, flatten_by_pieces, moved
from companion.vision.pieces import Piece
from companion.vision.reading import Reading, TaughtDeck, Window, name_pieces, read_around, read_picture, read_window
from companion.vision.table_file import TableFile
from companion.vision.touches import Touches
from companion.vision.views import cut

SETTLE_SECONDS = 0.06  # a laid piece must have stopped sliding for this long
AGAIN_SECONDS = 0.06  # between two readings of one change
RESTING_SECONDS = 0.8  # an arm this still may stay, so we read what lies beside it
FURNITURE_SECONDS = 8.0  # whatever lies over the edge this long is part of the table, unless it hides a piece
FOR_GOOD_SECONDS = 45.0
SURVEY_SECONDS = 15.0  # between looks at the whole table, for anything that the gate missed
SEARCH_SECONDS = 1.0  # between tries to find the table again in a picture that is all different
LAYING_SECONDS = 4.0  # the longest that starting a pile is taken to last
COVERED_SHARE = 0.03
REPLACES = 0.28  # overlap at which a new piece lies on an old one and not beside it
TOUCH_SECONDS = 0.12  # fingers that stayed this long may have laid an identical card
HAND_WIDTHS = {"card": 4.5, "tile": 16.0}  # the area of a small hand, in square piece widths
REACH = {"card": 0.68, "tile": 1.6}  # piece widths from fingertips to a piece that they touch


class Eyes:
    """Watches one camera. `map` is None until a piece lying face up has shown how large pieces are."""

    def __init__(self, kind: str, table: TableFile | None = None, deck: TaughtDeck | None = None) -> None:
        self.kind, self.table, self.deck = kind, table, deck
        self.map: TableMap | None = None
        self.areas: Areas | None = None
        self.pieces: list[Piece] = []
        self.gate: Gate | None = None
        self.frame: Picture = np.zeros((1, 1, 3), np.uint8)
        self._readings: deque[Reading] = deque(maxlen=40)
        self._unfitted = False  # there are readings since the last trick was swept
        self._sizes: TableMap | None = None
        self._width = 0.0  # of a piece in the middle of the frame, in pixels
        self._touches = Touches()
        self._shift: Numbers = np.eye(3)  # from the first frame's pixels to this one's
        self._surveyed = self._rested = -math.inf
        self._emptied: deque[tuple[float, Reading]] = deque(maxlen=20)
        self._loose: list[Blob] = []  # islands that are no pieces: hands, or clutter
        self._cleared: Blob | None = None  # what was taken for an arm, and may hide news
        self._sightings: list[Sighting] = []

    def see(self, frame: Picture, t: float) -> Look:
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
        self._spot_loose_hands(gate)
        self._touches.update(gate, seconds, self._width)
        for piece in self.pieces:
            piece.covered = gate.under_arm(piece.place) > COVERED_SHARE or (piece.due and gate.is_restless(piece.place))
            piece.due |= piece.covered
        self._read_again(gate)
        if self._cleared:
            self._look_at(gate, self._cleared)
            self._cleared = None
        for blob in gate.blobs:
            (self._watch_arm if blob.is_arm else self._watch_island)(gate, blob)
        self._check_uncovered(gate)
        self._refit(gate)
        self._survey(gate)
        if not self.map:
            return Look(t)
        covered = tuple(self.map.place(piece.reading.middle) for piece in self.pieces if piece.due)
        return Look(t, tuple(self._sightings), covered, tuple(self.map.place(hand.tip) for hand in self._touches.hands))

    def _start(self, frame: Picture, t: float) -> None:
        before, self.gate, self._surveyed = self.gate, Gate(frame, t), -math.inf
        self._cleared, self._loose = None, []
        zoom, self.frame, self._width = frame.shape[1] / self.frame.shape[1], frame, frame.shape[1] / 20
        if before:  # the camera changed its resolution
            self._follow(self.gate, np.diag([zoom, zoom, 1]))

    def _expect(self, sizes: TableMap) -> None:
        """From now on, look for pieces of these sizes."""
        height, width = self.frame.shape[:2]
        self._sizes, self._width = sizes, sizes.piece_width((width / 2, height / 2))

    def _follow(self, gate: Gate, shift: Numbers) -> None:
        self._shift = shift @ self._shift
        self._readings.clear()
        for table in filter(None, (self.map, self._sizes)):
            table.follow(shift)
        if self._sizes:
            self._expect(self._sizes)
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
        if self.pieces and not read_window(self.frame, self.kind, self._width, deck=self.deck):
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
        if still < RESTING_SECONDS or gate.t - self._rested < RESTING_SECONDS:
            return
        self._rested = gate.t
        hidden = any(piece.covered and piece.place.meets(blob) for piece in self.pieces)
        if not gate.is_solid(blob) or still > (FOR_GOOD_SECONDS if hidden else FURNITURE_SECONDS):
            gate.settle(blob)
            self._cleared = None if gate.is_restless(blob) else blob
        elif self.map and still < 3 * RESTING_SECONDS:
            for reading in self._read(gate, blob):
                place = gate.footprint(reading.corners, 1.2)
                if gate.disturbed(place) > 0.3 and not (gate.is_held(reading.corners) or gate.is_restless(place)):
                    self._take(gate, reading)
                    gate.settle(place)

    def _window(self, gate: Gate, blob: Blob, margin: float) -> Window:
        left, top, right, bottom = (edge / gate.scale for edge in blob.window)
        rows, columns = self.frame.shape[:2]
        return (
            max(0, int(left - margin)),
            max(0, int(top - margin)),
            min(columns, int(right + margin)),
            min(rows, int(bottom + margin)),
        )

    def _read(self, gate: Gate, blob: Blob) -> list[Reading]:
        assert self._sizes
        left, top, right, bottom = (edge / gate.scale for edge in blob.window)
        width = self._sizes.piece_width(((left + right) / 2, (top + bottom) / 2))
        window = self._window(gate, blob, (0.6 if min(right - left, bottom - top) > width else 1.4) * width)
        return read_window(self.frame, self.kind, width, window, self.deck, lambda box: gate.footprint(box).meets(blob))

    def _look_at(self, gate: Gate, blob: Blob) -> bool:
        """Report what changed in a place. False if an arm is still in the way."""
        if not self.map:
            self._measure(
                gate,
                read_around(
                    self.frame, self.kind, self._window(gate, blob, 0.5 * max(blob.mask.shape) / gate.scale), self.deck
                ),
            )
        if not self.map:
            return True
        known = [piece for piece in self.pieces if piece.place.meets(blob)]
        free = [piece for piece in known if not piece.covered]
        if known and not free:
            return False
        readings = self._read(gate, blob)
        accounted = [*(reading.corners for reading in readings), *(piece.reading.corners for piece in known)]
        if gate.changed_beside(blob, accounted) > HAND_WIDTHS[self.kind] * self._width**2 / 4 and gate.is_solid(blob):
            self._loose.append(gate.take_for_arm(blob))
            for piece in known:
                piece.covered = piece.due = True
            return False
        for reading in readings:
            if gate.under_arm(gate.footprint(reading.corners)) <= COVERED_SHARE:
                self._take(gate, reading)
        for piece in free:
            if piece in self.pieces and all(piece.reading.overlap(reading) < REPLACES for reading in readings):
                self._miss(gate, piece)
        return True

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
        if gate.t - self._surveyed < SURVEY_SECONDS:
            return
        self._surveyed = gate.t

        def news(corners: Numbers) -> bool:
            place, box = gate.footprint(corners), Reading("", 0, upright(corners))
            known = any(piece.reading.overlap(box) >= REPLACES for piece in self.pieces)
            return not known and gate.disturbed(place) <= COVERED_SHARE and not gate.is_restless(place)

        if self.map:
            if faces := self._faces():
                self._expect(TableMap(flatten_by_pieces(faces, *self.frame.shape[1::-1]), faces))
            readings = read_window(self.frame, self.kind, self._width, None, self.deck, news)
        else:
            readings = [reading for reading in read_picture(self.frame, self.kind, self.deck) if news(reading.corners)]
            self._measure(gate, readings)
        for reading in readings if self.map else []:
            self._take(gate, reading)

    def _faces(self) -> list[Reading]:
        """The pieces found lately, if they are enough to show the tilt."""
        faces = [reading for reading in self._readings if reading.value != "back"]
        return faces if len(faces) >= 4 else []

    def _refit(self, gate: Gate) -> None:
        """A first set of tiles is too small to show the tilt. Coordinates may change while no tile is in play."""
        due = self._unfitted and self.kind == "tile" and not (self.table or gate.blobs)
        if due and self.map and all(piece.reading.value == "back" for piece in self.pieces):
            self._unfitted, heap = False, [piece.reading for piece in self.pieces]
            if faces := self._faces():
                self.map = self.map.refitted(flatten_by_pieces(faces, *self.frame.shape[1::-1]), faces, heap or faces)

    def _measure(self, gate: Gate, readings: list[Reading]) -> None:
        faces = [reading for reading in readings if reading.value != "back" and reading.confidence > 0.8]
        if not faces:
            return
        height, width = self.frame.shape[:2]
        if self.table:
            self.map = TableMap(flatten_by_file(self.table) @ np.linalg.inv(self._shift), faces)
            self.areas = self.map.areas(self.table, self._shift)
        else:
            self.map = TableMap(flatten_by_pieces(faces, width, height), faces)
        self._expect(copy(self.map))
        self._surveyed = gate.t - SURVEY_SECONDS + 0.5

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
        )
        piece.remember(self.frame)
        self.pieces = [other for other in self.pieces if other not in below] + [piece]
        self._readings.append(reading)
        self._unfitted = True
        if old and old.detail is None and old.reading.value == reading.value and old.reading.overlap(reading) > 0.9:
            self._keep(gate, piece)  # only the camera moved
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
            if self._touches.at(piece.reading, piece.sighted, REACH[self.kind]).seconds >= TOUCH_SECONDS:
                self._report(gate, piece, moved=False)
            piece.due = False
            piece.remember(self.frame)

    def _miss(self, gate: Gate, piece: Piece) -> None:
        """The finder no longer sees a piece. Before calling its place bare, ask the reader."""
        if piece.looks_the_same(self.frame):
            self._keep(gate, piece)
            return
        (reading,) = name_pieces(self.frame, [(1.0, piece.reading.corners)], self.kind, self.deck)
        if reading.belief > 0.9 and reading.confidence > 0.8 and (reading.value != "back" or self.kind == "card"):
            self._take(gate, reading)
        else:
            self.pieces.remove(piece)
            self._emptied.append((gate.t, piece.reading))
            self._report(gate, piece, bare=True)

    def _read_again(self, gate: Gate) -> None:
        waiting = [p for p in self.pieces if p.votes and not p.due and gate.t - p.sighted >= AGAIN_SECONDS]
        waiting = [piece for piece in waiting if gate.still_for(piece.place) >= SETTLE_SECONDS]
        boxes = [(1.0, piece.reading.corners) for piece in waiting]
        for piece, reading in zip(waiting, name_pieces(self.frame, boxes, self.kind, self.deck), strict=True):
            piece.votes = [] if reading.value in piece.votes or len(piece.votes) > 1 else [*piece.votes, reading.value]
            piece.reading = reading
            self._report(gate, piece, again=True, moved=False)

    def _report(self, gate: Gate, piece: Piece, bare: bool = False, moved: bool = True, again: bool = False) -> None:
        assert self.map
        reading = piece.reading
        touch = self._touches.at(reading, gate.t if again else piece.sighted, REACH[self.kind])
        sighting = Sighting(
            at=self.map.place(reading.middle),
            value=None if bare else reading.value,
            confidence=1.0 if bare else round(reading.confidence, 3),
            angle=self.map.angle(reading),
            moved=moved,
            touch=round(touch.seconds, 2),
            touched_at=touch.ended,
            arm=self.map.place(touch.entry) if touch.entry else None,
            again=again,
        )
        piece.sighted = gate.t
        self._sightings.append(sighting)
