"""Games whose truth is known: simulated ones, and bundles as their players left them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from companion.bundles.contents import SIGHTINGS, opened
from companion.games import catalog
from companion.games.core import Json
from companion.history import Match, Store
from companion.simulation.eye import EYES, areas_of, looks_of
from companion.simulation.script import COUNTING, NATURAL
from companion.simulation.trials import match_for, simulated
from companion.tracking.looks import Areas, Look
from companion.tracking.looks_file import read_looks
from companion.watching.replaying import dealt

KINDS = ("usual", "rough", "counting", "habits", "usual", "no-areas")  # of simulated round, in turn
HABITS_A_FAMILY = 4


class Labelled(NamedTuple):
    game: str
    truth: Json  # as a film's truth file has it. Without `left`, the counts are not known
    match: Callable[[Store], Match]
    looks: Iterable[Look]
    areas: Areas | None
    pauses: Sequence[float] = ()


def from_simulator(game: str, seed: int, kind: str | None = None) -> Labelled:
    """Unless a kind is asked for, tables and cameras vary, so that the costs suit more than one.

    Those tables lay no packets: a packet is to be called like the foul that it looks like, however common it is.
    """
    manner = NATURAL if kind else replace(NATURAL, packets=0)
    kind, known = kind or KINDS[seed % len(KINDS)], catalog.find(game).load_script().HABITS
    habits = Random(seed).sample(sorted(known), min(len(known), HABITS_A_FAMILY)) if kind == "habits" else ()
    manner = replace(COUNTING, packets=manner.packets) if kind == "counting" else manner
    script = simulated(game, seed, manner=replace(manner, habits=tuple(habits)))
    truth, looks = script.truths[0], looks_of(script, seed, EYES.get(kind, EYES["usual"]))
    areas = None if kind == "no-areas" else areas_of(script)
    return Labelled(game, truth, lambda store: match_for(store, truth), looks, areas)


def from_bundle(path: Path) -> Labelled:
    """Its counts are a label only where the players set them: otherwise they are the referee's own."""
    with opened(path) as (folder, log):
        looks, areas = read_looks(folder / SIGHTINGS)
    steps, last = [step for round_ in log.rounds for step in round_.steps], log.rounds[-1]
    truth: Json = {
        "moves": [{"t": step.t} | dict(step.move) for step in steps if step.move and step.t is not None],
        "fouls": [{"t": f.t, "seat": f.seat} for r in log.rounds for f in r.fouls if f.upheld and f.t is not None],
    }
    truth |= {"left": last.left} if any(step.by_players and step.patch for step in last.steps) else {}
    return Labelled(log.game, truth, lambda store: dealt(store, log), looks, areas, log.pauses)
