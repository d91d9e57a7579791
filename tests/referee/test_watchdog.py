"""Never wrong in silence: no game, another game, and a poor picture."""

import numpy as np
import pytest

from companion.history import Store
from companion.referee.referee import Referee
from companion.tracking.looks import Look, Sighting
from companion.watching.watcher import Watcher
from tests.referee.skipbo_table import Table, build, discard, stock
from tests.referee.test_any_camera import Clip


def questions(match):
    return [(round(question["t"]), question["text"]) for question in match.report()["questions"]]


@pytest.mark.parametrize("game", ["skipbo", "breakers"])
@pytest.mark.parametrize(("lying", "words"), [((), "point the camera"), ((Sighting((3, 3), "back"),), "right game")])
def test_when_nothing_is_in_play_it_says_so_once_within_twenty_seconds(game, lying, words):
    match = Store().new_match(game, ["Ann", "Bo"])
    referee = Referee(match, None)
    for n in range(180):
        referee.follow(Look(n / 3, lying if n < 2 else ()))
    referee.finish()
    ((t, text),) = questions(match)
    assert t <= 20 and words in text and match.report()["unsure"]


def test_a_short_film_that_never_shows_a_plane_is_unsure():
    match = Store().new_match("skipbo", ["Ann", "Bo"])
    Watcher(Clip([np.full((270, 480, 3), 120, np.uint8)] * 5), match).run()
    assert match.report()["unsure"] and "can't see any cards" in questions(match)[0][1]


def test_a_late_deal_clears_that_and_leaves_the_round_sure():
    table = Table(tops=(), stock=1)
    table.wait(20)
    assert table.match.report()["unsure"]
    table.deal((1, 9))
    table.move(0, 1, stock(0), build(), leaving=None)
    report = table.match.report()
    assert (report["winners"], report["unsure"], table.match.snapshot()["questions"]) == ([0], False, [])


def test_a_poor_picture_is_told_once_accuses_nobody_and_leaves_the_round_unsure():
    table = Table(tops=(1, 9), stock=1)
    table.wait(2, poor="dark")
    table.look(Sighting(build(1), 9, touch=0.4, touched_at=table.t, arm=(9, 11)), poor="dark")
    table.look(Sighting(build(1), 9, moved=False, again=True), poor="dark")
    table.wait(2, poor="dark")
    table.wait(5)
    table.lay(0, None, build(1))
    table.wait(1, poor="dark")
    table.wait(5)
    assert table.fouls == [] and ["lamp" in text for _, text in questions(table.match)] == [True]
    table.lay(0, 4, discard(1))
    assert table.fouls == [(0, "not_your_pile", "open")]
    table.lay(0, None, discard(1))
    table.move(0, 1, stock(0), build(), leaving=None)
    assert (table.match.report()["winners"], table.match.report()["unsure"]) == ([0], True)


def test_a_slow_computer_is_told_and_keeps_its_calls():
    table = Table()
    table.wait(2, poor="slow")
    table.show(discard(1), 4, by=0)
    table.wait(2, poor="slow")
    assert table.fouls == [(0, "not_your_pile", "open")]
    assert ["keep up" in text for _, text in questions(table.match)] == [True]


@pytest.mark.parametrize(("cards", "top"), [(30, 1), (30, "back"), (3, 8)])
def test_a_stock_that_goes_wins_nothing_if_too_little_was_played(cards, top):
    table = Table(tops=(top, 9), stock=cards, lying=[((10.4, 5.0), "back")])
    table.move(0, 4 if top == "back" else top, stock(0), build(), leaving=None)
    table.wait(40)
    table.referee.finish()
    report = table.match.report()
    assert (report["winners"], report["points"], report["unsure"]) == ([], [0, 0], True)
