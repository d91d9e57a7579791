"""A match in play, and the players' last word on it.

Each correction is one act in the log. It may carry a `key`, and an act whose key is known is not carried out again.
The commands give True if they changed something.
"""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from companion.errors import BadInput
from companion.games.catalog import Game
from companion.games.core import Foul, Json
from companion.history.attendance import Attendance
from companion.history.dealing import Dealer
from companion.history.events import TABLE
from companion.history.journal import Journal
from companion.history.refereeing import RULINGS, Refereeing
from companion.history.rounds import Call, Option, Round, Step
from companion.history.storage.database import Database
from companion.history.views import presenting
from companion.language import Logged, for_log, from_log, logged, phrase
from companion.shapes import for_each_seat, one_of, whole

MOST_POINTS = 100_000


class Unlikely(BadInput):
    """Nothing was changed. The message asks whether it is meant."""


class Match:
    """Its parts share the journal, and nothing else."""

    def __init__(self, db: Database, number: int, match_id: str, game: Game) -> None:
        self.id, self.number, self.game = match_id, number, game
        self._journal = journal = Journal(db, number, game)
        self.dealer, self.refereeing = Dealer(journal), Refereeing(journal)
        self.attendance = Attendance(journal, self.dealer)
        self.reading, self.wait = journal.reading, journal.wait

    @property
    def version(self) -> int:
        return self._journal.version

    @property
    def state(self) -> Any:
        """The game's own state of the current round."""
        with self.reading():
            return self._journal.round().state

    @property
    def steps(self) -> list[Step]:
        with self.reading():
            return list(self._journal.round().steps)

    @property
    def round_number(self) -> int:
        with self.reading() as ledger:
            return len(ledger.rounds)

    @property
    def setup(self) -> Json:
        """How the current round was dealt, in the keys of a written record."""
        with self.reading():
            return dict(self._journal.round().setup)

    @property
    def players(self) -> list[str]:
        """The current round's names, by seat."""
        with self.reading():
            people = self._journal.people.people()
            return [people[player].name for player in self._journal.round().players]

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
        with self.reading() as ledger:
            return len(ledger.acts_by_people)

    def corrected_since(self, version: int) -> bool:
        """Whether people have changed this round after that event."""
        with self.reading() as ledger:
            acts = (ledger.events[act - 1] for act in ledger.acts_by_people if act > version)
            return any(first.data.get("round") == len(ledger.rounds) for first in acts)

    def status_of(self, call: int) -> str | None:
        """Where a foul or a question stands: "open", "answered" or how it was closed."""
        with self.reading():
            found = self._journal.find_call("fouls", call)[1] or self._journal.find_call("questions", call)[1]
            return found.status if found else None

    def snapshot(self) -> Json:
        with self.reading() as ledger:
            page = presenting.Presenter(
                ledger, self._journal.people.people(), self._journal.pictures.of_match(self.number)
            )
            shown = page.snapshot()
            colours = self._journal.people.colours(
                [*(one["name"] for one in shown["standings"]), *shown["next_players"]]
            )
            return {"id": self.id, "opener": self.dealer.opener, "colours": colours} | shown

    def report(self) -> Json:
        with self.reading() as ledger:
            return presenting.report(ledger)

    def enter(self, move: Mapping[str, Any], *, key: str | None = None) -> Foul | None:
        """A move, pass or penalty that was tapped in. A foul is called, and changes nothing unless it is let stand."""
        rules = self.game.rules
        with self._journal.acting(TABLE, key) as new:
            if not new:
                earlier = self._journal.ledger.act(self._journal.ledger.keys[str(key)])
                called = (event.data for event in earlier if event.kind == "foul")
                return next((Foul(data["code"], cast(Logged, from_log(data["reason"]))) for data in called), None)
            round_ = self._journal.round()
            if self._journal.ledger.finished or not round_.tally:
                self._journal.require_open()
            played = self._journal.read_move(round_, move)
            for call in list(round_.fouls.values()):  # playing on from the state before it means it was taken back
                if not call.closed and call.event.author == TABLE:
                    how = "stood" if self._made(round_, call) else "taken_back"
                    self._journal.write("close", round=round_.number, event=call.event.id, how=how)
            if excuse := rules.excuse(round_.state, played):
                self._journal.write("note", round=round_.number, text=for_log(excuse.reminder), seat=excuse.seat)
                self._journal.rewrite(round_, (), [Step(patch=excuse.patch)], None)
            if foul := rules.check(round_.state, played):
                self._journal.write_foul(round_, played, foul, None)
            else:
                self._journal.rewrite(round_, (), [Step(played)], None)
            return foul

    def rule_on(self, foul: int, how: str, *, key: str | None = None) -> bool:
        """The table's ruling: "stood" makes the move, "taken_back" does not, and "dismissed" says it was no foul.

        So a dismissed move counts if it was tapped in. If the camera called it, the camera was wrong about it.
        """
        one_of(how, RULINGS[:3], "a ruling")
        with self._journal.acting(TABLE, key) as new:
            round_, call = self._journal.find_call("fouls", foul := self._event(foul, "foul"))
            if call is None:
                raise BadInput(phrase("There is no such foul."))
            if not new or call.status == how:
                return False
            made, replaced = self._made(round_, call), self._replaced(round_, call)
            gone = made or [step.id for step in self._by_ruling(round_, call)]
            self._journal.write("close", round=round_.number, event=foul, how=how)
            place = made[0] if made else replaced[0].id if replaced else round_.first_after(foul)
            if how == "taken_back":
                self._journal.rewrite(round_, made, replaced if made else (), place)
            elif (how == "stood" and not made) or (how == "dismissed" and call.event.author == TABLE):
                if dict(enumerate(round_.players)).get(call.event.data["move"]["seat"]) != call.player:
                    raise BadInput(phrase("The seats have changed since then. Enter the move again."))
                self._journal.rewrite(
                    round_, gone, [Step(call.event.data["move"], None, call.event.t, how == "stood")], place
                )
            return True

    def _made(self, round_: Round, call: Call) -> list[int]:
        """The step, if there is one, by which the move of a foul counts."""
        move, ruled = call.event.data["move"], self._by_ruling(round_, call)
        later = (step for step in round_.steps if step.id > call.event.id and step.move == move)
        return [step.id for step in later if step.standing or step in ruled][:1]

    def _by_ruling(self, round_: Round, call: Call) -> list[Step]:
        """What the players' latest ruling on it added."""
        moves = [call.event.data["move"], *(step.move for step in self._replaced(round_, call))]
        act = call.closed.act if call.closed and call.closed.author == TABLE else None
        return [
            step for step in round_.steps if self._journal.ledger.events[step.id - 1].act == act and step.move in moves
        ]

    def _replaced(self, round_: Round, call: Call) -> list[Step]:
        """If the foul came of editing a move: that move as it was."""
        gone = (event.data["steps"][0] for event in self._journal.ledger.act(call.event.act) if event.kind == "retract")
        return [round_.written[step] for step in gone if call.event.author == TABLE]

    def answer(self, question: int, option: int, *, key: str | None = None) -> bool:
        with self._journal.acting(TABLE, key) as new:
            round_, call = self._journal.find_call("questions", question := self._event(question, "question"))
            if call is None:
                raise BadInput(phrase("There is no such question."))
            options = call.event.data["options"]
            chosen = options[option := whole(option, "option", 0, len(options) - 1)]
            if not new or call.closed:
                return False
            self._journal.write("close", round=round_.number, event=question, how="answered", option=option)
            steps = [Step(step.get("move"), step.get("patch"), step["t"], "standing" in step) for step in chosen["add"]]
            place = chosen["retract"][0] if chosen["retract"] else round_.first_after(question)
            self._journal.rewrite(round_, chosen["retract"], steps, place)
            if chosen["settles"]:
                self._journal.doubt(round_, False)
            return True

    def fix(self, step: int, move: Mapping[str, Any] | None, *, key: str | None = None) -> bool:
        """Put a move in the place of one step of any round; None removes the step.

        A move that is a foul there is called, and counts unless it is taken back.
        """
        with self._journal.acting(TABLE, key) as new:
            round_ = self._round_with(step := self._event(step, "step"))
            if not new or not round_.holds(step):
                return False
            old, rules = round_.written[step], self.game.rules
            played = None if move is None else self._journal.read_move(round_, move)
            before = round_.states[round_.steps.index(old)]
            was = old.move and rules.check(before, self._journal.read_move(round_, old.move))
            foul = played and rules.check(before, played)
            if called := foul and not (was and was.code == foul.code):
                self._journal.write_foul(round_, played, foul, old.t)
            steps = [] if played is None else [Step(played, None, old.t, bool(called or (foul and old.standing)))]
            self._journal.rewrite(round_, [step, *self._lapsed(round_, old, played)], steps, step)
            return True

    def _lapsed(self, round_: Round, old: Step, new: Any) -> list[int]:
        """The later steps that only say what the old move turned up, and the new one does not."""
        follows, lapsed = self.game.rules.follows_from, []
        gone, instead = old.move and self._journal.read_move(round_, old.move), [] if new is None else [new]
        for step in round_.steps[round_.steps.index(old) + 1 :] if gone else ():
            if step.patch is None:
                instead.append(self._journal.read_move(round_, step.move))
            elif follows(step.patch, gone) and not any(follows(step.patch, move) for move in instead):
                lapsed.append(step.id)
        return lapsed

    def insert(self, move: Mapping[str, Any], before: int | None = None, *, key: str | None = None) -> bool:
        """A move that was missed, before a step or as the latest. It has happened, so it is not refereed."""
        with self._journal.acting(TABLE, key) as new:
            before = None if before is None else self._event(before, "before")
            if new:
                self._journal.rewrite(
                    self._journal.round() if before is None else self._round_with(before), (), [Step(move)], before
                )
            return new

    def adjust(self, patch: Mapping[str, Any], *, sure: bool | None = None, key: str | None = None) -> bool:
        """Fix whose turn it is, a count or a pile. Each game's `adjusting` module lists the keys."""
        with self._journal.acting(TABLE, key) as new:
            round_ = self._journal.round()
            if not new or self.game.rules.adjust(round_.state, patch) == round_.state:
                return False
            final: Json = {"final": True} if round_.holds(round_.last_word) else {}
            self._set_counts(round_, patch, sure, **final)
            return True

    def end_round(
        self,
        winner: int | None,
        left: Sequence[int | None] | None = None,
        *,
        points: Sequence[int] | None = None,
        time: bool = False,
        last: bool = False,
        sure: bool | None = None,
        round_number: int | None = None,
        key: str | None = None,
    ) -> bool:
        """Tally a round from its winner and the counts left; with no winner it ends unscored.

        This also edits an earlier round, and confirms a tally that was unsure. `points` outrank the rules' sum.
        With `time` called, the counts say who has won. The `last` round ends the match too.
        """
        rules = self.game.rules
        with self._journal.acting(TABLE, key) as new:
            round_ = self._journal.round(round_number)
            if not new:
                return False
            counts = rules.outcome(round_.state).left
            given = for_each_seat(counts if left is None else left, "left", len(counts))
            patch: Json = {"left": [old if n is None else n for old, n in zip(counts, given, strict=True)]}
            patch |= {"time": True} if time else {"stuck": True} if winner is None else {"winner": winner}
            if winner is None and not time and rules.outcome(rules.adjust(round_.state, patch)).winners:
                patch["left"] = [count or 1 for count in patch["left"]]  # so nobody was out after all
            ended = rules.adjust(round_.state, patch)
            if ended == round_.state and round_.tally and not round_.unsure and points is None and not last:
                return False
            asked = [question for question, call in round_.questions.items() if not call.closed]
            self._set_counts(round_, patch, sure, final=True)
            self._journal.doubt(round_, False)
            for question in asked:
                self._journal.write("close", round=round_.number, event=question, how="withdrawn")
            if last:
                self._journal.write("finish")
            if points is not None:
                given = [
                    whole(n, "points", -MOST_POINTS, MOST_POINTS) for n in for_each_seat(points, "points", len(counts))
                ]
                written = {"points": given, "working": for_log(logged.AS_WRITTEN()), "unsure": False}
                self._journal.write("tally", round=round_.number, tally=(self._journal.tally(round_) or {}) | written)
            return True

    def _set_counts(self, round_: Round, patch: Mapping[str, Any], sure: bool | None, **final: bool) -> None:
        """A count above any that the round has seen is likely a slip.

        Unless people are `sure`, they are asked: first if that is False, and afterwards if it is None.
        """
        rules = self.game.rules
        tables = (round_.deal, round_.state, rules.adjust(round_.state, patch))
        seats = zip(round_.players, *(rules.outcome(table).left for table in tables), strict=True)
        people = self._journal.people.people()
        doubts = [
            logged.REALLY_LEFT(name=people[player].name, dealt=dealt, new=new)
            for player, dealt, now, new in seats
            if new > max(dealt, now) and not sure
        ]
        if doubts and sure is False:
            raise Unlikely(doubts[0])
        step = self._journal.write("step", round=round_.number, patch=patch, **final)
        if doubts:
            self._journal.write_question(
                round_, doubts[0], [Option(logged.YES()), Option(logged.TAKE_THAT_BACK(), [step])]
            )

    def pause(self, paused: bool = True, *, key: str | None = None) -> bool:
        with self._journal.acting(TABLE, key) as new:
            if not new or paused == self._journal.ledger.paused:
                return False
            self._journal.write("pause", paused=paused)
            return True

    def finish(self, *, key: str | None = None) -> bool:
        """End the match short of its target. Whoever leads has won."""
        with self._journal.acting(TABLE, key) as new:
            if not new or self._journal.ledger.over:
                return False
            self._journal.write("finish")
            return True

    def undo(self, act: int | None = None, *, key: str | None = None) -> bool:
        """Take back the latest thing that people entered. Given an `act`, only if that is the one."""
        with self._journal.acting(TABLE, key) as new:
            return new and self._revisit("undo", self._journal.ledger.next_undo, act)

    def redo(self, act: int | None = None, *, key: str | None = None) -> bool:
        with self._journal.acting(TABLE, key) as new:
            return new and self._revisit("redo", self._journal.ledger.next_redo, act)

    def _revisit(self, kind: str, due: int | None, meant: int | None) -> bool:
        if due is None or meant not in (None, due):
            return False
        self._journal.write(kind, act=due)
        return True

    def _event(self, event: object, name: str) -> int:
        return whole(event, name, 1, len(self._journal.ledger.events))

    def _round_with(self, step: int) -> Round:
        for round_ in self._journal.ledger.rounds:
            if step in round_.written:
                return round_
        raise BadInput(phrase("There is no such move."))
