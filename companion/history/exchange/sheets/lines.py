"""A table's lines: everyone's points in one round or one match, with what is written beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from companion.history.exchange.old_scores.game_names import called
from companion.history.exchange.old_scores.marks import OUT
from companion.history.exchange.sheets.cells import Cell, Formula, heading, is_blank, number_in, numbered
from companion.history.exchange.sheets.dates import as_day, day_in, month_in, time_in, year_in
from companion.history.exchange.sheets.sheet import Sheet
from companion.history.exchange.sheets.tables import LINE_ROLES, Field, Table
from companion.history.storage.players import name_key

LABEL_WORDS = ("total", "subtotal", "figure", "carried", "won", "left")


@dataclass(eq=False)
class Line:
    parts: Sequence[str]
    cells: list[Cell]  # by player
    points: tuple[float, ...]  # with 0 for an empty cell
    gap: bool
    answer: str | None  # what people said it is
    day: str | datetime | None = None  # this and the next two hold for the lines below, until there is another
    match: object = None
    game: str | None = None
    headed: bool = False  # it has a day or a match's label of its own
    clock: time | None = None
    round: int | None = None
    number: int | None = None  # of a round or a match: the sheet does not say
    label: str = ""  # any other words where those stand
    winner: Cell = None
    role: str = ""
    doubt: str = ""

    @property
    def is_numbered(self) -> bool:
        return self.round is not None or self.number is not None

    @property
    def is_bare(self) -> bool:
        return not (self.headed or self.is_numbered)


def read_lines(table: Table, players: Sequence[Field], sheet: Sheet) -> Iterator[Line]:
    """Those that have any points."""
    year = year_in([sheet.grid.name]) or year_in(table.title)
    above = Line((), [], (), False, None, day=next(filter(None, map(day_in, [*table.title, sheet.grid.name])), None))
    first_player = table.fields.index(players[0])
    parts: dict[str, Cell] = {}  # a day may be written in three columns
    for n, place in enumerate(table.places):
        cells = [player.cells[n] for player in players]
        answer = next(filter(None, (sheet.answer(part, LINE_ROLES) for part in place.parts)), None)
        points = tuple(number_in(cell) or 0 for cell in cells)
        line = Line(place.parts, cells, points, place.gap, answer, above.day, above.match, above.game)
        for remark in place.remarks:
            _read_remark(line, remark)
            year = year_in([remark]) or year
        beside = [
            (f.role, f.cells[n], at < first_player) for at, f in enumerate(table.fields) if not is_blank(f.cells[n])
        ]
        parts |= {role: cell for role, cell, _ in beside if role in ("day", "month", "year")}
        year = year_in([parts.get("year")]) or year
        for role, cell, before in beside:
            if role == "day" and year:
                cell = f"{str(cell).removesuffix('.0')}.{month_in(parts.get('month'))}.{year}"
            _read_label(line, "date" if role == "day" else role, cell, year, before=before)
        if all(isinstance(cell, Formula) and cell.sums_up for cell in cells if cell is not None) and any(cells):
            line.label = "Total"
        if not all(map(is_blank, cells)):
            yield line
        for part in place.parts if all(map(is_blank, cells)) else ():
            sheet.take(part, OUT, LINE_ROLES)
        above = line


def _read_remark(line: Line, remark: Cell) -> None:
    """A row with no points may head the lines below it."""
    if day := day_in(remark):
        line.day, line.headed = day, True
    if (found := numbered(remark)) and found[0] == "match":
        line.match, line.headed = found[1], True
    if called(str(remark)):
        line.game = str(remark)


def _read_label(line: Line, role: str, cell: Cell, year: int | None, *, before: bool) -> None:
    is_word = heading(cell) in LABEL_WORDS
    if role == "winner":
        line.winner = cell
    elif role == "time":
        line.clock = time_in(cell)
    elif role not in ("date", "round", "match", "number", "game") or is_word:
        line.label = str(cell) if is_word and role != "player" and (before or role != OUT) else line.label
    elif day := as_day(cell, year) if role == "date" else day_in(cell):
        line.day, line.headed = day, True
    elif (found := numbered(cell)) and (role != "date" or found[0] != "number"):
        kind = found[0] if found[0] != "number" else role
        if kind in ("match", "game"):
            line.match, line.headed = found[1], True
        else:
            line.round, line.number = (found[1], line.number) if kind == "round" else (line.round, found[1])
    elif role == "game":
        line.game = str(cell)
    elif role == "match":
        line.match, line.headed = name_key(str(cell)), True
    else:
        line.label = str(cell)
