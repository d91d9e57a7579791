"""One way in which a round of Breakers may have gone, with its verdict on each lay."""

from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from companion.games import breakers
from companion.games.breakers import Move, State
from companion.games.core import Foul, Json
from companion.language import Template
from companion.referee.breakers.clues import Clue
from companion.referee.breakers.costs import costs
from companion.referee.odds import NEVER, UNSURE, cost_of, either
from companion.referee.search import Entry, believed, entries, linked


class Fate(Enum):
    PLAYED = "played"
    TAKEN_BACK = "taken back"
    OPEN = "open"  # a foul or an unfinished set, on which the table has not ruled
    STRAY = "stray"


class Verdict(NamedTuple):
    clue: Clue
    fate: Fate
    move: Move
    before: State  # with the turn at this player, if passes could bring it there
    foul: Foul | None = None
    assumed: Template | None = None  # for the players; it is given the player's `name` and their `tiles`


class Hypothesis(NamedTuple):
    cost: float
    state: State
    last: Entry | None
    verdicts: tuple[Verdict, ...] = ()
    top: Clue | None = None  # the set to beat
    any_opener: bool = False  # whose turn it is rests on nothing that we saw
    doubt: float = NEVER  # the cost of the counts being other than the state's
    shaky: frozenset[object] = frozenset()  # values of which some copy was not read firmly

    def key(self) -> Hashable:
        state, last = self.state, tuple((v.fate, v.foul and v.move.seat) for v in self.verdicts[-2:])
        return state.turn, state.left, state.holder, state.readings, last

    def with_rivals(self, rivals: Sequence["Hypothesis"]) -> "Hypothesis":
        together = (self, *rivals)
        doubt = believed(together, lambda hyp: hyp.doubt if hyp.state.left == self.state.left else 0.0)
        return self._replace(cost=either(*(hyp.cost for hyp in together)), doubt=doubt)

    def claims(self) -> Iterator[tuple[float, Move, bool]]:
        made = (v for v in reversed(self.verdicts) if v.clue.finished and v.fate in (Fate.PLAYED, Fate.OPEN))
        return ((verdict.clue.t, verdict.move, bool(verdict.foul)) for verdict in made)

    @property
    def guessed(self) -> bool:
        return self.doubt < cost_of(UNSURE)

    @property
    def legal_sets(self) -> int:
        return sum(bool(entry.move and entry.move.tiles and not entry.standing) for entry in entries(self.last))

    @property
    def plays(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.fate is Fate.PLAYED]

    @property
    def sets_after_the_end(self) -> int:
        later = (verdict for verdict in self.verdicts if verdict.before.over and verdict.clue.stray > 0)
        return sum(bool(breakers.readings(verdict.move.tiles, self.state.rules)) for verdict in later)

    def plus(self, cost: float) -> "Hypothesis":
        return self._replace(cost=self.cost + cost) if cost else self

    def doubting(self, cost: float, if_so: bool = True) -> "Hypothesis":
        """With one more way in which the counts may be wrong."""
        return self._replace(doubt=max(0.0, either(self.doubt, cost))) if if_so else self

    def judging(self, verdict: Verdict) -> "Hypothesis":
        hyp = self.doubting(costs.COUNT_OFF_IN_A_BLACKOUT, verdict.clue.guess and not verdict.before.over)
        return hyp._replace(verdicts=(*self.verdicts, verdict))

    def after(self, move: Move, t: float, standing: bool = False) -> "Hypothesis":
        last = linked(self.last, self.state, t, move=move, standing=standing)
        return self._replace(state=breakers.let_stand(self.state, move), last=last)

    def adjusted(self, patch: Json, t: float) -> "Hypothesis":
        last = linked(self.last, self.state, t, patch=patch)
        return self._replace(state=breakers.adjust(self.state, patch), last=last)

    def passing(self, seat: int | None, t: float, each: float = 0.0) -> "Hypothesis":
        """Silent passes, until it is this seat's turn or the trick is over."""
        hyp = self
        while hyp.state.holder is not None and hyp.state.turn != seat and not hyp.state.over:
            hyp = hyp.after(Move(hyp.state.turn), t).plus(each)
        return hyp

    def after_unread(self, seat: int, size: int, t: float) -> "Hypothesis":
        """A set that counts, though we cannot say what it is."""
        hyp = self.passing(seat, t)
        return (hyp if hyp.state.turn == seat else hyp.adjusted({"turn": seat}, t)).after(Move(seat, (None,) * size), t)
