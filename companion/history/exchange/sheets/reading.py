"""From a file of sheets to matches."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import pairwise
from typing import NamedTuple

from companion.errors import BadInput
from companion.games import catalog
from companion.history.exchange.old_scores.game_names import called, named_in
from companion.history.exchange.old_scores.marks import OUT, Choices, Marks
from companion.history.exchange.old_scores.matches import AND, OldMatch, OldRound, Result, begun_at, target_of
from companion.history.exchange.sheets import runs
from companion.history.exchange.sheets.cells import Formula, is_blank, is_points
from companion.history.exchange.sheets.dates import day_comes_first, moment_in
from companion.history.exchange.sheets.fields import take_fields
from companion.history.exchange.sheets.grids import Grid
from companion.history.exchange.sheets.lines import Line, read_lines
from companion.history.exchange.sheets.runs import Run
from companion.history.exchange.sheets.sheet import Sheet
from companion.history.exchange.sheets.tables import LINE_ROLES, Field, Table, find_tables
from companion.history.exchange.sheets.totals import Points, mark_totals, minus
from companion.history.exchange.sheets.turning import turned
from companion.history.storage.players import name_key
from companion.language import phrase

SHEET_ROLES = ("in", OUT)
HIGHEST, LOWEST = WINS = ("highest", "lowest")
SAYS_LOWEST = re.compile(r"\b(lowest|fewest|wenigsten|niedrigste\w*|laagste|minste)\b", re.IGNORECASE)
NO_WINNER = {"tie", "draw", "nobody", "none", "unentschieden", "remis", "keiner", "niemand", "gelijk", "gelijkspel"}


class Scored(NamedTuple):
    """A table that has players and points."""

    sheet: Sheet
    table: Table
    players: list[Field]
    lines: list[Line]
    game: catalog.Game | None  # for the lines that name none


def read_sheets(grids: Sequence[Grid], choices: Choices, marks: Marks) -> list[OldMatch]:
    sheets = [Sheet(grid, number, marks, alone=len(grids) == 1) for number, grid in enumerate(grids, 1)]
    found = {sheet: _scored(sheet, choices) for sheet in sheets if sheet.grid.rows and _is_wanted(sheet, len(grids))}
    for sheet in (sheet for sheet, tables in found.items() if not tables and len(found) > 1):
        marks.note(phrase("The sheet “{name}” holds no scores.", name=sheet.grid.name))
    if not any(found.values()):
        marks.ask("", phrase("I found no scores: they need a row of names with points below, or a column of names."))
    days = {line.day: None for tables in found.values() for scored in tables for line in scored.lines}
    day_first = day_comes_first(days, choices.day_first, marks)
    readers = [_SheetReader(sheet, tables, choices, day_first) for sheet, tables in found.items() if tables]
    dated = [reader for reader in readers if any(line.day for scored in reader.tables for line in scored.lines)]
    of_sheets = [list(reader.matches()) for reader in dated]
    everything = _each_once(of_sheets, marks)
    for reader in (reader for reader in readers if reader not in dated):
        if reader.sums_up(everything) and reader.sheet.take("sheet", OUT, SHEET_ROLES) == OUT:
            marks.note(phrase("The sheet “{name}” only sums up the others.", name=reader.sheet.grid.name))
        else:
            of_sheets.append(list(reader.matches()))
    return _each_once(of_sheets, marks)


def _is_wanted(sheet: Sheet, sheets: int) -> bool:
    wanted = sheets == 1 or sheet.take("sheet", OUT if sheet.grid.hidden else "in", SHEET_ROLES) != OUT
    if not wanted and sheet.grid.hidden:
        sheet.marks.note(phrase("The hidden sheet “{name}” is left out.", name=sheet.grid.name))
    return wanted


def _scored(sheet: Sheet, choices: Choices) -> list[Scored]:
    found = []
    for table in (table for written in find_tables(sheet) for table in turned(written, sheet)):
        players = take_fields(table, sheet)
        if players and (lines := list(read_lines(table, players, sheet))):
            titles = (named_in(str(text)) for text in (*table.title, sheet.grid.name))
            found.append(Scored(sheet, table, players, lines, choices.game or next(filter(None, titles), None)))
        for field in table.fields:
            if field.role == OUT and field.part.isupper() and field.label and any(map(is_points, field.sample)):
                sheet.marks.note(phrase("The column “{name}” is left out.", name=str(field.label)))
    return found


def _each_once(of_sheets: Sequence[Sequence[OldMatch]], marks: Marks) -> list[OldMatch]:
    """A sheet may be a copy of another, or list the results whose rounds stand on another. The rounds are kept."""
    kept: dict[object, OldMatch] = {}
    for matches in of_sheets:
        alike: Counter[object] = Counter()
        for match in matches:
            what = match.game.name, match.day, frozenset((name_key(n), total) for n, total in match.totals.items())
            alike[what] += 1
            if earlier := kept.get((what, alike[what])):
                marks.note(phrase("Matches that stand on two sheets count once."))
            kept[what, alike[what]] = earlier if earlier and len(earlier.rounds) >= len(match.rounds) else match
    return list(kept.values())


class _SheetReader:
    """A family keeps one sheet in one way, so what one match shows of that holds for the others."""

    def __init__(self, sheet: Sheet, tables: Sequence[Scored], choices: Choices, day_first: bool) -> None:
        self.sheet, self.tables = sheet, tables
        self._choices, self._day_first = choices, day_first

    def sums_up(self, matches: Sequence[OldMatch]) -> bool:
        """Whether a line of it has everyone's points over all these matches."""
        sums: Counter[str] = Counter()
        for match in matches:
            sums.update({name_key(name): total for name, total in match.totals.items()})
        return bool(matches) and any(
            all(
                sums[name_key(player.name)] == points
                for player, points in zip(scored.players, line.points, strict=True)
            )
            for scored in self.tables
            for line in scored.lines
        )

    def matches(self) -> Iterator[OldMatch]:
        kind = self.sheet.take("lines", runs.EITHER, runs.LINES)
        found = [(scored, game, run) for scored in self.tables for game, run in self._runs(scored, kind)]
        running = self._running([(run, target_of(game)) for _, game, run in found])
        matches, before = list[OldMatch](), None
        for (scored, game, run), is_running in zip(found, running, strict=True):
            rows = run.steps if is_running else [line.points for line in run.lines]
            if (
                len(rows) == 1
                and before
                and len(before) == len(rows[0])
                and self.sheet.answer("numbers", [runs.RUNNING])
            ):
                rows = [minus(rows[0], before)] if min(minus(rows[0], before)) >= 0 else rows  # over a whole season
            before = run.lines[-1].points if len(rows) == 1 else None
            matches += filter(None, [self._match(scored, game, run, rows)])
        lowest = self._lowest_wins(matches)
        yield from (match._replace(rules={"lowest_wins": lowest}) for match in matches)

    def _runs(self, scored: Scored, kind: str) -> Iterator[tuple[catalog.Game, Run]]:
        games = {named: self._game(named, scored) for named in dict.fromkeys(line.game for line in scored.lines)}
        of_game: dict[str, list[Line]] = {}
        for line in scored.lines:
            if game := games[line.game]:
                of_game.setdefault(game.name, []).append(line)
        for name, lines in of_game.items():
            game = catalog.find(name)
            mark_totals(lines, target_of(game))
            yield from ((game, run) for run in runs.find_runs(lines, target_of(game), kind))
        for line in scored.lines:
            for part in line.parts:
                asked = part == line.parts[0] and not line.answer
                self.sheet.take(part, line.role or OUT, LINE_ROLES, line.doubt if asked else "")

    def _game(self, named: str | None, scored: Scored) -> catalog.Game | None:
        """None for a game that is not ours."""
        if named and not (game := called(named)):
            self.sheet.marks.note(phrase("The rows of “{name}” are left out.", name=named))
        if named:
            return game
        if not scored.game:
            text = self.sheet.about("", phrase("The sheet does not say which game it is for."))
            self.sheet.marks.ask("game", text, list(catalog.GAMES), "Add --game.")
        return scored.game or next(iter(catalog.GAMES.values()))  # meanwhile, so that the sheet can be shown

    def _running(self, found: Sequence[tuple[Run, int]]) -> list[bool]:
        votes = [runs.numbers_of(run, target) for run, target in found]
        sure = set(votes) & set(runs.NUMBERS)
        wholes = [(run.lines[0].points, target) for run, target in found if len(run.lines) == 1]
        season = len(wholes) == len(found) > 1 and sorted(wholes[-1][0])[-2:][0] >= wholes[-1][1]
        season = season and all(len(a) == len(b) and min(minus(b, a)) >= 0 for (a, _), (b, _) in pairwise(wholes))
        unclear = season or (
            (runs.UNCLEAR in votes and sure != {runs.POINTS})
            and not (sure == {runs.RUNNING} and all(min(map(min, run.steps)) >= 0 for run, _ in found))
        )
        doubt = phrase("The numbers may be each round's points, or the totals so far.") if unclear else ""
        taken = self.sheet.take("numbers", runs.RUNNING if sure == {runs.RUNNING} else runs.POINTS, runs.NUMBERS, doubt)
        told = self.sheet.answer("numbers", runs.NUMBERS)
        running = [(vote if vote in sure and not told else taken) == runs.RUNNING for vote in votes]
        if any(running):
            self.sheet.marks.note(phrase("The numbers are taken as running totals."))
        return running

    def _lowest_wins(self, matches: Sequence[OldMatch]) -> bool:
        told = [
            (
                match.totals[match.winners[0]] == min(match.totals.values()),
                match.totals[match.winners[0]] == max(match.totals.values()),
            )
            for match in matches
            if match.winners
        ]
        rounds = [round_.results.values() for match in matches if len(match.rounds) > 1 for round_ in match.rounds]
        told += [(r.points == 0, r.points > 0) for results in rounds for r in results if r.won]
        titles = " ".join(str(cell) for scored in self.tables[:1] for cell in scored.table.title)
        says_so = bool(SAYS_LOWEST.search(titles)) or (
            any(low > high for low, high in told) and all(low for low, _ in told)
        )
        all_but_one = [len(points := [r.points for r in results]) > 2 and points.count(0) == 1 for results in rounds]
        unclear = not (says_so or told) and 2 * sum(all_but_one) > len(all_but_one)
        doubt = phrase("All but one score in each round, so the lowest total may win.") if unclear else ""
        return self.sheet.take("wins", LOWEST if says_so or unclear else HIGHEST, WINS, doubt) == LOWEST

    def _match(self, scored: Scored, game: catalog.Game, run: Run, rows: Sequence[Points]) -> OldMatch | None:
        first, seats = run.lines[0], _seats(scored, game, run)
        names = [scored.players[seat].name for seat in seats]
        began = self._began(first)
        if (
            not all([self._holds_points(scored, line) for line in (*run.lines, *filter(None, [run.carried]))])
            or not began
        ):
            return None
        try:
            each = len(rows) > 1 and sum(line.winner is not None for line in run.lines) > 1
            rounds = []
            for line, points in zip(run.lines, rows, strict=True):
                won = _named(line.winner, names) if each else None
                results = [
                    Result(int(points[seat]), name in won if won else None)
                    for seat, name in zip(seats, names, strict=True)
                ]
                rounds.append(OldRound(dict(zip(names, results, strict=True))))
            said = [line.winner for line in (run.total, *run.lines * (not each)) if line and line.winner]
            carried = (
                {name: int(run.carried.points[seat]) for seat, name in zip(seats, names, strict=True)}
                if run.carried
                else {}
            )
            match = OldMatch(game, *began, rounds, _named(said[0], names) if said else None, carried=carried)
            return match.checked().with_partners()
        except BadInput as error:
            self.sheet.fault(first.parts[0], error.words)
            return None

    def _holds_points(self, scored: Scored, line: Line) -> bool:
        for player, cell in zip(scored.players, line.cells, strict=True):
            if isinstance(cell, Formula):
                text = phrase(
                    "The formula {cell} has no value. Open the file in Excel, and save it again.", cell=str(cell)
                )
            elif not (is_blank(cell) or is_points(cell)):
                text = phrase(
                    "“{cell}” under {name} is no whole number of points.", cell=str(cell)[:40], name=player.name
                )
            else:
                continue
            self.sheet.fault(line.parts[0], text)
            return False
        return True

    def _began(self, line: Line) -> tuple[str, bool] | None:
        day = line.day or (self._choices.day and datetime.combine(self._choices.day, time()))
        if not day:
            text = self.sheet.about(line.parts[0], phrase("It has no date."))
            self.sheet.marks.ask("date", text, flags="Add a column of dates, or --date.")
            return None
        with suppress(ValueError, OverflowError, OSError):
            moment = moment_in(day, self._day_first)
            return begun_at(datetime.combine(moment, line.clock) if line.clock else moment)
        self.sheet.fault(line.parts[0], phrase("“{cell}” is no date in the past.", cell=str(day)))
        return None


def _seats(scored: Scored, game: catalog.Game, run: Run) -> list[int]:
    """Who played. Where an empty cell stands for a lost round, so does whoever has nothing but empty cells."""
    everyone = range(len(scored.players))
    filled = [[not is_blank(cell) for cell in line.cells] for line in run.lines]
    total = [not is_blank(cell) for cell in run.total.cells] if run.total and run.is_summed and len(filled) > 1 else []
    seats = [seat for seat in everyone if any(line[seat] for line in filled) or (total and total[seat])]
    in_rounds = len(filled) > 1 or run.lines[0].round is not None
    blank_is_nought = in_rounds and not any(
        0 in (p for p, f in zip(line.points, row, strict=True) if f)
        for line, row in zip(run.lines, filled, strict=True)
    )
    blank_is_nought = (
        blank_is_nought and any(not row[seat] for row in filled for seat in seats) and sum(total) < len(seats)
    )
    if scored.table.listed or len(everyone) > game.seats[-1] or not (blank_is_nought or len(seats) < 2):
        return seats
    return list(everyone)


def _named(cell: object, names: Sequence[str]) -> list[str] | None:
    """The winners that a cell names, perhaps by their first letters."""
    if cell is None or (key := name_key(str(cell))) in NO_WINNER:
        return None
    winners = []
    for said in [key] if key in map(name_key, names) else map(name_key, AND.split(str(cell))):
        fits = [name for name in names if name_key(name) == said]
        fits = fits or [name for name in names if any(part.startswith(said) for part in AND.split(name_key(name)))]
        if len(fits) != 1:
            raise BadInput(phrase("{name} is the winner, but has no score.", name=str(cell)))
        winners += fits
    return list(dict.fromkeys(winners))
