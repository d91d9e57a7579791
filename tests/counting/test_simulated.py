"""Simulated rounds through the referee, with the usual faults of sight, but no row that needs a question."""

from dataclasses import replace

import pytest

from companion.history import Store
from companion.simulation.eye import USUAL, areas_of, looks_of
from companion.simulation.script import CALM
from companion.simulation.trials import follow, match_for, simulated

pytestmark = pytest.mark.slow
MISCOUNTED = replace(CALM, miscounts=1, counts=1)
SHORT = {"skipbo": {"players": 3, "stock": [3, 12, 8]}, "breakers": {"players": 3}}


def reported(script):
    with Store() as store:
        match = match_for(store, script.truths[0] | {"rules": {"target": 100_000}})
        follow(match, looks_of(script, faults=replace(USUAL, unclear=0)), areas_of(script))
        return match.report()["rounds"]


@pytest.mark.parametrize("game", SHORT)
def test_a_miscounted_deal_is_put_right_and_the_count_is_neither_play_nor_a_round(game):
    script = simulated(game, 3, manner=MISCOUNTED, rounds=2, **SHORT[game])
    rounds = reported(script)
    assert [(one["left"], one["checked"], one["fouls"]) for one in rounds] == [
        (truth["left"], True, []) for truth in script.truths
    ]
    for one, truth in zip(rounds, script.truths, strict=True):
        assert one["moves"][-1]["t"] < truth["moves"][-1]["t"] + 2


def test_gathering_and_dealing_check_nothing_and_ask_nothing():
    rounds = reported(simulated("skipbo", 3, manner=CALM, rounds=2, **SHORT["skipbo"]))
    assert [(one["checked"], one["questions"]) for one in rounds] == [(False, [])] * 2


def test_a_full_stock_can_be_dealt_a_card_too_many():
    script = simulated("skipbo", 3, manner=MISCOUNTED, players=2)
    (truth,) = script.truths
    played = [sum(move["from"] == "stock" and move["seat"] == seat for move in truth["moves"]) for seat in range(2)]
    assert sorted(map(sum, zip(played, truth["left"], strict=True))) == [30, 31]
