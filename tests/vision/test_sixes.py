"""Tiles whose 6 has no line under it."""

import cv2
import pytest

from companion.drawing.paint import box, cut_out, flat, lay, stamp
from companion.vision.photos import read_photo
from tests.vision.camera import STYLE, WOOD

pytestmark = pytest.mark.slow


def read_row(values, turn):
    picture = WOOD[:300, :500].copy()
    for n, value in enumerate(values):
        face = flat(80, 112, (225, 235, 240))
        stamp(face, STYLE.lettering.word(str(value), 62, 64), 40, 56, (40, 30, 190))
        lay(picture, cut_out(face, 6), box(130 + 62 * n, 150, 60, 84))
    readings = read_photo(cv2.rotate(picture, cv2.ROTATE_180) if turn else picture, "tile")
    return sorted(readings, key=lambda reading: reading.middle[0], reverse=turn)


@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize("values", [[4, 5, 6, 7], [7, 8, 9, 10]])
def test_the_way_that_its_neighbours_lie_tells_a_six_from_a_nine(values, turn):
    assert [reading.value for reading in read_row(values, turn)] == values


def test_alone_it_may_be_either_and_the_referee_is_told_so():
    (reading,) = read_row([6], turn=False)
    odds = dict(reading.odds)
    assert min(odds[6], odds[9]) > 0.05
    assert odds[6] + odds[9] > 0.95
