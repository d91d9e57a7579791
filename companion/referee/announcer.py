"""Everything that the referee says to the players goes through here, for both games."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

from companion.games.core import Foul
from companion.history import Match, Option
from companion.sightings import Point

Pictures = Callable[[tuple[Point, ...]], dict[str, bytes]]  # "before" and "after" JPEGs of the piles at these places
SAME_CALL_SECONDS = 8.0  # a replay finds a foul again within this time of its call


class _Call(NamedTuple):
    event: int
    t: float
    seat: int
    code: str


class Announcer:
    """Nobody is accused while the layout is in doubt, and a replay repeats nothing that was said.

    What goes unsaid gets a number below zero, so that callers can treat it like the rest.
    """

    def __init__(self, match: Match, pictures: Pictures) -> None:
        self._match, self._pictures = match, pictures
        self.in_doubt = False
        self._replaying = False
        self._calls: list[_Call] = []
        self._unconfirmed: list[_Call] = []  # made before this replay, and not found in it yet
        self._questions: list[int] = []
        self._unsaid: dict[int, str] = {}  # with each one's status
        self._put_off: dict[int, tuple[str, Sequence[Option], Sequence[Point]]] = {}
        self._asked_later: dict[int, int] = {}
        self._numbers = count(-1, -1)

    def forget(self) -> None:
        """No replay will go back beyond this moment."""
        self._calls, self._questions = [], []

    def start_replay(self, t: float) -> None:
        for question in self._questions:  # their answers name steps that are about to go
            self._match.withdraw(question, t)
        self._replaying, self._unconfirmed = True, self._calls
        self.forget()

    def end_replay(self, t: float) -> None:
        self._replaying = False
        for call in self._unconfirmed:
            if self._match.status_of(call.event) != "taken_back":
                self._match.close_foul(call.event, "withdrawn", t)
        for number, (text, options, places) in self._put_off.items():
            self._asked_later[number] = self.ask(text, options, t, places)
        self._unconfirmed, self._put_off = [], {}

    def call_foul(self, move: Any, foul: Foul, t: float, places: Sequence[Point] = ()) -> int:
        same = (c for c in self._unconfirmed if c[2:] == (move.seat, foul.code) and abs(c.t - t) < SAME_CALL_SECONDS)
        if call := next(same, None):
            self._unconfirmed.remove(call)
        elif self._replaying or self.in_doubt:
            return self._leave_unsaid()
        else:
            call = _Call(self._match.call_foul(move, foul, t, self._pictures(tuple(places))), t, move.seat, foul.code)
        self._calls.append(call)
        return call.event

    def close_foul(self, call: int, how: str, t: float) -> None:
        if call < 0:
            self._unsaid[call] = how
        else:
            self._match.close_foul(call, how, t)

    def ask(self, text: str, options: Sequence[Option], t: float, places: Sequence[Point] = ()) -> int:
        if self._replaying:
            self._put_off[number := self._leave_unsaid()] = text, options, places
            return number
        if self.in_doubt and not self._match.state.over:  # it would rest on the same doubtful layout
            return self._leave_unsaid()
        self._questions.append(self._match.ask(text, options, t, self._pictures(tuple(places))))
        return self._questions[-1]

    def withdraw(self, question: int, t: float) -> None:
        if (question := self._asked_later.get(question, question)) > 0:
            self._match.withdraw(question, t)
        else:
            self._put_off.pop(question, None)
            self._unsaid[question] = "withdrawn"

    def status_of(self, call: int) -> str | None:
        call = self._asked_later.get(call, call)
        return self._unsaid[call] if call < 0 else self._match.status_of(call)

    def note(self, text: str, t: float, seat: int | None = None) -> None:
        if not self._replaying:
            self._match.note(text, t, seat)

    def show_round_end(self, places: Sequence[Point]) -> None:
        self._match.picture_round_end(self._pictures(tuple(places)))

    def _leave_unsaid(self) -> int:
        self._unsaid[number := next(self._numbers)] = "open"
        return number
