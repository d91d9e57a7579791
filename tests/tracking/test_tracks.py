"""Piles and hands keep their identities from look to look."""

import pytest

from companion.tracking.hands import Hands
from companion.tracking.looks import Look, Sighting
from companion.tracking.piles import Piles


def read(piles, t, at, value):
    return piles.update(Look(t, (Sighting(at, value), Sighting(at, value, moved=False, again=True))))


@pytest.mark.parametrize(("kind", "numbers"), [("card", [1, 1, 1, 2]), ("tile", [1, 2, 3, 4])])
def test_a_fan_of_cards_is_one_pile_and_tiles_are_one_each(kind, numbers):
    piles = Piles(kind)
    places = [(4, 0), (4, 0.8), (4, 1.6), (5.1, 0)]
    assert [change.pile.number for t, at in enumerate(places) for change in read(piles, t, at, 7)] == numbers


def test_two_readings_outvote_one():
    piles = Piles("card")
    assert piles.update(Look(0, (Sighting((0, 0), 6), Sighting((0, 0), 9, again=True)))) == []
    (change,) = piles.update(Look(0.1, (Sighting((0, 0), 9, again=True),)))
    assert (change.shown, change.confirmed) == (9, True)


def test_two_hands_keep_their_identities_and_their_arms():
    hands = Hands("card")
    for n in range(6):
        tips, arms = ((0, 9 - min(n, 3)), (3, min(n, 3))), ((0, 12), (3, -3))
        hands.update(Look(n / 10, hands=tips[:: (-1) ** n], arms=arms[:: (-1) ** n]))
    assert {(stop.at, stop.arm) for stop in hands.stops} == {(6j, 12j), (3 + 3j, 3 - 3j)}


@pytest.mark.parametrize(
    ("way", "stops"),
    [
        ([0, 3, 4, 5.4, 9], [4]),  # it only slows at the pile
        ([4, 5.2, 9, 13], [4]),  # it is first seen there
        ([0, 1.5, 4, 6.5, 8], []),  # it passes over at full speed
    ],
)
def test_a_stop_is_found_between_sparse_looks(way, stops):
    piles, hands = Piles("card"), Hands("card")
    read(piles, 0, (4, 0), 7)
    for n, x in enumerate(way):
        hands.update(Look(1 + 0.24 * n, hands=((x, 0),)), piles.all)
    assert [stop.at.real for stop in hands.stops] == stops


def test_a_fingertip_that_jumps_about_for_one_frame_makes_no_stop():
    hands = Hands("card")
    for n, tip in enumerate([(4.3, 8.0), (2.1, 5.0), (0.1, 9.0), (-2.0, 12.0)], 1):
        assert hands.update(Look(n / 10, hands=(tip,))) == []
