"""How soon a foul in Breakers is called."""

import pytest

from tests.referee.breakers_table import Table


def test_a_lead_out_of_turn_is_called_without_waiting_for_more_tiles():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 9)
    table.sweep(1)
    table.lay(2, 10)
    table.watch(0)
    assert table.fouls == [(2, "out_of_turn", "open")]


def seconds_to_the_call(table, seat, *tiles):
    table.lay(seat, *tiles)
    landed = table.stage.script.changes[-1].t
    table.watch()
    return table.match.report()["fouls"][-1]["t"] - landed


def test_a_set_that_no_tile_could_mend_is_called_at_once_though_its_player_lays_others_in_parts():
    table = Table()
    table.lay(0, 1, 2, 3)
    table.lay(1, 4, 5, 6, one_by_one=True)
    table.lay(2, 7, 8, 9)
    assert seconds_to_the_call(table, 1, 2, 3, 4) < 1.5


@pytest.mark.parametrize(("one_by_one", "soon"), [(False, True), (True, False)])
def test_a_lone_tile_is_waited_for_longer_where_sets_are_laid_tile_by_tile(one_by_one, soon):
    table = Table()
    for n in range(5):
        table.lay(n % 3, n + 1, n + 1, one_by_one=one_by_one)
    assert (seconds_to_the_call(table, 2, 9) < 2.3) == soon
