"""Keeps Ultralytics from sending analytics, installing packages or fetching a font."""

import os
from pathlib import Path


def keep_offline(folder: Path) -> None:
    """Call before Ultralytics is imported."""
    (folder / "Ultralytics").mkdir(parents=True, exist_ok=True)
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="False", YOLO_CONFIG_DIR=str(folder))
