"""Matches from a spreadsheet as people keep one: which lines are rounds, and which belong together."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from companion.errors import BadInput
from companion.games import catalog
from companion.history.exchange.old_scores.cells import Cell, day_comes_first, day_in, moment_in, noon_of
from companion.history.exchange.old_scores.grids import read_grids
from companion.history.exchange.old_scores.lines import Line, Table, differ, find_table
from companion.history.exchange.old_scores.matches import OUR_ID, Choices, OldMatch, OldScores, Result
from companion.language import phrase, tr

Round = dict[str, Result]


def read_sheet(data: bytes, choices: Choices) -> OldScores:
    tables = [(grid, find_table(grid)) for grid in read_grids(data) if grid.rows]
    scored = [table for _, table in tables if table and any(map(_is_scored, table.lines))]
    if not scored:
        raise BadInput(phrase("I found no scores: they need a row of names with points below, or a column of names."))
    days = [cell for table in scored for cell in (*table.title, *(line.about.get("date") for line in table.lines))]
    reader = _Reader(choices, day_comes_first(days, choices.day_first))
    matches = [match for table in scored for match in reader.matches(table)]
    left_out = [tr("The sheet “{name}” holds no scores.", name=grid.name) for grid, t in tables if t not in scored]
    left_out += [tr("The column “{name}” is left out.", name=name) for table in scored for name in table.unread]
    return OldScores(matches, [*dict.fromkeys(reader.notes), *left_out])


def _is_scored(line: Line) -> bool:
    return any(result is not None for result in line.scores.values())


class _Reader:
    def __init__(self, choices: Choices, day_first: bool) -> None:
        self._choices, self._day_first = choices, day_first
        self.notes: list[str] = []

    def matches(self, table: Table) -> Iterator[OldMatch]:
        for group in _without_grand_totals(_groups(self._filled_down(table))):
            first, lines = group[0], [line for line in group if not line.is_total]
            if not (game := self._game(first, table)):
                self.notes.append(tr("The rows of “{name}” are left out.", name=first.about["game"]))
                continue
            source_id = str(first.about.get("match"))
            ours, total = bool(OUR_ID.fullmatch(source_id)), group[-1] if group[-1].is_total else None
            rounds = _rounds(lines or group)
            if {"round", "match"} & first.about.keys() or _are_rounds(rounds, game, summed=bool(total)):
                rounds = self._without_running_totals(rounds, total) if not ours else rounds
                named = _winners(group[-1], rounds) if len(rounds) == 1 or total else None
                yield OldMatch(game, str(first.about["date"]), rounds, named, source_id=source_id * ours)
            else:
                for line, round_ in zip(lines, rounds, strict=True):
                    scored = {name: result for name, result in round_.items() if line.scores.get(name) is not None}
                    alone = [scored if len(scored) > 1 else round_]
                    yield OldMatch(game, str(line.about["date"]), alone, _winners(line, alone))

    def _filled_down(self, table: Table) -> Iterator[Line]:
        """People write a day or a match's number once, and leave it out below."""
        above: dict[str, Cell] = {}
        day = next(filter(day_in, table.title), None)
        for line in table.lines:
            if not line.is_total:
                above |= {key: cell for key, cell in line.about.items() if key in ("date", "match", "game")}
            if _is_scored(line):
                moment = self._moment(above.get("date", day), line.row)
                kept = {key: line.about[key] for key in ("round", "won") if key in line.about}
                yield line._replace(about=above | kept | {"date": moment})

    def _moment(self, cell: Cell, row: int) -> str:
        if cell is None and self._choices.day:
            return noon_of(self._choices.day)
        if cell is None:
            cause = phrase("Row {row} has no date.", row=row)
            raise BadInput(
                f"{cause} Add a column of dates, or --date.", phrase("{cause} Say which day it was.", cause=cause)
            )
        try:
            return moment_in(cell, self._day_first)
        except (ValueError, OverflowError):
            raise BadInput(
                phrase("Row {row}: “{cell}” is no date in the past. Write it with its year.", row=row, cell=cell)
            ) from None

    def _game(self, line: Line, table: Table) -> catalog.Game | None:
        """None for a game that is not ours. A column headed Game may also just number the matches."""
        if re.search(r"[^\W\d]", named := str(line.about.get("game", ""))):
            return catalog.named_in(named)
        if game := self._choices.game or catalog.named_in(" ".join(map(str, table.title))):
            return game
        raise BadInput(
            "The sheet does not say which game it is for. Add --game.",
            phrase("The sheet does not say which game it is for. Choose one."),
        )

    def _without_running_totals(self, rounds: list[Round], total: Line | None) -> list[Round]:
        """Only one side scores in a round. So if every column only ever grows, the sheet shows totals so far."""
        steps = _steps(rounds)
        if total is None:
            running = _are_running(rounds) and not all(map(_one_side_scores, rounds))
        elif _add_up_to(rounds, total):
            running = False
        elif not (running := _add_up_to(steps, total)):
            raise BadInput(
                phrase("Row {row}: the totals are not the sums of the rounds. Correct one or the other.", row=total.row)
            )
        if running:
            self.notes.append(tr("The numbers are taken as running totals."))
        return steps if running else rounds


def _groups(lines: Iterator[Line]) -> Iterator[list[Line]]:
    """A match ends with a line of totals, another day or label, or a first round again."""
    group: list[Line] = []
    for line in lines:
        if group and not line.is_total:
            before, now = group[-1].about, line.about
            relabelled = any(differ(before.get(key), now.get(key)) for key in ("match", "game"))
            numbers = [re.sub(r"\D", "", str(about.get("round")).removesuffix(".0")) for about in (before, now)]
            counted = all(numbers) and int(numbers[1]) - int(numbers[0])
            new_day = before["date"] != now["date"] and not (counted == 1 or ("match" in now and counted))
            if group[-1].is_total or relabelled or new_day or (all(numbers) and counted <= 0):
                yield group
                group = []
        group.append(line)
    yield from [group] if group else []


def _without_grand_totals(groups: Iterator[list[Line]]) -> Iterator[list[Line]]:
    """A line of totals may sum up several matches: all of them, or those since the last such line."""
    above: list[Line] = []
    since = 0
    for group in groups:
        earlier, lines = len(above), [line for line in group if not line.is_total]
        above += lines
        spans = [_rounds(above[start:]) for start in (0, since) if start < earlier and group[-1].is_total]
        totals = [line for line in group if line.is_total and not any(_add_up_to(span, line) for span in spans)]
        since = len(above) if group[-1].is_total else since
        yield [*lines, *totals[:1]]


def _rounds(lines: Sequence[Line]) -> list[Round]:
    """In a round an empty cell is no points. Whoever has none in the whole match did not play, if others did."""
    names = [name for name in lines[0].scores if any(line.scores.get(name) is not None for line in lines)]
    names = names if len(names) > 1 else list(lines[0].scores)
    seats = (line.scores if all(line.scores.values()) else names for line in lines)
    return [
        {name: line.scores.get(name) or Result(0) for name in seated} for line, seated in zip(lines, seats, strict=True)
    ]


def _one_side_scores(round_: Round) -> bool:
    return len({result.points for result in round_.values()} - {0}) <= 1


def _steps(totals: list[Round]) -> list[Round]:
    return [
        {name: result._replace(points=result.points - old.get(name, Result(0)).points) for name, result in new.items()}
        for old, new in pairwise([{}, *totals])
    ]


def _are_running(rounds: list[Round]) -> bool:
    return all(_one_side_scores(step) and min(r.points for r in step.values()) >= 0 for step in _steps(rounds))


def _are_rounds(rounds: list[Round], game: catalog.Game, *, summed: bool) -> bool:
    """Lines of one day with no labels are rounds if they look like it, and otherwise each is a whole match."""
    target = next(switch.default for switch in game.switches if switch.name == "target")
    short = all(result.points < target for round_ in rounds[:-1] for result in round_.values())
    return short and (summed or _are_running(rounds) or all(map(_one_side_scores, rounds)))


def _add_up_to(rounds: list[Round], total: Line) -> bool:
    sums = {name: sum(round_[name].points for round_ in rounds if name in round_) for name in total.scores}
    return all(result is None or result.points == sums[name] for name, result in total.scores.items())


def _winners(line: Line, rounds: list[Round]) -> list[str] | None:
    if written := line.about.get("won"):
        return (
            [str(written)]
            if str(written) in rounds[0]
            else re.split(r"\s*(?:[,&+/]| and | und | en )\s*", str(written))
        )
    return [name for name, result in rounds[0].items() if result.won and len(rounds) == 1] or None
