"""What the camera writes: the steps of the round, and what it tells and asks the players."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.games.core import Foul
from companion.history.events import CAMERA, TABLE
from companion.history.journal import Journal
from companion.history.rounds import Option, Step
from companion.history.storage.pictures import Pair
from companion.language import Logged, for_log
from companion.shapes import one_of

RULINGS = ("taken_back", "stood", "dismissed", "withdrawn")


class Refereeing:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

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
            if unsure is not None and not round_.holds(round_.last_word):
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

    def picture_round_end(self, pictures: Pair, round_number: int | None = None) -> None:
        with self._journal.acting(CAMERA):
            self._journal.pictures.add(self._journal.number, self._journal.round(round_number).id, pictures)

    def picture_moves(self, pictures: Mapping[int, Pair]) -> None:
        """By step."""
        self._journal.pictures.add_of_moves(self._journal.number, pictures)
