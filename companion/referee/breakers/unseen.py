"""Whether a set came and went while the lens was blocked."""

from collections.abc import Sequence

from companion.referee.breakers.landing import FINGERTIP_WIDTHS
from companion.referee.breakers.lay import HEAP_SECONDS, MENDED_SECONDS, NEXT_TILE_SECONDS, Lay
from companion.referee.breakers.owners import RIM_WIDTHS, Owners
from companion.referee.breakers.tiles import Tiles
from companion.tracking.blackouts import Blackout
from companion.tracking.hands import LEAVING_SECONDS

UNSEEN_SET_SECONDS = 2.0  # a blackout in which a last set can be laid
AFTER_A_SWEEP_SECONDS = 7.0  # one that leaves time for it after finishing the sweep in which it began
UNSEEN_TRICK_SECONDS = 9.0  # and one in which sets can be laid and swept without leaving a trace
TRACE_SECONDS = 14.0  # after its end, by when any trace has shown


def lost_a_set(blackout: Blackout, lays: Sequence[Lay], table: Tiles, owners: Owners) -> bool:
    """Whether that is too likely to ignore, even if the play adds up."""
    start, end = blackout.start, blackout.end
    played = [lay for lay in lays if min(lay.times) < start and owners.is_central(lay.at, RIM_WIDTHS)]
    lying = _lying(blackout, played)
    cleared = [lay for lay in lying if lay.removed is not None and lay.removed < end + MENDED_SECONDS]
    short = (lay for lay in cleared if lay.alone or any(len(other.tiles) > len(lay.tiles) for other in lying))
    half_laid = any(start - lay.landed < NEXT_TILE_SECONDS for lay in short)
    long_enough = end - start > UNSEEN_TRICK_SECONDS and bool(cleared or not lying)
    traces = (not lying and _heap_grew(blackout, played, table)) or any(_was_replaced(blackout, lay) for lay in lying)
    return half_laid or long_enough or traces or _swept_a_stranger(blackout, lays, table, owners)


def may_have_ended_a_trick(blackout: Blackout, before: Sequence[Lay]) -> bool:
    lying = _lying(blackout, before)
    sweeps = (lay.taken_at.hand.came if lay.taken_at else lay.removed for lay in lying)
    return not lying or any(when is not None and when < blackout.end + MENDED_SECONDS for when in sweeps)


def _lying(blackout: Blackout, lays: Sequence[Lay]) -> list[Lay]:
    return [lay for lay in lays if lay.removed is None or lay.removed > blackout.start]


def _was_replaced(blackout: Blackout, lay: Lay) -> bool:
    """Whether a row had partly gone when the lens cleared, and a hand then took something else from its place."""
    soon = blackout.end + 2 * LEAVING_SECONDS
    had_gone = any(tile.gone and tile.taker is None and tile.gone < soon for tile in lay.tiles)
    return had_gone and lay.taken_at is not None and lay.taken_at.end > blackout.end + LEAVING_SECONDS


def _heap_grew(blackout: Blackout, played: Sequence[Lay], table: Tiles) -> bool:
    """By more than the sweep that we saw."""
    sweeping = any(lay.taken_at and blackout.start - lay.taken_at.hand.went < LEAVING_SECONDS for lay in played)
    if sweeping and blackout.end - blackout.start < AFTER_A_SWEEP_SECONDS:
        return False
    return any(0 <= when - blackout.end < HEAP_SECONDS for when in table.back_moves)


def _swept_a_stranger(blackout: Blackout, lays: Sequence[Lay], table: Tiles, owners: Owners) -> bool:
    """Whether the hand that was clearing a trick stopped for tiles that we never saw."""
    end, heap = blackout.end, [at for at in table.backs() if not owners.is_central(at)]
    stops = [
        stop for stop in table.hands.stops_between(end, end + TRACE_SECONDS) if stop.hand.came < end + HEAP_SECONDS
    ]
    sweepers = {lay.taken_at.hand for lay in lays if lay.taken_at and lay.taken_at.end > end}
    sweepers |= {stop.hand for stop in stops if any(abs(stop.at - at) < FINGERTIP_WIDTHS for at in heap)}
    places = (stop.at for stop in stops if stop.hand in sweepers and owners.is_central(stop.at))
    bare = (at for at in places if all(abs(at - tile.at) > FINGERTIP_WIDTHS for tile in table.lying))
    return any(not table.was_sighted(at, FINGERTIP_WIDTHS, blackout.start) for at in bare)
