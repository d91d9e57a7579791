"""Never wrong in silence: says when play cannot be followed, and asks for the result of such a round."""

import math
from collections.abc import Callable, Sequence

from companion.history import Match, Option, Step
from companion.language import Logged, logged
from companion.referee.interpreter import Findings, Label
from companion.tracking.looks import Look

PATIENCE_SECONDS = 3.0  # trouble that passes sooner is not worth an interruption
WAITING_SECONDS = 15.0  # for the first piece in play, before that is trouble
POOR = {"dark": logged.TOO_DARK, "blurred": logged.TOO_BLURRED, "shaking": logged.TOO_SHAKY, "slow": logged.TOO_SLOW}


def who_won(names: Sequence[str], t: float) -> list[Option]:
    winners = [Option(name, add=[Step(patch={"winner": seat}, t=t)]) for seat, name in enumerate(names)]
    return [*winners, Option(logged.NOBODY(), add=[Step(patch={"stuck": True}, t=t)], settles=True)]


class Watchdog:
    """Watches for as long as one camera does."""

    def __init__(self, match: Match) -> None:
        self._match, self._began, self._sighted, self._followed = match, math.inf, False, False
        self._told: set[str] = set()  # causes of a poor picture
        self._poor = -math.inf, -math.inf  # from when until when, the last time that it was
        self._missed = False  # what was missed in a round stays missed, however well the rest of it goes
        self._troubled = math.inf  # since when
        self._question: tuple[int, bool] | None = None  # with whether it only says that nothing is in play yet

    def next_round(self, t: float) -> None:
        self._withdraw(t)
        self._missed, self._troubled = False, math.inf

    def check(self, look: Look, trouble: Logged | None, in_play: Callable[[], list[Label]]) -> None:
        t, refereeing = look.t, self._match.refereeing
        self._began, self._sighted = min(self._began, t), self._sighted or any(seen.value for seen in look.sightings)
        self._followed = self._followed or bool(in_play()) or self._match.state.over
        if look.poor:
            self._mind(look.poor, t)
        waiting = not (trouble or self._followed) and t - self._began > WAITING_SECONDS
        self._troubled = min(self._troubled, t) if trouble or waiting else math.inf
        if self._question and not (waiting if self._question[1] else trouble):
            self._withdraw(t)
            refereeing.revise(unsure=self._missed)
        if not self._question and t - self._troubled >= PATIENCE_SECONDS:
            self._question = refereeing.ask(trouble or self._nothing(), [Option(logged.OK())], t), waiting
            self._missed |= not waiting
            refereeing.revise(unsure=True)

    def _withdraw(self, t: float) -> None:
        if self._question:
            self._match.refereeing.withdraw(self._question[0], t)
        self._question = None

    def _mind(self, poor: str, t: float) -> None:
        if poor != "slow":  # what a slow computer does see, it sees well
            self._poor = self._poor[0] if t - self._poor[1] < PATIENCE_SECONDS else t - PATIENCE_SECONDS, t
        if poor not in self._told:
            self._told.add(poor)
            self._match.refereeing.ask(POOR[poor](), [Option(logged.OK())], t)
        if not (self._missed or self._match.state.over):
            self._missed = True
            self._match.refereeing.revise(unsure=True)

    def _nothing(self) -> Logged:
        return logged.NO_GAME_SEEN(game=self._match.game.title) if self._sighted else logged.NO_PIECE_SEEN()

    def vetted(self, findings: Findings) -> Findings:
        """Nobody is accused of what happened in a poor picture."""
        calls = {key: call for key, call in findings.calls.items() if not self._poor[0] < call.landed <= self._poor[1]}
        return findings._replace(unsure=findings.unsure or self._missed or bool(self._question), calls=calls)

    def finish(self, t: float) -> None:
        """The camera has stopped."""
        match, refereeing = self._match, self._match.refereeing
        played = any(step.move for step in match.steps)
        if match.state.over or not (played or self._troubled <= t or match.round_number == 1 or not self._followed):
            return
        refereeing.revise(unsure=True)
        if played or self._missed:
            refereeing.ask(logged.NOT_FOLLOWED(), who_won(match.players, t), t)
        elif not self._question:
            refereeing.ask(self._nothing(), [Option(logged.OK())], t)
