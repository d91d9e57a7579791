"""Nothing that a page says is left in English."""

import ast
import re

import pytest

from companion.language.catalogues import ENGLISH, LANGUAGES, catalogue
from tests.language.messages import JAVASCRIPT, PLACEHOLDER, TEMPLATES, messages, script_tokens

NAMES = ("Table Companion", "Skip-Bo Breakers", "Skip-Bo", "iPhone", "Android")
PROSE = re.compile(r"^\W*[A-Z][a-z]+(?![a-zA-Z-])|[A-Z][a-z]* [a-z]|\u2019s |\0,? \(?(?:is |[a-z]{3,})(?![-=])")
SHOWN_ATTRIBUTES = r'\b(?:aria-label|title|alt|placeholder|data-sure)="([^"]*)"'


def blanks(text):
    return set(re.findall(r"\{(\w+)", text))


def forms(message):
    return [message] if isinstance(message, str) else list(message)


@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {ENGLISH}))
def test_every_message_is_translated_with_the_same_blanks(code):
    translations = {(message.id, message.context): message for message in catalogue(code) if message.id}
    wanted = messages()
    assert {key: set(message.auto_comments) for key, message in translations.items()} == wanted
    for (english, _), message in translations.items():
        assert all(forms(message.string)) and not message.fuzzy, english
        assert list(map(blanks, forms(message.string))) == list(map(blanks, forms(english))), english
        assert not re.search(r"\{\w+:", "".join(forms(message.string))), english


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
