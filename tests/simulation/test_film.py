"""Drawn films, as pixels, through the real models and the referee."""

import json

import pytest

from companion import cli
from companion.games.catalog import GAMES
from companion.history import Store
from companion.simulation import breakers, skipbo
from companion.simulation.film import Film
from companion.simulation.scoring import score
from companion.simulation.script import CALM, Span
from companion.simulation.trials import match_for
from companion.watching.watcher import Watcher

TWO_SHORT_ROUNDS = {
    "skipbo": lambda: skipbo.simulate(10, CALM, rounds=2, players=2, stock=2, first=0),
    "breakers": lambda: breakers.simulate(8, CALM, rounds=2, players=2, first=0),
}


def watched(script, with_table, **options):
    film, match = Film(script, **options), match_for(Store(), script.truths[0])
    Watcher(film, match, film.table if with_table else None).run()
    return match


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("slanted", [False, True], ids=["saved", "shown"])
def test_the_demo_is_refereed_without_a_mistake(game, slanted):
    script = game.load_script().demo()
    one = score(script.truths[0], report := watched(script, with_table=True, slanted=slanted).report())
    assert (one.exact, one.unsure, one.wrong_moves, len(one.delays)) == (True, False, 0, 1)
    assert (one.false_alarms, one.questions, report["checked"], len(report["rounds"])) == ([], 0, True, 1)


@pytest.mark.slow
@pytest.mark.parametrize("game", TWO_SHORT_ROUNDS)
def test_two_rounds_are_tallied_with_nobody_touching_the_companion(game):
    script = TWO_SHORT_ROUNDS[game]()
    match = watched(script, with_table=False, rate=10)
    tallies = match.snapshot()["tallies"]
    assert [(tally["points"], tally["unsure"]) for tally in tallies] == [(t["points"], False) for t in script.truths]
    assert match.setup["first"] == script.truths[1]["first"]
    assert match.report()["fouls"] == []


@pytest.mark.slow
def test_a_saved_film_is_watched_like_a_check_film(tmp_path, capsys):
    script, video = skipbo.simulate(49, CALM, players=2, stock=1, first=0), tmp_path / "short.mp4"
    Film(script).save(video)
    options = ["--players", "A,B", "--stock", "1", "--table", str(tmp_path / "short.table.json")]
    assert cli.run(["watch", str(video), *options, "--db", str(tmp_path / "games.db"), "--json"]) == 0
    assert score(json.loads((tmp_path / "short.truth.json").read_text()), json.loads(capsys.readouterr().out)).exact


@pytest.mark.parametrize(("name", "cause"), [("demo.gif", ".mp4 or .avi"), ("missing/demo.mp4", "missing")])
def test_a_film_that_cannot_be_saved_gets_one_line(tmp_path, capsys, name, cause):
    assert cli.run(["demo", "--save", str(tmp_path / name)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_film_goes_on_where_it_stopped_until_it_is_closed():
    film = Film(skipbo.demo(), height=180, rate=10)
    assert [next(iter(film)).t for _ in range(3)] == [0, 0.1, 0.2]
    film.close()
    assert list(film) == []


def test_a_blocked_lens_is_dark():
    script = skipbo.demo()
    script.blind.append(Span(0.5, 2))
    frames = iter(Film(script, height=180, rate=1))
    assert next(frames).image.mean() > 10 * next(frames).image.mean()
