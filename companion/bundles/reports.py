"""A bundle of the round so far that is small enough for a bug report, with nobody in it."""

import io
import zipfile
from collections.abc import Sequence

from companion.bundles.contents import LOG, SIGHTINGS, encoded, log_of
from companion.history import Match
from companion.tracking.looks import Areas
from companion.tracking.looks_file import write_look
from companion.tracking.tape import RoundTape
from companion.vision import views

CUTTING_WIDTH = 120  # pixels
MOST_CUTTINGS = 300


def report(match: Match, tape: RoundTape, areas: Areas | None, cuttings: Sequence[views.Cutting]) -> bytes:
    """Any joined phone may download it, so it must be given only what `watching.privacy` has cleared."""
    packed, sightings = io.BytesIO(), io.StringIO()
    for look in tape.looks:
        write_look(sightings, look, areas)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(LOG, encoded(log_of(match, tape.round, tape.since, None, tape.pauses)))
        archive.writestr(SIGHTINGS, sightings.getvalue())
        for number, cutting in enumerate(cuttings[-MOST_CUTTINGS:]):
            name = f"cuttings/{cutting.t:08.2f}-{number}-{cutting.reading.value}.jpg"
            archive.writestr(name, views.jpeg(views.alone([cutting], CUTTING_WIDTH), 70))
    return packed.getvalue()
