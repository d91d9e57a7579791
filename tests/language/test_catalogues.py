"""Nothing that a page says is left in English."""

import ast
import re
from itertools import pairwise
from typing import NamedTuple

import pytest

from companion.language.catalogues import ENGLISH, LANGUAGES, catalogue
from tests.language.messages import PLACEHOLDER, ROOT, extracted

PYTHON = sorted((ROOT / "companion").rglob("*.py"))
TEMPLATES = sorted((ROOT / "web" / "templates").rglob("*.html"))
JAVASCRIPT = sorted((ROOT / "web" / "static").rglob("*.js"))
TOKEN = re.compile(
    r"(?P<comment>//[^\n]*|/\*.*?\*/)"
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    rf"|(?P<template_string>`(?:{PLACEHOLDER.pattern}|[^`])*`)|(?P<code>[\w.]+|\S)",
    re.DOTALL,
)

NAMES = ("Table Companion", "Skip-Bo Breakers", "Skip-Bo", "iPhone", "Android")
PROSE = re.compile(r"^\W*[A-Z][a-z]+(?![a-zA-Z-])|[A-Z][a-z]* [a-z]|\u2019s |\0,? \(?(?:is |[a-z]{3,})(?![-=])")
SHOWN_ATTRIBUTES = r'\b(?:aria-label|title|alt|placeholder|data-sure)="([^"]*)"'


class Token(NamedTuple):
    type: str
    value: str


def script_tokens(path):
    found = TOKEN.finditer(path.read_text("utf-8"))
    return [Token(token.lastgroup, token[0]) for token in found if token.lastgroup != "comment"]


@pytest.fixture(scope="module")
def messages():
    return extracted()


def blanks(text):
    return set(re.findall(r"\{(\w+)", text))


def forms(message):
    return [message] if isinstance(message, str) else list(message)


@pytest.mark.slow
@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {ENGLISH}))
def test_every_message_is_translated_with_the_same_blanks(code, messages):
    translations = {(message.id, message.context): message for message in catalogue(code) if message.id}
    wanted = {(message.id, message.context): set(message.auto_comments) for message in messages}
    assert {key: set(message.auto_comments) for key, message in translations.items()} == wanted
    for (english, _), message in translations.items():
        assert all(forms(message.string)) and not message.fuzzy, english
        assert list(map(blanks, forms(message.string))) == list(map(blanks, forms(english))), english
        assert not re.search(r"\{\w+:", "".join(forms(message.string))), english


@pytest.mark.slow
def test_babel_finds_every_message_of_the_scripts(messages):
    """It loses its way in a template within a template."""
    found = {re.sub(r"\{\d+\}", "", message.id) for message in messages if not message.pluralizable}
    for path in JAVASCRIPT:
        for tag, token in pairwise(script_tokens(path)):
            if tag.value == "t" and token.type == "template_string":
                assert PLACEHOLDER.sub("", token.value[1:-1]) in found, path


@pytest.mark.slow
def test_the_text_of_every_message_is_written_out():
    """Babel cannot extract an f-string, or a choice between two texts."""
    for path in (path for path in PYTHON if path.parent.name != "language"):
        for call in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("tr", "trn", "phrase"):
                assert isinstance(call.args[0], ast.Constant), f"{path}:{call.lineno}"


def unmarked_in_template(text):
    text = re.sub(r"\{#.*?#\}|<(style|script)\b.*?</\1>|<!doctype html>", "", text, flags=re.DOTALL)
    text = re.sub(r"\{% block \w+_class %\}.*", "", text)
    code = " ".join(re.findall(r"\{\{.*?\}\}|\{%.*?%\}", text, re.DOTALL))
    literals = re.findall(r'"([^"]*)"', re.sub(r"""\btr\(("[^"]*"|'[^']*')""", "", code))
    bare = re.sub(r"\{\{.*?\}\}|\{%.*?%\}", "", text, flags=re.DOTALL)
    shown = [*re.findall(SHOWN_ATTRIBUTES, bare), *re.split(r"<[^>]*>", bare)]
    shown = [re.sub("|".join([*NAMES, r"\w+://\S+"]), "", words).strip() for words in shown]
    return [words for words in shown if re.search("[A-Za-z]", words)] + list(filter(PROSE.search, literals))


def unmarked_in_script(path):
    tokens = script_tokens(path)
    for place, token in enumerate(tokens):
        before = [earlier.value for earlier in tokens[max(0, place - 4) : place]]
        if token.type in ("string", "template_string") and before[-1:] != ["t"] and "tn" not in before:
            text = ast.literal_eval(token.value) if token.type == "string" else PLACEHOLDER.sub("\0", token.value[1:-1])
            if PROSE.search(text) and text not in NAMES:
                yield token


@pytest.mark.slow
def test_no_page_has_words_that_are_not_marked_for_translation():
    found = {path.name: unmarked_in_template(path.read_text("utf-8")) for path in TEMPLATES}
    found |= {path.name: [token.value for token in unmarked_in_script(path)] for path in JAVASCRIPT}
    assert {name: words for name, words in found.items() if words} == {}


def test_unmarked_words_would_be_found(tmp_path):
    assert unmarked_in_template('<p title="Close">{{ tr("Fine") }} now {{ "Not fine" }}</p>') == [
        "Close",
        "now",
        "Not fine",
    ]
    (script := tmp_path / "page.js").write_text('button(t`Fine`, "Pass", `${name} leads`, "large primary")')
    assert len(list(unmarked_in_script(script))) == 2
