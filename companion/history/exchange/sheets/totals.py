"""Lines that are no scores: sums of the lines above or below them, and figures such as the number of wins."""

from collections.abc import Iterable, Sequence
from operator import add, sub

from companion.history.exchange.old_scores.marks import OUT
from companion.history.exchange.old_scores.matches import one_side_scores
from companion.history.exchange.sheets.cells import Formula, heading, is_blank
from companion.history.exchange.sheets.lines import Line
from companion.language import phrase

Points = tuple[float, ...]
SUMS = ("total", "subtotal")
NO_SCORES = (*SUMS, "carried", OUT)
NEARLY = 0.2  # of a sum: a slip in adding up, or a round that was forgotten


def minus(one: Points, other: Points) -> Points:
    return tuple(map(sub, one, other))


def added(lines: Iterable[Line]) -> Points:
    return tuple(map(sum, zip(*(line.points for line in lines), strict=True)))


def runs_on(before: Points, now: Points) -> bool:
    """Whether these can be the totals before and after one round."""
    return min(step := minus(now, before)) >= 0 and one_side_scores(step)


def starts_anew(before: Line, line: Line) -> bool:
    """By its labels."""
    again = any(
        n is not None and n <= 1 and old != 0 for n, old in ((line.round, before.round), (line.number, before.number))
    )
    return again or (line.day, line.match) != (before.day, before.match)


def mark_totals(lines: Sequence[Line], target: int) -> None:
    """Gives those lines their roles. It takes one look at each line, however far back a sum reaches."""
    _mark_sums_above(lines)
    above = _Above(len(lines[0].points), target)
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        above.take(line, following)


def _mark_sums_above(lines: Sequence[Line]) -> None:
    """A total may head its rounds, or the whole table."""
    starts = [n for n, line in enumerate(lines) if not n or (line.headed and starts_anew(lines[n - 1], line))]
    spans = [(start, end) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]
    for start, end in (*spans, (0, len(lines))):
        head, below = lines[start], [line for line in lines[start + 1 : end] if not (line.label or line.answer == OUT)]
        no_chance = (
            head.label or not one_side_scores(head.points) or (below and below[0].is_numbered > head.is_numbered)
        )
        if len(below) > 1 and head.round is None and no_chance and added(below) == head.points:
            head.role = "subtotal"


class _Above:
    """The scores so far, added up line by line, so that the sum from any line on is one subtraction."""

    def __init__(self, players: int, target: int) -> None:
        self._target = target
        self._lines: list[Line] = []
        self._sums: list[Points] = [(0,) * players]  # before each line, and after the last
        self._wins: list[Points] = [(0,) * players]
        self._starts: dict[Points, int] = {self._sums[0]: 0}  # the lines at which a sum may begin, by the sum before
        self._begun = self._labelled = 0  # where the latest match began: as far as is known, and by its labels
        self._latest: Points = ()  # everyone's last number in that match
        self._best: list[Points] = [(), ()]  # everyone's highest number: in all lines, and in that match
        self._running = True  # whether its lines can be totals so far
        self._totals: list[tuple[int, Line]] = []  # since `_labelled`, each with the number of lines above it

    def take(self, line: Line, following: Line | None) -> None:
        if not line.role:
            line.role, line.doubt = self._judge(line, following)
        line.role = line.answer or line.role
        if line.role == "total":
            self._totals.append((len(self._lines), line))
        if line.role not in NO_SCORES:
            self._count(line)

    @property
    def _after_total(self) -> bool:
        return bool(self._totals) and self._totals[-1][0] == len(self._lines)

    def _count(self, line: Line) -> None:
        place = len(self._lines)
        anew = not place or starts_anew(self._lines[-1], line)
        if self._after_total and line.round and line.round - 1 == self._lines[-1].round and not anew:
            self._totals[-1][1].role = self._totals[-1][1].answer or "subtotal"
            self._totals.pop()
        if anew or self._after_total or line.gap or max(self._lines[-1].points) >= self._target:
            self._starts[self._sums[-1]] = place
        if anew or self._after_total:
            self._begun, self._running = place, True
        else:
            self._running &= runs_on(self._lines[-1].points, line.points)
        if anew:
            self._labelled, self._totals = place, []
        kept = self._latest if self._begun < place else line.points
        self._latest = tuple(old if is_blank(c) else p for old, c, p in zip(kept, line.cells, line.points, strict=True))
        self._best = [
            tuple(map(max, best, line.points)) if place > start else line.points
            for best, start in zip(self._best, (0, self._begun), strict=True)
        ]
        self._lines.append(line)
        self._sums.append(tuple(map(add, self._sums[-1], line.points)))
        self._wins.append(
            tuple(n + (p == max(line.points) > 0) for n, p in zip(self._wins[-1], line.points, strict=True))
        )

    def _judge(self, line: Line, following: Line | None) -> tuple[str, str]:
        """Its role, or "" for a score; and any doubt."""
        word = heading(line.label)
        if word in ("figure", "won", "left"):
            return OUT, ""
        if word in SUMS and any(isinstance(cell, Formula) for cell in line.cells):
            return "total", ""
        start = self._starts.get(minus(self._sums[-1], line.points))
        summed = 0 if start is None else len(self._lines) - start
        if word == "carried":
            return "subtotal" if summed or self._repeats_the_last(line) else "carried", ""
        if summed and (line.label or self._is_sum(line, summed)):
            self._join_since(len(self._lines) - summed)
            return "subtotal" if word == "subtotal" else "total", ""
        if self._repeats_the_last(line) and (line.label or (line.is_bare and self._lines[-1].is_numbered)):
            return "total", ""
        if word in SUMS:
            agrees = all(
                p == s or c is None for p, s, c in zip(line.points, self._since(self._begun), line.cells, strict=True)
            )
            return str(word), "" if agrees else phrase(
                "The totals are not the sums of the rounds. Correct one or the other."
            )
        if self._is_figure(line):
            return OUT, ""
        if self._may_be_figure(line):
            return OUT, "" if line.label else phrase("It may be a score, or the total of the lines above.")
        return self._doubt(line, following, summed)

    def _since(self, start: int) -> Points:
        return minus(self._sums[-1], self._sums[start])

    def _repeats_the_last(self, line: Line) -> bool:
        return bool(self._lines) and line.points in (self._lines[-1].points, self._latest)

    def _stands_out(self, line: Line) -> bool:
        """It lacks the label that the lines above it have."""
        last = self._lines[-2:]
        each_headed = len(last) == 2 and all(above.headed for above in last)
        return line.is_bare and bool(last) and (last[-1].is_numbered or each_headed)

    def _is_sum(self, line: Line, summed: int) -> bool:
        """Of a line that equals the sum of so many: whether that can be no chance."""
        if self._stands_out(line):
            return summed > 1 or self._lines[-1].is_numbered
        may_run = self._running and runs_on(self._lines[-1].points, line.points)
        return summed > 1 and not may_run and not one_side_scores(line.points)

    def _join_since(self, start: int) -> None:
        """A sum that takes in new rounds and an earlier sum of the same match shows that to be a subtotal."""
        if start >= self._labelled and not self._after_total:
            while self._totals and self._totals[-1][0] > start and max(self._totals[-1][1].points) < self._target:
                earlier = self._totals.pop()[1]
                earlier.role, self._begun = earlier.answer or "subtotal", start

    def _is_figure(self, line: Line) -> bool:
        """The wins or the mean of this match, or of all."""
        if not (line.label or self._stands_out(line) or (line.is_bare and not one_side_scores(line.points))):
            return False
        for start in {0, self._begun}:
            count, sums = len(self._lines) - start, self._since(start)
            is_mean = all(abs(total - p * count) <= count / 2 for total, p in zip(sums, line.points, strict=True))
            is_wins = minus(self._wins[-1], self._wins[start]) == line.points
            if count > 1 and (is_wins or (is_mean and not self._repeats_the_last(line))):
                return True
        return False

    def _may_be_figure(self, line: Line) -> bool:
        """Everyone's best, or the number of lines. A score can be that by chance."""
        counts = (len(self._lines), len(self._lines) - self._begun)
        fits = line.points in self._best or any(set(line.points) == {count} for count in counts)
        return fits and counts[0] > 1 and bool(line.label or self._stands_out(line))

    def _doubt(self, line: Line, following: Line | None, summed: int) -> tuple[str, str]:
        if line.label:
            return OUT, phrase("“{label}” is no date, no round and no sum of the lines above.", label=line.label)
        if not (self._lines and line.is_bare):
            return "", ""
        is_last = following is None or following.gap or following.label or starts_anew(line, following)
        counts_on = following and following.is_numbered and not starts_anew(line, following)
        out_of_step = self._stands_out(line) and (self._after_total or (self._lines[-1].is_numbered and not counts_on))
        if out_of_step or (is_last and not self._runs_on(line) and (summed > 1 or self._is_nearly_a_sum(line))):
            return "total", phrase("It may be a score, or the total of the lines above.")
        return "", ""

    def _runs_on(self, line: Line) -> bool:
        """The lines of this match are plainly totals so far, and so is this one."""
        last = self._lines[-1].points
        return (
            self._running
            and len(self._lines) - self._begun > 1
            and runs_on(last, line.points)
            and not one_side_scores(last)
        )

    def _is_nearly_a_sum(self, line: Line) -> bool:
        if one_side_scores(line.points):
            return False
        return any(
            all(abs(p - total) <= NEARLY * total for p, total in zip(line.points, self._since(start), strict=True))
            for start in {0, self._begun}
            if len(self._lines) - start > 1
        )
