"""What the reader has been taught by play: pieces whose values are known for certain."""

import threading
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.tracking.looks import Value
from companion.vision.reading.crops import LABELS
from companion.vision.reading.deck import describe
from companion.vision.reading.models import load_models
from companion.vision.reading.readings import TaughtDeck

EACH_VALUE = 12  # examples kept, the latest first
LEAST_EXAMPLES = 3  # fewer may be slips of the finger
VIEWS = 12  # of each, boxed a little wrongly as a finder would
SURE = 0.9
RIDGE = 0.05
UNKNOWN_SCORE = 0.6  # from 0 to 1: what it takes to overrule a value of which there are too few examples
LEAST_GAIN = 2  # examples that it must put right, each left out in turn, beyond those that it spoils


class Example(NamedTuple):
    crop: Picture
    read: Value  # at the time
    value: Value


class _Fit(NamedTuple):
    mean: Numbers
    spread: Numbers
    weights: Numbers
    known: Numbers  # by label: whether there are enough examples of it
    doubted: Numbers  # by label: whether the reader has been known to say it wrongly


class Memory:
    """A ridge regression on the reader's features.

    It overrules only what the reader is unsure of or known to say wrongly, and only once it has shown that this helps.
    """

    def __init__(self) -> None:
        self._examples: dict[Hashable, Example] = {}
        self._forgotten: set[Hashable] = set()
        self._rows: dict[Hashable, tuple[Numbers, Numbers]] = {}  # for each example: its views, and the reader's odds
        self._fit: _Fit | None = None
        self._lock = threading.Lock()

    @property
    def is_in_use(self) -> bool:
        return self._fit is not None

    @property
    def examples(self) -> Mapping[Hashable, Example]:
        return self._examples

    def forget(self) -> None:
        with self._lock:
            self._forgotten |= self._examples.keys()
            self._examples, self._rows, self._fit = {}, {}, None

    def learn(self, examples: Mapping[Hashable, Example | None], deck: TaughtDeck | None, helped: bool = False) -> None:
        """None takes back an example that is no longer certain. Those that have `helped` before are fitted anyhow."""
        with self._lock:
            known = {key: example.value for key, example in self._examples.items()}
            self._examples = _latest({**self._examples, **examples}, self._forgotten)
            if known == {key: example.value for key, example in self._examples.items()}:
                return
            misread = sum(example.read != example.value for example in self._examples.values())
            self._fit = (
                self._fitted(deck) if self._examples and (misread >= LEAST_GAIN or self._fit or helped) else None
            )

    def odds(self, crops: Sequence[Picture], readers: Numbers) -> Numbers:
        said = readers[:, :-1].argmax(1)  # whether it is a piece at all stays the reader's to say
        if (fit := self._fit) is None or not _in_doubt(readers, fit).any():
            return readers
        scores = (_scaled(_described(crops), fit.mean, fit.spread) @ fit.weights).reshape(2, len(crops), -1).mean(0)
        odds, rows, meant = readers.copy(), range(len(crops)), _meant(scores, readers, fit)
        odds[rows, meant], odds[rows, said] = readers[rows, said], readers[rows, meant]
        # A plain likeness to the examples also lifts the reader's doubt, for which a piece would go unreported.
        likeness = scores[rows, meant].clip(0, SURE)
        likeness = (likeness * (likeness > UNKNOWN_SCORE) * fit.known[meant] * _in_doubt(readers, fit))[:, None]
        certain = np.eye(len(LABELS) - 1)[meant] * odds[:, :-1].sum(1, keepdims=True)
        odds[:, :-1] += likeness * (certain - odds[:, :-1])
        return odds

    def _fitted(self, deck: TaughtDeck | None) -> _Fit | None:
        reader = deck or load_models()[1]
        self._rows = {
            key: self._rows.get(key) or (_described(_views(example.crop)), reader.odds([example.crop])[0])
            for key, example in self._examples.items()
        }
        rows, readers = map(np.array, zip(*self._rows.values(), strict=True))
        truth = np.array([LABELS.index(example.value) for example in self._examples.values()])
        count, each = rows.shape[:2]
        rows = rows.reshape(count * each, -1)
        mean, spread = rows.mean(0), rows.std(0) + 0.2 * rows.std(0).mean()
        inputs, wanted = _scaled(rows, mean, spread), np.eye(len(LABELS), dtype=np.float32)[truth.repeat(each)]
        inverse = np.linalg.inv(inputs.T @ inputs + np.float32(RIDGE) * np.eye(len(mean), dtype=np.float32))
        weights = inverse @ (inputs.T @ wanted)
        # Each example as a fit without it would score it, in closed form.
        views, errors = inputs.reshape(count, each, -1), (wanted - inputs @ weights).reshape(count, each, -1)
        own = np.eye(each) - (inputs @ inverse).reshape(views.shape) @ views.transpose(0, 2, 1)
        left_out = (wanted.reshape(errors.shape) - np.linalg.solve(own, errors)).mean(1)
        said = readers[:, :-1].argmax(1)
        known = np.bincount(truth, minlength=len(LABELS)) >= LEAST_EXAMPLES
        fit = _Fit(mean, spread, weights, known, np.isin(range(len(LABELS)), said[said != truth]))
        return fit if (_meant(left_out, readers, fit) == truth).sum() - (said == truth).sum() >= LEAST_GAIN else None


def _latest(examples: Mapping[Hashable, Example | None], forgotten: set[Hashable]) -> dict[Hashable, Example]:
    kept: dict[Hashable, Example] = {}
    values: list[Value] = []
    for key, example in reversed(list(examples.items())):
        if example and key not in forgotten and values.count(example.value) < EACH_VALUE:
            kept[key], values = example, [*values, example.value]
    return dict(reversed(kept.items()))


def _views(crop: Picture) -> list[Picture]:
    noise, side, views = np.random.default_rng(int(crop.sum())), len(crop), [crop]
    for _ in range(VIEWS - 1):
        matrix = cv2.getRotationMatrix2D((side / 2, side / 2), noise.normal(0, 3), noise.normal(1, 0.04))
        slip = np.c_[np.zeros((2, 2)), noise.normal(0, 0.025 * side, 2)]
        views.append(cv2.warpAffine(crop, matrix + slip, (side, side), borderMode=cv2.BORDER_REPLICATE))
    return views


def _described(crops: Sequence[Picture]) -> Numbers:
    return describe([*crops, *(cv2.rotate(crop, cv2.ROTATE_180) for crop in crops)], load_models()[1])[1]


def _scaled(rows: Numbers, mean: Numbers, spread: Numbers) -> Numbers:
    scaled = (rows - mean) / spread
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


def _in_doubt(readers: Numbers, fit: _Fit) -> Numbers:
    values = readers[:, :-1]
    return np.asarray(fit.doubted[values.argmax(1)] | (values.max(1) < SURE * values.sum(1)))


def _meant(scores: Numbers, readers: Numbers, fit: _Fit) -> Numbers:
    known, said = fit.known, readers[:, :-1].argmax(1)
    overruled = _in_doubt(readers, fit) & known.any() & (known[said] | (scores.max(1) > UNKNOWN_SCORE))
    return np.asarray(np.where(overruled, np.where(known, scores, -np.inf).argmax(1), said))


class Remembering:
    """A deck, or the shipped models, with a memory."""

    def __init__(self, deck: TaughtDeck | None, memory: Memory) -> None:
        self.deck, self.memory = deck, memory

    def find(self, picture: Picture, kind: str) -> list[tuple[float, Numbers]]:
        return (self.deck or load_models()[0]).find(picture, kind)

    def odds(self, crops: Sequence[Picture]) -> Numbers:
        return self.memory.odds(crops, (self.deck or load_models()[1]).odds(crops))
