"""What the reader has been taught by play: pieces whose values are known for certain."""

import threading
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.sightings import Value
from companion.vision.crops import LABELS
from companion.vision.deck import LEAST_ODDS, describe
from companion.vision.head import softmax
from companion.vision.models import load_models
from companion.vision.reading import TaughtDeck

EACH_VALUE = 30  # examples kept, the latest first
RIDGE = 0.05
SAY, READERS_SAY = 12.0, 0.5  # the weights of the examples' scores, from 0 to 1, and of the reader's log odds
LEAST_GAIN = 2  # examples that it must put right, each left out in turn, beyond those that it spoils


class Example(NamedTuple):
    crop: Picture
    read: Value  # at the time
    value: Value


class _Fit(NamedTuple):
    mean: Numbers
    spread: Numbers
    weights: Numbers


class Memory:
    """A ridge regression on the reader's features. It has no say until it has shown that it reads better."""

    def __init__(self) -> None:
        self._examples: dict[Hashable, Example] = {}
        self._forgotten: set[Hashable] = set()
        self._rows: dict[Hashable, tuple[Numbers, Numbers]] = {}  # for each example, both ways up
        self._fit: _Fit | None = None
        self._lock = threading.Lock()

    @property
    def is_in_use(self) -> bool:
        return self._fit is not None

    def forget(self) -> None:
        with self._lock:
            self._forgotten |= self._examples.keys()
            self._examples, self._rows, self._fit = {}, {}, None

    def learn(self, examples: Mapping[Hashable, Example | None], deck: TaughtDeck | None) -> None:
        """None takes back an example that is no longer certain."""
        with self._lock:
            known = {key: example.value for key, example in self._examples.items()}
            self._examples = _latest({**self._examples, **examples}, self._forgotten)
            if known == {key: example.value for key, example in self._examples.items()}:
                return
            misread = sum(example.read != example.value for example in self._examples.values())
            self._fit = self._fitted(deck) if self._examples and (misread >= LEAST_GAIN or self._fit) else None

    def odds(self, crops: Sequence[Picture], readers: Numbers) -> Numbers:
        """Whether a crop is a piece at all stays the reader's to say, and so does a back, which no move shows."""
        if (fit := self._fit) is None:
            return readers
        scores = (_scaled(_described(crops), fit.mean, fit.spread) @ fit.weights).reshape(2, len(crops), -1).mean(0)
        faces = [n for n, label in enumerate(LABELS[:-1]) if label != "back"]
        odds = readers.copy()
        odds[:, faces] = _combined(scores[:, faces], readers[:, faces]) * readers[:, faces].sum(1, keepdims=True)
        return odds

    def _fitted(self, deck: TaughtDeck | None) -> _Fit | None:
        reader = deck or load_models()[1]
        self._rows = {
            key: self._rows.get(key) or (_described([example.crop]), reader.odds([example.crop])[0])
            for key, example in self._examples.items()
        }
        rows, readers = map(np.array, zip(*self._rows.values(), strict=True))
        truth = np.array([LABELS.index(example.value) for example in self._examples.values()])
        rows = rows.reshape(2 * len(truth), -1)
        mean, spread = rows.mean(0), rows.std(0) + 0.2 * rows.std(0).mean()
        inputs, wanted = _scaled(rows, mean, spread), np.eye(len(LABELS))[truth.repeat(2)]
        inverse = np.linalg.inv(inputs @ inputs.T + RIDGE * np.eye(len(inputs)))
        duals = inverse @ wanted
        # Each example as a fit without it would score it, in closed form.
        own = inverse.reshape(len(truth), 2, len(truth), 2)[range(len(truth)), :, range(len(truth))]
        left_out = (wanted.reshape(len(truth), 2, -1) - np.linalg.solve(own, duals.reshape(len(truth), 2, -1))).mean(1)
        gain = (_combined(left_out, readers).argmax(1) == truth).sum() - (readers.argmax(1) == truth).sum()
        return _Fit(mean, spread, (inputs.T @ duals).astype(np.float32)) if gain >= LEAST_GAIN else None


def _latest(examples: Mapping[Hashable, Example | None], forgotten: set[Hashable]) -> dict[Hashable, Example]:
    kept: dict[Hashable, Example] = {}
    values: list[Value] = []
    for key, example in reversed(list(examples.items())):
        if example and key not in forgotten and values.count(example.value) < EACH_VALUE:
            kept[key], values = example, [*values, example.value]
    return dict(reversed(kept.items()))


def _described(crops: Sequence[Picture]) -> Numbers:
    return describe([*crops, *(cv2.rotate(crop, cv2.ROTATE_180) for crop in crops)], load_models()[1])[1]


def _scaled(rows: Numbers, mean: Numbers, spread: Numbers) -> Numbers:
    scaled = (rows - mean) / spread
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True))


def _combined(scores: Numbers, readers: Numbers) -> Numbers:
    return softmax(SAY * scores + READERS_SAY * np.log(readers + LEAST_ODDS))


class Remembering:
    """A deck, or the shipped models, with a memory."""

    def __init__(self, deck: TaughtDeck | None, memory: Memory) -> None:
        self.deck, self.memory = deck, memory

    def find(self, picture: Picture, kind: str) -> list[tuple[float, Numbers]]:
        return (self.deck or load_models()[0]).find(picture, kind)

    def odds(self, crops: Sequence[Picture]) -> Numbers:
        return self.memory.odds(crops, (self.deck or load_models()[1]).odds(crops))
