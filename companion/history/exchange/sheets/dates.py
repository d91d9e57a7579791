"""Days and times as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time, timedelta
from functools import cache, lru_cache
from typing import Final

from babel.dates import get_month_names
from dateutil import parser

from companion.history.exchange.old_scores.marks import Marks
from companion.history.exchange.sheets.cells import Cell, number_in
from companion.language import LANGUAGES, phrase

DAY = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[T ]\d\d?:[\d:.]+ ?(?:Z|[AP]M|[+-]\d\d:?\d\d)?)?"
    r"|(?:\d\d?[-/.] ?\d\d?[-/.] ?"  # 26.01.
    r"|\d\d?(?:st|nd|rd|th)?(?:\. ?|[ /-]| of )[^\W\d]{3,9}(?:\. ?|,? |[/-])"  # 26. Januar
    r"|\b[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? )"  # January 26th,
    r"(?:\d{4}|\d\d)\b(?:,? \d\d?:[\d:]+(?: ?[AP]M)?)?",
    re.IGNORECASE,
)
YEAR = re.compile(r"(?<![\d./-])(?:19[7-9]|20\d)\d(?![\d./-])")
CLOCK = re.compile(r"(\d\d?):(\d\d)(?::\d\d)? ?(?:([ap])m|uhr|uur)?", re.IGNORECASE)
SLASHED = re.compile(r"(\d\d?)[-/] ?(\d\d?)[-/]")  # with dots, the day always comes first
EXCEL_DAYS, EXCEL_START = range(26_000, 73_000), datetime(1899, 12, 30)
LONGEST_DATED = 200  # characters of a cell in which a day is looked for
WIDTHS: Final = ("wide", "abbreviated")
OTHER_MONTHS = {1: ("Jän", "Jänner"), 2: ("Febr",), 3: ("Mrz", "Mär", "Maerz", "Maa")}  # as Windows and Austria do
ORDERS = ("day-first", "month-first")


@lru_cache(4096)
def day_in(cell: Cell) -> str | datetime | None:
    """The part of a cell that is a day."""
    if isinstance(cell, datetime):
        return cell
    found = DAY.search(cell[:LONGEST_DATED]) if isinstance(cell, str) else None
    named = found and re.search(r"[^\W\d]{3,}", found[0])
    return found[0] if found and (not named or _spellings().month(named[0])) else None


def as_day(cell: Cell, year: int | None = None) -> str | datetime | None:
    """Where a day is expected, it may also lack its year, or be a spreadsheet's own count of days."""
    if day := day_in(cell):
        return day
    if re.fullmatch(r"(19|20)\d{6}", text := str(cell).removesuffix(".0")):
        return f"{text[:4]}-{text[4:6]}-{text[6:]}"
    if (count := number_in(cell)) and int(count) in EXCEL_DAYS:
        return EXCEL_START + timedelta(seconds=round(count * 86_400))
    if year and isinstance(cell, str):
        between = "/" if "/" in cell else "." if re.search(r"\d\.\d\d?$", cell) else " "
        return day_in(f"{cell}{between}{year}")
    return None


def year_in(cells: Iterable[Cell]) -> int | None:
    """If they name exactly one."""
    years = {int(year) for cell in cells for year in YEAR.findall(str(cell).removesuffix(".0"))}
    return years.pop() if len(years) == 1 else None


def month_in(cell: Cell) -> int | None:
    number = number_in(cell)
    return _spellings().month(str(cell).rstrip(".")) if number is None else int(number) if 1 <= number <= 12 else None


def time_in(cell: Cell) -> time | None:
    with suppress(ValueError):
        if found := CLOCK.fullmatch(str(cell)):
            return time(int(found[1]) % 12 + 12 * (found[3] in "pP") if found[3] else int(found[1]), int(found[2]))
    return None


def day_comes_first(days: Iterable[str | datetime | None], chosen: bool | None, marks: Marks) -> bool:
    """One day past the 12th settles it for the whole file."""
    slashed = [(day, int(found[1]), int(found[2])) for day in map(str, days) if (found := SLASHED.match(day))]
    shown = {first > 12: day for day, first, second in slashed if max(first, second) > 12}
    doubtful = next((day for day, first, second in slashed if first != second), None)
    if len(shown) == 2:
        text = phrase(
            "The dates {one} and {other} have the day in different places.", one=shown[True], other=shown[False]
        )
        marks.ask("dates", text)
    elif doubtful and not shown and chosen is None:
        text = phrase("In {day} the day or the month could come first, and no other date settles it.", day=doubtful)
        marks.ask("dates", text, ORDERS, "Add --day-first or --month-first.")
    return next(iter(shown), chosen is not False)


@lru_cache(4096)
def moment_in(day: str | datetime, day_first: bool) -> datetime:
    """Midnight stands for a day with no time. Raises ValueError or OverflowError for what is no day."""
    if isinstance(day, datetime):
        return day
    first = not day[:4].isdigit() and (day_first or not SLASHED.match(day))
    return parser.parse(
        re.sub(r"\.(?=[^\W\d])|(?<=[^\W\d])\.", " ", re.sub(r"(?<=\d[./-]) (?=\d)", "", day)),
        _spellings(),
        dayfirst=first,
        yearfirst=False,
    )


@cache
def _spellings() -> parser.parserinfo:
    lists = [get_month_names(width, locale=code) for code in LANGUAGES for width in WIDTHS]
    months = [
        (*names, *OTHER_MONTHS.get(month, ()), *(other[month].rstrip(".") for other in lists))
        for month, names in enumerate(parser.parserinfo.MONTHS, 1)
    ]
    spellings: parser.parserinfo = type("Spellings", (parser.parserinfo,), {"MONTHS": months})()
    return spellings
