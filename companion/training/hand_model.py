"""The hand model: a small U-Net that is shown a picture and its background, and marks people and their fingertips."""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from companion.images import Picture
from companion.training.course import Course
from companion.training.datasets import drawn
from companion.training.hand_scenes import HAND_SCENE_SIZE, Props, hand_scene
from companion.training.loop import fit
from companion.training.materials import Materials
from companion.vision.reading.models import HAND_CELL

WINDOW = 112  # pixels a side of what is cut from a scene
CELLS = WINDOW // HAND_CELL
SPREAD = 0.9  # cells, of the peak that marks fingertips


def _layer(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class HandModel(nn.Module):
    """For each cell: the log odds of a person and of fingertips, the way to those, and the direction of their elbow."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(6, 16, 2), _layer(16, 32, 2))
        self.middle = nn.Sequential(_layer(32, 48, 2), _layer(48, 48))
        self.coarse = nn.Sequential(_layer(48, 64, 2), _layer(64, 64), _layer(64, 48, dilation=2))
        self.up, self.last, self.head = _layer(48, 32), _layer(32, 16), nn.Conv2d(16, 6, 1)
        self.head.bias = nn.Parameter(torch.tensor([-2.0, -4, 0, 0, 0, 0]))

    def forward(self, pictures: Tensor) -> Tensor:
        """`pictures` has the picture's colours, and then by how much they differ from the background's."""
        fine = self.fine(pictures)
        middle = self.middle(fine)
        middle = self.up(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        marks: Tensor = self.head(self.last(fine + functional.interpolate(middle, scale_factor=2)))
        return marks


class HandScenes(Dataset[tuple[Tensor, Tensor]]):
    """A window of each scene, turned, mirrored and lit anew each time."""

    def __init__(self, folder: Path, materials: Materials, count: int, seed: int) -> None:
        props = Props(Random(f"props {seed}"), materials, 1 + count // 100)

        def draw(index: int) -> tuple[Picture, Any]:
            scene = hand_scene(Random(f"hands {seed} {index}"), materials, props)
            return np.dstack([scene.picture, scene.background, scene.people]), scene.hands

        shape = HAND_SCENE_SIZE, HAND_SCENE_SIZE, 7
        self.pictures, self.hands = drawn(folder / f"hands-{seed}-{count}", count, shape, draw)
        self.rng = Random(seed)

    def __len__(self) -> int:
        return len(self.hands)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        rng, side = self.rng, self.rng.uniform(0.75, 1) * HAND_SCENE_SIZE
        turn = np.eye(2)[:: rng.choice([1, 1, -1])] * [rng.choice([-1, 1]) for _ in "xy"]
        middle = np.array([rng.uniform(side / 2, HAND_SCENE_SIZE - side / 2) for _ in "xy"]) - 0.5
        matrix = np.c_[turn * WINDOW / side, (WINDOW - 1) / 2 - turn @ middle * WINDOW / side]
        picture, background, people = (
            cv2.warpAffine(np.ascontiguousarray(part), matrix, (WINDOW, WINDOW), borderMode=cv2.BORDER_REPLICATE)
            for part in np.split(self.pictures[index], [3, 6], axis=2)
        )
        background = picture if rng.random() < 0.06 else background  # as in a camera's first frame
        tint = np.eye(3)[rng.sample(range(3), 3)] if rng.random() < 0.08 else np.eye(3)
        tint = (tint + np.array([rng.gauss(0, 0.04) for _ in range(9)]).reshape(3, 3)) * rng.uniform(0.8, 1.35)
        now, then = (torch.from_numpy(cv2.transform(part, tint)).float() for part in (picture, background))
        marks = np.zeros((6, CELLS, CELLS), np.float32)
        marks[0] = cv2.resize(people, (CELLS, CELLS), interpolation=cv2.INTER_AREA) / 255
        for x, y, way in self.hands[index]:
            offset = ((matrix @ (x, y, 1) + 0.5) / HAND_CELL - 0.5)[:, None, None] - np.indices((CELLS, CELLS))[::-1]
            peak = np.exp(-(offset**2).sum(0) / (2 * SPREAD**2))
            own = peak > np.maximum(marks[1], 0.01)
            marks[1, own], marks[2:4, own] = peak[own], offset[:, own]
            marks[4:, own] = (turn @ (math.cos(way), math.sin(way)))[:, None]
        return torch.cat([now, now - then], 2).permute(2, 0, 1) / 255, torch.from_numpy(marks)


def _loss(said: Tensor, marks: Tensor) -> Tensor:
    peaks = marks[:, 1:2]
    people = functional.binary_cross_entropy_with_logits(said[:, 0], marks[:, 0])
    tips = functional.binary_cross_entropy_with_logits(said[:, 1:2], peaks, pos_weight=torch.tensor(2.5))
    ways = (functional.smooth_l1_loss(said[:, 2:], marks[:, 2:], reduction="none", beta=0.3) * peaks).mean()
    return people + 12 * tips + 12 * ways


def train_hands(scenes: HandScenes, course: Course, checkpoint: Path, out: Path) -> None:
    model = HandModel().to(memory_format=torch.channels_last)

    def losses(_: int) -> Iterator[Tensor]:
        for pictures, marks in DataLoader(scenes, course.batch, shuffle=True, drop_last=True):
            yield _loss(model(pictures.contiguous(memory_format=torch.channels_last)), marks)

    fit(model, course, losses, checkpoint, lambda: _export(model, out))


def _export(model: nn.Module, out: Path) -> None:
    axes = {name: {2: f"{name} rows", 3: f"{name} columns"} for name in ("pictures", "marks")}
    example = (torch.zeros(1, 6, WINDOW, WINDOW),)
    names = {"input_names": ["pictures"], "output_names": ["marks"]}
    torch.onnx.export(model.eval(), example, out, dynamic_axes=axes, opset_version=17, dynamo=False, **names)  # type: ignore[arg-type]
