from pathlib import PurePosixPath, PureWindowsPath

import pytest

from companion.paths import is_on_a_share, sqlite_uri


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


@pytest.mark.parametrize(
    ("path", "shared"), [(r"\\nas\family\games.db", True), (r"C:\games.db", False), (r"\\?\C:\games.db", False)]
)
def test_a_mapped_drive_is_known_for_a_share(path, shared):
    assert is_on_a_share(PureWindowsPath(path)) == shared
