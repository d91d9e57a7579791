import numpy as np
import pytest

from companion.vision.sources import Frame, Source
from companion.watching.watcher import Watcher
from tests.cli.test_read_and_watch import STOCKS
from tests.vision.test_eyes import picture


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
