"""`python -m companion.language`: bring the catalogues up to date with the source, and list what is untranslated."""

from babel.messages import Catalog
from babel.messages.pofile import write_po

from companion.language import ENGLISH, LANGUAGES, catalogues, extracting


def update(language: str, template: Catalog) -> list[str]:
    """Rewrite one catalogue. Gives the messages that still need a translation."""
    old = catalogues.catalogue(language)
    new = Catalog(language, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    missing = []
    for message in filter(lambda message: message.id, template):
        known = old.get(message.id)
        string = known.string if known and known.id == message.id else ("", "") if message.pluralizable else ""
        new.add(message.id, string, auto_comments=message.auto_comments).flags.clear()
        if not string or not all(string):
            missing.append(str(message.id))
    with catalogues.path(language).open("wb") as file:
        write_po(file, new, width=0, no_location=True, sort_output=True)
    return missing


if __name__ == "__main__":
    marked = extracting.template()
    for code in sorted(LANGUAGES.keys() - {ENGLISH}):
        for english in update(code, marked):
            print(f"{catalogues.path(code).name} lacks: {english}")
