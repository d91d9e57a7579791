"""The players' commands on a match: the shape of each one's request, and what it does."""

from typing import Any

from msgspec import UNSET

from companion.history import Match
from companion.history.log.events import TABLE
from companion.server.routes.bodies import Body
from companion.shapes import Count, Object, given, whole

MOST_ROUNDS = 100_000


class Command(Body):
    def carry_out(self, match: Match, key: str | None) -> None:
        raise NotImplementedError


class Play(Command):
    move: Object

    def carry_out(self, match: Match, key: str | None) -> None:
        match.enter(self.move, key=key)


class Insert(Command):
    move: Object
    before: Count = None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.insert(self.move, self.before, key=key)


class Fix(Command):
    step: Count
    move: Object | None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.fix(self.step, self.move, key=key)


class Adjust(Command):
    patch: Object
    sure: bool = True

    def carry_out(self, match: Match, key: str | None) -> None:
        match.adjust(self.patch, sure=self.sure, key=key)


class Rule(Command):
    foul: Count
    how: str

    def carry_out(self, match: Match, key: str | None) -> None:
        match.rule_on(self.foul, self.how, key=key)


class Answer(Command):
    question: Count
    option: Count

    def carry_out(self, match: Match, key: str | None) -> None:
        match.answer(self.question, self.option, key=key)


class Undo(Command):
    act: Count = None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.undo(self.act, key=key)


class Redo(Undo):
    def carry_out(self, match: Match, key: str | None) -> None:
        match.redo(self.act, key=key)


class Pause(Command):
    paused: bool

    def carry_out(self, match: Match, key: str | None) -> None:
        match.pause(self.paused, key=key)


class EndRound(Command):
    winner: Count = UNSET
    left: list[Count] | None = None
    round: Count = None
    points: list[Count] | None = None
    sure: bool = True
    time: bool = False
    last: bool = False
    next: bool = False

    def carry_out(self, match: Match, key: str | None) -> None:
        optional = self.time or (self.points is not None and self.winner is UNSET)  # the counts or the points tell
        match.end_round(
            None if optional else given(self.winner, "winner"),
            self.left,
            points=self.points,
            time=self.time,
            last=self.last,
            deal=self.next,
            sure=self.sure,
            round_number=_round(self.round),
            key=key,
        )


class Deal(Command):
    first: Count = None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.dealer.deal(author=TABLE, key=key, first=self.first)


class Seat(Command):
    players: list[Any]
    stock: Count = None
    teams: Any = None
    first: Count = None
    rules: Object | None = None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.dealer.seat(self.players, rules=self.rules, key=key, stock=self.stock, teams=self.teams, first=self.first)


class Names(Command):
    players: list[Any]
    round: Count = None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.dealer.rename_seats(self.players, _round(self.round), key=key)


class Leave(Command):
    seat: Count

    def carry_out(self, match: Match, key: str | None) -> None:
        match.attendance.leave(self.seat, key=key)


class Join(Command):
    player: Any
    after: Count
    left: Count = None

    def carry_out(self, match: Match, key: str | None) -> None:
        match.attendance.join(self.player, self.after, self.left, key=key)


class Finish(Command):
    def carry_out(self, match: Match, key: str | None) -> None:
        match.finish(key=key)


COMMANDS: dict[str, type[Command]] = {
    "play": Play, "insert": Insert, "fix": Fix, "adjust": Adjust, "rule": Rule, "answer": Answer, "undo": Undo,
    "redo": Redo, "pause": Pause, "end-round": EndRound, "deal": Deal, "seat": Seat, "names": Names, "leave": Leave,
    "join": Join, "finish": Finish,
}  # fmt: skip


def _round(number: Count) -> int | None:
    return None if number is None else whole(number, "round", 1, MOST_ROUNDS)
