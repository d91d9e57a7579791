"""Words for people, in the language of the screen that asks. docs/languages.md says how to mark a string.

Text that is shown at once is made by `tr`. Text that is stored, or made where no screen is asking, is a `phrase`:
it stays English, and `translated` finds it in the catalogue when it is shown.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from companion.language import catalogues, phrases

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "de": "Deutsch", "nl": "Nederlands"}

_current = ContextVar("language", default=ENGLISH)


def current() -> str:
    return _current.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def wording(message: str) -> str:
    """A message in the current language, with its fields still to be filled."""
    return message if current() == ENGLISH else catalogues.translations(current()).gettext(message)


def tr(message: str, /, **values: object) -> str:
    """tr("{name} went out", name=name)"""
    return wording(message).format(**values)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """trn("{count} round", "{count} rounds", len(rounds))"""
    if current() == ENGLISH:
        return (one if count == 1 else many).format(count=f"{count:,}", **values)
    from babel.numbers import format_decimal

    message = catalogues.translations(current()).ngettext(one, many, count)
    return message.format(count=format_decimal(count, locale=current()), **values)


def phrase(english: str) -> str:
    """Marks a string or an f-string for the catalogues, and leaves it as it is."""
    return english


def translated(english: str) -> str:
    """A phrase, or an error's message, in the current language. Text that is neither comes back unchanged."""
    return english if current() == ENGLISH or not english else phrases.translate(english, current())
