"""The camera obeys the table's rules, and follows a round that somebody leaves or joins."""

from tests.referee.skipbo_table import Table, build, built_up_to, discard, stock


def test_discard_wilds_off_is_called():
    table = Table(rules={"discard_wilds": False})
    table.lay(0, "W", discard(0))
    table.wait(3)
    assert table.fouls == [(0, "house_rule", "open")]


def test_cover_wilds_is_called_only_if_the_wild_lies_open():
    table = Table(rules={"cover_wilds": True})
    for seat, card, pile in [(0, "W", build()), (0, 2, build()), (0, 9, discard(0)), (1, "W", build())]:
        table.lay(seat, card, pile)
    assert table.fouls == []
    table.lay(1, 8, discard(1))
    table.wait(3)
    assert table.fouls == [(1, "house_rule", "open")]


def test_piles_end_at_ten_lets_a_new_pile_start_there():
    table = Table(rules={"piles_end_at": 10})
    built_up_to(table, 10)
    table.lay(0, None, build())
    table.lay(0, 1, build())
    assert (table.fouls, table.heights) == ([], [1])


def test_big_stocks_are_counted_down():
    table = Table(tops=(1, 9), stock=40, rules={"big_stocks": True})
    table.move(0, 1, stock(0), build(), leaving=6)
    assert (table.fouls, table.left) == ([], [39, 40])
