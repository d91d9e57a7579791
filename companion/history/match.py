"""A match in play, and the players' last word on it.

Each correction is one act in the log. It may carry a `key`, and an act whose key is known is not carried out again.
The commands give True if they changed something.
"""

from collections.abc import Mapping
from typing import Any, cast

from companion.errors import BadInput
from companion.games.catalog import Game
from companion.games.core import Foul, Json
from companion.history.attendance import Attendance
from companion.history.dealing import Dealer
from companion.history.journal import Journal
from companion.history.log.events import TABLE
from companion.history.log.rounds import Call, Round, Step
from companion.history.refereeing import RULINGS, Refereeing
from companion.history.scorer import Scorer
from companion.history.storage.database import Database
from companion.history.views import presenting
from companion.language import Logged, for_log, from_log, phrase
from companion.shapes import one_of, whole


class Match:
    """Its parts share the journal, and nothing else."""

    def __init__(self, db: Database, number: int, match_id: str, game: Game) -> None:
        self.id, self.number, self.game = match_id, number, game
        self._journal = journal = Journal(db, number, game)
        self.dealer, self.refereeing = Dealer(journal), Refereeing(journal)
        self.attendance = Attendance(journal, self.dealer)
        scorer = Scorer(journal, self.dealer)
        self.adjust, self.end_round, self.finish = scorer.adjust, scorer.end_round, scorer.finish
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
    def player_ids(self) -> list[str]:
        """Everyone who has been dealt in, or is seated for the next deal."""
        with self.reading() as ledger:
            return [*ledger.players, *ledger.seating["players"]]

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
            return {
                "id": self.id,
                "opener": self.dealer.opener,
                "colours": colours,
                "counting": self.refereeing.so_far,
            } | shown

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
            if "left" in chosen:
                self._journal.write("count", round=round_.number, seat=call.event.data["seat"], left=chosen["left"])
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

    def pause(self, paused: bool = True, *, key: str | None = None) -> bool:
        with self._journal.acting(TABLE, key) as new:
            if not new or paused == self._journal.ledger.paused:
                return False
            self._journal.write("pause", paused=paused)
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
