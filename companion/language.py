"""Words in the language of the screen that asks. What is stored, and what the commands print, is English.

`tr` and `trn` word something now. `phrase` marks English that is stored or passed on, for `translated` to word later:
it finds the message that the text fits, so matches from before there were translations are translated too. In a
phrase, {x:d} is a number, {x:s} is a name, and a plain {x} is another phrase.
"""

import gettext
import io
import re
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages import Catalog

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "de": "Deutsch", "nl": "Nederlands"}
LOCALE = Path(__file__).with_name("locale")
STORED = "stored"  # the comment on a message that `translated` may look for
SCRIPTS = "scripts"  # and on one that the pages' scripts need
BLANK = re.compile(r"\{\d+(?::,?([ds]))?\}")
LONGEST_PHRASE = 600  # characters; nothing longer is ours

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


def tr(text: str, /, **values: object) -> str:
    return _translations(language.get()).gettext(text).format(**values)


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    return _translations(language.get()).ngettext(one, many, n).format(n=number(n), **values)


def number(value: float) -> str:
    if language.get() == ENGLISH:
        return f"{value:,}"
    from babel.numbers import format_decimal

    return format_decimal(value, locale=language.get())


def phrase(text: str) -> str:
    return text


def translated(text: str) -> str:
    code = language.get()
    return text if code == ENGLISH or len(text) > LONGEST_PHRASE else _translated(text, code)


@lru_cache(4096)
def _translated(text: str, code: str) -> str:
    for pattern, kinds, wording in _phrases(code):
        if found := pattern.fullmatch(text):
            parts = zip(found.groups(), kinds, strict=True)
            return wording.format(*(part if kind else _translated(part, code) for part, kind in parts))
    return text


@cache
def _phrases(code: str) -> list[tuple[re.Pattern[str], list[str], str]]:
    """Sentences before their parts, and then the most particular first."""
    stored = [(str(m.id), str(m.string)) for m in catalogue(code) if STORED in m.auto_comments and m.string]
    stored.sort(
        key=lambda pair: (not pair[0].endswith((".", "?")), " or {" not in pair[0], -len(BLANK.sub("", pair[0])))
    )
    found = []
    for english, wording in stored:
        words, kinds = BLANK.split(english)[::2], BLANK.findall(english)
        blanks = [r"(-?[\d,]+)" if kind == "d" else "(.+?)" for kind in kinds]
        pattern = "".join(re.escape(word) + blank for word, blank in zip(words, [*blanks, ""], strict=True))
        found.append((re.compile(pattern), kinds, wording))
    return found
