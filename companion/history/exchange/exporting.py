"""The history as JSON that loses nothing but pictures, and its tallies as CSV. Both come piece by piece."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime

from companion.history.exchange.rescue import Rescue
from companion.history.log.events import compact
from companion.history.storage import schema
from companion.history.store import Store

APPLICATION = "table-companion"
COLUMNS = ("match", "started_at", "game", "round", "seat", "player", "won", "left", "points", "total", "unsure")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_json(store: Store, rescue: Rescue | None = None) -> Iterator[str]:
    """One event a line, in plain ASCII and a fixed order, so that the same history always gives the same bytes.

    Of a damaged database it gives what can be read, and ends with a key that says what is missing.
    """
    rescue = rescue or Rescue(store.db)
    yield f'{{"application":"{APPLICATION}","format":{schema.FORMAT},\n"matches":['
    for place, match in enumerate(rescue.matches(checked=False)):
        events = ",\n".join(map(compact, match.pop("events")))
        yield f'{"," if place else ""}\n{compact(match)[:-1]},"events":[\n{events}]}}'
    # Players come last: someone who joins while this is written is then in both lists.
    players = ",\n".join(map(compact, rescue.players()))
    damage = f',\n"damage":{compact(rescue.report)}' if rescue.report else ""
    yield f'],\n"players":[\n{players}]{damage}}}\n'


def as_csv(store: Store, separator: str = ",") -> Iterator[str]:
    """One row for each player in each tallied round, the oldest match first.

    A German or Dutch Excel wants semicolons. Then times are local too, in the form that it takes for a date.
    """
    yield _csv_lines([COLUMNS], separator)
    for summary in reversed(store.matches()):
        review, rows, began = store.review(summary["id"]), [], summary["started_at"]
        began = began if separator == "," else f"{datetime.fromisoformat(began).astimezone():%Y-%m-%d %H:%M:%S}"
        for round_, totals in zip(review.ledger.rounds, review.ledger.race(), strict=True):
            if tally := review.tally(round_):
                about = (summary["id"], began, summary["game"], round_.number)
                for seat, player in enumerate(round_.players):
                    score = (int(seat in tally["winners"]), tally["left"][seat], tally["points"][seat], totals[player])
                    rows.append((*about, seat, tally["players"][seat], *score, int(tally["unsure"])))
        yield _csv_lines(rows, separator)


def _csv_lines(rows: Iterable[Iterable[object]], separator: str) -> str:
    # All text is quoted, so that a semicolon in a name starts no new cell where that is the separator.
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    risky = isinstance(cell, str) and unicodedata.normalize("NFKC", cell).startswith(FORMULA_STARTS)
    return f"'{cell}" if risky else cell
