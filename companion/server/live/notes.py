"""Notes on what is on the table, so that the evening goes on after a restart."""

import contextlib
import time
from pathlib import Path

from companion.errors import BadInput
from companion.server.bookmark import Bookmark
from companion.server.camera import Choice
from companion.server.files import read_object, write_object
from companion.server.live.table import LiveTable
from companion.vision.plane.table_file import TableFile

SAME_EVENING_SECONDS = 4 * 3600  # a restart within this brings back the camera and the open door; tomorrow's does not
NOTE_SECONDS = 300  # between notes that the evening is still going on


class Notes:
    def __init__(self, table: LiveTable, path: Path) -> None:
        self.television_port: int | None = None  # to open again
        self._table, self._path = table, path
        self._taken_at = time.monotonic()
        self._film: Bookmark | None = None  # as last noted

    def carry_on(self) -> None:
        """From before a restart, as far as can be done."""
        table, notes = self._table, read_object(self._path)
        with contextlib.suppress(BadInput, KeyError, TypeError):
            recent = time.time() - notes["at"] < SAME_EVENING_SECONDS
            table.doors_stay_open = notes.get("doors_stay_open") is True
            if recent or table.doors_stay_open:
                self.television_port = notes.get("television")
                if type(notes["door"]) is int:  # phones that have joined look for us on that port
                    table.door_switched_on, table.network.preferred_port = True, notes["door"]
            match = table.store.match(notes["match"]) if notes["match"] else None
            table.match = match if match and (recent or not match.over) and not table.store.find(match.id)[2] else None
            table.film = self._film = Bookmark(*notes["film"]) if notes.get("film") else None
            if recent and notes["camera"]:
                choice = Choice(**notes["camera"])
                table.camera.use(choice, choice.open())
                table.camera.layout = notes["layout"] and TableFile.from_json(notes["layout"])
                table.camera.finding = notes.get("finding", False)
                table.watch(table.match if notes["refereeing"] else None)

    def take_if_due(self) -> None:
        if time.monotonic() - self._taken_at > NOTE_SECONDS or self._film is not self._table.film:
            self.take()

    def take(self) -> None:
        table, self._taken_at, self._film = self._table, time.monotonic(), self._table.film
        match, choice, layout = table.match, table.camera.choice, table.camera.layout
        notes = {
            "at": time.time(),
            "match": match and match.id,
            "door": table.network.port if table.door_switched_on else None,
            "doors_stay_open": table.doors_stay_open,
            "camera": choice._asdict() if choice and choice.kind != "video" else None,
            "television": table.television.port,
            "film": self._film,
            "finding": table.camera.finding,
            "layout": layout and layout.to_json(),
            "refereeing": table.camera.match is not None,
        }
        with contextlib.suppress(OSError):  # on a full disk the database has the more useful message
            write_object(self._path, notes)
