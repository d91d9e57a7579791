"""Simulated rounds of Skip-Bo."""

from dataclasses import replace
from functools import partial
from itertools import count
from random import Random
from typing import Any

from companion.games import skipbo
from companion.simulation.counting import count_at_once, miscounted
from companion.simulation.script import CALM, NATURAL, Manner, Script
from companion.simulation.skipbo.acting import Actors
from companion.simulation.skipbo.bots import play_round
from companion.simulation.skipbo.dealing import count_stock, gather_and_deal, set_out
from companion.simulation.skipbo.habits import HABITS
from companion.simulation.skipbo.piles import CARD_MM, any_seating
from companion.simulation.stage import Stage

__all__ = ["HABITS", "demo", "simulate"]

PLAYERS = (2, 2, 3, 3, 4, 4, 5, 6)
DEMO_SEED = 164  # a short round with one plain foul, and cards from hand, stock and discards


def simulate(seed: int, manner: Manner = NATURAL, rounds: int | None = 1, **chosen: Any) -> Script:
    """`chosen` may fix `players`, `stock`, `teams` and `first`; the seed settles the rest.

    With `rounds` None, it is a whole match to the usual target.
    """
    rng = Random(seed)
    players = chosen.get("players") or rng.choice(PLAYERS)
    usual = skipbo.choices(players)
    setup = {"players": players, "stock": usual["stock"]["default"], "first": rng.randrange(players)}
    setup |= {"teams": rng.choice([None, usual["teams"]])} | chosen
    stage = Stage(rng, Script("card", CARD_MM, any_seating(rng, players)), manner)
    actors = Actors(stage)
    for number in count():
        dealt = miscounted(stage, [stock.left for stock in skipbo.start(setup).stocks])
        really = {"stock": dealt, "rules": setup.get("rules", {}) | {"big_stocks": True}} if dealt else {}
        played = play_round(rng, setup | really, manner)
        (gather_and_deal if number else set_out)(actors.piles, played.start)
        actors.act(played, setup | ({"miscounted": True} if dealt else {}))
        count_at_once(stage, partial(count_stock, actors.piles))
        if number + 1 == rounds or (rounds is None and stage.script.reaches_target(played.start.rules.target)):
            break
        setup = setup | {"first": skipbo.next_opener(played.end, setup["first"])}
    return stage.finish()


def demo() -> Script:
    return simulate(DEMO_SEED, replace(CALM, fouls=6, counts=1), players=2, stock=3, first=0)
