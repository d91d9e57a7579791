import cv2
import numpy as np
import pytest

from benchmarks.spoil import Faults
from companion.vision.background import Background
from companion.vision.grain import Smoothing
from tests.vision.camera import LEFT, WOOD, picture


def smoothed(frames):
    smoothing, background = Smoothing(), Background(cv2.resize(frames[0], (384, 216)), WOOD.shape, 0.3)
    for frame in frames:
        background.take(cv2.resize(frame, (384, 216), interpolation=cv2.INTER_AREA), None)
        result = smoothing.of(frame, background, None)
    return result


@pytest.fixture
def grainy():
    return [Faults(grain=1).spoilt(WOOD, n / 10) for n in range(6)]


def test_grain_is_averaged_out(grainy):
    plain = WOOD * 0.55
    assert np.std(smoothed(grainy) - plain) < 0.65 * np.std(grainy[-1] - plain)


def test_a_card_that_has_just_come_is_not_mixed_with_the_table_before_it(grainy):
    frame, card = Faults(grain=1).spoilt(picture({LEFT: (7, 0)}), 0.7), np.s_[300:360, 230:270]
    assert np.abs(smoothed([*grainy, frame])[card].astype(int) - frame[card]).mean() < 1


def test_a_clean_picture_is_left_as_it_is():
    frames = [WOOD.copy() for _ in range(3)]
    assert smoothed(frames) is frames[-1]
