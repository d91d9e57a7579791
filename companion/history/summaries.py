"""The summary kept beside each log. It is derived, so one that is damaged or out of date is made again."""

import json
from typing import Annotated

import msgspec

from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import Json
from companion.history.log.events import compact, read_events
from companion.history.log.feats import Feats
from companion.history.log.ledger import Ledger
from companion.history.storage.database import Database
from companion.history.storage.failures import NotSaved

READABLE = "json_valid(summary)"  # what could not be mended is left out of lists
NOT_EMPTY = "json_extract(summary, '$.empty') IS NOT 1"  # something happened in the match


class _Summary(msgspec.Struct, forbid_unknown_fields=True):
    players: list[str]
    totals: list[int]
    winners: list[int]
    places: list[int]
    absent: list[int]
    over: bool
    waiting: bool
    empty: bool
    rounds: int
    unchecked: int
    rounds_played: list[int]
    rounds_won: list[int]
    moves: int
    fouls: list[dict[str, int]]
    seconds: int
    day_only: bool
    updated_at: str
    partners: list[list[int]]
    lowest_wins: bool
    feats: list[Annotated[list[int], msgspec.Meta(min_length=len(Feats._fields), max_length=len(Feats._fields))]]


def save_summary(db: Database, number: int, summary: Json, started_at: str) -> None:
    db.rows("UPDATE matches SET summary = ?, started_at = ? WHERE number = ?", compact(summary), started_at, number)


def read_summary(stored: str) -> Json:
    summary: Json = json.loads(stored)
    if "places" in summary:
        return summary
    seats = range(len(summary["players"]))  # it is in an older format, in a file that cannot be written
    lacking: Json = {"places": [1 if seat in summary["winners"] else 2 for seat in seats], "absent": [], "partners": []}
    lacking |= {"day_only": False, "waiting": False, "empty": False, "lowest_wins": False, "unchecked": None}
    return lacking | {"rounds_played": [summary["rounds"] for _ in seats], "feats": [[] for _ in seats]} | summary


def mend_summaries(db: Database) -> None:
    players = {player for (player,) in db.readable_rows("SELECT id FROM players")[0]}
    for number, game, stored in db.readable_rows("SELECT number, game, CAST(summary AS BLOB) FROM matches")[0]:
        if _is_sound(stored, players):
            continue
        try:
            with db.writing():
                ledger = Ledger(catalog.find(game), read_events(db, number))
                save_summary(db, number, ledger.summary(), ledger.started_at)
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
        and seats == len(summary.places) == len(summary.rounds_played)
        and all(0 <= winner < seats for winner in summary.winners)
    )
