"""Costs, each minus the log of a probability: a game's table of them, their sums, and what a reading makes of them."""

import csv
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from companion.games.core import WILD
from companion.paths import CALIBRATION
from companion.tracking.looks import Value
from companion.tracking.piles import Odds

CALL = 0.85  # the probability of a foul at which it is called
ASK = 0.25  # of a count being wrong, at which play is interrupted with a question
UNSURE = 0.08  # of the tally being wrong, at which it is marked
NEVER = 30.0  # the cost of what cannot be
OTHER_VALUES = 15  # that share what a reading's odds leave over
ALIKE: tuple[tuple[Value, Value], ...] = ((6, 9), (9, 6), (WILD, "back"), ("back", WILD))


class Costs:
    """The table `calibration/GAME-costs.csv`, which says what each is the probability of."""

    def __init__(self, game: str) -> None:
        self.file = CALIBRATION / f"{game}-costs.csv"
        for row in csv.DictReader(self.file.read_text("utf-8").splitlines()):
            setattr(self, row["name"], cost_of(float(row["probability"])))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> float: ...


def cost_of(probability: float) -> float:
    return -math.log(probability) if probability > 0 else NEVER


def either(*costs: float) -> float:
    """Adds up the probabilities. Costs that are being fitted are only scaled and summed, which keeps their slopes."""
    least = float(min(costs))
    shares = [math.exp(least - float(cost)) for cost in costs]
    total = sum(shares)
    if all(type(cost) is float for cost in costs):  # much quicker
        return least - math.log(total)
    return sum((cost + math.log(p)) * p for cost, share in zip(costs, shares, strict=True) if (p := share / total))


class Reading(NamedTuple):
    """The cost of a piece being each value, against its likeliest."""

    named: Mapping[Value | None, float] = {}  # the likeliest first
    other: float = NEVER

    def against(self, value: Value | None) -> float:
        return self.named.get(value, self.other)


def weighed(readings: Sequence[Odds], costs: Costs) -> Reading:
    """A reader is sometimes sure and wrong, and readings that agree may all make the same mistake."""

    def by_one(odds: Odds, value: Value | None) -> float:
        best, left_over = next(iter(odds)), (1 - sum(odds.values())) / OTHER_VALUES
        slip = costs.OVERLOOKED if best is None else costs.LOOKALIKE if (best, value) in ALIKE else costs.SURE_BUT_WRONG
        return either(cost_of(odds.get(value, left_over)), slip)

    def by_all(value: Value | None) -> float:
        totals = ((sum(by_one(odds, value) for odds in some), len(some)) for some in agreeing)
        return sum(either(total, costs.SAME_MISTAKE + total * (1 / count)) for total, count in totals)

    if not readings:
        return Reading()
    agreeing = [[o for o in readings if next(iter(o)) == best] for best in {next(iter(o)): 0 for o in readings}]
    named = dict.fromkeys(value for odds in readings for value in odds)
    named |= dict.fromkeys(other for value, other in ALIKE if value in named)
    found = sorted(((value, by_all(value)) for value in named), key=lambda one: one[1])
    return Reading({value: cost - found[0][1] for value, cost in found}, by_all("another") - found[0][1])
