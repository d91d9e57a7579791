"""The pieces that lie on the table, by the models' word, and the sightings that tell of each change to them."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import PIECE_MM, Point, Sighting, Value
from companion.vision.background import Background
from companion.vision.hands import Hands, Touch
from companion.vision.plane.geometry import moved
from companion.vision.plane.plane import Plane
from companion.vision.plane.surveyor import Care, Surveyor
from companion.vision.quality import crispness
from companion.vision.reading.pose import Pose
from companion.vision.reading.readings import SURE_BELIEF, Reading
from companion.vision.reading.sixes import NEIGHBOUR_WIDTHS, with_sixes_settled, with_slip
from companion.vision.views import Cutting, cut

COVERED_SHARE = 0.06  # of a piece, under the hand model's mask
GLIMPSE_SHARE = 0.5  # up to which it may still be read
REPLACES = 0.28  # overlap at which a new piece lies on an old one and not beside it
SAME_PLACE = 0.6  # overlap of a piece with itself, after a shaking camera or a new plane has displaced it
TOUCH_SECONDS = 0.12  # fingers that stayed this long may have laid an identical card
LAYING_SECONDS = 4.0  # the longest that starting a pile is taken to last
LYING_SECONDS = 0.35
SHADOW_SECONDS = 2.0  # a hand that keeps this still must be told by its looks alone, as a shadow cannot
HELD_SECONDS = 2.5  # nobody holds a card over a pile so still for this long
MISSED_SECONDS = 0.6  # beside somebody's hand, a piece must stay away this long before its place is called bare
BARE_LEVELS, LEVELS_A_SECOND = 24, 6  # by which bare table may differ from that around; a shadow must not last for ever
HANDLESS_SECONDS = 2.5  # and this long if no hand was seen near it: grain and blur are likelier
SPARSE_SECONDS = 0.2  # between frames: there is then no waiting for a second one
SURE, GUESS = 0.9, 0.6
ODD_CARD = 0.2  # the reader's belief from which what a hand left on a pile is a card, though the finder sees none
SOFT, CRISP, FOCUS_SECONDS = 0.85, 0.92, 20.0  # of a piece's crispness, and the time in which a blur becomes usual
PITCH = 1.03  # widths, from one tile of a set to the next
HAND_MM = 85.0  # across; a thumb, or the far end of a set, is this far from the fingers
ARM_HEIGHT_MM = 90.0  # above the table at the rim; a slanted camera sees an arm beyond where it is


class Moment(NamedTuple):
    """One frame, with what the earlier stages have made of it."""

    t: float
    seconds: float  # since the last
    frame: Picture
    blurred: bool
    plane: Plane
    background: Background
    hands: Hands

    def hidden(self, readings: Sequence[Reading], grow: float = 1.05) -> list[bool]:
        shares = self.background.shares(self.hands.people, [reading.corners for reading in readings], grow)
        return [share > COVERED_SHARE for share in shares]

    def arm(self, entry: Point, kind: str) -> Point:
        return self.plane.below(entry, ARM_HEIGHT_MM / PIECE_MM[kind], self.frame.shape[1::-1])


@dataclass(eq=False)
class Piece:
    reading: Reading
    pose: Pose | None  # None on a new plane, until it is found again
    cutting: Cutting  # how it looked when it was found
    around: Numbers  # the colours of the table there
    sighted: float  # when it was last reported
    in_play: bool = True  # not a pile that has only ever shown backs, as the cards in a hand do
    covered: bool = False
    reached: bool = False  # somebody has been over it since it was last checked
    stirred: bool = False  # or beside it
    due: bool = False  # it may have changed since it was last checked
    missed: float | None = None  # since when the models have not seen it
    doubted: bool = False  # its latest reading was another
    glimpsed: tuple[Value, ...] = ()  # between the fingers, since it was last checked
    crispest: float = 0.0  # that it has lately been
    focused: float = 0.0  # when that was last measured


@dataclass(eq=False)
class _Candidate:
    """Found once. It is a piece when it lies just so in a later frame, in nobody's hand."""

    reading: Reading
    pose: Pose
    since: float


class Pieces:
    def __init__(self, surveyor: Surveyor) -> None:
        self.all: list[Piece] = []
        self.sightings: list[Sighting] = []
        self._surveyor, self._kind = surveyor, surveyor.kind
        self._candidates: list[_Candidate] = []
        self._emptied: deque[tuple[float, Reading]] = deque(maxlen=20)

    @property
    def _placed(self) -> list[Piece | _Candidate]:
        return [*self.all, *self._candidates]

    @property
    def are_settled(self) -> bool:
        return not self._candidates and all(piece.covered for piece in self.all if piece.due)

    def awaits_a_set(self, t: float) -> bool:
        """New tiles seem to be under a hand. The rest of their set may be judged any moment, so that must be so."""
        return self._kind == "tile" and any(t - candidate.since < SHADOW_SECONDS for candidate in self._candidates)

    def follow(self, shift: Numbers) -> None:
        """The camera moved: `shift` takes old pixels to new ones."""
        for piece in self._placed:
            piece.reading = replace(piece.reading, corners=moved(piece.reading.corners, shift))

    def are_blurred(self, frame: Picture, t: float) -> bool:
        """Against how they have lately looked. Faces tell best, and one that is as crisp as ever settles it."""
        clear, shares = sorted((p for p in self.all if not p.due), key=lambda p: p.reading.value == "back")[:3], []
        for piece in sorted(clear, key=lambda p: p.focused):
            crisp, faded = crispness(frame, piece.reading.corners), math.exp((piece.focused - t) / FOCUS_SECONDS)
            known, piece.crispest, piece.focused = piece.crispest, max(crisp, piece.crispest * faded, 1e-6), t
            shares.append(crisp / piece.crispest)
            if known and min(shares) > CRISP:
                break
        return median_high(shares or [1]) < SOFT

    def check(self, now: Moment, changed: Picture) -> None:
        """Ask of each pile that may have changed, once it is clear, whether it has."""
        self._note_covered(now, changed)
        self._confirm(now)
        for piece in list(self.all):
            waits = any(piece.reading.overlap(other.reading) >= REPLACES for other in self._candidates)
            if not piece.due or piece.covered or waits or piece not in self.all:
                continue
            if self._lies_as_it_did(now, piece.reading, piece.pose):
                self._keep(now, piece)
            elif not self.look_at(now, piece.reading.corners, piece) and not now.blurred:
                self._miss(now, piece)

    def _note_covered(self, now: Moment, changed: Picture) -> None:
        outlines = [piece.reading.corners for piece in self.all]
        under = now.background.shares(now.hands.people, outlines, 1.05)
        stirred = now.background.shares(changed, outlines)
        for piece, covered, share in zip(self.all, under, stirred, strict=True):
            hidden = covered > COVERED_SHARE
            piece.covered, piece.missed = hidden, None if hidden else piece.missed
            piece.due, piece.reached = piece.due or hidden or share > 0.1, piece.reached or hidden
            if piece.reached and piece.in_play and covered < GLIMPSE_SHARE and self._kind == "card":
                self._glimpse(now, piece)

    def _glimpse(self, now: Moment, piece: Piece) -> None:
        """Cards that go down under one hand each show for a moment. So does one that is only held there."""
        if not self._is_alone(now, piece.reading):
            reading = self._surveyor.name(now.frame, piece.reading.corners)
            is_new = reading.value not in ("back", (piece.reading.value, *piece.glimpsed)[-1])
            piece.glimpsed += (reading.value,) * (is_new and reading.belief * reading.confidence > SURE)

    def look_at(self, now: Moment, outline: Numbers, piece: Piece | None = None, care: Care = "close") -> bool:
        """Run the finder on a part of the table. Gives whether it saw anything there, or on that `piece`."""
        seen: list[Reading] = []
        sweep = care == "sweep"

        def is_news(corners: Numbers) -> bool:
            box = Reading("", 0, corners)
            if cv2.intersectConvexConvex(corners, outline)[0] <= 0:
                return False
            known = [other.reading for other in self.all if other is not piece and not other.due]
            known += [candidate.reading for candidate in self._candidates]
            seen.extend(same := [other for other in known if other.overlap(box) > (REPLACES if sweep else 0.8)])
            return not same

        margin = 0.6 if np.ptp(now.plane.places(outline), axis=0).min() > 1 else 1.4
        found = self._surveyor.read(now.frame, outline, 0 if sweep else margin, is_news, care)
        for reading in found:
            self._note(now, reading)
        return any(piece.reading.overlap(r) >= REPLACES for r in found) if piece else bool(found or seen)

    def _note(self, now: Moment, reading: Reading) -> None:
        below = self._below(reading)
        if below and self._lies_as_it_did(now, below[0].reading, below[0].pose):
            return
        if self._is_blank_beside_a_set(reading) if self._kind == "tile" else self._is_pictured(now, reading):
            return
        unsure = reading.belief * reading.confidence < SURE
        if now.blurred and (unsure or any(p.reading.value == reading.value for p in below)):
            return  # it stays due, and the sweep finds a new one
        if reading.confidence < GUESS and (old := next(iter(below), None)) and old.pose and not old.reached:
            old.due = False  # nothing changes without a hand, so this takes more than a guess
            return
        self._candidates = [other for other in self._candidates if other.reading.overlap(reading) < REPLACES]
        if now.seconds > SPARSE_SECONDS and not now.hidden([reading], 1.3)[0]:
            self._take(now, reading, reading)
        else:
            self._candidates.append(_Candidate(reading, Pose(now.frame, reading.corners, self._kind), now.t))

    def _is_pictured(self, now: Moment, card: Reading) -> bool:
        return card.value != "back" and not self._below(card) and self._surveyor.is_on_a_screen(now.frame, card)

    def _is_blank_beside_a_set(self, tile: Reading) -> bool:
        """A back has no print to bear it out. In the heap it is one; here, more likely a tile's side or the cloth."""
        faces = (other.reading for other in self._placed if other.reading.value != "back")
        near = (0.4 < math.dist(face.middle, tile.middle) / tile.width < NEIGHBOUR_WIDTHS for face in faces)
        return tile.value == "back" and tile.belief < SURE_BELIEF and any(near)

    def _confirm(self, now: Moment) -> None:
        candidates = list(self._candidates)
        for candidate, held in zip(candidates, now.hidden([c.reading for c in candidates]), strict=True):
            if candidate not in self._candidates:
                continue
            self._candidates.remove(candidate)
            reading = candidate.reading
            held = held or now.hands.holds(reading)
            if any(self._lies_as_it_did(now, old.reading, old.pose) for old in self._below(reading)[:1]):
                continue  # it was a shadow, or a finger
            if not candidate.pose.is_kept(now.frame, reading.corners):
                if now.blurred and not held:
                    self._candidates.append(candidate)
                elif not held:  # the fingers have let go of it since, or the last picture was poor
                    self.look_at(now, reading.corners)
            elif not held or (now.t - candidate.since > HELD_SECONDS and self._is_no_hand(now, reading)):
                second = self._surveyor.name(now.frame, reading.corners)
                if _is_unclear(second) and now.t - candidate.since < LYING_SECONDS:
                    self._candidates.append(replace(candidate, reading=replace(second, belief=reading.belief)))
                else:
                    self._take(now, reading, second)
            else:
                self._candidates.append(candidate)
                if now.t - candidate.since > LYING_SECONDS:  # being new, it may itself be what looks like fingers
                    now.background.accept(reading.corners, 4 if now.t - candidate.since > SHADOW_SECONDS else 1)

    def _is_no_hand(self, now: Moment, reading: Reading) -> bool:
        """Fingers may rest on a pile, and the hand model may be wrong; but a fan of cards is no pile."""
        alone = self._is_alone(now, reading) and reading.value != "back"
        return reading.belief > 0.7 and (alone or bool(self._below(reading)))

    def _is_alone(self, now: Moment, reading: Reading) -> bool:
        return all(math.dist(now.hands.in_frame(h.tip), reading.middle) > 2 * reading.width for h in now.hands.present)

    def _below(self, reading: Reading) -> list[Piece]:
        below = [piece for piece in self.all if piece.reading.overlap(reading) >= REPLACES]
        return sorted(below, key=lambda piece: -piece.reading.overlap(reading))

    def _lies_as_it_did(self, now: Moment, reading: Reading, pose: Pose | None) -> bool:
        if pose is None or not pose.is_kept(now.frame, reading.corners):
            return False
        return pose.is_plain or self._surveyor.name(now.frame, reading.corners).value == reading.value

    def _keep(self, now: Moment, piece: Piece) -> None:
        if self._touch(now, piece, piece.sighted).seconds >= TOUCH_SECONDS:
            self._report(now, piece, moved=False)
        piece.due, piece.reached, piece.stirred, piece.missed = False, False, False, None
        piece.glimpsed = ()
        self._read_beside(now, piece.reading)

    def _take(self, now: Moment, first: Reading, second: Reading) -> None:
        below, near = self._below(first), [other.reading for other in self._placed]
        first, second = (self._settled(now, reading, near) for reading in (first, second))
        old = below[0] if below else None
        piece = Piece(
            first,
            Pose(now.frame, first.corners, self._kind),
            cut(now.frame, first, now.t),
            now.background.colours_around(first.corners, [other.corners for other in near]),
            old.sighted if old else self._bare_since(now, first),
            in_play=first.value != "back" or self._kind == "tile" or bool(old and old.in_play),
        )
        self.all = [other for other in self.all if other not in below] + [piece]
        self._surveyor.learn(now.frame, first)
        if old and old.reading.value == first.value and old.reading.overlap(first) > SAME_PLACE:
            if not old.pose:
                return self._report(now, piece, moved=False)  # on a new plane
            if not (old.reached or self._touch(now, old, old.sighted).seconds):
                if old.reading.overlap(first) > 0.9:
                    piece.reading, piece.pose = old.reading, Pose(now.frame, old.reading.corners, self._kind, old.pose)
                return None  # no twin lands without a hand, so it is the light or the camera that has changed
        self._announce(now, piece, second, below)
        if self._kind == "tile" and not old:
            self._look_beside(now, first)

    def _bare_since(self, now: Moment, reading: Reading) -> float:
        """Touches before this had to do with another piece."""
        return max([now.t - LAYING_SECONDS, *(when for when, gone in self._emptied if gone.overlap(reading) > 0)])

    def _announce(self, now: Moment, piece: Piece, second: Reading, below: list[Piece]) -> None:
        first, piece.glimpsed = piece.reading, below[0].glimpsed if below else ()
        # A card hides the one below it; a tile that was pushed off its place leaves it bare.
        for other in below if self._kind == "tile" else below[1:]:
            if math.dist(other.reading.middle, first.middle) > 0.4 * first.width:
                self._report(now, other, bare=True)
        self._report(now, piece)
        piece.reading = replace(second, belief=first.belief)
        piece.doubted = second.value != first.value or second.confidence < SURE
        self._report(now, piece, moved=False, again=True)

    def _look_beside(self, now: Moment, tile: Reading) -> None:
        """A new tile tells which way up its neighbours lie, and the rest of its set may be too faint for the gate."""
        for other in self.all[:-1]:
            beside = math.dist(other.reading.middle, tile.middle) < NEIGHBOUR_WIDTHS * tile.width
            other.doubted |= beside and other.reading.value in (6, 9)
        self.look_at(now, tile.corners + (tile.corners[[0, 1, 1, 0]] - tile.corners[[1, 0, 0, 1]]) * 2)
        self._read_beside(now, tile)

    def _read_beside(self, now: Moment, tile: Reading) -> None:
        """The finder may miss a tile of the table's own colour, which the reader makes out in its place in the set."""
        step = (tile.corners[1] + tile.corners[2] - tile.corners[0] - tile.corners[3]) / 2 * PITCH
        for way in (-1, 1) if self._kind == "tile" and tile.value != "back" else ():
            slot = Reading("", 0, tile.corners + way * step)
            if all(slot.overlap(other.reading) < REPLACES for other in self._placed) and not now.hidden([slot])[0]:
                reading = self._surveyor.name(now.frame, slot.corners)
                if reading.value != "back" and reading.belief > SURE and not _is_unclear(reading):
                    self._note(now, reading)

    def _settled(self, now: Moment, reading: Reading, near: list[Reading]) -> Reading:
        if self._kind == "card":
            return reading
        return with_slip(with_sixes_settled(now.frame, [reading], near, self._surveyor.mirror.mirrored)[0])

    def _miss(self, now: Moment, piece: Piece) -> None:
        """The finder no longer sees a piece. Before calling its place bare, ask the reader, and look again."""
        if now.hands.holds(piece.reading):
            return None  # the fingers are too thin for the hand model's mask
        reading = self._surveyor.name(now.frame, piece.reading.corners)
        flat = self._surveyor.lies_flat(reading.corners)
        if flat and reading.value == piece.reading.value != "back" and reading.belief * reading.confidence > 0.5:
            piece.pose = Pose(now.frame, reading.corners, self._kind, piece.pose)  # half behind a taller pile, say
            return self._keep(now, piece)
        named = reading.belief > SURE and reading.confidence > 0.8 and (reading.value != "back" or self._kind == "card")
        if named and flat:
            return self._note(now, reading)
        self._await_bare(now, piece, reading)

    def _await_bare(self, now: Moment, piece: Piece, reading: Reading) -> None:
        first, piece.missed = piece.missed is None, piece.missed or now.t
        missed, near = now.t - piece.missed, now.hidden([piece.reading], 1.6)[0]
        a_face = reading.belief * (1 - dict(reading.odds).get("back", 0))
        if missed < HANDLESS_SECONDS and (a_face > 0.5 or not (piece.reached or piece.stirred)):
            return  # it cannot be made out just now
        if now.background.unlike(piece.reading.corners, piece.around) > BARE_LEVELS + LEVELS_A_SECOND * missed:
            laid = self._kind == "card" and piece.reached and not near and missed >= MISSED_SECONDS
            if laid and reading.belief > ODD_CARD:  # or else it is a sleeve that the hand model does not know
                self._note(now, reading)
        elif (missed >= MISSED_SECONDS) if near else (not first or now.seconds > SPARSE_SECONDS):
            self.all.remove(piece)
            self._emptied.append((now.t, piece.reading))
            self._report(now, piece, bare=True)
            self.stir(piece.reading.middle, 1.6 * piece.reading.width)

    def stir(self, at: Point, within: float) -> None:
        """Have the pieces there checked. An ivory tile on a pale table goes without a change that the gate sees."""
        for piece in self.all:
            if math.dist(piece.reading.middle, at) < within:
                piece.due = piece.stirred = True

    def read_again(self, now: Moment, pieces: Sequence[Piece]) -> None:
        """A piece that has not moved may have been misread. It takes two readings in a row to say so."""
        for piece in pieces:
            kept = piece.pose and piece.pose.is_kept(now.frame, piece.reading.corners)
            if piece.covered and kept and piece.pose and piece.pose.is_plain and self._is_alone(now, piece.reading):
                now.background.accept(piece.reading.corners, 2.0)  # it is in plain sight, so nobody is there
            piece.due |= not kept
            if piece.pose and not (piece.due or now.hidden([piece.reading], 1.6)[0]):
                self._name_again(now, piece, piece.pose)
                self._read_beside(now, piece.reading)

    def _name_again(self, now: Moment, piece: Piece, pose: Pose) -> None:
        reading = self._surveyor.name(now.frame, piece.reading.corners)
        reading = self._settled(now, reading, [other.reading for other in self.all])
        differs = reading.belief * reading.confidence > SURE and reading.value != piece.reading.value
        is_news = differs or now.t - piece.sighted < 0.5 or {reading.value, piece.reading.value} == {6, 9}
        if differs and not pose.is_plain:
            piece.due = True
        elif piece.doubted and is_news:
            piece.reading, differs = reading, False
            self._report(now, piece, moved=False, again=True)
        if not (pose.is_plain or piece.due):  # the light creeps, and so does the camera
            piece.pose = Pose(now.frame, piece.reading.corners, self._kind, pose)
        piece.doubted = differs

    def _touch(self, now: Moment, piece: Piece, since: float) -> Touch:
        near = [p.reading for p in self.all if math.dist(p.reading.middle, piece.reading.middle) < 3 * p.reading.width]
        return now.hands.touch(piece.reading, [r for r in near if r.overlap(piece.reading) < REPLACES], since)

    def _report(self, now: Moment, piece: Piece, bare: bool = False, moved: bool = True, again: bool = False) -> None:
        reading, touch = piece.reading, Touch() if again else self._touch(now, piece, piece.sighted)
        if moved and not touch.seconds:  # somebody must have, though their fingers seemed to be beside it
            touch = now.hands.touch(
                reading, (), max(piece.sighted, now.t - LAYING_SECONDS), HAND_MM / PIECE_MM[self._kind]
            )
        sighting = Sighting(
            at=now.plane.place(reading.middle),
            value=None if bare else reading.value,
            confidence=1.0 if bare else round(reading.confidence, 3),
            angle=now.plane.angle(reading.corners),
            moved=moved,
            touch=round(touch.seconds, 2),
            touched_at=touch.ended,
            arm=now.arm(touch.entry, self._kind) if touch.entry else None,
            again=again,
            odds=() if bare else reading.odds,
            glimpsed=piece.glimpsed if moved and not bare else (),
        )
        piece.sighted, piece.glimpsed = (piece.sighted, piece.glimpsed) if again else (now.t, ())
        self.sightings.append(sighting)


def _is_unclear(piece: Reading) -> bool:
    """Grain clears within a few frames, and a card in the air moves on; but no picture tells an unmarked 6 from a 9."""
    return piece.confidence + (piece.value in (6, 9)) * dict(piece.odds).get(9 if piece.value == 6 else 6, 0) < SURE
