"""A damaged or full disk never costs the good copy."""

import io
import json
import os
import random
import sqlite3
from contextlib import closing

import pytest

from companion.errors import BadInput
from companion.history import NotSaved, Store
from companion.history.exchange import exporting, importing
from companion.history.storage import backups
from companion.history.storage.database import back_up
from companion.history.storage.failures import Damaged
from fixtures.matches import play_match
from tests.games.tables import build
from tests.history.evenings import bring, eventful, tallied

PAGE = 4096


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The bytes of a database of several matches."""
    path = tmp_path_factory.mktemp("whole") / "games.db"
    with Store(path) as store:
        eventful(store)
        for seed in range(3):
            play_match(store, "skipbo", ["Ann", "Bo"], seed, stock=5, rules={"target": 0})
    return path.read_bytes()


def with_page_wiped(data, marker):
    start = data.rindex(marker) // PAGE * PAGE
    return data[:start] + bytes(PAGE) + data[start + PAGE :]


DAMAGE = {
    "a lost block": lambda data: with_page_wiped(data, b'"from":"stock"'),
    "a bad byte in a move": lambda data: b'"to";"build'.join(data.rsplit(b'"to":"build', 1)),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_backup_of_a_damaged_database_does_not_replace_a_good_one(tmp_path, whole, damage):
    (tmp_path / "good.db").write_bytes(whole)
    (tmp_path / "games.db").write_bytes(damage(whole))
    with Store(tmp_path / "games.db") as store, pytest.raises(Damaged, match="No backup was made"):
        back_up(store.db, tmp_path / "good.db")
    assert (tmp_path / "good.db").read_bytes() == whole
    assert sorted(os.listdir(tmp_path)) == ["games.db", "good.db"]


@pytest.mark.parametrize("damage", [*DAMAGE.values(), lambda data: data[:-PAGE]], ids=[*DAMAGE, "cut short"])
def test_what_can_be_read_of_a_damaged_database_is_saved_and_a_good_backup_completes_it(store, whole, damage):
    rescued = bring(store, damage(whole))
    assert rescued.added >= 5 and "could" in rescued.damage
    assert bring(store, whole).copied == 0
    with Store() as sound:
        bring(sound, whole)
        assert store.matches() == sound.matches()


def test_an_export_of_a_damaged_database_holds_the_rest_and_says_so(tmp_path, whole, store):
    (tmp_path / "games.db").write_bytes(DAMAGE["a lost block"](whole))
    with Store(tmp_path / "games.db") as damaged:
        text = "".join(exporting.as_json(damaged))
    assert "The file is damaged" in json.loads(text)["damage"]
    assert bring(store, text).added >= 5


@pytest.mark.slow
def test_any_bad_block_gives_a_rescue_or_one_line(whole):
    rng, rescued = random.Random(0), 0
    for start in rng.sample(range(0, len(whole), PAGE), 12):
        with Store() as store:
            try:
                rescued += bring(store, whole[: start + 100] + rng.randbytes(500) + whole[start + 600 :]).added > 0
            except BadInput as error:
                assert "Nothing was imported" in str(error)
            assert all(store.match(match["id"]).snapshot() for match in store.matches())
    assert rescued >= 6


@pytest.mark.parametrize("garbled", [b'"rounds_won";', b'"rounds_wom":', b'"rounds_\xffon":'])
def test_a_damaged_summary_is_made_again(tmp_path, whole, garbled):
    listed = []
    for name, data in (("whole.db", whole), ("damaged.db", whole.replace(b'"rounds_won":', garbled))):
        (tmp_path / name).write_bytes(data)
        with Store(tmp_path / name) as store:
            listed.append(store.matches())
    assert listed[0] == listed[1] != []


def test_a_write_protected_file_is_read_untouched_and_written_once_it_may_be(tmp_path, whole, monkeypatch):
    (path := tmp_path / "backup.db").write_bytes(whole)
    with monkeypatch.context() as protected:
        protected.setattr(os, "access", lambda *_: False)  # a file's mode does not stop root
        store = Store(path)
        match = store.match(store.matches()[0]["id"])
        with pytest.raises(NotSaved, match="write-protected"):
            match.pause()
        assert (os.listdir(tmp_path), path.read_bytes()) == (["backup.db"], whole)
    with store:
        assert match.pause()


def test_the_wrong_kind_of_file_is_refused_from_its_first_bytes():
    film = io.BytesIO(b"\0\0\0\x18ftypmp42" + bytes(10_000_000))
    with pytest.raises(BadInput, match="not an export, a backup, or a spreadsheet"):
        importing.unpack(film)
    assert film.tell() == importing.CHUNK_BYTES


def test_a_move_can_be_made_between_two_matches_of_an_import(tmp_path, whole, monkeypatch):
    with Store(tmp_path / "games.db") as store, Store(tmp_path / "games.db") as other:
        match, loads = other.new_match("skipbo", ["Ann", "Bo"]), json.loads
        with importing.unpack(io.BytesIO(whole)) as parcel:
            reading = lambda line: (line.startswith('[{"id"') and match.enter(build("W")), loads(line))[1]  # noqa: E731
            monkeypatch.setattr(json, "loads", reading)
            assert parcel.add_to(store).added == len(match.steps) == 6


def test_a_backups_pictures_join_matches_that_came_in_without_them(store, whole):
    with Store() as source:
        pictures = bring(source, whole).pictures
        bring(store, "".join(exporting.as_json(source)))
    store.pictures.keep(False)
    assert f"Left out {pictures} pictures, since keeping pictures is switched off" in str(bring(store, whole))
    store.pictures.keep(True)
    assert [bring(store, whole).pictures for _ in range(2)] == [pictures, 0]


def test_a_few_dated_backups_are_kept(tmp_path):
    (folder := tmp_path / "backups").mkdir()
    for day in range(1, 8):
        (folder / f"games-2001-01-0{day}.db").write_text("old")
    with Store(tmp_path / "games.db") as store:
        tallied(store, ["Ann", "Bo"], 0, [0, 1])
        backups.keep_dated_backup(store.db, folder)
    today, *older = backups.dated_backups(folder)
    assert [path.name[-4] for path in older] == list("7654")
    with closing(sqlite3.connect(today)) as copy:
        assert copy.execute("SELECT count(*) FROM matches").fetchone() == (1,)


def test_commits_are_flushed_as_macos_needs(store):
    assert store.db.rows("PRAGMA fullfsync") == [(1,)]
