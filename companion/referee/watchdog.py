"""Never wrong in silence: says when play cannot be followed, and asks for the result of such a round."""

from collections.abc import Sequence

from companion.history import Match, Option, Step
from companion.language import Logged, logged

PATIENCE_SECONDS = 3.0  # trouble that passes sooner is not worth an interruption
NOT_FOLLOWED = logged.NOT_FOLLOWED()


def who_won(names: Sequence[str], t: float) -> list[Option]:
    winners = [Option(name, add=[Step(patch={"winner": seat}, t=t)]) for seat, name in enumerate(names)]
    return [*winners, Option(logged.NOBODY(), add=[Step(patch={"stuck": True}, t=t)], settles=True)]


class Watchdog:
    """Watches one round."""

    def __init__(self, match: Match) -> None:
        self.has_barked = False  # what was missed stays missed, however well the rest of the round goes
        self._match = match
        self._since: float | None = None
        self._question: int | None = None

    def check(self, trouble: Logged | None, t: float) -> None:
        if trouble is None:
            if self._question is not None:
                self._match.refereeing.withdraw(self._question, t)
            self._since = self._question = None
        elif self._since is None:
            self._since = t
        elif self._question is None and t - self._since >= PATIENCE_SECONDS:
            self._question, self.has_barked = self._match.refereeing.ask(trouble, [Option(logged.OK())], t), True
            self._match.refereeing.revise(unsure=True)

    def finish(self, t: float) -> None:
        """The camera has stopped."""
        match = self._match
        if not match.state.over and (self._since is not None or any(step.move for step in match.steps)):
            match.refereeing.revise(unsure=True)
            match.refereeing.ask(NOT_FOLLOWED, who_won(match.players, t), t)
