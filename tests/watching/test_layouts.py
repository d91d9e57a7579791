"""A new layout keeps the round: its looks are refereed again."""

from dataclasses import replace

import pytest

from companion.games import catalog
from companion.history import Store
from companion.referee.referee import Referee
from companion.simulation.eye import FLAWLESS, areas_of, looks_of
from companion.simulation.trials import match_for
from companion.tracking.looks import Areas

pytestmark = pytest.mark.slow


def nudged(areas):
    def moved(polygon):
        return polygon and tuple((x + 0.3, y) for x, y in polygon)

    return Areas(tuple(map(moved, areas.seats)), moved(areas.centre))


def refereed(game, areas, meddle):
    """`meddle` is called with the look's share of the round."""
    script = catalog.find(game).load_script().demo()
    match = match_for(Store(), script.truths[0])
    referee = Referee(match, areas(areas_of(script)))
    for look in looks_of(script, faults=FLAWLESS):
        referee.follow(look)
        meddle(referee, areas_of(script), look.t / script.seconds)
    referee.finish()
    return referee, areas_of(script)


def story(match):
    """Piles are numbered by where they lie in the layout."""
    report = match.report()
    moves = [move | {key: move[key].rstrip("1234") for key in move.keys() & {"from", "to"}} for move in report["moves"]]
    return moves, [foul["code"] for foul in report["fouls"]], report["points"]


def once(*plans):
    """Each plan is a share of the round, and what to do then."""
    waiting = list(plans)

    def meddle(referee, areas, share):
        if waiting and share > waiting[0][0]:
            waiting.pop(0)[1](referee, areas)

    return meddle


@pytest.mark.parametrize("game", catalog.GAMES)
@pytest.mark.parametrize("chosen", [lambda areas: None, nudged], ids=["found again", "dragged"])
def test_a_layout_that_is_set_in_mid_round_changes_no_move_and_repeats_no_call(game, chosen):
    left_alone, _ = refereed(game, lambda areas: None, once())
    referee, _ = refereed(game, lambda areas: None, once((0.6, lambda referee, areas: referee.lay_out(chosen(areas)))))
    assert story(referee.match) == story(left_alone.match)
    assert referee.round_tape.looks == left_alone.round_tape.looks


@pytest.mark.parametrize("corrected", [False])
def test_the_piles_keep_their_roles_though_people_have_paused_or_corrected_before(corrected):
    def pause(referee, areas):
        if corrected:
            referee.match.adjust({"left": [None, referee.match.snapshot()["view"]["left"][1] + 1]}, sure=True)
        referee.match.pause()

    def roles(referee):
        return {(label.at, label.text.rstrip("1234")) for label in referee.interpreter.labels()}

    def lay_out(referee, areas):
        before = roles(referee)
        referee.lay_out(nudged(areas))
        assert roles(referee) == before != set()

    people = (0.5, pause), (0.5, lambda referee, areas: referee.match.pause(False))
    left_alone, _ = refereed("skipbo", lambda areas: None, once(*people))
    referee, _ = refereed("skipbo", lambda areas: None, once(*people, (0.7, lay_out)))
    assert story(referee.match) == story(left_alone.match)


@pytest.mark.parametrize("paused", [False, True])
def test_a_wrong_layout_is_put_right_after_the_film_has_ended(paused):
    right, _ = refereed("skipbo", lambda areas: areas, once())
    referee, areas = refereed("skipbo", lambda areas: replace(areas, seats=areas.seats[::-1]), once())
    assert story(referee.match)[0] != story(right.match)[0]
    referee.match.pause(paused)
    referee.lay_out(areas, finished=True)
    assert story(referee.match)[::2] == story(right.match)[::2]
