"""A match in play, and the players' last word on it.

Each correction is one act in the log. It may carry a `key`, and an act whose key is known is not carried out again.
The commands give True if they changed something.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.errors import BadInput
from companion.games import fields
from companion.games.core import Foul, Json
from companion.history import presenting
from companion.history.events import TABLE
from companion.history.refereeing import RULINGS, Refereeing
from companion.history.rounds import Round, Step


class Match(Refereeing):
    @property
    def state(self) -> Any:
        """The game's own state of the current round."""
        with self.reading():
            return self._round().state

    @property
    def steps(self) -> list[Step]:
        with self.reading():
            return list(self._round().steps)

    @property
    def round_number(self) -> int:
        with self.reading() as ledger:
            return len(ledger.rounds)

    @property
    def setup(self) -> Json:
        """How the current round was dealt, in the keys of a written record."""
        with self.reading():
            return dict(self._round().setup)

    @property
    def players(self) -> list[str]:
        """The current round's names, by seat."""
        with self.reading():
            people = self._people.people()
            return [people[player].name for player in self._round().players]

    @property
    def paused(self) -> bool:
        with self.reading() as ledger:
            return ledger.paused

    @property
    def over(self) -> bool:
        """The whole match is won, or was ended early."""
        with self.reading() as ledger:
            return ledger.over

    @property
    def acts_by_people(self) -> int:
        """When this changes, the referee goes on from the match's state."""
        with self.reading() as ledger:
            return ledger.acts_by_people

    def status_of(self, call: int) -> str | None:
        """Where a foul or a question stands: "open", "answered" or how it was closed."""
        with self.reading():
            found = self._find("fouls", call)[1] or self._find("questions", call)[1]
            return found.status if found else None

    def snapshot(self) -> Json:
        with self.reading() as ledger:
            page = presenting.Presenter(ledger, self._people.people(), self._pictures.of_match(self.number))
            return {"id": self.id, "opener": self.opener} | page.snapshot()

    def report(self) -> Json:
        with self.reading() as ledger:
            return presenting.report(ledger)

    def enter(self, move: Mapping[str, Any], *, key: str | None = None) -> Foul | None:
        """A move, pass or penalty that was tapped in. A foul is called, and changes nothing unless it is let stand."""
        rules = self.game.rules
        with self._acting(TABLE, key) as new:
            if not new:
                earlier = self._ledger.act(self._ledger.keys[str(key)])
                return next((Foul(e.data["code"], e.data["reason"]) for e in earlier if e.kind == "foul"), None)
            round_ = self._round()
            if self._ledger.finished:
                raise BadInput("This match is over.")
            played = rules.read_move(fields.mapping(move, "move"), round_.state)
            for call in list(round_.fouls.values()):  # playing on from the state before it means it was taken back
                if not call.closed and call.event.author == TABLE:
                    self._write("close", round=round_.number, event=call.event.id, how="taken_back")
            if excuse := rules.excuse(round_.state, played):
                self._write("note", round=round_.number, text=excuse.reminder, seat=excuse.seat)
                self._rewrite(round_, (), [Step(patch=excuse.patch)], None)
            if foul := rules.check(round_.state, played):
                self._call(played, foul, None)
            else:
                self._rewrite(round_, (), [Step(played)], None)
            return foul

    def rule_on(self, foul: int, how: str, *, key: str | None = None) -> bool:
        """The table's ruling: "stood" makes the move, "taken_back" does not, and "dismissed" says it was no foul."""
        fields.only({str(how): None}, RULINGS[:3], "a ruling")
        with self._acting(TABLE, key) as new:
            round_, call = self._find("fouls", foul := self._event(foul, "foul"))
            if call is None:
                raise BadInput("There is no such foul.")
            if not new or call.status == how:
                return False
            move = call.event.data["move"]
            made = [step.id for step in round_.steps if step.standing and step.id > foul and step.move == move][:1]
            self._write("close", round=round_.number, event=foul, how=how)
            if how == "stood" and not made:
                self._rewrite(round_, (), [Step(move, t=call.event.t, standing=True)], round_.first_after(foul))
            elif how == "taken_back":
                self._rewrite(round_, made, (), None)
            return True

    def answer(self, question: int, option: int, *, key: str | None = None) -> bool:
        with self._acting(TABLE, key) as new:
            round_, call = self._find("questions", question := self._event(question, "question"))
            if call is None:
                raise BadInput("There is no such question.")
            options = call.event.data["options"]
            chosen = options[option := fields.whole(option, "option", 0, len(options) - 1)]
            if not new or call.closed:
                return False
            self._write("close", round=round_.number, event=question, how="answered", option=option)
            steps = [Step(step.get("move"), step.get("patch"), step["t"], "standing" in step) for step in chosen["add"]]
            place = chosen["retract"][0] if chosen["retract"] else round_.first_after(question)
            self._rewrite(round_, chosen["retract"], steps, place)
            if chosen["settles"]:
                self._doubt(round_, False)
            return True

    def fix(self, step: int, move: Mapping[str, Any] | None, *, key: str | None = None) -> bool:
        """Put a move in the place of one step of any round; None removes the step."""
        with self._acting(TABLE, key) as new:
            round_ = self._round_with(step := self._event(step, "step"))
            if not new or not round_.holds(step):
                return False
            old = round_.written[step]
            self._rewrite(round_, [step], [] if move is None else [Step(move, None, old.t, old.standing)], step)
            return True

    def insert(self, move: Mapping[str, Any], before: int | None = None, *, key: str | None = None) -> bool:
        """A move that was missed, before a step or as the latest. It has happened, so it is not refereed."""
        with self._acting(TABLE, key) as new:
            before = None if before is None else self._event(before, "before")
            if new:
                self._rewrite(self._round() if before is None else self._round_with(before), (), [Step(move)], before)
            return new

    def adjust(self, patch: Mapping[str, Any], *, key: str | None = None) -> bool:
        """Fix whose turn it is, a count or a pile. Each game's `adjusting` module lists the keys."""
        with self._acting(TABLE, key) as new:
            round_ = self._round()
            if not new or self.game.rules.adjust(round_.state, fields.mapping(patch, "patch")) == round_.state:
                return False
            final: Json = {"final": True} if round_.holds(round_.last_word) else {}
            self._write("step", round=round_.number, patch=patch, **final)
            return True

    def end_round(
        self,
        winner: int | None,
        left: Sequence[int | None] | None = None,
        *,
        round_number: int | None = None,
        key: str | None = None,
    ) -> bool:
        """Tally a round from its winner and the counts left; with no winner it ends unscored.

        This also edits an earlier round, and confirms a tally that was unsure.
        """
        rules = self.game.rules
        with self._acting(TABLE, key) as new:
            round_ = self._round(round_number)
            if not new:
                return False
            counts = rules.outcome(round_.state).left
            given = fields.listed(counts if left is None else left, "left", len(counts))
            patch: Json = {"left": [old if n is None else n for old, n in zip(counts, given, strict=True)]}
            patch |= {"stuck": True} if winner is None else {"winner": winner}
            if winner is None and rules.outcome(rules.adjust(round_.state, patch)).winners:
                patch["left"] = [count or 1 for count in patch["left"]]  # so nobody was out after all
            ended = rules.adjust(round_.state, patch)
            if ended == round_.state and round_.tally and not round_.unsure:
                return False
            self._write("step", round=round_.number, patch=patch, final=True)
            self._doubt(round_, False)
            for question, call in round_.questions.items():
                if not call.closed:
                    self._write("close", round=round_.number, event=question, how="withdrawn")
            return True

    def pause(self, paused: bool = True, *, key: str | None = None) -> bool:
        with self._acting(TABLE, key) as new:
            if not new or fields.flag(paused, "paused") == self._ledger.paused:
                return False
            self._write("pause", paused=paused)
            return True

    def finish(self, *, key: str | None = None) -> bool:
        """End the match short of its target. Whoever leads has won."""
        with self._acting(TABLE, key) as new:
            if not new or self._ledger.over:
                return False
            self._write("finish")
            return True

    def undo(self, act: int | None = None, *, key: str | None = None) -> bool:
        """Take back the latest thing that people entered. Given an `act`, only if that is the one."""
        with self._acting(TABLE, key) as new:
            return new and self._revisit("undo", self._ledger.next_undo, act)

    def redo(self, act: int | None = None, *, key: str | None = None) -> bool:
        with self._acting(TABLE, key) as new:
            return new and self._revisit("redo", self._ledger.next_redo, act)

    def _revisit(self, kind: str, due: int | None, meant: int | None) -> bool:
        if due is None or meant not in (None, due):
            return False
        self._write(kind, act=due)
        return True

    def _event(self, event: object, name: str) -> int:
        return fields.whole(event, name, 1, len(self._ledger.events))

    def _round_with(self, step: int) -> Round:
        for round_ in self._ledger.rounds:
            if step in round_.written:
                return round_
        raise BadInput("There is no such move.")
