"""Tracks what is laid out after the win: heaps with their landings, and rows with their measurements."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from companion.counting.odds import SLIP, Odds, added
from companion.tracking.looks import Look, Row, Value, point_of
from companion.tracking.piles import Change, Pile, Piles

# In piece widths.
TIDIED = {"card": 0.5, "tile": 0.15}  # a piece that has moved less is where it lay
ON_THE_ROW, SAME_LENGTH = 0.6, 0.3
SHORTEST_ROW, LONGEST_HEAP = 1.25, 1.9
# In seconds.
MEASURE_SECONDS = 5.0  # after its last change, for which a row is measured
SWEPT_SECONDS = {"card": 0.0, "tile": 7.0}  # from the last play going to the table being gathered; tricks are swept
SHUFFLE_SECONDS = 3.0  # from the table being gathered; whatever is begun later is the next deal
MISSED_SECONDS = 2.5  # a heap that is back this soon had not gone
RARER_MUDDLED = 5  # a long row that lies still, against the counter's drawings, of which one in six is hidden or heaped
POOL_BACKS = 30  # so many fresh backs are a shuffle


class Landing(NamedTuple):
    t: float
    value: Value
    touch: float


@dataclass(eq=False)
class Heap:
    """A place on which pieces have landed. The top card of a row is one too, and so is each tile."""

    pile: Pile
    at: complex
    on_bare_table: bool
    landings: list[Landing] = field(default_factory=list)
    gone: float = math.inf

    @property
    def begun(self) -> float:
        return self.landings[0].t


@dataclass(eq=False)
class Spread:
    """All the measurements of one row."""

    rows: list[Row]
    changed: float
    agreed: list[Row] = field(default_factory=list)

    @property
    def row(self) -> Row:
        return (self.agreed or self.rows)[-1]

    @property
    def length(self) -> float:
        return _length(self.row)

    @property
    def points(self) -> list[complex]:
        return [complex(*point) for point in self.row.path]

    def holds(self, at: complex) -> bool:
        return _holds(self.row, at)

    def add(self, row: Row, t: float) -> None:
        """Measurements must bear each other out. The longest count, since rows grow and are then picked up."""
        self.rows.append(row)
        length, clear, old = _length(row), _clear(row), self.agreed
        alike = [one for one in self.rows if abs(_length(one) - length) < SAME_LENGTH and _clear(one) == clear]
        if len(alike) > 1 and (not old or (clear, length + SAME_LENGTH) > (_clear(old[-1]), self.length)):
            self.agreed, self.changed = alike[-4:], self.changed if old and old[-1] in alike else t

    def odds(self) -> Odds:
        """The mean, since pictures of one row make the same mistakes."""
        mean: Odds = {}
        for row in self.agreed:
            rarer = RARER_MUDDLED if _clear(row) and self.length > LONGEST_HEAP else 1
            muddled = row.muddled / (row.muddled + rarer * (1 - row.muddled))
            hidden = {0: 1 - 0.8 * muddled, -1: 0.2 * muddled, 1: 0.4 * muddled, 2: 0.2 * muddled}
            for n, p in added(dict(row.odds), hidden, SLIP).items():
                mean[n] = mean.get(n, 0) + p / len(self.agreed)
        return mean


def _length(row: Row) -> float:
    return sum(math.dist(*step) for step in pairwise(row.path))


def _middle(row: Row) -> complex:
    return complex(*row.path[len(row.path) // 2])


def _clear(row: Row) -> bool:
    return row.muddled < 0.5


def _holds(row: Row, at: complex) -> bool:
    place = point_of(at)
    return any(math.dist(point, place) < ON_THE_ROW for point in row.path)


class Layout:
    """`loser_at` gives the loser, if any, in front of whom a piece lies, given its long side."""

    def __init__(
        self, kind: str, won: Look, stocks: Mapping[int, complex], loser_at: Callable[[complex, complex], int | None]
    ) -> None:
        self._kind, self._loser_at, self._piles, self.t = kind, loser_at, Piles(kind), won.t
        self._won = won.t  # what was laid before it is play, however late it comes into view
        self._piles.update(won)
        self._piles.flush(won.t)
        self.shown = {pile: pile.shown for pile in self._piles.all if pile.shown}
        self.old = {pile: pile.at for pile in self.shown}  # the piles that lay there at the win, and where
        self.gone: dict[Pile, float] = {}  # those of them that have, with when
        self.stocks = {seat: pile for seat, at in stocks.items() if (pile := self._piles.nearest(at)) in self.old}
        self.pushed: dict[Pile, float] = {}  # stocks that have been moved where they lie, with when they first were
        self.heaps: list[Heap] = []
        self.spreads: list[Spread] = []
        self.trail: list[Look] = []
        self.gathered = math.inf
        self._played = [p for p in self.old if (p.face_up if kind == "tile" else self.loser_at(p.at) is None)]

    def loser_at(self, at: complex) -> int | None:
        pile = self._piles.nearest(at, reach=2)
        return self._loser_at(at, pile.axis if pile else 0)

    def update(self, look: Look) -> None:
        self.t = look.t
        self.trail.append(look)
        changes = self._piles.update(look)
        for change in changes:
            self._note(change)
        for row in look.rows:
            self._note_row(row)
        if changes and sum(heap.pile.shown == "back" and heap.gone > look.t for heap in self.heaps) >= POOL_BACKS:
            self.gathered = min(self.gathered, look.t)
        if changes and 2 * sum(pile in self.gone for pile in self._played) > len(self._played):
            self.gathered = min(self.gathered, look.t + SWEPT_SECONDS[self._kind])

    @property
    def is_over(self) -> bool:
        """The table has been gathered, and nobody is still dealing."""
        since = self.t - SHUFFLE_SECONDS - MEASURE_SECONDS
        return self.gathered < since and all(heap.landings[-1].t < since for heap in self.heaps)

    @property
    def swept(self) -> bool:
        """Whether any of the last plays has been taken away."""
        return any(pile in self.gone for pile in self._played)

    def lies(self, seat: int) -> bool:
        """Whether anything that this seat has laid out is still there, on a table that is not gathered yet."""
        return self.t < self.gathered and any(h.gone > self.t and self.loser_at(h.at) == seat for h in self.heaps)

    def heaps_of(self, seat: int) -> list[Heap]:
        return [heap for heap in self.heaps if self.loser_at(heap.at) == seat]

    def spreads_of(self, seat: int) -> list[Spread]:
        return [one for one in self.spreads if one.agreed and self.loser_at(_middle(one.row)) == seat]

    def old_in(self, spread: Spread) -> list[Pile]:
        """What lay there before the row, and may have been counted in."""
        return [
            pile for pile, at in self.old.items() if self.gone.get(pile, math.inf) > spread.changed and spread.holds(at)
        ]

    def _note(self, change: Change) -> None:
        pile, shown, late = change.pile, change.shown, change.t > self.gathered + SHUFFLE_SECONDS
        was_there = pile in self.old and pile not in self.gone
        as_it_lay = abs(pile.at - self.old.get(pile, math.inf)) < TIDIED[self._kind] and shown == self.shown[pile]
        heap = next((heap for heap in reversed(self.heaps) if heap.pile is pile), None)
        if was_there and shown and pile in self.stocks.values():
            self.pushed = ({pile: change.when} if change.moved and not late else {}) | self.pushed
        elif as_it_lay and not heap and (was_there or not change.touch):
            self.gone.pop(pile, None)
        else:
            self.gone |= {pile: change.when} if was_there else {}
            if heap and heap.gone <= change.t - MISSED_SECONDS * (len(heap.landings) > 1):
                heap = None
            if not heap and shown and change.moved and change.when > self._won and not late:
                self.heaps.append(heap := Heap(pile, pile.at, on_bare_table=not was_there))
            if heap:
                _land(heap, change)

    def _note_row(self, row: Row) -> None:
        there = [one for one in self.spreads if one.holds(_middle(row)) or _holds(row, _middle(one.row))]
        if any(one.agreed and one.length > SHORTEST_ROW and self.t - one.changed > MEASURE_SECONDS for one in there):
            return  # it has been counted, and is being gathered
        if _clear(row) or _length(row) > LONGEST_HEAP:
            spread = there[0] if len(there) == 1 else Spread([], self.t)
            self.spreads = [one for one in self.spreads if one not in there] + [spread]
            spread.add(row, self.t)


def _land(heap: Heap, change: Change) -> None:
    heap.gone, landings = math.inf if change.shown else min(heap.gone, change.t), heap.landings
    if change.shown and (change.moved or not landings):
        touched = (
            change.touched_at if change.touched_at and all(change.touched_at > one.t for one in landings) else None
        )
        landings.append(Landing(touched or heap.pile.read, change.shown, change.touch))
        heap.at = heap.pile.at
