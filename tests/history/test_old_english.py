"""The English that formats 1 and 2 stored becomes ids and values, once."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.history import Store
from companion.history.exchange import exporting
from companion.history.storage import old_english
from companion.history.storage.failures import Damaged
from companion.history.storage.old_english import upgraded
from companion.language import for_log, logged
from companion.language.messages import TEMPLATES
from tests.history.evenings import bring
from tests.language.wording import in_language

RELEASES = [Path(__file__).parents[1] / f"release-{commit}" for commit in ("ee6bb67", "4da30ff")]
FIVE, EIGHT = logged.A_NUMBER(piece=5), logged.AN_NUMBER(piece=8)
STRAIGHT, PAIRS = logged.A_STRAIGHT(size=4), logged.RUNNING_PAIRS(pairs=2)


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "data")


def export_of(store):
    return "".join(exporting.as_json(store))


@pytest.mark.parametrize(
    ("english", "message"),
    [
        ("That pile needs a 5, not an 8.", logged.PILE_NEEDS(needs=FIVE, card=EIGHT)),
        (
            "That is a straight of 4 up to a 5, and it has to match or beat a straight of 4 up to an 8.",
            logged.MATCH_OR_BEAT(
                new=logged.UP_TO(shape=STRAIGHT, top=FIVE), last=logged.UP_TO(shape=STRAIGHT, top=EIGHT)
            ),
        ),
        (
            "This trick needs a straight of 4 or 2 running pairs, not a pair.",
            logged.TRICK_NEEDS(wanted=logged.EITHER(one=STRAIGHT, other=PAIRS), laid=logged.A_PAIR()),
        ),
        (
            "I took a wild's set to be 3, wild, a tile: one tile was hard to read.",
            logged.MISREAD_TILE(name="a wild", tiles=[3, logged.WILD(), logged.A_TILE()]),
        ),
        ("That makes a fifth wild in this round, and there are only four.", logged.FIFTH_WILD()),
        ("I took that for a 3.", "I took that for a 3."),
        ("That pile needs a nap, not an 8.", "That pile needs a nap, not an 8."),
    ],
)
def test_old_english_becomes_the_message_that_would_be_stored_today(english, message):
    note = upgraded("note", {"round": 1, "text": english, "seat": None})
    assert note == {"round": 1, "text": for_log(message), "seat": None}
    assert upgraded("note", note) == note


def test_every_old_message_can_still_be_worded():
    """So none may be removed from `logged`, or be given a new blank."""
    wordings = old_english.SENTENCES | old_english.PARTS
    wordings |= {message_id: "" for message_id in (*old_english.ANSWERS.values(), *old_english.TILES.values())}
    for message_id, wording in wordings.items():
        assert TEMPLATES[message_id](**{name: 1 for name, _ in old_english.BLANK.findall(wording)})


@pytest.mark.parametrize(
    ("question", "last", "answer"),
    [
        ("The cards have been gathered. Who won that round?", "Nobody", "nobody"),
        ("Who played 7, 7?", "Nobody, or it was taken back", "nobody_or_taken_back"),
    ],
)
def test_a_player_called_nobody_keeps_the_name(question, last, answer):
    asked = upgraded("question", {"text": question, "options": [{"label": "Nobody"}, {"label": last}]})
    assert asked["options"] == [{"label": "Nobody"}, {"label": {"id": answer}}]


@pytest.mark.parametrize(
    "data", [None, {"tally": None}, {"text": 3, "options": 4}, {"reason": ["Yes"], "options": [1]}]
)
def test_damaged_data_is_left_as_it_is(data):
    assert all(upgraded(kind, data) == data for kind in old_english.KINDS)


def test_a_released_database_keeps_no_english_and_is_read_in_german(folder):
    with Store(folder / "games.db") as store:
        reasons = store.db.rows("SELECT json_type(data, '$.reason') FROM events WHERE kind = 'foul'")
        assert set(reasons) == {("object",)}
        shown = [in_language("de", store.match(match["id"]).snapshot) for match in store.matches()]
        told = [foul["reason"] for match in shown for foul in match["fouls"]]
        assert told and not any(" a " in reason for reason in told)
        with pytest.raises(sqlite3.IntegrityError, match="append-only"), store.db.writing():
            store.db.rows("UPDATE events SET data = '{}'")


@pytest.mark.parametrize("name", ["export.json", "backup.db"])
def test_an_old_export_or_backup_gives_the_same_events_and_adds_nothing_twice(folder, name):
    shutil.copy(folder / "games.db", folder / "backup.db")
    with Store(folder / "games.db") as migrated, Store() as fresh:
        before, old = export_of(migrated), (folder / name).read_bytes()
        assert bring(fresh, old).added == bring(migrated, old).known > 0
        assert export_of(migrated) == before
        assert json.loads(export_of(fresh))["matches"] == json.loads(before)["matches"]


def test_an_old_database_that_cannot_be_written_reads_as_if_migrated(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)  # a file's mode does not stop root
        with Store(folder / "games.db") as store:
            assert store.db.outdated
            unmigrated = export_of(store)
    with Store(folder / "games.db") as store:
        assert export_of(store) == unmigrated


def test_a_garbled_row_does_not_stop_the_migration(folder):
    with closing(sqlite3.connect(folder / "games.db")) as file, file:
        file.execute(
            "INSERT INTO events VALUES (1, 99999, 99999, '', NULL, 'camera', 'note', NULL, CAST(x'7bff' AS TEXT))"
        )
    with Store(folder / "games.db") as store:
        assert not store.db.outdated


def test_an_old_database_with_a_damaged_page_still_gives_what_is_left(folder):
    path = folder / "games.db"
    data = bytearray(path.read_bytes())
    size = int.from_bytes(data[16:18])
    page = data.rindex(b'"reason"') // size * size
    data[page : page + size] = bytes(size)
    path.write_bytes(data)
    with Store(path) as store:
        exported = json.loads(export_of(store))
        assert exported["damage"] and exported["matches"]
        with pytest.raises(Damaged):
            store.new_match("skipbo", ["Ann", "Bo"])
        assert json.loads(export_of(store)) == exported
