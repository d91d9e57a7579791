"""Looks as JSON lines, so that a film can be seen once and refereed again in a second."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

import msgspec

from companion.errors import BadInput
from companion.tracking.looks import Areas, Look

SELDOM = ("at_edge", "remap", "arms", "poor", "rows")  # written only where a look has them


def write_look(file: TextIO, look: Look, areas: Areas | None) -> None:
    """The first line holds the areas."""
    if not file.tell():
        print(json.dumps(areas and asdict(areas)), file=file)
    row = {key: value for key, value in asdict(look).items() if value or key not in SELDOM}
    print(json.dumps(row), file=file)


def read_looks(path: Path) -> tuple[list[Look], Areas | None]:
    """A last line that a crash cut short is left out."""
    head, *rows = path.read_bytes().split(b"\n")
    try:
        areas = msgspec.json.decode(head, type=Areas | None) if rows else None
        return [msgspec.json.decode(row, type=Look) for row in rows[:-1] if row.strip()], areas
    except msgspec.DecodeError as error:
        raise BadInput(f"The sightings in {path.name} are damaged: {error}.") from None
