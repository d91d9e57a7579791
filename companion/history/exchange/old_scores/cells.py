"""What people write in a cell: numbers, days and headings, in English, German or Dutch."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Final

from babel.dates import get_month_names
from dateutil import parser

from companion.errors import BadInput
from companion.history.log.events import as_stored, moment_of
from companion.history.storage.players import name_key
from companion.language import LANGUAGES, phrase

Cell = str | float | datetime | None  # text is stripped, and an empty cell is None

MOST_POINTS = 20_000
NOTHING = ("-", "\N{EN DASH}", "\N{EM DASH}", "/", "x", "n/a")
WHOLE = re.compile(r"([+-]?)\s*(\d{1,3}(?:[.,'\u2019\s]\d{3})+|\d+)(?:[.,]0{1,2})?")
SCIENTIFIC = re.compile(r"[+-]?\d(?:[.,]\d+)?[Ee][+-]?\d+")
DAY = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T ]\d\d?:[\d:.]+ ?(?:Z|[AP]M|[+-]\d\d:?\d\d)?)?"
    r"|(?:\d\d?[-/.] ?\d\d?[-/.] ?"  # 26.01.
    r"|\d\d?\w{0,2}\.?[ -][^\W\d]{3,}\.?,?[ -]"  # 26. Januar
    r"|[^\W\d]{3,}\.? \d\d?\w{0,2},? )"  # January 26th,
    r"(?:\d{4}|\d\d)\b(?:,? \d\d?:[\d:]+(?: ?[AP]M)?)?",
    re.IGNORECASE,
)
SLASHED = re.compile(r"(\d\d?)[-/] ?(\d\d?)[-/]")  # with dots, the day always comes first
EXCEL_DAYS, EXCEL_START = range(26_000, 73_000), datetime(1899, 12, 30)
WIDTHS: Final = ("wide", "abbreviated")
HEADINGS = {
    "date": "date day when started at played on datum tag dag wann wanneer gespielt am",
    "round": "round rnd runde ronde",
    "match": "match no nr # partie partij wedstrijd potje night abend avond",
    "game": "game spiel spel",
    "player": "player players name who spieler spielerin speler spelers naam",
    "points": "points score pts punkte punten",
    "total": "total totals sum summe gesamt totaal som final endstand eindstand",
    "won": "won winner gewonnen sieger gewinner winnaar",
    "left": "left",
    "other": "seat unsure note notes comment comments remarks place location time notiz notizen bemerkung ort"
    " uhrzeit opmerking opmerkingen plaats tijd dealer geber duration minutes dauer minuten duur",
}


def heading(cell: Cell) -> str | None:
    """What a column or a row with this label holds, if it is no player's name."""
    if not isinstance(cell, str) or not (said := re.findall(r"[^\W\d_]+|#", name_key(cell))):
        return None
    kinds = [next((kind for kind, words in HEADINGS.items() if word in words.split()), None) for word in said]
    if None in kinds:
        return None
    return next(kind for kind in ("total", "points", "date", "player", "round", kinds[0]) if kind in kinds)


def points_in(cell: Cell) -> int | None:
    """None for an empty cell. Points are whole, so 1.250 and 1,250 are both in the thousands."""
    if cell is None or str(cell).casefold() in NOTHING:
        return None
    if isinstance(cell, str) and (found := WHOLE.fullmatch(cell.strip().replace("\N{MINUS SIGN}", "-"))):
        cell = int(found[1] + re.sub(r"\D", "", found[2]))
    elif isinstance(cell, str) and SCIENTIFIC.fullmatch(cell):
        cell = float(cell.replace(",", "."))
    if not isinstance(cell, int | float) or abs(cell) > MOST_POINTS or cell != int(cell):
        raise ValueError(cell)
    return int(cell)


def day_in(cell: Cell) -> str | datetime | None:
    """The part of a cell that is a day."""
    if isinstance(cell, datetime):
        return cell
    found = DAY.search(cell) if isinstance(cell, str) else None
    named = found and re.search(r"[^\W\d]{3,}", found[0])
    return found[0] if found and (not named or _spellings().month(named[0])) else None


def day_comes_first(cells: Iterable[Cell], chosen: bool | None) -> bool:
    """One day past the 12th settles it for the whole file."""
    days = [
        (day, int(found[1]), int(found[2])) for day in map(str, map(day_in, cells)) if (found := SLASHED.match(day))
    ]
    shown = {first > 12: day for day, first, second in days if max(first, second) > 12}
    if len(shown) == 2:
        raise BadInput(
            phrase("The dates {one} and {other} have the day in different places.", one=shown[True], other=shown[False])
        )
    doubtful = next((day for day, first, second in days if first != second), None)
    if doubtful and not shown and chosen is None:
        cause = phrase(
            "In {doubtful} the day or the month could come first, and no other date settles it.", doubtful=doubtful
        )
        raise BadInput(f"{cause} Add --day-first or --month-first.", phrase("{cause} Say which does.", cause=cause))
    return next(iter(shown), chosen is not False)


def moment_in(cell: Cell, day_first: bool) -> str:
    """As it is stored. Raises ValueError for what is no day in the past."""
    day = day_in(cell)
    if day is None and re.fullmatch(r"(19|20)\d{6}", text := str(cell).removesuffix(".0")):
        day = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    if day is None:  # a spreadsheet's own count of days, which shows when a cell has lost its format
        with suppress(ValueError, OverflowError):
            if int(count := float(str(cell).replace(",", "."))) in EXCEL_DAYS:
                day = EXCEL_START + timedelta(seconds=round(count * 86_400))
    if isinstance(day, str):
        first = not day[:4].isdigit() and (day_first or not SLASHED.match(day))
        day = parser.parse(day, _spellings(), dayfirst=first, yearfirst=False)
    if day is None:
        raise ValueError(cell)
    return moment_of(day.date().isoformat() if day.time() == time() else as_stored(day))


def noon_of(day: date) -> str:
    return moment_of(day.isoformat())


@cache
def _spellings() -> parser.parserinfo:
    lists = [get_month_names(width, locale=code) for code in LANGUAGES for width in WIDTHS]
    english = enumerate(parser.parserinfo.MONTHS, 1)
    months = [(*names, *(other[month].rstrip(".") for other in lists)) for month, names in english]
    spellings: parser.parserinfo = type("Spellings", (parser.parserinfo,), {"MONTHS": months})()
    return spellings
