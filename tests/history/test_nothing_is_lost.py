import json
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Migrations

from companion.errors import BadInput
from companion.games.skipbo import scoring
from companion.history import NotSaved, Step, Store
from companion.history.exchange import exporting
from companion.history.storage import database, schema
from companion.history.views import reviewing
from fixtures.kills import kill_once
from tests.games.tables import build, discard
from tests.history.evenings import bring, eventful, tallied

FIXTURES = Path(__file__).parent / "format-1"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "jeux d'été #1" / "games.db"


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_match_resumes_as_it_was(path):
    with Store(path) as store:
        match = eventful(store)
        before = match.snapshot()
    with Store(path) as store:
        assert store.match(match.id).snapshot() == before


@pytest.mark.slow
def test_a_kill_loses_no_acknowledged_event(tmp_path):
    results = [kill_once(tmp_path / "games.db", seed) for seed in range(3)]
    assert sum(acknowledged for acknowledged, _ in results) > 0
    assert [lost for _, lost in results] == [0, 0, 0]


def test_a_full_disk_refuses_the_move_shows_nothing_of_it_and_the_match_goes_on_afterwards(path):
    with Store(path) as store:
        match = store.new_match("skipbo", ["Ann", "Bo"])
        store.db.rows("PRAGMA max_page_count = 1")  # SQLite then fails as on a full disk, at the present size
        with pytest.raises(NotSaved, match="the disk is full"):
            for _ in range(10_000):
                shown = match.snapshot()
                match.enter(discard(5, seat=match.state.turn))
        assert match.snapshot() == shown
        with Store(path) as other:
            assert other.match(match.id).snapshot() == shown
        store.db.rows("PRAGMA max_page_count = 100000")
        match.enter(discard(5, seat=match.state.turn))
        assert match.snapshot()["moves"] == shown["moves"] + 1


def test_two_programs_on_one_file_write_one_log(path):
    with Store(path) as one, Store(path) as other:
        match = one.new_match("skipbo", ["Ann", "Bo"])
        both = [match, other.match(match.id)]

        def play(writer):
            for _ in range(25):
                writer.refereeing.revise(add=[Step(build("W"))])

        threads = [threading.Thread(target=play, args=[writer]) for writer in both]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert both[0].snapshot() == both[1].snapshot()
        assert (one.matches()[0]["moves"], match.state.completed) == (50, 4)


def test_a_file_that_another_program_keeps_locked_gets_a_message(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Store(path) as store, closing(sqlite3.connect(path)) as other:
        match = store.new_match("skipbo", ["Ann", "Bo"])
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(NotSaved, match="locked"):
            match.enter(build(1))
        assert match.steps == []


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("Ann 70, Bo 0\n" * 100), "not a database"),
        (lambda path: path.write_text("\n"), "not a database"),
        (lambda path: sql(path, "CREATE TABLE recipes (name)"), "another program's"),
        (lambda path: (Store(path).close(), sql(path, "PRAGMA user_version = 99")), "newer Table Companion"),
        (lambda path: (Store(path).close(), path.write_bytes(path.read_bytes()[:5000])), "damaged"),
    ],
)
def test_a_file_that_is_not_our_database_is_refused_untouched(tmp_path, make, cause):
    make(tmp_path / "games.db")
    before = files(tmp_path)
    with pytest.raises(BadInput, match=cause):
        Store(tmp_path / "games.db")
    assert files(tmp_path) == before


@pytest.mark.parametrize("statement", ["UPDATE events SET t = 1", "DELETE FROM events"])
def test_the_log_is_append_only(match, store, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), store.db.writing():
        store.db.rows(statement)


@pytest.fixture
def next_format(monkeypatch):
    """Pretends that a later version adds a migration."""

    def add(migration):
        later = Migrations(schema.migrations.name)
        later()(schema.format_1)
        later()(schema.format_2)
        later()(schema.format_3)
        later(name="format_4")(migration)
        monkeypatch.setattr(schema, "migrations", later)
        monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)

    return add


def test_a_backup_is_made_before_a_migration(tmp_path, next_format):
    path = Path(shutil.copy(FIXTURES / "games.db", tmp_path))
    next_format(lambda db: db["matches"].add_column("place", str))
    Store(path).close()
    assert sql(path, "PRAGMA user_version") == [(4,)]
    assert sql(
        tmp_path / "games.db.format-1.bak", "SELECT user_version, count(*) FROM pragma_user_version, matches"
    ) == [(1, 3)]


def test_a_migration_that_fails_changes_nothing(tmp_path, next_format):
    path = Path(shutil.copy(FIXTURES / "games.db", tmp_path))
    next_format(lambda db: (db.execute("DELETE FROM pictures"), db.execute("no such statement")))
    with Store(path) as store, pytest.raises(BadInput, match="could not be saved"):
        assert store.count() == 2
        store.new_match("skipbo", ["Ann", "Bo"])
    assert sql(path, "SELECT user_version, count(*) FROM pragma_user_version, pictures") == [(1, 6)]


def test_results_stay_as_they_were_tallied_when_the_rules_change(path, monkeypatch):
    with Store(path) as store:
        match_id = tallied(store, ["Ann", "Bo"], 0, [0, 9]).id
    monkeypatch.setattr(scoring, "POINTS_FOR_WINNING", 1000)
    with Store(path) as store, Store() as imported:
        store.match(match_id).refereeing.revise(add=[Step(build(1))])
        bring(imported, "".join(exporting.as_json(store)).encode())
        assert store.match(match_id).snapshot()["totals"] == imported.matches()[0]["totals"] == [70, 0]


def test_a_database_of_format_1_still_opens_with_its_scores_replays_and_pictures(tmp_path):
    with Store(shutil.copy(FIXTURES / "games.db", tmp_path)) as store:
        short, long = store.matches()
        assert (long["players"], long["totals"], long["winners"]) == (["Ann", "Zoë", "Bo"], [130, 0, 0], [0])
        assert (short["players"], short["totals"]) == (["Ann", "=Bo+1"], [12, 0])
        frames = reviewing.replay(store, long["id"], 1)["frames"]
        assert [frame["kind"] for frame in frames] == [
            "deal",
            "step",
            "step",
            "foul",
            "question",
            "step",
            "note",
            "tally",
        ]
        assert store.pictures.jpeg(frames[3]["pictures"]["after"]).startswith(b"\xff\xd8")
        assert store.match(long["id"]).undo()


def test_an_export_of_format_1_still_imports_as_the_same_history(tmp_path, store):
    bring(store, (FIXTURES / "export.json").read_bytes())
    with Store(shutil.copy(FIXTURES / "games.db", tmp_path)) as kept:
        assert json.loads("".join(exporting.as_json(store))) == json.loads("".join(exporting.as_json(kept)))
