"""The small files that the server keeps beside the database."""

import json
from pathlib import Path
from typing import Any

from companion.files import private_folder, write_file


def write_object(path: Path, content: dict[str, Any]) -> None:
    private_folder(path.parent)
    write_file(path, json.dumps(content, indent=1).encode())


def read_object(path: Path) -> dict[str, Any]:
    """These files hold only conveniences, so a missing or damaged one counts as empty."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}
