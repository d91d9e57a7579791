"""An .xlsx workbook as grids of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.parsers import expat

from companion.errors import BadInput
from companion.history.exchange.sheets.cells import Formula, number_in
from companion.history.exchange.sheets.grids import LARGEST_SHEET, MOST_CELLS, Grid, as_cell, as_rows, too_large
from companion.language import phrase
from companion.packed import open_packed

ZIP_HEADER = b"PK\x03\x04"
MOST_HELD = 300_000  # XML elements and attributes in memory at once, at up to 1 kB each
READ_AND_DROPPED = ("row", "si")  # openpyxl keeps all other elements until it has read the part
ROW_SHELL = 0.25  # of an element, stays behind
MOST_SHEETS = 1000


def read_workbook(data: bytes) -> list[Grid]:
    try:
        with open_packed(io.BytesIO(data), LARGEST_SHEET, phrase("The workbook")) as archive:
            _check_elements(archive)
        with warnings.catch_warnings(action="ignore"):  # about styles and the like, which are nothing to us
            return list(_Book(data).grids())
    except BadInput:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise BadInput(phrase("The file is damaged, or is no .xlsx workbook. Save it as .xlsx or CSV.")) from None


def _check_elements(archive: zipfile.ZipFile) -> None:
    """A small size is not enough: four bytes of XML can become an object of several hundred."""
    held = before_row = 0.0

    def opened(name: str, attributes: list[str]) -> None:
        nonlocal held, before_row
        before_row = held if name.rpartition(":")[2] in READ_AND_DROPPED else before_row
        held += 1 + len(attributes) // 8
        if held > MOST_HELD:
            raise too_large()

    def closed(name: str) -> None:
        nonlocal held
        held = before_row + ROW_SHELL if name.rpartition(":")[2] in READ_AND_DROPPED else held

    def declared(*_: object) -> None:
        raise ValueError("entities can make a little text into a lot")

    for part in archive.infolist():
        parser = expat.ParserCreate()
        parser.ordered_attributes = True
        parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = opened, closed, declared
        with suppress(expat.ExpatError):  # a picture; or damage, which openpyxl meets at the same place
            parser.Parse(archive.read(part), True)


class _Book:
    """openpyxl gives either the formulas or their stored values, so a sheet with formulas is read twice."""

    def __init__(self, data: bytes) -> None:
        import openpyxl  # only now: it is slow to load

        self._formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
        self._values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        self._visits = 2 * MOST_CELLS  # empty cells and rows take time too, and a file can name any number of them

    def grids(self) -> Iterator[Grid]:
        if len(self._formulas.worksheets) > MOST_SHEETS:
            raise too_large()
        room = MOST_CELLS
        for written, stored in zip(self._formulas.worksheets, self._values.worksheets, strict=True):
            rows = as_rows(self._rows(written), room)
            formulas = {
                (row.number, n) for row in rows for n, cell in enumerate(row.cells) if isinstance(cell, Formula)
            }
            values = self._stored(stored, formulas) if formulas else {}
            for row in rows:
                row.cells[:] = [values.get((row.number, n), cell) for n, cell in enumerate(row.cells)]
            room -= sum(len(row.cells) for row in rows)
            rows = [row for row in rows if any(cell is not None for cell in row.cells)]
            yield Grid(written.title, rows, written.sheet_state != "visible")

    def _cells(self, sheet: Any) -> Iterator[Any]:
        sheet.reset_dimensions()  # many programs write these wrongly
        for row in sheet.iter_rows():
            self._visits -= len(row) or 1
            if self._visits < 0:
                raise too_large()
            yield row

    def _rows(self, sheet: Any) -> Iterator[list[object]]:
        for row in self._cells(sheet):
            yield [_formula(cell.value) if cell.data_type == "f" else cell.value for cell in row]

    def _stored(self, sheet: Any, wanted: set[tuple[int, int]]) -> dict[tuple[int, int], Any]:
        values = {
            (number, n): as_cell(cell.value)
            for number, row in enumerate(self._cells(sheet), 1)
            for n, cell in enumerate(row)
            if (number, n) in wanted and (cell.value is not None or cell.data_type == "str")  # or "" was the result
        }
        return {} if set(values.values()) == {0} else values  # some writers put a 0 where they have no value


def _formula(written: object) -> object:
    """One of numbers alone, like =25+5*7, needs no stored value."""
    text = str(getattr(written, "text", written))
    return Formula(text) if (number := number_in(text)) is None else number
