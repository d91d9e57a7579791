"""A small copy of each frame, held still and levelled, and the table behind the people as such copies have shown it."""

import math

import cv2
import numpy as np

from companion.images import Numbers, Picture
from companion.vision.plane.geometry import moved
from companion.vision.plane.registration import scaling

LEAST_PIXELS, MOST_PIXELS = 64 * 48, 304 * 176  # no table is smaller than the least, whatever one card suggests
FOLLOW_SECONDS = 0.7  # in which the background takes up a change
BEHIND_SECONDS = 30.0  # and one behind somebody, so that no mistake about where people are can last
MOST_GAIN = 2.5
BRIGHTNESS, BURNT = 200, 255  # to which the lightest parts of a dim picture are raised, and at most
UNLIKE_LEVELS = 20  # of 255
LEVEL = 4  # of 255; a smaller change of light is not worth levelling
DRIFT = 0.06  # by which the table may grow lighter or darker than it began
SCANT = 0.25  # of the strongest colour
AROUND = 4.5  # times an outline
ROW_SPREAD = 0.15  # of the ratios of places that have changed with the light alone
_GREY = np.full(3, 1 / 3, np.float32)
_STEPS = np.mgrid[-1:1:5j, -1:1:7j].reshape(2, -1, 1)


def _ground_colour(table: Picture) -> Numbers:
    """Of the middle half of its levels: white cards on a dark cloth must not pass for more light."""
    levels = np.sort(table[::5, ::7].reshape(-1, 3).T, kind="stable")
    return np.asarray(levels[:, levels.shape[1] // 4 :][:, : levels.shape[1] // 2 + 1].mean(1) + 1)


def _ratio(then: Numbers, now: Numbers) -> Numbers:
    """A red cloth has too little green to measure the light by, so its red speaks for that too."""
    return np.where(np.minimum(then / then.max(), now / now.max()) < SCANT, then.max() / now.max(), then / now)


class Background:
    def __init__(self, small: Picture, shape: tuple[int, ...], zoom: float) -> None:
        """`zoom` is the wanted scale, from a frame of this `shape`."""
        least, most = (math.sqrt(pixels / (shape[0] * shape[1])) for pixels in (LEAST_PIXELS, MOST_PIXELS))
        self.zoom, fitted = zoom, min(max(zoom, least), 1.0, most)
        self.size = max(1, round(shape[1] * fitted)), max(1, round(shape[0] * fitted))
        self.frame_size = shape[1], shape[0]
        self._resized = scaling(self.size[0] / shape[1], self.size[1] / shape[0])
        self.from_frame = self._resized  # from the latest frame's pixels to these
        self._to_frame = np.linalg.inv(self.from_frame)
        first = cv2.resize(small, self.size, interpolation=cv2.INTER_AREA)
        self.picture = cv2.convertScaleAbs(first, alpha=float(np.clip(BRIGHTNESS / (first.max() + 1.0), 1, MOST_GAIN)))
        self.table, self._mean = self.picture, self.picture.astype(np.float32)
        self._colour = _ground_colour(self.table)
        self._clear: Picture = np.full(self.size[::-1], 255, np.uint8)

    @property
    def swayed(self) -> Numbers:
        """From these pixels to those of a small copy of the latest frame."""
        return self._resized @ self._to_frame

    @property
    def strayed(self) -> float:
        """How far the camera has moved since this background was begun, as a share of the picture's width."""
        corners = np.array([[0, 0], self.size], np.float32)
        return float(np.abs(moved(corners, self.swayed) - corners).max() / self.size[0])

    def rescaled(self, shape: tuple[int, ...], zoom: float) -> "Background":
        """The same table at another scale, as the camera now sees it."""
        table, picture = (
            cv2.warpPerspective(one, self.swayed, self.size, borderMode=cv2.BORDER_REPLICATE)
            for one in (self.table, self.picture)
        )
        other = Background(table, shape, zoom)
        other.take(picture, None)
        return other

    def differs(self) -> float:
        """The share of the picture that is unlike the table."""
        return float((cv2.absdiff(self.picture[::6, ::6], self.table[::6, ::6]).max(2) > UNLIKE_LEVELS).mean())

    def take(self, small: Picture, shift: Numbers | None) -> None:
        if shift is not None:
            self._to_frame = shift @ self._to_frame
            self.from_frame = np.linalg.inv(self._to_frame)
        picture = cv2.resize(
            small, self.size, interpolation=cv2.INTER_AREA if len(small) > 2 * self.size[1] else cv2.INTER_LINEAR
        )
        if self.from_frame is not self._resized:
            back = self.from_frame @ np.linalg.inv(self._resized)
            picture = cv2.warpPerspective(picture, back, self.size, borderMode=cv2.BORDER_REPLICATE)
        self.picture = self._levelled(picture)

    def _levelled(self, picture: Picture) -> Picture:
        """Exposure and white balance change each colour as a whole, and a flickering lamp changes each row."""
        unlike = (cv2.absdiff(picture[::3, ::8], self.table[::3, ::8])[..., 1] > LEVEL) & (self._clear[::3, ::8] > 0)
        back = _ratio(self._colour, _ground_colour(self.table))  # the table follows the frames, and may fade
        pull = np.clip(1, back / (1 + DRIFT), back / (1 - DRIFT))
        if unlike.mean() < 0.1 and (pull == 1).all():
            return picture
        then, now, clear = self._mean[::2, ::8] + 1, picture[::2, ::8] + np.float32(1), self._clear[::2, ::8] > 0
        grey = then @ _GREY
        lighter = np.median((grey / (now @ _GREY))[clear]) if clear.any() else 1
        usual = clear & (abs(now * lighter - then) @ _GREY < ROW_SPREAD * grey)  # skin on a red cloth is not
        gains = _ratio(usual.ravel() @ then.reshape(-1, 3) + 1, usual.ravel() @ now.reshape(-1, 3) + 1)
        rest = np.sort(np.where(clear, grey / (now @ (gains * _GREY)), np.nan), axis=1)
        low, middle, high = np.take_along_axis(rest, (clear.sum(1)[:, None] * (0.25, 0.5, 0.75)).astype(int), 1).T
        rows = np.where(high - low < ROW_SPREAD, middle, 1)  # an arm that lies along a row is no flicker
        rows = cv2.resize(cv2.blur(rows[:, None].astype(np.float32), (1, 3)), (1, len(picture)))
        if gains.min() > 1 + DRIFT and int(picture.max()) * (gains * pull).max() > BURNT:
            self._colour *= 1 - DRIFT  # it was a dark table, and no dim picture
        light = (rows * gains * pull).clip(1 / MOST_GAIN, MOST_GAIN).astype(np.float32)
        return cv2.multiply(picture, cv2.repeat(light[:, None], 1, self.size[0]), dtype=cv2.CV_8U)

    def learn(self, people: Picture, seconds: float) -> None:
        self._clear = cv2.bitwise_not(cv2.dilate(people, np.ones((7, 7), np.uint8)))
        cv2.accumulateWeighted(self.picture, self._mean, min(1, seconds / BEHIND_SECONDS))
        cv2.accumulateWeighted(self.picture, self._mean, min(1, seconds / FOLLOW_SECONDS), self._clear)
        self.table = cv2.convertScaleAbs(self._mean)

    def accept(self, outline: Numbers, grow: float = 1.0) -> None:
        """What the frame shows in this outline is the table."""
        there = self.mask([outline + (outline - outline.mean(0)) * (grow - 1)]) > 0
        self._mean[there] = self.picture[there]

    def to_frame(self, points: Numbers) -> Numbers:
        return moved(points, self._to_frame)

    def shares(self, mask: Picture, outlines: list[Numbers], grow: float = 1.0) -> list[float]:
        """How much of each outline in the frame lies in a mask of this picture."""
        return list((mask[self._grid(outlines, grow)].mean(1) / 255).tolist()) if outlines else []

    def mask(self, outlines: list[Numbers]) -> Picture:
        """Of outlines in the frame, with a pixel to spare."""
        mask = np.zeros_like(self._clear)
        for corners in moved(np.array(outlines), self.from_frame).reshape(-1, 4, 2) if outlines else ():
            cv2.fillConvexPoly(mask, corners.round().astype(np.int32), [255])
        return np.asarray(cv2.dilate(mask, np.ones((3, 3), np.uint8)))

    def unlike(self, outline: Numbers, around: Numbers) -> float:
        """By how many levels most of an outline differs from the nearest of those `colours_around`."""
        colours, bare = self.picture[self._grid([outline], 0.9)][0], around * _ground_colour(self.table).max()
        return float(np.percentile(np.abs(colours[:, None] - bare).max(2).min(1, initial=255), 75))

    def colours_around(self, outline: Numbers, pieces: list[Numbers]) -> Numbers:
        """Of the bare table, as shares of its brightness, since a later background may be raised by more or less."""
        points = self._grid([outline], AROUND)
        bare = (self._clear & ~self.mask([outline, *pieces]))[points] > 0
        return np.asarray(self.picture[points][bare] / _ground_colour(self.table).max())

    def _grid(self, outlines: list[Numbers], grow: float) -> tuple[Numbers, Numbers]:
        corners = moved(np.array(outlines), self.from_frame).reshape(-1, 4, 1, 2).transpose(1, 0, 2, 3)
        across, along = (corners[1] - corners[0]) * grow / 2, (corners[2] - corners[1]) * grow / 2
        points = (corners.mean(0) + _STEPS[0] * across + _STEPS[1] * along).round().astype(int)
        x, y = points.clip(0, np.array(self.size) - 1).transpose(2, 0, 1)
        return y, x
