"""Finds the costs under which the right hypotheses were likeliest, keeping near each guess where games say little."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from companion.fitting.labelled import Labelled, from_simulator
from companion.fitting.observing import Observed, observe
from companion.fitting.slopes import Vector, followed, slopes_of
from companion.games import catalog
from companion.referee.odds import Costs, cost_of

MOMENT_WEIGHT = 0.2  # one mistake shows in several disputes, and each is noted when it begins and when it ends
MISLABELLED = 0.03  # of moments: something happened that no hypothesis has, and the nearest to it is so by luck
SETTLED = 1e-4  # a moment with less than this on wrong hypotheses teaches nothing
SIMULATOR_TRUST = 0.5  # its rates are guesses too, so however many rounds it plays, it moves a cost only half way
LEAST_COST = 0.01
SPREAD, LEAST_SPREAD = 0.15, 0.3  # by which a guess is taken to be out: a share of its cost, and more
STEPS, STEP_SHARE = 25, 0.5


class Moment(NamedTuple):
    """Near the costs that it was seen with, a hypothesis costs `rest + slopes @ costs`."""

    rest: Vector
    slopes: Vector
    right: Vector
    weight: float


def fit(game: str, seeds: Sequence[int], recorded: Iterable[Labelled]) -> str:
    """The game's table as CSV, from the simulated rounds of these seeds and then these games."""
    rows = list(csv.DictReader(_costs_of(game).file.read_text("utf-8").splitlines()))
    names, values = [row["name"] for row in rows], np.array([cost_of(float(row["guess"])) for row in rows])
    with ProcessPoolExecutor() as pool:
        rounds = tqdm(
            pool.map(partial(simulated_moments, game, names, values), seeds), None, len(seeds), False, disable=None
        )
        values = values + SIMULATOR_TRUST * (likeliest([*chain.from_iterable(rounds)], values) - values)
    values = likeliest([moment for labelled in recorded for moment in _moments(labelled, names, values)], values)
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(row | {"probability": f"{math.exp(-cost):.2g}"} for row, cost in zip(rows, values, strict=True))
    return text.getvalue()


def _costs_of(game: str) -> Costs:
    costs: Costs = catalog.find(game).load_interpreter().costs
    return costs


def simulated_moments(game: str, names: list[str], values: Vector, seed: int) -> list[Moment]:
    return _moments(from_simulator(game, seed), names, values)


def _moments(labelled: Labelled, names: list[str], values: Vector) -> list[Moment]:
    with followed(_costs_of(labelled.game), dict(zip(names, values.tolist(), strict=True))):
        return moments_of(observe(labelled), values)


def moments_of(observed: Observed, values: Vector) -> list[Moment]:
    def moment(costs: Sequence[float], right: Sequence[bool], weight: float) -> Moment:
        slopes = np.array([slopes_of(cost, len(values)) for cost in costs])
        slopes -= slopes[0]
        return Moment(np.array(costs) - float(costs[0]) - slopes @ values, slopes, np.array(right, float), weight)

    found = []
    for costs, right in observed.choices:
        shares = np.exp(float(min(costs)) - np.array(costs))
        found += [moment(costs, right, MOMENT_WEIGHT)] if shares @ np.logical_not(right) > SETTLED else []
    if observed.tally and (chance := math.exp(-observed.tally[0])) < 1 - MISLABELLED:
        doubt, wrong = observed.tally
        sound = (doubt - float(doubt)) * (chance / (chance - 1)) - math.log(1 - chance)
        found.append(moment([sound, doubt], [not wrong, wrong], 1.0))
    return found


def likeliest(moments: Sequence[Moment], guesses: Vector) -> Vector:
    """By Fisher scoring, with a normal prior on each cost."""
    if not moments:
        return guesses
    rest, slopes, right = (np.concatenate([moment[n] for moment in moments]) for n in range(3))
    sizes, weights = [len(moment.rest) for moment in moments], np.array([moment.weight for moment in moments])
    starts, of = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(moments)), sizes)
    values, precision = guesses, (LEAST_SPREAD + SPREAD * guesses) ** -2
    for _ in range(STEPS):
        costs = rest + slopes @ values
        shares = np.exp(np.minimum.reduceat(costs, starts)[of] - costs)
        shares /= np.add.reduceat(shares, starts)[of]
        on_right = np.add.reduceat(shares * right, starts)
        pull = (weights / (on_right + MISLABELLED))[of] * shares * (right - on_right[of])
        usual = np.add.reduceat(shares[:, None] * slopes, starts)
        spread = (slopes - usual[of]) * np.sqrt(weights[of] * shares)[:, None]
        step = np.linalg.solve(spread.T @ spread + np.diag(precision), pull @ slopes + precision * (values - guesses))
        values = np.maximum(LEAST_COST, values - STEP_SHARE * step)
    return values
