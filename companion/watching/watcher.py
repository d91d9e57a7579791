"""One camera at work: frames go through vision to the referee, and the page can ask what it sees."""

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from companion.bundles.recorder import Recorder
from companion.bundles.reports import Shown, report
from companion.errors import BadInput
from companion.games.core import Json
from companion.history.match import Match
from companion.images import Picture
from companion.language import phrase
from companion.referee.interpreter import Label
from companion.referee.referee import Referee
from companion.referee.tape import cut
from companion.teaching.from_play import Pupil
from companion.teaching.lesson import load_deck
from companion.tracking.looks import PIECE_MM, Areas, Look, Point, Polygon, Sighting
from companion.vision import views
from companion.vision.advice import Verdict, advice, verdict
from companion.vision.eyes import Eyes
from companion.vision.pictures import save_picture
from companion.vision.plane.orientation import Turning
from companion.vision.plane.table_file import TableFile
from companion.vision.reading.memory import Memory, Remembering
from companion.vision.reading.models import load_models
from companion.vision.sources import Frame, Source
from companion.watching.debug_view import explained

ADVICE_SECONDS = 3.0
PAUSED_SECONDS = 0.1  # between looks at whether play goes on
BEFORE_SECONDS = 2.5  # how far back the "before" picture of a call looks
WHY_WIDTH = 1280  # pixels, so that its writing can be read
BLOCKED = phrase("I cannot see the table: is something in front of the lens?")
log = logging.getLogger(__name__)


def check_table(table: TableFile, match: Match) -> None:
    if len(table.seats) != len(match.players):
        raise BadInput(f"The table layout has {len(table.seats)} seats, but {len(match.players)} are playing.")


class Watcher:
    """With no match it only shows the picture and gives advice, for aiming the camera."""

    def __init__(
        self,
        source: Source,
        match: Match | None,
        table: TableFile | None = None,
        deck: Path | None = None,
        kind: str = "card",
    ) -> None:
        load_models()  # so that a missing file is reported now, and not from the thread
        self.source, self.match = source, match
        self.error: str | None = None
        self.debug_folder: Path | None = None
        self.on_look: Callable[[Look, Areas | None], None] = lambda look, areas: None
        self._kind = match.game.piece if match else kind
        self._deck_path, self._table = deck, table
        self._reader = Remembering(load_deck(deck, match.game.name if match else None) if deck else None, Memory())
        self._eyes, self._pupil = Eyes(self._kind, deck=self._reader), Pupil(self._reader)
        self._recorder: Recorder | None = None
        self._shown = Shown()
        self._referee: Referee | None = None
        self._first_areas: Areas | None = None  # each look says how later coordinates differ
        self._album = views.Album()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._frame: Frame | None = None
        self._began: float | None = None  # when these eyes saw their first frame
        self._turning = Turning()
        self._verdict: Verdict | None = None
        self._advice: list[str] = []
        self._advised, self._blind_since, self._finished = -math.inf, math.inf, False

    @property
    def running(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def start(self) -> None:
        self._thread = threading.Thread(target=self._run_reporting, name="watcher", daemon=True)
        self._thread.start()

    def stop(self, close: bool = True) -> None:
        self._stopping.set()
        if close:
            self.source.close()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()
        self._stop_recording()
        self._pupil.finish()

    def run(self) -> None:
        arrived = time.monotonic()
        for frame in self.source:
            if self._stopping.is_set():
                return
            if frame:
                arrived = time.monotonic()
                self._take(frame._replace(image=self._turning.undone(frame.image)) if self.match else frame)
                continue
            with self._lock:
                if self._referee and self._frame:
                    self._tell(Look(self._frame.t + time.monotonic() - arrived, blind=True))
        if not self._stopping.is_set():
            self.finish()

    def finish(self) -> None:
        with self._lock:
            if self._referee and not self._finished:
                self._referee.finish()
            self._finished = True
            self._stop_recording()
        self._pupil.finish()

    @property
    def memory(self) -> Memory:
        return self._reader.memory

    def remember_with(self, memory: Memory) -> None:
        self._reader.memory = memory

    def record(self, folder: Path) -> Recorder:
        """Until it is stopped, or this watcher is."""
        with self._lock:
            assert self.match
            if self._finished:
                raise BadInput(phrase("The video has been watched to its end."))
            self._recorder = Recorder(folder, self.match, self._eyes.surveyor.table or self._table, self._deck_path)
            if self._referee and (looks := self._referee.round_tape.looks):
                self._recorder.add_look(cut(looks, looks[-1].t)[0], self._referee.seating.given)
            return self._recorder

    def _stop_recording(self) -> None:
        if self._recorder:
            self._recorder.stop()

    def report(self) -> bytes | None:
        with self._lock:
            if not (self._referee and self.match):
                return None
            tape = replace(self._referee.round_tape, looks=list(self._referee.round_tape.looks))
            self._shown.add(tape.round, [cutting for cutting, _ in self._in_play()])
            areas, cuttings = self._referee.seating.given, list(self._shown.cuttings)
        return report(self.match, tape, areas, cuttings)

    def _run_reporting(self) -> None:
        try:
            self.run()
        except BadInput as error:
            self.error = error.words
        except Exception as error:  # the page must say that the referee has stopped, whatever the cause
            log.exception("The referee stopped")
            self.error = phrase(
                "The referee stopped on an error ({error}). The match is saved: choose the camera again.",
                error=str(error),
            )

    def _take(self, frame: Frame) -> None:
        if self._recorder:
            self._recorder.add_frame(frame, self.source.live)
        with self._lock:
            eyes, look = self._eyes, self._look_at(frame)
        while self.match and not self.source.live and self.match.paused:  # a film can wait for the players
            if self._stopping.wait(PAUSED_SECONDS):
                return
        with self._lock:
            if self.match and eyes is self._eyes and eyes.plane and not self._stopping.is_set():
                self._referee_on(look, self.match)

    def _look_at(self, frame: Frame) -> Look:
        eyes, self._frame = self._eyes, frame
        if self._began is None:
            self._began = frame.t
            eyes.surveyor.table = self._table and self._table.scaled_to(frame.image.shape[1], frame.image.shape[0])
        look = eyes.look(frame.image, frame.t)
        self._blind_since = min(self._blind_since, frame.t) if look.blind else math.inf
        if look.sightings:
            self._album.update(frame.t, [piece.cutting for piece in eyes.pieces])
        return look

    def _referee_on(self, look: Look, match: Match) -> None:
        if not self._referee:
            self._first_areas = self._eyes.surveyor.areas
            self._referee = Referee(match, self._first_areas, self._pictures)
            self._tell(Look(self._began or 0))  # the table was bare until the first piece showed its plane
            look = replace(look, sightings=(*self._lying_beside(look), *look.sightings))
        self._tell(look)
        self._pupil.follow(look, self._eyes, match)
        if any(seen.again for seen in look.sightings):
            self._shown.add(self._referee.round_tape.round, [cutting for cutting, _ in self._in_play()])
        if self.debug_folder and any(seen.again or seen.value is None for seen in look.sightings):
            save_picture(self.debug_folder / f"{look.t:08.2f}.jpg", explained(self._eyes, self._referee))

    def _tell(self, look: Look) -> None:
        assert self._referee
        self.on_look(look, self._first_areas)
        if self._recorder:
            self._recorder.add_look(look, self._first_areas)
        self._referee.follow(look)

    def _lying_beside(self, look: Look) -> tuple[Sighting, ...]:
        """What was seen before there was a referee to tell."""
        table = self._eyes.plane
        assert table
        news = {seen.at for seen in look.sightings}
        readings = [piece.reading for piece in self._eyes.pieces if table.place(piece.reading.middle) not in news]
        return tuple(Sighting(table.place(r.middle), r.value, r.confidence, table.angle(r.corners)) for r in readings)

    def _pictures(self, places: tuple[Point, ...]) -> dict[str, bytes]:
        table = self._eyes.plane
        if not (places and table and self._frame):
            return {}
        pixels = table.pixels(places)
        width = table.piece_width(pixels.mean(0).tolist())
        return self._album.before_and_after(self._frame.image, pixels, width, self._frame.t - BEFORE_SECONDS)

    def _in_play(self) -> list[tuple[views.Cutting, Label]]:
        """The pieces that the referee counts as piles. Any other may be in somebody's hand."""
        table = self._eyes.plane
        if not (self._referee and table):
            return []
        piles = self._referee.interpreter.labels()
        placed = [(table.place(piece.reading.middle), piece) for piece in self._eyes.pieces]
        return [(piece.cutting, pile) for at, piece in placed for pile in piles if abs(complex(*at) - pile.at) < 0.35]

    def status(self) -> Json:
        with self._lock:
            frame = self._frame
            if frame and frame.t - self._advised > ADVICE_SECONDS:
                clear = [piece.reading for piece in self._eyes.pieces if not piece.due]
                blocked = frame.t - self._blind_since > 1
                self._advised, self._advice = frame.t, [BLOCKED] if blocked else advice(frame.image, clear, self._kind)
                self._verdict = None if self.match else verdict(clear, self._eyes.plane, self._kind, self._advice)
            about = {"camera": self.source.status, "progress": self.source.progress, "finished": self._finished}
            return about | {"advice": self._advice, "verdict": self._verdict and self._verdict._asdict()}

    def picture(self) -> Picture | None:
        return self._frame.image if self._frame else None

    def preview_jpeg(self) -> bytes | None:
        """Sharp only while no match is watched, since after that people hold cards."""
        with self._lock:
            frame, cuttings = self._frame, [cutting for cutting, _ in self._in_play()]
        if not frame:
            return None
        return (
            views.piles_on_frosted(frame.image, cuttings) if self.match else views.jpeg(frame.image, views.VIEW_WIDTH)
        )

    def view_jpeg(self) -> bytes | None:
        with self._lock:
            frame, cuttings = self._frame, [cutting for cutting, _ in self._in_play()]
        return views.piles_only(frame.image, cuttings) if frame else None

    def why_jpeg(self) -> bytes | None:
        with self._lock:
            if not (self._referee and self._eyes.plane):
                return None
            ground = views.pasted(views.frosted(self._eyes.frame), [cutting for cutting, _ in self._in_play()])
            picture = explained(self._eyes, self._referee, ground)
        return views.jpeg(picture, WHY_WIDTH)

    def piles(self) -> list[Json]:
        with self._lock:
            return [
                {"corners": cutting.reading.corners.round().tolist(), "value": cutting.reading.value}
                | {"label": pile.text, "stock_of": pile.stock_of}
                for cutting, pile in self._in_play()
            ]

    def table(self) -> TableFile | None:
        """The layout in the present picture's pixels."""
        with self._lock:
            table, areas = self._eyes.plane, self._referee.interpreter.areas() if self._referee else None
            if not (table and areas and self._frame):
                return self._eyes.surveyor.table or self._table
            height, width = self._frame.image.shape[:2]

            def pixels(polygon: Polygon) -> Polygon:
                return tuple((round(x), round(y)) for x, y in table.pixels(polygon).tolist())

            (left, top), (right, bottom) = (table.place((width * share, height * share)) for share in (0.25, 0.75))
            rectangle = ((left, top), (right, top), (right, bottom), (left, bottom))
            size = round((right - left) * PIECE_MM[self._kind]), round((bottom - top) * PIECE_MM[self._kind])
            centre = pixels(areas.centre) if areas.centre else None
            return TableFile(pixels(rectangle), size, centre, tuple(map(pixels, areas.seats)), (width, height))

    def set_table(self, table: TableFile | None) -> None:
        """Use another layout from now on, or with None find it again. The referee goes on from the match."""
        with self._lock:
            self._table, self._began, self._referee = table, None, None
            self._eyes = Eyes(self._kind, deck=self._reader)
            self._stop_recording()  # a bundle has one layout
