from dataclasses import replace
from random import Random

import pytest

from companion.simulation.eye import FLAWLESS, looks_of
from companion.simulation.script import CALM, Piece, Script, Span
from companion.simulation.skipbo.piles import CARD_MM, any_seating
from companion.simulation.stage import Stage


@pytest.fixture
def stage():
    return Stage(Random(0), Script("card", CARD_MM, any_seating(Random(0), 2)), CALM)


def lay(stage, *values, seat=0):
    stage.go(seat, 0)
    for value in values:
        stage.put(7, Piece(value, stage.scatter(3), stage.rng.uniform(-9, 9)))
        stage.wait(0.5, 0.5)
    stage.withdraw()
    stage.wait(1, 1)


def sightings(stage, faults=FLAWLESS):
    return [(look.t, seen) for look in looks_of(stage.finish(), faults=faults) for seen in look.sightings]


def test_a_card_is_read_when_it_comes_clear_and_again_a_moment_later(stage):
    lay(stage, 4, seat=1)
    (t, first), (later, second) = sightings(stage)
    assert (first.value, first.moved, first.again, second.value, second.again) == (4, True, False, 4, True)
    assert 0.15 <= t - first.touched_at < 0.3 and later - t == pytest.approx(0.12)
    assert first.arm[1] == pytest.approx(0, abs=0.6)  # seat 1 sits at the picture's top


def test_a_run_under_one_hand_shows_only_its_last_card_and_a_long_touch(stage):
    lay(stage, 1, 2, 3)
    (_, first), _ = sightings(stage)
    assert first.value == 3 and first.touch >= 1.5


def test_touches_add_up_over_a_hidden_landing(stage):
    stage.manner = replace(CALM, hidden=1)
    stage.go(0, 0)
    stage.put(7, Piece(1, 0, 0))
    assert stage.perhaps_hide(7)
    stage.wait(0.5, 0.5)
    stage.withdraw()
    lay(stage, 2)
    (_, first), _ = sightings(stage)
    assert first.value == 2 and first.touch >= 1


def test_a_value_on_itself_shows_by_its_pose(stage):
    lay(stage, 9)
    lay(stage, 9)
    assert [(seen.value, seen.moved) for _, seen in sightings(stage) if not seen.again] == [(9, True)] * 2


def test_nothing_is_read_through_a_blocked_lens(stage):
    lay(stage, 5)
    stage.script.blind.append(Span(0, stage.now))
    stage.wait(1, 1)
    (t, first), _ = sightings(stage)
    assert t > stage.script.blind[0].end and (first.value, first.touch, first.arm) == (5, 0, None)


@pytest.mark.slow
def test_readings_are_wrong_at_the_given_rate_and_a_third_settles_a_difference(stage):
    for _ in range(400):
        lay(stage, 6)
    readings = [seen for _, seen in sightings(stage, replace(FLAWLESS, wrong=0.1))]
    assert sum(seen.value != 6 for seen in readings) / len(readings) == pytest.approx(0.1, abs=0.03)
    for first, second, third in zip(readings, readings[1:], readings[2:], strict=False):
        assert first.again or third.again == (first.value != second.value)


def test_a_reading_comes_with_its_odds_and_an_unmarked_six_is_as_likely_a_nine(stage):
    for value in (6, 4) * 10:
        lay(stage, value)
    readings = [seen for _, seen in sightings(stage, replace(FLAWLESS, unmarked=True))]
    assert all(
        seen.odds[0] == (seen.value, seen.confidence) and sum(dict(seen.odds).values()) <= 1 for seen in readings
    )
    assert {seen.value for seen in readings} == {4, 6, 9}
    assert all(0.5 < dict(seen.odds)[6] / dict(seen.odds)[9] < 2 for seen in readings if seen.value != 4)


@pytest.mark.slow
def test_the_odds_mean_what_they_say(stage):
    for _ in range(400):
        lay(stage, 4)
    readings = [seen for _, seen in sightings(stage, replace(FLAWLESS, wrong=0.1)) if seen.value]
    faint = [seen for seen in readings if 0.5 <= seen.confidence < 0.9]
    assert sum(seen.value == 4 for seen in faint) == pytest.approx(sum(seen.confidence for seen in faint), rel=0.15)
