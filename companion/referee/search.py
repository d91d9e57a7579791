"""The beam search: keeps the likeliest hypotheses about a round, and works them out again when a clue changes."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from companion.games.core import Foul, Json
from companion.language import Logged
from companion.referee.odds import NEVER, either


class Entry(NamedTuple):
    """A move or an adjustment, linked to those before it so that hypotheses share their past."""

    previous: "Entry | None"
    depth: int
    before: Any  # the game's state
    t: float
    move: Any = None
    patch: Json | None = None
    standing: bool = False  # it is a foul, and counts all the same
    foul: Foul | None = None
    note: Logged | None = None  # for the players
    clue: int = 0  # the number of the one that it explains


def linked(last: Entry | None, before: Any, t: float, **step: Any) -> Entry:
    return Entry(last, last.depth + 1 if last else 0, before, t, **step)


def entries(last: Entry | None) -> Iterator[Entry]:
    """The latest first."""
    while last:
        yield last
        last = last.previous


class Hypothesis(Protocol):
    """One way in which the round may have gone. One that costs 2.3 more is a tenth as likely."""

    @property
    def cost(self) -> float: ...

    @property
    def last(self) -> Entry | None: ...

    def key(self) -> Hashable:
        """Hypotheses with one key have much the same future, so they are added up."""

    def with_rivals(self, rivals: Sequence[Self]) -> Self:
        """This one in place of them all, as likely as they are together."""

    def claims(self) -> Iterable[tuple[float, Any, bool]]:
        """The time of each move that it holds to have been made, the move, and whether it is a foul. Latest first."""


class Beam:
    """Tells an explanation whether it is worth working out."""

    def __init__(self) -> None:
        self.limit = math.inf


H = TypeVar("H", bound=Hypothesis)
C = TypeVar("C")


def believed(hypotheses: Sequence[H], claim: Callable[[H], float]) -> float:
    """The cost of a claim, given its cost under each of these."""
    return either(*(hyp.cost + claim(hyp) for hyp in hypotheses)) - either(*(hyp.cost for hyp in hypotheses))


def probability(hypotheses: Sequence[H], holds: Callable[[H], bool]) -> float:
    return math.exp(-believed(hypotheses, lambda hyp: 0.0 if holds(hyp) else NEVER))


class Search(Generic[H, C]):
    """Keeps at most `width` hypotheses, within `margin` of the best. `thin` may join more of them after each clue."""

    def __init__(
        self,
        start: H,
        explain: Callable[[H, C, Beam], Iterable[H]],
        width: int,
        margin: float,
        thin: Callable[[list[H], C], list[H]] = lambda hypotheses, clue: hypotheses,
    ) -> None:
        self.clues: list[C] = []
        self._explain, self._width, self._margin, self._thin = explain, width, margin, thin
        self._stages = [[start]]  # before each clue, and after the last

    @property
    def hypotheses(self) -> list[H]:
        """The cheapest first."""
        return self._stages[-1]

    @property
    def best(self) -> H:
        return self._stages[-1][0]

    def weigh(self, clues: Sequence[C]) -> None:
        """These are now all the open clues, in order. Work starts again at the first that differs."""
        pairs = enumerate(zip(self.clues, clues, strict=False))
        same = next((n for n, (old, new) in pairs if old is not new and old != new), min(len(self.clues), len(clues)))
        del self._stages[same + 1 :]
        for clue in clues[same:]:
            self._stages.append(self._thin(self._extended(clue), clue))
        self.clues = list(clues)

    def close_all_but(self, latest: int) -> None:
        del self.clues[:-latest], self._stages[: -latest - 1]

    def _extended(self, clue: C) -> list[H]:
        beam, found = Beam(), []
        for old in self.hypotheses:
            for new in self._explain(old, clue, beam):
                if new.cost < beam.limit:
                    beam.limit = min(beam.limit, new.cost + self._margin)
                    found.append(new)
        if found == self.hypotheses or not found:
            return self.hypotheses
        alike: dict[Hashable, list[H]] = {}
        for new in sorted((new for new in found if new.cost < beam.limit), key=lambda hyp: hyp.cost):
            alike.setdefault(new.key(), []).append(new)
        joined = (best.with_rivals(rivals) if rivals else best for best, *rivals in alike.values())
        return sorted(joined, key=lambda hyp: hyp.cost)[: self._width]
