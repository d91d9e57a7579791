"""Collecting every marked string from the code, the templates and the scripts."""

import ast
import builtins
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from companion.paths import WEB

PACKAGE = Path(__file__).parents[1]
TERMINAL_ONLY = ("cli", "training", "drawing", "simulation", "judging.py")  # the command line speaks English
KEYWORDS: dict[str, Any] = {"tr": None, "trn": (1, 2)}
PHRASE_MAKERS = ("phrase", "BadInput", "NotSaved", "Foul", "Switch")  # and whatever error is raised
IN_SCRIPTS = "script"  # the comment on a message that the browser needs

MessageId = str | tuple[str, ...]


def template() -> Catalog:
    found = Catalog()
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.relative_to(PACKAGE).parts[0] not in TERMINAL_ONLY:
            for message in python_messages(path.read_text("utf-8")):
                found.add(message)
    for path in sorted(WEB.rglob("*.html")):
        for _, message, _, _ in extract_from_file("jinja2.ext:babel_extract", path, KEYWORDS, options={"silent": "0"}):
            found.add(message)
    for path in sorted(WEB.rglob("*.js")):
        for _, message, _, _ in extract_from_file("javascript", path, KEYWORDS, options={"parse_template_string": 1}):
            found.add(message, auto_comments=[IN_SCRIPTS])
    return found


def python_messages(source: str) -> Iterator[MessageId]:
    """Babel's own extractor passes over f-strings, which is what phrases and errors are written as."""
    nodes = list(ast.walk(ast.parse(source)))
    raised = {node.exc for node in nodes if isinstance(node, ast.Raise)}
    for call in nodes:
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
            continue
        name, literals = call.func.id, [str(arg.value) for arg in call.args if isinstance(arg, ast.Constant)]
        if name == "tr" and literals:
            yield literals[0]
        elif name == "trn" and len(literals) >= 2:
            yield tuple(literals[:2])
        elif name in PHRASE_MAKERS or (call in raised and not hasattr(builtins, name)):
            words = call.args[1:] if name in ("Foul", "Switch") else call.args  # their first is a code
            yield from (text for arg in words for text in _phrases(arg) if re.search(r"[a-z]", _fixed(text), re.I))


def _phrases(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.IfExp):
        yield from (*_phrases(node.body), *_phrases(node.orelse))
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.JoinedStr):
        text, fields = "", 0
        for part in node.values:
            if isinstance(part, ast.Constant):
                text += str(part.value).replace("{", "{{").replace("}", "}}")
            elif isinstance(part, ast.FormattedValue):
                whole = part.format_spec is not None and ast.unparse(part.format_spec) == "f'd'"
                text, fields = text + f"{{{fields}{':d' * whole}}}", fields + 1
        yield text


def _fixed(text: str) -> str:
    return re.sub(r"\{[^}]*\}", "", text)
