"""Tonight's camera: one source of frames, and the watcher that runs on it."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from werkzeug.exceptions import Conflict

from companion.games.core import Json
from companion.history import Match
from companion.images import Picture
from companion.language import phrase
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import PushSource, Source, open_source
from companion.vision.sources.capture import LISTED_CAMERAS, glimpse
from companion.watching.privacy import Cleared, Scene

if TYPE_CHECKING:
    from companion.bundles.recorder import Recorder
    from companion.teaching.learnt import Learnt

KINDS = {
    "phone": phrase("A phone"),
    "computer": phrase("A camera on the computer"),
    "stream": phrase("A network camera"),
    "video": phrase("A video"),
}
HANDOVER_SECONDS = 3.0  # a second phone is heard once the first has been silent for this long
LOW_BATTERY = 20  # per cent


class Watching(Protocol):
    """What the server needs of companion.watching.monitor.Monitor."""

    @property
    def error(self) -> str | None: ...
    def start(self) -> None: ...
    def stop(self, close: bool = True) -> None: ...
    def status(self) -> Json: ...
    def scene(self) -> Scene | None: ...
    def why(self) -> Cleared | None: ...
    def table(self) -> TableFile | None: ...
    def set_table(self, table: TableFile | None) -> None: ...
    def set_deck(self, deck: Path | None) -> None: ...
    def record(self, folder: Path) -> "Recorder": ...
    def report(self) -> bytes | None: ...


WatcherFactory = Callable[[Source, Match | None, TableFile | None, Path | None, str, "Learnt | None"], Watching]


def real_watcher(
    source: Source, match: Match | None, table: TableFile | None, deck: Path | None, kind: str, learnt: "Learnt | None"
) -> Watching:
    from companion.watching.monitor import Monitor  # a night with no camera never loads the models
    from companion.watching.watcher import Watcher

    return Monitor(Watcher(source, match, table, deck, kind, learnt))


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
        self.held_back = False  # the players asked to aim it, so it does not start by itself
        self.before_refereeing: Callable[[], None] = lambda: None
        self._make_watcher = make_watcher
        self._source: Source | None = None
        self._watcher: Watching | None = None
        self._sender: tuple[str, float] = ("", -HANDOVER_SECONDS)
        self._ousted: str | None = None  # the phone that must give way to the next other one
        self._battery: int | None = None
        self._lock = threading.RLock()

    def use(self, choice: Choice, source: Source) -> None:
        """Take over an open source. Nothing looks at it until `watch`."""
        with self._lock:
            self.turn_off()
            self.choice, self._source = choice, source

    def watch(
        self, match: Match | None, deck: Path | None = None, kind: str = "card", learnt: "Learnt | None" = None
    ) -> None:
        with self._lock:
            if self._source is None:
                raise Conflict(phrase("Choose a camera first."))
            watcher = self._make_watcher(self._source, match, self.layout, deck, kind, learnt)
            if self._watcher:
                self._watcher.stop(close=False)
            self._watcher, self.match, self.seats = watcher, match, len(match.players) if match else 0
            self.before_refereeing()
            watcher.start()

    def turn_off(self) -> None:
        with self._lock:
            if self._watcher:
                self._watcher.stop()
            if self._source:
                self._source.close()
            if self.choice and self.choice.uploaded:
                shutil.rmtree(Path(self.choice.spec).parent, ignore_errors=True)
            self.choice = self.match = self.layout = self._source = self._watcher = None
            self.finding, self.held_back, self._battery = False, False, None

    @property
    def watcher(self) -> Watching:
        if watcher := self._watcher:
            return watcher
        raise Conflict(phrase("No camera is on."))

    def is_running(self, choice: Choice) -> bool:
        watcher = self._watcher
        return choice == self.choice and watcher is not None and not watcher.error

    def is_refereeing(self, match: Match) -> bool:
        return self.match is match and self.seats == len(match.players) and not self.watcher.error

    @property
    def sees_deal(self) -> bool:
        return bool((watcher := self._watcher) and watcher.status()["sees_deal"])

    def scene(self) -> Scene | None:
        return watcher.scene() if (watcher := self._watcher) else None

    def set_deck(self, deck: Path | None) -> None:
        with self._lock:
            self.watcher.set_deck(deck)
            self.before_refereeing()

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

    def choices(self) -> Iterator[tuple[int, Picture]]:
        """A frame from each of the computer's cameras. The one in use cannot be opened twice."""
        choice, scene = self.choice, self.scene()
        in_use = {int(choice.spec): scene.frame if scene else None} if choice and choice.kind == "computer" else {}
        for number in LISTED_CAMERAS:
            if (frame := in_use[number] if number in in_use else glimpse(number)) is not None:
                yield number, frame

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
