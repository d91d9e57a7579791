"""Dates, lengths, numbers and lists as the current language writes them."""

from collections.abc import Sequence
from datetime import datetime

from babel import dates, lists, numbers

from companion.language import ENGLISH, current, tr


def _locale() -> str:
    return "en_GB" if current() == ENGLISH else current()  # the day before the month, as in the manual


def day(at: str) -> str:
    local = datetime.fromisoformat(at).astimezone()
    return dates.format_skeleton("yMMMd", local, locale=_locale())


def moment(at: str) -> str:
    return f"{day(at)}, {datetime.fromisoformat(at).astimezone():%H:%M}"


def length(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return tr("{hours} h {minutes} min", hours=hours, minutes=minutes)
    return tr("{minutes} min", minutes=minutes) if minutes else tr("under a minute")


def number(value: float, decimals: int = 0) -> str:
    return numbers.format_decimal(value, "#,##0" + f".{'0' * decimals}" * bool(decimals), locale=_locale())


def together(names: Sequence[str]) -> str:
    """Ann, Bo and Cy."""
    return lists.format_list(names, locale=_locale())
