"""Drawn pictures, kept on disk between runs and served to Ultralytics."""

import json
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch.utils.data import Dataset
from tqdm import tqdm
from ultralytics.utils.ops import xyxyxyxy2xywhr

from companion.images import Picture
from companion.training.materials import Materials
from companion.training.samples import any_sample
from companion.training.scenes import SCENE_SIZE, any_scene
from companion.vision.reading.crops import CROP_SIZE, KINDS, LABELS, WAYS, stretched


def drawn(
    path: Path, count: int, shape: tuple[int, ...], draw: Callable[[int], tuple[Picture, Any]]
) -> tuple[Picture, list[Any]]:
    pictures_file, labels_file = path.with_suffix(".npy"), path.with_suffix(".json")
    if not labels_file.exists():
        pictures = np.lib.format.open_memmap(pictures_file, "w+", np.uint8, (count, *shape))
        labels = []
        for index in tqdm(range(count), f"Drawing {path.name}", mininterval=10):
            pictures[index], label = draw(index)
            labels.append(label)
        pictures.flush()
        labels_file.write_text(json.dumps(labels), "utf-8")
    return np.load(pictures_file, mmap_mode="r"), json.loads(labels_file.read_text("utf-8"))


def _tensor(picture: Picture, rng: Random) -> torch.Tensor:
    """RGB, channels first. Swapping the colours now and then makes a repeated picture new."""
    order = rng.sample(range(3), 3) if rng.random() < 0.25 else [2, 1, 0]
    return torch.from_numpy(np.ascontiguousarray(picture[..., order].transpose(2, 0, 1)))


class Scenes(Dataset[dict[str, torch.Tensor]]):
    """Scenes for the finder, turned by quarters and never mirrored."""

    def __init__(self, folder: Path, materials: Materials, count: int, seed: int) -> None:
        def draw(index: int) -> tuple[Picture, Any]:
            picture, pieces = any_scene(Random(f"scene {seed} {index}"), materials)
            return picture, [[KINDS.index(kind), *corners.round(2).ravel().tolist()] for kind, corners in pieces]

        self.pictures, self.pieces = drawn(folder / f"scenes-{seed}-{count}", count, (SCENE_SIZE, SCENE_SIZE, 3), draw)
        self.rng = Random(seed)

    def __len__(self) -> int:
        return len(self.pieces)

    def __getitem__(self, index: int) -> dict[str, torch.Tensor]:
        rows = np.array(self.pieces[index], np.float32).reshape(-1, 9)
        corners, quarters = rows[:, 1:].reshape(-1, 4, 2) + 0.5, self.rng.randrange(4)
        for _ in range(quarters):
            corners = np.stack([corners[..., 1], SCENE_SIZE - corners[..., 0]], -1)
        boxes = xyxyxyxy2xywhr(torch.from_numpy(corners.reshape(-1, 8)))  # type: ignore[no-untyped-call]
        boxes[:, :4] /= SCENE_SIZE
        picture = np.rot90(self.pictures[index], quarters)
        return {"img": _tensor(picture, self.rng), "cls": torch.from_numpy(rows[:, :1]), "bboxes": boxes}

    @staticmethod
    def collate_fn(scenes: list[dict[str, torch.Tensor]]) -> dict[str, torch.Tensor]:
        return {
            "img": torch.stack([scene["img"] for scene in scenes]).contiguous(memory_format=torch.channels_last),
            "cls": torch.cat([scene["cls"] for scene in scenes]),
            "bboxes": torch.cat([scene["bboxes"] for scene in scenes]),
            "batch_idx": torch.cat([torch.full((len(scene["cls"]),), float(n)) for n, scene in enumerate(scenes)]),
        }


class Samples(Dataset[tuple[torch.Tensor, torch.Tensor]]):
    """Crops for the reader, turned and shifted, and never mirrored."""

    def __init__(self, folder: Path, materials: Materials, count: int, seed: int) -> None:
        def draw(index: int) -> tuple[Picture, Any]:
            crop, value, way = any_sample(Random(f"sample {seed} {index}"), materials)
            return stretched(crop), (LABELS.index(value), way)

        self.pictures, self.samples = drawn(folder / f"samples-{seed}-{count}", count, (CROP_SIZE, CROP_SIZE, 3), draw)
        self.rng = Random(seed)

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor]:
        """A crop, and which of the reader's answers are right for it."""
        # Sideways is rare: it takes a square tile or a steep camera.
        (label, way), quarters = self.samples[index], self.rng.choices(range(WAYS), (9, 2, 9, 2))[0]
        crop, right = np.rot90(self.pictures[index], quarters), torch.zeros(len(LABELS), WAYS, dtype=torch.bool)
        right[label, slice(None) if way is None else (way - quarters) % WAYS] = True
        rows, columns = (np.clip(np.arange(CROP_SIZE) + self.rng.randint(-2, 2), 0, CROP_SIZE - 1) for _ in range(2))
        return _tensor(crop[rows][:, columns], self.rng), right.ravel()

    @staticmethod
    def collate_fn(samples: list[tuple[torch.Tensor, torch.Tensor]]) -> dict[str, torch.Tensor]:
        crops = torch.stack([crop for crop, _ in samples]).contiguous(memory_format=torch.channels_last)
        return {"img": crops.float() / 255, "cls": torch.stack([right for _, right in samples])}
