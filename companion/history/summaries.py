"""The summary kept beside each log. It is derived, so one that is damaged or out of date is made again."""

from typing import Annotated

import msgspec

from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import Json
from companion.history.events import compact, read_events
from companion.history.feats import Feats
from companion.history.ledger import Ledger
from companion.history.storage.database import Database
from companion.history.storage.failures import NotSaved

READABLE = "json_valid(summary)"  # what could not be mended is left out of lists


class _Summary(msgspec.Struct, forbid_unknown_fields=True):
    players: list[str]
    totals: list[int]
    winners: list[int]
    over: bool
    rounds: int
    rounds_won: list[int]
    moves: int
    fouls: list[dict[str, int]]
    seconds: int
    updated_at: str
    partners: list[list[int]]
    lowest_wins: bool
    feats: list[Annotated[list[int], msgspec.Meta(min_length=len(Feats._fields), max_length=len(Feats._fields))]]


def save_summary(db: Database, number: int, summary: Json, started_at: str) -> None:
    db.rows("UPDATE matches SET summary = ?, started_at = ? WHERE number = ?", compact(summary), started_at, number)


def mend_summaries(db: Database) -> None:
    players = {player for (player,) in db.readable_rows("SELECT id FROM players")[0]}
    for number, game, stored in db.readable_rows("SELECT number, game, CAST(summary AS BLOB) FROM matches")[0]:
        if _is_sound(stored, players):
            continue
        try:
            with db.writing():
                ledger = Ledger(catalog.find(game), read_events(db, number))
                save_summary(db, number, ledger.summary(), ledger.events[0].at)
        except NotSaved:
            return  # nor can the others be, and the file is still read
        except (BadInput, LookupError):
            continue  # its log is damaged too


def _is_sound(stored: bytes, players: set[str]) -> bool:
    try:
        summary = msgspec.json.decode(stored, type=_Summary)
    except (msgspec.DecodeError, UnicodeError):
        return False
    seats = len(summary.players)
    return (
        players.issuperset(summary.players)
        and seats == len(summary.totals) == len(summary.rounds_won) == len(summary.fouls) == len(summary.feats)
        and all(0 <= winner < seats for winner in summary.winners)
    )
