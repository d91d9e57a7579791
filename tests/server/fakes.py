"""Stand-ins for the parts that need the models, so that the server can be tested without them."""

import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np

from companion.history import Match
from companion.referee.interpreter import Label
from companion.vision import views
from companion.vision.plane.table_file import TableFile
from companion.vision.reading.readings import Reading
from companion.vision.sources import Source
from companion.watching.privacy import Pile, Scene, drawn_on_frosted

PATIENCE = 60  # seconds; only a failing test waits this long


def until(happened):
    deadline = time.monotonic() + PATIENCE
    while not (found := happened()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def picture(width=640, height=360, seed=0):
    """Sharp detail everywhere, so that a test can tell whether it was blurred."""
    cells = np.random.default_rng(seed).integers(0, 256, (height // 4, width // 4, 3), np.uint8)
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_NEAREST)


def jpeg(image=None):
    return cv2.imencode(".jpg", picture() if image is None else image)[1].tobytes()


def write_video(path, frames=20):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 360))
    for seed in range(frames):
        writer.write(picture(seed=seed))
    writer.release()
    return path


@dataclass
class FakeWatcher:
    """Takes frames from its source as the real one does, and reads nothing in them."""

    source: Source
    match: Match | None
    layout: TableFile | None
    deck: Path | None
    kind: str
    learnt: object
    error: str | None = None
    advice: list = field(default_factory=list)
    seen: list = field(default_factory=list)
    finished: bool = False
    image: np.ndarray | None = None
    saw_a_frame: threading.Event = field(default_factory=threading.Event)
    stopped: threading.Event = field(default_factory=threading.Event)
    sees_deal: bool = False

    def start(self):
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        for frame in self.source:
            if self.stopped.is_set():
                return
            if frame:
                self.image = frame.image
                self.saw_a_frame.set()
        self.finished = True

    def stop(self, close=True):
        self.stopped.set()
        if close:
            self.source.close()
        self._thread.join()

    def status(self):
        progress = self.source.progress
        about = {"camera": self.source.status, "progress": progress, "finished": self.finished}
        return about | {"advice": self.advice, "verdict": None, "sees_deal": self.sees_deal}

    def scene(self):
        if (frame := self.image) is None:
            return None
        readings = [Reading(pile["value"], 1, np.float32(pile["corners"])) for pile in self.seen]
        labels = [Label(0j, pile["label"], pile["stock_of"]) for pile in self.seen]
        return Scene(frame, [Pile(views.cut(frame, r, 0), label) for r, label in zip(readings, labels, strict=True)])

    def why(self):
        return (scene := self.scene()) and drawn_on_frosted(scene, lambda ground: ground)

    def table(self):
        return self.layout

    def report(self):
        return None

    def set_deck(self, deck):
        self.deck = deck

    def set_table(self, table):
        self.layout = table


@dataclass
class FakeTeacher:
    """Misses one piece until it has been tapped."""

    taps: list = field(default_factory=list)

    def __call__(self, photo, game, taps):
        self.taps = taps
        deck = SimpleNamespace(save=lambda path: path.write_text(game)) if taps else None
        report = "Learned 14 cards." if taps else "Found 13 cards, not 14."
        return SimpleNamespace(deck=deck, report=report, picture=photo, found=13 + len(taps), expected=14)
