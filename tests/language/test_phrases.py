"""Stored English is found in a catalogue again, with its fields carried over."""

import pytest
from babel.messages import Catalog

from companion.language import catalogues, extracting, phrases, speaking, tr, translated, trn

GERMAN = {
    "That pile needs {0}, not {1}.": "Der Stapel braucht {0:t}, nicht {1:t}.",
    "a {0:d}": "eine {0}",
    "a wild": "eine Jokerkarte",
    "Did {0} play {1}?": "Hat {0} {1:t} gespielt?",
    "{name} won": "{name} hat gewonnen",
    ("{count} round", "{count} rounds"): ("{count} Runde", "{count} Runden"),
}


@pytest.fixture
def german(monkeypatch):
    catalogue = Catalog("de")
    for english, translation in GERMAN.items():
        catalogue.add(english, translation)
    monkeypatch.setattr(catalogues, "catalogue", lambda language: catalogue)
    caches = (catalogues.translations, phrases.translate, phrases._patterns)
    for cache in caches:
        cache.cache_clear()
    with speaking("de"):
        yield
    for cache in caches:
        cache.cache_clear()


def test_phrases_within_a_phrase_are_translated(german):
    assert translated("That pile needs a 2, not a wild.") == "Der Stapel braucht eine 2, nicht eine Jokerkarte."


def test_a_name_stays_a_name_even_if_it_is_a_phrase(german):
    assert translated("Did a wild play a 3?") == "Hat a wild eine 3 gespielt?"


def test_unknown_text_comes_back_as_it_is(german):
    assert translated("Something {else}.") == "Something {else}."
    assert translated("") == ""


def test_braces_in_a_value_stay_text(german):
    assert tr("{name} won", name="{0}") == "{0} hat gewonnen"


def test_plurals_and_numbers_follow_the_language(german):
    assert [trn("{count} round", "{count} rounds", n) for n in (1, 1200)] == ["1 Runde", "1.200 Runden"]


def test_errors_fouls_and_phrases_are_collected_with_numbered_fields():
    source = """
raise BadInput(f"{name} has {count:d} left.")
raise ValueError("for programmers")
Foul("code", "One." if x else "Two.")
tr("At once")
"""
    assert set(extracting.python_messages(source)) == {"{0} has {1:d} left.", "One.", "Two.", "At once"}
