"""Two layers on top of a frozen model, and their fitting with Adam. Small enough to need nothing but numpy."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from companion.images import Numbers

BATCH = 192
RATE = 2.5e-3
DECAY = 0.1  # of the weights, so that they do not learn one photo by heart
Slope = Callable[[Numbers, Numbers], Numbers]  # of a loss at these scores, given what is wanted


class Head(NamedTuple):
    inner: Numbers
    inner_bias: Numbers
    outer: Numbers
    outer_bias: Numbers

    def hidden(self, rows: Numbers) -> Numbers:
        return np.asarray(np.maximum(rows @ self.inner + self.inner_bias, 0))

    def scores(self, rows: Numbers) -> Numbers:
        return np.asarray(self.hidden(rows) @ self.outer + self.outer_bias)


def softmax(scores: Numbers) -> Numbers:
    raised = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(raised / raised.sum(1, keepdims=True))


def sigmoid(scores: Numbers) -> Numbers:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def fit(rows: Numbers, wanted: Numbers, slope: Slope, *, hidden: int, epochs: int, dropout: float = 0) -> Head:
    """`rows` may be half precision, to save memory."""
    noise, sample = np.random.default_rng(0), rows[:: len(rows) // 4000 + 1].astype(np.float32)
    mean, spread = sample.mean(0), sample.std(0)
    spread += 0.2 * spread.mean()  # a feature that hardly varied here must not shout when it does
    masks = (noise.random((4 * BATCH, len(mean)), np.float32) >= dropout) / (spread * np.float32(1 - dropout))

    def layer(inputs: int, outputs: int) -> tuple[Numbers, Numbers]:
        weights = noise.standard_normal((inputs, outputs), np.float32) / math.sqrt(3 * inputs)
        return weights, np.zeros(outputs, np.float32)

    head = Head(*layer(len(mean), hidden), *layer(hidden, wanted.shape[1]))
    drifts, swings = [np.zeros_like(part) for part in head], [np.zeros_like(part) for part in head]
    steps = max(100, epochs * len(rows) // BATCH)
    for step in range(1, steps + 1):
        batch, first = noise.integers(len(rows), size=BATCH), noise.integers(3 * BATCH)
        inputs = (rows[batch] - mean) * masks[first : first + BATCH]
        middle = head.hidden(inputs)
        outer = (slope(middle @ head.outer + head.outer_bias, wanted[batch]) / BATCH).astype(np.float32)
        inner = (outer @ head.outer.T) * (middle > 0)
        gradient = inputs.T @ inner, inner.sum(0), middle.T @ outer, outer.sum(0)
        rate = RATE * min(1, step / 30) * (1 - step / (steps + 1))
        for part, change, drift, swing in zip(head, gradient, drifts, swings, strict=True):
            drift += 0.1 * (change - drift)
            swing += 0.01 * (change * change - swing)
            part *= 1 - rate * DECAY * (part.ndim == 2)
            part -= rate * math.sqrt(1 - 0.99**step) / (1 - 0.9**step) * drift / (np.sqrt(swing) + 1e-8)
    weights = head.inner / spread[:, None]  # the first layer takes over the standardising
    return head._replace(inner=weights, inner_bias=head.inner_bias - mean @ weights)
