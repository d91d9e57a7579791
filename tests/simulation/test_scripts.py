from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from companion.games import skipbo
from companion.games.catalog import GAMES
from companion.games.skipbo import HAND, BuildingPile, Move, build
from companion.simulation.script import CALM, NATURAL
from companion.simulation.skipbo.bots import Play, play_round
from companion.simulation.skipbo.fouls import is_plain

each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@each_game
def test_a_seed_always_gives_the_same_script(game):
    simulate = game.load_script().simulate
    assert simulate(3) == simulate(3) != simulate(4)


@each_game
@pytest.mark.parametrize("seed", range(8))
def test_the_true_moves_account_for_the_true_counts(game, seed):
    (truth,) = game.load_script().simulate(seed).truths
    spent = sum(len(move["tiles"]) if "tiles" in move else move["from"] == "stock" for move in truth["moves"])
    assert sum(game.rules.outcome(game.rules.start(truth)).left) - spent == sum(truth["left"])
    assert truth["winners"] and all(truth["left"][seat] == 0 for seat in truth["winners"])
    assert all(one["t"] <= other["t"] for one, other in pairwise(truth["moves"]))


@each_game
def test_a_calm_table_commits_no_fouls_and_hides_nothing(game):
    script = game.load_script().simulate(1, CALM)
    assert (script.truths[0]["fouls"], script.veils, script.blind) == ([], [], [])


@pytest.mark.slow
@pytest.mark.parametrize(("name", "codes"), [("skipbo", 7), ("breakers", 4)])
def test_fouls_of_each_kind_are_taken_back_and_left_standing(name, codes):
    scripts = [GAMES[name].load_script().simulate(seed, replace(NATURAL, fouls=5)) for seed in range(20)]
    fouls = [foul for script in scripts for foul in script.truths[0]["fouls"]]
    assert len({(foul["code"], foul["standing"]) for foul in fouls}) == 2 * codes


@each_game
def test_the_demo_is_short_and_has_a_foul_and_a_winner(game):
    (truth,) = game.load_script().demo().truths
    assert truth["seconds"] < 90 and truth["winners"]
    assert [(foul["plain"], foul["standing"]) for foul in truth["fouls"]] == [(True, False)]


def test_skipbo_bots_break_the_rules_only_where_they_say_so():
    played = play_round(Random(5), {"players": 4, "teams": True}, replace(NATURAL, fouls=5))
    plays = [event for event in played.events if isinstance(event, Play)]
    assert all(skipbo.check(play.before, play.move) == play.foul for play in plays)
    assert any(play.foul for play in plays) and any(play.move.owner is not None and not play.foul for play in plays)


@pytest.mark.parametrize(("card", "plain"), [(2, True), (3, False), (4, False), (6, False), (9, False), (10, True)])
def test_a_card_on_a_four_is_plain_unless_it_looks_like_a_take_back_tidying_or_a_packet(card, plain):
    state = skipbo.start({"players": 2}).with_building_pile(0, BuildingPile(4, 4))
    assert is_plain(state, Move(0, HAND, card, build(0)), "out_of_sequence") == plain
