"""Skip-Bo, clause by clause. Fouls and letting them stand are in test_skipbo_fouls.py."""

import pytest

from companion.errors import BadInput
from companion.games import skipbo
from tests.games.tables import build, cards, discard

TEAMS = {"players": 4, "teams": [[0, 2], [1, 3]]}


def up_to(height, pile=1):
    return [build(card, pile) for card in range(1, height + 1)]


@pytest.mark.parametrize("players", [1, 7])
def test_two_to_six_players(players):
    with pytest.raises(BadInput, match="from 2 to 6"):
        cards(players)


@pytest.mark.parametrize("card", [0, 13, "back"])
def test_cards_are_one_to_twelve_and_wilds(card):
    with pytest.raises(BadInput, match='1 to 12 or "W"'):
        cards().foul(build(card))


@pytest.mark.parametrize(("players", "size"), [(2, 30), (3, 30), (4, 30), (5, 20), (6, 20)])
def test_stocks_have_thirty_cards_or_twenty_for_five_or_six(players, size):
    assert cards(players).outcome.left == (size,) * players


def test_the_short_game_has_stocks_of_ten():
    assert cards(stock=skipbo.choices(2)["stock"]["short"]).outcome.left == (10, 10)


def test_each_seat_may_have_its_own_stock_size():
    assert cards(3, stock=[30, 1, 12]).outcome.left == (30, 1, 12)


@pytest.mark.parametrize(("players", "stock"), [(2, 0), (2, 31), (6, 30), (6, 23)])
def test_a_stock_is_one_to_thirty_cards_as_far_as_the_deck_allows(players, stock):
    with pytest.raises(BadInput):
        cards(players, stock=stock)


def test_any_seat_may_open_the_first_round():
    assert cards(3, first=2).foul(build(1, seat=2)) is None


@pytest.mark.parametrize(("clockwise", "openers"), [(True, [1, 2, 0]), (False, [2, 0, 1])])
def test_the_opener_moves_one_seat_on_each_round(clockwise, openers):
    state = cards(3, rules={"clockwise": clockwise}).state
    assert [skipbo.next_opener(state, opener) for opener in range(3)] == openers


def test_play_goes_clockwise():
    assert cards(3).play(discard(5)).state.turn == 1


def test_switch_clockwise_off_reverses_play():
    assert cards(3, rules={"clockwise": False}).play(discard(5)).state.turn == 2


def test_a_player_builds_from_the_hand_the_stock_and_their_own_discards():
    table = cards(stock_tops=[2, 9]).play(discard(3), discard(9, seat=1))
    table.play(build(1), build(2, source="stock", reveal=7), build(3, source="discard1"))
    assert (table.state.builds[0].height, table.state.stocks[0], table.state.discards[0][0]) == (3, (29, 7), ())


def test_building_is_optional():
    assert cards(stock_tops=[1, 1]).foul(discard(1)) is None


def test_a_hand_that_is_built_out_is_refilled_and_the_turn_goes_on():
    assert cards().play(*up_to(11)).state.turn == 0


def test_there_are_four_shared_building_piles():
    table = cards().play(*(build(1, pile) for pile in (1, 2, 3, 4)), discard(9), build(2, 3, seat=1))
    assert [pile.height for pile in table.state.builds] == [1, 1, 2, 1]


def test_a_pile_of_n_cards_needs_n_plus_one_or_a_wild():
    table = cards().play(*up_to(4))
    assert [card for card in [*range(1, 13), "W"] if not table.foul(build(card))] == [5, "W"]


def test_a_pile_of_two_wilds_needs_a_three():
    table = cards().play(build("W"), build("W"))
    assert [card for card in range(1, 13) if not table.foul(build(card))] == [3]


def test_the_twelfth_card_completes_a_pile_and_frees_its_place():
    table = cards().play(*up_to(12))
    assert (table.state.builds[0], table.state.completed, table.foul(build(1))) == (skipbo.NO_PILE, 1, None)


def test_one_discard_ends_the_turn():
    assert cards().play(discard(5)).foul(discard(6, 2)) == "out_of_turn"


def test_any_card_may_go_on_any_discard_pile():
    table = cards().play(discard(3, 4), discard(1, seat=1), discard(12, 4))
    assert table.state.discards[0][3] == (3, 12)


def test_a_discarded_wild_stays_wild():
    table = cards().play(*up_to(6), discard("W"), discard(1, seat=1), build("W", source="discard1"))
    assert table.state.builds[0] == (7, "W")


def test_a_player_with_no_card_passes():
    assert cards().play({"seat": 0, "pass": True}).state.turn == 1


def test_the_table_may_end_a_stuck_round_unscored():
    table = cards().adjust(stuck=True)
    assert (table.outcome[:4], table.foul(build(1))) == ((True, (), (30, 30), (0, 0)), "round_over")


def test_emptying_the_stock_wins_25_and_5_for_each_card_in_the_opponents_stocks():
    outcome = cards(3, stock=[1, 4, 5]).play(build(1, source="stock")).outcome
    assert (outcome.winners, outcome.points) == ((0,), (70, 0, 0))
    assert outcome.working == "25 + 5 \N{MULTIPLICATION SIGN} 9 = 70"


@pytest.mark.parametrize("setup", [{"players": 3, "teams": True}, {"players": 4, "teams": [[0, 1], [2, 3]]}])
def test_teams_are_for_four_or_six_with_partners_opposite(setup):
    with pytest.raises(BadInput):
        cards(**setup)
    assert cards(6, teams=True).state.sides[:3] == ((0, 3), (1, 4), (2, 5))


def test_a_partner_builds_from_the_partners_stock_and_discards():
    table = cards(**TEAMS).adjust(discards=[{"seat": 2, "pile": 1, "cards": [2]}])
    table.play(build(1, source="stock", owner=2), build(2, source="discard1", owner=2))
    assert (table.outcome.left, table.state.discards[2][0]) == ((30, 30, 29, 30), ())


def test_a_partner_discards_only_on_their_own_piles():
    assert cards(**TEAMS).foul(discard(5, onto=2)) == "not_your_pile"


def test_a_team_wins_when_both_stocks_are_empty_and_scores_once():
    table = cards(**TEAMS, stock=[1, 3, 1, 4]).play(build(1, source="stock"))
    assert not table.outcome.over
    assert table.play(build(2, source="stock", owner=2)).outcome.points == (60, 0, 60, 0)


def test_switch_team_needs_both_off_either_stock_wins():
    outcome = (
        cards(**TEAMS, stock=[1, 3, 9, 4], rules={"team_needs_both": False}).play(build(1, source="stock")).outcome
    )
    assert (outcome.winners, outcome.points) == ((0, 2), (60, 0, 60, 0))


@pytest.mark.parametrize(("allowed", "foul"), [(True, None), (False, "house_rule")])
def test_switch_wild_on_wild(allowed, foul):
    assert cards(rules={"wild_on_wild": allowed}).play(build("W")).foul(build("W")) == foul


@pytest.mark.parametrize(("allowed", "foul"), [(True, None), (False, "house_rule")])
def test_switch_wild_as_twelve(allowed, foul):
    assert cards(rules={"wild_as_twelve": allowed}).play(*up_to(11)).foul(build("W")) == foul


def test_switch_penalties_is_off_by_default():
    with pytest.raises(BadInput, match="without penalties"):
        cards().foul({"seat": 0, "penalty": "out_of_turn"})


def test_drawing_too_many_shuffles_the_whole_hand_into_the_stock():
    table = cards(stock_tops=[4, 4], rules={"penalties": True})
    assert table.play({"seat": 0, "penalty": "overdraw", "held": 7, "reveal": 9}).state.stocks[0] == (37, 9)


def test_switch_overdraw_whole_hand_off_adds_only_the_extra_cards():
    table = cards(stock_tops=[4, 4], rules={"penalties": True, "overdraw_whole_hand": False})
    assert table.play({"seat": 0, "penalty": "overdraw", "held": 7}).state.stocks[0] == (32, None)


def test_an_offender_who_did_not_notice_does_not_draw_on_their_next_turn_and_is_reminded():
    table = cards(rules={"penalties": True}).let_stand(build(1, seat=1))
    table.play({"seat": 1, "penalty": "out_of_turn"}, discard(5, seat=1), discard(6))
    assert (table.state.turn, [note["seat"] for note in skipbo.view(table.state)["reminders"]]) == (1, [1])
    assert skipbo.view(table.play(discard(7, seat=1)).state)["reminders"] == []


def test_partners_who_discuss_strategy_get_two_cards_into_the_stock():
    penalty = {"seat": 3, "penalty": "table_talk"}
    assert cards(**TEAMS, rules={"penalties": True}).play(penalty).outcome.left == (30, 30, 30, 32)
    with pytest.raises(BadInput, match="partners"):
        cards(4, rules={"penalties": True}).foul(penalty)


def test_a_card_that_was_never_seen_fits_any_pile_and_matches_any_top():
    table = cards(stock_tops=[None, 9]).play(build(1), build(None), build(3, source="stock"))
    assert (table.state.builds[0], table.state.stocks[0]) == ((3, 3), (29, None))


def test_adjusting_sets_piles_counts_and_the_turn():
    state = (
        cards(3, stock_tops=[1, 2, 3])
        .adjust(builds=[{"pile": 1, "top": 7}, {"pile": 2, "height": 4, "top": "W"}, {"pile": 3, "height": 2}])
        .adjust(turn=2, left=[None, 8, None], stocks=[{"seat": 0, "top": 5}])
        .adjust(discards=[{"seat": 1, "pile": 2, "cards": [4, 6]}, {"seat": 1, "pile": 2, "top": 9}])
        .state
    )
    assert state.builds == ((7, 7), (4, "W"), (2, 2), (0, None))
    assert (state.turn, state.stocks, state.discards[1][1]) == (2, ((30, 5), (8, 2), (30, 3)), (4, 9))


def test_a_count_that_is_adjusted_can_win_the_round_or_take_the_win_back():
    table = cards().adjust(left=[0, 4])
    assert table.outcome.points == (45, 0)
    assert not table.adjust(left=[1, None]).outcome.over


@pytest.mark.parametrize(
    "patch",
    [{"left": [0, 0]}, {"left": [1]}, {"turn": 2}, {"builds": [{"pile": 1, "height": 3, "top": 5}]}, {"colour": 1}],
)
def test_an_adjustment_that_cannot_be_true_is_refused(patch):
    with pytest.raises(BadInput):
        cards().adjust(**patch)
