"""The two YOLO models, the hand model and the counter, on ONNX Runtime."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from companion.errors import BadInput
from companion.images import Numbers, Picture
from companion.paths import MODELS
from companion.vision.reading.crops import KINDS, LABELS, WAYS, stretched

STRIDE = 16  # pixels; the finder's input is padded to a multiple of it
LEAST_SCORE = 0.25  # weaker boxes are not worth reading
SURE_ODDS, NO_PIECE_ODDS = 0.995, 0.9
FORMAT_1 = MODELS / "format-1"  # the weights that decks of format 1 were taught with, and need for good
HAND_CELL = 4  # pixels a side of each cell that the hand model marks
HAND_BORDER = 8  # the edge is drawn out by this much, which gives a hand that only just shows an arm
BATCH = 32  # crops at a time, to keep memory flat


def _open(folder: Path, name: str) -> onnxruntime.InferenceSession:
    path = folder / f"{name}.onnx"
    if not path.is_file():
        raise BadInput(f"The model {path} is missing: install Table Companion again.")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Our inputs are small. One thread is as quick, leaves a core for decoding and never spins while idle.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # they would keep the largest input's memory
    try:
        return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise BadInput(f"The model {path} is damaged: install Table Companion again.") from error


def _blob(pictures: Sequence[Picture]) -> Numbers:
    return np.ascontiguousarray(np.stack(pictures)[..., ::-1].transpose(0, 3, 1, 2), np.float32) / np.float32(255)


class Finder:
    """Finds whole pieces that are about 17 to 46 pixels wide."""

    def __init__(self, folder: Path) -> None:
        self._session = _open(folder, "finder")

    def _run(self, picture: Picture, output: str) -> Numbers:
        height, width = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
        return np.asarray(self._session.run([output], {"images": _blob([padded])})[0][0])

    def features(self, picture: Picture) -> Numbers:
        """48 numbers for each 8 x 8 pixels, from which a taught deck finds its own pieces."""
        return self._run(picture, "features")

    def find(self, picture: Picture, kind: str) -> list[tuple[float, Numbers]]:
        """Each piece's score and corners, best first."""
        cells = self._run(picture, "output0").T
        # An unknown edition may look like the other kind, and we know which game is on the table.
        own, other = cells[:, 4 + KINDS.index(kind)], cells[:, 5 - KINDS.index(kind)]
        scores = np.minimum(own + 0.8 * other, 1)
        cells, scores = cells[scores > LEAST_SCORE], scores[scores > LEAST_SCORE]
        boxes = [((x - 0.5, y - 0.5), (w, h), np.degrees(turn)) for x, y, w, h, *_, turn in cells.tolist()]
        kept = cv2.dnn.NMSBoxesRotated(boxes, scores.tolist(), LEAST_SCORE, 0.3) if boxes else ()
        return [(float(scores[index]), cv2.boxPoints(boxes[index])) for index in kept]


class Reader:
    """Names straightened crops."""

    def __init__(self, folder: Path) -> None:
        self._session = _open(folder, "reader")

    def _run(self, crops: Sequence[Picture]) -> tuple[Numbers, Numbers]:
        batches = [
            self._session.run(None, {"images": _blob([stretched(crop) for crop in crops[start : start + BATCH]])})
            for start in range(0, len(crops), BATCH)
        ]
        ways, features = (np.concatenate([batch[n] for batch in batches]) for n in (0, 1))
        return ways.reshape(len(crops), len(LABELS), -1), features

    def ways(self, crops: Sequence[Picture]) -> Numbers:
        """For each crop, the odds of each of `LABELS` lying each of the `WAYS`."""
        ways = self._run(crops)[0]
        return np.broadcast_to(ways, (*ways.shape[:2], WAYS))  # a reader that a family trained earlier tells none

    def look(self, crops: Sequence[Picture]) -> tuple[Numbers, Numbers]:
        """For each crop: the odds of each of `LABELS`, and the 96 x 8 x 8 features that a taught deck uses."""
        ways, features = self._run(crops)
        return ways.sum(2), features

    def odds(self, crops: Sequence[Picture]) -> Numbers:
        """The odds of each label. A piece that leaves any doubt is also read the other way up."""
        odds = self.look(crops)[0]
        doubtful = np.flatnonzero((odds.max(1) < SURE_ODDS) & (odds[:, -1] < NO_PIECE_ODDS))
        if len(doubtful):
            turned = self.look([cv2.rotate(crops[index], cv2.ROTATE_180) for index in doubtful.tolist()])[0]
            odds[doubtful] = np.sqrt(odds[doubtful] * turned) + 1e-9
        return np.asarray(odds / odds.sum(1, keepdims=True))


class HandModel:
    def __init__(self, folder: Path) -> None:
        self._session = _open(folder, "hands")

    def mark(self, picture: Picture, background: Picture) -> Numbers:
        """For each cell: the log odds of a person and of fingertips, the way to those, and their elbow's direction."""
        height, width = (side + 2 * HAND_BORDER for side in picture.shape[:2])
        both = np.empty((1, 6, height + -height % STRIDE, width + -width % STRIDE), np.float32)
        borders = HAND_BORDER, HAND_BORDER + -height % STRIDE, HAND_BORDER, HAND_BORDER + -width % STRIDE
        for half, part in ((both[0, :3], picture), (both[0, 3:], background)):
            padded = cv2.copyMakeBorder(part, *borders, cv2.BORDER_REPLICATE)
            np.multiply(cv2.split(padded), np.float32(1 / 255), out=half)
        np.subtract(both[0, :3], both[0, 3:], out=both[0, 3:])
        first, (rows, columns) = HAND_BORDER // HAND_CELL, (-(-side // HAND_CELL) for side in picture.shape[:2])
        return np.asarray(self._session.run(None, {"pictures": both})[0][0, :, first:, first:][:, :rows, :columns])


class Counter:
    def __init__(self, folder: Path) -> None:
        self._session = _open(folder, "counter")

    def run(self, strip: Numbers) -> Numbers:
        """For each of `KINDS`: what it says of each cell along a row."""
        return np.asarray(self._session.run(None, {"strip": np.ascontiguousarray(strip, np.float32)})[0][0])


def models_folder() -> Path:
    return Path(os.environ.get("COMPANION_MODELS") or MODELS)


def load_models(folder: Path | None = None) -> tuple[Finder, Reader]:
    return _models_in(folder or models_folder())


def load_hand_model() -> HandModel:
    return _hand_model_in(_holding(models_folder(), "hands"))


def load_counter() -> Counter:
    return _counter_in(_holding(models_folder(), "counter"))


@cache
def _holding(folder: Path, name: str) -> Path:
    """A family may have trained only the finder and the reader."""
    return folder if (folder / f"{name}.onnx").exists() else MODELS


_hand_model_in, _counter_in = cache(HandModel), cache(Counter)


@cache
def _models_in(folder: Path) -> tuple[Finder, Reader]:
    return Finder(folder), Reader(folder)
