"""Gives each move that is written down a small picture of its pile, and of the stock that its card came from."""

import math
from collections.abc import Sequence

from companion.games.core import Piece, Rules
from companion.history import Match, Step
from companion.vision import views
from companion.watching.album import Album, Shot

SETTLE_SECONDS = 3.0  # most revisions come sooner, and one write then serves several moves
SAME_TOUCH_SECONDS = 1.5  # between a move and the touch that laid its piece
NEXT_PIECE_SECONDS = 4.0  # and more for each further piece of a set
PIECE_SIDE, WIDEST = 96, 240  # pixels: along one piece, and along a set
QUALITY = 60


class MovePictures:
    def __init__(self, match: Match, album: Album) -> None:
        self._match, self._album = match, album
        self._done = {step.id for step in match.steps}  # those from before this camera have other times
        self._stored = -math.inf

    def follow(self, t: float) -> None:
        if t - self._stored >= SETTLE_SECONDS:
            self._stored = t
            self.store(t - SETTLE_SECONDS)

    def store(self, until: float = math.inf) -> None:
        with self._match.reading() as ledger:
            rounds, rules = ledger.rounds[-2:], ledger.game.rules
            began = self._album.shots[0].t - SAME_TOUCH_SECONDS if self._album.shots else math.inf
            steps = [step for round_ in rounds for step in round_.steps if step.move and step.id not in self._done]
            due = [step for step in steps if step.t is not None and began <= step.t <= until]
        self._done.update(step.id for step in due)
        found = {step.id: pictures for step in due if (pictures := _pictures(step, rules, self._album.shots))}
        if found:
            self._match.refereeing.picture_moves(found)


def _pictures(step: Step, rules: Rules, shots: Sequence[Shot]) -> dict[str, bytes]:
    t, pieces = step.t or 0.0, rules.shown_in(step.move)[0]
    chosen = {"pile": _laid(pieces, t, shots)}
    if rules.pieces_in(step.move)[1]:  # it counts towards going out, so it left a stock if the game has them
        tops = [shot for shot in shots if shot.stock_of == step.move["seat"] and shot.t < t]
        chosen["stock"] = [shot for shot in tops[-2:] if shot.cutting.reading.value in pieces][:1]
    return {
        role: views.jpeg(views.alone([shot.cutting for shot in found], min(WIDEST, PIECE_SIDE * len(found))), QUALITY)
        for role, found in chosen.items()
        if found
    }


def _laid(pieces: Sequence[Piece], t: float, shots: Sequence[Shot]) -> list[Shot]:
    """A card that was covered before it could be seen gets its pile as the hand left it."""
    seconds = SAME_TOUCH_SECONDS + NEXT_PIECE_SECONDS * (len(pieces) - 1)
    near = sorted((s for s in shots if s.stock_of is None and abs(s.t - t) < seconds), key=lambda s: abs(s.t - t))
    found: list[Shot] = []
    for piece in pieces:
        fresh = (s for s in near if all(s.cutting.reading.overlap(old.cutting.reading) < 0.5 for old in found))
        found += [shot for shot in fresh if shot.cutting.reading.value == piece][:1]
    return found or [shot for shot in near[: len(pieces)] if abs(shot.t - t) < SAME_TOUCH_SECONDS / 3][:1]
