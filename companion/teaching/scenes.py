"""From the pieces in one photo, hundreds of small tables as a camera would see them in play."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from companion.drawing.arms import arm_corners, draw_arm
from companion.drawing.camera import photograph
from companion.drawing.lettering import Lettering, plain_typeface
from companion.drawing.paint import any_colour, box, cut_out, flat, lay, noise_from
from companion.drawing.surfaces import draw_clutter, draw_surface
from companion.images import Numbers, Picture
from companion.teaching.finding import Found
from companion.tracking.looks import Value
from companion.vision.plane.geometry import moved
from companion.vision.reading.crops import upright

FACE_WIDTH = 72  # pixels across a piece as it is cut from the photo
SEEN_WIDTHS = (32, 64)  # pixels across a piece as a camera may see it
ROOM = 5.5  # piece widths across a scene
WHOLE = 0.85  # the share of a piece that must show for it to count
CHECKED = 0.25  # the share of tables with checks, planks or inlay
RECOLOURED = 0.12  # the share with their colours swapped: colour is evidence, but some sets print a value in several


class Scene(NamedTuple):
    picture: Picture
    width: float  # of a piece, in pixels
    pieces: list[tuple[Value, Numbers]]  # the whole ones on top
    checks: list[Numbers]  # squares of the cloth, which could pass for blank tiles


class Scenes:
    def __init__(self, faces: Sequence[Picture], values: Sequence[Value], kind: str) -> None:
        self.faces, self.kind, self.values = faces, kind, values
        self.shape = faces[0].shape[0] / faces[0].shape[1]

    def draw(self, seed: str) -> Scene:
        table = _Table(self, Random(seed))
        rng = table.rng
        checks = table.check() if rng.random() < CHECKED else []
        for _ in range(rng.choice([0, 0, 1])):
            table.clutter()
        for _ in range(0 if rng.random() < 0.04 else rng.randint(4, 12)):
            table.row()
        if rng.random() < 0.2:
            table.arm()
        picture = _toned(rng, table.picture)
        if rng.random() < RECOLOURED:
            picture = np.ascontiguousarray(picture[..., rng.sample(range(3), 3)])
        return Scene(photograph(rng, picture, blur=table.width / 48), table.width, table.whole(), checks)


class _Table:
    def __init__(self, scenes: Scenes, rng: Random) -> None:
        self.scenes, self.rng, self.width = scenes, rng, rng.uniform(*SEEN_WIDTHS)
        self.length, self.side = self.width * scenes.shape * rng.uniform(0.95, 1.05), round(self.width * ROOM)
        self.picture = draw_surface(rng, self.side, self.side)
        self.owners = np.zeros((self.side, self.side), np.uint8)
        self.laid: list[tuple[Value, Numbers]] = []
        reach = self.width * (0.03 if scenes.kind == "card" else 0.07)
        self.shadow = rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(0.05, 0.55)
        turn = rng.uniform(0, math.pi)  # a tilted camera foreshortens the table along one direction
        along = np.array([math.cos(turn), math.sin(turn)])
        self.tilt = np.eye(2) - 0.25 * rng.random() ** 2.5 * np.outer(along, along)

    def place(self, x: float, y: float, degrees: float) -> Numbers:
        middle = self.side / 2
        return np.asarray((box(x, y, self.width, self.length, degrees) - middle) @ self.tilt + middle, np.float32)

    def put(self, corners: Numbers) -> None:
        index = self.rng.randrange(len(self.scenes.values))
        self.laid.append((self.scenes.values[index], corners))
        face = self.scenes.faces[index]
        lay(self.picture, face, np.roll(corners, self.rng.choice([0, 2]), 0), self.shadow, self.owners, len(self.laid))

    def row(self) -> None:
        """Tiles that touch, or piles of cards side by side, as far as there is room."""
        rng, tiles = self.rng, self.scenes.kind == "tile"
        x, y = (rng.uniform(0.12, 0.88) * self.side for _ in range(2))
        degrees = rng.uniform(0, 360) if rng.random() < 0.7 else 90 * rng.randrange(4) + rng.gauss(0, 4)
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        pitch, before = self.width * (rng.choice([1, 1.03, 1.1]) if tiles else rng.uniform(1.05, 1.6)), self.laid[:]
        for step in (0, 1, -1, 2, -2)[: rng.randint(1, 5 if tiles else 3)]:
            at = x + step * pitch * cos, y + step * pitch * sin
            corners = self.place(*at, degrees + rng.gauss(0, 1.5 if tiles else 4))
            if not (min(at) > 0 and max(at) < self.side) or any(
                cv2.intersectConvexConvex(corners, other)[0] > 0.02 * self.width**2 for _, other in before
            ):
                continue
            fan, loose = rng.choice([0, 0, 0, rng.uniform(-0.4, 0.4)]) * self.length, rng.uniform(0.01, 0.1)
            for depth in range(0 if tiles else rng.randrange(3), 0, -1):
                slide = rng.gauss(0, loose * self.width), rng.gauss(0, loose * self.width)
                under = at[0] - depth * fan * sin + slide[0], at[1] + depth * fan * cos + slide[1]
                self.put(self.place(*under, degrees + rng.gauss(0, 80 * loose)))
            self.put(corners)

    def check(self) -> list[Numbers]:
        """Shade the table in a grid of about a piece's size, and give the corners of its cells."""
        rng, across = self.rng, self.width * self.rng.uniform(0.6, 1.5)
        down, degrees = across * rng.choice([1, 1, self.scenes.shape]), rng.choice([0, rng.uniform(0, 90)])
        columns, rows = np.indices((16, 16))
        pattern = rng.choice(
            [columns % 2 + rows % 2, (columns + rows) % 2 * 2, noise_from(rng).uniform(0, 2, (16, 16))]
        )
        light = (1 + (pattern - 1) * rng.uniform(0.04, 0.3)).astype(np.float32)
        frame = box(7.5, 7.5, 16, 16), box(self.side / 2, self.side / 2, 16 * across, 16 * down, degrees)
        matrix = cv2.getPerspectiveTransform(*frame)
        light = cv2.warpAffine(light, matrix[:2], (self.side,) * 2, None, cv2.INTER_NEAREST, cv2.BORDER_WRAP)
        cloth = (
            flat(self.side, self.side, any_colour(rng, (0, 0.8), (0.2, 0.9))) if rng.random() < 0.7 else self.picture
        )
        self.picture = cv2.convertScaleAbs(cloth * light[..., None])
        return [moved(box(5 + cell % 6, 5 + cell // 6, 1, 1), matrix) for cell in rng.sample(range(36), 36)]

    def arm(self) -> None:
        sprite, (x, y, *shoulder) = draw_arm(self.rng, 64, 3), (self.rng.uniform(0, self.side) for _ in range(4))
        corners = arm_corners(sprite, (x, y), (shoulder[0], shoulder[1]), self.width * self.rng.uniform(1, 1.6))
        lay(self.picture, sprite, corners, self.shadow, self.owners, 255)

    def clutter(self) -> None:
        rng, sprite = self.rng, draw_clutter(self.rng, Lettering(plain_typeface()))
        zoom = self.width * rng.uniform(1.2, 2.6) / max(60, sprite.shape[1])
        x, y = rng.uniform(0, self.side), rng.uniform(0, self.side)
        corners = box(x, y, sprite.shape[1] * zoom, sprite.shape[0] * zoom, rng.uniform(0, 360))
        lay(self.picture, sprite, corners, self.shadow)

    def whole(self) -> list[tuple[Value, Numbers]]:
        showing = np.bincount(self.owners.ravel(), minlength=256)[1:]
        pairs = zip(self.laid, showing, strict=False)
        return [piece for piece, pixels in pairs if pixels >= WHOLE * cv2.contourArea(piece[1])]


def faces_of(photo: Picture, pieces: Sequence[Found]) -> list[Picture]:
    shape = float(np.median([piece.length / piece.width for piece in pieces]))
    return [_cut(photo, piece.corners, shape) for piece in pieces]


def _cut(photo: Picture, corners: Numbers, shape: float) -> Picture:
    """One piece, straightened, as a sprite."""
    fine = int(np.clip(round(min(cv2.minAreaRect(corners)[1]) / FACE_WIDTH), 1, 6))  # warping alone would alias
    size = FACE_WIDTH, round(FACE_WIDTH * shape)
    across, down = size[0] * fine, size[1] * fine
    matrix = cv2.getPerspectiveTransform(upright(corners), box(across / 2 - 0.5, down / 2 - 0.5, across, down))
    face = cv2.warpPerspective(photo, matrix, (across, down), borderMode=cv2.BORDER_REPLICATE)
    return cut_out(cv2.resize(face, size, interpolation=cv2.INTER_AREA), 0.1 * FACE_WIDTH)


def _toned(rng: Random, picture: Picture) -> Picture:
    """Another camera's contrast and saturation: the photo comes from a phone, and play from a webcam."""
    curve = (255 * np.linspace(0, 1, 256) ** (2 ** rng.gauss(0, 0.35))).astype(np.uint8)
    grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    colour = rng.uniform(0.55, 1.25)
    return cv2.LUT(cv2.addWeighted(picture, colour, grey, 1 - colour, 0), curve)
