"""Scenes for the hand model: a table with people reaching over it, and its background, which may be out of date."""

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from companion.drawing import people
from companion.drawing.arms import any_skin, arm_corners, draw_arm
from companion.drawing.camera import band
from companion.drawing.cards import CARD_VALUES
from companion.drawing.paint import blend, box, fill, lay, noise_from
from companion.drawing.surfaces import clouds, draw_clutter
from companion.drawing.tiles import TILE_VALUES
from companion.images import Numbers, Picture
from companion.tracking.looks import PIECE_MM
from companion.training.materials import Materials

HAND_SCENE_SIZE = 128  # pixels a side
DRAWN_SIZE = 160  # and before it is shrunk
MM_A_PIXEL = (3.0, 7.6)  # in play the picture's middle is brought to about 5.5, and perspective does the rest
Hand = tuple[float, float, float]  # where its fingertips are, and the direction of its elbow in radians


class HandScene(NamedTuple):
    picture: Picture
    background: Picture
    people: Picture  # a mask
    hands: list[Hand]


class Props:
    """Pieces and clutter, drawn once: this small, a few hundred are variety enough."""

    def __init__(self, rng: Random, materials: Materials, sets: int) -> None:
        self.sets = []
        for _ in range(sets):
            kind = "card" if rng.random() < 0.65 else "tile"
            style, values = materials.style(rng, kind), CARD_VALUES if kind == "card" else TILE_VALUES
            self.sets.append((kind, [style.draw(value, 56) for value in ("back", *rng.sample(values, 4))]))
        self.cloths = [materials.surface(rng, DRAWN_SIZE) for _ in range(sets)]
        self.clutter = [draw_clutter(rng, materials.lettering(rng)) for _ in range(sets)]


class _Table:
    def __init__(self, rng: Random, materials: Materials, props: Props) -> None:
        self.rng, self.materials, self.props = rng, materials, props
        mm = MM_A_PIXEL[0] * (MM_A_PIXEL[1] / MM_A_PIXEL[0]) ** rng.betavariate(1.8, 1.4)
        self.view = people.View(DRAWN_SIZE, mm * HAND_SCENE_SIZE / DRAWN_SIZE, math.radians(rng.uniform(33, 95)))
        self.half = mm * HAND_SCENE_SIZE / 2
        self.kind, self.sprites = rng.choice(props.sets)
        self.lamp = np.array([rng.gauss(0, 0.5), rng.gauss(0, 0.5), 1])
        self.shadows = rng.uniform(0, 7), rng.choice([rng.uniform(0, 0.3), rng.uniform(0.2, 0.65)])

    def anywhere(self, spread: float = 1) -> Numbers:
        x, y = (self.rng.uniform(-spread, spread) * self.half for _ in "xy")
        return np.array([x, y / self.view.squash, 0])

    def bare(self) -> Picture:
        rng = self.rng
        picture = self.materials.surface(rng, DRAWN_SIZE)
        if rng.random() < 0.2:  # the colour of somebody's arm
            picture = cv2.transform(picture, np.diag(np.array(any_skin(rng)) / (picture.mean((0, 1)) + 1)))
        if rng.random() < 0.35:  # the table ends, or a board lies on it
            x, y = (rng.choice([0, DRAWN_SIZE]) for _ in "xy")
            part = box(x, y, DRAWN_SIZE * rng.uniform(0.6, 2), 999, rng.uniform(0, 180))
            fill(beyond := np.zeros(picture.shape[:2], np.uint8), part, 255)
            cv2.copyTo(rng.choice([self.materials.room, self.materials.surface])(rng, DRAWN_SIZE), beyond, picture)
        return picture

    def put(self, picture: Picture, at: Numbers, degrees: float, mask: Picture | None = None) -> None:
        sprite, width = self.rng.choice(self.sprites), PIECE_MM[self.kind]
        corners = np.c_[box(0, 0, width, width * len(sprite) / sprite.shape[1], degrees), np.zeros(4)] + at
        lay(picture, sprite, self.view.see(corners)[:, :2], (0.5, 0.5, 0.3), mask, 255)

    def strew(self, picture: Picture, rows: int) -> None:
        rng = self.rng
        for _ in range(rows):
            at, turn = self.anywhere(), rng.uniform(0, math.tau)
            if rng.random() < 0.2:
                sprite, wide = rng.choice(self.props.clutter), rng.uniform(0.6, 1.6) * self.view.zoom
                x, y, _ = self.view.see(at).tolist()
                lay(picture, sprite, box(x, y, sprite.shape[1] * wide, len(sprite) * wide, math.degrees(turn)))
                continue
            step = np.array([math.cos(turn), math.sin(turn), 0]) * PIECE_MM[self.kind] * rng.choice([0.3, 1.05, 1.3])
            for n in range(rng.choice([1, 1, 2, 3, 5])):
                self.put(picture, at + n * step, math.degrees(turn) + rng.gauss(0, 4))

    def person(self, picture: Picture, mask: Picture) -> list[Hand]:
        """Somebody reaches in, perhaps with a piece or a fan of cards. Their own body may hide the hand."""
        rng, to, heading = self.rng, self.anywhere(0.92), self.rng.uniform(0, math.tau)
        if rng.random() < 0.3:  # from the nearest edge, so that little of them shows
            heading = math.atan2(-to[1], -to[0]) + rng.gauss(0, 0.6)
        to[2] = rng.choice([5, 5, rng.uniform(5, 120)])
        limbs, tips, elbow = people.reach(rng, to, heading)
        holding, flat = rng.random(), rng.random() < 0.13
        if not flat:
            people.cast_shadow(picture, limbs, self.view, self.lamp, *self.shadows)
        layer, own = picture.copy(), np.zeros_like(mask)
        ahead = np.array([math.cos(heading), math.sin(heading), 0]) * PIECE_MM[self.kind]
        if holding < 0.45:
            self.put(layer, tips + ahead * rng.uniform(-0.2, 0.6), math.degrees(heading) + 90 + rng.gauss(0, 30))
        for n in range(rng.randint(2, 5) if holding > 0.88 else 0):
            fanned = heading + 0.3 * (n - 2)
            at = tips + np.array([math.cos(fanned), math.sin(fanned), 0]) * 30
            self.put(layer, at, math.degrees(fanned) + 90, own)
        (x, y, _), (back_x, back_y, _) = self.view.see(np.array([tips, elbow])).tolist()
        hidden = False
        if flat:
            sprite, width = draw_arm(rng, 48, 9), rng.uniform(42, 62) * self.view.zoom
            start = x - (back_x - x) * 0.05, y - (back_y - y) * 0.05
            lay(layer, sprite, arm_corners(sprite, start, (back_x, back_y), width), (3, 3, self.shadows[1]), own, 255)
        else:
            colours, stuff = people.paint(rng, limbs, self.view, self.lamp, rng.choice(self.props.cloths))
            cv2.copyTo(colours, stuff, layer)
            own[stuff > 0], hidden = 255, stuff[_within(y), _within(x)] in (people.SHIRT, people.HAIR)
        if rng.random() < 0.3:  # in a hurry
            smear, reach = np.zeros((11, 11), np.float32), [rng.randint(-5, 5) for _ in "xy"]
            cv2.line(smear, (5 - reach[0], 5 - reach[1]), (5 + reach[0], 5 + reach[1]), [1])
            drawn = (layer != picture).any(2).astype(np.uint8) * 255
            blend(picture, cv2.filter2D(layer, -1, smear / smear.sum()), cv2.dilate(drawn, smear.astype(np.uint8)))
        else:
            picture[:] = layer
        mask |= own
        return [] if hidden else [(x, y, math.atan2(back_y - y, back_x - x))]


def _filmed(rng: Random, picture: Picture, light: Numbers) -> Picture:
    """With what is left of a poor camera's faults once the picture has been registered and levelled."""
    shift = np.array([[1, 0, rng.gauss(0, 0.3)], [0, 1, rng.gauss(0, 0.3)]])
    small = cv2.resize(
        cv2.warpAffine(picture, shift, picture.shape[:2], borderMode=cv2.BORDER_REPLICATE),
        (HAND_SCENE_SIZE,) * 2,
        interpolation=cv2.INTER_AREA,
    )
    uneven = 1 + clouds(rng, HAND_SCENE_SIZE, HAND_SCENE_SIZE, 3, 3) * 0.15 * rng.random() ** 3
    seen = small * (light * (noise_from(rng).normal(1, 0.015, 3) * rng.gauss(1, 0.04)).astype(np.float32))
    seen = cv2.GaussianBlur(seen * uneven[..., None], (0, 0), 0.2 + 1.2 * rng.random() ** 4)
    seen = band(rng, seen, 0.1) if rng.random() < 0.15 else seen
    grain = noise_from(rng).standard_normal(seen.shape, np.float32) * np.float32(0.5 + 5 * rng.random() ** 3)
    return np.asarray((seen + grain).clip(0, 255), np.uint8)


def hand_scene(rng: Random, materials: Materials, props: Props) -> HandScene:
    table = _Table(rng, materials, props)
    table.strew(picture := table.bare(), rng.randint(0, 6))
    background, mask = picture.copy(), np.zeros(picture.shape[:2], np.uint8)
    table.strew(picture, rng.choice([0, 1, 1, 2]))
    table.strew(background, rng.choice([0, 0, 1]))
    if rng.random() < 0.3:  # somebody out of the picture
        shaded = people.reach(rng, table.anywhere() + people.UP * 150, rng.uniform(0, math.tau)).limbs
        people.cast_shadow(rng.choice([picture, picture, background]), shaded, table.view, table.lamp, *table.shadows)
    if rng.random() < 0.25:  # somebody who has gone since
        ghost = background.copy()
        table.person(ghost, mask.copy())
        background = cv2.addWeighted(ghost, share := min(1, rng.uniform(0.3, 2)), background, 1 - share, 0)
    if rng.random() < 0.08:  # the background is plain wrong
        wrong = (clouds(rng, DRAWN_SIZE, DRAWN_SIZE, 3, 3) > 0.3).astype(np.uint8)
        cv2.copyTo(rng.choice([table.bare(), np.roll(background, rng.randint(3, 20), 0)]), wrong, background)
    hands: list[Hand] = []
    for n in range(rng.choice([0, 1, 1, 2, 2, 2, 2, 3])):
        own = np.zeros_like(mask)
        new = table.person(picture, own)
        hands = [(x, y, way) for x, y, way in hands if not own[_within(y), _within(x)]] + new
        mask |= own
        if n == 0 and rng.random() < 0.3:  # so still for so long that they are in the background too
            then = np.roll(picture, [round(rng.gauss(0, 2)) for _ in "xy"], (0, 1))
            blend(background, then, cv2.dilate(own, np.ones((7, 7), np.uint8)), min(1, rng.uniform(0.4, 2.5)))
    light = (noise_from(rng).normal(1, 0.07, 3) * rng.uniform(0.6, 1.25)).astype(np.float32)
    shrink = HAND_SCENE_SIZE / DRAWN_SIZE
    return HandScene(
        _filmed(rng, picture, light),
        _filmed(rng, background, light),
        cv2.resize(mask, (HAND_SCENE_SIZE,) * 2, interpolation=cv2.INTER_AREA),
        [(x * shrink, y * shrink, way) for x, y, way in hands if _within(x) == int(x) and _within(y) == int(y)],
    )


def _within(pixel: float) -> int:
    return min(max(int(pixel), 0), DRAWN_SIZE - 1)
