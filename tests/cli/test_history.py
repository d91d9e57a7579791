import json

import pytest

from companion.cli import run
from companion.history import Store
from tests.history.evenings import eventful


@pytest.fixture
def companion(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPANION_DATA", str(tmp_path))
    with Store(tmp_path / "games.db") as store:
        eventful(store)

    def companion(*words, status=0):
        assert run(words) == status
        out, err = capsys.readouterr()
        return err if status else out

    return companion


def test_history_gives_a_line_for_each_match(companion):
    (line,) = companion(
        "history", "--json", "--game", "Skip-Bo", "--player", "zoë", "--since", "2020-01-01"
    ).splitlines()
    wanted = {"game": "skipbo", "players": ["Ann", "Zoë", "Bo"], "totals": [130, 0, 0], "moves": 5}
    assert wanted.items() <= json.loads(line).items() and json.loads(line)["id"]
    assert "Skip-Bo  Ann 130, Zoë 0, Bo 0  (Ann won; 2 rounds, 5 moves)" in companion("history")


def test_looking_at_a_database_that_is_not_there_makes_none(companion, tmp_path):
    assert companion("history", "--json", "--db", "typo.db") == ""
    assert not (tmp_path / "typo.db").exists()


def test_export_and_import_round_trip_and_a_second_import_adds_nothing(companion, tmp_path):
    (tmp_path / "all.json").write_text(exported := companion("export", "--format", "json"))
    assert companion("import", "all.json", "--db", "new.db") == "Added 3 matches.\n"
    assert json.loads(companion("import", "all.json", "--db", "new.db", "--json"))["added"] == 0
    assert companion("export", "--db", "new.db", "--format", "json", "--json") == exported


def test_export_as_csv(companion):
    assert companion("export", "--format", "csv").startswith('"match","started_at","game","round"')
    assert "--json cannot go with --format csv" in companion("export", "--format", "csv", "--json", status=2)


def test_a_damaged_import_gets_one_line_and_makes_no_database(companion, tmp_path):
    (tmp_path / "all.json").write_text(companion("export")[:900])
    error = companion("import", "all.json", "--db", "new.db", status=1)
    assert error.count("\n") == 1 and "cut off" in error
    assert not (tmp_path / "new.db").exists()


def test_a_backup_can_be_used_as_it_is_and_overwrites_nothing_unasked(companion):
    companion("backup", "copy.db")
    assert companion("export", "--db", "copy.db") == companion("export")
    assert "--force" in companion("backup", "copy.db", status=1)
    assert "database itself" in companion("backup", "games.db", "--force", status=1)
    assert "could not be written" in companion("backup", "no/such/folder.db", status=1)
