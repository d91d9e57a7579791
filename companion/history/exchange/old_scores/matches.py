"""A match of which only the points are known."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from types import MappingProxyType
from typing import Any, NamedTuple

from companion.errors import BadInput
from companion.games.catalog import Game
from companion.games.core import Json
from companion.history.log.events import as_stored, moment_of
from companion.history.log.results import winners_by_points
from companion.history.storage.players import name_key, new_name
from companion.language import phrase

MOST_ROUNDS = 1000
MOST_POINTS = 20_000
AND = re.compile(r"\s*(?:[\n,&+/]| and | und | en )\s*")
NONE: Mapping[str, Any] = MappingProxyType({})


class Result(NamedTuple):
    """One player's line in one round."""

    points: int
    won: bool | None = None  # None: as the points say
    left: int = 0
    away: bool = False
    stock: int | None = None


class OldRound(NamedTuple):
    results: dict[str, Result]  # by name, in the order of the seats
    teams: bool = False  # partners sit opposite each other
    checked: bool = True
    unsure: bool = False
    tallied: bool = True  # or only dealt
    lowest_wins: bool | None = None  # None: as the match's rules say


class OldMatch(NamedTuple):
    game: Game
    started_at: str
    day_only: bool  # its time of day is not known
    rounds: list[OldRound]
    winners: Sequence[str] | None = None  # None: whoever has the best total
    rules: Mapping[str, Any] = NONE
    carried: Mapping[str, int] = NONE
    over: bool | None = True  # None: as the rules say
    key: str = ""  # what the file calls it, if that lasts

    @property
    def day(self) -> date:
        return local_day(self.started_at)

    @property
    def lowest_wins(self) -> bool:
        return bool(self.rules.get("lowest_wins"))

    @property
    def totals(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for round_ in self.rounds:
            totals.update({name: result.points for name, result in round_.results.items()})
        return {name: total + self.carried.get(name, 0) for name, total in totals.items()}

    @property
    def won_by(self) -> list[str]:
        if self.winners is not None or not self.over:
            return list(self.winners or ())
        totals = self.totals
        best = (min if self.lowest_wins else max)(totals.values())
        return [name for name, total in totals.items() if total == best and any(totals.values())]

    def round_winners(self, round_: OldRound) -> list[int]:
        """By seat. One line of totals does not say who won which round."""
        points = [result.points for result in round_.results.values()]
        best = winners_by_points(points, self.lowest_wins) if len(self.rounds) > 1 else []
        return [n for n, r in enumerate(round_.results.values()) if (n in best if r.won is None else r.won)]

    def setup(self, round_: OldRound) -> Json:
        setup: Json = {"players": (seats := len(round_.results)), "rules": dict(self.rules)}
        if all(stocks := [result.stock for result in round_.results.values()]):
            setup["stock"] = stocks if len(set(stocks)) > 1 else stocks[0]
        if round_.teams and seats in self.game.seats:
            setup["teams"] = self.game.rules.choices(seats)["teams"]
        return setup

    def checked(self) -> "OldMatch":
        """With each player under one spelling."""
        if not 0 < len(self.rounds) <= MOST_ROUNDS:
            raise BadInput(phrase("A match must have 1 to {n} rounds.", n=MOST_ROUNDS))
        spelt: dict[str, str] = {}
        names = dict.fromkeys(name for round_ in self.rounds for name in round_.results)
        as_spelt = {name: spelt.setdefault(name_key(name), new_name(name)) for name in names}
        rounds = [r._replace(results={as_spelt[name]: line for name, line in r.results.items()}) for r in self.rounds]
        for given, round_ in zip(self.rounds, rounds, strict=True):
            if len(round_.results) < len(given.results):
                raise BadInput(phrase("The match has one player twice."))
            if len(round_.results) not in (seats := self.game.seats):
                text = phrase(
                    "The match has scores for {names}, and {game} is for {least} to {most} players.",
                    names=list(round_.results),
                    game=self.game.title,
                    least=seats[0],
                    most=seats[-1],
                )
                raise BadInput(text)
        carried = {as_spelt[name]: total for name, total in self.carried.items() if total}
        winners = self.winners and [as_spelt[name] for name in self.winners]
        return self._replace(rounds=rounds, winners=winners, carried=carried)

    def with_partners(self) -> "OldMatch":
        """Partners share a column, as "Ann & Cy", or have the same points in every round."""
        names = list(self.totals)
        if any(list(round_.results) != names for round_ in self.rounds):
            return self
        pairs = {name: AND.split(name) for name in names}
        everyone = [name_key(name) for pair in pairs.values() for name in pair]
        if all(len(pair) == 2 and all(pair) for pair in pairs.values()) and len(set(everyone)) == len(everyone):
            split = self._replace(
                rounds=[
                    r._replace(results={n: r.results[both] for both in names for n in pairs[both]}) for r in self.rounds
                ],
                winners=self.winners and [name for both in self.winners for name in pairs[both]],
                carried={name: total for both, total in self.carried.items() for name in pairs[both]},
            )
            return split.in_teams(list(pairs.values())) or self
        alike: dict[tuple[int, ...], list[str]] = {}
        for name in names:
            alike.setdefault(tuple(round_.results[name].points for round_ in self.rounds), []).append(name)
        shown = all(any(points) for points in alike) or (len(self.rounds) > 1 and self.winners is None)
        return (shown and self.in_teams(list(alike.values()))) or self

    def in_teams(self, teams: Sequence[Sequence[str]]) -> "OldMatch | None":
        """Seated with partners opposite. None if the game has no such teams."""
        seats = sum(map(len, teams))
        if seats not in self.game.seats or not self.game.rules.choices(seats).get("teams") or {*map(len, teams)} != {2}:
            return None
        order = [team[side] for side in (0, 1) for team in teams]
        rounds = [r._replace(results={name: r.results[name] for name in order}, teams=True) for r in self.rounds]
        return self._replace(rounds=rounds)


def target_of(game: Game) -> int:
    return next(int(switch.default) for switch in game.switches if switch.name == "target")


def one_side_scores(points: Iterable[float | None]) -> bool:
    """As in a round under the usual rules. Partners score the same, and a penalty is no score."""
    return len({number for number in points if number and number > 0}) <= 1


def begun_at(moment: datetime) -> tuple[str, bool]:
    """As it is stored, and whether only the day is known: spreadsheets and other programs write that as midnight."""
    day_only = moment.time() == time() and moment.tzinfo is None
    return moment_of(moment.date().isoformat() if day_only else as_stored(moment)), day_only


def local_day(at: str) -> date:
    return datetime.fromisoformat(at).astimezone().date()
