"""A CSV or .xlsx file as grids of cells."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from charset_normalizer import from_bytes

from companion.errors import BadInput
from companion.history.exchange.old_scores.cells import Cell
from companion.language import phrase

LARGEST_SHEET = 20_000_000  # bytes, packed or not
MOST_ROWS, MOST_COLUMNS = 100_000, 600
ZIP_HEADER = b"PK\x03\x04"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]  # what Excel, Numbers and Notepad write in our languages
CONTROLS = {*range(1, 9), *range(14, 26)}
SEPARATORS = ",;\t|"
FORMULA_STARTS = tuple(f"'{start}" for start in "=+-@")


class Row(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[Cell]


class Grid(NamedTuple):
    name: str
    rows: list[Row]  # none is empty, and all are of one length


def may_be_a_sheet(head: bytes) -> bool:
    """By a file's first bytes: a film or a picture has control characters, where UTF-16 has only zeros."""
    return head.startswith(ZIP_HEADER) or head[:2] in (b"\xff\xfe", b"\xfe\xff") or not set(head[:512]) & CONTROLS


def read_grids(data: bytes) -> list[Grid]:
    return _workbook(data) if data.startswith(ZIP_HEADER) else [_separated(data)]


def _separated(data: bytes) -> Grid:
    if (text := from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()) is None:
        raise BadInput(phrase("The file is not text that can be read. Save it as .xlsx, or as CSV in UTF-8."))

    def rows(separator: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(str(text), newline=None), delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> int:
        """csv.Sniffer is misled by a title. The true separator cuts the most rows alike."""
        widths = Counter(len(row) for row in islice(rows(separator), 200) if len(row) > 1)
        return max((width * count**2 for width, count in widths.items()), default=0)

    try:
        return _grid("", rows(max(SEPARATORS, key=fit)))
    except csv.Error as error:
        raise BadInput(phrase("The file is not a CSV file that can be read: {error}.", error=str(error))) from None


def _workbook(data: bytes) -> list[Grid]:
    import openpyxl  # only now: it is slow to load

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 5 * LARGEST_SHEET:
            raise BadInput(phrase("The workbook is too large. Copy the scores into a new one."))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # many programs write these wrongly
        return [_grid(sheet.title, sheet.iter_rows(values_only=True)) for sheet in book.worksheets]
    except BadInput:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise BadInput(phrase("The file is damaged, or is no .xlsx workbook. Save it as .xlsx or CSV.")) from None


def _grid(name: str, rows: Iterable[Iterable[object]]) -> Grid:
    filled = []
    for number, row in enumerate(rows, 1):
        cells = list(map(_cell, row))
        while cells and cells[-1] is None:
            cells.pop()
        filled += [Row(number, cells)] if cells else []
        if len(filled) > MOST_ROWS or len(cells) > MOST_COLUMNS:
            raise BadInput(
                phrase(
                    "A sheet may have {most_rows} rows and {most_columns} columns.",
                    most_rows=MOST_ROWS,
                    most_columns=MOST_COLUMNS,
                )
            )
    width = max((len(row.cells) for row in filled), default=0)
    return Grid(name, [Row(number, cells + [None] * (width - len(cells))) for number, cells in filled])


def _cell(value: object) -> Cell:
    if value is None or (isinstance(value, int | float | datetime) and not isinstance(value, bool)):
        return value
    text = " ".join(str(value).strip("\ufeff\x1a").split())
    return (text[1:] if text.startswith(FORMULA_STARTS) else text) or None  # our export guards them so
