"""Where the bundled files and the user's own files are."""

import os
from pathlib import Path, PurePath
from urllib.parse import quote

from platformdirs import user_data_path

from companion.files import private_folder

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data folders inside the package; a checkout keeps them beside it.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

MODELS = _BUNDLE / "models"
WEB = _BUNDLE / "web"
CALIBRATION = _BUNDLE / "calibration"
DATABASE = "games.db"


def data_folder() -> Path:
    """The folder for matches, decks, layouts and the certificate. It is made if it is missing."""
    if not (chosen := os.environ.get("COMPANION_DATA")):
        return private_folder(user_data_path("table-companion", appauthor=False))
    folder = Path(chosen).expanduser()
    shared = folder.is_dir() and any(not path.name.startswith(DATABASE) for path in folder.iterdir())
    return folder if shared else private_folder(folder)  # where others' files lie too, only ours are closed


def default_database() -> Path:
    return data_folder() / DATABASE


def sqlite_uri(path: PurePath) -> str:
    """An absolute path as SQLite takes it. `as_uri` gives a mapped drive's server as the host, which SQLite refuses."""
    name = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{name}" if name.startswith("/") else f"file:///{name}"


def is_on_a_share(path: PurePath) -> bool:
    """Whether a resolved path lies on a Windows network share, as one on a mapped drive does."""
    return path.drive.startswith("\\\\") and not path.drive.endswith(":")
