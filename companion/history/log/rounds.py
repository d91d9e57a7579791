"""A round as the log tells it: its steps, what the players were told, and its tally."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from companion.errors import BadInput
from companion.games.core import Json, Rules
from companion.history.log.events import CAMERA, TABLE, Event
from companion.history.log.tallies import Tally
from companion.language import for_log, logged

SEAT_KEYS = ("seat", "owner", "onto", "turn", "winner", "away")  # in any game's moves and patches
AS_WRITTEN = for_log(logged.AS_WRITTEN())


class Step(NamedTuple):
    """A move, or a patch that adjusts the table. A move may be given as the game's own value, and is kept as JSON."""

    move: Any = None
    patch: Mapping[str, Any] | None = None
    t: float | None = None
    standing: bool = False  # a foul that was let stand
    id: int = 0
    author: str = CAMERA


class Option(NamedTuple):
    """One answer to a question. Its steps take the place of those retracted, or go where the question was asked."""

    label: str
    retract: Sequence[int] = ()
    add: Sequence[Step] = ()
    settles: bool = False  # with this answer the counts no longer rest on a guess
    left: int | None = None  # with this answer, the seat that is asked has been counted to have so many


class Count(NamedTuple):
    """What one loser had left, as it was counted after the win."""

    left: int
    author: str


@dataclass
class Call:
    """A foul or a question, and the event that closed it."""

    event: Event
    closed: Event | None = None
    player: str | None = None  # who made the foul; their seat may change before the round's first move

    @property
    def status(self) -> str:
        return str(self.closed.data["how"]) if self.closed else "open"


@dataclass
class Round:
    rules: Rules
    id: int  # of the event that first dealt it
    number: int
    players: list[str]  # ids, by seat
    setup: Json
    steps: list[Step] = field(default_factory=list)  # as they stand now
    fouls: dict[int, Call] = field(default_factory=dict)
    questions: dict[int, Call] = field(default_factory=dict)
    notes: list[Event] = field(default_factory=list)
    tally: Tally | None = None
    counts: dict[int, Count] = field(default_factory=dict)  # by seat
    unsure: bool = False
    moves: int = 0
    written: dict[int, Step] = field(default_factory=dict)  # every step there ever was, by id
    joins: list[tuple[int, int]] = field(default_factory=list)  # the event and the seat of each who came in mid-round
    _words: dict[int, list[int]] = field(default_factory=dict)  # people's final steps, with the seats that each counts
    _points: tuple[Tally, int | None] | None = None  # as they were written, with the latest of those steps then
    _order: list[int] = field(default_factory=list)  # retracted steps keep their place, so others can be put by them
    _live: set[int] = field(default_factory=set)
    _states: list[Any] = field(default_factory=list)

    def holds(self, step: int | None) -> bool:
        return step in self._live

    @property
    def words(self) -> list[int]:
        """The steps with which people ended the round, and corrected its end."""
        return [step for step in self._words if step in self._live]

    @property
    def given(self) -> set[int]:
        """The seats whose counts people gave in those steps."""
        return {seat for step in self.words for seat in self._words[step]}

    @property
    def written_points(self) -> Tally | None:
        """They hold until people end the round in another way."""
        return self._points[0] if self._points and self._points[1] == max(self.words, default=None) else None

    @property
    def scorers(self) -> list[str]:
        """Whoever was there when the round was scored."""
        tally = self.tally
        return [p for seat, p in enumerate(self.players) if seat not in tally.away] if tally and tally.scored else []

    def open_questions(self) -> list[Call]:
        """About the round's own play. The one that a match's win may wait for is the ledger's."""
        return [call for call in self.questions.values() if not call.closed and "winners" not in call.event.data]

    def add_word(self, step: int, data: Json) -> None:
        named = [seat for seat, count in enumerate(data.get("patch", {}).get("left", ())) if count is not None]
        self._words[step] = data.get("counted", named)

    def add_count(self, seat: int, count: Count) -> None:
        if count.author == TABLE or seat not in self.counts or self.counts[seat].author != TABLE:
            self.counts[seat] = count

    def add_tally(self, stored: Json | None, *, revisited: bool) -> None:
        """One that was `revisited` only follows from an undo or a redo, and says nothing new."""
        self.tally = None if stored is None else self._read_tally(stored)
        if revisited:
            return
        if self.tally is None:  # play goes on, so all that was said of the round's end is void
            self._words, self.counts, self._points = {}, {}, None
        elif self.tally.written:
            self._points = self.tally, max(self.words, default=None)

    def _read_tally(self, stored: Json) -> Tally:
        written = stored["working"] in (AS_WRITTEN, "as written")
        usual: Json = {"written": written, "lowest_wins": bool(self.setup["rules"].get("lowest_wins"))}
        usual |= {"checked": False, "time": False, "away": [], "to_count": [], "reckoned": []}
        tally = Tally(**usual | stored)
        return tally if "checked" in stored else self._completed(tally)

    def _completed(self, tally: Tally) -> Tally:
        """Formats 1 and 2 do not say how a tally came about, but the steps before it do."""
        patches = [step.patch for step in self.steps if step.patch]
        gone = set(next((p["away"] for p in reversed(patches) if "away" in p), self.setup.get("away", ())))
        teams = self.setup.get("teams") and self.rules.choices(len(self.players))["teams"]
        away = sorted(gone - {seat for team in teams or () if not gone.issuperset(team) for seat in team})
        known = {*self.given, *tally.winners, *away}
        to_count = [seat for seat, count in enumerate(tally.left) if count and seat not in known]
        to_count = to_count if tally.winners and not tally.written else []
        time = bool(tally.winners and patches and patches[-1].get("time"))
        return tally._replace(checked=tally.scored and not to_count, time=time, away=away, to_count=to_count)

    def redeal(self, players: list[str], setup: Json) -> None:
        if self.played:  # the same people sit where they sat, and had the wrong names
            renamed = dict(zip(self.players, players, strict=False))
            for call in self.fouls.values():
                call.player = renamed.get(call.player or "", call.player)
        self.players, self.setup, self._states = players, setup, []

    def make_room(self, event: int, seat: int, players: list[str], setup: Json) -> None:
        """Somebody has sat down at this seat, so all that was written about the later seats moves up by one."""

        def moved(told: Event) -> Event:
            return told._replace(data=_moved_up(told.data, seat))

        for number, step in self.written.items():
            self.written[number] = step._replace(move=_moved_up(step.move, seat), patch=_moved_up(step.patch, seat))
        for call in (*self.fouls.values(), *self.questions.values()):
            call.event = moved(call.event)
        self.steps, self.notes = [self.written[step.id] for step in self.steps], list(map(moved, self.notes))
        self.players, self.setup, self._states = players, setup, []
        self.joins.append((event, seat))

    def as_seated_now(self, event: Event) -> Json:
        data = event.data
        for _, seat in (join for join in self.joins if join[0] > event.id):
            data = _moved_up(data, seat)
        return data

    @property
    def played(self) -> bool:
        return bool(self.moves or self.tally)

    def add(self, step: Step, before: int | None, live: bool) -> None:
        if live and not self.tally:  # play goes on after a win that was undone
            self.counts = {}
        place = self._order.index(before) if before is not None and before in self.written else len(self._order)
        self.written[step.id] = step
        if live:
            position = len(self.steps) - sum(later in self._live for later in self._order[place:])
            self.steps.insert(position, step)
            self._live.add(step.id)
            self.moves += step.move is not None
            del self._states[position + 1 :]
        self._order.insert(place, step.id)

    def retract(self, step: int) -> None:
        if step in self._live:
            position = next(n for n in reversed(range(len(self.steps))) if self.steps[n].id == step)
            self.moves -= self.steps.pop(position).move is not None
            self._live.remove(step)
            del self._states[position + 1 :]

    def first_after(self, event: int) -> int | None:
        """The step that follows everything written before this event; None is the end of the round."""
        following = None
        for step in reversed(self._order):
            if step < event:
                break
            following = step
        return following

    def count_before(self, event: int) -> int:
        """How many of the steps stand before all that was first written from this event on."""
        following = self.first_after(event)
        return sum(map(self.holds, self._order[: self._order.index(following)] if following else self._order))

    @property
    def deal(self) -> Any:
        """The table as it was dealt."""
        if not self._states:
            self._states.append(self.rules.start(self.setup))
        return self._states[0]

    @property
    def states(self) -> list[Any]:
        """The table after the deal and after each step. Worked out on demand, from the last change onwards."""
        self._states = self._states or [self.deal]
        for step in self.steps[len(self._states) - 1 :]:
            self._states.append(advance(self.rules, self._states[-1], step))
        return self._states

    @property
    def state(self) -> Any:
        return self.states[-1]


def replaced(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """For each player who is no longer among as many, the one who came in their place."""
    if len(old) != len(new):
        return {}
    return dict(zip((p for p in old if p not in new), (p for p in new if p not in old), strict=True))


def _moved_up(written: Any, seat: int, key: str = "") -> Any:
    if isinstance(written, Mapping):
        return {name: _moved_up(value, seat, name) for name, value in written.items()}
    if not isinstance(written, list):
        return written + (written >= seat) if key in SEAT_KEYS and written is not None else written
    if key == "left":
        return [*written[:seat], None, *written[seat:]]
    return [_moved_up(entry, seat, key) for entry in written] + [seat] * (key == "away")


def advance(rules: Rules, state: Any, step: Step) -> Any:
    """What happened, happened: a step is made even if a correction before it has turned it into a foul."""
    try:
        if step.patch is not None:
            return rules.adjust(state, step.patch)
        move = rules.read_move(step.move, state)
        foul = None if step.standing else rules.check(state, move)
        if foul and foul.code == "out_of_turn":  # nobody called it, so the turn must have passed unrecorded
            state = rules.adjust(state, {"turn": step.move["seat"]})
        return rules.let_stand(state, move)
    except BadInput:  # a later correction has left this step without a meaning
        return state
