"""The one way to write a file: whole or not at all, and for this user alone. Windows leaves that to the folder."""

import errno
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

FILE_MODE, FOLDER_MODE = 0o600, 0o700
DRAFT = ".partial"


def write_file(path: Path, content: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(content)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """An empty file to fill, which takes the place of `path` if the block ends well. The folder must exist."""
    target = path.resolve()  # a link stays a link
    if target.exists() and not target.is_file():
        raise OSError(errno.EEXIST, "it is not an ordinary file", str(path))
    try:
        handle, name = tempfile.mkstemp(DRAFT, ".", target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the draft's name means nothing to a user
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        draft.replace(target)
    finally:
        for left in draft.parent.glob(f"{draft.name}*"):  # with what its writer put beside it
            left.unlink()


def remove_drafts(folder: Path) -> None:
    """What a crash left in a folder that nothing else is writing to."""
    for left in folder.glob(f".*{DRAFT}*"):
        left.unlink()


def open_log(path: Path) -> TextIO:
    """A new text file that grows line by line, so that a crash costs only its end."""
    file = open(path, "w", 1, "utf-8", opener=lambda name, flags: os.open(name, flags, FILE_MODE))  # noqa: SIM115
    make_private(path)
    return file


def private_folder(path: Path) -> Path:
    """A folder of our own, made if it is missing. One that an earlier release left open to others is closed."""
    path.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
    make_private(path)
    return path


def make_private(*paths: Path) -> None:
    """Take others' rights away from those that exist. Some disks keep no rights, and another's file is left alone."""
    for path in paths:
        with suppress(OSError):
            mode = path.stat().st_mode
            if mode & 0o077 and (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
                path.chmod(stat.S_IMODE(mode) & ~0o077)
