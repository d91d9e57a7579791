"""The one place that works out a round's result: from written points, or else from the counts and the moves."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from companion.errors import BadInput
from companion.history.log.rounds import AS_WRITTEN, Round
from companion.history.log.tallies import Tally

MISCOUNT = 1  # pieces by which a count that nobody checked may be out, as when the deal was miscounted
UNSURE_MISCOUNT = 3  # and one that rests on a guess


def result_of(round_: Round, lowest_wins: bool) -> Tally | None:
    """None while the round is in play."""
    if written := round_.written_points:
        return written
    outcome = round_.rules.outcome(final_table(round_), lowest_wins)
    if not outcome.over:
        return None
    left, reckoned = list(outcome.left), list(round_.rules.outcome(round_.state).left)
    known = round_.given | {seat for seat, count in round_.counts.items() if count.left == left[seat]}
    to_count = [seat for seat in outcome.counted if left[seat] and seat not in known]  # an empty stock needs no count
    checked = bool(outcome.winners) and not to_count
    reckoned = [left[seat] if seat in to_count else count for seat, count in enumerate(reckoned)]
    tally = Tally(
        winners=list(outcome.winners),
        left=left,
        points=list(outcome.points),
        working=outcome.working,
        unsure=(round_.unsure or not _unclear(round_).keys().isdisjoint(to_count)) and not checked,
        checked=checked,
        lowest_wins=lowest_wins,
        written=False,
        time=outcome.time,
        away=list(outcome.away),
        to_count=to_count,
        reckoned=reckoned if reckoned != left else [],
    )
    if (old := round_.tally) and _basis(old) == _basis(tally):
        return tally._replace(points=old.points, working=old.working)  # whatever the rules would give today
    return tally


def _basis(tally: Tally) -> tuple[object, ...]:
    return tally.winners, tally.left, tally.away, tally.lowest_wins, tally.written


def final_table(round_: Round) -> Any:
    """The table as the moves left it, but with what the losers were counted to have."""
    state, given = round_.state, round_.given
    seen = _unclear(round_) | {seat: count.left for seat, count in round_.counts.items()}
    counted = round_.rules.outcome(state).counted if seen else ()
    if counts := {seat: left for seat, left in seen.items() if seat in counted and seat not in given}:
        with suppress(BadInput):  # they were counted before a correction, and would now make a second winner
            return round_.rules.adjust(state, {"left": list(map(counts.get, range(len(round_.players))))})
    return state


def _unclear(round_: Round) -> dict[int, int]:
    """The seats that have been asked what they had left, each with the likeliest answer."""
    asked = (call.event.data for call in round_.open_questions())
    return {data["seat"]: data["likeliest"] for data in asked if "likeliest" in data}


def as_written(
    points: Sequence[int], winners: Sequence[int], left: Sequence[int], lowest_wins: bool, away: Sequence[int] = ()
) -> Tally:
    return Tally(
        winners=list(winners),
        left=list(left),
        points=list(points),
        working=AS_WRITTEN,
        unsure=False,
        checked=bool(winners) or any(points),
        lowest_wins=lowest_wins,
        written=True,
        time=False,
        away=list(away),
        to_count=[],
        reckoned=[],
    )


def winners_by_points(points: Sequence[int], lowest_wins: bool, away: Sequence[int] = ()) -> list[int]:
    """Who has won a round of which only the points are known."""
    present = {seat: number for seat, number in enumerate(points) if seat not in away}
    best = (min if lowest_wins else max)(present.values())
    return [seat for seat, number in present.items() if number == best and any(points)]


def possible_points(round_: Round) -> list[Sequence[int]]:
    """What a tallied round may really have been worth, since some of its counts were never checked."""
    tally, rules = round_.tally, round_.rules
    assert tally
    possible: list[Sequence[int]] = [tally.points]
    slip = UNSURE_MISCOUNT if tally.unsure else MISCOUNT
    for most in (slip, -slip) if tally.to_count else ():
        for odd_one in (None, *tally.to_count):
            errors = {seat: -most if seat == odd_one else most for seat in tally.to_count}
            left = [max(1, count + errors[seat]) if seat in errors else None for seat, count in enumerate(tally.left)]
            with suppress(BadInput):  # more than the game has
                table = rules.adjust(final_table(round_), {"left": left})
                possible.append(rules.outcome(table, tally.lowest_wins).points)
    return possible
