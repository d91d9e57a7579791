"""Tonight's camera: one source of frames, and the watcher that runs on it."""

import shutil
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from werkzeug.exceptions import Conflict

from companion.games.core import Json
from companion.history import Match
from companion.images import Picture
from companion.language import phrase
from companion.server.framing import CloseUp, blurred
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import PushSource, Source, open_source
from companion.vision.sources.capture import LISTED_CAMERAS, glimpse
from companion.vision.views import jpeg

if TYPE_CHECKING:
    from companion.bundles.recorder import Recorder
    from companion.vision.reading.memory import Memory

KINDS = {
    "phone": phrase("A phone"),
    "computer": phrase("A camera on the computer"),
    "stream": phrase("A network camera"),
    "video": phrase("A video"),
}
HANDOVER_SECONDS = 3.0  # a second phone is heard once the first has been silent for this long
LOW_BATTERY = 20  # per cent
CHOICE_WIDTH = 320  # pixels
VIEW_SECONDS = 0.3  # one drawing of the view serves every screen for this long


class Watching(Protocol):
    """What the server needs of companion.watching.watcher.Watcher."""

    @property
    def error(self) -> str | None: ...
    def start(self) -> None: ...
    def stop(self, close: bool = True) -> None: ...
    def status(self) -> Json: ...
    def picture(self) -> Picture | None: ...
    def preview_jpeg(self) -> bytes | None: ...
    def view_jpeg(self) -> bytes | None: ...
    def why_jpeg(self) -> bytes | None: ...
    def table(self) -> TableFile | None: ...
    def piles(self) -> list[Json]: ...
    def set_table(self, table: TableFile | None) -> None: ...
    @property
    def memory(self) -> "Memory": ...
    def remember_with(self, memory: "Memory") -> None: ...
    def record(self, folder: Path) -> "Recorder": ...
    def report(self) -> bytes | None: ...


WatcherFactory = Callable[[Source, Match | None, TableFile | None, Path | None, str], Watching]


def real_watcher(
    source: Source, match: Match | None, table: TableFile | None, deck: Path | None, kind: str
) -> Watching:
    from companion.watching.watcher import Watcher  # a night with no camera never loads the models

    return Watcher(source, match, table, deck, kind)


class Choice(NamedTuple):
    kind: str
    spec: str = ""  # a camera's number, a stream's address or a video's path; never shown, as it may hold a password
    paced: bool = False
    uploaded: bool = False  # the file's folder is ours, to remove when we are done with it

    def open(self) -> Source:
        return PushSource() if self.kind == "phone" else open_source(self.spec, paced=self.paced, patient=True)


class Camera:
    def __init__(self, make_watcher: WatcherFactory) -> None:
        self.choice: Choice | None = None
        self.match: Match | None = None  # None while the camera is only being aimed
        self.layout: TableFile | None = None  # given by the players; otherwise the watcher finds one
        self.finding = False  # the players asked for it to be found again, so a saved one is not used
        self.seats = 0  # that the watcher was started with
        self.before_refereeing: Callable[[], None] = lambda: None
        self._size: tuple[int, int] | None = None
        self._make_watcher = make_watcher
        self._source: Source | None = None
        self._watcher: Watching | None = None
        self._sender: tuple[str, float] = ("", -HANDOVER_SECONDS)
        self._ousted: str | None = None  # the phone that must give way to the next other one
        self._battery: int | None = None
        self._lock = threading.RLock()
        self._view: tuple[bytes | None, float] = (None, 0.0)
        self._view_lock = threading.Lock()
        self._close_up = CloseUp()
        self._memories: dict[str, Memory] = {}  # by game: what this evening's play has taught the reader

    def use(self, choice: Choice, source: Source) -> None:
        """Take over an open source. Nothing looks at it until `watch`."""
        with self._lock:
            self.turn_off()
            self.choice, self._source = choice, source

    def watch(self, match: Match | None, deck: Path | None = None, kind: str = "card") -> None:
        with self._lock:
            if self._source is None:
                raise Conflict(phrase("Choose a camera first."))
            watcher = self._make_watcher(self._source, match, self.layout, deck, kind)
            if match:
                watcher.remember_with(self._memories.setdefault(match.game.name, watcher.memory))
            if self._watcher:
                self._watcher.stop(close=False)
            self._watcher, self.match, self.seats = watcher, match, len(match.players) if match else 0
            self._view, self._close_up = (None, 0.0), CloseUp()
            self.before_refereeing()
            watcher.start()

    def learnt_games(self) -> list[str]:
        return [game for game, memory in list(self._memories.items()) if memory.is_in_use]

    def forget(self, game: str) -> None:
        if memory := self._memories.get(game):
            memory.forget()

    def turn_off(self) -> None:
        with self._lock:
            if self._watcher:
                self._watcher.stop()
            if self._source:
                self._source.close()
            if self.choice and self.choice.uploaded:
                shutil.rmtree(Path(self.choice.spec).parent, ignore_errors=True)
            self.choice = self.match = self.layout = self._source = self._watcher = self._size = None
            self.finding, self._battery = False, None

    @property
    def watcher(self) -> Watching:
        if watcher := self._watcher:
            return watcher
        raise Conflict(phrase("No camera is on."))

    def is_running(self, choice: Choice) -> bool:
        watcher = self._watcher
        return choice == self.choice and watcher is not None and not watcher.error

    def picture_size(self) -> tuple[int, int] | None:
        """Width and height. They are remembered, since a watcher with a new layout has no picture for a moment."""
        if (picture := self.watcher.picture()) is not None:
            self._size = picture.shape[1], picture.shape[0]
        return self._size

    def set_layout(self, layout: TableFile | None) -> None:
        with self._lock:
            self.watcher.set_table(layout)
            self.layout, self.finding = layout, layout is None
            self.before_refereeing()

    def make_way(self) -> None:
        """Another phone has asked to be the camera."""
        self._ousted = self._sender[0]

    def push(self, frame: bytes, sender: str, battery: int | None = None) -> None:
        source, (last_sender, heard_at) = self._source, self._sender
        if not isinstance(source, PushSource):
            raise Conflict(phrase("The table is not using a phone as its camera."))
        taken = last_sender != self._ousted and time.monotonic() - heard_at < HANDOVER_SECONDS
        if sender != last_sender and taken:
            raise Conflict(phrase("Another phone is the camera."))
        source.push(frame)
        if sender != last_sender and last_sender == self._ousted and self.match:
            self.watch(None, kind=self.match.game.piece)  # it is in somebody's hand, and must be aimed first
        self._ousted = self._ousted if sender == last_sender else None
        self._sender, self._battery = (sender, time.monotonic()), battery

    def choices(self, hands_dealt: bool) -> dict[int, bytes]:
        """A small picture from each of the computer's cameras. The one in use cannot be opened twice."""
        choice, watcher = self.choice, self._watcher
        in_use = {int(choice.spec): watcher.picture()} if choice and watcher and choice.kind == "computer" else {}
        pictures = {number: in_use[number] if number in in_use else glimpse(number) for number in LISTED_CAMERAS}
        return {
            number: blurred(picture) if hands_dealt or self.match else jpeg(picture, CHOICE_WIDTH)
            for number, picture in pictures.items()
            if picture is not None
        }

    def preview(self, hands_dealt: bool) -> bytes | None:
        """The whole picture. A watcher that is only aiming knows of no round, so we hide the hands for it."""
        watcher = self._watcher
        if watcher and hands_dealt and self.match is None:
            picture = watcher.picture()
            return None if picture is None else blurred(picture)
        return watcher.preview_jpeg() if watcher else None

    def view(self) -> bytes | None:
        """The piles only, with their readings."""
        with self._view_lock:
            watcher, (view, drawn_at) = self._watcher, self._view
            if not watcher or not self.match:
                return None
            if view is None or time.monotonic() - drawn_at > VIEW_SECONDS:
                view, size = watcher.view_jpeg(), self.picture_size()
                if view and size:
                    corners = np.reshape([pile["corners"] for pile in watcher.piles()], (-1, 2))
                    view = self._close_up.of(view, corners / size)
                self._view = view, time.monotonic()
            return view

    def to_json(self) -> Json | None:
        choice, watcher = self.choice, self._watcher
        if not choice or not watcher:
            return None
        status, battery = watcher.status(), self._battery
        low = battery is not None and battery <= LOW_BATTERY
        return {
            "kind": choice.kind,
            "name": KINDS[choice.kind],
            "refereeing": self.match is not None,
            "stopped": bool(watcher.error),
            "trouble": watcher.error or status["camera"],
            "advice": [phrase("The phone's battery is low: put it on its charger.")] * low + status["advice"],
            "verdict": status["verdict"],
            "progress": None if status["progress"] is None else round(status["progress"], 2),
            "finished": status["finished"],
        }
