"""The one writer to the log: keeps it in step with an interpreter's findings, and tells the players."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from companion.history import Match, Option, Step
from companion.history.log.events import TABLE
from companion.referee.interpreter import Call, Findings, Label, Position, Question, Rival
from companion.referee.search import Entry, entries, linked
from companion.tracking.looks import Point, point_of

Pictures = Callable[[tuple[Point, ...]], dict[str, bytes]]  # "before" and "after" JPEGs of the piles at these places
FRESH_SECONDS = 3.0  # a foul that only a replay finds is still called if it is this recent


class Reporter:
    """Writes one round, while the referee holds the match still."""

    def __init__(self, match: Match, pictures: Pictures) -> None:
        self._match, self._pictures = match, pictures
        self._written: list[tuple[Entry, int]] = []  # by depth, with each step's id
        self._calls: dict[Hashable, tuple[int, Call]] = {}  # with each one's event
        self._questions: dict[Hashable, tuple[int, set[int]]] = {}  # the event, and the steps that its answers name
        self._closed: set[Hashable] = set()  # calls that were settled when people last acted
        self._said: set[Hashable] = set()  # notes, and questions that were withdrawn: none is said twice
        self._unsure = self._pictured = False
        self._setup: object = None

    def is_overruled(self) -> bool:
        """Whether people have changed the round, or ruled on something that was said."""
        match = self._match
        ruled = any(match.status_of(event) != call.status for event, call in self._calls.values())
        answered = any(match.status_of(event) == "answered" for event, _ in self._questions.values())
        written = self._setup, [step for _, step in self._written]
        return ruled or answered or written != (match.setup, [step.id for step in match.steps])

    def position(self) -> Position:
        """Takes the log as it is now for what has been written."""
        match, rules, last = self._match, self._match.game.rules, None
        with match.reading() as ledger:
            round_, seated, self._written = ledger.rounds[-1], len(ledger.seating["players"]) * (not ledger.over), []
            for step, before in zip(round_.steps, round_.states, strict=False):
                move = step.move and rules.read_move(step.move, before)
                last = linked(last, before, step.t or 0.0, move=move, patch=step.patch, standing=step.standing)
                self._written.append((last, step.id))
            by_people = frozenset(depth for depth, step in enumerate(round_.steps) if step.author == TABLE)
            self._unsure, self._setup, self._pictured = round_.unsure, match.setup, round_.state.over
        calls = {match.status_of(event): call for event, call in self._calls.values() if call.status == "open"}
        answered = frozenset(key for key, (event, _) in self._questions.items() if match.status_of(event) == "answered")
        self._closed |= {key for key, (event, _) in self._calls.items() if match.status_of(event) != "open"}
        self._calls = {key: told for key, told in self._calls.items() if key not in self._closed}
        self._questions = {key: asked for key, asked in self._questions.items() if key not in answered}
        said = calls.get("open"), calls.get("dismissed"), answered
        return Position(match.state, last, by_people, match.players, match.round_number, seated, self._unsure, *said)

    def write(self, findings: Findings, in_play: Callable[[], list[Label]], t: float) -> None:
        self._call(findings.calls, t)
        self._revise(findings.last, findings.unsure, t)
        self._ask(findings.questions, t)
        for key, (text, seat) in findings.notes.items():
            if key not in self._said:
                self._said.add(key)
                self._match.refereeing.note(text, t, seat)
        if self._match.state.over and not self._pictured:
            self._match.refereeing.picture_round_end(self._of([label.at for label in in_play()]))
        self._pictured = self._match.state.over

    def _call(self, calls: Mapping[Hashable, Call], t: float) -> None:
        for key, (event, told) in self._calls.items():
            status = calls[key].status if key in calls else "withdrawn" if told.status == "open" else told.status
            if status not in (told.status, "open"):
                self._match.refereeing.close_foul(event, status, t)
                self._calls[key] = event, told._replace(status=status)
        for key, call in calls.items():
            if key not in self._calls and key not in self._closed and t - call.found < FRESH_SECONDS:
                event = self._match.refereeing.call_foul(call.move, call.foul, t, self._of(call.places))
                self._calls[key] = event, call._replace(status="open")

    def _revise(self, last: Entry | None, unsure: bool, t: float) -> None:
        kept, fresh = self._parting(last)
        if not fresh and kept == len(self._written) and unsure == self._unsure:
            return
        gone = [step for _, step in self._written[kept:]]
        for event, named in self._questions.values():
            if named.intersection(gone):
                self._match.refereeing.withdraw(event, t)
        ids = self._match.refereeing.revise(gone, [_step(entry) for entry in fresh], unsure)
        self._written[kept:], self._unsure = zip(fresh, ids, strict=True), unsure

    def _parting(self, last: Entry | None) -> tuple[int, list[Entry]]:
        """How many of the written steps lead to this one, and the entries after those."""
        written, fresh = self._written, []
        for entry in entries(last):
            if entry.depth < len(written) and written[entry.depth][0] is entry:
                break
            fresh.append(entry)
        kept = (last.depth + 1 if last else 0) - len(fresh)
        while fresh and kept < len(written) and _is_same(written[kept][0], fresh[-1]):
            written[kept] = fresh.pop(), written[kept][1]  # the same step, worked out again
            kept += 1
        return kept, fresh[::-1]

    def _ask(self, questions: Mapping[Hashable, Question], t: float) -> None:
        for key in self._questions.keys() - questions.keys():
            self._match.refereeing.withdraw(self._questions.pop(key)[0], t)
            self._said.add(key)
        for key, (text, answers, places) in questions.items():
            if key not in self._questions and key not in self._said:
                options = [self._option(answer) if isinstance(answer, Rival) else answer for answer in answers]
                named = {step for option in options for step in option.retract}
                self._questions[key] = self._match.refereeing.ask(text, options, t, self._of(places)), named

    def _option(self, rival: Rival) -> Option:
        """It replaces only the stretch in which the two differ, and at least one step, which marks its place."""
        ours, theirs = list(self._written), [*entries(rival.last)][::-1]
        for end in (0, -1):
            while len(ours) > 1 and theirs and _is_same(ours[end][0], theirs[end]):
                del ours[end], theirs[end]
        return Option(rival.label, [step for _, step in ours], [_step(entry) for entry in theirs], rival.settles)

    def _of(self, places: Sequence[complex]) -> dict[str, bytes]:
        return self._pictures(tuple(map(point_of, places)))


def _is_same(one: Entry, other: Entry) -> bool:
    return (one.move, one.patch, one.standing) == (other.move, other.patch, other.standing)


def _step(entry: Entry) -> Step:
    return Step(entry.move, entry.patch, entry.t, entry.standing)
