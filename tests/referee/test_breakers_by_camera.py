"""Scenes acted out on the simulator's stage, seen without faults, and refereed."""

from dataclasses import replace

import pytest

from companion.history import Store
from companion.referee.referee import Referee
from companion.simulation.breakers import simulate
from companion.simulation.breakers.rows import free_row
from companion.simulation.eye import FLAWLESS, looks_of
from companion.simulation.script import CALM, Span
from companion.simulation.trials import NAMES, follow, match_for
from companion.tracking.looks import Look, Sighting
from tests.referee.breakers_table import Table


@pytest.mark.parametrize("with_areas", [True, False])
@pytest.mark.parametrize("in_the_middle", [True, False])
def test_the_arm_tells_whose_a_set_is_and_passes_are_inferred(with_areas, in_the_middle):
    table = Table(4, with_areas, in_the_middle)
    table.lay(0, 3, 3)
    table.lay(2, 5, "W")
    table.lay(1, 8, 8)
    state = table.watch()
    assert table.sets == [(0, [3, 3]), (2, [5, "W"]), (1, [8, 8])]
    assert [move["seat"] for move in table.match.report()["moves"] if not move["tiles"]] == [1, 3, 0]
    assert (state.turn, state.holder, state.left, table.fouls) == (2, 1, (14, 14, 14, 16), [])


def test_a_sweep_ends_the_trick_and_its_winner_leads():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 9)
    table.sweep(2)
    state = table.watch()
    assert (state.holder, state.turn, state.tricks, state.left) == (None, 1, 1, (19, 19, 20))


def test_a_new_lead_may_come_before_the_old_trick_is_swept():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 9)
    table.watch()
    table.lay(1, 2, 2)
    table.sweep(1, keep=1)
    table.lay(2, 4, 4)
    assert table.watch().left == (19, 17, 18)
    assert table.fouls == []


def test_a_set_laid_tile_by_tile_is_judged_once_it_is_finished():
    table = Table(in_the_middle=True)
    table.lay(0, 1, 2, 3, 4, 5, one_by_one=True)
    table.lay(1, 9, 6, "W", 8, 5, one_by_one=True)
    table.watch()
    assert table.sets == [(0, [1, 2, 3, 4, 5]), (1, [5, 6, 8, 9, "W"])]
    assert table.fouls == []


@pytest.mark.parametrize(("tiles", "code"), [((4, 4), "too_low"), ((9,), "wrong_set"), ((8, 12), "not_a_set")])
def test_a_foul_is_called_and_clears_itself_when_taken_back(tiles, code):
    table = Table()
    table.lay(0, 7, 7)
    table.lay(1, *tiles)
    table.watch(3)
    assert table.fouls == [(1, code, "open")]
    table.take_back(1)
    assert table.watch().left == (18, 20, 20)
    assert table.fouls == [(1, code, "taken_back")]


def test_a_foul_stands_when_the_table_plays_on():
    table = Table()
    table.lay(0, 7, 7)
    table.lay(1, 4, 4)
    table.watch(2)
    table.lay(2, 5, 5)
    assert table.watch().left == (18, 18, 18)
    assert table.fouls == [(1, "too_low", "stood")]


def test_leading_another_players_trick_is_out_of_turn():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 9)
    table.sweep(1)
    table.lay(2, 10, 10)
    table.watch()
    assert table.fouls == [(2, "out_of_turn", "open")]


def test_nothing_may_be_added_to_ones_own_set():
    table = Table()
    table.lay(0, 3, 3)
    table.watch(5)
    table.lay(0, row=table.actors.beside(table.rows[-1], 11))
    table.watch()
    assert table.fouls == [(0, "out_of_turn", "open")]


def test_a_fifth_copy_is_impossible():
    table = Table()
    table.lay(0, 7, 7)
    table.lay(1, 7, 7)
    table.lay(2, 7, "W")
    table.watch()
    assert table.fouls == [(2, "impossible", "open")]


def test_taking_back_a_legal_set_is_no_foul():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 9)
    table.take_back(1)
    table.watch(1)
    table.lay(1, 5)
    table.watch()
    assert (table.sets, table.fouls) == ([(0, [3]), (1, [5])], [])


def test_a_foul_may_be_mended_by_taking_one_tile_away():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 2, 10)
    table.watch(2)
    table.stage.withdraw(table.actors.pick_up(1, table.rows[-1][:1]))
    table.watch()
    assert (table.sets, table.fouls) == ([(0, [3]), (1, [10])], [(1, "not_a_set", "taken_back")])


@pytest.mark.parametrize("millimetres", [4, 25, 150])
def test_moving_a_set_is_no_play(millimetres):
    table = Table()
    table.lay(0, 4, 5, 6)
    table.watch(3)
    tiles = [table.stage.piles[place][-1] for place in table.rows[-1]]
    table.actors.pick_up(0, table.rows.pop())
    table.lay(0, row=[tile._replace(at=tile.at + millimetres) for tile in tiles])
    table.lay(1, 7, 8, 9)
    table.watch()
    assert (table.sets, table.fouls) == ([(0, [4, 5, 6]), (1, [7, 8, 9])], [])


def test_a_tile_in_a_hand_is_neither_played_nor_shown():
    table = Table()
    table.lay(0, 3)
    table.stage.show_hand(1, 12)
    for _ in range(6):
        table.watch(0.5)
        assert [pile.text for pile in table.referee.interpreter.labels()] == ["3"]
    assert table.sets == [(0, [3])]


def test_a_faint_six_that_would_be_a_foul_is_taken_for_a_nine():
    faint = (6, 0.7), (9, 0.25)

    def misread(look):
        sightings = (replace(seen, value=6, odds=faint) if seen.value == 9 else seen for seen in look.sightings)
        return replace(look, sightings=tuple(sightings))

    table = Table()
    table.meddle = misread
    table.lay(0, 8)
    table.lay(1, 9)
    table.watch()
    assert (table.sets, table.fouls) == ([(0, [8]), (1, [9])], [])
    assert "hard to read" in table.match.report()["notes"][0]["text"]


def unmarked(look):
    even = (9, 0.52), (6, 0.47)
    return replace(
        look, sightings=tuple(replace(s, value=9, odds=even) if s.value in (6, 9) else s for s in look.sightings)
    )


@pytest.mark.parametrize(
    "sets",
    [[(0, [5, 6, 7])], [(0, [8, 9, "W"]), (1, [10, 11, 12])], [(0, [6]), (1, [7])], [(0, [5, 5, 6, 6])]],
    ids=["its neighbours", "a nine stays one", "the set that beats it", "two in one set"],
)
def test_an_unmarked_six_or_nine_is_settled_by(sets):
    table = Table()
    table.meddle = unmarked
    for seat, tiles in sets:
        table.lay(seat, *tiles)
    table.watch()
    assert (table.sets, table.fouls) == ([(seat, sorted(tiles, key=str)) for seat, tiles in sets], [])


def test_an_unmarked_tile_that_is_too_low_either_way_is_called():
    table = Table()
    table.meddle = unmarked
    table.lay(0, 12)
    table.lay(1, 6)
    table.watch()
    assert table.fouls == [(1, "too_low", "open")]


def test_sets_laid_behind_a_blocked_lens_are_counted_afterwards():
    table = Table()
    table.lay(0, 3, 3)
    with table.blocked_lens():
        table.lay(1, 6, 6)
        table.lay(2, 12, 12)
    table.watch()
    assert (table.sets, table.fouls) == ([(0, [3, 3]), (1, [6, 6]), (2, [12, 12])], [])


def test_it_asks_who_played_and_takes_the_answer_after_the_tally():
    table = Table(4, in_the_middle=True, left=[3, 5, 5, 5])
    table.lay(0, 2)
    with table.blocked_lens():
        table.lay(3, row=[tile._replace(at=tile.at + 40j) for tile in free_row(table.stage, 3, [6], True)])
    table.watch(2)
    table.lay(0, 9)
    table.sweep(0)
    table.lay(0, 4)
    table.watch()
    question = table.match.snapshot()["questions"][0]
    assert question["text"] == "Who played 6?"
    assert table.match.report()["unsure"]
    table.match.answer(question["id"], 1)
    other = NAMES.index(question["options"][1])
    assert table.watch().left == tuple(0 if seat == 0 else 5 - (seat == other) for seat in range(4))
    assert not table.match.report()["unsure"]


def test_a_dismissed_foul_counts_as_a_set_that_was_misread():
    table = Table()
    table.lay(0, 7, 7)
    table.lay(1, 4, 4)
    table.watch(2)
    table.match.rule_on(table.match.snapshot()["fouls"][0]["id"], "dismissed")
    table.lay(2, 10, 10)
    assert table.watch().left == (18, 18, 18)
    assert table.fouls == [(1, "too_low", "dismissed")]


def test_a_foul_that_people_let_stand_is_counted_once():
    table = Table()
    table.lay(0, 7, 7)
    table.lay(1, 4, 4)
    table.watch(2)
    table.match.rule_on(table.match.snapshot()["fouls"][0]["id"], "stood")
    table.lay(2, 5, 5)
    assert table.watch().left == (18, 18, 18)
    assert table.fouls == [(1, "too_low", "stood")]


def test_it_goes_on_from_a_corrected_count():
    table = Table()
    table.lay(0, 7, 7)
    table.watch()
    table.match.adjust({"left": [None, 2, None]})
    table.lay(1, 9, 9)
    table.watch()
    assert table.match.report()["points"] == [0, 38, 0]


def test_tiles_laid_in_a_pause_are_not_play():
    table = Table()
    table.lay(0, 7, 7)
    table.watch()
    table.match.pause()
    table.lay(2, 1, 13)
    table.watch()
    table.match.pause(False)
    table.watch()
    table.lay(1, 9, 9)
    assert table.watch().left == (18, 18, 20)
    assert table.fouls == []


def test_a_new_camera_does_not_count_again_what_lies_on_the_table():
    table = Table()
    table.lay(0, 7, 7)
    table.watch()
    script = table.stage.script
    script.blind.append(Span(0, table.stage.now))
    table.referee = Referee(table.match, table.areas)
    table.watch(2)
    table.lay(1, 9, 9)
    assert table.watch().left == (18, 18, 20)


def test_whoever_drew_the_highest_tile_leads_the_first_round():
    table = Table()
    table.lay(2, 4, 4)
    assert table.watch().holder == 2
    assert table.fouls == []


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_sits_out_the_shuffle_and_the_draw_and_deals_the_next_round(players):
    script = simulate(players, CALM, rounds=2, players=players)
    match = match_for(Store(), script.truths[0])
    follow(match, looks_of(script, faults=FLAWLESS), None)
    tallies = match.snapshot()["tallies"]
    assert [(tally["points"], tally["unsure"]) for tally in tallies] == [(t["points"], False) for t in script.truths]
    assert match.report()["fouls"] == []


@pytest.mark.slow
def test_a_tile_whose_going_was_missed_does_not_hide_the_next_deal():
    script = simulate(3, CALM, rounds=3, players=3)
    looks = list(looks_of(script, faults=FLAWLESS))
    stale = Sighting((3.0, 3.0), 8, touch=0.4, touched_at=looks[len(looks) // 9].t - 0.2)
    looks[len(looks) // 9] = replace(looks[len(looks) // 9], sightings=(*looks[len(looks) // 9].sightings, stale))
    follow(match := match_for(Store(), script.truths[0]), looks, None)
    assert [tally["points"] for tally in match.snapshot()["tallies"]] == [truth["points"] for truth in script.truths]


@pytest.mark.slow
def test_a_deal_after_the_match_is_won_changes_nothing():
    script = simulate(3, CALM, rounds=2, players=3)
    match = match_for(Store(), script.truths[0] | {"rules": {"target": 1}})
    follow(match, looks_of(script, faults=FLAWLESS), None)
    assert (match.over, match.round_number, match.report()["points"]) == (True, 1, script.truths[0]["points"])


def test_a_tile_that_shows_in_a_hand_for_long_is_no_play():
    table = Table()
    table.lay(0, 3)
    for _ in range(4):
        table.stage.show_hand(1, 12)
        table.stage.wait(2, 2)
    table.lay(1, 5)
    assert table.watch().left == (19, 19, 20)
    assert (table.sets, table.fouls) == ([(0, [3]), (1, [5])], [])


def test_a_tile_that_was_taken_back_and_shows_in_a_hand_has_not_been_moved():
    table = Table()
    table.lay(0, 3)
    table.lay(1, 9)
    table.take_back(1)
    table.stage.show_hand(1, 9)
    table.watch(4)
    table.lay(1, 5)
    table.watch()
    assert (table.sets, table.fouls) == ([(0, [3]), (1, [5])], [])


def exact_or_unsure(table, left):
    table.watch()
    table.referee.finish()
    report = table.match.report()
    return (report["left"] == left or report["unsure"]) and table.fouls == []


def test_a_set_that_was_laid_unseen_where_the_last_trick_lay_is_not_lost_in_silence():
    table = Table(left=[6, 6, 6])
    table.lay(0, 3, 3)
    row = [table.stage.piles[place][-1] for place in table.rows[-1]]
    with table.blocked_lens():
        table.sweep(0)
        table.lay(0, row=[tile._replace(value=7) for tile in row])
    table.sweep(0)
    table.lay(0, 11, 11)
    assert exact_or_unsure(table, [0, 6, 6])


def test_a_set_that_was_laid_unseen_and_is_brushed_by_the_next_hand_is_not_given_to_that_hand():
    table = Table(in_the_middle=True, left=[4, 4, 2])
    table.lay(0, 3, 3)
    with table.blocked_lens():
        table.lay(1, 6, 6)
        beside = [table.stage.piles[place][-1] for place in table.rows[-1]]
    table.lay(2, row=[tile._replace(value=9, at=tile.at + 45j) for tile in beside])
    assert exact_or_unsure(table, [2, 2, 0])


def test_a_set_that_is_half_laid_when_the_lens_is_blocked_is_not_counted_short_in_silence():
    table = Table(left=[5, 6, 6])
    row = free_row(table.stage, 0, (4, 5, 6, 7), False)
    table.lay(0, row=row[:3])
    with table.blocked_lens():
        table.lay(0, row=row[3:])
        table.sweep(0)
    table.lay(0, 12)
    assert exact_or_unsure(table, [0, 6, 6])


def test_a_set_that_was_laid_unseen_and_is_read_only_in_part_accuses_nobody():
    table = Table(left=[4, 6, 6])
    table.meddle = lambda look: replace(look, sightings=tuple(seen for seen in look.sightings if seen.value != 8))
    table.lay(0, 2, 3, 4)
    with table.blocked_lens():
        table.lay(1, 7, 8, 9)
    table.watch()
    table.sweep(1)
    table.lay(1, 1)
    table.lay(0, 12)
    assert exact_or_unsure(table, [0, 2, 6])


def test_a_foul_is_taken_back_whole_though_one_tile_is_seen_to_have_gone_only_later():
    table, late = Table(), []

    def overlook(look):
        gone = [seen for seen in look.sightings if seen.value is None and seen.at == (late or [seen])[0].at][:1]
        late.extend(gone)
        return replace(look, sightings=tuple(s for s in look.sightings if not late or s.at != late[0].at))

    table.lay(0, 10, 10, 10)
    table.lay(1, 9, 9, 9)
    table.watch(3)
    table.meddle = overlook
    table.take_back(1)
    table.watch(6)
    table.meddle = lambda look: replace(look, sightings=tuple(late.pop(0) for _ in late[:]))
    assert table.watch().left == (17, 20, 20)
    assert table.fouls == [(1, "too_low", "taken_back")]


def test_a_set_that_was_lost_from_sight_is_not_played_again_when_it_shows_where_it_lay():
    table, seen = Table(), []
    table.meddle = lambda look: seen.extend(s for s in look.sightings if not s.again) or look
    table.lay(0, 3, 3)
    table.lay(1, 9, 9)
    table.watch()
    nines, t = [tile for tile in seen if tile.value == 9][:2], table.watched
    for value in (None, 9):
        hand = {"touch": 0.4, "touched_at": t, "arm": nines[0].arm}
        for after, again in ((0.1, False), (0.2, True)):
            tiles = (Sighting(tile.at, value, angle=tile.angle, again=again, **hand) for tile in nines)
            table.referee.follow(Look(t + after, tuple(tiles)))
        for after in range(1, 6):
            table.referee.follow(Look(t + after))
        t += 5
    played = [move["t"] for move in table.match.report()["moves"] if move["tiles"]]
    assert (table.sets, table.fouls) == ([(0, [3, 3]), (1, [9, 9])], [])
    assert played[1] < table.watched


def test_a_foul_is_taken_back_though_another_hand_rests_on_the_heap_meanwhile():
    def with_a_resting_hand(look):
        gone = [seen for seen in look.sightings if seen.value is None and not seen.again]
        rested = [Sighting((2.0, 2.0), "back", touch=9.0, touched_at=look.t, arm=(0.0, 0.0)) for _ in gone]
        return replace(look, sightings=(*look.sightings, *rested))

    table = Table()
    table.lay(0, 7, 7)
    table.lay(1, 9)
    table.watch()
    table.meddle = with_a_resting_hand
    table.take_back(1)
    assert (table.watch().left, table.fouls) == ((18, 20, 20), [(1, "wrong_set", "taken_back")])
