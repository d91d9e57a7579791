"""Keeps what the reader has learnt from play for the next evening."""

import logging
import threading
import zipfile
import zlib
from collections.abc import Hashable, Mapping
from pathlib import Path

import cv2
import numpy as np

from companion.files import drafting
from companion.packed import open_packed
from companion.vision.reading.crops import CROP_SIZE, LABELS
from companion.vision.reading.memory import Example, Memory
from companion.vision.reading.readings import TaughtDeck

FORMAT = 1
MAX_BYTES = 20_000_000  # unpacked; twelve pictures of each value take a fraction of it
log = logging.getLogger(__name__)


class Learnt:
    """The file holds the examples and not the fit, so they are fitted again to whatever weights a later release has.

    If they no longer help, it is removed. With no path, nothing is kept.
    """

    def __init__(self, path: Path | None) -> None:
        self.memory = Memory()
        self._path, self._read = path, False
        self._written: list[tuple[Hashable, object]] | None = None
        self._lock = threading.Lock()

    def learn(self, examples: Mapping[Hashable, Example | None], deck: TaughtDeck | None) -> None:
        """The first call takes up the earlier evenings' examples too. Fitting takes seconds."""
        with self._lock:
            kept, self._read = {} if self._read else self._kept(), True
            self.memory.learn({**kept, **examples}, deck, helped=bool(kept))
            self._write()

    def forget(self) -> None:
        with self._lock:
            self._read = True
            self.memory.forget()
            if self._path:
                self._path.unlink(missing_ok=True)

    def _contents(self) -> list[tuple[Hashable, object]]:
        return [(key, example.value) for key, example in self.memory.examples.items()]

    def _write(self) -> None:
        if not self._path:
            return
        try:
            if not self.memory.is_in_use:
                self._written = None
                self._path.unlink(missing_ok=True)
            elif self._written != (contents := self._contents()):
                crops, _, values = zip(*self.memory.examples.values(), strict=True)
                with drafting(self._path) as draft, draft.open("wb") as file:
                    np.savez_compressed(file, format=FORMAT, crops=crops, values=list(map(str, values)))
                self._written = contents
        except OSError:  # a full disk stops no game, and the database has the more useful message
            log.debug("What was learnt could not be kept", exc_info=True)

    def _kept(self) -> dict[Hashable, Example | None]:
        """A damaged file counts as empty: play will teach the same again."""
        if not (self._path and self._path.exists()):
            return {}
        labels = {str(label): label for label in LABELS}
        try:
            open_packed(self._path, MAX_BYTES, self._path.name).close()
            with np.load(self._path, allow_pickle=False) as stored:
                crops = [cv2.resize(crop, (CROP_SIZE, CROP_SIZE)) for crop in stored["crops"].astype(np.uint8)]
                values = [labels[value] for value in stored["values"]]
            pairs = zip(np.reshape(crops, (len(values), CROP_SIZE, CROP_SIZE, 3)), values, strict=True)
            return {("kept", n): Example(crop, value, value) for n, (crop, value) in enumerate(pairs)}
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, cv2.error):
            log.debug("What was learnt could not be read", exc_info=True)
            return {}
