"""Finds the tables on a sheet, and turns each so that it has a field for each player and a line for each score."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, pairwise

from companion.history.exchange.old_scores.marks import OUT
from companion.history.exchange.sheets.cells import Cell, heading, is_blank, is_number, numbered
from companion.history.exchange.sheets.dates import day_in
from companion.history.exchange.sheets.grids import Row, letters
from companion.history.exchange.sheets.sheet import Sheet
from companion.history.storage.players import name_key
from companion.language import phrase

HEADER, NOTE = "header", "note"
TEXT_ROLES = (HEADER, NOTE, OUT)
LINE_ROLES = ("first", "round", "match", "total", "subtotal", "carried", OUT)
SAMPLE = 200  # lines that tell what a field is; more would only take time


@dataclass(eq=False)
class Field:
    """A column of a table that runs down, or a row of one that runs across."""

    part: str
    label: Cell
    cells: list[Cell]
    above: Cell = None  # in a header of two rows
    role: str = ""
    name: str = ""
    doubt: str = ""

    @cached_property
    def sample(self) -> list[Cell]:
        return list(islice((cell for cell in self.cells if not is_blank(cell)), SAMPLE))


@dataclass
class Place:
    """Where a line stands."""

    parts: list[str]
    gap: bool = False  # after an empty row, or after the header once more
    remarks: list[Cell] = field(default_factory=list)  # from the rows without points just above it


@dataclass
class Table:
    title: list[Cell]
    fields: list[Field]
    places: list[Place]
    listed: bool = False  # so whoever is not named in a match did not play


def is_text(cell: Cell) -> bool:
    return isinstance(cell, str) and not (is_blank(cell) or is_number(cell) or is_label(cell))


def is_label(cell: Cell) -> bool:
    """Whether it names a day, a match or a round."""
    return bool(day_in(cell) or (isinstance(cell, str) and not is_number(cell) and numbered(cell)))


def find_tables(sheet: Sheet) -> list[Table]:
    """Each runs down, as it is written. A header with other names begins another."""
    rows, tables = sheet.grid.rows, list[_Written]()
    title: list[Cell] = []
    remarks: list[Cell] = []
    headers = _headers(sheet)
    uppers = {place - 1 for place in headers if place and _has_upper_row(sheet, place)}
    for place, row in enumerate(rows):
        part, filled = str(row.number), [cell for cell in row.cells if cell is not None]
        if place in uppers:
            sheet.take(part, HEADER, TEXT_ROLES)
        elif place in headers:
            above: list[Cell] = rows[place - 1].cells if place - 1 in uppers else [None] * len(row.cells)
            again = bool(tables) and _keys(row.cells) == _keys(tables[-1].header)
            strange = bool(tables) and not set(_keys(row.cells)) & set(_keys(tables[-1].header)) - {None}
            doubt = phrase("Are these the names of other players?") if strange and not _is_plain(row) else ""
            sheet.take(part, HEADER, TEXT_ROLES, doubt)
            if not again or _runs_across(row):
                tables.append(_Written(row.cells, above, [*title]))
            remarks += filter(is_label, row.cells) if not _runs_across(row) else ()
        elif sheet.answer(part, (OUT,)):
            sheet.take(part, OUT, LINE_ROLES if tables and any(map(is_number, filled)) else TEXT_ROLES)
            remarks += filter(is_label, filled) if tables else ()  # its day still holds for the rows below
        elif tables and _is_line(filled):
            gap = row.number > rows[place - 1].number + 1 or place - 1 in headers
            tables[-1].rows.append(row)
            tables[-1].places.append(Place([part], gap, remarks))
            remarks = []
        else:
            sheet.take(part, NOTE, TEXT_ROLES)
            (remarks if tables else title).extend(filled)
    return [_without_summary(table, sheet) for written in tables if written.rows for table in written.side_by_side()]


def _without_summary(table: Table, sheet: Sheet) -> Table:
    """A box beside the scores may give the same players' totals or wins, a row or a column for each."""
    labels = _keys([one.label for one in table.fields])
    for place, one in enumerate(table.fields):
        before, box = zip(labels, table.fields[:place], strict=False), table.fields[place:]
        names = {key for key, left in before if key and not heading(key) and any(map(is_number, left.sample))}
        if len(names) < 2 or len(box) < 2 or heading(one.label) == "won":
            continue
        in_rows = heading(one.label) in ("player", None) and len(set(said := _keys(one.sample))) == len(said)
        in_rows = in_rows and set(said) == names and all(not f.label or heading(f.label) for f in box)
        in_columns = not one.label and bool(one.sample) and all(map(heading, one.sample))
        if in_rows or (in_columns and set(labels[place + 1 :]) == names):
            for part in box:
                sheet.take(part.part, OUT, (OUT,))
            return replace(table, fields=table.fields[:place])
    return table


def _is_line(filled: Sequence[Cell]) -> bool:
    """One whose points are all mistyped is a line too, to be asked about."""
    digits = [cell for cell in filled if not is_label(cell) and any(map(str.isdigit, str(cell)))]
    return any(map(is_number, filled)) or (len(filled) > 1 and bool(digits or any(map(is_label, filled[:1]))))


def _keys(cells: Sequence[Cell]) -> list[str | None]:
    return [name_key(cell) if isinstance(cell, str) and is_text(cell) else None for cell in cells]


def _is_plain(row: Row) -> bool:
    """No line of scores begins with a heading or an empty cell and then has only words."""
    return any(map(heading, row.cells)) or not any(map(is_label, row.cells))


def _headers(sheet: Sheet) -> set[int]:
    """The places of the rows that have words, or the numbers of rounds, where the next scores have numbers."""
    rows, found = sheet.grid.rows, set[int]()
    below: Row | None = None
    for place in reversed(range(len(rows))):
        row, answer = rows[place], sheet.answer(str(rows[place].number), TEXT_ROLES)
        if answer == HEADER or (not answer and below and _heads(row, below)):
            found.add(place)
            below = None
        elif not answer and any(map(is_number, row.cells)):
            below = row
    return found


def _heads(row: Row, below: Row) -> bool:
    over = [cell for cell, under in zip(row.cells, below.cells, strict=True) if is_number(under) and not is_blank(cell)]
    filled = [cell for cell in row.cells if cell is not None]
    if not over or len(filled) < 2:
        return False
    if _runs_across(row):
        named = any(is_text(cell) and not is_number(top) for cell, top in zip(below.cells, row.cells, strict=True))
        return named and not (heading(filled[0]) == "date" and len(filled) == 2)
    words = sum(map(is_text, filled))
    return words > 1 and not any(map(is_number, filled)) and any(map(is_text, over))


def _runs_across(row: Row) -> bool:
    """Whether it is a header of days, matches or rounds, and has no player's name."""
    numbers = [found[1] for cell in row.cells if is_number(cell) and (found := numbered(cell))]
    words = [cell for cell in row.cells if is_text(cell)]
    if numbers:
        counts = numbers == list(range(1, len(numbers) + 1)) and len(numbers) > 1
        return (
            counts
            and all(heading(word) not in (None, "figure", "won") for word in words)
            and not any(map(is_label, row.cells))
        )
    labels = sum(map(is_label, row.cells))
    return labels > 0 and sum(not heading(word) for word in words) <= (labels > 1)


def _has_upper_row(sheet: Sheet, place: int) -> bool:
    """Such as the names above "Points" and "Left", or "Round" and "Total" above the names."""
    upper, lower = sheet.grid.rows[place - 1 : place + 1]
    if sheet.answer(str(upper.number), (NOTE, OUT)) or any(map(is_number, upper.cells)) or _runs_across(lower):
        return False
    words = [key for key in _keys(lower.cells) if key]
    return len(set(words)) < len(words) and sum(cell is not None for cell in upper.cells) > 1


@dataclass
class _Written:
    header: list[Cell]
    above: list[Cell]
    title: list[Cell]
    rows: list[Row] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)

    def side_by_side(self) -> Iterator[Table]:
        """A table that stands beside another has its own column of dates or rounds, or its own day above it."""
        above: Cell = None
        fields = []
        for n, (label, top) in enumerate(zip(self.header, self.above, strict=True)):
            above = top if top is not None else above if label is not None else None  # a merged cell is saved once
            cells = [row.cells[n] for row in self.rows]
            fields.append(Field(letters(n), top, cells) if label is None else Field(letters(n), label, cells, above))
        starts = [n for n, top in enumerate(self.above) if is_label(top)]
        for kind in ("date", "round"):
            if len(starts) < 2 and not any(self.above):
                starts = [n for n, label in enumerate(self.header) if heading(label) == kind]
        if len(starts) < 2 or len(set(filter(None, keys := _keys(self.header)))) == sum(map(bool, keys)):
            starts = [0]
        for start, end in pairwise([0, *starts[1:], len(fields)]):
            own = [top for top in self.above[start:end] if is_label(top)]
            for one in fields[start:end]:
                one.above = None if is_label(one.above) else one.above
            yield Table([*own, *self.title], [f for f in fields[start:end] if f.label or f.sample], self.places)


def runs_across(table: Table) -> bool:
    return _runs_across(Row(0, [one.label for one in table.fields]))
