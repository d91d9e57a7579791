from pathlib import PurePosixPath, PureWindowsPath

import pytest

from companion.paths import sqlite_uri


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PurePosixPath("/games/who won?.db"), "file:///games/who%20won%3F.db"),
        (PureWindowsPath(r"C:\Games\games.db"), "file:///C:/Games/games.db"),
        (PureWindowsPath(r"\\nas\family\games.db"), "file:////nas/family/games.db"),
    ],
)
def test_sqlite_is_never_given_a_host(path, uri):
    assert sqlite_uri(path) == uri
