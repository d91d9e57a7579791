"""Which lines belong to one match, and whether they hold each round's points or the totals so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from companion.history.exchange.old_scores.matches import one_side_scores
from companion.history.exchange.sheets.cells import is_blank
from companion.history.exchange.sheets.lines import Line
from companion.history.exchange.sheets.totals import NO_SCORES, Points, added, minus, runs_on, starts_anew
from companion.language import phrase

EITHER, ROUNDS, MATCHES = LINES = ("either", "rounds", "matches")
POINTS, RUNNING = NUMBERS = ("points", "running")
UNCLEAR = "unclear"


@dataclass
class Run:
    lines: list[Line] = field(default_factory=list)
    total: Line | None = None
    carried: Line | None = None

    @property
    def is_summed(self) -> bool:
        return self.total is not None and added(self.lines) == self.total.points

    @property
    def so_far(self) -> list[Points]:
        """Read as running totals, where an empty cell keeps the one above it."""
        rows = [self.carried.points if self.carried else (0.0,) * len(self.lines[0].points)]
        for line in self.lines:
            rows.append(
                tuple(old if is_blank(c) else p for old, c, p in zip(rows[-1], line.cells, line.points, strict=True))
            )
        return rows

    @property
    def steps(self) -> list[Points]:
        return [minus(now, before) for before, now in pairwise(self.so_far)]


def find_runs(lines: Sequence[Line], target: int, kind: str) -> Iterator[Run]:
    """One for each match. It gives their lines their roles."""
    for run in _by_labels(lines, target, kind):
        for match in _by_points(run, target, kind):
            whole = len(match.lines) == 1 and match.lines[0].round is None
            for place, line in enumerate(match.lines):
                line.role = line.answer or ("match" if whole else "round" if place else "first")
            yield match


def _by_labels(lines: Sequence[Line], target: int, kind: str) -> Iterator[Run]:
    run, carried = Run(), None
    so_far: Points = ()
    for line in lines:
        if line.role == "total" and run.lines:
            run.total = run.total or line
        carried = line if line.role == "carried" else carried
        if line.role in NO_SCORES:
            continue
        if run.lines and (carried or _is_another(run, line, max(so_far) >= target, target, kind)):
            yield run
            run = Run()
        so_far = tuple(a + b for a, b in zip(so_far, line.points, strict=True)) if run.lines else line.points
        run.lines.append(line)
        run.carried, carried = run.carried or carried, None
    yield from [run] if run.lines else []


def _is_another(run: Run, line: Line, may_be_won: bool, target: int, kind: str) -> bool:
    last = run.lines[-1]
    if line.answer:
        return line.answer != "round" or last.answer == "match"
    if run.total or kind == MATCHES or last.answer == "match" or line.match != last.match:
        return True
    won, running = max(last.points) >= target, runs_on(last.points, line.points) and not one_side_scores(line.points)
    if line.round is not None and last.round is not None:
        if line.round > last.round:  # a match may be played on, on another day
            return (won and not running) or (line.day != last.day and (won or (may_be_won and not running)))
        if line.round > 1 and line.day == last.day:
            line.doubt = phrase("Its round does not follow the one above.")
            return False
        return True
    if starts_anew(last, line):
        if (
            running
            and not won
            and line.match is None
            and any(0 < a == b for a, b in zip(last.points, line.points, strict=True))
        ):
            line.doubt = phrase("It may go on with the running totals of the day before.")
        return line.match is None or line.day == last.day
    return won and line.match is None and kind != ROUNDS


def _by_points(run: Run, target: int, kind: str) -> Iterator[Run]:
    """Lines that no label joins are rounds if they look like it, and otherwise each is a whole match."""
    lines = run.lines
    joined = any(line.round is not None or line.answer or line.match is not None for line in lines)
    if joined or len(lines) == 1 or kind == ROUNDS:
        yield run
        return
    as_rounds = [one_side_scores(line.points) and max(line.points) < target for line in lines]
    running = all(min(step) >= 0 and one_side_scores(step) for step in run.steps)
    all_but_one = all(0 in line.points and max(line.points) < target for line in lines)  # where the lowest wins
    if all(as_rounds) and not run.is_summed:
        yield from _at_gaps(run, target)
    elif all(as_rounds) or running or all_but_one:
        yield run
    elif run.is_summed and max(lines[-1].points) < target:
        lines[1].doubt = phrase("It may be a round, or a whole match.")
        yield run
    else:
        if (2 * sum(as_rounds) >= len(lines) and sum(as_rounds) > 1) or _carries_on(lines):
            lines[as_rounds.index(False)].doubt = phrase("It may be a round, or a whole match.")
        yield from (Run([line]) for line in lines)


def _at_gaps(run: Run, target: int) -> Iterator[Run]:
    """An empty row may part two matches, or mean nothing. The target tells."""
    match, since_gap = Run(carried=run.carried), 0
    so_far = run.carried.points if run.carried else (0.0,) * len(run.lines[0].points)
    for line, following in zip(run.lines, [*run.lines[1:], None], strict=True):
        won, set_off = max(so_far) >= target, line.gap and since_gap > 1 and following and not following.gap
        if match.lines and (won or set_off):
            line.doubt = "" if won and line.gap else phrase("Another match may begin here.")
            yield match
            match, so_far = Run(), (0.0,) * len(so_far)
        match.lines.append(line)
        so_far, since_gap = (
            tuple(a + b for a, b in zip(so_far, line.points, strict=True)),
            1 + since_gap * (not line.gap),
        )
    match.total = run.total
    yield match


def _carries_on(lines: Sequence[Line]) -> bool:
    """Most lines repeat somebody's number from the line above, as running totals do."""
    pairs = [
        zip(old.points, new.points, strict=True) for old, new in pairwise(lines) if not one_side_scores(new.points)
    ]
    return 2 * sum(any(0 < old == new for old, new in pair) for pair in pairs) >= len(lines) > 2


def numbers_of(run: Run, target: int) -> str | None:
    """POINTS, RUNNING or UNCLEAR; None where nothing speaks for running totals, and nothing against them."""
    if len(run.lines) == 1:
        return None
    steps, rounds_as_written = run.steps, all(one_side_scores(line.points) for line in run.lines)
    if run.is_summed:
        return POINTS
    if any(min(step) < 0 for step in steps):
        return UNCLEAR if _carries_on(run.lines) else POINTS
    if run.total and run.total.points == run.so_far[-1]:
        return RUNNING
    if not all(map(one_side_scores, steps)):
        someone_went_out = all(0 in step for step in steps) and not all(0 in line.points for line in run.lines)
        return RUNNING if someone_went_out else UNCLEAR if len(steps) > 2 else None
    if not rounds_as_written or max(run.lines[-1].points) >= target:
        return RUNNING
    # Each line is above that player's last. Twice or more, and by what could be a round, is more than chance.
    rises = [max(step) for step, line in zip(steps, run.lines, strict=True) if max(step) != max(line.points)]
    return UNCLEAR if len(rises) > 1 and 3 * min(rises) >= max(run.lines[0].points) else None
