"""Adding an export or a backup to a history: checked whole first, then written in one transaction."""

import hashlib
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, NamedTuple

from companion import catalog, jsontext
from companion.errors import BadInput
from companion.games import fields
from companion.history import exporting, schema, words
from companion.history.database import NotFound
from companion.history.events import Event, compact, read_events, write_events
from companion.history.players import Player, name_key, tidy
from companion.history.store import Store
from companion.history.vetting import MAYBE, Vet, as_event, identifier, shaped, timestamp

LARGEST_FILE = 1_000_000_000  # bytes: some 2,000 full matches as JSON
SQLITE_HEADER = b"SQLite format 3\0"
EACH_MATCH: Final = None
MATCH = {"id": str, "game": str, "deleted_at": (str, MAYBE), "events": list}
PLAYER = {"id": str, "name": str, "merged_into": (str, MAYBE)}


class Added(NamedTuple):
    added: int  # matches that were new
    continued: int  # had been played further in the file
    copied: int  # had been played on differently here and in the file, so both are kept
    known: int

    def __str__(self) -> str:
        more = {
            "brought up to date": self.continued,
            "played on differently in the two places, and kept both ways": self.copied,
            "here already": self.known,
        }
        details = "".join(f"; {number:,} {what}" for what, number in more.items() if number)
        return f"Added {words.count(self.added, 'match', 'matches')}{details}."


@dataclass
class Parcel:
    """A file that has been checked."""

    text: str
    players: list[Player]
    summaries: dict[str, str]
    pictures: dict[str, list[tuple[int, str, bytes]]] = field(default_factory=dict)

    def add_to(self, store: Store) -> Added:
        counts = dict.fromkeys(Added._fields, 0)
        with store.db.writing():
            self._add_players(store)
            for key, match in _parts(self.text):
                if key is EACH_MATCH:
                    counts[self._add_match(store, match)] += 1
        return Added(**counts)

    def _add_players(self, store: Store) -> None:
        """A newcomer with the name of a player who is here already is taken to be them."""
        here = store.players.everyone()
        stands_for = {player.id: player.merged_into or player.id for player in here}
        by_name = {name_key(player.name): stands_for[player.id] for player in sorted(here, key=_merged, reverse=True)}
        matched = {stands_for[player.id] for player in self.players if player.id in stands_for}
        for player in sorted(self.players, key=_merged):
            if player.id in stands_for:
                continue
            into = stands_for[player.merged_into] if player.merged_into else by_name.get(name_key(player.name))
            if into in matched and not player.merged_into:  # the file knows these as two people
                into = None
            stands_for[player.id] = into or player.id
            matched.add(stands_for[player.id])
            store.db.insert("players", [player._replace(merged_into=into)])

    def _add_match(self, store: Store, match: Mapping[str, Any]) -> str:
        events, match_id, copy = [as_event(event) for event in match["events"]], match["id"], False
        while (fork := _fork(stored := _stored_events(store, match_id), events)) is not None:
            # The copy's id comes from where the two part, so the same file finds the same copy again.
            match_id, copy = hashlib.sha256(f"{match_id} {fork.id} {fork.at}".encode()).hexdigest()[:32], True
        game = catalog.find(match["game"]).name
        number = store.find(match_id)[0] if stored else store.add_row(match_id, game, match["deleted_at"])
        if len(events) <= len(stored):
            return "known"
        write_events(store.db, number, events[len(stored) :])
        summary = self.summaries[match["id"]]
        store.db.rows("UPDATE matches SET summary = ?, started_at = ? WHERE number = ?", summary, events[0].at, number)
        for event, role, jpeg in self.pictures.get(match["id"], ()):
            if len(stored) < event <= len(events):
                store.pictures.add(number, event, {role: jpeg})
        return "continued" if stored else "copied" if copy else "added"


def _merged(player: Player) -> bool:
    return player.merged_into is not None


def _stored_events(store: Store, match_id: str) -> list[Event]:
    try:
        return read_events(store.db, store.find(match_id)[0])
    except NotFound:
        return []


def _fork(ours: list[Event], theirs: list[Event]) -> Event | None:
    """Their first event that differs from ours."""
    return next((other for one, other in zip(ours, theirs, strict=False) if one != other), None)


def unpack(data: bytes) -> Parcel:
    try:
        return _from_backup(data) if data.startswith(SQLITE_HEADER) else _from_export(jsontext.decode(data))
    except BadInput as error:
        raise BadInput(f"Nothing was imported. {error}") from None


def _from_backup(data: bytes) -> Parcel:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "backup.db")).write_bytes(data)  # a copy, since an older format has to be migrated
        try:
            with Store(path) as backup:
                parcel = _from_export("".join(exporting.as_json(backup)))
                sql = "SELECT matches.id, event, role, jpeg FROM pictures JOIN matches ON match = number"
                for match_id, event, role, jpeg in backup.db.rows(f"{sql} ORDER BY pictures.id"):
                    parcel.pictures.setdefault(match_id, []).append((event, role, jpeg))
                return parcel
        except BadInput as error:
            raise BadInput(str(error).replace(str(path.resolve()), "The file").replace(str(path), "The file")) from None


def _parts(text: str) -> Iterator[tuple[str | None, Any]]:
    """The file's keys and values. The matches come one at a time, under EACH_MATCH."""
    reader = jsontext.Reader(text)
    if reader.peek() != "{":
        cause = "is not a JSON export or a backup (a CSV export cannot be imported)" if reader.peek() else "is empty"
        raise BadInput(f"The file {cause}.")
    for key in reader.entries("{}"):
        if key == "matches" and reader.peek() == "[":
            yield key, []
            for _ in reader.entries("[]"):
                yield EACH_MATCH, reader.value()
        else:
            yield key, reader.value()
    if reader.peek():
        raise BadInput(f"Line {reader.line}: more follows the end of the export.")


def _from_export(text: str) -> Parcel:
    head: dict[str, Any] = {}
    summaries: dict[str, str] = {}
    seated: set[str] = set()
    for key, value in _parts(text):
        if key is not EACH_MATCH:
            head[key] = value
            _check_head(head, whole=False)
            continue
        try:
            match = shaped(value, "match", MATCH)
            if identifier(match["id"], "id") in summaries:
                raise BadInput("it is in the file twice.")
            if match["deleted_at"] is not None:
                timestamp(match["deleted_at"], "deleted_at")
            vet = Vet(catalog.find(match["game"]))
            summaries[match["id"]] = compact(vet.ledger(match["events"]).summary())
            seated |= vet.players
        except BadInput as error:
            raise BadInput(f"Match {len(summaries) + 1} is damaged: {error}") from None
    _check_head(head, whole=True)
    fields.listed(fields.required(head, "matches"), "matches")
    players = _players(fields.required(head, "players"))
    if missing := seated - {player.id for player in players}:
        raise BadInput(f'The player {min(missing)} has played, but is missing from "players".')
    return Parcel(text, players, summaries)


def _check_head(head: Mapping[str, Any], *, whole: bool) -> None:
    if head.get("application", None if whole else exporting.APPLICATION) != exporting.APPLICATION:
        raise BadInput("The file is not an export from Table Companion.")
    if whole or "format" in head:
        found = fields.whole(fields.required(head, "format"), "format", 1, 10**6)
        if found > schema.FORMAT:
            raise BadInput(
                f"The file is from a newer Table Companion (format {found}; this one reads {schema.FORMAT})."
            )


def _players(written: object) -> list[Player]:
    players = [Player(**shaped(player, "player", PLAYER)) for player in fields.listed(written, "players")]
    people = {player.id for player in players if player.merged_into is None}
    if len({identifier(player.id, "id") for player in players}) < len(players):
        raise BadInput("A player is in the file twice.")
    for player in players:
        if player.merged_into is not None and player.merged_into not in people:
            raise BadInput(f"{fields.shown(player.name)} is merged into a player who is not in the file.")
    return [player._replace(name=tidy(player.name)) for player in players]
