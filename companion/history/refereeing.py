"""What the camera writes: the steps of the round, what the losers have left, and what it tells and asks the players."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.errors import BadInput
from companion.games.core import Foul
from companion.history.journal import Journal
from companion.history.log.events import CAMERA, TABLE
from companion.history.log.results import final_table
from companion.history.log.rounds import Count, Option, Round, Step
from companion.history.storage.pictures import Pair
from companion.language import Logged, for_log, logged
from companion.shapes import one_of

RULINGS = ("taken_back", "stood", "dismissed", "withdrawn")


class Refereeing:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._so_far: dict[tuple[int, int], int | None] = {}  # by round and seat; shown, and never stored

    def revise(
        self,
        retract: Sequence[int] = (),
        add: Sequence[Step] = (),
        unsure: bool | None = None,
        *,
        before: int | None = None,
    ) -> list[int]:
        """Write and rewrite this round's steps in one act, and give the new steps' ids.

        They go at the end, or `before` a step.
        """
        with self._journal.acting(CAMERA):
            round_ = self._journal.round()
            ids = self._journal.rewrite(round_, retract, add, before)
            if unsure is not None and not round_.words:
                self._journal.doubt(round_, unsure)
            return ids

    def call_foul(self, move: Any, foul: Foul, t: float | None = None, pictures: Pair | None = None) -> int:
        with self._journal.acting(CAMERA):
            return self._journal.with_pictures(self._journal.write_foul(self._journal.round(), move, foul, t), pictures)

    def close_foul(self, foul: int, how: str, t: float | None = None) -> bool:
        """Say what became of a foul. It adds no step, and gives False where people have already ruled."""
        one_of(how, RULINGS, "a way to close a foul")
        with self._journal.acting(CAMERA):
            round_, call = self._journal.find_call("fouls", foul)
            if call is None or call.status == how or (call.closed and call.closed.author == TABLE):
                return False
            self._journal.write("close", t, round=round_.number, event=foul, how=how)
            return True

    def ask(self, text: Logged, options: Sequence[Option], t: float | None = None, pictures: Pair | None = None) -> int:
        """A question that can be answered at any later time, even after the tally."""
        with self._journal.acting(CAMERA):
            return self._journal.with_pictures(
                self._journal.write_question(self._journal.round(), text, options, t), pictures
            )

    def withdraw(self, question: int, t: float | None = None) -> bool:
        """Take back a question that the table itself has answered since."""
        with self._journal.acting(CAMERA):
            round_, call = self._journal.find_call("questions", question)
            if call is None or call.closed:
                return False
            self._journal.write("close", t, round=round_.number, event=question, how="withdrawn")
            return True

    def note(self, text: Logged, t: float | None = None, seat: int | None = None) -> int:
        """Something the referee assumed, or a reminder for one seat."""
        with self._journal.acting(CAMERA):
            return self._journal.write("note", t, round=self._journal.round().number, text=for_log(text), seat=seat)

    def to_count(self, round_number: int | None = None) -> dict[int, int]:
        """The losers whom nobody has counted yet, each with what the moves say that they have left."""
        with self._journal.reading():
            round_ = self._journal.round(round_number)
            seats = round_.tally.to_count if round_.tally else ()
            return {seat: round_.rules.outcome(round_.state).left[seat] for seat in seats}

    def counting(self, seat: int, so_far: int | None, round_number: int | None = None) -> None:
        """A count that is still growing, for the page to show."""
        with self._journal.reading():
            self._so_far[self._journal.round(round_number).number, seat] = so_far

    @property
    def so_far(self) -> list[int | None]:
        """This round's growing counts, by seat."""
        with self._journal.reading():
            round_ = self._journal.round()
            growing = (self._so_far.get((round_.number, seat)) for seat in range(len(round_.players)))
            return [n if n is not None and self._may_count(round_, seat) else None for seat, n in enumerate(growing)]

    def count(self, seat: int, left: int, t: float | None = None, round_number: int | None = None) -> bool:
        """A clear count of what a loser has left. It outranks the reckoning, and people outrank it."""
        with self._journal.acting(CAMERA):
            round_ = self._journal.round(round_number)
            self._so_far.pop((round_.number, seat), None)
            if not (self._may_count(round_, seat) and self._could_be(round_, seat, left)):
                return False
            if round_.counts.get(seat) != Count(left, CAMERA):
                self._journal.write("count", t, round=round_.number, seat=seat, left=int(left))
            return True

    def ask_count(
        self,
        seat: int,
        likely: Sequence[int],
        t: float | None = None,
        pictures: Pair | None = None,
        round_number: int | None = None,
        likeliest: int | None = None,
    ) -> int | None:
        """The count was not clear, so that one player is asked, once. None if the seat needs no count.

        Until they answer, the `likeliest` number stands in the tally, unchecked.
        """
        with self._journal.acting(CAMERA):
            round_ = self._journal.round(round_number)
            self._so_far.pop((round_.number, seat), None)
            for call in (call for call in round_.open_questions() if call.event.data.get("seat") == seat):
                return call.event.id
            if seat not in self.to_count(round_.number):
                return None
            options = [Option(str(n), left=int(n)) for n in sorted(set(likely)) if self._could_be(round_, seat, n)]
            if not options:
                return None
            text = logged.HOW_MANY_LEFT(name=self._journal.name(round_, seat))
            guess = {"likeliest": likeliest} if likeliest in (option.left for option in options) else {}
            question = self._journal.write_question(round_, text, options, t, seat=seat, **guess)
            return self._journal.with_pictures(question, pictures)

    def _may_count(self, round_: Round, seat: int) -> bool:
        by_people = seat in round_.given or (seat in round_.counts and round_.counts[seat].author == TABLE)
        return not (by_people or round_.written_points) and seat in round_.rules.outcome(round_.state).counted

    def _could_be(self, round_: Round, seat: int, left: int) -> bool:
        """Not if it is more than the game has, or would make a second winner."""
        counts = [int(left) if other == seat else None for other in range(len(round_.players))]
        try:
            round_.rules.adjust(final_table(round_), {"left": counts})
        except BadInput:
            return False
        return True

    def let_win_stand(self) -> None:
        """Nobody is there to say whether the scores are right. The tallies stay marked as not checked."""
        with self._journal.acting(CAMERA):
            self._journal.close(self._journal.ledger.waiting, "withdrawn")

    def picture_round_end(self, pictures: Pair, round_number: int | None = None) -> None:
        with self._journal.acting(CAMERA):
            self._journal.pictures.add(self._journal.number, self._journal.round(round_number).id, pictures)

    def picture_moves(self, pictures: Mapping[int, Pair]) -> None:
        """By step."""
        self._journal.pictures.add_of_moves(self._journal.number, pictures)
