"""A CSV or .xlsx file: its old scores, and its sheets as a preview shows them."""

from collections.abc import Iterator
from datetime import datetime

from companion.games.core import Json
from companion.history.exchange import own_csv
from companion.history.exchange.old_scores.marks import Choices, Marks
from companion.history.exchange.old_scores.scores import OldScores
from companion.history.exchange.old_scores.sources import OUR_CSV, SHEET
from companion.history.exchange.sheets.cells import Cell
from companion.history.exchange.sheets.grids import Grid, letters, read_csv
from companion.history.exchange.sheets.reading import read_sheets
from companion.history.exchange.sheets.workbook import ZIP_HEADER, read_workbook

CONTROLS = {*range(1, 9), *range(14, 26)}
SETTINGS = ("sheet", "players", "lines", "numbers", "wins")
MOST_SHOWN = 20_000  # cells; a phone draws that many in a moment
FIRST_ROWS, LAST_ROWS, ASKED_ROWS = 400, 50, 50  # of a longer sheet
LONGEST_SHOWN = 60  # characters


def may_be_a_sheet(head: bytes) -> bool:
    """By a file's first bytes: a film or a picture has control characters, where UTF-16 has only zeros."""
    return head.startswith(ZIP_HEADER) or head[:2] in (b"\xff\xfe", b"\xfe\xff") or not set(head[:512]) & CONTROLS


class Spreadsheet:
    def __init__(self, data: bytes, choices: Choices) -> None:
        self._grids = read_workbook(data) if data.startswith(ZIP_HEADER) else [read_csv(data)]
        self._marks = marks = Marks(choices.answers)
        filled = [grid for grid in self._grids if grid.rows and not grid.hidden]
        if filled and (records := own_csv.records_in(filled[0])):
            self.scores, self._grids = OldScores(own_csv.read_own_csv(records, choices, marks), OUR_CSV, marks), []
        else:
            self.scores = OldScores(read_sheets(self._grids, choices, marks), SHEET, marks)

    def shown(self) -> Iterator[Json]:
        """Our own CSV leaves nothing to understand, and is not shown."""
        room = MOST_SHOWN // max(1, sum(bool(grid.rows) for grid in self._grids))
        for number, grid in enumerate(self._grids, 1):
            if grid.rows:
                yield self._sheet(grid, f"{number}!" if number > 1 else "", room)

    def _sheet(self, grid: Grid, prefix: str, room: int) -> Json:
        def marked(part: str) -> Json:
            mark = self._marks.taken.get(prefix + part)
            return {"part": prefix + part, "label": part} | (mark._asdict() if mark else {"taken": None, "options": []})

        width = len(grid.rows[0].cells)
        asked = [row for row in grid.rows if f"{prefix}{row.number}" in self._marks.questions][:ASKED_ROWS]
        first = min(FIRST_ROWS, max(room // width, 2))
        wanted = {row.number: row for row in (*grid.rows[:first], *asked, *grid.rows[-min(first, LAST_ROWS) :])}
        return {
            "name": grid.name,
            "settings": [marked(part) for part in SETTINGS if prefix + part in self._marks.taken],
            "columns": [marked(letters(column)) for column in range(width)],
            "rows": [marked(str(n)) | {"cells": list(map(_text, wanted[n].cells))} for n in sorted(wanted)],
            "not_shown": len(grid.rows) - len(wanted),
        }


def _text(cell: Cell) -> str:
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return "" if cell is None else (f"{cell:g}" if isinstance(cell, float) else str(cell))[:LONGEST_SHOWN]
