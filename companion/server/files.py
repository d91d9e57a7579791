"""The small files that the server keeps beside the database."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any


def write_private(path: Path, content: bytes) -> None:
    """Write whole or not at all, readable by this user alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".draft")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_object(path: Path, content: dict[str, Any]) -> None:
    write_private(path, json.dumps(content, indent=1).encode())


def read_object(path: Path) -> dict[str, Any]:
    """These files hold only conveniences, so a missing or damaged one counts as empty."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
