"""Video files, decoded in a thread and timed by their own clock."""

import math
import os
import queue
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from companion.errors import BadInput
from companion.language import phrase
from companion.vision.pictures import check_file
from companion.vision.plane.registration import small_copy
from companion.vision.sources.base import FRAME_SECONDS, Frame, Source, Thinner, check_frame_size
from companion.vision.sources.capture import open_video, square_pixels
from companion.vision.sources.movie_header import movie_header

LARGE_PIXELS = 4_000_000  # above 1440p: every such frame that is held counts
AHEAD_FRAMES = (6, 1)  # being decoded or waiting, of a usual film and of a large one: 37 MB at 1080p, 25 MB at 4K
DECODING_THREADS = (4, 1)  # likewise; at 4K each holds 28 MB, and left alone OpenCV takes one for every core
MAX_HOURS = 24
GAP_SECONDS = 0.25  # a longer gap means that the recorder left out frames in which nothing changed
REPEAT_SECONDS = 3.0  # of such a gap we replay this much, so that piles are seen to lie still
DAMAGED_FRAMES = 300  # in a row, before we take it for the end
CUT_OFF_SECONDS = 2.0  # sound may run on this long after the last frame of a whole file
LATE_SECONDS = 1.0  # a paced film that falls further behind does not hurry to catch up
POLL_SECONDS = 0.1  # how soon a waiting thread notices close()
PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".avif", ".bmp", ".tif", ".tiff"}


class Recording(Source):
    def __init__(self, path: Path, *, paced: bool = False) -> None:
        super().__init__()
        self._name, self._paced = path.name, paced
        self._capture = _open(path)
        rate, count = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._step = 1 / rate if 1 <= rate <= 240 else 1 / 30  # for frames that carry no time
        plays_for, self.taken = movie_header(path)
        if rate > 0 and count > 1:  # what a browser recorded has no length
            self.seconds, self.progress = min(count / rate, plays_for or math.inf), 0.0
            if self.seconds > MAX_HOURS * 3600:
                raise BadInput(
                    phrase(
                        "{path} lasts {hours} hours; the most is {max_hours}.",
                        path=path,
                        hours=f"{self.seconds / 3600:.0f}",
                        max_hours=MAX_HOURS,
                    )
                )
        self._ahead: queue.Queue[Frame | Exception | None] = queue.Queue()
        self._room = threading.Semaphore(AHEAD_FRAMES[_is_large(self._capture)])
        self._ended = False
        self.start = 0.0  # the second before which frames are passed over
        self._start_reader(self._decode)

    def __iter__(self) -> Iterator[Frame]:
        began: float | None = None
        while not self._ended and not self._closed.is_set():
            try:
                frame = self._ahead.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            self._room.release()
            if not isinstance(frame, Frame):
                self._ended = True
                if frame:
                    raise frame
                self.progress = 1.0
                return
            if frame.t < self.start:
                continue
            if self._paced:
                if began is None or time.monotonic() - began > frame.t + LATE_SECONDS:
                    began = time.monotonic() - frame.t
                self._closed.wait(began + frame.t - time.monotonic())
            if self.seconds:
                self.progress = min(frame.t / self.seconds, 1.0)
            yield frame

    def _decode(self) -> None:
        """A frame is not made until there is room for it."""
        frames = self._frames()
        try:
            while not self._closed.is_set():
                if self._room.acquire(timeout=POLL_SECONDS):
                    self._ahead.put(next(frames))
        except StopIteration:
            self._ahead.put(None)
        except Exception as error:  # raised again in the consumer's thread
            self._ahead.put(error)
        finally:
            self._capture.release()

    def _frames(self) -> Iterator[Frame]:
        thinner = Thinner()
        last: Frame | None = None
        t = 0.0
        for t in self._times():
            if last and t - last.t > GAP_SECONDS:
                repeats = round(min(t - last.t, REPEAT_SECONDS) / FRAME_SECONDS)
                yield from (last._replace(t=last.t + n * FRAME_SECONDS) for n in range(1, repeats))
                last = None
            if not thinner.wants(t):
                continue  # decoded, as later frames build on it, but never turned into BGR
            decoded, image = self._capture.retrieve()
            if decoded:
                last = Frame(t, shown := square_pixels(self._capture, image), small_copy(shown))
                yield last
        if self.seconds and t < self.seconds - CUT_OFF_SECONDS and not self._closed.is_set():
            self.status = phrase(
                "{name} is cut off after {watched} of its {seconds} seconds.",
                name=self._name,
                watched=round(t),
                seconds=round(self.seconds),
            )

    def _times(self) -> Iterator[float]:
        """Grab each frame in turn (the first is grabbed already) and give its time, which always rises."""
        t, stamp = 0.0, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        yield t
        while not self._closed.is_set() and _grab(self._capture):
            before, stamp = stamp, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            t += stamp - before if stamp > before else self._step  # joined recordings start their clocks again
            yield t


def _is_large(capture: cv2.VideoCapture) -> bool:
    return capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > LARGE_PIXELS


def _grab(capture: cv2.VideoCapture) -> bool:
    return any(capture.grab() for _ in range(DAMAGED_FRAMES))


def _open(path: Path) -> cv2.VideoCapture:
    """A capture with its first frame grabbed."""
    check_file(path)
    with path.open("rb") as file:
        head = file.read(512)
    if path.suffix.lower() in PICTURE_SUFFIXES:
        cause = phrase("{path} is a picture, not a video.", path=path)
        raise BadInput(f"{cause} `companion read` takes pictures.", cause)
    # FFmpeg would play text as ANSI art, and fetch whatever a playlist names.
    if head.startswith((b"#EXTM3U", b"ffconcat")) or all(byte >= 32 or byte in b"\t\r\n" for byte in head):
        raise BadInput(phrase("{path} is text, not a video.", path=path))
    try:
        address = str(path.resolve()).encode().decode()  # absolute, so that "a:b.mp4" is not taken for a protocol
    except UnicodeError:
        raise BadInput(phrase("{path} has a name that is not valid Unicode. Rename it.", path=path)) from None
    capture = open_video(address, cv2.CAP_PROP_N_THREADS, min(DECODING_THREADS[0], os.cpu_count() or 1))
    if _is_large(capture):
        capture.release()
        capture = open_video(address, cv2.CAP_PROP_N_THREADS, DECODING_THREADS[1])
    if not capture.isOpened():
        if head[4:8] == b"ftyp":
            raise BadInput(
                phrase("{path} holds no video, or was cut off before the recorder wrote its index.", path=path)
            )
        raise BadInput(phrase("{path} is not a video that can be read.", path=path))
    width, height = (round(capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
    check_frame_size(str(path), width, height)
    if not _grab(capture):
        codec = (int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little").decode("ascii", "ignore")
        raise BadInput(
            phrase(
                "{path} has no frame that can be decoded (its codec is {codec}).",
                path=path,
                codec=codec.strip(chr(0)) or "unknown",
            )
        )
    return capture
