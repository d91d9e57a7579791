"""Takes looks to the referee, and keeps what calls and reports need: which pieces are in play, and how they looked."""

import logging
from dataclasses import replace

from companion.bundles.reports import report
from companion.history import Match
from companion.referee.interpreter import Label
from companion.referee.referee import Referee
from companion.tracking.looks import Areas, Look, Point
from companion.vision.eyes import Eyes
from companion.vision.views import Cutting
from companion.watching.album import Album
from companion.watching.debug_view import likeliest
from companion.watching.move_pictures import MovePictures
from companion.watching.privacy import InPlay, Pile, piles_among

log = logging.getLogger(__name__)


class Following:
    def __init__(self, eyes: Eyes, match: Match, areas: Areas | None) -> None:
        self._eyes, self._match, self._t = eyes, match, 0.0
        self._in_play, self._album = InPlay(), Album()
        self._move_pictures = MovePictures(match, self._album)
        self._named: list[Label] = []
        self._rivals: list[str] = []
        self.referee = Referee(match, areas, self._pictures)

    def follow(self, look: Look) -> None:
        self._t = look.t
        self._in_play.add(look)
        self.referee.follow(look)
        if log.isEnabledFor(logging.DEBUG) and self._rivals != (rivals := list(likeliest(self.referee))):
            self._rivals = rivals
            log.debug("%.1f s:\n  %s", look.t, "\n  ".join(rivals))
        self._note_piles(bool(look.sightings))
        self._move_pictures.follow(look.t)

    def lay_out(self, areas: Areas | None, finished: bool) -> None:
        self.referee.lay_out(areas, finished)
        self._note_piles(True)
        self._move_pictures.store()

    def finish(self) -> None:
        self.referee.finish()
        self._note_piles(True)
        self._move_pictures.store()

    def piles(self) -> list[Pile]:
        return piles_among(self._pieces(), self.referee.interpreter.labels())

    def sees_only_piles(self) -> bool:
        """Whether every face in sight is in play."""
        shown = [pile.cutting for pile in self.piles()]
        faces = (cutting for _, cutting in self._pieces() if cutting.reading.value != "back")
        return all(any(cutting is other for other in shown) for cutting in faces)

    def report(self) -> bytes:
        tape = self.referee.round_tape
        cleared, began = list(self._in_play.cleared(tape.looks)), tape.looks[0].t
        cuttings = [shot.cutting for shot in self._album.shots if shot.cutting.t >= began]
        return report(self._match, replace(tape, looks=cleared), self.referee.seating.given, cuttings)

    def _note_piles(self, changed: bool) -> None:
        named = self.referee.interpreter.labels()
        if changed or named != self._named:
            self._named, news = named, self._in_play.name([label.at for label in named])
            self._album.add(self._t, piles_among(self._pieces(), named), news)

    def _pieces(self) -> list[tuple[complex, Cutting]]:
        plane, pieces = self._eyes.plane, self._eyes.pieces
        if not (plane and pieces):
            return []
        places = plane.places([piece.reading.middle for piece in pieces]).tolist()
        return [(complex(*at), piece.cutting) for at, piece in zip(places, pieces, strict=True)]

    def _pictures(self, places: tuple[Point, ...]) -> dict[str, bytes]:
        """To call a foul or to ask at a place is to name it."""
        if not (places and (plane := self._eyes.plane)):
            return {}
        named = [Label(complex(*place), "") for place in places]
        now = piles_among(self._pieces(), [*self.referee.interpreter.labels(), *named])
        self._album.add(self._t, now, self._in_play.name([label.at for label in named]))
        pixels = plane.pixels(places)
        width = plane.piece_width(pixels.mean(0).tolist())
        return self._album.before_and_after(self._t, [pile.cutting for pile in now], pixels, width)
