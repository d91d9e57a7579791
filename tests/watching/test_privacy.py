import cv2
import numpy as np
import pytest

from companion.drawing.cards import CARD_SHAPE
from companion.drawing.paint import box
from companion.referee.interpreter import Label
from companion.tracking.looks import Look, Sighting
from companion.tracking.tape import cut, remapped_look
from companion.vision import views
from companion.vision.reading.readings import Reading, read_picture
from companion.watching.album import CloseUp
from companion.watching.privacy import InPlay, Pile, Privacy, Scene
from tests.vision.camera import LEFT, RIGHT, WIDTH, picture

PILE, EDGE = (0.0, 0.0), (5.0, 7.0)


def cleared(*moments, tape=lambda looks: looks):
    """Each moment is its sightings, and the places that the referee then names."""
    in_play, looks = InPlay(), []
    for t, (sightings, named) in enumerate(moments):
        in_play.add(look := Look(t, tuple(Sighting(*seen) for seen in sightings)))
        in_play.name([complex(*place) for place in named])
        looks.append(look)
    return [[seen.value for seen in look.sightings] for look in in_play.cleared(tape(looks))]


def test_a_face_is_cleared_once_its_place_is_named_and_its_twin_in_a_hand_is_not():
    assert cleared(([(PILE, 7), (EDGE, 7), ((8, 8), "back")], []), ([], [PILE])) == [[7, "back"], []]


def test_a_hand_is_not_cleared_by_a_pile_that_is_later_started_where_it_was():
    assert cleared(([(EDGE, 11)], []), ([(EDGE, None)], []), ([(EDGE, 3)], [EDGE])) == [[], [None], [3]]


def test_a_hand_is_not_cleared_by_a_pile_that_once_lay_there():
    moments = ([(EDGE, 3)], [EDGE]), ([(EDGE, None)], []), ([(EDGE, 3), (PILE, 1)], [PILE]), ([], [PILE])
    assert cleared(*moments) == [[3], [None], [1], []]
    assert cleared(*moments, tape=lambda looks: cut(looks, 3)) == [[1, 1]]


def test_a_better_plane_changes_nothing_and_a_back_does_not_tell_what_it_nearly_was():
    in_play, doubled = InPlay(), (2.0, 0, 0, 0, 2, 0, 0, 0, 1)
    look = Look(1, (Sighting((3, 0), 4), Sighting(EDGE, 9), Sighting(PILE, "back", odds=(("back", 0.6), (8, 0.4)))))
    in_play.add(look)
    in_play.add(Look(2, remap=doubled))
    in_play.name([6 + 0j])
    (shown,) = in_play.cleared([remapped_look(look, doubled)])
    assert [(seen.value, seen.odds) for seen in shown.sightings] == [(4, ()), ("back", ())]


@pytest.mark.slow
def test_screens_show_a_pile_and_nothing_of_a_card_that_is_none():
    reading = Reading(7, 1, box(*LEFT, WIDTH, WIDTH * CARD_SHAPE))
    frames = [picture({LEFT: (7, 0), RIGHT: (held, 0)}) for held in (1, 2)]
    scenes = [Scene(frame, [Pile(views.cut(frame, reading, 0), Label(0j, ""))]) for frame in frames]
    one, other = (Privacy(lambda: None, lambda: True).piles(lambda scene=scene: scene) for scene in scenes)
    assert one == other
    whole = cv2.imdecode(np.frombuffer(Privacy(lambda: None, lambda: True).whole(scenes[0]), np.uint8), 1)
    assert [found.value for found in read_picture(whole, "card")] == [7]


def test_the_view_closes_in_on_the_piles_and_only_ever_widens():
    close_up = CloseUp()
    moments = [(900, 250), (1000, 300)], [(400, 250)], [], [(0, 0)]
    windows = [close_up.of(np.reshape(corners, (-1, 2)), (1000, 500)) for corners in moments]
    assert [round(window.right - window.left) for window in windows] == [400, 720, 720, 1000]


def test_a_card_that_was_only_held_over_a_pile_is_not_cleared_with_it():
    in_play, look = InPlay(), Look(1, (Sighting(PILE, 4, glimpsed=(11, 4)),))
    in_play.add(look)
    in_play.name([0j])
    assert [(seen.value, seen.glimpsed) for seen in next(in_play.cleared([look])).sightings] == [(4, ())]
