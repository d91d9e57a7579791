import numpy as np

from companion.vision.reading.crops import LABELS
from companion.vision.reading.mirror import Mirror

CROP = np.zeros((4, 4, 3), np.uint8)
CROP[:, 0] = 255


class Backwards:
    """Is sure of an 8 in the flipped crop, and of nothing in the plain one."""

    find = None

    def odds(self, crops):
        eight, unsure = np.eye(len(LABELS))[LABELS.index(8)], np.full(len(LABELS), 1 / len(LABELS))
        return np.array([eight if crop[0, -1, 0] else unsure for crop in crops])


def test_it_takes_more_than_one_crop_to_show_a_mirror():
    mirror = Mirror(Backwards())
    mirror.odds([CROP])
    assert not mirror.mirrored
    mirror.odds([CROP])
    assert mirror.mirrored
