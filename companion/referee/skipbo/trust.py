"""Whether the layout that we found can be trusted enough to call a foul."""

from collections import deque
from itertools import takewhile

from companion.referee.skipbo import costs
from companion.referee.skipbo.hypothesis import Hypothesis, target_of
from companion.referee.skipbo.zones import CENTRE

SURPRISE = costs.FOUL + 0.5  # a change that costs more than a plain foul fits the layout badly
STRAIN_SECONDS = 30.0
SURPRISES_TO_BE_LOST = 3
PROOF_MOVES, PROOF_COST = 10, 1.0  # so many in a row, at no more than this cost each, bear a layout out


class Trust:
    """A layout is proven by a table file or a plain deal, or else by play that fits it, with a turn of every seat."""

    def __init__(self, proven: bool, lost: bool = False) -> None:
        self.proven, self.lost = proven, lost
        self.was_proven = proven
        self._cost: float | None = None
        self._surprises: deque[float] = deque(maxlen=SURPRISES_TO_BE_LOST)
        self._since = 0.0, 0.0  # the time and the cost from which play has held no surprise

    def update(self, best: Hypothesis, t: float, excused: bool) -> None:
        before, self._cost = self._cost, best.cost
        if before is None:
            self._since = t, best.cost
        elif not excused and best.cost - before > SURPRISE:
            self._since = t, best.cost
            self._surprises.append(t)
            recent = sum(when > t - STRAIN_SECONDS for when in self._surprises)
            if recent >= (SURPRISES_TO_BE_LOST if self.proven else 1):
                self.proven, self.lost = False, True
        elif not self.proven and self._is_borne_out(best):
            self.proven, self.lost = True, False

    def _is_borne_out(self, best: Hypothesis) -> bool:
        t, cost = self._since
        moves = [entry.move for entry in takewhile(lambda entry: entry.t > t, best.moves())]
        discarded = {move.seat for move in moves if target_of(move).seat != CENTRE}
        fits = len(moves) >= PROOF_MOVES and best.cost - cost <= PROOF_COST * len(moves)
        return fits and len(discarded) >= best.state.players - len(best.state.away)
