import cv2
import numpy as np

from companion.vision.plane.orientation import Turning


def table(seed=0):
    return cv2.resize(np.random.default_rng(seed).integers(0, 256, (9, 16, 3), np.uint8), (640, 360))


def test_a_picture_that_the_phone_turns_comes_out_as_it_first_came():
    turning = Turning()
    for quarters in (0, 1, 1, 3, 2, 2, 0, 3):
        assert np.array_equal(turning.undone(np.rot90(table(), quarters).copy()), table())


def test_another_view_or_a_blocked_lens_is_not_taken_for_a_turn():
    turning = Turning()
    for picture in (table(), table(1), np.zeros_like(table()), table(2)):
        assert turning.undone(picture) is picture


def test_a_turned_picture_that_was_squeezed_into_the_first_ones_shape_is_drawn_out_again():
    turning = Turning()
    for quarters in (0, 1, 1, 0, 3):
        picture = turning.undone(cv2.resize(np.rot90(table(), quarters), (640, 360)))
        assert np.abs(picture.astype(int) - table()).mean() < 1
