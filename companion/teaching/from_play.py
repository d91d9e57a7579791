"""Learns during the evening: pairs the pieces that were read with what the players, or the rules, say they were."""

import math
import threading
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple

from companion.errors import BadInput
from companion.games.core import Json, Piece
from companion.history import Match
from companion.history.log.events import TABLE
from companion.history.log.rounds import Round, Step
from companion.images import Picture
from companion.teaching.learnt import Learnt
from companion.tracking.looks import Look, Value
from companion.vision.eyes import Eyes
from companion.vision.reading.crops import straighten
from companion.vision.reading.memory import Example, Remembering

KEPT_READINGS = 600  # those of a long round
SAME_MOVE_SECONDS = 0.6  # between a step and the touch that laid its piece
CALLED_SECONDS = 4.0  # and between that touch and the call of its foul
REVIEW_SECONDS = 30.0
SETTLED_MOVES = 4  # a move that this many have followed is no longer revised


class Laid(NamedTuple):
    t: float  # when the hand left it
    crop: Picture
    read: Value


class Certain(NamedTuple):
    """A piece that landed between these times."""

    start: float
    end: float
    read: Piece  # what the referee took it for; None if it did not trust the reading
    value: Value


class Pupil:
    """Keeps the pieces that one camera has read lately."""

    def __init__(self, reader: Remembering, learnt: Learnt) -> None:
        self.laid: deque[Laid] = deque(maxlen=KEPT_READINGS)
        self._reader, self._learnt, self._name = reader, learnt, object()
        self._review: threading.Thread | None = None
        self._reviewed = 0.0, 0  # when, and after how many of the players' acts

    def follow(self, look: Look, eyes: Eyes, match: Match) -> None:
        for piece in (piece for piece in eyes.pieces if piece.cutting.t == look.t):
            assert eyes.plane
            at, crop = eyes.plane.place(piece.reading.middle), straighten(eyes.frame, piece.reading.corners)
            for t in (seen.touched_at for seen in look.sightings if seen.at == at and seen.moved and seen.touched_at):
                self.laid.append(
                    Laid(t, crop[:, ::-1].copy() if eyes.surveyor.mirror.mirrored else crop, piece.reading.value)
                )
        if look.t - self._reviewed[0] > REVIEW_SECONDS or match.acts_by_people != self._reviewed[1]:
            self.review_soon(match, look.t)

    def review_soon(self, match: Match, t: float = 0.0) -> None:
        """In a thread, so that no verdict waits for it."""
        if not (self._review and self._review.is_alive()):
            self._reviewed = t, match.acts_by_people
            self._review = threading.Thread(target=self.review, args=[match], name="pupil")
            self._review.start()

    def finish(self, match: Match | None) -> None:
        """Takes up what was corrected since the last look."""
        if self._review:
            self._review.join()
        with suppress(BadInput):  # a damaged database must not keep the camera on
            if match and match.acts_by_people != self._reviewed[1]:
                self._reviewed = self._reviewed[0], match.acts_by_people
                self.review(match)

    def review(self, match: Match) -> None:
        examples: dict[Hashable, Example | None] = {}
        pieces = self.laid.copy()
        with match.reading() as ledger:
            rounds = ledger.rounds[-2:]
            known = [one for round_ in rounds for one in (*_settled(round_), *_corrected(round_))]
            since = min((step.t for step in rounds[0].written.values() if step.t), default=math.inf)
        for laid in (laid for laid in pieces if laid.t > since - SAME_MOVE_SECONDS):
            examples[self._name, laid.t, laid.read] = None
        for start, end, read, value in known:
            near = [laid for laid in pieces if start < laid.t < end]
            timed = [laid for laid in near if abs(laid.t - (start + end) / 2) < 0.01]  # it gave the step its time
            near = timed if len(timed) == 1 else [laid for laid in near if read in (None, laid.read)]
            if len(near) == 1:
                examples[self._name, near[0].t, near[0].read] = Example(near[0].crop, near[0].read, value)
        self._learnt.learn(examples, self._reader.deck)


def _settled(round_: Round) -> Iterator[Certain]:
    """Pieces that had to fit, and did, and were played on."""
    moves = [step for step in round_.steps if step.move]
    for place, step in enumerate(moves[:-SETTLED_MOVES]):
        pieces, had_to_fit = round_.rules.shown_in(step.move)
        on_top = step.t != moves[place + 1].t
        if step.t and had_to_fit and on_top and not any(one.standing for one in moves[place : place + SETTLED_MOVES]):
            yield from (Certain(step.t - SAME_MOVE_SECONDS, step.t + SAME_MOVE_SECONDS, p, p) for p in pieces if p)


def _corrected(round_: Round) -> Iterator[Certain]:
    """Pieces that the players changed in a move, or entered in place of a foul that they dismissed."""
    cameras = {step.t: step.move for step in round_.written.values() if step.move and step.author != TABLE}
    entered = [step for step in round_.steps if step.move and step.author == TABLE]
    for step in entered:
        if step.t and step.t in cameras:
            yield from _changed(round_, cameras[step.t], step, step.t - SAME_MOVE_SECONDS, step.t + SAME_MOVE_SECONDS)
    for call in round_.fouls.values():
        if call.status == "dismissed" and call.closed and (t := call.event.t):
            for step in (step for step in entered if step.id == call.closed.id + 1):
                yield from _changed(round_, call.event.data["move"], step, t - CALLED_SECONDS, t)


def _changed(round_: Round, read: Json, step: Step, start: float, end: float) -> Iterator[Certain]:
    old, new = (Counter(round_.rules.shown_in(move)[0]) for move in (read, step.move))
    gone, come = list((old - new).elements()), list((new - old).elements())
    if len(gone) == len(come) == 1 and come[0] and read["seat"] == step.move["seat"]:
        yield Certain(start, end, gone[0], come[0])
