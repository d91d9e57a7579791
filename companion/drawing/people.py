"""People at a table, built in three dimensions from tapering limbs, posed at random and lit by one lamp.

Lengths are in millimetres, with z up from the table.
"""

import math
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from companion.drawing.arms import any_skin
from companion.drawing.paint import any_colour, near, noise_from
from companion.drawing.surfaces import clouds
from companion.images import Numbers, Picture

SKIN, SHIRT, HAIR, NAIL = 1, 2, 3, 4
UP = np.array([0.0, 0, 1])
# For each finger from the index on: how far its knuckle is along and across the hand, and its length.
FINGERS = ((92, 29, 88), (95, 9, 96), (90, -11, 90), (82, -29, 72))
# How far each finger is bent, from flat (0) to a fist (1): reaching, pinching, pointing, resting, holding.
POSES = (
    (0.1, 0.1, 0.1, 0.1),
    (0.3, 0.35, 0.5, 0.6),
    (0.12, 0.8, 0.9, 0.9),
    (0.3, 0.3, 0.3, 0.3),
    (0.65, 0.7, 0.7, 0.7),
)


class Limb(NamedTuple):
    start: Numbers
    end: Numbers
    thick: tuple[float, float]  # its radius at either end
    stuff: int


class Reach(NamedTuple):
    limbs: list[Limb]
    fingertips: Numbers
    elbow: Numbers


def _unit(vector: Numbers) -> Numbers:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9))


def _hand(rng: Random, size: float) -> tuple[list[Limb], Numbers]:
    """From a wrist at the origin, along x with the thumb towards y; and the point that it grips with."""
    pose, splay, girth = rng.choices(POSES, (3, 4, 1.2, 2, 1))[0], rng.uniform(0, 0.24), size * rng.uniform(0.9, 1.2)
    limbs, tips = [], []
    for (along, across, length), bent in zip(FINGERS, pose, strict=True):
        at, pitch, yaw = np.array([along, across, 0.0]) * size, 0.0, splay * across / 22 + rng.gauss(0, 0.04)
        limbs.append(Limb(np.array([8, across * 0.45, 0]) * size, at, (17 * girth, 13 * girth), SKIN))
        bent += rng.gauss(0, 0.08)
        for share, fold, radius in ((0.47, 1.3, 10.2), (0.29, 1.6, 9.2), (0.24, 1.0, 8.2)):
            pitch += bent * fold
            way = np.array([math.cos(pitch) * math.cos(yaw), math.cos(pitch) * math.sin(yaw), -math.sin(pitch)])
            limbs.append(Limb(at, at := at + way * length * share * size, (radius * girth, (radius - 1) * girth), SKIN))
        tips.append(at)
        limbs.append(Limb(at + UP * 5, at + UP * 5 - way * 7, (5 * girth, 5 * girth), NAIL))
    open_thumb = np.array([rng.uniform(70, 105), rng.uniform(55, 90), -rng.uniform(5, 30)]) * size
    thumb = open_thumb + (tips[0] + np.array([-12, 12, -10]) - open_thumb) * rng.choice([0, rng.uniform(0.4, 1)])
    joint = thumb * 0.5 + np.array([0, 20, -4]) * size
    limbs.append(Limb(np.array([12, 14, -5]) * size, joint, (20 * girth, 13 * girth), SKIN))
    limbs.append(Limb(joint, thumb, (12 * girth, 9 * girth), SKIN))
    return limbs, tips[0] if pose[1] - pose[0] > 0.5 else (tips[0] + tips[1]) / 2


def reach(rng: Random, to: Numbers, heading: float) -> Reach:
    """Somebody whose fingertips are at `to`, and whose forearm points `heading` radians from the x axis."""
    size, side = rng.uniform(0.72, 1.12), rng.choice([-1, 1])
    yaw, pitch, roll = heading + rng.gauss(0, 0.3), rng.uniform(-0.25, 0.6), side * rng.gauss(0.15, 0.4)
    turns = [cv2.Rodrigues(np.eye(3)[axis] * by)[0] for axis, by in ((2, yaw), (1, pitch), (0, roll))]
    frame = turns[0] @ turns[1] @ turns[2] @ np.diag([1, side, 1])
    hand, grip = _hand(rng, size)
    wrist = to - frame @ grip
    wrist[2] = max(wrist[2], 22)
    limbs = [limb._replace(start=wrist + frame @ limb.start, end=wrist + frame @ limb.end) for limb in hand]
    back = -np.array([math.cos(heading), math.sin(heading), 0])
    across = np.cross(back, UP) * side
    elbow = wrist + _unit(back + UP * rng.uniform(-0.1, 0.7)) * 255 * size
    shoulder = elbow + _unit(back * rng.uniform(0.2, 1.5) + across * rng.uniform(-0.2, 0.8) + UP * 0.8) * 290 * size
    girth, cuff = size * rng.uniform(0.85, 1.2), rng.choice([rng.uniform(-0.05, 0.15), rng.uniform(0.2, 1), 1.3, 1.6])
    limbs += [Limb(wrist, elbow, (25 * girth, 41 * girth), SKIN), Limb(elbow, shoulder, (41 * girth, 48 * girth), SKIN)]
    loose = rng.uniform(4, 16)
    if cuff < 1:
        start = wrist + (elbow - wrist) * cuff
        limbs.append(Limb(start, elbow, ((25 + 16 * cuff) * girth + loose, 41 * girth + loose), SHIRT))
    start = elbow + (shoulder - elbow) * max(0, cuff - 1)
    limbs.append(Limb(start, shoulder, (42 * girth + loose, 50 * girth + loose), SHIRT))
    chest = shoulder + (across * 160 + back * 40 - UP * 70) * size
    head = chest + (UP * 250 - back * rng.uniform(20, 150)) * size
    limbs.append(Limb(shoulder, chest + (across * 150 + UP * 60) * size, (62 * size, 62 * size), SHIRT))
    limbs.append(Limb(chest, chest + (back * 140 - UP * 250) * size, (145 * size, 135 * size), SHIRT))
    limbs.append(Limb(head - (back * 25 + UP * 45) * size, head, (62 * size, 80 * size), SKIN))
    limbs.append(Limb(head + UP * 14, head + back * 25, (84 * size, 88 * size), HAIR))
    return Reach(limbs, wrist + frame @ grip, elbow)


class View:
    """A distant camera that looks down at `elevation` radians, with the table's origin in the picture's middle."""

    def __init__(self, pixels: int, mm_a_pixel: float, elevation: float) -> None:
        self.pixels, self.zoom, self.squash = pixels, 1 / mm_a_pixel, math.sin(elevation)
        self._axes = np.array(
            [[1, 0, 0], [0, self.squash, -math.cos(elevation)], [0, math.cos(elevation), self.squash]]
        )

    def see(self, points: Numbers) -> Numbers:
        """Right, down and towards the camera, in pixels."""
        return np.asarray(points @ self._axes.T * self.zoom + (self.pixels / 2, self.pixels / 2, 0))


def cast_shadow(picture: Picture, limbs: list[Limb], view: View, lamp: Numbers, soft: float, depth: float) -> None:
    shadow = np.zeros(picture.shape[:2], np.uint8)
    ends = np.array([(limb.start, limb.end) for limb in limbs])
    fallen = view.see(ends - lamp * ends[..., 2:].clip(0) / lamp[2])[..., :2].round().astype(int).tolist()
    for limb, (first, last) in zip(limbs, fallen, strict=True):
        cv2.line(shadow, first, last, [255], max(1, round(sum(limb.thick) * view.zoom)))
    light = 1 - cv2.blur(shadow, (round(soft) * 2 + 1,) * 2).astype(np.float32) * np.float32(depth / 255)
    picture[:] = picture * light[..., None]


def _surface(limbs: list[Limb], view: View) -> tuple[Numbers, Picture]:
    """How near each pixel of the body is, and what it is made of."""
    nearness, stuff = np.full((view.pixels,) * 2, -1e4, np.float32), np.zeros((view.pixels,) * 2, np.uint8)
    ends = view.see(np.array([(limb.start, limb.end) for limb in limbs])).tolist()
    for limb, ((x, y, z), (to_x, to_y, to_z)) in zip(limbs, ends, strict=True):
        first, last = (radius * view.zoom for radius in limb.thick)
        more, dx, dy = max(first, last) + 1, to_x - x, to_y - y
        left, top = max(0, int(min(x, to_x) - more)), max(0, int(min(y, to_y) - more))
        right, bottom = min(view.pixels, int(max(x, to_x) + more)), min(view.pixels, int(max(y, to_y) + more))
        if left < right and top < bottom:
            across, down = np.arange(left, right, dtype=np.float32) - x, np.arange(top, bottom, dtype=np.float32) - y
            along = ((across * dx + down[:, None] * dy) / (dx * dx + dy * dy + 1e-3)).clip(0, 1)
            bulge = (
                (first + (last - first) * along) ** 2 - (across - along * dx) ** 2 - (down[:, None] - along * dy) ** 2
            )
            height, area = z + (to_z - z) * along + np.sqrt(np.abs(bulge)), np.s_[top:bottom, left:right]
            front = (bulge > 0) & (height > nearness[area])
            nearness[area][front], stuff[area][front] = height[front], limb.stuff
    return nearness, stuff


def paint(rng: Random, limbs: list[Limb], view: View, lamp: Numbers, cloth: Picture) -> tuple[Picture, Picture]:
    """A body's colours, and what each pixel shows. `cloth` is a picture that a patterned shirt may be cut from."""
    nearness, stuff = _surface(limbs, view)
    skin = near(rng, any_skin(rng), 12)
    skin = near(rng, (175, 175, 205), 25) if rng.random() < 0.15 else skin  # as a bright lamp washes it out
    shirt, hair = any_colour(rng, (0, 0.9), (0.06, 0.95)), any_colour(rng, (0, 0.7), (0.05, 0.7), (0.04, 0.13))
    palette = np.array([skin, skin, shirt, hair, any_colour(rng) if rng.random() < 0.15 else skin], np.float32)
    colours, pattern = palette[stuff], rng.random()
    if pattern < 0.25:
        stripes = np.sin(np.tensordot(noise_from(rng).normal(0, 0.35, 2), np.indices(stuff.shape), 1)) > 0
        colours[(stuff == SHIRT) & stripes] = any_colour(rng, (0, 0.8), (0.1, 1))
    elif pattern < 0.45:
        colours[stuff == SHIRT] = cloth[stuff == SHIRT]
    creases = clouds(rng, view.pixels, view.pixels, *(view.pixels // rng.randint(5, 16) for _ in "xy"))
    rough = np.array([0, rng.uniform(0, 0.6), rng.uniform(0, 3.5), 1, 0], np.float32)[stuff]
    slopes = [cv2.Sobel(nearness + creases * rough, cv2.CV_32F, dx, 1 - dx, scale=-1 / 8).clip(-4, 4) for dx in (1, 0)]
    towards = _unit(view.see(lamp) - view.see(0 * lamp)).tolist()
    facing = (slopes[0] * towards[0] + slopes[1] * towards[1] + towards[2]) / np.sqrt(
        1 + slopes[0] ** 2 + slopes[1] ** 2
    )
    direct = rng.uniform(0.1, 0.75)
    light = cv2.GaussianBlur(1.05 - direct + direct * facing.clip(0), (0, 0), rng.uniform(0.4, 1.5))
    colours = colours * light[..., None] + (rng.uniform(0, 35) * facing.clip(0) ** 8)[..., None]
    return colours.clip(0, 255).astype(np.uint8), stuff
