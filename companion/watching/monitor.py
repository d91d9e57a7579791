"""A watcher at work in a thread of its own, and what the server may ask about it meanwhile."""

import logging
import threading
from pathlib import Path

import numpy as np

from companion.bundles.recorder import Recorder
from companion.errors import BadInput
from companion.games.core import Json
from companion.language import phrase
from companion.vision.plane.table_file import TableFile
from companion.watching.album import CloseUp
from companion.watching.debug_view import explained
from companion.watching.layouts import in_pixels
from companion.watching.privacy import Cleared, Scene, drawn_on_frosted
from companion.watching.watcher import Watcher

log = logging.getLogger(__name__)


class Monitor:
    def __init__(self, watcher: Watcher) -> None:
        self.error: str | None = None
        self._watcher, self._close_up = watcher, CloseUp()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, close: bool = True) -> None:
        self._watcher.interrupt()
        if close:
            self._watcher.source.close()
        if self._thread.is_alive():
            self._thread.join()
        self._watcher.close()

    def _run(self) -> None:
        try:
            self._watcher.run()
        except BadInput as error:
            self.error = error.words
        except Exception as error:  # the page must say that the referee has stopped, whatever the cause
            log.exception("The referee stopped")
            self.error = phrase(
                "The referee stopped on an error ({error}). The match is saved: choose the camera again.",
                error=str(error),
            )

    def set_table(self, table: TableFile | None) -> None:
        self._watcher.set_table(table)

    def set_deck(self, deck: Path | None) -> None:
        self._watcher.set_deck(deck)

    def record(self, folder: Path) -> Recorder:
        return self._watcher.record(folder)

    def status(self) -> Json:
        watcher = self._watcher
        with watcher.lock:
            advice, verdict = watcher.adviser.words()
        in_play = watcher.match and (not watcher.source.live or any(step.move for step in watcher.match.steps))
        return {
            "camera": watcher.source.status,
            "progress": watcher.source.progress,
            "finished": watcher.finished,
            "advice": advice,
            "verdict": verdict._asdict() if verdict and not in_play else None,
            "sees_deal": watcher.propping.sees_deal,
        }

    def scene(self) -> Scene | None:
        watcher = self._watcher
        with watcher.lock:
            if watcher.t is None:
                return None
            frame, piles = watcher.eyes.frame, watcher.following.piles() if watcher.following else []
            corners = np.reshape([pile.cutting.reading.corners for pile in piles], (-1, 2))
            return Scene(frame, piles, self._close_up.of(corners, frame.shape[1::-1]))

    def why(self) -> Cleared | None:
        watcher = self._watcher
        with watcher.lock:
            following, scene = watcher.following, self.scene()
            if not (following and scene and watcher.eyes.plane):
                return None
            rivals = following.sees_only_piles()  # a rival may take a hand for a play, and read it out
            return drawn_on_frosted(scene, lambda ground: explained(watcher.eyes, following.referee, ground, rivals))

    def table(self) -> TableFile | None:
        """The layout in the present picture's pixels."""
        watcher = self._watcher
        with watcher.lock:
            eyes, areas = watcher.eyes, watcher.following and watcher.following.referee.interpreter.areas()
            if not (eyes.plane and areas):
                return watcher.table
            return in_pixels(areas, eyes.plane, (eyes.frame.shape[1], eyes.frame.shape[0]), watcher.kind)

    def report(self) -> bytes | None:
        with self._watcher.lock:
            return self._watcher.following.report() if self._watcher.following else None
