"""Never wrong in silence: says when play cannot be followed, and asks for the result of such a round."""

from companion.history import Match, Option, Step
from companion.language import phrase

PATIENCE_SECONDS = 3.0  # trouble that passes sooner is not worth an interruption
NOT_FOLLOWED = phrase("I did not see this round to its end. Who won it?")


def ask_who_won(match: Match, text: str, t: float) -> int:
    winners = [Option(name, add=[Step(patch={"winner": seat}, t=t)]) for seat, name in enumerate(match.players)]
    nobody = Option("Nobody", add=[Step(patch={"stuck": True}, t=t)], settles=True)
    match.revise(unsure=True)
    return match.ask(text, [*winners, nobody], t)


class Watchdog:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._since: float | None = None
        self._question: int | None = None
        self._lost_round: int | None = None
        self._version = match.version

    def check(self, trouble: str | None, t: float) -> None:
        if trouble is None:
            if self._question is not None:
                self._match.withdraw(self._question, t)
            self._since = self._question = None
        elif self._since is None:
            self._since = t
        elif self._question is None and t - self._since >= PATIENCE_SECONDS:
            self._question = self._match.ask(trouble, [Option("OK")], t)
            self._lost_round = self._match.round_number
        self._keep_unsure()

    def _keep_unsure(self) -> None:
        """What was missed stays missed, however well the rest of the round goes."""
        if self._lost_round is not None and self._version != self._match.version:
            if self._lost_round == self._match.round_number:
                self._match.revise(unsure=True)
            self._version = self._match.version

    def finish(self, t: float) -> None:
        """The camera has stopped."""
        self._keep_unsure()
        played = self._since is not None or any(step.move for step in self._match.steps)
        if played and not self._match.state.over:
            ask_who_won(self._match, NOT_FOLLOWED, t)
