"""Times in which the camera saw nothing, and which changes were made in one."""

import math
from dataclasses import dataclass

from companion.tracking.looks import Look
from companion.tracking.piles import Change, Pile, Piles

OLD_NEWS_SECONDS = 2.5  # after the lens clears, by when all that is in view has been read
LET_GO_SECONDS = 0.3  # fingers that leave a new pile this soon after laid it unseen


@dataclass
class Blackout:
    start: float
    end: float


class Blackouts:
    def __init__(self, piles: Piles) -> None:
        self.all: list[Blackout] = []
        self.unseen: set[Pile] = set()  # since the lens cleared
        self._piles, self._blind = piles, False

    @property
    def ended(self) -> float:
        return self.all[-1].end if self.all else -math.inf

    def update(self, look: Look) -> None:
        if look.blind:
            self.all += [] if self._blind else [Blackout(look.t, look.t)]
            self.all[-1].end, self.unseen = look.t, {pile for pile in self._piles.all if pile.shown}
        elif look.t - self.ended > OLD_NEWS_SECONDS:
            self.unseen = {pile for pile in self.unseen if pile.readings or look.t - pile.covered[1] < 0.7}
        self._blind = look.blind

    def backs(self, t: float) -> list[Change]:
        """Face-down piles that look as they did are not sighted again, though any of them may have lost a piece."""
        if t - self.ended < OLD_NEWS_SECONDS / 2:
            return []
        clear = (p for p in self._piles.all if p in self.unseen and not p.readings and p not in self._piles.covered)
        return [
            Change(pile, self.ended, "back", "back", pile.odds, pile.odds, True, False, 0.0, None, None)
            for pile in clear
            if pile.shown == "back"
        ]

    def hid(self, change: Change) -> bool:
        """Whether this change may have been made unseen. Ask once for each."""
        soon = OLD_NEWS_SECONDS if change.touched_at is None else LET_GO_SECONDS
        hidden = change.pile in self.unseen or (change.before is None and change.when - self.ended < soon)
        self.unseen.discard(change.pile)
        return hidden
