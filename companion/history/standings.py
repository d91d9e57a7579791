"""Totals round by round, and who has won the match."""

from collections.abc import Sequence
from typing import NamedTuple

from companion.games.core import Json
from companion.history.rounds import Round


class Standings(NamedTuple):
    race: list[dict[str, int]]  # everyone's total after each round
    decisive_round: int | None  # the number of the round with which the rules ended the match
    winners: list[str]  # partners win together


def standings(rounds: Sequence[Round], rules_now: Json, carried: Json, finish: Json | None) -> Standings:
    """The match ends when the target is first reached or the last round is played, by the rules of that time."""
    totals = {player: int(carried.get(player, 0)) for round_ in rounds for player in round_.players}
    race: list[dict[str, int]] = []
    decisive, scored = None, 0
    for round_ in rounds:
        if round_.tally:
            scored += any(round_.tally["points"]) or bool(round_.tally["winners"])
            for player, points in zip(round_.players, round_.tally["points"], strict=False):
                totals[player] += points
        race.append(dict(totals))
        rules = [round_.setup["rules"], *[rules_now] * (round_ is rounds[-1])]
        if decisive is None and scored and any(_ends(rule, totals, scored) for rule in rules):
            decisive = round_
    if finish and "winners" in finish:
        return Standings(race, None, list(finish["winners"]))
    if not (decisive or finish is not None):
        return Standings(race, None, [])
    last = decisive or rounds[-1]
    return Standings(
        race, decisive.number if decisive else None, _leaders(race[last.number - 1], rounds[: last.number])
    )


def _ends(rules: Json, totals: dict[str, int], scored: int) -> bool:
    return bool(max(totals.values()) >= max(rules["target"], 1) or scored >= (rules.get("rounds") or scored + 1))


def _leaders(totals: dict[str, int], rounds: Sequence[Round]) -> list[str]:
    if not any(totals.values()):
        return []
    if not rounds[-1].setup["rules"].get("lowest_wins"):
        return [player for player, total in totals.items() if total == max(totals.values())]
    # Nobody wins by having been absent.
    played = {player: sum(player in round_.players for round_ in rounds if round_.tally) for player in totals}
    stayers = {player: total for player, total in totals.items() if played[player] == max(played.values())}
    return [player for player, total in stayers.items() if total == min(stayers.values())]
