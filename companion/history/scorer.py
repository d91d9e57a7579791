"""What people say about a result: who won, what was left, the points, and that the match is over.

These commands only record it. `log.results` and `log.standings` work out what follows.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.errors import BadInput
from companion.games import written
from companion.games.core import Json, Outcome
from companion.history.dealing import Dealer
from companion.history.journal import Journal
from companion.history.log.events import TABLE
from companion.history.log.results import as_written, final_table, winners_by_points
from companion.history.log.rounds import Round
from companion.language import logged, phrase
from companion.shapes import for_each_seat, whole

MOST_POINTS = 100_000
Counts = Sequence[int | None]  # by seat; None keeps a count as it is


class Unlikely(BadInput):
    """Nothing was changed. The message asks whether it is meant."""


class Scorer:
    def __init__(self, journal: Journal, dealer: Dealer) -> None:
        self._journal, self._dealer, self._rules = journal, dealer, journal.game.rules

    def adjust(self, patch: Mapping[str, Any], *, sure: bool = True, key: str | None = None) -> bool:
        """Fix whose turn it is, a count or a pile. Each game's `adjusting` module lists the keys."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._journal.round()
            table = final_table(round_)
            if not new or (adjusted := self._rules.adjust(table, patch)) == table:
                return False
            before, after = self._rules.outcome(table), self._rules.outcome(adjusted)
            if round_.written_points and before != after:
                raise BadInput(phrase("The points of this round were written down. Correct those instead."))
            named = patch.get("left") or [None] * len(after.left)
            counted = [s for s, n in enumerate(named) if n is not None or before.left[s] != after.left[s]]
            self._check(round_, before, after, sure)
            final: Json = {"final": True, "counted": counted} if after.over and counted and before != after else {}
            self._journal.write("step", round=round_.number, patch=patch, **final)
            return True

    def end_round(
        self,
        winner: int | None,
        left: Counts | None = None,
        *,
        points: Sequence[int] | None = None,
        time: bool = False,
        last: bool = False,
        deal: bool = False,
        sure: bool = True,
        round_number: int | None = None,
        key: str | None = None,
    ) -> bool:
        """Tally a round from its winner and the counts left; with no winner it ends unscored.

        This also edits an earlier round, and confirms its counts. `points` outrank the rules' sum.
        With `time` called, the counts say who has won. The `last` round ends the match too.
        With `deal`, a round that is tallied already is followed by a new one, whose result this is.
        """
        journal = self._journal
        with journal.acting(TABLE, key) as new:
            version = journal.version
            if not new:
                return False
            if deal and round_number is None and journal.round().tally:
                self._dealer.deal_next()
            round_ = journal.round(round_number)
            left = None if left is None else for_each_seat(left, "left", len(round_.players))
            winner = None if winner is None else written.seat(winner, "winner", len(round_.players))
            if points is not None:
                self._write_points(round_, points, winner, left, sure)
            elif not time or self._has_begun(round_, left):
                self._end(round_, winner, left, time, sure)
            elif round_.tally or not last:
                self._end(round_, None, left, False, sure)
            if last and not journal.ledger.finished:
                journal.write("finish")
            return journal.version > version

    def finish(self, *, key: str | None = None) -> bool:
        """End the match as it stands: whoever leads has won. A win that waits for people's word gets it."""
        with self._journal.acting(TABLE, key) as new:
            ledger = self._journal.ledger
            if not new or (ledger.over and not ledger.waiting):
                return False
            if waiting := ledger.waiting:
                self._journal.close(waiting, "answered", option=0)
            else:
                self._journal.write("finish")
            return True

    def _has_begun(self, round_: Round, left: Counts | None) -> bool:
        """With no camera no moves are recorded, and only the counts show that people have played."""
        dealt = self._rules.outcome(round_.deal).left
        now = self._rules.outcome(final_table(round_))
        counts = written.Patch(left=list(left or now.left)).counts(now.left, MOST_POINTS)
        return bool(round_.moves) or any(counts[seat] != n for seat, n in enumerate(dealt) if seat not in now.away)

    def _end(self, round_: Round, winner: int | None, left: Counts | None, time: bool, sure: bool) -> None:
        before, old = self._rules.outcome(final_table(round_)), round_.tally
        given = {seat: n for seat, n in enumerate(left or ()) if n is not None and (n or seat not in before.away)}
        patch: Json = {"left": [given.get(seat, count) for seat, count in enumerate(before.left)]}
        patch |= {"time": True} if time else {"stuck": True} if winner is None else {"winner": winner}
        if "stuck" in patch and 0 in patch["left"]:
            patch["winner"] = None  # nobody has won, whatever the counts say
        after = self._rules.outcome(self._rules.adjust(round_.state, patch))
        counted = set(given)
        if old and old.written and not counted.issuperset(after.counted):
            raise BadInput(phrase("The points of this round were written down. Give its points, or every count."))
        if left is None and old and old.winners == list(after.winners):
            counted = set(after.counted)  # people say that the tally is right
        self._check(round_, before, after, sure)
        settled = old and not old.written and not round_.unsure and round_.given >= counted & set(after.counted)
        if settled and before == after:
            return
        self._journal.write("step", round=round_.number, patch=patch, final=True, counted=sorted(counted))
        self._journal.doubt(round_, False)
        self._journal.close(round_.open_questions(), "withdrawn")

    def _write_points(
        self, round_: Round, points: Sequence[int], winner: int | None, left: Counts | None, sure: bool
    ) -> None:
        points = for_each_seat(points, "points", len(round_.players))
        points = [whole(number, "points", -MOST_POINTS, MOST_POINTS) for number in points]
        old, lowest_wins = round_.tally, self._journal.ledger.standings().lowest_wins
        away = [seat for seat in (old or self._rules.outcome(round_.state)).away if not points[seat]]
        if winner in away:
            raise self._has_left(round_, winner)
        if winner is not None:
            named = [winner]
        elif old and old.scored and not old.winners:
            named = []  # an old score's one line of totals, which does not say who won which round
        else:
            named = winners_by_points(points, lowest_wins, away)
        sides = (self._rules.outcome(self._rules.adjust(round_.deal, {"winner": seat})).winners for seat in named)
        winners = sorted({seat for side in sides for seat in side})
        counts = old.left if old else []
        if left is not None or not old:
            self._end(round_, next(iter(named), None), left, False, sure)
            counts = list(self._rules.outcome(final_table(round_)).left)
        if (tally := as_written(points, winners, counts, lowest_wins, away)) != round_.written_points:
            self._journal.write("tally", round=round_.number, tally=tally.stored())

    def _check(self, round_: Round, before: Outcome, after: Outcome, sure: bool) -> None:
        """A count above any that the round has seen is likely a slip. People are asked, unless they are `sure`."""
        if after != before and (leavers := [seat for seat in after.winners if seat in after.away]):
            raise self._has_left(round_, leavers[0])
        for seat, dealt in enumerate(self._rules.outcome(round_.deal).left):
            if not sure and after.left[seat] > max(dealt, before.left[seat]):
                name = self._journal.name(round_, seat)
                raise Unlikely(logged.REALLY_LEFT(name=name, dealt=dealt, new=after.left[seat]))

    def _has_left(self, round_: Round, seat: int) -> BadInput:
        return BadInput(phrase("{name} has left, and cannot win this round.", name=self._journal.name(round_, seat)))
