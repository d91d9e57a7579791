"""Whether a piece lies exactly as it did. Nothing else shows a card that has landed on its twin."""

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.reading.crops import CROP_SIZE, straighten

ALIKE = 0.93  # correlation; a card shifted by a fiftieth of its width falls below it
HALF_ALIKE = 0.96  # a finger or a hard shadow spoils one part, and a movement every part
LEAST_LIKENESS = 0.65  # grain and blur take it down this far
TURNED = 0.03  # by which a card that lies the other way up is more like itself turned round
MOST_SHIFT = 0.9  # pixels of the crop
BANDS = {"card": (0.8, 2.5), "tile": (1.6, 4.0)}  # likewise; a tile is so small that finer detail is mostly grain
HALVES = np.s_[: CROP_SIZE // 2], np.s_[CROP_SIZE // 2 :], np.s_[:, : CROP_SIZE // 2], np.s_[:, CROP_SIZE // 2 :]
_DOWN, _ACROSS = np.indices((CROP_SIZE, CROP_SIZE), np.float32) / (CROP_SIZE / 2) - 1


def _detail(frame: Picture, corners: Numbers, kind: str) -> Numbers:
    """A place's fine detail, which light and soft shadows leave alone."""
    grey = cv2.cvtColor(straighten(frame, corners), cv2.COLOR_BGR2GRAY).astype(np.float32)
    band = np.subtract(*(cv2.GaussianBlur(grey, (0, 0), spread) for spread in BANDS[kind]))
    return np.asarray(band / (cv2.norm(band) + 1e-6))


def _likeness(one: Numbers, other: Numbers) -> float:
    return float(np.vdot(one, other) / (cv2.norm(one) * cv2.norm(other) + 1e-9))


def _is_turned(known: Numbers, fine: Numbers) -> bool:
    """The box is never quite in a card's middle, so each way up is tried a few pixels to all sides."""
    inner = fine[3:-3, 3:-3]
    same, turned = (cv2.matchTemplate(known, one, cv2.TM_CCORR_NORMED).max() for one in (inner, cv2.flip(inner, -1)))
    return bool(turned > same + TURNED)


class Pose:
    def __init__(self, frame: Picture, corners: Numbers, kind: str, earlier: "Pose | None" = None) -> None:
        """A piece's first look is remembered beside its latest, which a finger or a shadow may have spoilt."""
        self._looks: list[Numbers] = [*(earlier._looks[:1] if earlier else ()), _detail(frame, corners, kind)]
        self._kind = kind
        self.is_plain = True  # the latest comparison left no room for another value in the same pose

    def is_kept(self, frame: Picture, corners: Numbers) -> bool:
        """Grain, blur and shadows spoil the fine detail, but only a movement is explained by a shift or a turn."""
        fine = _detail(frame, corners, self._kind)
        known = max(self._looks, key=lambda look: float(np.vdot(look, fine)))
        likeness = float(np.vdot(known, fine))
        self.is_plain = likeness > ALIKE
        if self.is_plain or any(_likeness(known[half], fine[half]) > HALF_ALIKE for half in HALVES):
            return True
        if likeness < LEAST_LIKENESS or _is_turned(known, fine):
            return False
        down, across = np.gradient((known + fine) / 2)
        slopes = np.stack([across, down, across * _DOWN, down * _ACROSS]).reshape(4, -1)
        shift = np.linalg.solve(slopes @ slopes.T + 1e-6 * np.eye(4), slopes @ (fine - known).ravel())
        return bool(np.linalg.norm(shift * (1, 1, 0.6, 0.6)) < MOST_SHIFT)
