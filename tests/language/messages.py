"""Finds every message in the source. `python -m tests.language.messages` brings the .po files up to date."""

import ast
import contextlib
import io
import re
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from companion.language.catalogues import ENGLISH, LANGUAGES, LOCALE, SCRIPTS, catalogue

ROOT = Path(__file__).parents[2]
PYTHON = sorted((ROOT / "companion").rglob("*.py"))
TEMPLATES = sorted((ROOT / "web" / "templates").rglob("*.html"))
JAVASCRIPT = sorted((ROOT / "web" / "static").rglob("*.js"))
UNFILLED_HEADERS = re.compile(rb'"(Project-Id|Report-Msgid|POT?-|Last-Tr|Language-Team|Generated-By).*\n')
PLACEHOLDER = re.compile(r"\$\{(?:[^{}]|\{[^{}]*\})*\}")
TOKEN = re.compile(
    r"(?P<comment>//[^\n]*|/\*.*?\*/)"
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    rf"|(?P<template_string>`(?:{PLACEHOLDER.pattern}|[^`])*`)|(?P<code>[\w.]+|\S)",
    re.DOTALL,
)


def _in_python(path):
    keywords = {"tr": None, "trn": (1, 2), "phrase": None, "Template": ((1, "c"), 2)}
    with contextlib.redirect_stderr(io.StringIO()):  # Babel takes an f-string among the values for a message
        found = extract_from_file("python", path, keywords)
    for _, message, _, context in found:
        yield (message, context), ""


class Token(NamedTuple):
    type: str
    value: str


def script_tokens(path: Path) -> list[Token]:
    found = TOKEN.finditer(path.read_text("utf-8"))
    return [Token(token.lastgroup, token[0]) for token in found if token.lastgroup != "comment"]


def _in_script(path):
    tokens = script_tokens(path)
    for place, token in enumerate(tokens[:-1]):
        following = tokens[place + 1 :]
        if token.value == "t" and following[0].type == "template_string":
            parts = PLACEHOLDER.split(following[0].value[1:-1])
            yield (parts[0] + "".join(f"{{{n}}}{part}" for n, part in enumerate(parts[1:])), None), SCRIPTS
        elif token.value == "tn" and following[0].value == "(" and following[1].type == "string":
            yield ((ast.literal_eval(following[1].value), ast.literal_eval(following[3].value)), None), SCRIPTS


def _in_template(path):
    for _, message, *_ in extract_from_file("jinja2.ext:babel_extract", path, {"tr": None, "trn": (1, 2)}):
        yield (message, None), ""


def messages():
    """By English and id, each with the comments that say how it is looked up."""
    found = {}
    for read, paths in ((_in_python, PYTHON), (_in_template, TEMPLATES), (_in_script, JAVASCRIPT)):
        for message, comment in (entry for path in paths for entry in read(path)):
            found.setdefault(message, set()).update(filter(None, [comment]))
    return found


def update() -> None:
    wanted = sorted(messages().items(), key=lambda item: (item[0][1] or "", str(item[0][0]).lstrip("('\"")))
    for code in LANGUAGES.keys() - {ENGLISH}:
        old = catalogue(code)
        by_id = {message.context: message for message in old if message.context}
        new = Catalog(code, header_comment="# Translated by a language model.", fuzzy=False)
        for (message, context), comments in wanted:
            known = by_id.get(context) or old.get(message)
            new.add(message, known.string if known else None, auto_comments=sorted(comments), context=context)
        write_po(written := io.BytesIO(), new, width=0)
        (LOCALE / f"{code}.po").write_bytes(UNFILLED_HEADERS.sub(b"", written.getvalue()))
        for message in new:
            if message.id and not (message.string and all(message.string)):
                print(f"{code}: {message.id}")


if __name__ == "__main__":
    update()
