"""Finds the table in a grid, whichever way it runs, and gives its scores line by line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from companion.errors import BadInput
from companion.history.exchange.old_scores.cells import Cell, day_in, heading, points_in
from companion.history.exchange.old_scores.grids import Grid, Row
from companion.history.exchange.old_scores.matches import Result
from companion.history.storage.players import name_key
from companion.language import phrase

ROUND_LABEL = re.compile(r"(?:r|rnd|round|runde|ronde)?[ .#]*(\d+)(?:\.0)?[.:]?(?: (?:runde|ronde))?", re.IGNORECASE)
MATCH_LABEL = re.compile(r"(?:game|match|spiel|partie|spel|partij|potje)[ .#]*(\d+)", re.IGNORECASE)
YES = ("1", "1.0", "true", "yes", "y", "x", "ja", "j", "wahr", "waar")


class Line(NamedTuple):
    """Everyone's points in one round or one match, with what is written beside them."""

    row: int
    scores: dict[str, Result | None]
    about: dict[str, Cell]  # under "date", "match", "round", "game" and "won"
    is_total: bool = False


class Table(NamedTuple):
    title: list[Cell]  # whatever stands above it
    lines: list[Line]
    unread: list[Cell]  # the headings of columns that hold neither points nor anything else that we know


def find_table(grid: Grid) -> Table | None:
    """The header is the first row under which there are scores."""
    for place, (row, below) in enumerate(zip(grid.rows, grid.rows[1:], strict=False)):
        filled: list[Cell] = [cell for cell in row.cells if cell is not None]
        if len(filled) > 1 and _holds_scores(below) and not _is_title(filled):
            header = grid.rows[place - 1] if place and _is_second_header(filled, grid.rows[place - 1]) else row
            title = [cell for above in grid.rows[:place] if above is not header for cell in above.cells if cell]
            lines = list(_lines(header, grid.rows[place + 1 :]))
            names = {name for line in lines for name in line.scores}
            unread: list[Cell] = [
                cell
                for n, cell in enumerate(header.cells)
                if cell and not (heading(cell) or _label(cell) or cell in names)
                if any(re.search(r"\d", str(scored.cells[n])) for scored in grid.rows[place + 1 :])
            ]
            return Table([*title, grid.name], lines, unread)
    return None


def _is_second_header(cells: list[Cell], above: Row) -> bool:
    """Such as "points" under each name."""
    return len(set(cells)) < len(cells) <= sum(cell is not None for cell in above.cells)


def differ(one: Cell, other: Cell) -> bool:
    """As labels, so not by letter case or punctuation."""
    return re.findall(r"\d+|[^\W\d]", name_key(str(one))) != re.findall(r"\d+|[^\W\d]", name_key(str(other)))


def _holds_scores(row: Row) -> bool:
    return any(map(_is_number, row.cells)) and not any(heading(cell) == "player" for cell in row.cells)


def _is_title(cells: list[Cell]) -> bool:
    """Such as "Date: | 26.01.2023"."""
    return len(cells) == 2 and heading(cells[0]) in ("date", "game")


def _is_number(cell: Cell) -> bool:
    with suppress(ValueError):
        return points_in(cell) is not None
    return False


def _lines(header: Row, rows: list[Row]) -> Iterator[Line]:
    kinds = [None if _label(cell) else heading(cell) for cell in header.cells]
    rows = [row for row in rows if row.cells != header.cells]  # a header may be repeated on each page
    if any(map(_label, header.cells)):
        return _across(header, kinds, rows)
    if "player" in kinds and {"points", "total"} & set(kinds):
        return _listed(kinds, rows)
    return _down(header, kinds, rows)


def _label(cell: Cell) -> dict[str, Cell]:
    """What a cell says of a line, if it names a round, a match or a day."""
    if day_in(cell):
        return {"date": cell}
    if found := MATCH_LABEL.fullmatch(str(cell)):
        return {"match": found[1]}
    return {"round": found[1]} if (found := ROUND_LABEL.fullmatch(str(cell))) else {}


def _about(kinds: list[str | None], row: Row) -> dict[str, Cell]:
    about: dict[str, Cell] = {
        kind: cell for kind, cell in zip(kinds, row.cells, strict=True) if kind and cell is not None
    }
    if _is_number(about.get("round")):  # it may be spelt in as many ways as points are
        about["round"] = points_in(about["round"])
    return about


def _result(cell: Cell, row: Row, name: str) -> Result | None:
    try:
        return None if (points := points_in(cell)) is None else Result(points)
    except ValueError:
        raise BadInput(
            phrase(
                "Row {row}: “{cell}” under {name} is no whole number of points.", row=row.number, cell=cell, name=name
            )
        ) from None


def _down(header: Row, kinds: list[str | None], rows: list[Row]) -> Iterator[Line]:
    """A column for each player."""
    players = {n: str(cell) for n, cell in enumerate(header.cells) if cell is not None and not kinds[n]}
    players = {n: name for n, name in players.items() if any(_is_number(row.cells[n]) for row in rows)}
    if len(set(map(name_key, players.values()))) < len(players):
        raise BadInput(phrase("Row {row} has one name twice.", row=header.number))
    unnamed = [n for n, cell in enumerate(header.cells) if cell is None and n < min(players, default=0)]
    for row in rows:
        if not any(_is_number(row.cells[n]) for n in players) and sum(cell is not None for cell in row.cells) == 1:
            remark = next(cell for cell in row.cells if cell is not None)
            yield Line(row.number, {}, _label(remark))  # a heading for the rows below it, or a remark
            continue
        about = _about(kinds, row)
        for n in unnamed:
            about = _label(row.cells[n]) | about
        is_total = any(heading(cell) == "total" for n, cell in enumerate(row.cells) if n not in players)
        yield Line(row.number, {name: _result(row.cells[n], row, name) for n, name in players.items()}, about, is_total)


def _across(header: Row, kinds: list[str | None], rows: list[Row]) -> Iterator[Line]:
    """A row for each player, and a column for each round, match or day."""
    labels = {n: _label(cell) for n, cell in enumerate(header.cells) if _label(cell) or kinds[n] == "total"}
    unheaded = (n for n in range(len(kinds)) if n not in labels and not kinds[n])
    if (names := kinds.index("player") if "player" in kinds else next(unheaded, None)) is None:
        return
    for block in _blocks(kinds, [row for row in rows if not heading(row.cells[names]) and _holds_scores(row)], names):
        for n, label in labels.items():
            scores = {str(row.cells[names]): _result(row.cells[n], row, str(header.cells[n])) for row in block}
            about = {kind: cell for kind, cell in _about(kinds, block[0]).items() if kind != "won"}
            yield Line(block[0].number, scores, about | label, not label)


def _listed(kinds: list[str | None], rows: list[Row]) -> Iterator[Line]:
    """A row for each player in each round, as our own CSV has it."""
    names, points = kinds.index("player"), kinds.index("points" if "points" in kinds else "total")
    scored = [row for row in rows if sum(cell is not None for cell in row.cells) > 1]
    scored = [row for row in scored if not any(heading(cell) == "total" for cell in row.cells)]
    for block in _blocks(kinds, scored, names):
        scores: dict[str, Result | None] = {}
        for row in block:
            about, result = _about(kinds, row), _result(row.cells[points], row, str(row.cells[names]))
            won = str(about.get("won")).casefold() in YES if "won" in kinds else None
            left = _result(about.get("left"), row, str(row.cells[names]))
            scores[str(row.cells[names])] = Result(result.points if result else 0, won, left.points if left else 0)
        yield Line(block[0].number, scores, {kind: c for kind, c in _about(kinds, block[0]).items() if kind != "won"})


def _blocks(kinds: list[str | None], rows: list[Row], names: int) -> Iterator[list[Row]]:
    """Runs of rows that belong together: a new one starts with another day, match or round, or with a name again."""
    block: list[Row] = []
    for row in rows:
        if row.cells[names] is None:
            raise BadInput(phrase("Row {row} has points, but no name.", row=row.number))
        before, now = _about(kinds, block[0] if block else row), _about(kinds, row)
        labels = {"date", "match", "round", "game"} & before.keys() & now.keys()
        moved_on = any(differ(before[kind], now[kind]) for kind in labels)
        if "round" in now and not ROUND_LABEL.fullmatch(name_key(str(now["round"]))):
            raise BadInput(phrase("Row {row}: “{cell}” is no round's number.", row=row.number, cell=now["round"]))
        if moved_on or name_key(str(row.cells[names])) in (name_key(str(other.cells[names])) for other in block):
            yield block
            block = []
        block.append(row)
    yield from [block] if block else []
