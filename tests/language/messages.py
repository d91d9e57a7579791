"""Finds every message in the source. `python -m tests.language.messages` brings the .po files up to date."""

import ast
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from companion.language import ENGLISH, LANGUAGES, LOCALE, SCRIPTS, STORED, catalogue

ROOT = Path(__file__).parents[2]
TEMPLATES = sorted((ROOT / "web" / "templates").rglob("*.html"))
JAVASCRIPT = sorted((ROOT / "web" / "static").rglob("*.js"))
# Calls that hold English for `translated`, and which argument that is.
MARKS = {"phrase": 0, "Foul": 1, "Switch": 2, "Option": 0, "Verdict": 1}
REFUSALS = ("BadInput", "Conflict", "Forbidden", "Refused", "NotFound")
# Where refusals can reach a page. The others are for the command line, or answer only a script.
ON_PAGES = ("server/", "history/", "games/", "vision/pictures", "vision/sources/recording", "teaching/")
FOR_SCRIPTS = (
    "consistency",
    "export_shapes",
    "listener",
    "bodies",
    "/records",
    "games/written",
    "games/judging",
    "games/catalog",
)
UNFILLED_HEADERS = re.compile(rb'"(Project-Id|Report-Msgid|POT?-|Last-Tr|Language-Team|Generated-By).*\n')
PLACEHOLDER = re.compile(r"\$\{(?:[^{}]|\{[^{}]*\})*\}")
TOKEN = re.compile(
    r"(?P<comment>//[^\n]*|/\*.*?\*/)"
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    rf"|(?P<template_string>`(?:{PLACEHOLDER.pattern}|[^`])*`)|(?P<code>[\w.]+|\S)",
    re.DOTALL,
)


def _texts(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.IfExp):
        yield from (*_texts(node.body), *_texts(node.orelse))
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.JoinedStr):
        blanks = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        kinds = [ast.unparse(blank.format_spec)[-2] if blank.format_spec else "" for blank in blanks]
        written = {blank: f"{{{n}{f':{kinds[n]}' * (kinds[n] in ('d', 's'))}}}" for n, blank in enumerate(blanks)}
        yield "".join(written.get(part) or part.value for part in node.values)


def _in_python(path: Path) -> Iterator[tuple[str | tuple[str, str], str]]:
    place = path.relative_to(ROOT / "companion").as_posix()
    on_pages = place.startswith(ON_PAGES) and not any(part in place for part in FOR_SCRIPTS)
    for call in ast.walk(ast.parse(path.read_bytes())):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.args):
            continue
        name = call.func.id
        if name == "tr":
            yield from ((text, "") for text in _texts(call.args[0]))
        elif name == "trn":
            yield (call.args[0].value, call.args[1].value), ""
        elif name in MARKS and len(call.args) > MARKS[name]:
            yield from ((text, STORED) for text in _texts(call.args[MARKS[name]]))
        elif name in REFUSALS and (on_pages or len(call.args) > 1):
            yield from ((text, STORED) for text in _texts(call.args[-1]) if '"' not in text)  # that names a JSON key


class Token(NamedTuple):
    type: str
    value: str


def script_tokens(path: Path) -> list[Token]:
    found = TOKEN.finditer(path.read_text("utf-8"))
    return [Token(token.lastgroup, token[0]) for token in found if token.lastgroup != "comment"]


def _in_script(path: Path) -> Iterator[tuple[str | tuple[str, str], str]]:
    tokens = script_tokens(path)
    for place, token in enumerate(tokens[:-1]):
        following = tokens[place + 1 :]
        if token.value == "t" and following[0].type == "template_string":
            parts = PLACEHOLDER.split(following[0].value[1:-1])
            yield parts[0] + "".join(f"{{{n}}}{part}" for n, part in enumerate(parts[1:])), SCRIPTS
        elif token.value == "tn" and following[0].value == "(" and following[1].type == "string":
            yield (ast.literal_eval(following[1].value), ast.literal_eval(following[3].value)), SCRIPTS


def _in_template(path: Path) -> Iterator[tuple[str | tuple[str, str], str]]:
    for _, message, *_ in extract_from_file("jinja2.ext:babel_extract", path, {"tr": None, "trn": (1, 2)}):
        yield message, ""


def messages() -> dict[str | tuple[str, str], set[str]]:
    """Each with the comments that say how it is looked up."""
    found: dict[str | tuple[str, str], set[str]] = {}
    python = sorted((ROOT / "companion").rglob("*.py"))
    for read, paths in ((_in_python, python), (_in_template, TEMPLATES), (_in_script, JAVASCRIPT)):
        for message, comment in (entry for path in paths for entry in read(path)):
            found.setdefault(message, set()).update(filter(None, [comment]))
    return found


def update() -> None:
    for code in LANGUAGES.keys() - {ENGLISH}:
        old = catalogue(code)
        new = Catalog(code, header_comment="# Translated by a language model.", fuzzy=False)
        for message, comments in messages().items():
            known = old.get(message)
            new.add(message, known.string if known else None, auto_comments=sorted(comments))
        write_po(written := io.BytesIO(), new, width=0)
        (LOCALE / f"{code}.po").write_bytes(UNFILLED_HEADERS.sub(b"", written.getvalue()))


if __name__ == "__main__":
    update()
