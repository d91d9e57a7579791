"""The one way to open a packed file, such as a workbook, a bundle or a deck. A few kB can unpack to many GB."""

import zipfile
from pathlib import Path
from typing import IO

from companion.errors import BadInput
from companion.language import phrase

MOST_PARTS = 20_000  # a report has some 300, and each costs memory or a file however empty it is
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python unpacks the others without a bound


def open_packed(source: Path | IO[bytes], most_bytes: int, name: str) -> zipfile.ZipFile:
    """Raises `zipfile.BadZipFile` for what is no archive, or lies about its sizes."""
    archive = zipfile.ZipFile(source)
    try:
        parts = archive.infolist()
        if len(parts) > MOST_PARTS:
            raise BadInput(phrase("{name} holds more than {n} files.", name=name, n=MOST_PARTS))
        if sum(part.file_size for part in parts) > most_bytes:
            raise BadInput(phrase("{name} unpacks to more than {n} MB.", name=name, n=most_bytes // 10**6))
        for part in parts:
            _check_size(archive, part)
    except BaseException:
        archive.close()
        raise
    return archive


def _check_size(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    """Whoever reads a part in one go unpacks all that is there, and only then cuts it to the size that was stated."""
    if part.compress_type not in METHODS:
        raise zipfile.BadZipFile("it is packed in an unusual way")
    stated = part.file_size
    part.file_size += 1  # or what lies past the stated size would go unnoticed
    try:
        with archive.open(part) as file:
            size = sum(map(len, iter(lambda: file.read(1 << 16), b"")))
    finally:
        part.file_size = stated
    if size > stated:
        raise zipfile.BadZipFile("it is larger than it says")
