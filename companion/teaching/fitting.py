"""Fitting new heads for the finder and the reader to drawn scenes."""

import math
from collections.abc import Iterator, Sequence
from random import Random

import cv2
import numpy as np

from companion.drawing.paint import box
from companion.images import Numbers, Picture
from companion.teaching.scenes import Scene
from companion.tracking.looks import Value
from companion.vision.reading.crops import LABELS, NOTHING, straighten
from companion.vision.reading.deck import describe
from companion.vision.reading.head import Head, fit, sigmoid, softmax
from companion.vision.reading.models import load_models
from companion.vision.reading.spotting import SAYS, encode, middles, surroundings

FOUND_WIDTHS = (20, 47, 30)  # pixels across a piece as the finder is shown it: the least, the most and the usual
WRONG_WIDTHS = (13, 16, 52, 58, 70)  # at these it must see nothing, or it would take a part of a piece for a whole one
AT_MIDDLE = 0.3  # piece widths from a piece's middle within which a cell must name it
NEAR_MIDDLE = 0.45  # and within which it may
EMPTY_CELLS = 50  # learned from in each scene, besides those in the middle of a check
BOX_WEIGHT = 4.0  # against that of finding the piece at all
DOUBT = 0.02  # the share of each label that is spread over the others, so that the odds stay modest
TRUSTED = (0.75, 0.95)  # the shipped reader has no say below this share right, and a full one above that


def learn_to_find(scenes: Sequence[Scene]) -> Head:
    rows, wanted = zip(*(_cells(scene, Random(number)) for number, scene in enumerate(scenes)), strict=True)

    def slope(scores: Numbers, truth: Numbers) -> Numbers:
        boxes = BOX_WEIGHT * truth[:, :1] * np.clip(scores[:, 1:] - truth[:, 1:], -0.3, 0.3)
        return np.hstack([sigmoid(scores[:, :1]) - truth[:, :1], boxes])

    return fit(np.concatenate(rows), np.concatenate(wanted), slope, hidden=192, epochs=10)


def _cells(scene: Scene, rng: Random) -> tuple[Numbers, Numbers]:
    """Some of a scene's cells, and what each should say."""
    wrong_size = rng.random() < 0.12
    width = rng.choice(WRONG_WIDTHS) if wrong_size else rng.triangular(*FOUND_WIDTHS)
    side = round(len(scene.picture) * width / scene.width)
    features = load_models()[0].features(cv2.resize(scene.picture, (side, side), interpolation=cv2.INTER_AREA))
    cells = middles(features)
    wanted, empty = np.zeros((len(cells), SAYS), np.float32), np.ones(len(cells), bool)

    def resized(corners: Numbers) -> Numbers:
        return (corners + 0.5) * side / len(scene.picture) - 0.5

    for corners in () if wrong_size else (resized(corners) for _, corners in scene.pieces):
        away = np.linalg.norm(cells - corners.mean(0), axis=1) / width
        wanted[away < AT_MIDDLE] = encode(corners, cells[away < AT_MIDDLE])
        empty &= away > NEAR_MIDDLE
    spare = np.flatnonzero(empty).tolist()
    chosen = [*np.flatnonzero(wanted[:, 0]), *rng.sample(spare, min(EMPTY_CELLS, len(spare)))]
    for check in scene.checks:
        chosen += [*np.flatnonzero(empty & (np.linalg.norm(cells - resized(check).mean(0), axis=1) < 0.2 * width))]
    return surroundings(features)[chosen].astype(np.float16), wanted[chosen]


def learn_to_read(scenes: Sequence[Scene]) -> tuple[Head, float]:
    """The head, and how far the shipped reader is to be trusted beside it."""
    rng, rows, shipped = Random(0), [], []
    labels: list[int] = []
    for scene in scenes:
        crops, values = zip(*_crops(scene, rng), strict=True)
        odds, descriptions = describe(crops, load_models()[1])
        rows.append(descriptions.astype(np.float16))
        labels += map(LABELS.index, values)
        shipped += odds.argmax(1).tolist()
    wanted = np.eye(len(LABELS), dtype=np.float32)[labels]
    known = wanted.any(0)  # cards have no 13, 14 or 15
    wanted = wanted * (1 - DOUBT) + known * DOUBT / known.sum()
    head = fit(
        np.concatenate(rows), wanted, lambda scores, truth: softmax(scores) - truth, hidden=128, epochs=16, dropout=0.25
    )
    right = np.equal(labels, shipped)[np.not_equal(labels, LABELS.index(NOTHING))].mean()
    return head, float(np.interp(right, TRUSTED, (0, 1)))


def _crops(scene: Scene, rng: Random) -> Iterator[tuple[Picture, Value]]:
    """Each piece twice, boxed a little wrongly as a finder would, and boxes that hold no whole piece."""
    for value, corners in scene.pieces * 2:
        yield straighten(scene.picture, _roughly(rng, corners)), value
    places = [*scene.checks[:6], *(_anywhere(scene, rng) for _ in range(3))]
    taken = [corners.mean(0) for _, corners in scene.pieces]
    for place in places:
        if all(math.dist(place.mean(0), middle) > NEAR_MIDDLE * scene.width for middle in taken):
            yield straighten(scene.picture, _roughly(rng, place)), NOTHING
    for _, corners in scene.pieces[:1]:  # a part of a piece, which a search at too fine a scale may box
        part = rng.uniform(0.45, 0.65)
        yield straighten(scene.picture, corners * part + rng.choice(corners) * (1 - part)), NOTHING


def _anywhere(scene: Scene, rng: Random) -> Numbers:
    x, y = (rng.uniform(0.05, 0.95) * len(scene.picture) for _ in range(2))
    width = scene.width * rng.choice([1, 1, rng.uniform(0.5, 2)])
    return box(x, y, width, width * rng.uniform(1, 1.6), rng.uniform(0, 360))


def _roughly(rng: Random, corners: Numbers) -> Numbers:
    (x, y), (width, height), degrees = cv2.minAreaRect(corners)
    slip, side = rng.choice([0.015, 0.03, 0.055]), min(width, height)
    x, y = x + rng.gauss(0, slip) * side, y + rng.gauss(0, slip) * side
    degrees += rng.gauss(0, slip * (200 if max(width, height) < 1.2 * side else 110))  # a square's is found less well
    corners = box(x, y, width * rng.gauss(1, slip * 1.3), height * rng.gauss(1, slip * 1.3), degrees)
    return np.roll(corners, rng.randrange(4), 0)
