import os
import stat
import sys

import pytest

from companion import files
from companion.paths import data_folder

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps rights in another way")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    files.write_file(path := tmp_path / "deck", b"old")
    with pytest.raises(OSError, match="full"), files.drafting(path) as draft:
        draft.write_bytes(b"ne")
        draft.with_name(f"{draft.name}-journal").write_bytes(b"x")
        raise OSError("full")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("deck", b"old")]


def test_a_missing_folder_is_reported_under_the_name_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as raised:
        files.write_file(tmp_path / "no" / "deck", b"")
    assert raised.value.filename == str(tmp_path / "no" / "deck")


@posix
def test_what_is_written_is_private_even_where_the_old_file_was_not(tmp_path):
    for name in ("whole", "log"):
        (tmp_path / name).write_text("old")
    files.write_file(tmp_path / "whole", b"new")
    files.open_log(tmp_path / "log").close()
    assert [mode(tmp_path / name) for name in ("whole", "log")] == [0o600, 0o600]
    assert mode(files.private_folder(tmp_path / "a" / "b")) == 0o700


@posix
def test_a_link_stays_a_link_and_a_pipe_stays_a_pipe(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "real")
    files.write_file(link, b"new")
    assert link.is_symlink() and (tmp_path / "real").read_bytes() == b"new"
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(OSError, match="ordinary"):
        files.write_file(pipe, b"new")
    assert pipe.is_fifo()


@posix
@pytest.mark.parametrize(("holds", "wanted"), [("games.db", 0o700), ("letter.txt", 0o755)])
def test_the_data_folder_is_closed_unless_it_is_shared_with_other_files(tmp_path, monkeypatch, holds, wanted):
    (folder := tmp_path / "data").mkdir()
    (folder / holds).touch()
    monkeypatch.setenv("COMPANION_DATA", str(folder))
    assert mode(data_folder()) == wanted
