"""A taught deck: a small network that names crops from the reader's features and their colours."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import cv2
import numpy as np

from companion.errors import BadInput
from companion.images import Numbers, Picture
from companion.vision.crops import CROP_SIZE, LABELS, stretched
from companion.vision.models import Reader, load_models
from companion.vision.pictures import check_file

FORMAT = 1
MAX_BYTES = 50_000_000  # packed or not; a deck takes about 2 MB
THUMBNAIL = 12  # pixels a side: enough for the colours, which the shipped reader was taught to ignore
LEAST_ODDS = 0.003  # however sure the shipped reader is, a surer deck can overrule it


class Head(NamedTuple):
    """Two layers, from what `describe` gives to a score for each of `LABELS`."""

    inner: Numbers
    inner_bias: Numbers
    outer: Numbers
    outer_bias: Numbers

    def hidden(self, descriptions: Numbers) -> Numbers:
        return np.asarray(np.maximum(descriptions @ self.inner + self.inner_bias, 0))

    def scores(self, descriptions: Numbers) -> Numbers:
        return np.asarray(self.hidden(descriptions) @ self.outer + self.outer_bias)


def softmax(scores: Numbers) -> Numbers:
    raised = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(raised / raised.sum(1, keepdims=True))


def describe(crops: Sequence[Picture], reader: Reader) -> tuple[Numbers, Numbers]:
    """The shipped reader's odds, and one row of numbers for each crop."""
    odds, maps = reader.look(crops)
    pooled = (maps[..., ::2, ::2] + maps[..., 1::2, ::2] + maps[..., ::2, 1::2] + maps[..., 1::2, 1::2]) / 4
    small = np.stack([cv2.resize(stretched(crop), (THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA) for crop in crops])
    return odds, np.hstack([pooled.reshape(len(crops), -1), small.reshape(len(crops), -1) / np.float32(255)])


def _probe() -> Numbers:
    """What the reader makes of one fixed pattern. It changes with the reader's weights, and so must the deck."""
    rows, columns, channels = np.indices((CROP_SIZE, CROP_SIZE, 3))
    return np.asarray(describe([(rows * columns // (channels + 2)).astype(np.uint8)], load_models()[1])[1][0])


@dataclass(frozen=True, eq=False)
class Deck:
    game: str
    head: Head
    trust: float  # 0 to 1: the say that the shipped reader keeps, by how well it read this deck

    def odds(self, crops: Sequence[Picture], reader: Reader) -> Numbers:
        """For each crop, the odds of each of `LABELS`, from both ways up."""
        shipped, descriptions = describe([*crops, *(cv2.rotate(crop, cv2.ROTATE_180) for crop in crops)], reader)
        scores = self.head.scores(descriptions) + self.trust * np.log(shipped + LEAST_ODDS)
        return softmax((scores[: len(crops)] + scores[len(crops) :]) / 2)

    def save(self, path: str | Path) -> None:
        packed = io.BytesIO()
        layers = self.head._asdict()
        np.savez_compressed(packed, format=FORMAT, game=self.game, trust=self.trust, probe=_probe(), **layers)
        draft = Path(f"{path}.part")  # so that a full disk leaves an earlier deck whole
        try:
            draft.write_bytes(packed.getvalue())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: str | Path, game: str | None = None) -> Self:
        """With `game`, a deck that was taught for another game is refused."""
        check_file(Path(path), MAX_BYTES)
        try:
            deck = cls._unpack(Path(path))
        except BadInput:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError):
            raise BadInput(f"{path} is not a deck from `companion teach`, or it is damaged.") from None
        if game and deck.game != game:
            raise BadInput(f"{path} was taught for {deck.game}, not for {game}.")
        return deck

    @classmethod
    def _unpack(cls, path: Path) -> Self:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise BadInput(f"{path} unpacks to more than {MAX_BYTES // 10**6} MB.")
        with np.load(path, allow_pickle=False) as stored:
            if int(stored["format"]) > FORMAT:
                raise BadInput(f"{path} comes from a newer version of Table Companion.")
            probe, taught_on = _probe(), stored["probe"]
            if probe.shape != taught_on.shape or not np.allclose(probe, taught_on, atol=0.02):
                raise BadInput(f"{path} was taught with other models than this version has. Teach it again.")
            head = Head(*(stored[name].astype(np.float32) for name in Head._fields))
            deck = cls(str(stored["game"]), head, float(stored["trust"]))
        scores = head.scores(probe[None]) + deck.trust
        if scores.shape != (1, len(LABELS)) or not np.isfinite(scores).all():
            raise ValueError("the layers do not fit")
        return deck
