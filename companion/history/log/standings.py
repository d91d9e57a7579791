"""The one place that works out a match's standing: the totals round by round, the places, and who has won."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from companion.games.core import Json
from companion.history.log.results import possible_points
from companion.history.log.rounds import Round

Totals = dict[str, int]  # by player


class End(Enum):
    TARGET = auto()
    ROUNDS = auto()  # as many have been played as were agreed
    FINISHED = auto()  # by the players
    AS_WRITTEN = auto()  # an old score names its winners


class Finish(NamedTuple):
    """The players, or an old score, ended the match."""

    winners: Sequence[str] | None  # as they were written down
    totals: Totals  # at that time


class Sheet(NamedTuple):
    """All that the standing depends on."""

    rounds: Sequence[Round]
    rules: Json  # as they were last set, though they may wait for the end of a round
    carried: Totals
    finish: Finish | None


class Standings(NamedTuple):
    race: list[Totals]  # after each round
    carried: Totals
    lowest_wins: bool
    end: End | None
    decisive_round: int | None  # the number of the round with which the rules ended the match
    leaders: list[str]  # who has won, if the tallies are right; partners win together
    places: dict[str, int]  # from 1, and shared by equals
    absent: list[str]  # they missed a round, so their low total does not count


def standings(sheet: Sheet, points: Mapping[int, Sequence[int]] | None = None) -> Standings:
    """`points` stand in for the tallies of some rounds, by number."""
    rounds, finish = sheet.rounds, sheet.finish
    race = _race(sheet, points or {})
    carried = {player: sheet.carried.get(player, 0) for player in race[-1]}
    tallies = [round_.tally for round_ in rounds if round_.tally and round_.tally.scored]
    lowest_wins = tallies[-1].lowest_wins if tallies else bool(sheet.rules.get("lowest_wins"))
    written = finish and finish.winners is not None  # an old score had its own target, which we do not know
    decisive, end = (None, None) if written else _decided(sheet, race)
    last = decisive or len(rounds)
    sign = 1 if lowest_wins else -1
    leaders = []
    if finish and finish.winners is not None and finish.totals == race[-1]:
        end, leaders = End.AS_WRITTEN, list(finish.winners)
    elif end := end or (End.FINISHED if finish else None):
        missed = _absent(race[-1], rounds[:last]) if lowest_wins else []
        totals = {player: sign * total for player, total in race[last - 1].items() if player not in missed}
        leaders = [player for player, total in totals.items() if total == min(totals.values())]
        leaders *= any(race[last - 1].values())
    absent = [player for player in _absent(race[-1], rounds) if player not in leaders] if lowest_wins else []
    order = {
        player: (0, False, 0) if player in leaders else (1, player in absent, sign * total)
        for player, total in race[-1].items()
    }
    places = {player: 1 + sum(other < own for other in order.values()) for player, own in order.items()}
    return Standings(race, carried, lowest_wins, end, decisive, leaders, places, absent)


def _race(sheet: Sheet, instead: Mapping[int, Sequence[int]]) -> list[Totals]:
    totals, race = (
        {player: int(sheet.carried.get(player, 0)) for round_ in sheet.rounds for player in round_.players},
        [],
    )
    for round_ in sheet.rounds:
        if round_.tally:
            for player, points in zip(round_.players, instead.get(round_.number, round_.tally.points), strict=False):
                totals[player] += points
        race.append(dict(totals))
    return race


def _decided(sheet: Sheet, race: Sequence[Totals]) -> tuple[int | None, End | None]:
    """A round ends the match by the rules that hold after it, and never short of the target as it is now."""
    scored, later = 0, [*(round_.setup["rules"] for round_ in sheet.rounds[1:]), sheet.rules]
    for round_, totals, rules in zip(sheet.rounds, race, later, strict=True):
        if round_.tally:
            scored += round_.tally.scored
            if scored and _end(rules, totals, scored) and (end := _end(sheet.rules, totals, scored)):
                return round_.number, end
    return None, None


def _end(rules: Json, totals: Totals, scored: int) -> End | None:
    if max(totals.values()) >= max(rules["target"], 1):
        return End.TARGET
    return End.ROUNDS if 0 < (rules.get("rounds") or 0) <= scored else None


def _absent(totals: Totals, rounds: Sequence[Round]) -> list[str]:
    played = {player: sum(player in round_.scorers for round_ in rounds) for player in totals}
    return [player for player in totals if played[player] < max(played.values())]


def could_change(sheet: Sheet) -> bool:
    """Whether the match would not have these winners, if the counts that nobody checked were a little out."""
    now = standings(sheet)
    rounds = [r for r in sheet.rounds[: now.decisive_round] if r.tally and r.tally.to_count]
    possible = [(round_, possible_points(round_)) for round_ in rounds]

    def leaders(player: str | None, pick: Callable[..., Sequence[int]]) -> list[str]:
        instead = {r.number: pick(points, key=partial(_gain, r, player)) for r, points in possible}
        return standings(sheet, instead).leaders

    return any(leaders(player, pick) != now.leaders for player in (None, *now.places) for pick in (min, max))


def _gain(round_: Round, player: str | None, points: Sequence[int]) -> int:
    """What the player gains on the others. For nobody, it is how far they all stay from the target."""
    own = points[round_.players.index(player)] if player in round_.players else 0
    return own * len(points) - sum(points)
