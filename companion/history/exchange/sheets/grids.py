"""A sheet as a grid of cells, and a CSV file as such a grid."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple

import chardet

from companion.errors import BadInput
from companion.history.exchange.sheets.cells import Cell, Formula
from companion.language import phrase

LARGEST_SHEET = 20_000_000  # bytes, packed or not
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 100_000, 600, 2_000_000
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "mac-roman"]  # Excel's, in our languages
SEPARATORS = ",;\t|"
FORMULA_STARTS = tuple(f"'{start}" for start in "=+-@＝＋－＠")  # noqa: RUF001


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[Cell]


class Grid(NamedTuple):
    name: str
    rows: list[Row]  # none is empty, and all are of one length
    hidden: bool = False


def letters(column: int) -> str:
    """As the spreadsheet shows them, counted from 0."""
    return (letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]


def too_large() -> BadInput:
    limits = phrase(
        "A spreadsheet may have {rows} rows, {columns} columns and {cells} cells.",
        rows=MOST_ROWS,
        columns=MOST_COLUMNS,
        cells=MOST_CELLS,
    )
    return BadInput(limits)


def read_csv(data: bytes) -> Grid:
    try:
        text = data.decode(str(chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]))
    except (UnicodeError, LookupError):
        raise BadInput(phrase("The file is not text that can be read. Save it as .xlsx, or as CSV in UTF-8.")) from None

    def rows(separator: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> int:
        """csv.Sniffer is misled by a title. The true separator cuts the most rows alike."""
        widths = Counter(len(row) for row in islice(rows(separator), 200) if len(row) > 1)
        return max((width * count**2 for width, count in widths.items()), default=0)

    try:
        return Grid("", as_rows(rows(max(SEPARATORS, key=fit)), MOST_CELLS))
    except csv.Error as error:
        raise BadInput(phrase("The file is not a CSV file that can be read: {cause}.", cause=str(error))) from None


def as_rows(values: Iterable[Iterable[object]], most_cells: int) -> list[Row]:
    filled: list[Row] = []
    width = 0
    for number, row in enumerate(values, 1):
        cells = list(map(as_cell, islice(row, MOST_CELLS)))
        while cells and cells[-1] is None:
            cells.pop()
        filled += [Row(number, cells)] if cells else []
        width = max(width, len(cells))
        if len(filled) > MOST_ROWS or width > MOST_COLUMNS or len(filled) * width > most_cells:
            raise too_large()
    return [Row(number, cells + [None] * (width - len(cells))) for number, cells in filled]


def as_cell(value: object) -> Cell:
    if value is None or (isinstance(value, int | float | datetime | Formula) and not isinstance(value, bool)):
        return value
    text = " ".join(str(value).strip("\ufeff\x1a\0").split())
    return (text[1:] if text.startswith(FORMULA_STARTS) else text) or None  # our export guards them so
