"""The translations in the .po files beside this one, and the language of the screen that asks."""

import gettext
import io
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages import Catalog

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "de": "Deutsch", "nl": "Nederlands"}
LOCALE = Path(__file__).parent
SCRIPTS = "scripts"  # the comment on a message that the pages' scripts need

language: ContextVar[str] = ContextVar("language", default=ENGLISH)


@cache
def catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po  # only now, so that English starts quickly

    with (LOCALE / f"{code}.po").open("rb") as file:
        return read_po(file, code)


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo

    write_mo(compiled := io.BytesIO(), catalogue(code))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@cache
def _by_id(code: str) -> dict[str, str]:
    return {message.context: str(message.string) for message in catalogue(code) if message.context and message.string}


def wording(english: str) -> str:
    return _translations(language.get()).gettext(english)


def wording_by_id(message_id: str, english: str) -> str:
    """Found by the id alone, so that rewording the English loses no translation."""
    return _by_id(language.get()).get(message_id, english)


def tr(text: str, /, **values: object) -> str:
    return wording(text).format(**values)


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    return _translations(language.get()).ngettext(one, many, n).format(n=number(n), **values)


def number(value: float) -> str:
    if language.get() == ENGLISH:
        return f"{value:,}"
    from babel.numbers import format_decimal

    return format_decimal(value, locale=language.get())
