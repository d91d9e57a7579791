"""Simulated rounds of Breakers."""

from dataclasses import replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

from companion.games import breakers
from companion.games.breakers.table import TILES
from companion.simulation.breakers.acting import Actors
from companion.simulation.breakers.bots import play_round
from companion.simulation.breakers.dealing import show_hands, shuffle_and_deal, tip_over
from companion.simulation.breakers.rows import TILE_MM, any_seating
from companion.simulation.counting import count_at_once, miscounted
from companion.simulation.script import CALM, NATURAL, Manner, Script
from companion.simulation.stage import Stage

HABITS = ()  # beyond those of its `Manner`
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
        dealt = miscounted(stage, breakers.start(setup).left, TILES)
        played = play_round(rng, setup, manner, dealt)
        if number > 1 or shuffle_is_seen:
            shuffle_and_deal(actors, played.start)
        actors.act(played, setup | ({"miscounted": True} if dealt else {}))
        counted = count_at_once(stage, partial(tip_over, stage, played.hands))
        if number == rounds or (rounds is None and stage.script.reaches_target(played.start.rules.target)):
            break
        if not counted:
            show_hands(actors, played.hands)
        setup = setup | {"first": breakers.next_opener(played.end, setup["first"])}
    return stage.finish()


def demo() -> Script:
    return simulate(DEMO_SEED, replace(CALM, fouls=2, counts=1), players=3, first=0)
