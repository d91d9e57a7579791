"""Whether the layout that we found can be trusted enough to call a foul."""

from collections import deque
from collections.abc import Sequence
from itertools import takewhile

from companion.games.skipbo import Move
from companion.referee.skipbo import costs
from companion.referee.skipbo.story import Story, target_of
from companion.referee.skipbo.zones import CENTRE
from companion.referee.spots import Spot

SURPRISE = costs.FOUL + 0.5  # a change that costs more than a plain foul fits the layout badly
STRAIN_SECONDS = 30.0
SURPRISES_TO_BE_LOST = 3
PROOF_MOVES, PROOF_COST = 10, 1.0  # so many in a row, at no more than this cost each, bear a layout out
TOGETHER_SECONDS = 5.0  # stocks that were never seen face down come into view within this
INMOST_SHARE = 0.4  # of the outermost stock's distance from the middle


def is_plain_deal(stocks: Sequence[Spot]) -> bool:
    """With a stock out of view, the draw pile or the first card played could pass for it."""
    if all(stock.was_face_down and stock.face_up for stock in stocks):
        return True  # neither of those is ever turned up
    middle, first = sum(stock.at for stock in stocks) / len(stocks), min(stock.since for stock in stocks)
    distances = [abs(stock.at - middle) for stock in stocks]
    together = all(stock.was_face_down or stock.since - first < TOGETHER_SECONDS for stock in stocks)
    return together and min(distances) > INMOST_SHARE * max(distances)


class Trust:
    """A layout is proven by a table file or a plain deal, or else by play that fits it, with a turn of every seat."""

    def __init__(self, proven: bool, lost: bool = False) -> None:
        self.proven, self.lost = proven, lost
        self._cost: float | None = None
        self._surprises: deque[float] = deque(maxlen=SURPRISES_TO_BE_LOST)
        self._since = 0.0, 0.0  # the time and the cost from which play has held no surprise

    def forgive(self) -> None:
        """People have acted, and the stories start afresh."""
        self._cost = None
        self._surprises.clear()

    def update(self, best: Story, t: float, hazy: bool) -> None:
        before, self._cost = self._cost, best.cost
        if before is None:
            self._since = t, best.cost
        elif not hazy and best.cost - before > SURPRISE:
            self._since = t, best.cost
            self._surprises.append(t)
            recent = sum(when > t - STRAIN_SECONDS for when in self._surprises)
            if recent >= (SURPRISES_TO_BE_LOST if self.proven else 1):
                self.proven, self.lost = False, True
        elif not self.proven and self._is_borne_out(best):
            self.proven, self.lost = True, False

    def _is_borne_out(self, best: Story) -> bool:
        t, cost = self._since
        entries = takewhile(lambda entry: entry.t > t, best.entries())
        moves = [entry.step for entry in entries if isinstance(entry.step, Move)]
        discarded = {move.seat for move in moves if target_of(move).seat != CENTRE}
        fits = len(moves) >= PROOF_MOVES and best.cost - cost <= PROOF_COST * len(moves)
        return fits and len(discarded) >= best.state.players - len(best.state.away)
