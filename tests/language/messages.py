"""`python -m tests.language.messages` runs `pybabel extract`, updates the .po files, and lists what they lack."""

import contextlib
import io
import re
import tempfile
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_javascript
from babel.messages.frontend import CommandLineInterface
from babel.messages.pofile import read_po, write_po

from companion.language.catalogues import ENGLISH, LANGUAGES, LOCALE, SCRIPTS, catalogue

ROOT = Path(__file__).parents[2]
KEYWORDS = "tr trn:1,2 phrase Template:1c,2 t tn:1,2"
UNFILLED_HEADERS = re.compile(rb'"(Project-Id|Report-Msgid|POT?-|Last-Tr|Language-Team|Generated-By).*\n')
PLACEHOLDER = re.compile(r"\$\{(?:[^{}]|\{[^{}]*\})*\}")


def in_script(file, keywords, comment_tags, options):
    """Babel's own extractor, with each ${...} numbered as the scripts' `t` numbers it."""
    for line, name, message, _ in extract_javascript(file, ("t", "tn"), (), {"parse_template_string": True}):
        yield line, name, _numbered(message) if name == "t" else message, [SCRIPTS]


def _numbered(text):
    first, *rest = PLACEHOLDER.split(text)
    return first + "".join(f"{{{n}}}{part}" for n, part in enumerate(rest))


def extracted():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(ROOT):
        flags = ["--no-default-keywords", "--no-location", "--ignore-dirs", ".* _* node_modules tests"]
        files = ["--mapping-file", str(LOCALE / "babel.cfg"), "--output-file", f"{folder}/messages.pot", "."]
        with contextlib.redirect_stderr(io.StringIO()):  # it takes an f-string among the values for a message
            CommandLineInterface().run(["pybabel", "--quiet", "extract", "--keyword", KEYWORDS, *flags, *files])
        with open(f"{folder}/messages.pot", "rb") as file:
            return [message for message in read_po(file) if message.id]


def updated(old, messages):
    """A message with an id keeps its translation however it is reworded. The order is fixed, so changes are small."""
    by_id = {message.context: message for message in old if message.context}
    new = Catalog(old.locale, header_comment="# Translated by a language model.", fuzzy=False)
    for message in sorted(messages, key=lambda one: (one.context or "", one.id[0] if one.pluralizable else one.id)):
        known = by_id.get(message.context) or old.get(message.id)
        new.add(message.id, known and known.string, auto_comments=message.auto_comments, context=message.context)
    return new


if __name__ == "__main__":
    wanted = extracted()
    for code in sorted(LANGUAGES.keys() - {ENGLISH}):
        write_po(written := io.BytesIO(), new := updated(catalogue(code), wanted), width=0)
        (LOCALE / f"{code}.po").write_bytes(UNFILLED_HEADERS.sub(b"", written.getvalue()))
        for message in new:
            if message.id and not (message.string and all(message.string)):
                print(f"{code}: {message.id}")
