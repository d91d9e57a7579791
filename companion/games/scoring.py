"""What a round is worth. Both games score alike, at their own rates."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.games.core import Outcome

TIMES = "\N{MULTIPLICATION SIGN}"


class Rates(NamedTuple):
    win: int  # points for going out
    piece: int  # points for each card or tile that is left


class Ending(NamedTuple):
    """All that the score depends on."""

    over: bool
    winners: tuple[int, ...]
    left: tuple[int, ...]
    sides: Sequence[Sequence[int]]  # for each seat, the seats that score with it
    away: frozenset[int]  # whoever has left; a partner who stays plays on for both
    time: bool  # nobody went out, and the fewest left have won


def score(ending: Ending, rates: Rates, lowest_wins: bool) -> Outcome:
    over, winners, left, sides, _, time = ending
    seats = range(len(left))
    away = tuple(seat for seat in seats if ending.away.issuperset(sides[seat]))
    if not winners:
        return Outcome(over, (), left, (0,) * len(left), away=away)
    counted = tuple(seat for seat in seats if seat not in away and (time or seat not in winners))
    if lowest_wins:
        pieces = [sum(left[member] for member in sides[seat]) if seat in counted else 0 for seat in seats]
        points = tuple(rates.piece * n for n in pieces)
        working = ", ".join(own_sum(pieces[seat], points[seat]) for seat in counted if seat == sides[seat][0])
    else:
        won, working = _winnings([left[seat] for seat in counted if seat not in winners], rates)
        points = tuple(won * (seat in winners) for seat in seats)
    return Outcome(True, winners, left, points, working, counted, away, time)


def own_sum(pieces: int, points: int) -> str:
    """How a side's own pieces make its points, when the lowest total wins."""
    return f"{points // pieces} {TIMES} {pieces} = {points}" if pieces else str(points)


def _winnings(losers: Sequence[int], rates: Rates) -> tuple[int, str]:
    won = rates.win + rates.piece * sum(losers)
    if rates.win:
        return won, f"{rates.win} + {rates.piece} {TIMES} {sum(losers)} = {won}"
    if len(losers) > 1 and rates.piece == 1:
        return won, f"{' + '.join(map(str, losers))} = {won}"
    return won, f"{sum(losers)} {TIMES} {rates.piece} = {won}"
