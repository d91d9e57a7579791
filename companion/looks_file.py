"""Looks as JSON lines, so that a film can be seen once and refereed again in a second."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from companion.sightings import Areas, Look, Sighting


def write_look(file: TextIO, look: Look, areas: Areas | None) -> None:
    """The first line holds the areas."""
    if not file.tell():
        print(json.dumps(areas and asdict(areas)), file=file)
    row = {key: value for key, value in asdict(look).items() if value or key not in ("at_edge", "remap", "arms")}
    print(json.dumps(row), file=file)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(part) for key, part in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def read_looks(path: Path) -> tuple[list[Look], Areas | None]:
    areas, *rows = (_frozen(json.loads(line)) for line in path.read_text("utf-8").splitlines())
    looks = [Look(**row | {"sightings": tuple(Sighting(**seen) for seen in row["sightings"])}) for row in rows]
    return looks, areas and Areas(**areas)
