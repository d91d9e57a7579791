"""With next to no room, the history is still read and backed up. What is stored is this user's alone."""

import os
import shutil
import signal
import sys
from contextlib import contextmanager

import pytest

from companion.history import NotSaved, Store
from companion.history.storage.backups import keep_dated_backup
from companion.history.storage.database import back_up, backup_in_memory
from tests.history.evenings import bring, tallied

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size, and no modes")


@contextmanager
def no_file_grows_past(size):
    import resource

    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("room", [0, 4096, 16384])
@pytest.mark.parametrize("killed", [False, True])
def test_a_nearly_full_disk_is_read_to_its_last_move_and_backed_up(tmp_path, store, room, killed):
    (disk := tmp_path / "disk").mkdir()
    with Store(tmp_path / "games.db") as live:
        tallied(live, ["Ann", "Bo"], 0, [0, 7])
        if killed:  # the match is then in the write-ahead log only
            shutil.copy(tmp_path / "games.db-wal", disk)
            shutil.copy(tmp_path / "games.db", disk)
    if not killed:
        shutil.copy(tmp_path / "games.db", disk)
    with no_file_grows_past(room):
        for _ in range(2):  # the first start leaves a side file half made
            with Store(disk / "games.db") as full:
                assert full.matches()[0]["totals"] == [60, 0]
                copy = backup_in_memory(full.db)
                with pytest.raises(NotSaved):
                    back_up(full.db, disk / "copy.db")
    assert all(file.name.startswith("games.db") for file in disk.iterdir())
    bring(store, bytes(copy))
    assert store.matches()[0]["totals"] == [60, 0]


def open_to_others(folder):
    return [path.name for path in folder.iterdir() if path.stat().st_mode & 0o077]


def test_the_database_its_side_files_and_its_backups_are_private(tmp_path):
    before = os.umask(0o022)
    try:
        with Store(tmp_path / "games.db") as store:
            tallied(store, ["Ann", "Bo"], 0, [0, 7])
            back_up(store.db, tmp_path / "copy.db")
            keep_dated_backup(store.db, tmp_path / "backups")
            assert len(list(tmp_path.iterdir())) == 5
            assert open_to_others(tmp_path) + open_to_others(tmp_path / "backups") == []
    finally:
        os.umask(before)


def test_what_an_earlier_release_left_open_is_closed_and_nothing_else(tmp_path):
    Store(tmp_path / "games.db").close()
    (tmp_path / "games.db-files").mkdir()
    for name in ("games.db.format-1.bak", "letter.txt"):
        (tmp_path / name).touch()
    for path in tmp_path.iterdir():
        path.chmod(0o755)
    Store(tmp_path / "games.db").close()
    assert open_to_others(tmp_path) == ["letter.txt"]
