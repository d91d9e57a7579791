"""Crops for the reader: one piece each, boxed a little wrongly as the finder would, or no piece at all."""

from random import Random

import cv2
import numpy as np

from companion.drawing.camera import photograph
from companion.drawing.cards import CARD_VALUES
from companion.drawing.paint import box
from companion.drawing.tiles import TILE_VALUES
from companion.images import Numbers, Picture
from companion.tracking.looks import Value
from companion.training.materials import Materials
from companion.training.scenes import SCENE_SIZE, Scene, photographed_scene
from companion.vision.reading.crops import KINDS, NOTHING, straighten, upright
from companion.vision.reading.models import load_models

Sample = tuple[Picture, Value, int | None]  # and the way that its top points, where that can be told
HARD: tuple[Value, ...] = (6, 9, 6, 9, 1, "W", "W", "back", "back")  # drawn more often: they are confused most


def _roughly(rng: Random, corners: Numbers) -> Numbers:
    (x, y), (width, height), degrees = cv2.minAreaRect(corners)
    slip, side = rng.choice([0.015, 0.03, 0.06]), min(width, height)
    x, y = x + rng.gauss(0, slip) * side, y + rng.gauss(0, slip) * side
    twist = slip * (220 if max(width, height) < 1.2 * side else 90)  # a square's angle is found less well
    return box(x, y, width * rng.gauss(1, slip * 1.3), height * rng.gauss(1, slip * 1.3), degrees + rng.gauss(0, twist))


def drawn_sample(rng: Random, materials: Materials, kind: str) -> Sample:
    width = rng.choice([rng.uniform(26, 45), rng.uniform(45, 64)])
    scene = Scene(rng, materials, kind, int(width * 2.1), width)
    middle, degrees = scene.size / 2, rng.choice([0, 180]) + rng.gauss(0, 8)
    if rng.random() < 0.07:
        return _no_piece(rng, scene), NOTHING, None
    value = rng.choice((*(CARD_VALUES if kind == "card" else TILE_VALUES * 2), *HARD[: 9 if kind == "card" else 5]))
    if kind == "card" and rng.random() < 0.25:
        scene.picture_back()
    if kind == "card" and rng.random() < 0.4:
        scene.under(middle, middle, degrees)
    elif rng.random() < 0.15:
        scene.sides(middle, middle, degrees)
    elif kind == "tile":
        for x, y in box(middle, middle, width * 2.04, 0, degrees)[:2]:
            if rng.random() < 0.4:
                scene.put(float(x), float(y), degrees)
    corners = scene.put(middle, middle, degrees, value)
    if rng.random() < 0.12:
        before = scene.picture.copy()
        scene.arm(*(corners[rng.randrange(4)] * 0.75 + middle * 0.25))
        if scene.showing(len(scene.pieces) - 1) < 0.8:
            scene.picture = before
    if kind == "tile" and scene.height > 1.2 * width and rng.random() < 0.2:  # the row in front hides its foot
        foot = (corners[3] - corners[0]) * rng.uniform(0.08, 0.24)
        x, y = (middle + corners[3] - corners[0] - foot + [rng.gauss(0, 0.2 * width), 0]).tolist()
        scene.put(x, y, degrees)
        corners = corners - np.array([[0], [0], [1], [1]], np.float32) * foot
    boxed = upright(_roughly(rng, corners))
    way = int(((boxed + np.roll(boxed, -1, 0)) @ (corners[0] - corners[3])).argmax())
    crop = straighten(photograph(rng, scene.picture, blur=width / 42), boxed)
    return crop, value, way if kind == "tile" and isinstance(value, int) else None


def _no_piece(rng: Random, scene: Scene) -> Picture:
    middle, choice = scene.size / 2, rng.randrange(5)
    if choice == 0:
        scene.clutter(middle, middle)
    elif choice == 1:  # a hand, over a piece or not
        scene.put(middle, middle, 0)
        before = scene.picture.copy()
        scene.arm(middle + rng.gauss(0, 0.3) * scene.width, middle + rng.gauss(0, 0.3) * scene.width)
        scene.arm(middle + rng.gauss(0, 0.3) * scene.width, middle + rng.gauss(0, 0.3) * scene.width)
        if scene.showing(0) > 0.35:
            scene.picture = scene.materials.surface(rng, len(before))
            scene.arm(middle, middle)
    elif choice == 2:  # the gap between two pieces
        for side in (-1, 1):
            scene.put(middle + side * scene.width * rng.uniform(0.62, 1), middle + rng.gauss(0, 5), rng.gauss(0, 6))
    corners = box(middle, middle, scene.width, scene.height, rng.gauss(0, 5))
    return straighten(photograph(rng, scene.picture), corners)


def photographed_sample(rng: Random, materials: Materials) -> Sample:
    photo = rng.choices(materials.photos, [len(photo.values) for photo in materials.photos])[0]
    index = rng.randrange(len(photo.values))
    crop = straighten(photo.picture, _roughly(rng, photo.corners[index]), rng.choice([40, 52, 64, 64]))
    if rng.random() < 0.3:
        crop = np.ascontiguousarray(crop[..., rng.sample(range(3), 3)])
    return cv2.resize(photograph(rng, crop), (64, 64)), photo.values[index], None


def lookalike(rng: Random, materials: Materials) -> Picture:
    """What the shipped finder takes for a piece: in a room, or beside real pieces."""
    for _ in range(2):
        if materials.photos and rng.random() < 0.2:
            picture, pieces = photographed_scene(rng, materials, whole=0)
        else:
            picture, pieces = photograph(rng, materials.room(rng, SCENE_SIZE), blur=0.7), []
        for _, corners in load_models()[0].find(picture, rng.choice(KINDS)):
            shared = (cv2.intersectConvexConvex(corners, piece)[0] for _, piece in pieces)
            if max(shared, default=0) < 0.3 * cv2.contourArea(corners):
                return straighten(picture, corners)
    width = rng.uniform(20, 60)
    return straighten(materials.room(rng, SCENE_SIZE), box(80, 80, width, 1.5 * width, rng.uniform(0, 180)))


def any_sample(rng: Random, materials: Materials) -> Sample:
    if rng.random() < 0.06:
        return lookalike(rng, materials), NOTHING, None
    if materials.photos and rng.random() < 0.09:
        return photographed_sample(rng, materials)
    return drawn_sample(rng, materials, "card" if rng.random() < 0.48 else "tile")
