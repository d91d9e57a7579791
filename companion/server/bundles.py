"""The bundles on this computer, and the one that is being recorded."""

import shutil
import threading
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from werkzeug.exceptions import Conflict, NotFound

from companion.bundles.contents import FILM
from companion.errors import BadInput
from companion.files import private_folder, write_file
from companion.games.core import Json
from companion.language import phrase
from companion.server.camera import Camera

if TYPE_CHECKING:
    from companion.bundles.recorder import Recorder


class Bundles:
    """Recording is off at every start, and for every new match. Each start of the referee begins a bundle."""

    def __init__(self, folder: Path, camera: Camera) -> None:
        self._folder, self._camera = folder, camera
        self._wanted, self._trouble = False, ""
        self._recorders: list[Recorder] = []  # of this match, whose logs follow its corrections
        self._lock = threading.RLock()

    def record(self, wanted: bool) -> None:
        with self._lock:
            self._wanted, self._trouble = wanted, ""
            for recorder in self._recorders if not wanted else ():
                recorder.stop()
            self.start_if_wanted()

    def start_if_wanted(self) -> None:
        with self._lock:
            if self._wanted and self._camera.match and not any(recorder.is_on for recorder in self._recorders):
                try:
                    self._recorders.append(self._camera.watcher.record(self._new_path("game", "")))
                except BadInput as error:
                    self._wanted, self._trouble = False, error.words

    def save_logs(self) -> None:
        for recorder in list(self._recorders):
            recorder.save_log()

    def film_ended(self) -> None:
        with self._lock:
            self._wanted &= not self._recorders or self._recorders[-1].is_on

    def end_match(self) -> None:
        with self._lock:
            self.record(False)
            self.save_logs()
            self._recorders = []

    def to_json(self) -> Json:
        with self._lock:
            if self._wanted and self._recorders and (trouble := self._recorders[-1].trouble):
                self.record(False)
                self._trouble, self._recorders[-1].trouble = trouble, ""
            filming = any(recorder.is_on and recorder.has_film for recorder in self._recorders)
            return {"on": self._wanted, "filming": filming, "trouble": self._trouble}

    def save_report(self) -> str:
        if not (self._camera.match and (packed := self._camera.watcher.report())):
            raise Conflict(phrase("The camera has not followed this round."))
        with self._lock:
            write_file(path := self._new_path("report", ".zip"), packed)
        return path.name

    def listing(self) -> Json:
        def size(path: Path) -> int:
            return sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]) if file.exists())

        filled = (path for path in self._all() if not path.is_dir() or (path / FILM).exists())
        bundles = [{"name": path.name, "film": path.is_dir(), "bytes": size(path)} for path in filled]
        return {"folder": str(self._folder), "bundles": bundles}

    def report(self, name: str) -> Path:
        """No route gives out a film."""
        if (path := self._named(name)).is_dir():
            raise NotFound(phrase("There is no such bundle."))
        return path

    def delete(self, name: str) -> None:
        with self._lock:
            path = self._named(name)
            if any(recorder.is_on and recorder.folder == path for recorder in self._recorders):
                self.record(False)
            self._recorders = [recorder for recorder in self._recorders if recorder.folder != path]
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _all(self) -> Iterator[Path]:
        yield from sorted((*self._folder.glob("*-game*"), *self._folder.glob("*-report*.zip")), reverse=True)

    def _named(self, name: str) -> Path:
        for path in self._all():
            if path.name == name:
                return path
        raise NotFound(phrase("There is no such bundle."))

    def _new_path(self, kind: str, suffix: str) -> Path:
        private_folder(self._folder)
        names = (f"{datetime.now():%Y-%m-%d-%H%M%S}-{kind}{n or ''}{suffix}" for n in count())
        return next(path for name in names if not (path := self._folder / name).exists())
