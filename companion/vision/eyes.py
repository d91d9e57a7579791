"""Frames in, looks out. Each frame goes once down the stages: registration, background, grain, hands, gate, pieces."""

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import PIECE_MM, Look, Poor
from companion.vision.background import Background
from companion.vision.gate import Gate
from companion.vision.grain import Smoothing
from companion.vision.hands import MM_A_PIXEL, Hands
from companion.vision.pieces import ARM_HEIGHT_MM, Moment, Piece, Pieces
from companion.vision.plane.geometry import moved
from companion.vision.plane.plane import Plane
from companion.vision.plane.registration import Registration, small_copy
from companion.vision.plane.rim import Rim
from companion.vision.plane.surveyor import Surveyor
from companion.vision.plane.table_file import TableFile
from companion.vision.quality import Quality, is_blank
from companion.vision.reading.readings import Reading, TaughtDeck, read_around

# Beats are counted in frames as well as seconds, so on a slow computer they give way to the hands and the piles.
HANDS_BEAT = 0.5, 1  # between runs of the hand model while the gate sees no motion
SWEEP_BEAT = {"card": (1.0, 10), "tile": (0.6, 6)}  # from one window of the table to the next; the gate misses tiles
FOCUS_BEAT, BLIND_BEAT = (0.7, 2), (0.6, 6)
BRISK_SECONDS = 0.12  # between frames, of which one can be spared
SEARCH_BEAT = 3.0, 30  # between searches of the whole picture, while the plane is unknown
NEAR_SEARCH_BEAT = 1.0, 10  # and of one change, while the plane may be wrong
PROPOSALS = 2  # of the gate's that are looked at in a frame
USUAL_WIDTH_MM = 1500.0  # of a picture, until a piece shows its scale
RESCALE = 1.25  # a larger change of that scale, or a camera that has strayed this far, begins a new background
STRAYED = 0.05
UPSET_SHARE = 0.6  # of the picture: so much changes only with the light, or when something is before the lens
BLIND_SECONDS = 20.0  # after which a picture with no piece in it is taken as it is
LAIN_SECONDS = 1.0
EDGE_WIDTHS = 1.7  # from the middle of a tile to the far side of the next in its set


class Eyes:
    """Watches one camera."""

    def __init__(self, kind: str, table: TableFile | None = None, deck: TaughtDeck | None = None) -> None:
        self.kind, self.surveyor = kind, Surveyor(kind, table, deck)
        self.frame: Picture = np.zeros((0, 0, 3), np.uint8)
        self.rim, self._pieces, self._quality = Rim(kind), Pieces(self.surveyor), Quality()
        self._registration, self._smoothing = Registration((1, 1)), Smoothing()
        self._begin(np.zeros((1, 1, 3), np.uint8))
        self._t, self._frames, self._seen, self._blurred = 0.0, 0, 0.0, False
        self._last, self._is_calm = Look(0.0), False
        self._beats: dict[tuple[float, int], tuple[float, int]] = {}
        self._windows: deque[Numbers] = deque()  # of this sweep, in table coordinates
        self._proposals: deque[Numbers] = deque(maxlen=12)

    @property
    def plane(self) -> Plane | None:
        return self.surveyor.plane

    @property
    def pieces(self) -> list[Piece]:
        return self._pieces.all

    def look(self, frame: Picture, t: float, small: Picture | None = None) -> Look:
        """While nobody reaches in and nothing awaits a verdict, every other frame will do."""
        seconds = min(1.0, t - self._t) if self._frames else 0.0
        self._t, self._frames, self._pieces.sightings = t, self._frames + 1, []
        if self._is_calm and seconds < BRISK_SECONDS:
            self._is_calm = False
            return replace(self._last, t=t)
        look = self._look(frame, small_copy(frame) if small is None else small, t, seconds)
        stirs = look.hands or look.sightings or look.remap or look.blind or len(look.covered) != len(self._last.covered)
        settled = self.surveyor.has_seen_faces and self._pieces.are_settled and not self._proposals
        self._last, self._is_calm = look, settled and not stirs
        return look

    def _look(self, frame: Picture, small: Picture, t: float, seconds: float) -> Look:
        self._register(frame, small)
        if self._is_blind(small):
            for piece in self.pieces:
                piece.due = True
            return Look(t, blind=True)
        remap = self._refit()
        width = self._width() * self.background.from_frame[0, 0]
        if self._gate.sees_motion(self._inside) | self._beat(HANDS_BEAT) or self._pieces.awaits_a_set(t):
            self.hands.find(self._inside, width, self.plane)
        self.hands.follow(t, min(0.5, seconds), width, [piece.reading.middle for piece in self.pieces if piece.in_play])
        known = [piece.reading.corners for piece in self.pieces]
        self._proposals += self._gate.propose(self.hands.people, self._inside, known, width)
        self.background.learn(self.hands.people, seconds)
        if self._beat(FOCUS_BEAT):
            self._quality.judge_pieces(self.frame, [p.reading for p in reversed(self.pieces) if not p.covered])
        poor = self._quality.judge(t, small, self._registration.lost)
        if not (plane := self.plane):
            self._find_plane()
            return Look(t, poor=poor)
        self._blurred = self._pieces.are_blurred(self.frame, t) or self._quality.blurred
        now = Moment(t, seconds, self.frame, self._blurred, plane, self.background, self.hands)
        self._pieces.check(now, self._gate.changed)
        self._look_around(now, everywhere=remap is not None)
        return self._on_the_table(now, remap or (), poor)

    def _register(self, frame: Picture, small: Picture) -> None:
        """Brings all that is known into this frame's pixels."""
        before, self.frame = self.frame, frame
        if resized := frame.shape != before.shape:
            self._registration = Registration(frame.shape)
        shift = self._registration.follow(small, self._t, self._inside, self.hands.people, self._blurred)
        if resized and before.size:
            shift = np.diag([*[frame.shape[1] / before.shape[1]] * 2, 1])
        if shift is not None:
            for part in (self.surveyor, self.rim, self._pieces):
                part.follow(shift)
        self.background.take(small, shift)
        self.frame = self._smoothing.of(frame, self.background, shift)
        if resized or self.background.strayed > STRAYED:
            self._begin(small if resized or self.background.strayed > 2 * STRAYED else None)

    def _begin(self, small: Picture | None) -> None:
        """A background from this picture, with whoever is in it, or else from the table as it is known."""
        shape, zoom = np.maximum(self.frame.shape, 1).tolist(), self._zoom()
        self.background: Background = (
            self.background.rescaled(shape, zoom) if small is None else Background(small, shape, zoom)
        )
        self.hands, self._gate = Hands(self.background, self.kind, PIECE_MM[self.kind]), Gate(self.background)
        self._draw_rim()
        for piece in self.pieces:
            piece.due = True

    def _width(self) -> float:
        """Of a piece in the middle of the frame, in pixels."""
        height, width = self.frame.shape[:2]
        if not self.plane:
            return max(width, height, 1) * PIECE_MM[self.kind] / USUAL_WIDTH_MM
        return self.plane.piece_width((width / 2, height / 2))

    def _zoom(self) -> float:
        """At which hands are the size that their model knows. Under a low camera they loom larger than the pieces."""
        lens = self.plane.lens_height(self.frame.shape[1::-1]) * PIECE_MM[self.kind] if self.plane else math.inf
        return PIECE_MM[self.kind] / MM_A_PIXEL / self._width() * float(np.clip(1.15 - ARM_HEIGHT_MM / lens, 0.6, 1))

    def _draw_rim(self) -> None:
        height, width = self.frame.shape[:2]
        outline = self.rim.outline(self.plane, width, height, self.surveyor.marked) if self.plane else None
        self._inside: Picture = np.full(self.background.size[::-1], 255 * (outline is None), np.uint8)
        if outline is not None:
            cv2.fillPoly(self._inside, [np.rint(moved(outline, self.background.from_frame)).astype(np.int32)], [255])

    def _is_blind(self, small: Picture) -> bool:
        """A picture that is all different is the table in a new light if the finder sees pieces in it."""
        if is_blank(small) and self.pieces:
            return True
        if self.background.differs() < UPSET_SHARE:
            self._seen = self._t
        elif self._beat(BLIND_BEAT) and (self._t - self._seen > BLIND_SECONDS or self._shows_pieces()):
            self._seen = self._t
            self._begin(small)
        return self._seen < self._t

    def _shows_pieces(self) -> bool:
        if not (self.plane and self.pieces):
            return True
        return bool(self.surveyor.read(self.frame, self.plane.in_view(*self.frame.shape[1::-1]), 0, care="sweep"))

    def _refit(self) -> tuple[float, ...] | None:
        """None unless the plane is new; then the matrix from the old one's coordinates, if there was one."""
        known, remap = self.plane, self.surveyor.refit(self.frame)
        lain = [p.reading.middle for p in self.pieces if p.in_play and not p.due and self._t - p.sighted > LAIN_SECONDS]
        if (self._frames % 5 == 0 and self.rim.include(lain, self._width() / 2)) or remap is not None:
            self._draw_rim()
        if remap is None:
            return None
        if abs(math.log(self._zoom() / self.background.zoom)) > math.log(RESCALE):
            self._begin(None)
        for piece in self.pieces:  # a better plane may outline them differently
            piece.pose, piece.due = None, True
        return tuple(remap.ravel().tolist()) if known else ()

    def _beat(self, beat: tuple[float, int]) -> bool:
        t, frames = self._beats.get(beat, (-math.inf, -beat[1]))
        if due := self._t - t >= beat[0] and self._frames - frames >= beat[1]:
            self._beats[beat] = self._t, self._frames
        return due

    def _find_plane(self) -> None:
        if self._beat(SEARCH_BEAT):
            self._search(np.array([[0, 0], self.frame.shape[1::-1]]))
        elif self._proposals:
            self._search(self._proposals.popleft())

    def _search(self, outline: Numbers) -> None:
        """Look for pieces of any size and slant, since the plane is unknown or may be wrong."""
        margin = max(0.5 * np.ptp(outline, axis=0).max(), 1.5 * self._width())
        left, top = np.maximum(outline.min(0) - margin, 0).astype(int).tolist()
        right, bottom = (outline.max(0) + margin).astype(int).tolist()
        found = read_around(self.frame, self.kind, (left, top, right, bottom), self.surveyor.mirror)
        held = self.background.shares(self.hands.people, [reading.corners for reading in found], 1.2)
        lying = [reading for reading, share in zip(found, held, strict=True) if share < 0.1]
        known = [piece.reading for piece in self.pieces if piece.reading.value != "back"]
        self.surveyor.start_from(self.frame, [r for r in lying if all(r.overlap(other) == 0 for other in known)])

    def _look_around(self, now: Moment, everywhere: bool) -> None:
        """Where fingers have been, where the gate proposes, and window by window over the whole table."""
        for outline in self.hands.left_places(now.t, now.blurred):
            self._pieces.stir(outline.mean(0).tolist(), math.dist(outline[0], outline[2]))
            self._pieces.look_at(now, now.plane.within_view(outline, *self.frame.shape[1::-1]).astype(np.float32))
        for _ in range(0 if now.blurred else min(PROPOSALS, len(self._proposals))):
            outline = now.plane.within_view(self._proposals.popleft(), *self.frame.shape[1::-1]).astype(np.float32)
            seen = self._pieces.look_at(now, outline, care="glance")
            if not (seen or self.surveyor.settled) and self._beat(NEAR_SEARCH_BEAT):
                self._search(outline)
        if not self.surveyor.has_seen_faces and self._beat(SEARCH_BEAT):  # a box may have passed for a stock
            self._search(np.array([[0, 0], self.frame.shape[1::-1]]))
        if everywhere:
            self._windows.clear()
            self._pieces.look_at(now, now.plane.in_view(*self.frame.shape[1::-1]).astype(np.float32), care="sweep")
        elif not now.blurred and self._beat(SWEEP_BEAT[self.kind]):
            self._windows = self._windows or deque(self.rim.windows(now.plane, *self.frame.shape[1::-1]))
            window = now.plane.pixels(self._windows.popleft())
            within = [p for p in self.pieces if cv2.pointPolygonTest(window, p.reading.middle, False) > 0]
            self._pieces.read_again(now, within)
            self._pieces.look_at(now, window, care="sweep")
        elif not now.blurred:
            self._pieces.read_again(now, [p for p in self.pieces if p.doubted and p.sighted < now.t])

    def _on_the_table(self, now: Moment, remap: tuple[float, ...], poor: Poor | None) -> Look:
        plane, hands = now.plane, self.hands
        covered = tuple(plane.place(piece.reading.middle) for piece in self.pieces if piece.due)
        at_edge = tuple(plane.place(piece.reading.middle) for piece in self.pieces if self._is_at_edge(piece.reading))
        tips = tuple(plane.place(hands.in_frame(hand.tip)) for hand in hands.reaching)
        arms = tuple(now.arm(hands.in_frame(hand.entry), self.kind) for hand in hands.reaching)
        return Look(now.t, tuple(self._pieces.sightings), covered, tips, False, at_edge, remap, arms, poor=poor)

    def _is_at_edge(self, reading: Reading) -> bool:
        (x, y), (height, width) = reading.middle, self.frame.shape[:2]
        return min(x, y, width - x, height - y) < EDGE_WIDTHS * reading.width
