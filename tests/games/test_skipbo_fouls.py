"""Skip-Bo's foul codes, their order, and what the table looks like when one is let stand."""

import pytest

from companion.games import skipbo
from companion.games.core import IllegalMove
from tests.games.tables import build, cards, discard


@pytest.fixture
def table():
    """Seat 0 to play. Its stock shows a 9, and its first discard pile holds a 2 under a 6. Pile 1 needs a 2."""
    piles = [{"seat": 0, "pile": 1, "cards": [2, 6]}, {"seat": 1, "pile": 1, "cards": [2]}]
    return cards(3, stock_tops=[9, 2, 9]).adjust(discards=piles, builds=[{"pile": 1, "top": 1}])


def keep(card, source):
    return {"seat": 0, "from": source, "card": card, "to": "hand"}


def test_round_over_when_the_round_has_ended(table):
    assert table.adjust(winner=1).foul(build(2)) == "round_over"


def test_out_of_turn_when_another_seat_plays(table):
    assert table.foul(build(2, seat=1)) == table.foul({"seat": 2, "pass": True}) == "out_of_turn"


@pytest.mark.parametrize("source", ["stock", "discard1", "hand"])
def test_not_your_pile_when_a_card_is_taken_from_an_opponent(table, source):
    assert table.foul(build(2, source=source, owner=1)) == "not_your_pile"


def test_not_your_pile_when_a_card_is_discarded_on_anyone_elses(table):
    assert table.foul(discard(2, onto=1)) == "not_your_pile"


def test_not_your_pile_when_a_card_is_put_on_a_stock(table):
    assert table.foul({"seat": 0, "from": "hand", "card": 2, "to": "stock"}) == "not_your_pile"


@pytest.mark.parametrize("source", ["stock", "discard1", "discard2", "discard5"])
def test_not_on_top_when_the_card_is_not_the_top_of_the_pile_named(table, source):
    assert table.foul(build(2, source=source)) == "not_on_top"


def test_not_on_top_when_a_card_is_taken_from_a_building_pile(table):
    assert table.foul(build(1, 2, source="build1")) == "not_on_top"


def test_taken_into_hand_when_a_stock_or_discard_card_is_kept(table):
    assert table.foul(keep(9, "stock")) == table.foul(keep(6, "discard1")) == "taken_into_hand"


def test_stock_to_discard_when_a_stock_card_is_discarded(table):
    assert table.foul(discard(9, source="stock")) == "stock_to_discard"


def test_discard_to_discard_when_a_card_moves_between_discard_piles(table):
    assert table.foul(discard(6, 2, source="discard1")) == "discard_to_discard"


def test_too_many_piles_when_a_fifth_building_or_discard_pile_is_started(table):
    assert table.foul(build(1, 5)) == table.foul(discard(1, 5)) == "too_many_piles"


def test_out_of_sequence_even_if_the_card_fits_another_pile(table):
    assert table.verdict(build(1)) == ("out_of_sequence", "That pile needs a 2, not a 1.")


def test_house_rule_when_a_switch_forbids_the_play():
    assert cards(rules={"wild_on_wild": False}).play(build("W")).foul(build("W")) == "house_rule"


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (discard(5, 5, seat=1, source="stock", owner=2), "out_of_turn"),
        (discard(5, 5, source="stock", owner=2), "not_your_pile"),
        (discard(5, 5, source="stock"), "not_on_top"),
        (keep(5, "stock"), "not_on_top"),
        (discard(9, 5, source="stock"), "stock_to_discard"),
        (discard(6, 5, source="discard1"), "discard_to_discard"),
        (build(7, 5), "too_many_piles"),
    ],
)
def test_the_codes_are_tested_in_order(table, move, code):
    assert table.foul(move) == code


def test_a_foul_cannot_be_played(table):
    with pytest.raises(IllegalMove, match="needs a 2"):
        table.play(build(8))


def test_a_wrong_number_that_stands_becomes_the_piles_number(table):
    assert table.let_stand(build(7)).foul(build(8)) is None


def test_a_wrong_twelve_that_stands_completes_the_pile(table):
    assert table.let_stand(build(12)).state.builds[0] == skipbo.NO_PILE


def test_a_card_that_left_a_stock_is_gone_wherever_it_went(table):
    table.let_stand(keep(9, "stock") | {"reveal": 4}).let_stand(discard(4, 2, source="stock"))
    assert (table.state.stocks[0].left, table.state.discards[0][1], table.state.turn) == (28, (4,), 1)


def test_a_card_that_left_a_discard_pile_is_gone_even_from_under_the_top(table):
    assert table.let_stand(build(2, source="discard1")).state.discards[0][0] == (6,)


def test_an_opponents_last_stock_card_that_stands_wins_them_the_round(table):
    assert table.adjust(left=[5, 1, 5]).let_stand(build(2, source="stock", owner=1)).outcome.winners == (1,)


def test_a_turn_taken_out_of_turn_is_finished_and_play_returns_to_the_player_who_was_skipped(table):
    table.let_stand(build(2, seat=1)).play(build(3, seat=1), discard(5, seat=1))
    assert table.state.turn == 0
    assert table.play(discard(5)).state.turn == 1


def test_a_fifth_pile_that_stands_is_built_on_until_it_is_complete(table):
    table.let_stand(build(1, 5)).play(*(build(card, 5) for card in range(2, 12)))
    assert (len(table.state.builds), len(table.play(build(12, 5)).state.builds)) == (5, 4)


def test_a_forgotten_discard_earns_its_owner_a_reminder_not_the_next_player_a_foul(table):
    def excuse(move):
        return skipbo.excuse(table.state, skipbo.read_move(move, table.state))

    assert excuse(build(2, seat=1)) is None  # seat 0 has not started, so it is being skipped
    table.play(build(2))
    assert excuse(build(3, seat=2)) is None
    reminded = excuse(build(3, seat=1))
    assert (reminded.seat, table.adjust(**reminded.patch).foul(build(3, seat=1))) == (0, None)
