"""Adding an export, a backup or old scores to a history: checked whole first, then written one match at a time."""

import errno
import hashlib
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from msgspec import UNSET

from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import Json
from companion.history.exchange import bg_stats, export_shapes, exporting, settings
from companion.history.exchange.consistency import Consistency
from companion.history.exchange.export_reader import EACH_MATCH, export_parts
from companion.history.exchange.export_shapes import as_event, check_time
from companion.history.exchange.old_scores.marks import Choices, Marks
from companion.history.exchange.old_scores.scores import OldScores
from companion.history.exchange.rescue import Rescue
from companion.history.exchange.sheets.grids import LARGEST_SHEET
from companion.history.exchange.spreadsheets import Spreadsheet, may_be_a_sheet
from companion.history.log.events import Event, compact, read_events, up_to_date, write_events
from companion.history.storage import schema
from companion.history.storage.failures import Damaged, NotFound, cause_of
from companion.history.storage.players import tidy
from companion.history.store import Store
from companion.history.summaries import save_summary
from companion.history.views import labels
from companion.jsontext import first_letter
from companion.language import phrase, tr, translated
from companion.shapes import given, read, shown, whole

LARGEST_FILE = 1_000_000_000  # bytes: some 2,000 full matches as JSON
CHUNK_BYTES = 1 << 16
SQLITE_HEADER = b"SQLite format 3\0"


class Added(NamedTuple):
    added: int = 0  # matches that were new
    continued: int = 0  # had been played further in the file, or corrected in a sheet
    copied: int = 0  # had been played on differently here and in the file, so both are kept
    known: int = 0
    restored: int = 0  # had been deleted here
    pictures: int = 0
    pictures_left_out: int = 0  # since keeping pictures is switched off
    damage: str = ""  # what could not be read
    notes: str = ""  # how old scores were understood, and which settings came along

    def __str__(self) -> str:
        more = {
            tr("{n} brought up to date", n=self.continued): self.continued,
            tr("{n} played on differently in the two places, and kept both ways", n=self.copied): self.copied,
            tr("{n} brought back from the deleted ones", n=self.restored): self.restored,
            tr("{n} here already", n=self.known): self.known,
        }
        things = labels.together([labels.matches(self.added), *[labels.pictures(self.pictures)] * bool(self.pictures)])
        said = ["; ".join([tr("Added {things}", things=things), *(what for what, n in more.items() if n)]) + "."]
        if self.pictures_left_out:
            pictures = labels.pictures(self.pictures_left_out)
            said.append(tr("Left out {pictures}, since keeping pictures is switched off.", pictures=pictures))
        return " ".join(filter(None, (*said, self.notes, self.damage)))


class Parcel:
    """A file that has been checked. Its matches wait on the disk, one to a line, until the parcel is closed."""

    def __init__(self) -> None:
        self._held = ExitStack()
        self._folder = Path(self._held.enter_context(tempfile.TemporaryDirectory()))
        self._checked = self._held.enter_context((self._folder / "matches").open("w+", encoding="ascii"))
        self._players: list[Json] = []
        self._backup: Rescue | None = None
        self._old: OldScores | None = None
        self._sheets: Spreadsheet | None = None
        self._settings: Json = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def fill_from_export(self, parts: Iterable[tuple[str | None, Any]]) -> None:
        head: dict[str, Any] = {}
        ids: set[str] = set()
        seated: set[str] = set()
        for key, value in parts:
            if key is EACH_MATCH:
                seated |= self._check(value, ids, outdated=head.get("format") != schema.FORMAT)
            else:
                head[key] = value
                _check_head(head, complete=False)
        if "application" not in head and head.keys() >= bg_stats.KEYS:
            self._old = bg_stats.read_bg_stats(head, Marks({}))
            return
        _check_head(head, complete=True)
        read(head, export_shapes.Head, "file")
        self._players, self._settings = _players(head["players"]), settings.checked(head.get("settings", {}))
        if missing := seated - {player["id"] for player in self._players}:
            raise BadInput(f'The player {min(missing)} has played, but is missing from "players".')

    def fill_from_sheet(self, chunks: Iterable[bytes], choices: Choices) -> None:
        data = bytearray()
        for chunk in chunks:
            data += chunk
            if len(data) > LARGEST_SHEET:
                raise BadInput(phrase("A spreadsheet may have {most} MB.", most=LARGEST_SHEET // 10**6))
        self._sheets = Spreadsheet(bytes(data), choices)
        self._old = self._sheets.scores

    def fill_from_backup(self, chunks: Iterable[bytes], latest_moves: Path | None) -> None:
        path = self._folder / "backup.db"
        with path.open("wb") as file:
            file.writelines(chunks)
        if latest_moves and latest_moves.is_file():
            shutil.copyfile(latest_moves, f"{path}-wal")
        try:
            db = self._held.enter_context(Store(path, rescue=True)).db
        except Damaged:
            raise BadInput(phrase("The file is damaged past reading.")) from None
        except BadInput as error:
            raise BadInput(str(error).replace(str(path), "The file")) from None
        self._backup = backup = Rescue(db)
        ids: set[str] = set()
        for match in backup.matches(checked=True):
            self._check(match, ids)
        self._players, self._settings = _players(backup.players()), settings.settings_in(db)
        if backup.report and not ids:
            raise BadInput(backup.report)

    def _check(self, match: Any, ids: set[str], *, outdated: bool = False) -> set[str]:
        """Check a match and put it by. Gives its players."""
        try:
            if read(match, export_shapes.Match, "match").id in ids:
                raise BadInput(phrase("it is in the file twice."))
            if match["deleted_at"] is not None:
                check_time(match["deleted_at"], "deleted_at")
            check = Consistency(catalog.find(match["game"]))
            ledger = check.ledger(match["events"])
            summary = ledger.summary()
        except BadInput as error:
            place = len(ids) + 1
            raise BadInput(
                f"Match {place} is damaged: {error}", phrase("Match {place} in that file is damaged.", place=place)
            ) from None
        ids.add(match["id"])
        for event in match["events"] if outdated else ():  # or it would differ from the same match, migrated here
            event["data"] = up_to_date(as_event(event)).data
        print(compact([match, summary, ledger.started_at]), file=self._checked)
        return check.players

    def flush(self) -> None:
        self._checked.flush()

    def preview(self, store: Store) -> Json | None:
        """How old scores were understood. An export or a backup leaves nothing to understand."""
        if self._old is None:
            return None
        return self._old.preview(store) | {"sheets": list(self._sheets.shown()) if self._sheets else []}

    def require_settled(self, store: Store | None = None) -> None:
        """Refuses what is still ambiguous. With a history, that includes which of its matches are meant."""
        if self._old is not None:
            with _nothing_imported():
                self._old.require_settled(store)

    def add_to(self, store: Store) -> Added:
        """The lock is let go after each match, so that a game goes on meanwhile."""
        if self._old is not None:
            with _nothing_imported():
                plans = self._old.plan(store)
            outcomes: Json = Counter(plan.outcome for plan in self._old.carry_out(store, plans))
            return Added(**outcomes, notes=" ".join(map(translated, self._old.marks.notes)))
        counts: Counter[str] = Counter()
        store.players.welcome(self._players)
        self._checked.seek(0)
        for match, summary, started_at in map(json.loads, self._checked):
            pictures = self._backup.pictures(match["id"]) if self._backup else []
            with store.db.writing():
                number, outcome = _add_match(store, match, summary, started_at)
                counts[outcome] += 1
                here = store.pictures.of_match(number)
                for event, role, jpeg in pictures:
                    if 0 < event <= len(match["events"]) and role not in here.get(event, ()):
                        counts["pictures" if store.pictures.kept else "pictures_left_out"] += 1
                        store.pictures.add(number, event, {role: jpeg})
        numbers: Json = dict(counts)
        notes = " ".join(settings.adopt(store, self._settings))  # last, so that the pictures that were kept come too
        return Added(**numbers, notes=notes, damage=self._backup.report if self._backup else "")


def _add_match(store: Store, match: Mapping[str, Any], summary: Json, started_at: str) -> tuple[int, str]:
    events, match_id, copy = [as_event(event) for event in match["events"]], match["id"], False
    while (fork := _fork(stored := _stored_events(store, match_id), events)) is not None:
        # The copy's id comes from where the two part, so the same file finds the same copy again.
        match_id, copy = hashlib.sha256(f"{match_id} {fork.id} {fork.at}".encode()).hexdigest()[:32], True
    game = catalog.find(match["game"]).name
    number = store.find(match_id)[0] if stored else store.add_row(match_id, game, match["deleted_at"])
    known = "known"
    if stored and not copy and store.find(match_id)[2] and not match["deleted_at"]:
        with suppress(BadInput):  # two of its players have been merged since
            store.restore(match_id)
            known = "restored"
    if len(events) <= len(stored):
        return number, known
    write_events(store.db, number, events[len(stored) :])
    save_summary(store.db, number, summary, started_at)
    return number, "continued" if stored else "copied" if copy else "added"


def _stored_events(store: Store, match_id: str) -> list[Event]:
    try:
        return read_events(store.db, store.find(match_id)[0])
    except NotFound:
        return []


def _fork(ours: list[Event], theirs: list[Event]) -> Event | None:
    """Their first event that differs from ours."""
    return next((other for one, other in zip(ours, theirs, strict=False) if one != other), None)


def unpack(file: IO[bytes], choices: Choices | None = None, latest_moves: Path | None = None) -> Parcel:
    """Its first bytes tell what it is. `latest_moves` is the write-ahead log of a database that was in use."""
    chunks = _chunks(file)
    with _nothing_imported(), _needing_room(), ExitStack() as undo:
        head, parcel = next(chunks, b""), undo.enter_context(Parcel())
        if head.startswith(SQLITE_HEADER):
            parcel.fill_from_backup(chain([head], chunks), latest_moves)
        elif (start := first_letter(head)) == "{":
            parcel.fill_from_export(export_parts(head, chunks))
        elif start and may_be_a_sheet(head):
            parcel.fill_from_sheet(chain([head], chunks), choices or Choices())
        elif start:
            raise BadInput(phrase("The file is not an export, a backup, or a spreadsheet in CSV or .xlsx."))
        else:
            raise BadInput(phrase("The file is empty."))
        parcel.flush()
        undo.pop_all()
    return parcel


def unpack_file(path: Path, choices: Choices) -> Parcel:
    if path.is_dir():
        raise BadInput(phrase("{name} is a folder, not a file.", name=path))
    try:
        _check_size(path.stat().st_size)
        file = path.open("rb")
    except OSError as error:
        raise BadInput(phrase("{name} cannot be read: {cause}.", name=path, cause=error.strerror)) from error
    with file:
        return unpack(file, choices, Path(f"{path}-wal"))


@contextmanager
def _nothing_imported() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        said = tr("Nothing was imported. {cause}", cause=translated(error.words))
        raise BadInput(f"Nothing was imported. {error}", said) from None


@contextmanager
def _needing_room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise BadInput(phrase("That could not be saved: {cause}.", cause=cause_of(error))) from None


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while chunk := file.read(CHUNK_BYTES):
        _check_size(size := size + len(chunk))
        yield chunk


def _check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise BadInput(phrase("The file is larger than the limit of {most} MB.", most=f"{LARGEST_FILE // 10**6:,d}"))


def _check_head(head: Mapping[str, Any], *, complete: bool) -> None:
    if head.get("application", None if complete else exporting.APPLICATION) != exporting.APPLICATION:
        raise BadInput(phrase("The file is not an export from Table Companion or BG Stats."))
    if complete or "format" in head:
        found = whole(given(head.get("format", UNSET), "format"), "format", 1, 10**6)
        if found > schema.FORMAT:
            raise BadInput(
                phrase(
                    "The file is from a newer Table Companion (format {found}; this one reads {newest}).",
                    found=found,
                    newest=schema.FORMAT,
                )
            )


def _players(players: list[Json]) -> list[Json]:
    ids: dict[Any, str | None] = {
        player.id: player.merged_into for player in read(players, list[export_shapes.Player], "players")
    }
    if len(ids) < len(players):
        raise BadInput(phrase("A player is in the file twice."))
    for player in players:
        into = player["merged_into"]
        if into is not None and (ids.get(into, into) or ids.get(player.get("merged_via", player["id"])) != into):
            raise BadInput(phrase("{name} is merged into a player who is not in the file.", name=shown(player["name"])))
    return [player | {"name": tidy(player["name"])} for player in players]
