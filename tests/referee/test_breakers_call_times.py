"""How soon a foul in Breakers is called."""

import pytest

from companion.games.core import Foul
from companion.referee.breakers.calls import _is_likely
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


@pytest.mark.parametrize(("one_by_one", "lone", "soon"), [(False, 4, True), (True, 4, False), (False, 9, False)])
def test_a_lone_tile_is_waited_for_if_it_may_grow_or_sets_are_laid_tile_by_tile(one_by_one, lone, soon):
    table = Table()
    for n in range(5):
        table.lay(n % 3, n + 1, n + 1, one_by_one=one_by_one)
    assert (seconds_to_the_call(table, 2, lone) < 2.3) == soon


def test_a_lead_that_may_be_in_turn_is_not_called_for_being_half_laid():
    table = Table()
    table.lay(0, 4, 4)
    table.watch()
    (verdict,) = (best := table.referee.findings.hypotheses[0]).verdicts
    half = verdict._replace(clue=verdict.clue._replace(finished=False, in_pieces=True))
    out_of_turn, no_set = (half._replace(foul=Foul(code, "")) for code in ("out_of_turn", "not_a_set"))
    rivals = [best._replace(verdicts=(one,)) for one in (out_of_turn, no_set)]
    assert [_is_likely(some, out_of_turn) for some in (rivals[:1], rivals)] == [True, False]
