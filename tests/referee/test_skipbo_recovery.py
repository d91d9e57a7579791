"""Getting back in step after a misreading, a blocked lens, a pause or the players' word."""

import pytest

from companion.referee.skipbo.unseen import Built, Run
from companion.tracking.looks import Sighting
from tests.referee.skipbo_table import Table, build, built_up_to, discard, stock


def test_one_wrong_reading_accuses_nobody():
    table = Table()
    table.lay(0, 1, build(), first=7)
    assert (table.moves, table.fouls) == (["0 hand 1 build"], [])


def blocked_while_bo_plays():
    table = Table(tops=(4, 1), stock=[1, 5], first=1)
    table.wait(15, blind=True)
    for at, value in ((stock(1), 8), (build(), 3), (discard(1), 6)):
        table.show(at, value)
    table.wait(8)
    return table


def test_after_a_blocked_lens_it_plays_on_asks_once_and_marks_the_tally_unsure():
    table = blocked_while_bo_plays()
    table.move(0, 4, stock(0), build(), leaving=None)
    report = table.match.report()
    assert (report["winners"], report["unsure"], len(report["questions"]), table.fouls) == ([0], True, 1, [])
    assert "Count before you gather" in str(table.match.snapshot())


def test_an_answer_settles_the_count():
    table = blocked_while_bo_plays()
    with table.match.reading() as ledger:
        ((question, call),) = ledger.rounds[-1].questions.items()
    table.match.answer(question, [option["label"] for option in call.event.data["options"]].index("2"))
    table.move(0, 4, stock(0), build(), leaving=None)
    assert (table.match.report()["points"], table.match.report()["unsure"]) == ([35, 0], False)


def test_it_goes_on_from_a_dismissed_foul():
    table = Table()
    table.lay(0, 9, build())
    with table.match.reading() as ledger:
        (foul,) = ledger.rounds[-1].fouls
    table.match.rule_on(foul, "dismissed")
    table.lay(0, 10, build())
    assert (table.fouls, table.heights) == ([(0, "out_of_sequence", "dismissed")], [10])


def test_what_is_moved_in_a_pause_is_no_foul():
    table = Table()
    table.match.pause()
    table.lay(1, 9, build())
    table.match.pause(False)
    table.wait(4)
    table.lay(0, 10, build())
    assert (table.fouls, table.heights, table.left) == ([], [10], [5, 5])


def test_an_unmoved_discard_that_reads_differently_is_no_play():
    table = Table()
    table.lay(0, 6, discard(0))
    table.show(discard(0), 9, moved=False)
    table.wait(5)
    assert (len(table.moves), table.fouls, table.match.state.turn) == (1, [], 1)


def test_a_blocked_lens_brings_no_question_if_only_the_stocks_top_card_can_have_gone():
    table = Table(tops=(1, 9))
    table.wait(4, blind=True)
    table.look(Sighting(stock(0), 8), Sighting(build(), 1))  # when the lens clears, all is read at once
    table.look(Sighting(stock(0), 8, moved=False, again=True), Sighting(build(), 1, moved=False, again=True))
    table.wait(8)
    assert (table.left, table.fouls, table.match.report()["questions"]) == ([4, 5], [], [])


def test_of_two_readings_that_differ_the_rules_choose():
    table = Table()
    built_up_to(table, 3)
    table.look(Sighting(build(), 11, confidence=0.9, touch=0.4, touched_at=table.t, arm=(7.6, 11)))
    table.look(Sighting(build(), 4, confidence=0.8, moved=False, again=True))
    table.wait(2)
    assert (table.moves[-1], table.fouls) == ("0 hand 4 build", [])


def test_one_faint_reading_of_a_discard_does_not_make_tidying_it_a_foul():
    table = Table()
    table.lay(0, 10, discard(0))
    table.look(Sighting(discard(0), 1, confidence=0.45, moved=False))
    table.wait(2)
    table.lay(0, 10, discard(0), touch=1.2)
    assert (table.moves, table.fouls) == (["0 hand 10 discard"], [])


def test_a_blocked_lens_brings_no_question_if_nothing_was_built_behind_it():
    table = Table(tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving="back")
    table.wait(4, blind=True)
    table.look(Sighting(stock(0), 8), covered=(build(),))  # the centre shows only later
    table.look(Sighting(stock(0), 8, moved=False, again=True), covered=(build(),))
    table.wait(10)
    assert (table.left, table.match.report()["questions"]) == ([4, 5], [])


def test_a_card_built_behind_a_blocked_lens_is_no_stock_card_if_a_discard_pile_lost_it():
    table = Table(tops=(1, 9))
    table.lay(0, 2, discard(0))
    table.lay(1, 12, discard(1))
    table.move(0, 1, stock(0), build(), leaving="back")
    table.wait(4, blind=True)
    for at, value in ((stock(0), 8), (build(), 2), (discard(0), None)):
        table.show(at, value)
    table.wait(10)
    assert (table.left, table.heights, table.match.report()["questions"]) == ([4, 5], [2], [])


@pytest.mark.parametrize("sighted", [True, False])
@pytest.mark.parametrize(("built", "questions"), [(3, 1), (None, 0)])
def test_a_face_down_stock_is_in_doubt_if_cards_were_built_behind_a_blocked_lens(sighted, built, questions):
    table = Table(tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving="back")
    table.wait(4, blind=True)
    if sighted:
        table.show(stock(0), "back", moved=False)
    if built:
        table.show(build(), built)
    table.wait(10)
    assert (len(table.match.report()["questions"]), table.fouls) == (questions, [])


def test_a_stock_that_was_overlooked_and_mistaken_for_a_discard_pile_is_found_again():
    table = Table(tops=(1, 9), stock=3)
    table.move(0, 1, stock(0), build(), leaving="back")
    table.lay(0, None, stock(0))  # it is only turned over, but read as bare table
    table.lay(0, 7, discard(0))
    table.wait(40)
    table.lay(1, 12, discard(1))
    for card, leaving in ((2, "back"), (3, None)):
        table.show(stock(0), leaving, by=0, touch=1.3)
        table.wait(0.4)
        table.lay(0, card, build())
    table.wait(3)
    assert table.match.report()["winners"] == [0]


def test_a_stock_card_that_is_played_as_the_lens_clears_is_counted_once():
    table = Table(tops=(2, 9))
    table.wait(4, blind=True)
    table.show(build(), 1)
    table.reach(0, (stock(0), "back"), (build(), 2))
    table.wait(10)
    assert (table.left, table.moves[-1], table.match.report()["questions"]) == ([4, 5], "0 stock 2 build", [])


@pytest.mark.parametrize(
    ("runs", "given", "top", "after"),
    [
        ([(3, 6)], (), 6, 0),
        ([(3, 6)], (), 4, 2),
        ([(3, 6)], (5,), 4, 1),
        ([(3, 6)], (), 9, 0),
        ([(3, 6), (None, 2)], (), 6, 2),
        ([(10, None)], (), 11, 1),
        ([(3, 6)], (), "back", 3),
        ([(3, "W")], (), "W", 0),
    ],
)
def test_only_cards_built_after_a_stocks_top_card_can_have_lain_under_it(runs, given, top, after):
    assert Built(tuple(Run(*run) for run in runs), given).after(top, 12) == after
