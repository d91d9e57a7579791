"""Small films in which every frame shows its own time, written as cameras and phones write them."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

SIZE = (320, 176)
BITS = 10  # the time in sixtieths of a second, as black and white bars
MILLISECOND = Fraction(1, 1000)


def picture(t: float, size: tuple[int, int] = SIZE) -> np.ndarray:
    """Bars in the lower half, and a red top left corner that tells which way is up."""
    width, height = size
    image = np.full((height, width, 3), 128, np.uint8)
    image[: height // 4, : width // 4] = (0, 0, 220)
    for bit in range(BITS):
        image[height // 2 :, bit * width // BITS : (bit + 1) * width // BITS] = 255 * (round(t * 60) >> bit & 1)
    return image


def time_shown(image: np.ndarray) -> float:
    height, width = image.shape[:2]
    blue, _, red = image[height // 8, width // 8]
    assert red > 170 > 70 > blue, "the picture is turned or its colours are swapped"
    row = image[height * 3 // 4, :, 1]
    return sum(int(row[(2 * bit + 1) * width // (2 * BITS)] > 128) << bit for bit in range(BITS)) / 60


def steady(seconds: float, rate: int = 15) -> list[float]:
    return [n / rate for n in range(round(seconds * rate))]


def write_film(
    path: Path,
    times: Iterable[float],
    *,
    codec: str = "libx264",
    pixels: str = "yuv420p",
    size: tuple[int, int] = SIZE,
    rate: int = 15,
    rotation: int = 0,
    starts_at: float = 0,
    pixel_shape: Fraction | None = None,
    options: dict[str, str] | None = None,
    taken: str | None = None,
) -> Path:
    """With `rotation`, frames are stored on their side and the file asks for that many degrees anticlockwise."""
    speed = {
        "libx264": {"preset": "ultrafast", "g": "15"},
        "libx265": {"preset": "ultrafast", "x265-params": "log-level=none"},
        "libvpx": {"deadline": "realtime"},
        "libvpx-vp9": {"deadline": "realtime"},
    }
    with av.open(str(path), "w", options=options) as film:
        film.metadata.update({"creation_time": taken} if taken else {})
        stream = film.add_stream(codec, rate=rate, options=speed.get(codec))
        stream.width, stream.height = size[::-1] if rotation % 180 else size
        stream.pix_fmt = pixels
        stream.time_base = stream.codec_context.time_base = MILLISECOND
        if pixel_shape:
            stream.codec_context.sample_aspect_ratio = pixel_shape
        if rotation:
            stream.set_display_rotation(rotation)
        for t in times:
            stored = np.ascontiguousarray(np.rot90(picture(t, size), -rotation // 90))
            frame = av.VideoFrame.from_ndarray(stored, format="bgr24")
            frame.pts, frame.time_base = round((t + starts_at) * 1000), MILLISECOND
            film.mux(stream.encode(frame))
        film.mux(stream.encode())
    return path
