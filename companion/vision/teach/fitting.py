"""Fitting a deck's two layers with Adam. It is this small so that teaching needs nothing but numpy."""

import math

import numpy as np

from companion.images import Numbers
from companion.vision.crops import LABELS
from companion.vision.deck import Head, softmax

HIDDEN = 192
EPOCHS = 14
BATCH = 128
RATE = 1.5e-3
DECAY = 0.1  # of the weights; with the dropout, it keeps them from learning one photo by heart
DROPOUT = 0.25
DOUBT = 0.02  # the share of each label that is spread over the others, so that the odds stay modest
UNKNOWN = -30.0  # the score of a value that this game does not have


def fit(descriptions: Numbers, labels: Numbers, noise: np.random.Generator) -> Head:
    """`labels` are indices into `LABELS`. The descriptions are standardised in place."""
    mean, spread = descriptions.mean(0), descriptions.std(0)
    spread += 0.2 * spread.mean()  # a feature that hardly varied here must not shout when it does
    descriptions -= mean
    descriptions /= spread
    known = np.isin(np.arange(len(LABELS)), labels)
    wanted = (np.eye(len(LABELS))[labels] * (1 - DOUBT) + known * DOUBT / known.sum()).astype(np.float32)

    def weights(rows: int, columns: int) -> Numbers:
        return noise.standard_normal((rows, columns), np.float32) / math.sqrt(rows)

    biases = np.zeros(HIDDEN, np.float32), np.where(known, 0, UNKNOWN).astype(np.float32)
    head = Head(weights(len(mean), HIDDEN), biases[0], weights(HIDDEN, len(LABELS)), biases[1])
    drifts, swings = [np.zeros_like(part) for part in head], [np.zeros_like(part) for part in head]
    steps = EPOCHS * len(labels) // BATCH
    for step in range(1, steps + 1):
        batch = noise.integers(len(labels), size=BATCH)
        kept = noise.random((BATCH, len(mean)), np.float32) > DROPOUT
        rate = RATE * min(1, step / 20) * (1 - step / (steps + 1))
        slopes = _slopes(head, descriptions[batch] * kept / np.float32(1 - DROPOUT), wanted[batch])
        for part, slope, drift, swing in zip(head, slopes, drifts, swings, strict=True):
            drift += 0.1 * (slope - drift)
            swing += 0.01 * (slope * slope - swing)
            part *= 1 - rate * DECAY * (part.ndim == 2)
            part -= rate * math.sqrt(1 - 0.99**step) / (1 - 0.9**step) * drift / (np.sqrt(swing) + 1e-8)
    inner = head.inner / spread[:, None]  # the first layer takes over the standardising
    return head._replace(inner=inner, inner_bias=head.inner_bias - mean @ inner)


def _slopes(head: Head, descriptions: Numbers, wanted: Numbers) -> Head:
    """The gradient of the cross entropy."""
    hidden = head.hidden(descriptions)
    outer = (softmax(hidden @ head.outer + head.outer_bias) - wanted) / len(wanted)
    inner = (outer @ head.outer.T) * (hidden > 0)
    return Head(descriptions.T @ inner, inner.sum(0), hidden.T @ outer, outer.sum(0))
