"""Small table scenes for the finder, with the corners of every whole piece on top."""

import math
from itertools import product
from random import Random

import cv2
import numpy as np

from companion.drawing.arms import arm_corners, draw_arm
from companion.drawing.camera import photograph
from companion.drawing.cards import CARD_SHAPE, CARD_VALUES
from companion.drawing.paint import any_colour, box, cut_out, fill, lay, shade
from companion.drawing.sleeves import sleeve
from companion.drawing.surfaces import draw_clutter, toned
from companion.drawing.tiles import TILE_VALUES, TileStyle
from companion.images import Numbers, Picture
from companion.tracking.looks import Value
from companion.training.materials import Materials

SCENE_SIZE = 160  # pixels a side
PIECE_WIDTHS = (17, 46)  # pixels; in play the picture is scaled to bring pieces into this range
WHOLE = 0.8  # the share of a piece that must show for it to be labelled
Labelled = tuple[Picture, list[tuple[str, Numbers]]]


class Scene:
    """Pieces of one style, laid on one surface under one light."""

    def __init__(self, rng: Random, materials: Materials, kind: str, size: int, width: float) -> None:
        self.rng, self.materials, self.kind, self.size, self.width = rng, materials, kind, size, width
        self.bare = materials.surface(rng, size)
        self.picture = self.bare.copy()
        self.owners = np.zeros((size, size), np.uint8)
        self.pieces: list[Numbers] = []
        self.style = materials.style(rng, kind)
        shape = self.style.shape if isinstance(self.style, TileStyle) else CARD_SHAPE * rng.uniform(0.9, 1.05)
        self.height = width * shape
        reach = width * (0.025 if kind == "card" else 0.07)
        self.shadow = rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(0.1, 0.55)
        # A tilted camera foreshortens the table along one direction.
        turn, squash = rng.uniform(0, math.pi), 0.58 * rng.random() ** (2.5 if kind == "card" else 1.3)
        along = np.array([math.cos(turn), math.sin(turn)])
        self.tilt = np.eye(2) - squash * np.outer(along, along)
        self.rise = along * squash**0.5 * rng.choice([-1, 1])  # and shows height along it
        self.sleeved = kind == "card" and rng.random() < 0.16
        self._sprites: dict[Value, Picture] = {}

    def any_value(self) -> Value:
        if len(self._sprites) >= 4:  # drawing is the slow part
            return self.rng.choice(list(self._sprites))
        return self.rng.choice((*(CARD_VALUES if self.kind == "card" else TILE_VALUES), "back", "W"))

    def picture_back(self) -> None:
        """Some decks have a photograph on their backs."""
        tint = np.diag([self.rng.uniform(0.45, 1.3) for _ in "bgr"])
        photo = cv2.transform(self.materials.room(self.rng, 96), tint)[:, 17:79]
        edge = self.rng.choice([0, 0, 3, 5])
        framed = cv2.copyMakeBorder(photo, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=(240, 240, 240))
        self._sprites["back"] = cut_out(np.ascontiguousarray(framed), 5)

    def match_the_table(self) -> None:
        self.picture = toned(self.rng, self.picture, self.style.draw("back", 56))

    def put(self, x: float, y: float, degrees: float, value: Value | None = None) -> Numbers:
        value = value or self.any_value()
        if value not in self._sprites:
            self._sprites[value] = self.style.draw(value, max(56, int(self.width * 1.25)))
        corners = (box(x, y, self.width, self.height, degrees) - self.size / 2) @ self.tilt + self.size / 2
        self.pieces.append(corners.astype(np.float32))
        lay(self.picture, self._sprites[value], self.pieces[-1], self.shadow, self.owners, len(self.pieces))
        if self.sleeved:
            sleeve(self.rng, self.picture, self.pieces[-1])
        return self.pieces[-1]

    def sides(self, x: float, y: float, degrees: float) -> None:
        """What a slanted camera shows below a top at (x, y): the edges of a squared pile, or of a tile."""
        rng = self.rng
        top = (box(x, y, self.width, self.height, degrees) - self.size / 2) @ self.tilt + self.size / 2
        tall, paper = rng.uniform(0.1, 0.9 if self.kind == "card" else 0.4), any_colour(rng, (0, 0.15), (0.5, 1))
        for depth in np.arange(tall * self.width, 0, -1.5):
            layer = top + self.rise * depth + [rng.gauss(0, 0.4) for _ in "xy"]
            fill(self.picture, layer, shade(paper, rng.uniform(0.75, 1)))
            fill(self.owners, layer, 255)

    def under(self, x: float, y: float, degrees: float) -> None:
        """The cards below a top card at (x, y): a loose pile, a fan towards the player, or a fan in a hand."""
        rng, choice = self.rng, self.rng.random()
        step = self.height * rng.uniform(0.12, 0.42) * rng.choice([-1, 1]) if choice < 0.3 else 0
        spread, loose = rng.uniform(6, 18) if choice > 0.92 else 0, rng.uniform(0.01, 0.1)
        for depth in range(rng.randint(1, 7 if spread else 3), 0, -1):
            dx, dy = _ahead(degrees + 90, step * depth)
            pivot, swung = (
                _ahead(degrees + 90, self.height * 0.45),
                _ahead(degrees + 90 - spread * depth, self.height * 0.45),
            )
            dx += pivot[0] - swung[0] + rng.gauss(0, loose) * self.width
            dy += pivot[1] - swung[1] + rng.gauss(0, loose) * self.width
            self.put(x + dx, y + dy, degrees - spread * depth + rng.gauss(0, loose * 80) + 180 * rng.randrange(2))

    def arm(self, x: float, y: float) -> None:
        sprite = draw_arm(self.rng, 64, 3)
        dx, dy = _ahead(self.rng.uniform(0, 360), 10)
        corners = arm_corners(sprite, (x, y), (x + dx, y + dy), self.width * (1 if self.kind == "card" else 1.8))
        lay(self.picture, sprite, corners, (self.shadow[0] * 3, self.shadow[1] * 3, self.shadow[2]), self.owners, 255)

    def clutter(self, x: float, y: float) -> None:
        sprite, width = draw_clutter(self.rng, self.style.lettering), self.width * self.rng.uniform(1.2, 2.6)
        scale = width / max(60, sprite.shape[1])
        corners = box(x, y, sprite.shape[1] * scale, sprite.shape[0] * scale, self.rng.uniform(0, 360))
        lay(self.picture, sprite, corners, self.shadow, self.owners, 255)

    def screen(self, x: float, y: float) -> None:
        """A tablet that shows a table from afar. Its small pieces are none, and its corner is no card's."""
        rng = self.rng
        shown = Scene(rng, self.materials, self.kind, rng.randint(60, 130), rng.uniform(7, 13))
        if rng.random() < 0.5:  # this very table
            shown.picture = cv2.resize(self.bare, (shown.size, shown.size), interpolation=cv2.INTER_AREA)
        for _ in range(rng.randint(3, 9)):
            shown.put(rng.uniform(0, shown.size), rng.uniform(0, shown.size), rng.uniform(0, 360))
        rim, colour = rng.randint(2, 8), any_colour(rng, (0, 0.3), rng.choice([(0, 0.25), (0, 1)]))
        framed = cv2.copyMakeBorder(shown.picture, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=colour)
        corners = box(x, y, len(framed), len(framed), rng.uniform(0, 360))
        lay(self.picture, cut_out(framed, 2), corners, self.shadow, self.owners, 255)

    def showing(self, index: int) -> float:
        return int(np.count_nonzero(self.owners == index + 1)) / cv2.contourArea(self.pieces[index])


def _ahead(degrees: float, distance: float) -> tuple[float, float]:
    return math.cos(math.radians(degrees)) * distance, math.sin(math.radians(degrees)) * distance


def _lay_row(scene: Scene, taken: list[tuple[float, float]]) -> None:
    rng, tiles = scene.rng, scene.kind == "tile"
    x, y = (rng.uniform(0.12, 0.88) * scene.size for _ in range(2))
    degrees = rng.uniform(0, 360) if rng.random() < 0.65 else 90 * rng.randrange(4) + rng.gauss(0, 4)
    gap = rng.choice([1, 1.02, 1.08]) if tiles else rng.uniform(1.03, 1.6)
    count, room = rng.choice([1, 1, 2, 3, 4, 5]), scene.height * rng.choice([0.6, 1.05, 1.05, 1.15, 1.15])
    row = [_ahead(degrees, scene.width * gap * (n - count // 2)) for n in range(count)]
    free = [(x + dx, y + dy) for dx, dy in row if all(math.dist((x + dx, y + dy), other) > room for other in taken)]
    for place in free:
        turn = degrees + rng.gauss(0, 1.5 if tiles else 4) + 180 * (rng.random() < 0.3)
        if not tiles and rng.random() < 0.55:
            scene.under(*place, turn)
        elif rng.random() < 0.3:
            scene.sides(*place, turn)
        scene.put(*place, turn)
    taken += free


def _lay_pool(scene: Scene) -> None:
    """Face-down tiles: spread out for the deal, or swept into a heap."""
    rng, heaped = scene.rng, scene.rng.random() < 0.4
    x, y = (rng.uniform(0.3, 0.7) * scene.size for _ in "xy")
    across, down = scene.width * rng.uniform(1.1, 1.7), scene.height * rng.uniform(1.05, 1.3)
    degrees, loose = rng.uniform(0, 360), rng.uniform(3, 40)
    for column, row in product(range(-3, 4), range(-2, 3)) if not heaped else [(0, 0)] * rng.randint(3, 9):
        if heaped or rng.random() < 0.85:
            (dx, dy), (ex, ey) = _ahead(degrees, column * across), _ahead(degrees + 90, row * down)
            slip = [rng.gauss(0, (0.8 if heaped else 0.06) * scene.width) for _ in "xy"]
            scene.put(x + dx + ex + slip[0], y + dy + ey + slip[1], rng.gauss(degrees, 90 if heaped else loose), "back")


def drawn_scene(rng: Random, materials: Materials) -> Labelled:
    kind = "card" if rng.random() < 0.62 else "tile"
    width = PIECE_WIDTHS[0] * (PIECE_WIDTHS[1] / PIECE_WIDTHS[0]) ** rng.random()
    scene = Scene(rng, materials, kind, SCENE_SIZE, width)
    if rng.random() < 0.25:
        (scene.picture_back if kind == "card" else scene.match_the_table)()
    if rng.random() < 0.15:  # the table ends here
        beyond = np.zeros_like(scene.owners)
        x, y = rng.choice([0, SCENE_SIZE]), rng.choice([0, SCENE_SIZE])
        fill(beyond, box(x, y, SCENE_SIZE, 999, rng.uniform(0, 180)), 255)
        cv2.copyTo(materials.room(rng, SCENE_SIZE), beyond, scene.picture)
    for _ in range(rng.choice([0, 0, 0, 1, 2])):
        scene.clutter(rng.uniform(0, SCENE_SIZE), rng.uniform(0, SCENE_SIZE))
    if screened := width > 24 and rng.random() < 0.12:
        scene.screen(rng.uniform(0, SCENE_SIZE), rng.uniform(0, SCENE_SIZE))
    taken: list[tuple[float, float]] = []
    if pooled := kind == "tile" and rng.random() < 0.25:
        _lay_pool(scene)
    for _ in range(0 if pooled or rng.random() < 0.05 else 1 if screened else rng.randint(2, 5)):
        _lay_row(scene, taken)
    if rng.random() < 0.3:
        scene.arm(rng.uniform(0, SCENE_SIZE), rng.uniform(0, SCENE_SIZE))
    whole = [(kind, corners) for n, corners in enumerate(scene.pieces) if scene.showing(n) >= WHOLE]
    return photograph(rng, scene.picture, blur=rng.choice([0.7, 0.7, 0.7, 1.6])), whole


def photographed_scene(rng: Random, materials: Materials, whole: float = WHOLE) -> Labelled:
    """A window of a real photo of pieces, at any angle."""
    photo = rng.choices(materials.photos, [len(photo.values) ** 0.5 for photo in materials.photos])[0]
    chosen = rng.choice(photo.corners)
    zoom = rng.uniform(PIECE_WIDTHS[0] + 2, PIECE_WIDTHS[1] - 4) / min(cv2.minAreaRect(chosen)[1])
    x, y = chosen.mean(0)
    matrix = cv2.getRotationMatrix2D((float(x), float(y)), rng.uniform(0, 360), zoom * 2)
    matrix[:, 2] += SCENE_SIZE * rng.uniform(0.5, 1.5) - x, SCENE_SIZE * rng.uniform(0.5, 1.5) - y
    double = cv2.warpAffine(photo.picture, matrix, (SCENE_SIZE * 2,) * 2, borderValue=(90, 100, 110))
    picture = cv2.resize(double, (SCENE_SIZE,) * 2, interpolation=cv2.INTER_AREA)
    frame = box(SCENE_SIZE / 2, SCENE_SIZE / 2, SCENE_SIZE, SCENE_SIZE)
    pieces = [(cv2.transform(corners[None], matrix)[0] / 2).astype(np.float32) for corners in photo.corners]
    shown = [one for one in pieces if cv2.intersectConvexConvex(one, frame)[0] >= whole * cv2.contourArea(one)]
    return photograph(rng, picture, blur=0.5), [(photo.kind, corners) for corners in shown]


def any_scene(rng: Random, materials: Materials) -> Labelled:
    if rng.random() < 0.2:
        return photograph(rng, materials.room(rng, SCENE_SIZE), blur=0.7), []
    real = materials.photos and rng.random() < 0.12
    return photographed_scene(rng, materials) if real else drawn_scene(rng, materials)
