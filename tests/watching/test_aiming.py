from types import SimpleNamespace

import numpy as np
import pytest

from companion.tracking.looks import Look
from companion.vision.sources import Frame, Source
from companion.watching.aiming import Adviser
from companion.watching.watcher import Watcher
from tests.cli.test_read_and_watch import STOCKS
from tests.vision.camera import picture


class Phone(Source):
    def __init__(self, frames):
        super().__init__()
        self._frames = frames

    def __iter__(self):
        return (Frame(n / 5, frame) for n, frame in enumerate(self._frames))


def held(still):
    return [np.roll(still, 9 * n, axis=1) for n in range(15)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "frames", "ready"),
    [
        ("card", [picture(STOCKS)] * 15, True),
        ("card", [picture({})] * 15, False),
        ("card", held(picture(STOCKS)), False),
        ("tile", held(picture({})) + [picture({})] * 15, True),
        ("tile", [np.full((540, 960, 3), 9, np.uint8)] * 15, False),
    ],
    ids=["dealt", "not dealt", "in a hand", "propped at last", "lying on its lens"],
)
def test_a_camera_is_ready_when_it_stands_still_and_sees_a_deal(kind, frames, ready):
    (watcher := Watcher(Phone(frames), None, kind=kind)).run()
    assert watcher.propping.sees_deal == ready


@pytest.mark.parametrize(
    ("poor", "cure"), [("dark", "lamp"), ("blurred", "Wipe"), ("shaking", "firm"), ("slow", "other programs")]
)
def test_a_poor_picture_is_advised_on_for_as_long_as_it_lasts(poor, cure):
    adviser = Adviser(SimpleNamespace(frame=np.full((90, 160, 3), 128, np.uint8), pieces=[], plane=None), "card")
    adviser.follow(Look(0, poor=poor))
    assert [cure in words for words in adviser.words()[0]] == [True]
    adviser.follow(Look(10))
    assert adviser.words()[0] == []
