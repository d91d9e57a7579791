"""The pictures of calls, round ends and moves, kept within a budget for each match."""

import io
from collections.abc import Mapping

from companion.history.storage.database import Database

PICTURE_BYTES = 40_000  # a few piles are still easy to read at this size
MATCH_BYTES = 4_000_000  # for calls and round ends
MOVES_BYTES = 4_000_000  # and for moves, so that those never crowd out a foul's picture
OF_A_MOVE = "role IN ('pile', 'stock')"
QUALITY = 70
SHRINK = 0.75  # of the width, at each try

Pair = Mapping[str, bytes | None]  # JPEGs under "before" and "after" or, of a move, "pile" and "stock"


class Pictures:
    def __init__(self, db: Database) -> None:
        self._db = db

    @property
    def kept(self) -> bool:
        """Whether new pictures are stored."""
        return not self._db.rows("SELECT 1 FROM settings WHERE name = 'keep_pictures' AND value = 'false'")

    def keep(self, wanted: bool) -> None:
        with self._db.writing():
            self._db.rows("REPLACE INTO settings VALUES ('keep_pictures', ?)", "true" if wanted else "false")

    def add(self, match: int, event: int, pair: Pair | None) -> None:
        """Past the budget a match's oldest pictures go, since the newest are the ones being argued about."""
        self._add(match, {event: pair or {}}, f"NOT {OF_A_MOVE}", MATCH_BYTES)

    def add_of_moves(self, match: int, pairs: Mapping[int, Pair]) -> None:
        self._add(match, pairs, OF_A_MOVE, MOVES_BYTES)

    def _add(self, match: int, pairs: Mapping[int, Pair], kind: str, budget: int) -> None:
        rows = [(event, role, jpeg) for event, pair in pairs.items() for role, jpeg in pair.items() if jpeg]
        if not rows or not self.kept:
            return
        with self._db.writing():
            for event, role, jpeg in rows:
                self._db.rows("REPLACE INTO pictures VALUES (NULL, ?, ?, ?, ?)", match, event, role, _small(jpeg))
            self._db.rows(
                f"""DELETE FROM pictures WHERE id IN (
                    SELECT id FROM (
                        SELECT id, sum(length(jpeg)) OVER (ORDER BY id DESC) AS used
                        FROM pictures WHERE match = ? AND {kind}
                    ) WHERE used > ?
                )""",
                match,
                budget,
            )

    def of_match(self, match: int, moves_too: bool = False) -> dict[int, dict[str, int]]:
        """Picture ids by event and role. Those of moves are many, and the live page shows none."""
        found: dict[int, dict[str, int]] = {}
        sql = f"SELECT event, role, id FROM pictures WHERE match = ? AND (? OR NOT {OF_A_MOVE})"
        for event, role, picture in self._db.rows(sql, match, moves_too):
            found.setdefault(event, {})[role] = picture
        return found

    def usage(self) -> tuple[int, int]:
        """How many pictures there are, and their bytes."""
        number, size = self._db.rows("SELECT count(*), total(length(jpeg)) FROM pictures")[0]
        return number, int(size)

    def jpeg(self, picture: int) -> bytes | None:
        rows = self._db.rows("SELECT jpeg FROM pictures WHERE id = ?", picture) if 0 < picture < 2**63 else []
        return rows[0][0] if rows else None

    def remove(self, match: int | None = None) -> None:
        """Remove one match's pictures, or all of them, for good."""
        with self._db.writing():
            self._db.rows("DELETE FROM pictures WHERE ?1 IS NULL OR match = ?1", match)
        self._db.rows("PRAGMA wal_checkpoint(TRUNCATE)")  # the write-ahead log holds copies too


def _small(jpeg: bytes) -> bytes:
    if len(jpeg) <= PICTURE_BYTES:
        return jpeg
    from PIL import Image  # only now, so that the history commands start quickly

    picture = Image.open(io.BytesIO(jpeg)).convert("RGB")
    while True:
        picture.save(out := io.BytesIO(), "JPEG", quality=QUALITY, optimize=True)
        if out.tell() <= PICTURE_BYTES:
            return out.getvalue()
        picture = picture.resize((max(1, int(picture.width * SHRINK)), max(1, int(picture.height * SHRINK))))
