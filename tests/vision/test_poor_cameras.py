"""What real cameras and slow computers do to a picture changes no sighting, or is said."""

from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.spoil import Faults
from companion.drawing.surfaces import draw_checks
from companion.simulation import breakers
from companion.simulation.film import Film
from companion.vision.background import Background
from companion.vision.eyes import Eyes
from companion.vision.gate import Gate
from companion.vision.reading.readings import find_boxes
from tests.vision.camera import LEFT, MIDDLE, RIGHT, WOOD, Camera, picture

pytestmark = pytest.mark.slow


def changes(camera, wait):
    """A card starts a pile, one lands on another, and one is taken away."""
    seen = []
    for at, card in ((MIDDLE, (1, 5)), (RIGHT, (10, 0)), (LEFT, None)):
        seen += camera.reach(at, card) + camera.film(wait)
    return [sighting.value for sighting in seen if sighting.moved]


@pytest.mark.parametrize("fault", ["sway", "grain", "pumping", "hunting", "banding", "drops"])
def test_a_fault_of_the_camera_is_no_move_and_hides_none(fault):
    camera = Camera(Faults(**{fault: 1}))
    assert changes(camera, 1.5) == [1, 10, None]
    assert (camera.look.hands, camera.look.covered, camera.look.poor) == ((), (), None)


def test_a_gate_that_is_stuck_shut_only_delays(monkeypatch):
    camera = Camera()
    monkeypatch.setattr(Gate, "sees_motion", lambda *_: False)
    monkeypatch.setattr(Gate, "propose", lambda *_: [])
    assert changes(camera, 4) == [1, 10, None]


def test_a_gate_that_is_stuck_open_only_makes_work(monkeypatch):
    def everything(gate, *_):
        gate.changed = np.full_like(gate.changed, 255)
        return [np.array([[0, 0], [960, 0], [960, 540], [0, 540]], np.float32)]

    camera = Camera()
    monkeypatch.setattr(Gate, "sees_motion", lambda *_: True)
    monkeypatch.setattr(Gate, "propose", everything)
    assert changes(camera, 0.1) == [1, 10, None]


def test_three_pictures_a_second_are_enough():
    camera = Camera()
    camera.rate = 3
    assert changes(camera, 1) == [1, 10, None]
    assert camera.look.poor is None


def test_small_cards_on_a_screen_are_not_on_the_table():
    def with_tablet(frame):
        frame[10:226, 10:394] = cv2.resize(picture(camera.cards), (384, 216), interpolation=cv2.INTER_AREA)
        return frame

    camera = Camera()
    camera.lens = with_tablet
    assert changes(camera, 1) == [1, 10, None]


def test_a_table_that_turns_another_colour_leaves_no_phantom_arm():
    def with_cloth(frame):
        bare = (frame == WOOD).all(2) & (np.arange(960) < 400)
        frame[bare] = frame[bare] * (0.6, 0.7, 1)
        return frame

    camera = Camera()
    camera.lens = with_cloth
    camera.film(5)
    assert (camera.look.hands, camera.look.covered) == ((), ())
    assert [seen.value for seen in camera.reach(LEFT, (8, 0)) if seen.moved] == [8]


def test_tiles_swept_from_a_plain_table_are_no_bump():
    film, eyes = Film(breakers.demo()), Eyes("tile")
    looks = [eyes.look(film.picture_at(n / 10), n / 10) for n in range(260, 375)]
    assert [seen.value for look in looks[-35:] for seen in look.sightings if seen.moved].count(5) == 4
    assert eyes.background.strayed < 0.002


@pytest.mark.parametrize(
    ("lens", "rate", "cause"),
    [
        (lambda frame: frame // 8, 4, "dark"),
        (lambda frame: cv2.blur(frame, (15, 15)), 4, "blurred"),
        (lambda frame: frame, 1, "slow"),
    ],
)
def test_a_poor_picture_is_named_within_twenty_seconds_and_then_forgotten(lens, rate, cause):
    camera = Camera()
    camera.lens, camera.rate = lens, rate
    camera.film(19)
    assert camera.look.poor == cause
    camera.lens, camera.rate = lambda frame: frame, 4
    camera.film(15)
    assert camera.look.poor is None


def test_a_spoilt_film_is_the_same_each_time_and_differs_by_seed():
    assert Faults.mixed(1, "film") == Faults.mixed(1, "film") != Faults.mixed(2, "film")
    one, again = (Faults.mixed(1, "film").spoilt(WOOD, 1.0) for _ in range(2))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, WOOD)


def test_a_blur_is_told_through_grain():
    camera = Camera(Faults(grain=1))
    camera.film(1)
    sharp, soft = (camera.faults.spoilt(cv2.blur(picture(camera.cards), (n, n)), 1.0) for n in (1, 7))
    assert [camera.eyes._pieces.are_blurred(frame, 0.1) for frame in (sharp, soft)] == [False, True]


@pytest.mark.parametrize("seed", [9, 21, 22])
def test_the_squares_of_a_checked_cloth_are_no_tiles(seed):
    assert find_boxes(draw_checks(Random(seed), 256, 256), "tile", 1) == []


def test_a_dim_picture_stays_as_bright_as_it_was_raised_to():
    small = cv2.resize(WOOD, (384, 216)) // 3
    background = Background(small, WOOD.shape, 0.3)
    bright, nobody = background.picture.mean(), np.zeros(background.size[::-1], np.uint8)
    for _ in range(900):
        background.take(small, None)
        background.learn(nobody, 0.1)
    assert background.picture.mean() > 0.9 * bright > small.mean()


def test_a_dark_table_is_raised_only_until_a_piece_shows_that_the_light_is_good():
    small = cv2.resize(WOOD, (384, 216)) // 3
    background = Background(small, WOOD.shape, 0.3)
    small[100:110, 100:180] = 190
    for _ in range(30):
        background.take(small, None)
        background.learn(np.zeros(background.size[::-1], np.uint8), 0.1)
    assert 190 <= background.picture.max() < 255


@pytest.mark.parametrize("cloth", [(5, 4, 180), (30, 70, 20)], ids=["red", "dark green"])
def test_white_cards_keep_their_colour_however_many_are_laid_on_a_strong_cloth(cloth):
    small = np.full((216, 384, 3), cloth, np.uint8)
    small[20:60, 20:50] = 210
    background, nobody = Background(small, WOOD.shape, 0.3), np.zeros((162, 288), np.uint8)
    for n in range(80):
        small[100:140, 20 : 20 + 4 * n] = 210
        background.take(cv2.add(small, (n // 10, n // 10, 0)), None)  # glare adds to the faint colours
        background.learn(nobody, 0.1)
    assert background.picture[30, 26].tolist() == pytest.approx([210] * 3, abs=35)


def test_a_close_view_leaves_the_hand_model_enough_pixels():
    assert min(Background(WOOD, WOOD.shape, 0.02).size) >= 40


def test_a_table_at_rest_is_looked_at_in_every_other_frame_and_a_busy_one_in_each(monkeypatch):
    camera, taken = Camera(), []
    camera.reach(MIDDLE, (1, 0))
    camera.reach(MIDDLE, (2, 0))
    monkeypatch.setattr(Gate, "sees_motion", lambda *_: not taken.append(1))
    camera.film(2)
    at_rest = len(taken)
    camera.film(2, (LEFT[0], LEFT[1] - 25))
    assert (at_rest, len(taken) - at_rest) == pytest.approx((15, 30), abs=2)


def test_bare_table_is_known_again_in_a_background_that_is_raised_by_less():
    small, outline = cv2.resize(WOOD, (384, 216)) // 3, np.float32([[400, 200], [450, 200], [450, 280], [400, 280]])
    around = Background(small, WOOD.shape, 0.3).colours_around(outline, [])
    small[10:20, 10:40] = 220
    assert Background(small, WOOD.shape, 0.3).unlike(outline, around) < 10
