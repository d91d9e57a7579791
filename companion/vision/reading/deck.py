"""A taught deck: new heads for the reader and, if it needs one, for the finder."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np

from companion.errors import BadInput
from companion.files import drafting
from companion.images import Numbers, Picture
from companion.language import phrase
from companion.packed import open_packed
from companion.vision.pictures import check_file
from companion.vision.reading.crops import CROP_SIZE, LABELS, stretched
from companion.vision.reading.head import Head, softmax
from companion.vision.reading.models import FORMAT_1, Reader, load_models
from companion.vision.reading.spotting import SAYS, spot, surroundings

FORMAT = 2
MAX_BYTES = 50_000_000  # packed or not; a deck takes 1 to 2 MB
THUMBNAIL = 12  # pixels a side: enough for the colours, which the shipped reader was taught to ignore
LEAST_ODDS = 0.003  # however sure the shipped reader is, a surer deck can overrule it


class Outdated(BadInput):
    def __init__(self, path: Path, game: str, faces: Sequence[Picture]) -> None:
        super().__init__(f"{path} was taught with other models than this version has. Teach it again.")
        self.game, self.faces = game, faces


def describe(crops: Sequence[Picture], reader: Reader) -> tuple[Numbers, Numbers]:
    """The shipped reader's odds, and one row of numbers for each crop."""
    odds, maps = reader.look(crops)
    pooled = (maps[..., ::2, ::2] + maps[..., 1::2, ::2] + maps[..., ::2, 1::2] + maps[..., 1::2, 1::2]) / 4
    small = np.stack([cv2.resize(stretched(crop), (THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA) for crop in crops])
    return odds, np.hstack([pooled.reshape(len(crops), -1), small.reshape(len(crops), -1) / np.float32(255)])


def _probes(weights: Path | None) -> tuple[Numbers, Numbers]:
    """What the reader and the finder make of one fixed pattern. If that changes, the heads no longer fit."""
    (finder, reader), (rows, columns, channels) = load_models(weights), np.indices((CROP_SIZE, CROP_SIZE, 3))
    pattern = (rows * columns // (channels + 2)).astype(np.uint8)
    return describe([pattern], reader)[1], surroundings(finder.features(pattern))[:1]


@dataclass(frozen=True, eq=False)
class Deck:
    game: str
    reading: Head
    trust: float  # 0 to 1: the say that the shipped reader keeps, by how well it read this deck
    finding: Head | None = None  # None if the shipped finder does as well
    faces: Sequence[Picture] = ()  # what it was taught from, in order, to fit it to later weights; none in format 1

    @property
    def _weights(self) -> Path | None:
        return None if len(self.faces) else FORMAT_1

    def find(self, picture: Picture, kind: str) -> list[tuple[float, Numbers]]:
        finder = load_models(self._weights)[0]
        return spot(self.finding, finder.features(picture)) if self.finding else finder.find(picture, kind)

    def odds(self, crops: Sequence[Picture]) -> Numbers:
        """For each crop, the odds of each of `LABELS`, from both ways up."""
        reader = load_models(self._weights)[1]
        shipped, descriptions = describe([*crops, *(cv2.rotate(crop, cv2.ROTATE_180) for crop in crops)], reader)
        scores = self.reading.scores(descriptions) + self.trust * np.log(shipped + LEAST_ODDS)
        return softmax((scores[: len(crops)] + scores[len(crops) :]) / 2)

    def save(self, path: str | Path) -> None:
        if not len(self.faces):
            raise ValueError("A deck of format 1 is only ever read.")
        arrays: dict[str, Any] = {
            "format": FORMAT,
            "faces": np.array(self.faces, np.uint8),
            "game": self.game,
            "trust": self.trust,
            "probe": np.hstack(_probes(None)),
        }
        for name, head in (("reading", self.reading), ("finding", self.finding)):
            arrays |= {f"{name}_{part}": array for part, array in head._asdict().items()} if head else {}
        with drafting(Path(path)) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: str | Path, game: str | None = None) -> Self:
        """Raises `Outdated` if it must be fitted again. With `game`, a deck for another game is refused."""
        check_file(Path(path), MAX_BYTES)
        try:
            return cls._unpack(Path(path), game)
        except BadInput:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError):
            words = phrase("Your taught deck is damaged. Under Teach your deck, forget it or teach it again.")
            raise BadInput(f"{path} is not a deck from `companion teach`, or it is damaged.", words) from None

    @classmethod
    def _unpack(cls, path: Path, wanted: str | None) -> Self:
        open_packed(path, MAX_BYTES, str(path)).close()
        with np.load(path, allow_pickle=False) as stored:
            if int(stored["format"]) > FORMAT:
                raise BadInput(f"{path} comes from a newer version of Table Companion.")
            game, faces = str(stored["game"]), list(stored["faces"]) if int(stored["format"]) > 1 else []
            if wanted and game != wanted:
                raise BadInput(f"{path} was taught for {game}, not for {wanted}.")
            if any(face.dtype != np.uint8 or face.shape[2:] != (4,) or max(face.shape) > 999 for face in faces):
                raise ValueError("the faces are no pictures")
            probes, taught_on = _probes(None if faces else FORMAT_1), stored["probe"]
            if np.hstack(probes).shape != taught_on.shape or not np.allclose(np.hstack(probes), taught_on, atol=0.02):
                raise Outdated(path, game, faces)

            def head(name: str, probe: Numbers, outputs: int) -> Head:
                layers = Head(*(stored[f"{name}_{part}"].astype(np.float32) for part in Head._fields))
                scores = layers.scores(probe) + stored["trust"]
                if scores.shape != (1, outputs) or not np.isfinite(scores).all():
                    raise ValueError("the layers do not fit")
                return layers

            finding = head("finding", probes[1], SAYS) if "finding_inner" in stored else None
            return cls(game, head("reading", probes[0], len(LABELS)), float(stored["trust"]), finding, faces)
