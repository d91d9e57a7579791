"""After Ann's win, Bo and Cy lay things out. Lengths are in piece widths, from the middle of the table."""

import pytest

from companion.counting.counts import Counting, Places
from companion.games.breakers import Move
from companion.history import Step, Store
from companion.tracking.looks import Look, Row, Sighting, point_of

ANN, BO, CY = 6j, -8 + 0j, -6j
STOCKS = {1: BO + 3j, 2: CY + 3}
DISCARDS = [BO - 1.4j, BO - 2.8j]
CENTRE = [-1.4 + 0j, 0j, 1.4 + 0j]


class Table:
    def __init__(self, left=(0, 12, 5), game="skipbo", piles=None, unsure=False):
        self.match, self.t, self.tape, self.shown = Store().new_match(game, ["Ann", "Bo", "Cy"]), 0.0, [], []
        seats, cards = [(at, at / abs(at)) for at in (ANN, BO, CY)], game == "skipbo"
        self.counting = Counting(self.match, lambda: Places(0j, seats, STOCKS if cards else {}, piles or {}))
        for at in (*STOCKS.values(), *DISCARDS, *CENTRE) if cards else CENTRE[:1]:
            self.see(at, 7)
        self.match.refereeing.revise(add=[Step(patch={"left": list(left)}, t=self.t)], unsure=unsure)
        self.wait(3)

    def look(self, **news):
        self.t = round(self.t + 0.1, 1)
        self.tape.append(Look(self.t, **news))
        self.counting.follow(self.tape[-1], self.tape)
        self.shown.append(self.match.refereeing.so_far[1])

    def wait(self, seconds, **news):
        for _ in range(round(seconds * 10)):
            self.look(**news)

    def see(self, at, value, **more):
        seen = Sighting(point_of(at), value, **more)
        self.look(sightings=(seen, Sighting(seen.at, value, angle=seen.angle, again=True)))

    def lay(self, at, value, touch=0.3, seen=True, earlier=0.0):
        """None takes the pile away."""
        self.wait(touch, hands=(point_of(at),))
        self.see(at, value, touch=touch + earlier, touched_at=self.t) if seen else self.look()
        self.wait(0.6)

    def deal(self, seat, at, values, unseen=()):
        self.lay(STOCKS[seat], None)
        for n, value in enumerate(values):
            self.lay(at, value, seen=n not in unseen, earlier=0.3 * (n - 1 in unseen))

    def measure(self, at, length, odds, muddled=0.0):
        way = 1j * at / abs(at)
        path = tuple(point_of(at + way * (length * step / 20 - 0.5)) for step in range(21))
        for _ in range(4):
            self.look(rows=(Row(path, tuple(odds.items()), muddled),))
            self.wait(0.3)

    def spread(self, seat, at, odds, muddled=0.0):
        for pile in (*DISCARDS, STOCKS[1]) if seat == 1 else (STOCKS[2],):
            self.lay(pile, None)
        self.lay(at, "back")
        self.measure(at, 1 + 0.25 * (next(iter(odds)) - 1), odds, muddled)

    def result(self):
        """What each has left, who is not counted, and the answers to each open question."""
        self.wait(6)
        snapshot = self.match.snapshot()
        asked = {question["seat"]: question["options"] for question in snapshot["questions"]}
        return snapshot["tally"]["left"], snapshot["tally"]["to_count"], asked


def test_a_row_and_a_heap_that_agree_with_the_reckoning_check_the_tally():
    table = Table()
    table.spread(1, BO, {12: 0.9, 11: 0.1})
    table.deal(2, CY, [3, 9, 9, "W", 1])
    assert table.result() == ([0, 12, 5], [], {})
    assert table.match.report()["checked"]


@pytest.mark.parametrize("cards", [11, 13])
def test_a_clear_count_outranks_the_reckoning(cards):
    table = Table()
    table.spread(1, BO, {cards: 1.0})
    table.deal(2, CY, ["back"] * (cards - 7))
    assert table.result() == ([0, cards, cards - 7], [], {})


def test_a_heap_is_shown_as_it_grows():
    table = Table((0, 4, 5))
    table.deal(1, BO, [3, 9, 2, 5])
    assert table.counting.is_busy
    table.result()
    assert [*dict.fromkeys(table.shown)] == [None, 2, 3, 4]
    assert table.shown[-1] is None
    table.lay(BO, None)
    assert not table.counting.is_busy


@pytest.mark.parametrize(("odds", "muddled"), [({13: 0.8, 12: 0.2}, 0.0), ({11: 1.0}, 0.9)], ids=["faint", "hidden"])
def test_an_unclear_count_asks_that_player_alone(odds, muddled):
    table = Table()
    table.spread(1, BO, odds, muddled)
    left, to_count, asked = table.result()
    assert (left, to_count, list(asked), table.match.report()["unsure"]) == ([0, 12, 5], [1, 2], [1], True)
    assert {"12", str(next(iter(odds)))} <= set(asked[1])


def test_the_likeliest_number_stands_unchecked_until_the_question_is_answered():
    table = Table()
    table.spread(1, BO, {13: 0.97, 12: 0.03})
    left, to_count, asked = table.result()
    assert (left, to_count, list(asked)) == ([0, 13, 5], [1, 2], [1])


@pytest.mark.parametrize(("cy", "to_count"), [(4, []), (5, [1]), (6, [1])])
def test_a_count_is_sooner_believed_if_another_is_off_in_the_same_way(cy, to_count):
    table = Table()
    table.spread(2, CY, {cy: 1.0})
    table.spread(1, BO, {11: 0.99, 12: 0.01})
    assert table.result()[:2] == ([0, 11, cy], to_count)


def test_a_landing_that_was_not_sighted_is_counted_by_the_hand_and_the_beat():
    table = Table()
    table.deal(1, BO, ["back"] * 12, unseen={5})
    assert table.result() == ([0, 12, 5], [2], {})


def test_squaring_up_the_heap_is_no_further_card():
    table = Table()
    table.deal(1, BO, ["back"] * 12)
    table.lay(BO, "back", touch=1.2)
    assert table.result()[0] == [0, 12, 5]


def test_two_rows_are_added_up():
    table = Table((0, 20, 5))
    table.spread(1, BO + 1, {10: 1.0})
    table.lay(BO - 1, "back")
    table.measure(BO - 1, 3, {11: 1.0})
    assert table.result()[:2] == ([0, 21, 5], [2])


def test_a_row_that_is_pushed_together_and_taken_away_keeps_its_count():
    table = Table()
    table.spread(1, BO, {13: 1.0})
    table.measure(BO, 1, {1: 1.0})
    table.lay(BO, None)
    assert table.result()[:2] == ([0, 13, 5], [2])


@pytest.mark.parametrize("company", [True, False])
def test_one_card_may_be_a_stock_that_was_only_moved_unless_others_are_counting(company):
    table = Table((0, 2, 5))
    table.spread(1, BO, {1: 1.0})
    if company:
        table.spread(2, CY, {5: 1.0})
    assert table.result()[:2] == ([0, 1, 5], [] if company else [1, 2])


def test_a_hand_that_is_shown_while_the_stock_still_lies_is_no_count():
    table = Table((0, 5, 5))
    table.lay(BO + 1, 3)
    table.measure(BO + 1, 2, {5: 1.0})
    assert table.result() == ([0, 5, 5], [1, 2], {})


def test_piles_that_are_gathered_onto_the_stock_are_no_count():
    table = Table((0, 3, 5))
    table.deal(1, BO + 1, [7])
    for at in DISCARDS:
        table.lay(at, None)
        table.lay(BO + 1, "back")
    assert table.result() == ([0, 3, 5], [1, 2], {})


def test_the_next_deal_is_no_count():
    table = Table((0, 4, 5))
    for at in (*STOCKS.values(), *DISCARDS, *CENTRE):
        table.lay(at, None)
    table.wait(5)
    for _ in range(5):
        table.lay(BO, "back")
        table.lay(CY, "back")
    assert table.result() == ([0, 4, 5], [1, 2], {})
    assert not table.counting.to_measure()


def test_discards_that_all_losers_heap_up_in_the_middle_are_no_deal():
    table = Table()
    table.lay(2 + 2j, "back")
    for pile in (*DISCARDS, STOCKS[2]):
        table.lay(pile, None)
        table.lay(2 + 2j, "back")
        table.lay(2 + 2j, 9 if pile == STOCKS[2] else "back")
    table.lay(STOCKS[1], None)
    table.lay(BO, "back")
    table.measure(BO, 4, {12: 1.0})
    assert table.result() == ([0, 12, 5], [2], {})


def test_a_deal_is_no_count_though_the_gathering_was_missed():
    table = Table((0, 7, 5))
    table.lay(STOCKS[1], None)
    for _ in range(8):
        table.lay(ANN, "back")
        table.lay(BO, "back")
    assert table.result() == ([0, 7, 5], [1, 2], {})
    assert not table.counting.is_busy


@pytest.mark.parametrize(("top", "swept", "counted"), [(4, True, True), ("back", False, True), ("back", True, False)])
def test_tiles_are_counted_in_their_row_unless_all_may_be_a_swept_trick(top, swept, counted):
    table = Table((0, 6, 5), "breakers")
    if swept:
        table.lay(CENTRE[0], None)
    table.lay(BO, top)
    assert point_of(BO) in [piece.at for piece in table.counting.to_measure()]
    table.measure(BO, 6.3, {6: 1.0})
    assert table.result()[:2] == ([0, 6, 5], [2] if counted else [1, 2])


def test_cards_that_are_laid_one_beside_another_are_added_up():
    table = Table((0, 4, 5))
    for pile in (*DISCARDS, STOCKS[1]):
        table.lay(pile, None)
    for n in range(4):
        table.lay(BO + (1.3 * n - 2) * 1j, n + 1)
        table.measure(BO + (1.3 * n - 2) * 1j, 1, {1: 1.0})
    assert table.result() == ([0, 4, 5], [2], {})


def test_discards_that_were_pushed_aside_are_no_part_of_the_count():
    table = Table()
    for pile in DISCARDS:
        table.lay(pile, None)
    table.lay(BO + 2, "back")
    table.measure(BO + 2, 1, {1: 1.0})
    table.lay(STOCKS[1], None)
    table.lay(BO, "back")
    table.measure(BO, 3.5, {11: 1.0})
    assert table.result() == ([0, 11, 5], [2], {})


@pytest.mark.parametrize(("reckoned", "left"), [(7, 7), (6, 6), (5, 6)])
def test_a_card_that_is_added_to_a_finished_count_counts_only_if_it_makes_up_the_reckoning(reckoned, left):
    table = Table((0, reckoned, 5))
    table.deal(1, BO, [1, 2, 3, 4, 5, 6])
    assert table.result()[0][1] == 6
    table.lay(BO, 7)
    assert table.result() == ([0, left, 5], [2], {})


def test_a_count_is_still_made_if_the_win_is_noticed_only_afterwards():
    table = Table((1, 4, 5))
    table.deal(1, BO, [3, 9, 2, 5, 7])
    assert not table.counting.is_busy
    table.match.refereeing.revise(add=[Step(patch={"winner": 0}, t=1)])
    assert table.result() == ([0, 5, 5], [2], {})


@pytest.mark.parametrize(("left", "measured"), [((2, 4, 5), False), ((1, 4, 5), True), ((0, 4, 5), True)])
def test_rows_are_measured_only_from_when_somebody_may_be_out(left, measured):
    table = Table(left)
    table.lay(BO, 3)
    assert (point_of(BO) in [piece.at for piece in table.counting.to_measure()]) == measured


def test_a_tile_beside_the_row_stays_counted_when_it_is_gathered():
    table = Table((0, 5, 5), "breakers")
    for at in (*(BO - 1.05j * n for n in range(4)), BO + 2):
        table.see(at, 4)
    table.measure(BO, 4.2, {4: 1.0})
    assert table.result() == ([0, 5, 5], [2], {})
    table.lay(BO + 2, None)
    assert table.result() == ([0, 5, 5], [2], {})


def test_a_row_that_has_fewer_tiles_than_were_sighted_in_it_outranks_nothing():
    table = Table((0, 5, 5), "breakers")
    for n in range(5):
        table.see(BO - 1.05j * n, 4)
    table.measure(BO, 5.2, {4: 1.0})
    left, to_count, asked = table.result()
    assert (left, to_count, list(asked)) == ([0, 5, 5], [1, 2], [1])


def test_a_set_that_comes_into_view_only_after_the_win_is_no_count():
    table = Table((0, 2, 5), "breakers")
    table.see(BO, 4, touch=0.5, touched_at=0.05)
    table.measure(BO, 1, {1: 1.0})
    assert table.result() == ([0, 2, 5], [1, 2], {})


def test_people_outrank_the_camera():
    table = Table()
    table.match.end_round(0, [0, 9, 5])
    table.spread(1, BO, {13: 1.0})
    assert table.result() == ([0, 9, 5], [], {})


def test_the_building_piles_are_not_measured():
    table = Table()
    table.lay(CENTRE[1], 8)
    assert point_of(CENTRE[1]) not in [piece.at for piece in table.counting.to_measure()]


@pytest.mark.parametrize(("card", "left"), [(7, 1), (3, 2)])
def test_a_last_card_is_counted_where_the_discards_lay_if_it_is_the_stocks(card, left):
    table = Table((0, 2, 5))
    table.lay(STOCKS[1], None)
    table.lay(DISCARDS[0] + 0.6, card)
    table.measure(DISCARDS[0] + 0.6, 1, {1: 1.0})
    table.spread(2, CY, {5: 1.0})
    assert table.result()[0] == [0, left, 5]


def test_first_cards_that_went_unsighted_keep_a_short_heap_from_outranking_the_reckoning():
    table = Table((0, 7, 5))
    table.deal(1, BO, ["back"] * 7, unseen=(0, 1))
    assert table.result()[0] == [0, 7, 5]


def test_a_loose_heap_is_counted_by_its_landings_though_it_is_as_long_as_a_row():
    table = Table((0, 8, 5))
    table.deal(1, BO, ["back"] * 8)
    table.measure(BO, 2.1, {4: 0.6, 5: 0.4})
    assert table.result()[:2] == ([0, 8, 5], [2])


@pytest.mark.parametrize(("piles", "to_count"), [({1: [BO - 3j]}, [2]), ({}, [1, 2])])
def test_a_count_may_lie_beside_any_pile_of_its_seat(piles, to_count):
    table = Table(piles=piles)
    table.spread(1, BO - 5.5j - 1, {12: 1.0})
    assert table.result()[1] == to_count


@pytest.mark.parametrize(("reckoned", "odds", "to_count"), [(8, {7: 0.7, 8: 0.3}, [2]), (11, {8: 1.0}, [1, 2])])
def test_blank_tiles_are_counted_by_the_room_they_take_and_may_have_been_missed(reckoned, odds, to_count):
    table = Table((0, reckoned, 5), "breakers")
    for n in range(5):
        table.see(BO - n * 1j, n + 1, touch=0.3, touched_at=table.t)
    table.measure(BO, 8, odds)
    assert table.result()[1] == to_count


@pytest.mark.parametrize(("unsure", "to_count"), [(False, [2]), (True, [1, 2])])
def test_a_count_that_leans_to_the_reckoning_bears_out_only_a_sure_one(unsure, to_count):
    table = Table(unsure=unsure)
    table.spread(1, BO, {12: 0.8, 11: 0.2})
    assert table.result()[1] == to_count


def test_one_tile_by_itself_checks_nothing_since_it_may_be_the_winning_one():
    table = Table((0, 1, 5), "breakers")
    table.see(BO, 4, touch=0.3, touched_at=table.t)
    table.measure(BO, 1, {1: 1.0})
    left, to_count, asked = table.result()
    assert (left, to_count, list(asked)) == ([0, 1, 5], [1, 2], [1])


def test_one_tile_stands_unchecked_far_from_the_reckoning_if_the_others_show_theirs_too():
    table = Table((0, 5, 3), "breakers")
    table.see(BO, 4, touch=0.3, touched_at=table.t)
    for n in range(3):
        table.see(CY + n, 7 + n, touch=0.3, touched_at=table.t)
    assert table.result()[0] == [0, 1, 3]
    assert table.match.report()["unsure"]


def test_the_pool_that_is_shuffled_where_the_tiles_lay_is_no_part_of_their_count():
    table = Table((0, 5, 3), "breakers")
    for n in range(4):
        table.see(BO + n * 1j, 7 + n, touch=0.3, touched_at=table.t)
    table.wait(1.5)
    table.see(BO, None, touch=0.3, touched_at=table.t)
    for n in range(12):
        table.see(BO + 2 + 1.5 * (n // 4) + n % 4 * 1j, "back", touch=0.3, touched_at=table.t)
    assert table.result()[0][1] in (4, 5)


@pytest.mark.parametrize("gathered", [False, True])
def test_a_question_about_a_count_goes_when_play_has_gone_on_after_all(gathered):
    table = Table((0, 2, 5), "breakers")
    table.see(BO, 4, touch=0.3, touched_at=table.t)
    assert list(table.result()[2]) == [1]
    if gathered:
        table.counting.finish()
    (win,) = table.match.steps
    played_on = [Step(patch={"left": [1, 4, 5], "turn": 0}, t=0.0), Step(Move(0, (9,)), t=table.t)]
    table.match.refereeing.revise([win.id], played_on)
    assert table.result() == ([0, 4, 5], [1, 2], {})


@pytest.mark.parametrize(("angle", "counted"), [(0, 1), (90, 2)])
def test_tiles_between_two_losers_are_those_of_the_one_whom_they_face(angle, counted):
    table = Table((0, 3, 3), "breakers")
    for n in range(3):
        table.see(-5 - 5j + (n - 1) * (1 if angle else 1j), 7 + n, angle=angle, touch=0.3, touched_at=table.t)
    left, to_count, asked = table.result()
    assert (left, {1, 2} - set(to_count) | set(asked)) == ([0, 3, 3], {counted})


def test_a_discard_that_was_handled_before_the_stock_is_no_part_of_the_heap_on_its_place():
    table = Table((0, 4, 5))
    table.lay(BO, 5)
    table.wait(4)
    table.deal(1, BO, ["back"] * 4)
    assert table.result()[:2] == ([0, 4, 5], [2])


@pytest.mark.parametrize(("by_hand", "left", "asked"), [(True, 1, [1]), (False, 2, [])])
def test_a_last_tile_that_stays_face_down_is_asked_about_if_a_hand_put_it_there(by_hand, left, asked):
    table = Table((0, 2, 5), "breakers")
    table.see(BO, "back", **({"touch": 0.3, "touched_at": table.t} if by_hand else {}))
    table.measure(BO, 1, {1: 1.0})
    tally, _, questions = table.result()
    assert (tally[1], list(questions)) == (left, asked)
