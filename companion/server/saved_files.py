"""What is kept from one night to the next, beside the database: layouts, taught decks and what play has taught."""

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from companion.errors import BadInput
from companion.files import private_folder
from companion.games.catalog import GAMES
from companion.server.files import write_object
from companion.vision.plane.table_file import TableFile

if TYPE_CHECKING:
    from companion.teaching.learnt import Learnt


class SavedFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._learnt: dict[str, Learnt] = {}

    def _layout_path(self, game: str, seats: int) -> Path:
        return self._folder / f"{game}-{seats}-seats.json"

    def layout(self, game: str, seats: int) -> TableFile | None:
        try:
            return TableFile.load(self._layout_path(game, seats))
        except BadInput:  # none is saved, or it is damaged: the camera finds the table by itself
            return None

    def save_layout(self, game: str, seats: int, layout: TableFile | None) -> None:
        if layout:
            write_object(self._layout_path(game, seats), layout.to_json())
        else:
            self._layout_path(game, seats).unlink(missing_ok=True)

    def deck_path(self, game: str) -> Path:
        return self._folder / f"{game}.deck"

    def deck(self, game: str) -> Path | None:
        path = self.deck_path(game)
        return path if path.is_file() else None

    def taught_games(self) -> list[str]:
        return [game for game in GAMES if self.deck(game)]

    def _learnt_path(self, game: str) -> Path:
        return self._folder / f"{game}.learnt"

    def learnt(self, game: str) -> "Learnt":
        from companion.teaching.learnt import Learnt  # it needs the models

        return self._learnt.setdefault(game, Learnt(self._learnt_path(game)))

    def learnt_games(self) -> list[str]:
        return [game for game in GAMES if self._learnt_path(game).is_file()]

    def forget_learnt(self, game: str) -> None:
        self.learnt(game).forget()

    def upload_path(self, name: str) -> Path:
        """A new place for an uploaded video, under its own name so that messages about it make sense."""
        uploads = self._folder / "uploads"
        private_folder(uploads)
        return Path(tempfile.mkdtemp(dir=uploads)) / name

    def clear_uploads(self) -> None:
        shutil.rmtree(self._folder / "uploads", ignore_errors=True)
