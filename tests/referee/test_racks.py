"""A hand of Breakers that faces the camera is no move, and is never read out."""

import math
from dataclasses import replace

import pytest

from companion.tracking.geometry import middle_of
from companion.tracking.looks import Sighting, point_of
from tests.referee.breakers_table import Table


@pytest.mark.parametrize("with_areas", [True, False])
@pytest.mark.parametrize(
    ("rack", "since"), [((11, 3, 11, 1, 6, 2), -math.inf), ((11, 3, 11), -math.inf), ((11, 3, 11, 1, 6, 2), 2)]
)
def test_a_rack_that_faces_the_camera_is_neither_played_nor_asked_about_nor_shown(with_areas, rack, since):
    table = Table(with_areas=with_areas)
    edge = 1.5 * middle_of([complex(*corner) for corner in Table().areas.seats[0]])
    places = [point_of(edge + 1.05 * n) for n in range(len(rack))]
    unseen = [
        Sighting(at, tile, moved=not again, again=again)
        for at, tile in zip(places, rack, strict=True)
        for again in (False, True)
    ]

    def with_the_rack(look):
        if look.t < since or not unseen:
            return look
        look = replace(look, sightings=(*look.sightings, *unseen))
        unseen.clear()
        return look

    table.meddle = with_the_rack
    for seat, tile in enumerate((4, 7, 9)):
        table.lay(seat, tile, tile)
        table.watch()
        assert "11" not in [pile.text for pile in table.referee.interpreter.labels()]
    assert table.sets == [(0, [4, 4]), (1, [7, 7]), (2, [9, 9])]
    assert (table.fouls, table.match.report()["questions"]) == ([], [])
