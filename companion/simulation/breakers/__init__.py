"""Simulated rounds of Breakers."""

from dataclasses import replace
from itertools import count
from random import Random
from typing import Any

from companion.games import breakers
from companion.simulation.breakers.acting import Actors
from companion.simulation.breakers.bots import play_round
from companion.simulation.breakers.dealing import show_hands, shuffle_and_deal
from companion.simulation.breakers.rows import TILE_MM, any_seating
from companion.simulation.script import CALM, NATURAL, Manner, Script
from companion.simulation.stage import Stage

DEMO_SEED = 1014  # a short round with one foul, a wild and a Breaker


def simulate(seed: int, manner: Manner = NATURAL, rounds: int | None = 1, **chosen: Any) -> Script:
    """`chosen` may fix `players` and `first`; the seed settles the rest.

    With `rounds` None, it is a whole match to the usual target.
    """
    rng = Random(seed)
    players = chosen.get("players") or rng.choice(breakers.SEATS)
    setup = {"players": players, "first": rng.randrange(players)} | chosen
    stage = Stage(rng, Script("tile", TILE_MM, any_seating(rng, players)), manner)
    actors, shuffle_is_seen = Actors(stage), stage.chance(manner.loose / 2)
    for number in count(1):
        played = play_round(rng, setup, manner)
        if number > 1 or shuffle_is_seen:
            shuffle_and_deal(actors, played.start)
        actors.act(played, setup)
        if number == rounds or (rounds is None and stage.script.reaches_target(played.start.rules.target)):
            break
        show_hands(actors, played.hands)
        setup = setup | {"first": breakers.next_opener(played.end, setup["first"])}
    return stage.finish()


def demo() -> Script:
    return simulate(DEMO_SEED, replace(CALM, fouls=2), players=3, first=0)
