"""Drawn frames through the real eyes."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.drawing.cards import CARD_SHAPE
from companion.drawing.paint import box, lay
from companion.drawing.tiles import TileStyle
from companion.vision.eyes import Eyes
from companion.vision.plane.geometry import moved, outline
from companion.vision.plane.plane import Plane, flatten_by_pieces
from companion.vision.reading.readings import Reading, in_reading_order, read_picture
from companion.watching.advice import advice
from tests.vision.camera import LEFT, MIDDLE, RIGHT, STYLE, WIDTH, WOOD, Camera, picture

pytestmark = pytest.mark.slow


@pytest.fixture
def camera():
    return Camera()


def test_the_first_look_reports_every_piece_in_card_widths(camera):
    by_value = {seen.value: complex(*seen.at) for seen in camera.first}
    assert set(by_value) == {7, 9, "back"}
    assert abs(by_value[7] - by_value[9]) == pytest.approx(abs(complex(*LEFT) - complex(*RIGHT)) / WIDTH, rel=0.08)


def test_a_laid_card_comes_with_its_touch_and_its_arm(camera):
    (seen,) = camera.reach(MIDDLE, (1, 5), seconds=1)
    assert seen.value == 1
    assert seen.touch == pytest.approx(1, abs=0.25)
    assert seen.arm[1] > seen.at[1] + 3


def test_covered_is_not_empty(camera):
    assert camera.film(12, (LEFT[0], LEFT[1] - 70)) == []
    assert len(camera.look.covered) == 1
    assert [seen for seen in camera.film(1) if seen.moved] == []


def test_a_hand_whose_sleeve_cannot_be_seen_still_covers(camera):
    def without_sleeve(frame):
        frame[LEFT[1] + 110 :, :400] = WOOD[LEFT[1] + 110 :, :400]
        return frame

    camera.lens = without_sleeve
    assert camera.film(3, (LEFT[0], LEFT[1] - 70)) == []
    assert len(camera.look.covered) == 1
    camera.cards[LEFT] = (8, 0)
    assert [seen.value for seen in camera.film(1)] == [8]


def test_a_card_taken_away_leaves_bare_table(camera):
    assert [seen.value for seen in camera.reach(LEFT, None)] == [None]


@pytest.mark.parametrize(("turn", "differs"), [(2, False), (6, True), (182, True)])
def test_a_value_landing_on_itself_shows_in_its_pose(camera, turn, differs):
    assert [(seen.value, seen.moved) for seen in camera.reach(LEFT, (7, turn))] == [(7, differs)]


def test_a_bumped_camera_changes_no_place(camera):
    camera.lens = lambda frame: cv2.warpAffine(
        frame, cv2.getRotationMatrix2D((100, 100), 1.5, 1.01), (960, 540), borderMode=cv2.BORDER_REFLECT
    )
    assert [seen for seen in camera.film(2) if seen.moved] == []
    (seen,) = camera.reach(RIGHT, (10, 0))
    assert complex(*seen.at) == pytest.approx(next(complex(*s.at) for s in camera.first if s.value == 9), abs=0.15)


def test_a_dimmed_light_is_no_change(camera):
    camera.lens = lambda frame: cv2.convertScaleAbs(frame, alpha=0.55)
    assert camera.film(2) == []
    assert [seen.value for seen in camera.reach(MIDDLE, (2, 0))] == [2]


def test_a_blocked_lens_is_blind_and_then_catches_up(camera):
    camera.lens = lambda frame: np.full_like(frame, 4)
    assert camera.film(3) == []
    assert camera.look.blind
    camera.lens, camera.cards[MIDDLE] = lambda frame: frame, (3, 0)
    assert [seen.value for seen in camera.film(2) if seen.moved] == [3]


@pytest.mark.parametrize("zoom", [0.6, 1, 3])
def test_a_photo_is_read_at_any_size(zoom):
    values = [1, 6, 9, 12, "W", "back"]
    frame = picture({(150 + 130 * n, 270): (value, 50 * n) for n, value in enumerate(values)})
    readings = in_reading_order(read_picture(cv2.resize(frame, None, fx=zoom, fy=zoom), "card"))
    assert [reading.value for reading in readings] == values


@pytest.mark.parametrize("frame", [WOOD, WOOD[:1, :1], np.zeros((90, 2000, 3), np.uint8)])
def test_a_picture_with_no_cards_has_no_readings(frame):
    assert read_picture(frame, "card") == []


def test_the_tilt_is_found_from_how_the_cards_shrink():
    tilt = np.array([[1, 0.2, 0], [0, 1, 0], [0, 0.0004, 1]])
    cards = [Reading(1, 1, moved(box(x, y, 60, 94), tilt)) for x in (100, 500, 900) for y in (60, 330, 600)]
    outlines = [card.corners for card in cards]
    table = Plane.sized_by(flatten_by_pieces(outlines, "card", 960, 540), outlines)
    assert max(card.width for card in cards) / min(card.width for card in cards) > 1.2
    assert [np.linalg.norm(np.diff(moved(c.corners[:2], table.matrix), axis=0)) for c in cards] == pytest.approx(
        [1] * 9, abs=0.04
    )


def test_breakers_finds_the_tilt_from_the_first_trick():
    tilt = np.array([[1, 0.3, 0], [0, 1.35, 0], [0, 0.0007, 1]])
    style, eyes, heap = TileStyle(STYLE.lettering, 5), Eyes("tile"), {(820, 270): "back"}
    near, far = ({(x + 60 * n, y): 3 + n for n in range(3)} for x, y in ((420, 80), (400, 460)))
    clock = (n / 15 for n in range(1000))

    def film(tiles):
        frame = WOOD.copy()
        for (x, y), value in tiles.items():
            lay(frame, style.draw(value), box(x, y, 50, 50 * style.shape))
        frame = cv2.warpPerspective(frame, tilt, (960, 540), borderMode=cv2.BORDER_REFLECT)
        return [seen for _ in range(25) for seen in eyes.look(frame, next(clock)).sightings if not seen.again]

    def spacing(row):
        first, _, last = sorted(seen.at for seen in [seen for seen in row if seen.value not in (None, "back")][-3:])
        return math.dist(first, last) / 2

    first_trick = film(heap | near), film(heap | near | far)
    heap_was = eyes.plane.place(moved(list(heap), tilt)[0].tolist())
    film(heap), film(heap)  # with no hand seen, it takes longer to believe that they have gone
    second_trick = film(heap | near), film(heap | near | far)
    assert [spacing(row) for row in (*first_trick, *second_trick)] == pytest.approx([1.2] * 4, abs=0.1)
    assert eyes.plane.place(moved(list(heap), tilt)[0].tolist()) == pytest.approx(heap_was, abs=0.1)


@pytest.mark.parametrize(
    ("spoil", "zoom", "at", "word"),
    [
        (lambda frame: frame, 1, MIDDLE, None),
        (lambda frame: frame // 6, 1, MIDDLE, "dark"),
        (lambda frame: cv2.GaussianBlur(frame, (0, 0), 3), 1, MIDDLE, "blurred"),
        (lambda frame: cv2.resize(frame, None, fx=0.5, fy=0.5), 0.5, MIDDLE, "small"),
        (lambda frame: frame, 1, (30, 270), "out of the picture"),
    ],
)
def test_advice_names_what_is_wrong_with_the_picture(spoil, zoom, at, word):
    said = advice(spoil(picture({at: (8, 0)})), [Reading(8, 1, box(*at, WIDTH, WIDTH * CARD_SHAPE) * zoom)], "card")
    assert [word in line for line in said] == [True] * bool(word)


def shaded_to(at, sway):
    """The shadow of somebody beyond the picture's edge reaches a place, and never keeps still."""

    def lens(frame):
        frame[at[1] - 20 :, at[0] - 20 : at[0] + 20] = frame[at[1] - 20 :, at[0] - 20 : at[0] + 20] * 0.7
        frame[480:, at[0] + 20 : at[0] + 60 + sway] = frame[480:, at[0] + 20 : at[0] + 60 + sway] * 0.6
        return frame

    return lens


def test_a_card_under_a_shadow_that_looks_like_a_hand_is_read_within_three_seconds(camera):
    camera.cards[MIDDLE], seen = (4, 0), []
    for step in range(22):
        camera.lens = shaded_to((MIDDLE[0], MIDDLE[1] + 60), 40 * (step % 2))
        seen += camera.film(2 / 15)
    assert [sighting.value for sighting in seen if sighting.moved] == [4]


def test_fingers_at_the_edge_of_a_card_have_touched_it(camera):
    sightings = camera.film(0.1, (MIDDLE[0] + 45, 500)) + camera.film(0.8, (MIDDLE[0] + 45, MIDDLE[1] - 20))
    camera.cards[MIDDLE] = (1, 0)
    (seen,) = sightings + camera.film(0.6)
    assert seen.touch > 0.5


def test_a_card_on_a_tall_pile_is_read_while_the_hand_waits_beside_it(camera):
    camera.cards[MIDDLE] = (4, 0)
    camera.film(2)
    camera.cards[MIDDLE], seen = (8, 0), camera.film(0.3, MIDDLE)
    for step in range(8):
        shade = shaded_to((MIDDLE[0], MIDDLE[1] + 75), 40 * (step % 2))
        side = (MIDDLE[0] - 28, MIDDLE[1] + 44), (MIDDLE[0] + 28, MIDDLE[1] + 70)
        camera.lens = lambda frame, shade=shade, side=side: shade(cv2.rectangle(frame, *side, (235, 235, 235), -1))
        seen += camera.film(2 / 15)
    assert [sighting.value for sighting in seen] == [8]


def test_a_card_that_is_held_still_over_a_pile_is_not_read(camera):
    camera.cards[MIDDLE] = (4, 0)
    camera.film(2)
    camera.cards[MIDDLE] = (8, 0)
    assert camera.film(1.5, (MIDDLE[0], MIDDLE[1] + 30)) == []


def test_fingers_that_stay_at_a_pile_which_has_just_changed_are_not_idle(camera):
    camera.cards[MIDDLE] = (4, 0)
    camera.film(2)
    camera.reach(MIDDLE, (8, 0), seconds=0.2)
    camera.film(2.5, (MIDDLE[0], MIDDLE[1] - 25))
    assert len(camera.look.hands) == 1


def test_an_arm_that_rests_across_a_row_of_piles_does_not_empty_them(camera):
    row = [(MIDDLE[0], y) for y in range(120, 500, 64)]
    camera.cards |= {at: (n + 3, 90) for n, at in enumerate(row)}
    camera.film(3)
    camera.lens = lambda frame: cv2.rectangle(
        frame, (MIDDLE[0] - 34, 60), (MIDDLE[0] + 34, 540), np.multiply(cv2.mean(WOOD), 0.8).tolist(), -1
    )
    assert [seen for seen in camera.film(3) if seen.value is None] == []


def test_a_card_that_shows_between_the_fingers_is_glimpsed():
    camera = Camera()
    for value in (8, 9):
        camera.cards[LEFT] = value, value
        camera.film(0.5, (LEFT[0] + 22, LEFT[1] - 10))
    assert [(seen.value, seen.glimpsed[:1]) for seen in camera.film(1) if seen.moved] == [(9, (8,))]


def test_a_small_card_with_table_all_round_it_is_no_white_card(camera):
    frame, surveyor = picture({LEFT: (7, 2)}), camera.eyes.surveyor
    lay(frame, STYLE.draw(8), box(*MIDDLE, 0.42 * WIDTH, 0.42 * WIDTH * CARD_SHAPE))
    boxed = [Reading(8, 1, box(*at, WIDTH, WIDTH * CARD_SHAPE), belief=0.6) for at in (MIDDLE, LEFT)]
    assert [surveyor.is_on_a_screen(frame, reading) for reading in boxed] == [True, False]


def test_a_card_that_the_finder_cannot_see_does_not_leave_its_pile_as_it_was(camera, monkeypatch):
    monkeypatch.setattr(camera.eyes.surveyor, "read", lambda *_: [])
    name = camera.eyes.surveyor.name
    monkeypatch.setattr(camera.eyes.surveyor, "name", lambda *given: replace(name(*given), belief=0.3))
    assert [seen.value for seen in camera.reach(LEFT, (8, 2)) + camera.film(1) if seen.moved] == [8]


def test_a_tile_that_the_finder_misses_is_read_in_its_place_in_the_set(monkeypatch):
    style, eyes, frame = TileStyle(STYLE.lettering, 5), Eyes("tile"), WOOD.copy()
    for n in range(4):
        lay(frame, style.draw(2 + n), box(400 + 52 * n, 270, 50, 50 * style.shape))
    read = eyes.surveyor.read
    monkeypatch.setattr(eyes.surveyor, "read", lambda *a, **k: [tile for tile in read(*a, **k) if tile.value != 5])
    for n in range(30):
        eyes.look(frame, n / 15)
    assert sorted(piece.reading.value for piece in eyes.pieces) == [2, 3, 4, 5]


def test_an_outline_keeps_near_its_box_whatever_is_printed_there():
    corners = box(100, 100, 40, 62)
    for seed in range(60):
        frame, rng = np.full((200, 200, 3), 128, np.uint8), np.random.default_rng(seed)
        for start, end in rng.integers(40, 160, (12, 2, 2)).tolist():
            cv2.line(frame, start, end, (255, 255, 255), 3)
        assert np.linalg.norm(outline(frame, corners) - corners, axis=1).max() < 40
