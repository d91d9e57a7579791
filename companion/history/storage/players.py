"""Who the players are. Logs hold only ids, so renaming and merging rewrite no match."""

import json
import unicodedata
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import regex

from companion.errors import BadInput
from companion.games.core import Json
from companion.history.storage.database import Database
from companion.history.storage.failures import NotFound
from companion.language import phrase
from companion.shapes import shown

LONGEST_NAME = 60  # characters; more than fits on a score sheet
COLOURS = 8  # that base.css has for players
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\N{BRAILLE PATTERN BLANK}]")
VISIBLE = regex.compile(r"[^\p{Mark}\s]")


class Player(NamedTuple):
    id: str
    name: str
    merged_into: str | None = None


def tidy(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise BadInput(phrase("Every player needs a name."))
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(name) > LONGEST_NAME:
        raise BadInput(
            phrase(
                "A name may have {longest_name} characters, and {name} has {length}.",
                longest_name=LONGEST_NAME,
                name=shown(name),
                length=len(name),
            )
        )
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise BadInput(phrase("The name {name} has a character that cannot be shown.", name=shown(name)))
    return name


def new_name(name: object) -> str:
    """Stricter than `tidy`, which must take every name that was ever stored."""
    if not VISIBLE.search(name_key(name := tidy(name))):
        raise BadInput(phrase("Every player needs a name that can be seen."))
    return name


def name_key(name: str) -> str:
    """Equal for "ann" and "Ann ", however an accent was typed, and whatever invisible marks came along."""
    folded = unicodedata.normalize("NFKC", INVISIBLE.sub("", name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", folded).split())


class Players:
    def __init__(self, db: Database) -> None:
        self._db = db

    def everyone(self) -> list[Player]:
        """Every row, merged ones too."""
        return [Player(*row) for row in self._db.rows("SELECT id, name, merged_into FROM players ORDER BY id")]

    def people(self) -> dict[str, Player]:
        """For each id in a log, the player whom it stands for today."""
        rows = {player.id: player for player in self.everyone()}
        return {player.id: rows[player.merged_into or player.id] for player in rows.values()}

    def saved(self) -> list[Player]:
        """The players to choose from, by name."""
        return sorted(set(self.people().values()), key=lambda player: name_key(player.name))

    def names(self) -> list[str]:
        return [player.name for player in self.saved()]

    def colours(self, names: Sequence[str] | None = None) -> dict[str, int]:
        """The colour of each of these players, or of everyone, by the order in which they first played.

        A family larger than the palette shares colours. Where two of one colour meet, the newer takes a free one.
        """
        rows = self._db.rows("SELECT name FROM players WHERE merged_into IS NULL ORDER BY rowid")
        places = {name: place for place, (name,) in enumerate(rows)}
        if names is None:
            return {name: place % COLOURS for name, place in places.items()}
        own = {name: places.get(name, 0) % COLOURS for name in sorted(names, key=lambda name: places.get(name, 0))}
        free = [colour for colour in range(COLOURS) if colour not in own.values()]
        given: dict[str, int] = {}
        for name, colour in own.items():
            given[name] = free.pop(0) if free and colour in given.values() else colour
        return given

    def named(self, name: str) -> Player | None:
        found = [player for player in self.everyone() if name_key(player.name) == name_key(name)]
        # The first release told some names apart that are now alike, and their players stay apart.
        return min(found, key=lambda player: (player.merged_into is not None, player.name != name), default=None)

    def as_written(self) -> list[Json]:
        """Every row, as an export has it."""
        via = self._via()
        return [p._asdict() | ({"merged_via": via[p.id]} if p.id in via else {}) for p in self.everyone()]

    def welcome(self, written: Sequence[Mapping[str, Any]]) -> None:
        """Add another history's players. Each person there is whoever here shares an id with them, or else a name.

        Two people there are never made one by their names.
        """
        with self._db.writing():
            here = {player: person.id for player, person in self.people().items()}
            by_name = {name_key(p.name): here[p.id] for p in sorted(self.everyone(), key=lambda p: not p.merged_into)}
            known = sorted((row for row in written if row["id"] in here), key=lambda row: not row["merged_into"])
            same = {row["merged_into"] or row["id"]: here[row["id"]] for row in known}
            via = self._via()
            for row in sorted(written, key=lambda row: bool(row["merged_into"])):
                if (person := row["merged_into"] or row["id"]) not in same:
                    namesake = by_name.get(name_key(row["name"]))
                    same[person] = namesake if namesake and namesake not in same.values() else person
                if (player := row["id"]) not in here:
                    self._db.insert(
                        "players", [(player, row["name"], None if same[person] == player else same[person])]
                    )
                    if row["merged_into"] and (first := row.get("merged_via", person)) != same[person]:
                        via[player] = first
            self._keep_via(via)

    def _via(self) -> dict[str, str]:
        """For a player whose merge was followed by another, whom they were merged into first."""
        rows = self._db.rows("SELECT value FROM settings WHERE name = 'merged_via' AND json_valid(value)")
        return json.loads(rows[0][0]) if rows else {}

    def _keep_via(self, via: Mapping[str, str]) -> None:
        self._db.rows("REPLACE INTO settings VALUES ('merged_via', ?)", json.dumps(via))

    def ids_of(self, player: str) -> list[str]:
        return [row[0] for row in self._db.rows("SELECT id FROM players WHERE ?1 IN (id, merged_into)", player)]

    def enrol(self, names: Sequence[str]) -> list[str]:
        """The ids for one table's names, with new players added."""
        ids: list[str] = []
        seated: dict[str, str] = {}
        with self._db.writing():
            for name in map(tidy, names):
                player = self.named(name)
                if player is None:
                    player = Player(uuid.uuid4().hex, new_name(name))
                    self._db.insert("players", [player])
                if (person := player.merged_into or player.id) in seated:
                    raise BadInput(
                        phrase(
                            "{one} and {name} are the same player; give each seat its own name.",
                            one=seated[person],
                            name=name,
                        )
                    )
                seated[person] = name
                ids.append(player.id)
        return ids

    def rename(self, player: str, name: str) -> None:
        name = new_name(name)
        with self._db.writing():
            player, taken = self.person(player).id, self.named(name)
            if taken and player not in (taken.id, taken.merged_into):
                raise BadInput(
                    phrase(
                        "There is already a player called {name}. If they are one person, merge them.", name=taken.name
                    )
                )
            self._db.rows("UPDATE players SET name = ? WHERE id = ?", name, player)

    def merge(self, player: str, into: str, at_the_table: Sequence[str] = ()) -> None:
        """From now on `player`'s matches, and their name, count for `into`.

        A match that is deleted, or in which nothing happened, does not show that they are two people.
        """
        with self._db.writing():
            gone, kept = self.person(player), self.person(into)
            if gone == kept:
                return
            ours, theirs = set(self.ids_of(gone.id)), set(self.ids_of(kept.id))
            rows = self._db.rows(
                """SELECT json_extract(summary, '$.players') FROM matches
                   WHERE json_valid(summary) AND deleted_at IS NULL AND json_extract(summary, '$.empty') IS NOT 1"""
            )
            for table in (set(at_the_table), *(set(json.loads(seated)) for (seated,) in rows)):
                if ours & table and theirs & table:
                    raise BadInput(
                        phrase(
                            "{one} and {other} have played in the same match, so they are two people.",
                            one=gone.name,
                            other=kept.name,
                        )
                    )
            self._keep_via(dict.fromkeys(ours - {gone.id}, gone.id) | self._via())
            self._db.rows("UPDATE players SET merged_into = ?1 WHERE ?2 IN (id, merged_into)", kept.id, gone.id)

    def require_apart(self, players: Sequence[str]) -> None:
        """Two who sat in a match that was put away may have been merged since."""
        people = self.people()
        seated = [people[player] for player in players if player in people]
        if twice := next((person for person in seated if seated.count(person) > 1), None):
            raise BadInput(
                phrase("Two players of that match are now both {name}. Separate them first.", name=twice.name)
            )

    def separate(self, player: str) -> None:
        """Take a merge back. Those who had been merged into this player before come along."""
        with self._db.writing():
            self.person(player)
            rows = self.everyone()
            name = next(row.name for row in rows if row.id == player)
            taken = {name_key(row.name) for row in rows if row.id != player and not row.merged_into}
            names = (name, *(f"{name[: LONGEST_NAME - 6]} {n}" for n in range(2, len(taken) + 2)))
            free = next(name for name in names if name_key(name) not in taken)
            self._db.rows("UPDATE players SET merged_into = NULL, name = ? WHERE id = ?", free, player)
            via = {other: first for other, first in self._via().items() if other != player}
            along = [player]
            for first in along:
                along += [other for other in via if via[other] == first and other not in along]
            for other in along[1:]:
                self._db.rows("UPDATE players SET merged_into = ? WHERE id = ?", player, other)
            self._keep_via({other: first for other, first in via.items() if first != player})

    def person(self, player: str) -> Player:
        if person := self.people().get(player):
            return person
        raise NotFound(phrase("There is no such player."))
