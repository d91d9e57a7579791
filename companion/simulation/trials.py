"""Puts simulated rounds before the referee."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from companion.games import catalog
from companion.history.match import Match
from companion.history.store import Store
from companion.referee.referee import Referee
from companion.simulation.eye import areas_of, looks_of
from companion.simulation.script import Json, Script
from companion.tracking.looks import Areas, Look

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")  # invented


def match_for(store: Store, truth: Json) -> Match:
    """A match set up as the players would have: who plays, the stocks, the teams and who opens."""
    options = {key: truth[key] for key in ("stock", "teams", "first", "rules") if key in truth}
    return store.new_match(truth["game"], NAMES[: truth["players"]], **options)


def follow(match: Match, looks: Iterable[Look], areas: Areas | None) -> None:
    referee = Referee(match, areas)
    for look in looks:
        referee.follow(_as_asked(look, referee) if look.rows else look)
    referee.finish()


def _as_asked(look: Look, referee: Referee) -> Look:
    """Vision measures only those rows in which it is shown a piece."""
    pieces = referee.counting.to_measure()
    rows = (row for row in look.rows if any(math.dist(p.at, point) < 0.5 for p in pieces for point in row.path))
    return replace(look, rows=tuple(rows))


def simulated(game: str, seed: int, **chosen: Any) -> Script:
    script: Script = catalog.find(game).load_script().simulate(seed, **chosen)
    return script


def trial(game: str, seed: int, with_areas: bool = True, **chosen: Any) -> tuple[Json, Json]:
    """The truth of one full-length round, and the referee's report of it, given the usual faults in the readings."""
    script = simulated(game, seed, **chosen)
    with Store() as store:
        match = match_for(store, script.truths[0])
        follow(match, looks_of(script, seed), areas_of(script) if with_areas else None)
        return script.truths[0], match.report()
