import math

import numpy as np
import pytest

from companion.vision.plane.plane import Plane
from companion.vision.reading.readings import Reading
from companion.watching.advice import verdict


def cards(*widths):
    return [Reading(7, 1, np.array([[0, 0], [1, 0], [1, 1.5], [0, 1.5]], np.float32) * width) for width in widths]


def seen_at(degrees):
    return Plane(np.diag([1 / 60, 1 / 60 / math.sin(math.radians(degrees)), 1]))


@pytest.mark.parametrize(
    ("pieces", "degrees", "faults", "will_do", "words"),
    [
        (cards(60), 60, [], None, "lay cards face up"),
        (cards(60, 60, 60), 40, [], True, "will do"),
        (cards(60, 60, 60), 25, [], False, "Put it higher"),
        (cards(60, 60, 25), 60, [], False, "farthest cards look too small"),
        (cards(60, 60, 60), 60, ["Too dark."], False, "will not do yet"),
    ],
)
def test_a_view_is_judged_while_it_is_aimed(pieces, degrees, faults, will_do, words):
    judged = verdict(pieces, seen_at(degrees), "card", faults)
    assert judged.will_do is will_do and words in judged.words
