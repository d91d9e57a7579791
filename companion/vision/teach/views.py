"""From one photo, thousands of crops as a camera would give them in play."""

from collections.abc import Iterator, Sequence
from random import Random

import cv2
import numpy as np

from companion.drawing.arms import arm_corners, draw_arm
from companion.drawing.camera import photograph
from companion.drawing.lettering import Lettering, plain_typeface
from companion.drawing.paint import box, cut_out, lay, noise_from
from companion.drawing.surfaces import draw_clutter, draw_surface
from companion.images import Numbers, Picture
from companion.sightings import Value
from companion.vision.crops import NOTHING, straighten, upright
from companion.vision.geometry import moved
from companion.vision.teach.finding import Found

FACE_WIDTH = 72  # pixels across a piece as it is cut from the photo
SEEN_WIDTHS = (28, 64)  # pixels across a piece as a camera may see it
ROOM = 1.5  # piece lengths across a scene
BOXES_A_SCENE = 2  # drawing a scene costs more than cropping it
SURFACES = 60
NO_PIECE = 0.15  # the share of scenes that show none
RECOLOURED = 0.12  # the share with their colours swapped: colour is evidence, but some sets print a value in several
UNIT = box(0, 0, 1, 1)


class Views:
    def __init__(self, photo: Picture, pieces: Sequence[Found], values: Sequence[Value], kind: str, seed: int) -> None:
        self._rng, self._values, self._kind = Random(seed), values, kind
        self._noise = noise_from(self._rng)
        self._shape = float(np.median([piece.length / piece.width for piece in pieces]))
        self._side = round(FACE_WIDTH * self._shape * ROOM)
        self._place = self._box(self._side / 2, self._side / 2, FACE_WIDTH)
        self._as_found = [_cut(photo, piece.corners, self._place, self._side) for piece in pieces]
        left, top, right, bottom = np.round(self._place[[0, 2]]).astype(int).ravel()
        self._faces = [cut_out(scene[top:bottom, left:right].copy(), 0.07 * FACE_WIDTH) for scene in self._as_found]
        self._surfaces = [draw_surface(self._rng, self._side, self._side) for _ in range(SURFACES)]
        # The finder's own boxes round these pieces, each in its piece's measure. Round tiles get them at any angle.
        self._slips = [UNIT] + [
            moved(seen, cv2.getPerspectiveTransform(upright(piece.corners), UNIT))
            for piece in pieces
            for seen in piece.boxes
        ]

    def crops(self, count: int) -> Iterator[tuple[Picture, Value]]:
        rng = self._rng
        for _ in range(count // BOXES_A_SCENE):
            index = None if rng.random() < NO_PIECE else rng.randrange(len(self._values))
            scene = self._no_piece() if index is None else self._piece(index)
            side = round(self._side * rng.uniform(*SEEN_WIDTHS) / FACE_WIDTH)
            scene = cv2.resize(scene, (side, side), interpolation=rng.choice([cv2.INTER_AREA, cv2.INTER_LINEAR]))
            if rng.random() < RECOLOURED:
                scene = np.ascontiguousarray(scene[..., rng.sample(range(3), 3)])
            scene = photograph(rng, _toned(rng, scene), blur=1.3 * side / self._side)
            for _ in range(BOXES_A_SCENE):
                crop = straighten(scene, self._roughly() * (side / self._side) - 0.5)
                yield crop, NOTHING if index is None else self._values[index]

    def _box(self, x: float, y: float, width: float, degrees: float = 0) -> Numbers:
        return box(x, y, width, width * self._shape, degrees)

    def _roughly(self) -> Numbers:
        rng = self._rng
        corners = moved(rng.choice(self._slips), cv2.getPerspectiveTransform(UNIT, self._place))
        (x, y), (width, height), degrees = cv2.minAreaRect(corners.astype(np.float32))
        slip = rng.choice([0.01, 0.025, 0.05])
        x, y = x + rng.gauss(0, slip) * FACE_WIDTH, y + rng.gauss(0, slip) * FACE_WIDTH
        degrees += rng.gauss(0, slip * (200 if self._shape < 1.2 else 80))  # a square's angle is found less well
        corners = box(x, y, width * rng.gauss(1, 1.3 * slip), height * rng.gauss(1, 1.3 * slip), degrees)
        corners += self._noise.normal(0, slip * FACE_WIDTH / 2, (4, 2))  # as a tilted camera skews a piece
        return np.roll(corners, rng.randrange(4), 0)

    def _lay(self, scene: Picture, face: Picture, across: float = 0, down: float = 0, degrees: float = 0) -> None:
        """At so many piece widths from the middle."""
        rng, middle = self._rng, self._side / 2
        corners = self._box(middle + across * FACE_WIDTH, middle + down * FACE_WIDTH, FACE_WIDTH, degrees)
        lay(scene, face, corners, (rng.uniform(-3, 3), rng.uniform(-3, 3), rng.uniform(0, 0.5)))

    def _piece(self, index: int) -> Picture:
        rng = self._rng
        if rng.random() < 0.25:
            return self._as_found[index]
        scene = rng.choice(self._surfaces).copy()
        if self._kind == "card" and rng.random() < 0.4:  # a pile, squared or fanned
            self._lay(scene, rng.choice(self._faces), rng.gauss(0, 0.08), rng.gauss(0, 0.3), rng.gauss(0, 7))
        for side in (-1, 1):
            if rng.random() < (0.4 if self._kind == "tile" else 0.1):
                self._lay(scene, rng.choice(self._faces), side * rng.uniform(1, 1.1), rng.gauss(0, 0.05))
        self._lay(scene, self._faces[index])
        if rng.random() < 0.06:  # a fingertip on a corner
            corner = self._place[rng.randrange(4)]
            self._arm(scene, 0.85 * corner + 0.15 * self._side / 2, 2 * corner - self._side / 2)
        return scene

    def _arm(self, scene: Picture, tip: Numbers, towards: Numbers) -> None:
        sprite = draw_arm(self._rng, 64, 2)
        lay(scene, sprite, arm_corners(sprite, (tip[0], tip[1]), (towards[0], towards[1]), FACE_WIDTH * 1.3))

    def _no_piece(self) -> Picture:
        rng, middle = self._rng, self._side / 2
        scene, choice = rng.choice(self._surfaces).copy(), rng.randrange(6)
        if choice == 0:
            sprite = draw_clutter(rng, Lettering(plain_typeface()))
            zoom = FACE_WIDTH * rng.uniform(1.1, 2.4) / max(60, sprite.shape[1])
            lay(scene, sprite, box(middle, middle, sprite.shape[1] * zoom, sprite.shape[0] * zoom, rng.uniform(0, 360)))
        elif choice == 1:
            away = self._noise.normal(0, 0.7 * FACE_WIDTH, 2)
            self._arm(scene, middle + away, middle - away)
        elif choice == 2:  # the gap between two pieces
            for side in (-1, 1):
                self._lay(scene, rng.choice(self._faces), side * rng.uniform(0.5, 1), rng.gauss(0, 0.1))
        elif choice == 3:  # a card that lies half under another
            down = rng.choice([-1, 1]) * rng.uniform(0.4, 0.6) * self._shape
            if self._kind == "card":
                self._lay(scene, rng.choice(self._faces))
            self._lay(scene, rng.choice(self._faces), rng.gauss(0, 0.1), down, rng.gauss(0, 5))
        return scene


def _cut(photo: Picture, corners: Numbers, place: Numbers, side: int) -> Picture:
    """The photo round a piece, straightened so that the piece lies at `place`."""
    fine = int(np.clip(round(min(cv2.minAreaRect(corners)[1]) / FACE_WIDTH), 1, 6))  # warping alone would alias
    matrix = cv2.getPerspectiveTransform(upright(corners), (place * fine - 0.5).astype(np.float32))
    scene = cv2.warpPerspective(photo, matrix, (side * fine,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(scene, (side, side), interpolation=cv2.INTER_AREA)


def _toned(rng: Random, scene: Picture) -> Picture:
    """Another camera's contrast and saturation: the photo comes from a phone, and play from a webcam."""
    curve = (255 * np.linspace(0, 1, 256) ** (2 ** rng.gauss(0, 0.35))).astype(np.uint8)
    grey, colour = cv2.cvtColor(cv2.cvtColor(scene, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR), rng.uniform(0.55, 1.25)
    return cv2.LUT(cv2.addWeighted(scene, colour, grey, 1 - colour, 0), curve)
