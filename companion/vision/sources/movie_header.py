"""What an MP4 or QuickTime file says of itself, and OpenCV does not pass on."""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO, NamedTuple

EPOCH = datetime(1904, 1, 1, tzinfo=UTC)
EARLIEST = datetime(1995, 1, 1, tzinfo=UTC)  # an earlier date comes from a clock that was never set
MOST_BOXES = 100  # side by side, before the one that we want


class MovieHeader(NamedTuple):
    seconds: float | None = None  # that it plays for; a trimmed film holds more frames than that
    taken: datetime | None = None


def movie_header(path: Path) -> MovieHeader:
    """Empty for any other kind of file."""
    with path.open("rb") as file:
        movie = next((span for name, span in _boxes(file, 0, path.stat().st_size) if name == b"moov"), None)
        parts = dict(_boxes(file, *movie)) if movie else {}
        if b"mvhd" not in parts:
            return MovieHeader()
        file.seek(parts[b"mvhd"][0])
        fields = file.read(32).ljust(32, b"\0")
    created, _, per_second, length = struct.unpack_from(">QQIQ" if fields[0] else ">IIII", fields, 4)
    known = EARLIEST - EPOCH < timedelta(seconds=min(created, 2**40)) < datetime.now(UTC) - EPOCH
    whole = per_second and length and b"mvex" not in parts  # that of a film in fragments counts only the first
    return MovieHeader(length / per_second if whole else None, EPOCH + timedelta(seconds=created) if known else None)


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, tuple[int, int]]]:
    """Each one's name, and where its content starts and ends."""
    for _ in range(MOST_BOXES):
        file.seek(start)
        size, name, long_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
        head, size = (16, long_size) if size == 1 else (8, size or end - start)
        if not head <= size <= end - start:
            return
        yield name, (start + head, start + size)
        start += size
