"""What a game adds to the referee: something that explains one round's looks. It never touches the match."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from companion.games.core import Foul
from companion.history import Option
from companion.language import Logged
from companion.referee.odds import NEVER, Costs
from companion.referee.search import Entry, Hypothesis
from companion.referee.seating import Seating
from companion.tracking.hands import Hand
from companion.tracking.looks import Areas, Look
from companion.tracking.piles import Pile


class Position(NamedTuple):
    """The match as an interpreter takes it up."""

    state: Any
    last: Entry | None  # of the steps that led there
    by_people: frozenset[int]  # the depths of those that the players entered
    names: list[str]
    round: int
    seated: int  # for the next deal, or 0 if the match is over
    unsure: bool
    open_foul: "Call | None" = None
    dismissed: "Call | None" = None  # since the last position
    answered: frozenset[Hashable] = frozenset()  # likewise, the keys of questions
    paused: bool = False  # by them, or for a deal: what lies on the table now is no play


class Call(NamedTuple):
    move: Any
    foul: Foul
    landed: float
    found: float  # when it became certain
    places: Sequence[complex]
    status: str = "open"  # or "stood", "taken_back" or "withdrawn"


class Rival(NamedTuple):
    """An answer that puts another hypothesis in the place of the best."""

    label: str
    last: Entry | None
    settles: bool


class Question(NamedTuple):
    text: Logged
    options: Sequence[Option | Rival]
    places: Sequence[complex] = ()


class Findings(NamedTuple):
    """What the log should say now. The keys stay the same in a replay, so that nothing is said twice."""

    last: Entry | None
    unsure: bool = False
    calls: Mapping[Hashable, Call] = {}
    questions: Mapping[Hashable, Question] = {}
    notes: Mapping[Hashable, tuple[Logged, int | None]] = {}  # each with the seat that it is about
    replay: bool = False  # the seating has changed so much that the round should be refereed again
    next_round: float | None = None  # it has been dealt, and its looks start at this time
    shuffled: float = -math.inf  # and the pieces were all face down at this time
    hypotheses: Sequence[Hypothesis] = ()  # that these rest on
    doubt: float = NEVER  # the cost of the tally being wrong


class Label(NamedTuple):
    """A piece that the referee counts as in play. Only these are ever shown on a screen."""

    at: complex
    text: str
    stock_of: int | None = None  # the seat, if it is a stock


class Interpreter(Protocol):
    """Each round gets a new one, and so does each replay."""

    costs: ClassVar[Costs]

    def __init__(self, position: Position, seating: Seating) -> None: ...

    def follow(self, look: Look) -> Findings | None:
        """None if there is nothing new."""

    def resume(self, position: Position) -> None:
        """People corrected the match or ended a pause: its state is the truth, so go on from it."""

    def finish(self) -> Findings | None:
        """No more looks will come."""

    def trouble(self) -> Logged | None:
        """If people are playing and it cannot follow them: what to tell them, with what would help."""

    def labels(self) -> list[Label]: ...

    def tracks(self) -> tuple[Sequence[Pile], Sequence[Hand]]: ...

    def areas(self) -> Areas | None:
        """The layout as given, or as found so far."""
