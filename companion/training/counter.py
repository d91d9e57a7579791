"""Trains and exports the counter, a small network that says where each piece of a row begins."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.images import Numbers, Picture
from companion.training.course import Course
from companion.training.datasets import drawn
from companion.training.loop import fit
from companion.training.materials import Materials
from companion.training.onward import take_up
from companion.training.strips import LENGTH, Strip, drawn_strips
from companion.vision.counting import strips
from companion.vision.reading.crops import KINDS

STEP = strips.PIXELS // strips.CELLS
LEEWAY_CELLS = {"card": 1, "tile": 3}  # by which the place of a beginning may be off
WIDE = 48  # channels


def _layer(before: int, after: int, *shape: tuple[int, int]) -> nn.Module:
    """`shape` is the kernel, the stride, the padding and the dilation."""
    return nn.Sequential(nn.Conv2d(before, after, *shape, bias=False), nn.BatchNorm2d(after), nn.ReLU())  # type: ignore[arg-type, misc]


class Counter(nn.Module):
    """Folds a strip to a line, and then looks ever further along it."""

    def __init__(self) -> None:
        super().__init__()
        self.fold = nn.Sequential(
            _layer(3, 16, (4, 4), (2, 2), (1, 1)),
            _layer(16, 24, (3, 3), (2, 1), (1, 1)),
            _layer(24, 32, (3, 3), (2, 1), (1, 1)),
            _layer(32, WIDE, (strips.ACROSS_PIXELS // 8, 1)),
        )
        self.along = nn.ModuleList(_layer(WIDE, WIDE, (1, 3), (1, 1), (0, n), (1, n)) for n in (1, 2, 4, 8, 16, 24, 1))
        self.says = nn.Conv2d(WIDE, len(KINDS) * len(strips.SAYS), 1)

    def forward(self, pictures: Tensor) -> Tensor:
        line = self.fold(pictures)
        for layer in self.along:
            line = line + layer(line)
        return 2 * self.says(line)[:, :, 0].unflatten(1, (len(KINDS), len(strips.SAYS)))  # type: ignore[no-any-return]


def _varied(rng: Random, strip: Strip) -> Strip:
    picture, kind, owners, muddled, offset = strip
    if rng.random() < 0.5:
        picture, owners, muddled, offset = picture[:, ::-1], owners[::-1], muddled[::-1], offset[::-1]
    if rng.random() < 0.5:
        picture, offset = picture[::-1], -offset
    return Strip(picture[..., rng.sample(range(3), 3)], kind, owners, muddled, offset)


def _beginnings(strip: Strip) -> tuple[list[Numbers], Numbers]:
    """For each piece, the cells in which it may be said to begin; and the cells of which nothing is known."""
    owners, nearest, leeway = strip.owners, strips.NEAREST_CELLS[strip.kind], LEEWAY_CELLS[strip.kind]
    cells = (np.flatnonzero((owners[1:] != owners[:-1]) & (owners[1:] > 0)) + 1) // STEP
    unknown, places = strip.muddled[::STEP].copy(), np.arange(LENGTH // STEP)
    unknown[:3] = unknown[-3:] = True
    for crowded in cells[:-1][np.diff(cells) < nearest]:
        unknown[crowded : crowded + nearest] = True
    borders = [-nearest, *(cells[1:] + cells[:-1] - nearest) // 2, LENGTH]
    windows = [
        (abs(places - cell) <= leeway) & (places >= before + nearest) & (places <= after)
        for cell, before, after in zip(cells, borders, borders[1:], strict=False)
    ]
    for cell in cells[unknown[cells]]:
        unknown |= abs(places - cell) <= leeway
    return [window & ~unknown for window in windows if (window & ~unknown).any()], unknown


def _begin_odds(scores: Numbers, nearest: int) -> Numbers:
    """For each strip and cell, the probability that a piece begins there: `count_odds`, forwards and backwards."""
    ways = np.zeros((scores.shape[1] + nearest, 2, len(scores)))
    for cell, score in enumerate(np.stack([scores.T, scores.T[::-1]], 1), nearest):
        ways[cell] = np.logaddexp(ways[cell - 1], ways[cell - nearest] + score)
    return np.asarray(np.exp(ways[:-nearest, 0] + scores.T + ways[:-nearest, 1][::-1] - ways[-1, 0]).T)


def _loss(said: Tensor, batch: list[Strip]) -> Tensor:
    """Its gradient is that of the log likelihood of each piece beginning once, so that counts come with true odds."""
    said = said[range(len(batch)), [KINDS.index(strip.kind) for strip in batch]]
    windows, unknown = zip(*map(_beginnings, batch), strict=True)
    begins = said[:, strips.BEGINS]
    scores = np.where(unknown, -50, begins.detach().numpy()).astype(float)
    slopes = np.zeros_like(scores)
    for kind, nearest in strips.NEAREST_CELLS.items():
        ours = np.array([strip.kind == kind for strip in batch])
        slopes[ours] = _begin_odds(scores[ours], nearest)
    for slope, score, each in zip(slopes, scores, windows, strict=True):
        weights = np.reshape(each, (-1, len(score))) * np.exp(score)
        slope -= (weights / weights.sum(1, keepdims=True)).sum(0)
    owners, muddled, offset = (torch.tensor(np.array([strip[n][::STEP] for strip in batch])) for n in (2, 3, 4))
    filled = (owners > 0) & ~muddled
    loss = functional.binary_cross_entropy_with_logits(said[:, strips.FILLED], ((owners > 0) | muddled).float())
    loss += functional.binary_cross_entropy_with_logits(said[:, strips.MUDDLED], muddled.float())
    loss += 2 * ((said[:, strips.OFFSET] - offset).abs() * filled).mean()
    return (begins * torch.tensor(slopes)).sum() / len(batch) + 8 * loss


def _strips(work: Path, materials: Materials, count: int, seed: int) -> list[Strip]:
    """They are kept on disk, each with its labels as a last line of pixels."""
    source = drawn_strips(Random(f"strips {seed}"), materials)

    def draw(index: int) -> tuple[Picture, str]:
        picture, kind, owners, muddled, offset = next(source)
        labels = np.dstack([owners, muddled, np.clip(np.rint(128 + 64 * offset), 0, 255)])
        return np.vstack([picture, labels.astype(np.uint8)]), kind

    pictures, kinds = drawn(work / f"strips-{seed}-{count}", count, (strips.ACROSS_PIXELS + 1, LENGTH, 3), draw)
    return [
        Strip(one[:-1], kind, one[-1, :, 0], one[-1, :, 1] > 0, one[-1, :, 2] / np.float32(64) - 2)
        for one, kind in zip(np.asarray(pictures), kinds, strict=True)
    ]


def train_counter(
    materials: Materials, course: Course, seed: int, checkpoint: Path, out: Path, start: Path | None
) -> None:
    drawings = _strips(checkpoint.parent, materials, course.pictures, seed)
    counter = Counter().to(memory_format=torch.channels_last)
    if start:
        take_up(start, counter, torch.from_numpy(strips.levelled(np.array([s.picture for s in drawings[:256]]))))

    def losses(epoch: int) -> Iterator[Tensor]:
        rng = Random(f"epoch {seed} {epoch}")
        order = rng.sample(drawings, course.pictures)
        for end in range(course.batch, course.pictures + 1, course.batch):
            batch = [_varied(rng, strip) for strip in order[end - course.batch : end]]
            yield _loss(counter(torch.from_numpy(strips.levelled(np.array([s.picture for s in batch])))), batch)

    fit(counter, course, losses, checkpoint, lambda: _export(counter, out))


def _export(counter: nn.Module, out: Path) -> None:
    example, axes = (torch.zeros(1, 3, strips.ACROSS_PIXELS, LENGTH),), {"strip": {3: "pixels"}, "says": {3: "cells"}}
    names = {"input_names": ["strip"], "output_names": ["says"]}
    torch.onnx.export(counter.eval(), example, out, dynamic_axes=axes, opset_version=17, dynamo=False, **names)  # type: ignore[arg-type]
