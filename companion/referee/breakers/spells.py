"""Times in which the camera saw nothing, and whether a set came and went in one."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.referee.breakers.landing import FINGERTIP_WIDTHS
from companion.referee.breakers.lays import HEAP_SECONDS, MENDED_SECONDS, NEXT_TILE_SECONDS, Lay, Lays
from companion.referee.breakers.seats import RIM_WIDTHS, Seats

UNSEEN_TRICK_SECONDS = 9.0  # a blind spell in which sets can be laid and swept without leaving a trace
UNSEEN_SET_SECONDS = 2.0  # and one in which a last set can be
AFTER_A_SWEEP_SECONDS = 7.0  # and one that leaves time for it after finishing the sweep in which it began
LAST_LOOK_SECONDS = 0.5  # a hand seen this shortly before was still at work
SWEEP_SECONDS = 14.0  # a sweep that was under way has ended by then


@dataclass
class Spell:
    start: float
    end: float
    paused: bool  # nothing was played in it
    lost_a_set: bool = False  # too likely to ignore, even if the play adds up

    @property
    def matters(self) -> bool:
        return not self.paused and self.end - self.start >= UNSEEN_SET_SECONDS

    def review(self, lays: Sequence[Lay], table: Lays, seats: Seats, t: float) -> None:
        """Look for traces of a lost set, until play has gone on."""
        if not self.matters or t - self.end > SWEEP_SECONDS or any(lay.landed > self.end + 1 for lay in lays[-1:]):
            return
        played = [lay for lay in lays if min(lay.times) < self.start and seats.is_central(lay.at, RIM_WIDTHS)]
        lying = self._lying(played)
        cleared = [lay for lay in lying if lay.removed is not None and lay.removed < self.end + MENDED_SECONDS]
        self.lost_a_set = (
            (self.end - self.start > UNSEEN_TRICK_SECONDS and bool(cleared or not lying))
            or (not lying and self._heap_grew(played, table))
            or any(self._was_half_laid(lay, lying) for lay in cleared)
            or any(self._was_replaced(lay) for lay in lying)
            or self._swept_a_stranger(table, seats)
        )

    def cleared_the_table(self, before: Sequence[Lay]) -> bool:
        """Whether a trick may have ended in it."""
        lying = self._lying(before)
        sweeps = (lay.taken_at.reach.came if lay.taken_at else lay.removed for lay in lying)
        return not lying or any(when is not None and when < self.end + MENDED_SECONDS for when in sweeps)

    def _lying(self, lays: Sequence[Lay]) -> list[Lay]:
        """Those that had not gone when it began."""
        return [lay for lay in lays if lay.removed is None or lay.removed > self.start]

    def _was_half_laid(self, lay: Lay, trick: Sequence[Lay]) -> bool:
        may_grow = lay.alone or any(len(other.tiles) > len(lay.tiles) for other in trick)
        return may_grow and self.start - lay.landed < NEXT_TILE_SECONDS

    def _was_replaced(self, lay: Lay) -> bool:
        """Whether a row had partly gone when the lens cleared, and a hand then took something else from its place."""
        had_gone = any(t.gone and t.taker is None and t.gone < self.end + LAST_LOOK_SECONDS for t in lay.tiles)
        return had_gone and lay.taken_at is not None and lay.taken_at.end > self.end + LAST_LOOK_SECONDS

    def _heap_grew(self, played: Sequence[Lay], table: Lays) -> bool:
        """By more than the sweep that we saw."""
        sweeping = any(lay.taken_at and self.start - lay.taken_at.reach.went < LAST_LOOK_SECONDS for lay in played)
        if sweeping and self.end - self.start < AFTER_A_SWEEP_SECONDS:
            return False
        return any(self.end <= when < self.end + HEAP_SECONDS for when in table.tracked.back_moves)

    def _swept_a_stranger(self, table: Lays, seats: Seats) -> bool:
        """Whether the hand that was clearing a trick stopped for tiles that we never saw."""
        tracked = table.tracked
        sweeps = {lay.taken_at.reach for lay in table.all if lay.taken_at and lay.taken_at.end > self.end}
        heap = [at for at in tracked.backs() if not seats.is_central(at)]
        stops = list(table.hands.stops(self.end, self.end + SWEEP_SECONDS))
        sweeps |= {stop.reach for stop in stops if any(abs(stop.at - at) < FINGERTIP_WIDTHS for at in heap)}
        return any(
            seats.is_central(stop.at)
            and stop.reach in sweeps
            and stop.reach.came < self.end + HEAP_SECONDS
            and not tracked.was_sighted(stop.at, FINGERTIP_WIDTHS, self.start)
            and all(abs(stop.at - tile.at) > FINGERTIP_WIDTHS for tile in tracked.lying)
            for stop in stops
        )
