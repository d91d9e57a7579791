"""The translations. They are read straight from their .po files, so there is nothing to build."""

import io
from functools import cache
from gettext import GNUTranslations
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel.messages import Catalog


def path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.po")


@cache
def catalogue(language: str) -> "Catalog":
    from babel.messages.pofile import read_po  # a command that speaks English never pays for this

    with path(language).open("rb") as file:
        return read_po(file, locale=language)


@cache
def translations(language: str) -> GNUTranslations:
    from babel.messages.mofile import write_mo

    write_mo(compiled := io.BytesIO(), catalogue(language))
    compiled.seek(0)
    return GNUTranslations(compiled)
