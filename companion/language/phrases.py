"""Finding finished English text in a catalogue.

A phrase's fields are numbered: "That pile needs {0}, not {1}." `{0:d}` takes only a number. A translation copies a
field as it stands, so that a name stays a name, unless it writes `{0:t}` for one that is a phrase itself.
"""

import re
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple

from companion.language import catalogues

LONGEST_PHRASE = 600  # characters; an imported log may hold any text, and patterns are slow on a long one
DEEPEST = 5  # phrases within phrases


class Pattern(NamedTuple):
    english: re.Pattern[str]
    translation: str


@lru_cache(maxsize=4096)
def translate(english: str, language: str) -> str:
    return (len(english) <= LONGEST_PHRASE and _find(english, language, DEEPEST)) or english


def _find(english: str, language: str, depth: int) -> str | None:
    if (whole := catalogues.translations(language).gettext(english)) != english:
        return whole
    if english in catalogues.catalogue(language):  # the same in both languages
        return english
    partly = None
    for pattern in _patterns(language) if depth else ():
        if found := pattern.english.fullmatch(english):
            text, complete = _fill(pattern.translation, found.groups(), language, depth)
            if complete:
                return text
            partly = partly or text
    return partly if depth == DEEPEST or english.endswith(".") else None


def _fill(translation: str, values: tuple[str, ...], language: str, depth: int) -> tuple[str, bool]:
    """The translation with its fields filled, and whether every phrase within it was found."""
    text, complete = "", True
    for literal, field, kind, _ in Formatter().parse(translation):
        value = "" if field is None else values[int(field)]
        if kind == "t":
            inner = _find(value, language, depth - 1)
            value, complete = inner or value, complete and inner is not None
        text += literal + value
    return text, complete


@cache
def _patterns(language: str) -> list[Pattern]:
    """Those with the most fixed text come first, since they are the least likely to fit by chance."""
    found = []
    for message in catalogues.catalogue(language):
        if isinstance(message.id, str) and "{0" in message.id and message.string and not message.fuzzy:
            parts = list(Formatter().parse(message.id))
            fields = ("" if field is None else r"(-?[\d,]+)" if kind == "d" else "(.*?)" for _, field, kind, _ in parts)
            regex = "".join(re.escape(part[0]) + field for part, field in zip(parts, fields, strict=True))
            found.append((sum(len(part[0]) for part in parts), Pattern(re.compile(regex), str(message.string))))
    return [pattern for _, pattern in sorted(found, key=lambda entry: -entry[0])]
