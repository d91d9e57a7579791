"""A bundle of the round so far that is small enough for a bug report, with nobody in it."""

import io
import zipfile
from collections import deque
from collections.abc import Iterable

from companion.bundles.contents import LOG, SIGHTINGS, encoded, log_of
from companion.history import Match
from companion.referee.tape import RoundTape
from companion.tracking.looks import Areas
from companion.tracking.looks_file import write_look
from companion.vision import views

CUTTING_WIDTH = 120  # pixels
MOST_CUTTINGS = 300


class Shown:
    """The latest cuttings of one round's piles. No other piece is kept, since it may be in somebody's hand."""

    def __init__(self) -> None:
        self.cuttings: deque[views.Cutting] = deque(maxlen=MOST_CUTTINGS)
        self._round = 0

    def add(self, round_: int, cuttings: Iterable[views.Cutting]) -> None:
        if round_ != self._round:
            self._round = round_
            self.cuttings.clear()
        self.cuttings.extend([new for new in cuttings if not any(new is old for old in self.cuttings)])


def report(match: Match, tape: RoundTape, areas: Areas | None, cuttings: Iterable[views.Cutting]) -> bytes:
    packed, sightings = io.BytesIO(), io.StringIO()
    for look in tape.looks:
        write_look(sightings, look, areas)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(LOG, encoded(log_of(match, tape.round, tape.since, None, tape.pauses)))
        archive.writestr(SIGHTINGS, sightings.getvalue())
        for number, cutting in enumerate(cuttings):
            name = f"cuttings/{cutting.t:08.2f}-{number}-{cutting.reading.value}.jpg"
            archive.writestr(name, views.jpeg(views.alone(cutting), CUTTING_WIDTH, 70))
    return packed.getvalue()
