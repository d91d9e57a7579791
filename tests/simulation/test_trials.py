"""The scoring of a report, and a quick sample of the referee's benchmark."""

import pytest

from companion.games.catalog import GAMES
from companion.simulation.scoring import figures, score
from companion.simulation.trials import trial

OUTCOME = {"winners": [0], "left": [0, 2], "points": [35, 0]}
MOVE = {"t": 5, "seat": 0, "from": "stock", "card": 1, "to": "build"}
FOUL = {"t": 20, "seat": 1, "code": "out_of_sequence", "plain": True, "status": "taken_back"}
TRUTH = OUTCOME | {"moves": [MOVE], "fouls": [FOUL], "packets": [{"t": 60, "seat": 0}]}


def scored(*alarms, **changes):
    return score(TRUTH, OUTCOME | {"moves": [MOVE | {"to": "build2"}], "fouls": alarms, "questions": []} | changes)


def test_a_true_report_meets_every_mark():
    one = scored(FOUL | {"t": 21})
    assert (one.exact, one.delays, one.wrong_moves) == (True, [1], 0)
    assert all(figure.met for figure in figures([one]))


@pytest.mark.parametrize(("change", "false_alarms"), [({"seat": 0}, 1), ({"t": 40}, 1), ({"code": "out_of_turn"}, 0)])
def test_a_call_needs_the_seat_the_code_and_the_time(change, false_alarms):
    one = scored(FOUL | change)
    assert (one.missed, len(one.false_alarms)) == ([FOUL], false_alarms)


@pytest.mark.parametrize(("status", "false_alarms"), [("withdrawn", 0), ("stood", 1), ("open", 1)])
def test_a_call_on_a_packet_is_excused_only_if_it_cleared_itself(status, false_alarms):
    alarm = {"t": 61, "seat": 0, "code": "out_of_sequence", "status": status}
    assert len(scored(alarm, moves=[MOVE, MOVE | {"t": 90}]).false_alarms) == false_alarms


def test_a_wrong_score_is_sound_only_if_it_is_marked():
    sound = [figures([scored(left=[0, 3], unsure=unsure)])[0].met for unsure in (False, True)]
    assert sound == [False, True]


def test_a_round_without_a_winner_is_stuck():
    assert scored(winners=[]).stuck


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_sample_of_rounds_with_faulty_readings(game):
    scores = [score(*trial(game, seed, with_areas=seed % 2 == 0)) for seed in range(4)]
    assert all((one.exact or one.unsure) and not one.stuck for one in scores)
    assert sum(one.exact for one in scores) >= 3
    assert sum(len(one.false_alarms) + len(one.missed) for one in scores) <= 2
