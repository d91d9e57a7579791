"""Rows that are drawn on wood, and measured from one of their pieces."""

import cmath
import math
from random import Random

import cv2
import numpy as np
import pytest

from companion.drawing.cards import CARD_SHAPE
from companion.drawing.paint import box, lay
from companion.drawing.surfaces import draw_checks
from companion.drawing.tiles import TileStyle
from companion.tracking.looks import Look, Sighting, point_of
from companion.vision.counting import rows
from companion.vision.counting.rows import RowMeter, measure_rows
from companion.vision.counting.strips import FILLED, count_odds
from companion.vision.plane.plane import Plane
from tests.vision.camera import STYLE, WIDTH, WOOD

PLANE = Plane(np.diag([1 / WIDTH, 1 / WIDTH, 1]))
TILES = TileStyle(STYLE.lettering, seed=19)


def spread(values, gap, bend=0.0, start=3 + 3j, style=STYLE, table=WOOD):
    """The picture, and a sighting of each piece. The row turns by `bend` degrees at each."""
    frame, at, rng, pieces = table.copy(), start, Random(1), []
    for n, value in enumerate(values):
        turn, sprite = n * bend, style.draw(value, 80)
        shape = CARD_SHAPE if style is STYLE else sprite.shape[0] / sprite.shape[1]
        lay(frame, sprite, box(at.real * WIDTH, at.imag * WIDTH, WIDTH, WIDTH * shape, turn + rng.gauss(0, 2)))
        pieces.append(Sighting(point_of(at), value, angle=(90 + turn) % 180))
        at += cmath.rect(gap * (rng.uniform(0.7, 1.3) if gap < 1 else 1), math.radians(turn))
    return frame, pieces


@pytest.mark.parametrize(
    ("values", "gap", "bend"),
    [([7], 0.4, 0), (range(1, 13), 0.4, 0), (range(1, 13), 0.4, 3), (["back"] * 25, 0.25, 0)],
    ids=["one", "straight", "curved", "long and face down"],
)
def test_a_spread_is_counted_from_its_top_card(values, gap, bend):
    frame, pieces = spread(values, gap, bend)
    (row,) = measure_rows(frame, PLANE, "card", pieces[-1:])
    assert (row.odds[0][0], row.muddled < 0.5) == (len(values), True)


def test_a_row_of_tiles_is_measured_once_and_its_backs_count():
    frame, pieces = spread([3, "back", 12, "W", "back", "back"], 1.05, style=TILES)
    (row,) = measure_rows(frame, PLANE, "tile", pieces)
    assert row.odds[0][0] == 6


def test_a_cloths_squares_that_were_there_before_are_no_tiles_however_the_plane_has_changed(monkeypatch):
    def all_is_row(strip, kind, says=rows._says):
        said = says(strip, kind)
        said[FILLED] = 5
        return said

    cloth, meter = cv2.resize(draw_checks(Random(3), 480, 270), (960, 540)), RowMeter("tile")
    frame, pieces = spread([3, "back", 12, "back"], 1.05, start=6 + 4j, style=TILES, table=cloth)
    monkeypatch.setattr(rows, "_says", all_is_row)
    meter.added_to(Look(0.0), cloth, Plane(np.diag([2, 2, 1]) @ PLANE.matrix), list)
    meter.added_to(Look(1.0, remap=(0.5, 0, 0, 0, 0.5, 0, 0, 0, 1)), cloth, PLANE, list)
    (row,) = meter.added_to(Look(60.0), frame, PLANE, lambda: pieces).rows
    assert math.dist(row.path[0], row.path[-1]) == pytest.approx(4.2, abs=0.6)


def test_a_row_that_runs_out_of_the_picture_is_muddled():
    frame, pieces = spread(range(1, 13), 0.4, start=-1 + 3j)
    (row,) = measure_rows(frame, PLANE, "card", pieces[-1:])
    assert row.muddled == 1


def test_bare_table_is_no_row():
    assert measure_rows(WOOD, PLANE, "card", [Sighting((5, 5), 7)]) == ()


def test_rows_are_measured_on_a_slow_beat_and_never_while_blind():
    (frame, pieces), meter = spread([1, 2, 3], 0.4), RowMeter("card")
    looks = Look(0.0), Look(0.1), Look(1.0, blind=True), Look(1.1)
    assert [len(meter.added_to(look, frame, PLANE, lambda: pieces).rows) for look in looks] == [1, 0, 0, 1]


def test_the_odds_of_a_count_add_up_every_way_in_which_pieces_may_begin():
    plain, even, never = 30.0, 0.0, -30.0
    odds = count_odds(np.array([plain, plain, never, never, even, never, never, even]), nearest=2)
    assert odds[:4] == pytest.approx([0, 0.25, 0.5, 0.25], abs=1e-6)
