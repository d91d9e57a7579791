import pytest

from companion.sightings import Sighting
from tests.referee.skipbo_table import AREAS, ASIDE, Table, build, discard, stock


def built_up_to(table, height, seat=0, pile=0):
    for number in range(1, height + 1):
        table.lay(seat, number, build(pile))


@pytest.mark.parametrize("areas", [AREAS, None])
def test_cards_are_followed_from_hand_stock_and_discards(areas):
    table = Table(tops=(2, 9), areas=areas)
    table.lay(0, 1, build())
    table.move(0, 2, stock(0), build(), leaving="back")
    table.lay(0, 8, stock(0))
    table.lay(0, 3, discard(0))
    table.lay(1, 12, discard(1))
    table.move(0, 3, discard(0), build(), leaving=None)
    assert table.moves == [
        "0 hand 1 build",
        "0 stock 2 build",
        "0 hand 3 discard",
        "1 hand 12 discard",
        "0 discard 3 build",
    ]
    assert (table.left, table.match.state.stocks[0].top, table.fouls) == ([4, 5], 8, [])


def test_a_stock_that_shows_late_revises_a_play_from_the_hand():
    table = Table(tops=(1, 9))
    table.look(Sighting(build(), 1, touch=0.4, touched_at=table.t), covered=(stock(0),))
    table.look(Sighting(build(), 1, moved=False, again=True), covered=(stock(0),))
    table.wait(1, covered=(stock(0),))
    assert table.moves == ["0 hand 1 build"]
    table.lay(0, 6, stock(0))
    assert table.moves == ["0 stock 1 build"]


def test_a_stock_that_reveals_the_same_number_is_counted_down():
    table = Table(tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving=1)
    table.wait(4)
    assert table.left == [4, 5]


def test_a_wild_lands_on_a_wild():
    table = Table()
    for card in ("W", "W", 3):
        table.lay(0, card, build())
    assert (table.moves, table.fouls) == (["0 hand W build", "0 hand W build", "0 hand 3 build"], [])


def test_a_discard_on_its_twin_ends_the_turn():
    table = Table()
    for seat in (0, 1, 0):
        table.lay(seat, 9, discard(seat))
    assert (table.match.state.turn, len(table.moves)) == (1, 3)


def test_a_third_twin_that_fits_nowhere_is_shown_as_a_discard_at_once():
    table = Table()
    for seat in (0, 1, 0, 1):
        table.lay(seat, 9, discard(seat))
    table.show(discard(0), 9, by=0)
    assert (table.match.state.turn, len(table.moves)) == (1, 5)


def test_tidying_a_pile_is_no_play():
    table = Table()
    built_up_to(table, 2)
    table.lay(0, 2, build())
    table.lay(0, 7, stock(0))
    table.wait(5)
    assert (len(table.moves), table.fouls, table.left) == (2, [], [5, 5])


def test_a_run_under_one_hand_is_no_foul():
    table = Table()
    table.lay(0, 3, build(), touch=1.6)
    assert (table.moves, table.fouls) == (["0 hand None build", "0 hand None build", "0 hand 3 build"], [])


def test_a_call_on_a_packet_clears_itself_when_the_pile_is_built_upon():
    table = Table()
    table.lay(0, 3, build())
    assert table.fouls == [(0, "out_of_sequence", "open")]
    table.lay(0, 4, build())
    assert (table.fouls, len(table.moves)) == ([(0, "out_of_sequence", "withdrawn")], 4)


def test_a_foul_that_is_taken_back_changes_nothing():
    table = Table()
    built_up_to(table, 1)
    table.lay(0, 9, build())
    assert table.match.report()["fouls"][0]["reason"] == "That pile needs a 2, not a 9."
    table.lay(0, 1, build())
    assert (table.fouls, table.moves) == ([(0, "out_of_sequence", "taken_back")], ["0 hand 1 build"])


def test_a_foul_stands_when_the_table_plays_on():
    table = Table()
    table.lay(0, 9, build())
    table.lay(0, 10, build())
    assert (table.fouls, table.heights) == ([(0, "out_of_sequence", "stood")], [10])


def test_a_stock_card_discarded_and_put_back():
    table = Table()
    table.move(0, 7, stock(0), discard(0), leaving="back")
    assert table.fouls == [(0, "stock_to_discard", "open")]
    table.move(0, 7, discard(0), stock(0), leaving=None)
    table.wait(4)
    assert (table.fouls, table.moves, table.left) == ([(0, "stock_to_discard", "taken_back")], [], [5, 5])


def test_the_arm_parts_playing_out_of_turn_from_discarding_on_anothers_pile():
    for seat, code in ((1, "out_of_turn"), (0, "not_your_pile")):
        table = Table()
        table.lay(seat, 4, discard(1))
        assert table.fouls == [(seat, code, "open")]


def test_a_discard_kept_in_the_hand_and_a_fifth_pile_are_called():
    table = Table()
    for pile in range(4):
        table.lay(0, 1, build(pile))
    table.lay(0, 1, build(4))
    table.lay(0, None, build(4))
    table.lay(0, 8, discard(0))
    table.lay(1, 8, discard(1))
    table.lay(0, None, discard(0))
    table.wait(3)
    assert [code for _, code, _ in table.fouls] == ["too_many_piles", "taken_into_hand"]


def test_taking_back_a_legal_play_or_a_discard_is_no_foul():
    table = Table()
    built_up_to(table, 2)
    table.lay(0, 1, build())
    table.lay(0, 5, discard(0))
    table.lay(0, None, discard(0))
    table.wait(5)
    assert (table.moves, table.fouls, table.match.state.turn) == (["0 hand 1 build"], [], 0)


def test_a_forgotten_discard_is_no_foul():
    table = Table()
    table.lay(0, 1, build())
    table.lay(1, 2, build())
    assert (table.moves, table.fouls) == (["0 hand 1 build", "1 hand 2 build"], [])
    assert "A turn ends with a discard." in str(table.match.snapshot())


def test_one_wrong_reading_accuses_nobody():
    table = Table()
    table.lay(0, 1, build(), first=7)
    assert (table.moves, table.fouls) == (["0 hand 1 build"], [])


def test_a_completed_pile_is_set_aside_and_its_place_used_again():
    table = Table()
    built_up_to(table, 12)
    table.move(0, 12, build(), ASIDE, leaving=None)
    table.lay(0, 1, build())
    assert (table.heights, table.match.state.completed, table.fouls) == ([1], 1, [])


def test_a_card_shown_outside_the_piles_is_neither_a_play_nor_a_pile():
    table = Table()
    table.lay(0, 5, (2.0, 10.0))
    assert (table.moves, len(table.referee.interpreter.piles())) == ([], 2)


def test_an_empty_stock_outranks_our_count():
    table = Table(tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving=None)
    assert table.match.report()["points"] == [50, 0]


def test_gathering_is_no_play_and_the_next_deal_starts_the_next_round():
    table = Table(tops=(1, 9), stock=1)
    table.move(0, 1, stock(0), build(), leaving=None)
    for at in (build(), stock(1)):
        table.lay(1, None, at)
    table.wait(6)
    assert (table.match.report()["points"], table.fouls) == ([30, 0], [])
    table.deal((4, 5))
    assert (table.match.round_number, table.match.state.turn) == (2, 1)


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


@pytest.mark.parametrize("areas", [AREAS, None])
def test_it_starts_in_mid_round_from_the_counts(areas):
    lying = [(build(), 6), (discard(0), 3), (discard(1), 11), (discard(1, 1), 2)]
    table = Table(areas=areas, lying=lying, left=[1, 4])
    table.move(0, 7, stock(0), build(), leaving=None)
    assert (table.match.report()["points"], table.fouls) == ([45, 0], [])


def test_joining_in_mid_round_without_the_counts_asks_for_each():
    table = Table(lying=[(build(), 6), (discard(0), 3), (discard(1), 11), (discard(1, 1), 2)])
    table.lay(0, 7, build())
    table.wait(5)
    asked = sorted(question["text"].split("'")[0] for question in table.match.report()["questions"])
    assert (asked, table.fouls) == (["How many cards are in Ann", "How many cards are in Bo"], [])


def test_a_held_card_behind_a_stock_does_not_spoil_the_deal():
    table = Table(lying=[((13.0, 9.6), 4)])
    table.show((13.0, 9.6), None, by=0)
    table.lay(0, 1, build())
    table.wait(8)
    assert (table.moves, table.fouls, table.match.report()["questions"]) == (["0 hand 1 build"], [], [])


def test_a_faintly_read_stock_completes_the_deal():
    table = Table(tops=(7,))
    table.look(Sighting(stock(1), 9, confidence=0.5))
    table.look(Sighting(stock(1), 9, confidence=0.5, moved=False, again=True))
    table.wait(4)
    table.lay(0, 1, build())
    assert (table.moves, table.match.state.stocks[1].top) == (["0 hand 1 build"], 9)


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


def test_cards_gathered_with_no_winner_seen_bring_a_question_and_no_foul():
    table = Table()
    places = [build(0), build(1), discard(0), discard(1)]
    for seat, value, at in zip((0, 0, 0, 1), (1, 1, 5, 6), places, strict=True):
        table.lay(seat, value, at)
    for at in (*places, stock(0), stock(1)):
        table.show(at, None, by=0)
    table.wait(5)
    report = table.match.report()
    assert (report["fouls"], report["winners"], len(report["moves"])) == ([], [], 4)
    assert "Who won" in report["questions"][0]["text"]


def test_the_last_stock_card_turned_and_played_in_one_motion_wins():
    table = Table(tops=(1, 9), stock=2)
    table.move(0, 1, stock(0), build(), leaving="back")
    table.move(0, 2, stock(0), build(), leaving=None)
    assert table.match.report()["points"] == [35, 0]


def test_a_full_stock_that_is_gone_for_a_moment_wins_nothing():
    table = Table(stock=30)
    table.lay(0, 1, build())
    table.lay(0, None, stock(0))
    table.wait(5)
    table.lay(0, 7, stock(0))
    table.wait(20)
    assert (table.match.report()["winners"], table.left) == ([], [30, 30])


def test_a_stock_may_be_slid_to_another_place():
    table = Table()
    table.lay(0, 1, build())
    table.move(0, 7, stock(0), discard(0), leaving=None)
    table.wait(5)
    assert (table.moves, table.fouls, table.left) == (["0 hand 1 build"], [], [5, 5])


def test_a_win_that_was_only_possible_does_not_overtake_the_play_that_follows():
    table = Table(tops=(10, 9), stock=1)
    table.lay(0, 10, discard(0))
    for turn in range(1, 25):
        table.lay(turn % 2, 10, discard(turn % 2))
    table.wait(3)  # until then, the last 10 may have been lifted and not laid
    assert (table.match.report()["winners"], len(table.moves)) == ([], 25)


@pytest.mark.parametrize("areas", [AREAS, None])
def test_a_stock_may_stay_face_down_until_its_owners_first_turn(areas):
    table = Table(tops=(7, "back"), areas=areas, lying=[((10.4, 5.0), "back")])
    table.lay(0, 1, build())
    table.lay(0, 5, discard(0))
    table.lay(1, 2, stock(1))
    table.move(1, 2, stock(1), build(), leaving="back")
    assert table.moves == ["0 hand 1 build", "0 hand 5 discard", "1 stock 2 build"]
    assert (table.left, table.fouls, table.match.report()["questions"]) == ([5, 4], [], [])


def test_a_wrong_card_swapped_for_the_right_one_in_one_reach_clears_the_foul():
    table = Table()
    built_up_to(table, 3)
    table.lay(0, 11, build())
    table.lay(0, 4, build(), touch=0.9)
    assert (table.fouls, table.heights) == ([(0, "out_of_sequence", "taken_back")], [4])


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


def last_card_with_its_place_misread(*readings):
    table = Table(tops=(1, 9), stock=1)
    table.look(Sighting(stock(0), 5, confidence=0.6, touch=0.4, touched_at=table.t, arm=(13.2, 11)))
    for value in readings:
        table.look(Sighting(stock(0), value, confidence=0.5, moved=False, again=True))
    table.wait(0.6)
    table.lay(0, 1, build())
    return table


def test_a_last_stock_card_wins_if_one_of_two_readings_saw_its_place_bare():
    assert last_card_with_its_place_misread(None).match.report()["winners"] == [0]


def test_a_table_that_falls_silent_settles_a_likely_win_as_unsure():
    table = last_card_with_its_place_misread()
    assert table.match.report()["winners"] == []
    table.wait(30)
    assert (table.match.report()["winners"], table.match.report()["unsure"]) == ([0], True)


def test_a_long_pause_in_mid_round_ends_nothing():
    table = Table(tops=(1, 9), stock=2)
    table.move(0, 1, stock(0), build(), leaving=5)
    table.wait(60)
    table.referee.finish()
    assert (table.match.report()["winners"], table.left) == ([], [1, 2])


@pytest.mark.parametrize(("seconds", "winners"), [(10, []), (30, [0])])
def test_one_card_more_than_counted_is_believed_until_the_table_falls_silent(seconds, winners):
    table = Table(tops=(1, 9), stock=1)
    table.move(0, 1, stock(0), build(), leaving="back")
    table.wait(seconds)
    report = table.match.report()
    assert (report["winners"], report["unsure"]) == (winners, bool(winners))
