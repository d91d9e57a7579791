"""What may have happened while the lens was blocked."""

from collections.abc import Collection

from companion.games.core import WILD
from companion.referee.skipbo.story import Clue
from companion.referee.skipbo.zones import CENTRE, Zones
from companion.referee.spots import Change, Spots
from companion.sightings import Look, Value

HAZE_SECONDS = 2.5  # after the lens clears, changes are old news
FETCH_SECONDS = 1.0  # a card that lands sooner than this was picked up unseen


class Haze:
    """A stock's count is in doubt only if cards were built unseen, which is known once all the centre has shown."""

    def __init__(self, spots: Spots, zones: Zones, full: int) -> None:
        self._spots, self._zones, self._full = spots, zones, full
        self._t, self._blind_at = 0.0, -2 * HAZE_SECONDS
        self._stale: set[int] = set()  # spots not seen since the lens cleared
        self._clues: list[Clue] = []  # the hazy ones since then
        self._waiting: list[Clue] = []  # those of them that came before the centre had shown

    def see(self, look: Look, hidden: Collection[int]) -> None:
        self._t = look.t
        if look.blind:
            self._blind_at, self._stale = look.t, {spot.number for spot in self._spots.all if spot.shown}
            self._clues, self._waiting = [], []
        elif self._stale and look.t - self._blind_at > HAZE_SECONDS:
            self._stale &= {*hidden, *self._spots.voting}

    def lingers(self, t: float) -> bool:
        return t - self._blind_at < 2 * HAZE_SECONDS

    def marked(self, clue: Clue, change: Change) -> Clue:
        """The clue, made hazy if it is the first from its spot since the lens cleared."""
        since = clue.when - self._blind_at
        new_pile = change.before is None and since < (HAZE_SECONDS if change.touched_at is None else 0.3)
        if change.spot.number not in self._stale and not new_pile:
            return clue
        self._stale.discard(change.spot.number)
        clue = clue._replace(hazy=True)
        self._clues.append(clue)
        if self._centre_has_shown():
            return clue._replace(built=self._built(clue))
        self._waiting.append(clue)
        return clue

    def amended(self) -> list[Clue]:
        """Earlier clues, now that it is known what was built."""
        if not (self._waiting and self._centre_has_shown()):
            return []
        waiting, self._waiting = self._waiting, []
        return [clue._replace(built=self._built(clue)) for clue in waiting if clue.zone != CENTRE]

    def _centre_has_shown(self) -> bool:
        stale = (spot for spot in self._spots.all if spot.number in self._stale)
        return self._t - self._blind_at > HAZE_SECONDS and all(self._zones.zone_of(spot) != CENTRE for spot in stale)

    def _built(self, about: Clue) -> tuple[Value | None, ...]:
        """The new tops in the centre, but for single cards that a hand was seen to lay or another pile has lost."""
        others = [clue for clue in self._clues if clue.spot != about.spot]
        lost = [clue.before for clue in others if clue.zone != CENTRE and clue.shown != clue.before]
        built = []
        for clue in (clue for clue in others if clue.zone == CENTRE):
            unchanged = clue.shown == clue.before and not (clue.moved and clue.shown == WILD)
            cleared = clue.before == self._full and clue.shown is None
            set_aside = clue.shown == "back" or (clue.before == "back" and clue.shown is None)
            watched = clue.came_from or (clue.visits and not 0 < clue.began - self._blind_at < FETCH_SECONDS)
            if unchanged or cleared or set_aside or (watched and (clue.shown == WILD or _one_card(clue))):
                continue
            if clue.shown in lost and _one_card(clue):
                lost.remove(clue.shown)
            else:
                built.append(clue.shown)
        return tuple(built)


def _one_card(clue: Clue) -> bool:
    before = clue.before or 0
    return isinstance(before, int) and clue.shown == before + 1
