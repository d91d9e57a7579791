"""A stored message is an id and its values, so its wording can change under it."""

import json
import re
import shutil

import pytest

from companion.history import Store
from companion.history.views import reviewing
from companion.language import catalogues, for_log, from_log, joined, logged, phrase, translated
from companion.language.messages import TEMPLATES
from tests.language.messages import ROOT, updated
from tests.language.wording import in_language

WRONG = {"seat": 0, "from": "hand", "card": 8, "to": "build1"}


def test_rewording_the_english_changes_no_stored_row_and_loses_no_translation(tmp_path, monkeypatch):
    with Store(tmp_path / "games.db") as store:
        match = store.new_match("skipbo", ["Ann", "Bo"])
        assert match.enter(WRONG).reason == "A new pile starts with a 1, not an 8."
        rows, german = store.db.rows("SELECT * FROM events"), in_language("de", match.snapshot)["fouls"][0]["reason"]
    assert "A new pile" not in str(rows) and "Stapel" in german

    monkeypatch.setattr(logged.PILE_STARTS_WITH_ONE, "english", "Sorry, {card} cannot open a pile.")
    with Store(tmp_path / "games.db") as store:
        match = store.match(match.id)
        assert match.snapshot()["fouls"][0]["reason"] == "Sorry, an 8 cannot open a pile."
        assert in_language("de", match.snapshot)["fouls"][0]["reason"] == german
        assert store.db.rows("SELECT * FROM events") == rows


def stored_and_shown(release, path):
    """Every row of a released database once it is migrated, and all that its pages say in each language."""
    with Store(shutil.copy(ROOT / "tests" / release / "games.db", path)) as store:
        rows = [store.db.rows(f"SELECT * FROM {table}") for table in ("players", "matches", "events", "settings")]

        def pages():
            wholes = {match["id"]: reviewing.whole_match(store, match["id"]) for match in store.matches()}
            return wholes, [reviewing.replay(store, match_id, 1) for match_id in wholes]

        return rows, {code: in_language(code, pages) for code in ("en", "de", "nl")}


@pytest.mark.slow
@pytest.mark.parametrize("release", ["release-ee6bb67", "release-4da30ff"])
def test_rewording_every_message_changes_only_the_english_of_old_matches(release, tmp_path, monkeypatch):
    rows, shown = stored_and_shown(release, tmp_path / "before.db")
    for template in TEMPLATES.values():
        monkeypatch.setattr(template, "english", f"Well, {template.english}")
    new_rows, now_shown = stored_and_shown(release, tmp_path / "after.db")
    assert new_rows == rows
    assert [code for code in shown if now_shown[code] != shown[code]] == ["en"]


def test_the_referee_and_the_rules_say_nothing_that_would_be_stored_as_english():
    sources = [*(ROOT / "companion" / "referee").rglob("*.py"), *ROOT.glob("companion/games/*/checking.py")]
    assert sources and [path for path in sources if re.search(r"\b(phrase|trn?)\(", path.read_text("utf-8"))] == []


def test_updating_the_catalogues_keeps_the_translation_of_a_reworded_message():
    old = catalogues.catalogue("nl")
    reworded = old.get(logged.STOCK_EMPTY.english, "stock_empty").clone()
    dutch, reworded.id, reworded.string = reworded.string, "Nothing is left there.", ""
    assert dutch and updated(old, [reworded]).get("Nothing is left there.", "stock_empty").string == dutch


@pytest.mark.parametrize("code", ["en", "de", "nl"])
def test_every_logged_message_comes_back_from_json_and_is_worded(code):
    for template in TEMPLATES.values():
        message = template(**{name: [3, logged.WILD(), "{Zoë}"] for name in re.findall(r"\{(\w+)", template.english)})
        stored = json.loads(json.dumps(for_log(message)))
        assert from_log(stored) == message
        said = in_language(code, translated, stored)
        assert said == in_language(code, translated, message)
        assert not message.values or ("3, wild, {Zoë}" in said) == (code == "en")


def test_a_name_is_never_taken_for_a_message():
    assert in_language("de", translated, for_log("Nobody")) == "Nobody"
    assert in_language("de", translated, for_log(logged.NOBODY())) == "Niemand"
    assert "a wild" in in_language("de", translated, logged.OTHER_OPENER(name="a wild"))


def test_a_message_from_a_later_release_still_shows_its_values():
    assert translated({"id": "too_many_jokers", "values": {"name": "Ann", "count": 3}}) == "too many jokers Ann 3"


def test_sentences_that_are_joined_or_given_another_value_are_still_translated():
    empty = phrase("{name} is empty.", name="/uploads/7").replacing("/uploads/7", "film.mp4")
    assert joined([empty, logged.STOCK_EMPTY()]) == "film.mp4 is empty. That stock is empty."
    assert in_language("de", translated, joined([empty, empty])) == "film.mp4 ist leer. film.mp4 ist leer."
