"""Our own CSV: a row for each player in each round. It holds all that the standings need."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby

from companion.errors import BadInput
from companion.games import catalog, written
from companion.games.core import Json
from companion.history.exchange.old_scores.marks import Choices, Marks, about
from companion.history.exchange.old_scores.matches import OldMatch, OldRound, Result, begun_at, local_day
from companion.history.exchange.old_scores.scores import OUR_ID
from companion.history.exchange.sheets.cells import Cell, number_in
from companion.history.exchange.sheets.dates import as_day, day_comes_first, moment_in
from companion.history.exchange.sheets.grids import Grid
from companion.history.exchange.sheets.turning import YES
from companion.history.log.ledger import Ledger
from companion.history.log.results import as_written
from companion.history.store import Store
from companion.language import phrase

FIRST_COLUMNS = ("match", "started_at", "game", "round", "seat", "player", "won", "left", "points", "total", "unsure")
COLUMNS = (*FIRST_COLUMNS, "checked", "away", "team", "stock", "lowest_wins", "carried", "match_won", "rules")
NEEDED = {"match", "started_at", "game", "round", "player", "points"}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
MOST_TITLE_ROWS = 20
LARGEST_NUMBER = 10**6
Record = dict[str, Cell]


def as_csv(store: Store, separator: str = ",") -> Iterator[str]:
    """The oldest match first.

    A German or Dutch Excel wants semicolons. Then times are local too, in the form that it takes for a date.
    """
    yield _lines([COLUMNS], separator)
    for summary in reversed(store.matches()):
        began = summary["started_at"]
        if summary["day_only"]:
            began = str(local_day(began))
        elif separator != ",":
            began = f"{datetime.fromisoformat(began).astimezone():%Y-%m-%d %H:%M:%S}"
        rows = _rows(store.review(summary["id"]).ledger, summary)
        yield _lines(((summary["id"], began, summary["game"], *row) for row in rows), separator)


def _rows(ledger: Ledger, summary: Json) -> Iterator[tuple[object, ...]]:
    """A round that is only dealt is round 0, and is there only if it has a total or a player that no other has."""
    standing, names = ledger.standings(), dict(zip(ledger.players, summary["players"], strict=True))
    changed = ((s.name, ledger.sheet.rules.get(s.name, s.default), s.default) for s in ledger.game.switches)
    rules = " ".join(f"{name}={int(value)}" for name, value, default in changed if value != default)
    seen = {player for round_ in ledger.rounds if round_.tally for player in round_.players}
    matters = seen or ledger.over or any(standing.carried.values())
    for round_, totals in zip(ledger.rounds, standing.race, strict=True):
        if not round_.tally and (seen >= set(round_.players) or not matters):
            continue
        seats, stock = len(round_.players), round_.setup.get("stock")
        tally = round_.tally or as_written([0] * seats, [], [0] * seats, standing.lowest_wins)
        for seat, player in enumerate(round_.players):
            yield (
                *(round_.number if round_.tally else 0, seat, names[player], int(seat in tally.winners)),
                *(tally.left[seat], tally.points[seat], totals[player], int(tally.unsure), int(tally.checked)),
                int(seat in tally.away),
                seat % (seats // 2) + 1 if round_.setup.get("teams") else "",
                stock[seat] if isinstance(stock, list) else stock or "",
                *(int(tally.lowest_wins), standing.carried[player]),
                *(int(player in standing.leaders) if ledger.over else "", rules),
            )


def _lines(rows: Iterable[Iterable[object]], separator: str) -> str:
    # All text is quoted, so that a semicolon in a name starts no new cell where that is the separator.
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    risky = isinstance(cell, str) and unicodedata.normalize("NFKC", cell).lstrip("'").startswith(FORMULA_STARTS)
    return f"'{cell}" if risky else cell


def records_in(grid: Grid) -> list[tuple[int, Record]] | None:
    """Each row with its number, or None if the sheet does not have our columns."""
    for place, header in enumerate(grid.rows[:MOST_TITLE_ROWS]):
        columns = [re.sub(r"[ -]", "_", str(cell).casefold()) for cell in header.cells]
        if NEEDED.issubset(columns):
            rows = (row for row in grid.rows[place + 1 :] if row.cells != header.cells)
            records = ((row.number, dict(zip(columns, row.cells, strict=True))) for row in rows)
            return [(number, record) for number, record in records if record["player"] is not None]
    return None


def read_own_csv(records: Sequence[tuple[int, Record]], choices: Choices, marks: Marks) -> list[OldMatch]:
    """A spreadsheet may have sorted the rows, or left out what repeats."""
    of_match: dict[str, list[Record]] = {}
    above: Record = {}
    for number, record in records:
        above |= {key: record[key] for key in ("match", "started_at", "game", "round") if record[key] is not None}
        of_match.setdefault(str(above.get("match")).casefold(), []).append(record | above | {"row": number})
    day_first = day_comes_first((as_day(rows[0]["started_at"]) for rows in of_match.values()), choices.day_first, marks)
    matches = [_match(key, rows, day_first) for key, rows in of_match.items()]
    if any(match.over is None for match in matches):
        marks.note(phrase("The file does not say who won. Matches that did not reach the usual target are unfinished."))
    return matches


def _number(record: Record, column: str, least: int = -LARGEST_NUMBER) -> int:
    number = 0 if record.get(column) is None else number_in(record[column])
    if number is None or number != int(number) or not least <= number <= LARGEST_NUMBER:
        text = phrase("“{cell}” under {name} is no whole number of points.", cell=str(record[column])[:40], name=column)
        raise _at(record, text)
    return int(number)


def _at(record: Record, text: str) -> BadInput:
    return BadInput(about(phrase("Row {number}", number=record["row"]), text))


def _yes(record: Record, column: str) -> bool:
    return str(record.get(column)).casefold() in YES or number_in(record.get(column)) == 1


def _match(key: str, rows: list[Record], day_first: bool) -> OldMatch:
    rows.sort(key=lambda row: (_number(row, "round", 0) or LARGEST_NUMBER, _number(row, "seat")))
    rounds = [_round(list(of_round)) for _, of_round in groupby(rows, lambda row: _number(row, "round"))]
    first, last = rows[0], {str(row["player"]): row for row in rows}
    try:
        began = begun_at(moment_in(as_day(first["started_at"]) or "", day_first))
    except (ValueError, OverflowError, OSError):
        raise _at(first, phrase("“{cell}” is no date in the past.", cell=str(first["started_at"])[:40])) from None
    sums = OldMatch(catalog.GAMES["skipbo"], *began, rounds).totals
    stated = {name: _number(row, "total") for name, row in last.items()}
    try:
        match = OldMatch(
            catalog.find(first["game"]), *began, rounds, key=key if OUR_ID.fullmatch(key) else f"{key} {began[0][:10]}"
        )
        if "match_won" not in first:
            return (
                _of_format_2(match, rows, {name: stated[name] - sums[name] for name in sums}).checked().with_partners()
            )
        match = match._replace(
            rules=_rules(first.get("rules"), match.game),
            carried={name: _number(row, "carried") for name, row in last.items()},
        )
        over, winners = (
            any(row["match_won"] is not None for row in rows),
            [n for n, row in last.items() if _yes(row, "match_won")],
        )
        match = match._replace(
            over=over, winners=winners if match.totals == stated else None
        ).checked()  # or points were edited
        for round_ in match.rounds:
            match.game.rules.start(match.setup(round_))
    except BadInput as error:
        raise _at(first, error.words) from None
    return match


def _round(rows: Sequence[Record]) -> OldRound:
    results = {
        str(row["player"]): Result(
            _number(row, "points"),
            _yes(row, "won") if "won" in row else None,
            _number(row, "left", 0),
            _yes(row, "away"),
            _number(row, "stock") or None,
        )
        for row in rows
    }
    if len(results) < len(rows):
        raise _at(rows[-1], phrase("The match has one player twice."))
    first = rows[0]
    checked = _yes(first, "checked") or "checked" not in first
    teams, tallied = first.get("team") is not None, _number(first, "round") > 0
    lowest_wins = _yes(first, "lowest_wins") if "lowest_wins" in first else None
    return OldRound(results, teams, checked, _yes(first, "unsure"), tallied, lowest_wins)


def _rules(cell: Cell, game: catalog.Game) -> Json:
    switches = {switch.name: switch for switch in game.switches}
    said = {name: int(value) for name, value in re.findall(r"(\w+)=(\d{1,9})", str(cell))}
    rules = {
        name: bool(n) if name in switches and isinstance(switches[name].default, bool) else n
        for name, n in said.items()
    }
    written.switches(rules, game.switches)
    return rules


def _of_format_2(match: OldMatch, rows: Sequence[Record], beyond: dict[str, int]) -> OldMatch:
    """It has only the first columns. Totals above the points were carried over, and who went out with 0 plays low."""
    firsts = {str(row["player"]): row for row in reversed(rows)}
    steady = all(_number(row, "total") - _number(row, "points") == beyond[name] >= 0 for name, row in firsts.items())
    results = [round_.results.values() for round_ in match.rounds]
    lowest = any(any(r.won and not r.points for r in lines) and any(r.points for r in lines) for lines in results)
    over = None if OUR_ID.fullmatch(match.key) else True
    return match._replace(carried=beyond if steady else {}, rules={"lowest_wins": lowest}, over=over)
