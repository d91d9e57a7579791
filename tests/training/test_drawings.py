from random import Random

import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.training.materials import Materials
from companion.training.samples import any_sample
from companion.training.scenes import SCENE_SIZE, Scene, any_scene
from companion.vision.reading.crops import CROP_SIZE, LABELS, straighten

MATERIALS = Materials(None)


def test_a_seed_fixes_a_scene():
    one, same, other = (any_scene(Random(seed), MATERIALS)[0] for seed in (1, 1, 2))
    assert one.shape == (SCENE_SIZE, SCENE_SIZE, 3)
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other)


@pytest.mark.slow
def test_samples_cover_every_label():
    samples = [any_sample(Random(seed), MATERIALS) for seed in range(400)]
    assert {value for _, value, _ in samples} == set(LABELS)
    assert {crop.shape for crop, *_ in samples} == {(CROP_SIZE, CROP_SIZE, 3)}


def test_a_card_half_under_another_shows_half():
    scene = Scene(Random(0), MATERIALS, "card", SCENE_SIZE, 40)
    scene.put(60, 80, 0)
    scene.put(80, 80, 0)
    assert (scene.showing(0), scene.showing(1)) == pytest.approx((0.5, 1), abs=0.06)


def test_a_crop_is_never_mirrored_whatever_the_order_of_its_corners():
    page = cv2.putText(np.zeros((200, 200, 3), np.uint8), "2", (70, 130), 0, 3, (255, 255, 255), 8)
    corners = np.float32([[60, 40], [140, 40], [140, 160], [60, 160]])
    upright = straighten(page, corners).astype(int)
    for order in (np.roll(way, shift, 0) for way in (corners, corners[::-1]) for shift in range(4)):
        crop = straighten(page, order)
        assert min(np.abs(upright - turned).max() for turned in (crop, crop[::-1, ::-1])) < 20


def test_a_folder_without_training_photos_is_refused(tmp_path):
    with pytest.raises(BadInput, match="surfaces"):
        Materials(tmp_path)
