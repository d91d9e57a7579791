"""What the players set stays set, however often the referee is started again."""

import threading

import pytest

from companion.games import catalog
from companion.history import Store
from companion.referee.referee import Referee
from companion.simulation import trials
from companion.simulation.film import Film
from companion.watching.watcher import Watcher
from tests.referee.skipbo_table import AREAS, Table, build, built_up_to, discard


def start_again(table, tops, lying):
    table.referee = Referee(table.match, AREAS)
    table.deal(tops, lying)


def test_corrected_cards_and_counts_outlast_a_new_referee():
    table = Table()
    built_up_to(table, 2)
    table.lay(0, 6, discard(0))
    table.match.adjust({"discards": [{"seat": 0, "pile": 1, "top": 9}], "builds": [{"pile": 1, "top": 3}]})
    table.match.adjust({"stocks": [{"seat": 1, "count": 4, "top": 6}]})
    corrected = table.match.state
    start_again(table, (7, 9), [(build(), 2), (discard(0), 6)])
    assert (table.match.state, table.match.report()["questions"]) == (corrected, [])
    table.lay(1, 4, build())
    assert (table.heights, table.fouls) == ([4], [])


def test_a_corrected_stock_card_outlasts_a_new_referee_before_the_first_move():
    table = Table()
    table.match.adjust({"stocks": [{"seat": 1, "top": 6}]})
    start_again(table, (7, 9), [])
    assert [stock.top for stock in table.match.state.stocks] == [7, 6]


def test_nothing_is_refereed_once_the_match_has_been_ended():
    table = Table()
    table.match.finish()
    table.lay(0, 9, build())
    assert (table.moves, table.fouls) == ([], [])


@pytest.mark.slow
def test_a_paused_film_waits_and_loses_nothing():
    script = catalog.find("breakers").load_script().demo()
    match, film = trials.match_for(Store(), script.truths[0]), Film(script)
    watcher, paused = Watcher(film, match, film.table), threading.Event()
    progress = []

    def pause_once(look, areas):
        if look.t > script.seconds / 2 and not paused.is_set():
            paused.set()
            threading.Thread(target=wait_and_play_on).start()

    def wait_and_play_on():
        match.pause()
        for _ in range(2):
            threading.Event().wait(0.5)
            progress.append(film.progress)
        match.pause(False)

    watcher.on_look = pause_once
    watcher.run()
    report, truth = match.report(), script.truths[0]
    assert progress[0] == progress[1] < 1
    assert (report["points"], len(report["fouls"]), report["unsure"]) == (truth["points"], len(truth["fouls"]), False)
