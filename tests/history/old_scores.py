"""Bringing old scores into a history, and saying what came of them."""

import io
from datetime import datetime

import openpyxl

from companion.games import catalog
from companion.history.exchange import importing
from companion.history.exchange.old_scores.marks import Choices

SKIPBO = Choices(catalog.find("skipbo"))


def _unpacked(content, choices):
    return importing.unpack(io.BytesIO(content if isinstance(content, bytes) else content.encode()), choices)


def bring(store, content, choices=SKIPBO):
    with _unpacked(content, choices) as parcel:
        return parcel.add_to(store)


def preview(store, content, choices=SKIPBO):
    with _unpacked(content, choices) as parcel:
        return parcel.preview(store)


def told(store):
    return [
        (
            datetime.fromisoformat(match["started_at"]).astimezone().date().isoformat(),
            dict(zip(match["players"], match["totals"], strict=True)),
            [match["players"][place] for place in match["winners"]],
        )
        for match in reversed(store.matches())
    ]


def scores(store):
    return [match["totals"] for match in reversed(store.matches())]


def workbook(hidden=None, **sheets):
    """Each sheet is a list of rows, or text with semicolons."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == hidden else "visible"
        for row in [line.split(";") for line in rows.splitlines()] if isinstance(rows, str) else rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()
