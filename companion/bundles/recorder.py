"""Records a game as it is watched: the film, the sightings and the log, in one folder."""

import logging
import queue
import shutil
import threading
from contextlib import suppress
from pathlib import Path

import cv2

from companion.bundles.contents import DECK, FILM, LOG, SIGHTINGS, SPARE_BYTES, TIMES, encoded, log_of
from companion.errors import BadInput
from companion.files import make_private, open_log, private_folder, write_file
from companion.history import Match
from companion.images import Picture
from companion.language import phrase
from companion.tracking.looks import Areas, Look
from companion.tracking.looks_file import write_look
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import Frame
from companion.vision.sources.base import FRAME_SECONDS

WAITING_FRAMES = 4
WIDEST = 1920  # pixels; a larger film would cost more than it shows
NO_ROOM = phrase("Recording has stopped, since the disk is nearly full.")
log = logging.getLogger(__name__)


def check_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} exists already. Name a new folder for the recording.")
    if shutil.disk_usage(next(up for up in folder.absolute().parents if up.exists())).free < SPARE_BYTES:
        raise BadInput(phrase("The disk is too full to record."))


class Recorder:
    """A crash leaves a bundle that is whole but for its last seconds."""

    def __init__(self, folder: Path, match: Match, table: TableFile | None, deck: Path | None) -> None:
        check_folder(folder)
        private_folder(folder)
        if deck:
            write_file(folder / DECK, deck.read_bytes())
        self.folder, self.match, self.trouble = folder, match, ""
        self.has_film = False
        self._table, self._first, self._since = table, match.round_number, match.version
        self._until: int | None = None
        self._size: tuple[int, int] | None = None
        self._pauses: list[float] = []
        self._lock = threading.RLock()
        self._sightings = open_log(folder / SIGHTINGS)
        self._frames: queue.Queue[Frame | None] = queue.Queue(WAITING_FRAMES)
        self._encoder = threading.Thread(target=self._encode, name="recorder", daemon=True)
        self.save_log()
        self._encoder.start()

    @property
    def is_on(self) -> bool:
        return self._until is None

    def add_frame(self, frame: Frame, live: bool) -> None:
        """A live camera is never kept waiting: the film then has fewer frames."""
        with self._lock, suppress(queue.Full):
            if self.trouble:
                self.stop()
            elif self.is_on:
                self._frames.put(frame._replace(image=self._fitted(frame.image)), block=not live)
                self.has_film = True

    def _fitted(self, image: Picture) -> Picture:
        """To the film's size, which the first frame sets, so that no 4K frame waits for the encoder."""
        height, width = image.shape[:2]
        if self._size is None:
            scale = min(1.0, WIDEST / max(width, height))
            self._size = round(width * scale / 2) * 2, round(height * scale / 2) * 2
            self._table = self._table and self._table.scaled_to(width, height).scaled_to(*self._size)
        return image if (width, height) == self._size else cv2.resize(image, self._size, interpolation=cv2.INTER_AREA)

    def add_look(self, look: Look, areas: Areas | None) -> None:
        with self._lock:
            if not self.is_on:
                return
            if self.match.paused != len(self._pauses) % 2:
                self._pauses.append(look.t)
            try:
                write_look(self._sightings, look, areas)
            except OSError:
                self.trouble = NO_ROOM

    def save_log(self) -> None:
        """Call it again after each correction, also once the recording has stopped."""
        with self._lock, suppress(OSError):  # it may have been deleted
            kept = log_of(self.match, self._first, self._since, self._until, self._pauses)
            kept.table = self._table.to_json() if self._table else None
            write_file(self.folder / LOG, encoded(kept))

    def stop(self) -> None:
        with self._lock:
            if self.is_on:
                self._until = self.match.version
                self._frames.put(None)
                self._encoder.join()
                with suppress(OSError):
                    self._sightings.close()
                self.save_log()
                if not self.has_film:
                    shutil.rmtree(self.folder, ignore_errors=True)

    def _encode(self) -> None:
        try:
            self._write_film()
        except (OSError, cv2.error):
            log.debug("The film could not be written", exc_info=True)
            self.trouble = self.trouble or phrase("Recording has stopped, since the film could not be written.")
            while self._frames.get():
                pass

    def _write_film(self) -> None:
        if not (frame := self._frames.get()):
            return
        size = frame.image.shape[1], frame.image.shape[0]
        film = cv2.VideoWriter(str(self.folder / FILM), cv2.VideoWriter.fourcc(*"mp4v"), 1 / FRAME_SECONDS, size)
        make_private(self.folder / FILM)
        try:
            with open_log(self.folder / TIMES) as times:
                while frame:
                    if not film.isOpened():
                        raise OSError("no encoder")
                    if shutil.disk_usage(self.folder).free < SPARE_BYTES:
                        self.trouble = NO_ROOM
                        raise OSError("no room")
                    film.write(frame.image)
                    print(round(frame.t, 3), file=times)
                    frame = self._frames.get()
        finally:
            film.release()
