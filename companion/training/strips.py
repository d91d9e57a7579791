"""Drawn strips for the counter, each with what lies on top along its row."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from companion.drawing.arms import arm_corners, draw_arm
from companion.drawing.camera import photograph
from companion.drawing.cards import CARD_VALUES, EDITIONS, CardStyle
from companion.drawing.paint import box, cut_out, lay
from companion.drawing.rows import Laid, lay_row, piled, spread, tipped
from companion.drawing.surfaces import draw_checks, draw_clutter, toned
from companion.drawing.tiles import TILE_VALUES
from companion.images import Numbers, Picture
from companion.training.materials import Materials
from companion.vision.counting.strips import ACROSS_WIDTHS, PIXELS, squeezed
from companion.vision.reading.crops import straighten

LENGTH, HEIGHT = 256, round(ACROSS_WIDTHS * PIXELS)  # pixels
STRIPS_A_DECK = 16
EDITION_WEIGHTS = (2, 4, 1.5, 2)  # white faces are the hardest, since no edge shows between them


class Strip(NamedTuple):
    picture: Picture
    kind: str
    owners: Picture  # for each pixel along the row: which piece is on top, or 0
    muddled: Numbers  # likewise: whether something hides the row, or it is a heap
    offset: Numbers  # likewise: how far the row runs from the strip's middle, in piece widths


def drawn_strips(rng: Random, materials: Materials) -> Iterator[Strip]:
    while True:
        kind = "card" if rng.random() < 0.65 else "tile"
        deck, arm = _deck(rng, materials, kind), draw_arm(rng, 130, 3)
        surfaces = [_surface(rng, materials, deck[-1]) for _ in range(4)]
        for n in range(STRIPS_A_DECK):
            cover = arm if rng.random() < 0.8 else draw_clutter(rng, materials.lettering(rng))
            yield _strip(rng, kind, deck, np.rot90(surfaces[n % 4], n // 4)[:HEIGHT].copy(), cover)


def _surface(rng: Random, materials: Materials, back: Picture) -> Picture:
    """Checks of a piece's size pass for more of the row, and a blank tile is lost on a table of its own colour."""
    if rng.random() < 0.2:
        return draw_checks(rng, LENGTH, LENGTH)
    surface = materials.surface(rng, LENGTH)
    return toned(rng, surface, back) if rng.random() < 0.2 else surface


def _deck(rng: Random, materials: Materials, kind: str) -> list[Picture]:
    """The back comes last. Some decks are printed right up to the edge."""
    style, values = materials.style(rng, kind), (CARD_VALUES if kind == "card" else TILE_VALUES)
    if isinstance(style, CardStyle):
        style = replace(style, edition=rng.choices(EDITIONS, EDITION_WEIGHTS)[0])
    deck = [style.draw(value, 64) for value in (*rng.sample(values[:-1], 9), "back")]
    if kind == "card" and (trim := rng.choice([0, 0, 1, 2])):
        deck = [cut_out(sprite[trim:-trim, trim:-trim, :3].copy(), 4) for sprite in deck]
    if kind == "tile" and (photos := [p for p in materials.photos if p.kind == kind]) and rng.random() < 0.35:
        photos = rng.choices(photos, k=9) if rng.random() < 0.5 else [rng.choice(photos)]
        crops = (straighten(photo.picture, rng.choice(photo.corners))[4:-4, 4:-4] for photo in (photos * 9)[:9])
        faces = [cv2.resize(crop, (64, 92)) for crop in crops]
        deck = [cut_out(face, 4) for face in (*faces, np.full_like(faces[0], np.median(faces[0], (0, 1))))]
    return deck


def _rows(rng: Random, kind: str) -> Iterator[tuple[list[Laid], bool]]:
    """Side by side along the strip, each with whether it is a heap."""
    start = rng.uniform(-1.5, 0) if rng.random() < 0.5 else rng.uniform(0.5, 3.5)
    while start < LENGTH / PIXELS + 0.5:
        gap, heap = 0.15 * 5 ** rng.random() ** 1.3, kind == "card" and rng.random() < 0.12
        count = rng.choice([1, 2, 3, *(rng.randint(4, 30) for _ in range(5))])
        row = piled(rng) if heap else spread(rng, count, gap) if kind == "card" else tipped(rng, count)
        end = max(laid.along for laid in row)
        row = [laid._replace(along=end - laid.along) for laid in row] if rng.random() < 0.5 else row
        row = [laid._replace(along=laid.along + start) for laid in row]
        yield [laid for laid in row if -1 < laid.along < LENGTH / PIXELS + 1], heap
        start += end + 1.25 + rng.expovariate(0.4)


def _strip(rng: Random, kind: str, deck: list[Picture], picture: Picture, cover: Picture) -> Strip:
    along, scale, astray = np.arange(LENGTH), rng.gauss(1, 0.04), rng.choice([0.15, 0.15, 1])
    slope, width = rng.gauss(0, 0.14 * astray), PIXELS * scale
    middle = HEIGHT / 2 + rng.gauss(0, 0.3 * astray) * PIXELS + slope * (along - LENGTH / 2)
    line, lean = (np.clip(middle.astype(int), 0, HEIGHT - 1), along), np.degrees(slope) + rng.gauss(0, 2)
    shadow = rng.uniform(-1, 1), rng.uniform(-1, 1), rng.choice([0, rng.uniform(0, 0.15), rng.uniform(0, 0.4)])
    side = (rng.gauss(0, 0.1), rng.gauss(0, 0.12)) if kind == "tile" else (0, 0)
    owners, muddled = np.zeros(LENGTH, np.uint8), np.zeros(LENGTH, bool)

    def put(row: list[Laid], beside: float = 0) -> Picture:
        backs = rng.choice([0, 0, 1] if kind == "card" else [0.1, 0.4, 0.7])
        sprites = [deck[-1] if rng.random() < backs else rng.choice(deck[:-1]) for _ in row]
        sprites = [cv2.flip(sprite, -1) if rng.random() < 0.3 else sprite for sprite in sprites]
        ys = (middle[0] + slope * laid.along * PIXELS for laid in row)
        row = [Laid(x / scale, y / width + up + beside, turn + lean) for (x, up, turn), y in zip(row, ys, strict=True)]
        return np.asarray(lay_row(picture, row, sprites, width, shadow, side)[line])

    if rng.random() < 0.2:
        put(next(_rows(rng, kind))[0], rng.choice([-1, 1]) * rng.uniform(1.7, 2.2))
    for row, heap in _rows(rng, kind):
        tops = put([laid._replace(along=laid.along * scale) for laid in row])
        owners = np.where(tops > 0, tops + owners.max(), owners)
        muddled |= heap & (tops > 0)
    if rng.random() < 0.15:
        x, y, hidden = rng.uniform(0, LENGTH), rng.uniform(0, HEIGHT), np.zeros((HEIGHT, LENGTH), np.uint8)
        towards, size = (x + rng.gauss(0, 1), y + rng.gauss(0, 1)), PIXELS * (0.9 if kind == "card" else 1.9)
        is_arm = cover.shape[0] == 3 * cover.shape[1]
        corners = arm_corners(cover, (x, y), towards, size) if is_arm else box(x, y, 1.5 * size, 1.5 * size, 90 * x)
        lay(picture, cover, corners, (4, 4, 0.3), hidden, 1)
        muddled |= hidden[HEIGHT // 4 : -HEIGHT // 4].mean(0) > 0.4
    offset = ((middle - HEIGHT / 2) / PIXELS).astype(np.float32)
    return Strip(squeezed(_filmed(rng, picture)), kind, owners, muddled, offset)


def _filmed(rng: Random, picture: Picture) -> Picture:
    """From any distance and slant, with white paper often burnt out, and then straightened again."""
    size = round(LENGTH * rng.uniform(0.6, 1.2)), round(HEIGHT * rng.uniform(0.5, 0.9))
    small = cv2.convertScaleAbs(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), alpha=rng.uniform(0.9, 1.2))
    return cv2.resize(photograph(rng, small, blur=0.8), (LENGTH, HEIGHT))
