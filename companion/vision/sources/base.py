"""What all sources share."""

import atexit
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple, Self

from companion.errors import BadInput
from companion.images import Picture

FRAME_SECONDS = 1 / 15  # hands are slow: more frames than this cost time and show nothing new
MAX_FRAME_PIXELS = 40_000_000  # above 8K video
CLOSE_SECONDS = 1.0  # for a reader to let go of its camera; a stalled one is left to its own timeout
EXIT_SECONDS = 27.0  # longer than any of OpenCV's timeouts


class Frame(NamedTuple):
    t: float  # seconds since the source began
    image: Picture  # may be handed out again, so never draw on it
    small: Picture | None = None  # its `small_copy`, if the thread that decoded it had the time


class Source(ABC):
    """Frames in order of time. A new loop over the same source goes on where the last one stopped."""

    live: bool = False
    status: str = ""  # what is wrong, in plain words
    progress: float | None = None  # 0 to 1, if the length is known
    seconds: float | None = None
    taken: datetime | None = None  # if a film says when

    def __init__(self) -> None:
        self._closed = threading.Event()
        self._reader: threading.Thread | None = None

    @abstractmethod
    def __iter__(self) -> Iterator[Frame | None]:
        """None stands for half a second in which a live source had no picture."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the frames. Safe from any thread, and more than once."""
        self._finish(CLOSE_SECONDS)

    def _start_reader(self, read: Callable[[], None]) -> None:
        def run() -> None:
            try:
                read()
            finally:
                _reading.discard(self)

        _reading.add(self)
        reader = threading.Thread(target=run, name="frames", daemon=True)
        reader.start()
        self._reader = reader

    def _finish(self, seconds: float) -> None:
        self._closed.set()
        if self._reader:
            self._reader.join(seconds)


_reading: set[Source] = set()


@atexit.register
def _stop_readers() -> None:
    # A thread that is still inside OpenCV when Python ends can abort the process.
    for source in list(_reading):
        source._finish(EXIT_SECONDS)


class Thinner:
    """Picks at most one frame for each FRAME_SECONDS, on average, whatever the rate they come at."""

    def __init__(self) -> None:
        self._due = -1.0

    def wants(self, t: float) -> bool:
        slack = FRAME_SECONDS / 4  # clocks jitter, and files round their times
        if t < self._due - slack:
            return False
        self._due = max(self._due, t - slack) + FRAME_SECONDS
        return True


def check_frame_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_FRAME_PIXELS:
        raise BadInput(f"{name} is {width} by {height} pixels; the most is {MAX_FRAME_PIXELS // 10**6} million.")
