"""Takes one camera's frames down through the eyes to the referee."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from companion.bundles.recorder import Recorder
from companion.errors import BadInput
from companion.history.match import Match
from companion.language import phrase
from companion.teaching.from_play import Pupil
from companion.teaching.learnt import Learnt
from companion.teaching.lesson import load_deck
from companion.tracking.looks import Areas, Look, Sighting
from companion.tracking.tape import cut
from companion.vision.counting.rows import RowMeter
from companion.vision.eyes import Eyes
from companion.vision.pictures import save_picture
from companion.vision.plane.orientation import Turning
from companion.vision.plane.table_file import TableFile
from companion.vision.reading.memory import Remembering
from companion.vision.reading.models import load_models
from companion.vision.sources import Frame, Source
from companion.watching.aiming import Adviser, Propping
from companion.watching.debug_view import explained
from companion.watching.following import Following
from companion.watching.layouts import on_the_table

PAUSED_SECONDS = 0.1  # between looks at whether play goes on


def check_table(table: TableFile, match: Match) -> None:
    if len(table.seats) != len(match.players):
        raise BadInput(f"The table layout has {len(table.seats)} seats, but {len(match.players)} are playing.")


class Watcher:
    """With no match it only looks, for aiming the camera. Other threads hold `lock` while they ask its parts."""

    def __init__(
        self,
        source: Source,
        match: Match | None,
        table: TableFile | None = None,
        deck: Path | None = None,
        kind: str = "card",
        learnt: Learnt | None = None,
    ) -> None:
        load_models()  # so that a missing file is reported now, and not from a thread
        self.source, self.match, self.table = source, match, table
        self.kind = match.game.piece if match else kind
        self.debug_folder: Path | None = None
        self.on_look: Callable[[Look, Areas | None], None] = lambda look, areas: None
        self.lock, self.finished = threading.RLock(), False
        self.t: float | None = None  # of the latest frame
        learnt = learnt or Learnt(None)
        self.reader = Remembering(None, learnt.memory)
        self.eyes, self.pupil = Eyes(self.kind, deck=self.reader), Pupil(self.reader, learnt)
        self.adviser, self.propping = Adviser(self.eyes, self.kind), Propping(self.eyes, self.kind)
        self.following: Following | None = None
        self._recorder: Recorder | None = None
        self._first_areas: Areas | None = None  # each look says how later coordinates differ
        self._has_plane, self._rows = False, RowMeter(self.kind)
        self._stopping, self._turning = threading.Event(), Turning()
        self.set_deck(deck)

    def run(self) -> None:
        if self.match:
            self.pupil.review_soon(self.match)  # takes up what earlier evenings taught
        arrived = time.monotonic()
        for frame in self.source:
            if self._stopping.is_set():
                return
            if frame:
                arrived = time.monotonic()
                upright = self._turning.undone(frame.image, frame.small) if self.match else frame.image
                self._take(frame if upright is frame.image else Frame(frame.t, upright))
                continue
            with self.lock:
                if self.following and self.t is not None:
                    self._tell(Look(self.t + time.monotonic() - arrived, blind=True))
        if not self._stopping.is_set():
            self.finish()

    def interrupt(self) -> None:
        """`run` returns at its next frame, and leaves the round as it is."""
        self._stopping.set()

    def finish(self) -> None:
        """No more frames will come."""
        with self.lock:
            if self.following and not self.finished:
                self.following.finish()
            self.finished = True
        self.close()

    def close(self) -> None:
        self._stop_recording()
        self.pupil.finish(self.match)

    def record(self, folder: Path) -> Recorder:
        """Until it is stopped, or this watcher is."""
        with self.lock:
            assert self.match
            if self.finished:
                raise BadInput(phrase("The video has been watched to its end."))
            self._recorder = Recorder(folder, self.match, self.table, self._deck_path)
            if self.following and (looks := self.following.referee.round_tape.looks):
                self._recorder.add_look(cut(looks, looks[-1].t)[0], self.following.referee.seating.given)
            return self._recorder

    def set_table(self, table: TableFile | None) -> None:
        """A layout in the present picture's pixels, or None to find it again. The round so far is refereed by it."""
        with self.lock:
            self.table, eyes = table, self.eyes
            self._stop_recording()  # a bundle has one layout
            size = eyes.frame.shape[1], eyes.frame.shape[0]
            if not (table and self._has_plane):  # in mid-round the plane stays as the pieces have shown it
                eyes.surveyor.table = table and table.scaled_to(*size)
            if self.following and eyes.plane:
                self.following.lay_out(on_the_table(table, eyes.plane, size) if table else None, self.finished)

    def set_deck(self, path: Path | None) -> None:
        """Pieces are read by it from now on. What has been seen of the round stays."""
        deck = load_deck(path, self.match.game.name if self.match else None) if path else None
        with self.lock:
            self.reader.deck, self._deck_path = deck, path
            self._stop_recording()  # and one deck

    def _stop_recording(self) -> None:
        if self._recorder:
            self._recorder.stop()

    def _take(self, frame: Frame) -> None:
        if self._recorder:
            self._recorder.add_frame(frame, self.source.live)
        with self.lock:
            look = self._look_at(frame)
        while self.match and not self.source.live and self.match.paused:  # a film can wait for the players
            if self._stopping.wait(PAUSED_SECONDS):
                return
        with self.lock:
            if self.match and not self._stopping.is_set():
                self._referee_on(look, self.match)

    def _look_at(self, frame: Frame) -> Look:
        if self.t is None:
            self.eyes.surveyor.table = self.table and self.table.scaled_to(frame.image.shape[1], frame.image.shape[0])
        look, self.t = self.eyes.look(frame.image, frame.t, frame.small), frame.t
        self.adviser.follow(look)
        if not self.match:
            self.propping.follow(frame.image, frame.t)
        return look

    def _referee_on(self, look: Look, match: Match) -> None:
        if not self.following:
            self._first_areas = self.eyes.surveyor.areas
            self.following = Following(self.eyes, match, self._first_areas)
        if not self._has_plane:
            self._tell(Look(look.t, poor=look.poor))  # the table is bare until a piece shows its plane
            if not self.eyes.plane:
                return
            self._has_plane = True
            if self.eyes.surveyor.areas != self._first_areas:
                self.following.lay_out(self.eyes.surveyor.areas, finished=False)
            look = replace(look, sightings=(*self._lying_beside(look), *look.sightings))
        self._tell(
            self._rows.added_to(look, self.eyes.frame, self.eyes.plane, self.following.referee.counting.to_measure)
        )
        self.pupil.follow(look, self.eyes, match)
        if self.debug_folder and any(seen.again or seen.value is None for seen in look.sightings):
            save_picture(self.debug_folder / f"{look.t:08.2f}.jpg", explained(self.eyes, self.following.referee))

    def _tell(self, look: Look) -> None:
        assert self.following
        self.on_look(look, self._first_areas)
        if self._recorder:
            self._recorder.add_look(look, self._first_areas)
        self.following.follow(look)

    def _lying_beside(self, look: Look) -> tuple[Sighting, ...]:
        """What was seen before there was a referee to tell."""
        plane = self.eyes.plane
        assert plane
        news = {seen.at for seen in look.sightings}
        readings = [piece.reading for piece in self.eyes.pieces if plane.place(piece.reading.middle) not in news]
        return tuple(Sighting(plane.place(r.middle), r.value, r.confidence, plane.angle(r.corners)) for r in readings)
