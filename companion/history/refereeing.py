"""What the camera writes: its account of the round, and what it tells and asks the players."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from companion.games import fields
from companion.games.core import Foul, Json
from companion.history.comings import Comings
from companion.history.events import CAMERA, TABLE
from companion.history.pictures import Pair
from companion.history.rounds import Call, Round, Step

RULINGS = ("taken_back", "stood", "dismissed", "withdrawn")


class Option(NamedTuple):
    """One answer to a question. Its steps take the place of those retracted, or go where the question was asked."""

    label: str
    retract: Sequence[int] = ()
    add: Sequence[Step] = ()
    settles: bool = False  # with this answer the counts no longer rest on a guess


class Refereeing(Comings):
    def revise(
        self,
        retract: Sequence[int] = (),
        add: Sequence[Step] = (),
        unsure: bool | None = None,
        *,
        before: int | None = None,
    ) -> list[int]:
        """Write and rewrite this round's account in one act, and give the new steps' ids.

        They go at the end, or `before` a step.
        """
        with self._acting(CAMERA):
            round_ = self._round()
            ids = self._rewrite(round_, retract, add, before)
            if unsure is not None and not round_.holds(round_.last_word):
                self._doubt(round_, unsure)
            return ids

    def call_foul(self, move: Any, foul: Foul, t: float | None = None, pictures: Pair | None = None) -> int:
        with self._acting(CAMERA):
            return self._with_pictures(self._call(move, foul, t), pictures)

    def close_foul(self, foul: int, how: str, t: float | None = None) -> bool:
        """Say what became of a foul. It adds no step, and gives False where people have already ruled."""
        fields.only({how: None}, RULINGS, "a way to close a foul")
        with self._acting(CAMERA):
            round_, call = self._find("fouls", foul)
            if call is None or call.status == how or (call.closed and call.closed.author == TABLE):
                return False
            self._write("close", t, round=round_.number, event=foul, how=how)
            return True

    def ask(self, text: str, options: Sequence[Option], t: float | None = None, pictures: Pair | None = None) -> int:
        """A question that can be answered at any later time, even after the tally."""
        with self._acting(CAMERA):
            round_ = self._round()
            written = [self._option_data(round_, option) for option in options]
            question = self._write("question", t, round=round_.number, text=text, options=written)
            return self._with_pictures(question, pictures)

    def withdraw(self, question: int, t: float | None = None) -> bool:
        """Take back a question that the table itself has answered since."""
        with self._acting(CAMERA):
            round_, call = self._find("questions", question)
            if call is None or call.closed:
                return False
            self._write("close", t, round=round_.number, event=question, how="withdrawn")
            return True

    def note(self, text: str, t: float | None = None, seat: int | None = None) -> int:
        """Something the referee assumed, or a reminder for one seat."""
        with self._acting(CAMERA):
            return self._write("note", t, round=self._round().number, text=text, seat=seat)

    def picture_round_end(self, pictures: Pair, round_number: int | None = None) -> None:
        with self._acting(CAMERA):
            self._pictures.add(self.number, self._round(round_number).id, pictures)

    def _call(self, move: Any, foul: Foul, t: float | None, round_: Round | None = None) -> int:
        round_ = round_ or self._round()
        return self._write("foul", t, round=round_.number, move=self._written(round_, move), **foul._asdict())

    def _with_pictures(self, event: int, pictures: Pair | None) -> int:
        if pictures:
            self._save()  # a picture refers to its event
            self._pictures.add(self.number, event, pictures)
        return event

    def _option_data(self, round_: Round, option: Option) -> Json:
        steps = [{"t": step.t and round(float(step.t), 3)} | self._step_data(round_, step) for step in option.add]
        return {"label": option.label, "retract": list(option.retract), "add": steps, "settles": option.settles}

    def _find(self, among: str, event: int) -> tuple[Round, Call | None]:
        """A call among the "fouls" or "questions" of any round."""
        for round_ in self._ledger.rounds:
            if call := getattr(round_, among).get(event):
                return round_, call
        return self._round(), None
