"""One test or more for each house rule, named after its switch; and calling time."""

import pytest

from companion.errors import BadInput
from companion.games import skipbo
from tests.games.tables import build, cards, discard, lay, tiles

TEAMS = {"players": 4, "teams": True}


def test_discard_wilds_is_on_by_default():
    assert cards().foul(discard("W")) is None


def test_discard_wilds_off_forbids_only_a_wild_on_a_discard_pile():
    table = cards(rules={"discard_wilds": False})
    assert table.verdict(discard("W")) == ("house_rule", "At this table a wild may not be discarded.")
    assert [table.foul(move) for move in (build("W"), discard(12), discard(None))] == [None] * 3


def test_cover_wilds_is_off_by_default():
    assert cards().play(build("W")).foul(discard(5)) is None


def test_cover_wilds_calls_the_discard_until_a_number_covers_every_wild():
    table = cards(rules={"cover_wilds": True}).play(build("W"), build("W"), build("W", 2))
    assert table.foul(discard(5)) == "house_rule"
    assert table.play(build(3)).foul(discard(5)) == "house_rule"
    assert table.play(build(2, 2)).foul(discard(5)) is None


def test_cover_wilds_asks_nothing_for_a_wild_that_completes_a_pile_or_of_an_empty_hand():
    table = cards(rules={"cover_wilds": True}).adjust(builds=[{"pile": 1, "top": 11}]).play(build("W"))
    assert table.foul(discard(5)) is None
    assert table.play(build("W")).foul({"seat": 0, "pass": True}) is None


@pytest.mark.parametrize("ended", ["let stand", "forgotten discard", "out of turn"])
def test_cover_wilds_does_not_blame_the_next_player(ended):
    table = cards(rules={"cover_wilds": True}).play(build("W"))
    if ended == "let stand":
        table.let_stand(discard(5))
    elif ended == "forgotten discard":
        table.adjust(turn=1)
    else:
        table.let_stand(build(1, 2, seat=1))
    assert table.foul(discard(7, seat=1)) is None


def test_piles_end_at_ten_completes_a_pile_with_its_tenth_card():
    table = cards(rules={"piles_end_at": 10}).play(*map(build, range(1, 11)))
    assert (table.state.completed, table.foul(build(11)), table.foul(build(1))) == (1, "out_of_sequence", None)
    assert cards().play(*map(build, range(1, 11))).state.completed == 0


def test_piles_end_at_ten_moves_the_rule_on_completing_with_a_wild():
    table = cards(rules={"piles_end_at": 10, "wild_as_twelve": False}).play(*map(build, range(1, 10)))
    assert table.verdict(build("W")).reason == "At this table only a real 10 completes a pile."


def test_big_stocks_allows_more_than_thirty_as_far_as_the_deck_goes():
    assert cards(stock=76, rules={"big_stocks": True}).outcome.left == (76, 76)
    for stock, rules in ((31, {}), (77, {"big_stocks": True})):
        with pytest.raises(BadInput):
            cards(stock=stock, rules=rules)


def test_lowest_wins_gives_everyone_their_own_leftovers():
    outcome = cards(3, rules={"lowest_wins": True}).adjust(left=[4, 0, 7]).outcome
    assert (outcome.winners, outcome.points) == ((1,), (20, 0, 35))
    assert tiles(3, rules={"lowest_wins": True}).adjust(left=[4, 0, 7]).outcome.points == (4, 0, 7)


def test_lowest_wins_counts_a_teams_cards_together():
    rules = {"lowest_wins": True, "team_needs_both": False}
    assert cards(**TEAMS, rules=rules).adjust(left=[0, 2, 9, 3]).outcome.points == (0, 25, 0, 25)


@pytest.mark.parametrize(
    ("table", "left", "winners", "points"),
    [
        (cards(3), [9, 2, 4], (1,), (0, 90, 0)),
        (cards(3), [2, 2, 4], (0, 1), (45, 45, 0)),
        (cards(**TEAMS), [1, 4, 9, 4], (1, 3), (0, 75, 0, 75)),
        (cards(2, rules={"lowest_wins": True}), [3, 8], (0,), (15, 40)),
        (tiles(3), [9, 2, 4], (1,), (0, 13, 0)),
        (tiles(3), [2, 2, 4], (0, 1), (4, 4, 0)),
    ],
)
def test_when_time_is_called_the_fewest_left_win(table, left, winners, points):
    assert table.adjust(left=left, time=True).outcome[:4] == (True, winners, tuple(left), points)


@pytest.mark.parametrize(("deal", "move"), [(cards, build(1)), (tiles, lay(0, 5))])
def test_a_round_on_which_time_was_called_is_over_and_can_be_corrected(deal, move):
    table = deal().adjust(left=[3, 5], time=True)
    assert table.foul(move) == "round_over"
    assert table.adjust(left=[6, 5]).outcome.winners == (1,)
    assert table.adjust(stuck=True).outcome[:2] == (True, ())
    assert table.adjust(time=True).outcome.winners == (1,)
    assert table.adjust(winner=0).outcome[1:3] == ((0,), (0, 5))


def hint_at(table):
    hint = skipbo.view(table.state)["hint"]
    return hint and hint["text"]


def test_the_hint_says_where_the_movers_stock_card_fits():
    table = cards(stock_tops=[3, 1]).play(build(1, 2))
    assert hint_at(table) is None
    assert hint_at(table.play(build(2, 2))) == "The stock shows a 3, which fits pile 2."
    assert hint_at(table.play(discard(9))) == "The stock shows a 1, which can start a new pile."


def test_the_hint_obeys_the_house_rules_and_knows_no_unseen_card():
    wilds = [{"pile": pile, "height": 2, "top": "W"} for pile in (1, 2, 3, 4)]
    assert hint_at(cards(stock_tops=["W", 1], rules={"wild_on_wild": False}).adjust(builds=wilds)) is None
    assert hint_at(cards()) is None
