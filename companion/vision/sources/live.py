"""Cameras, streams and phones: only the newest frame counts, and whatever drops out is waited for."""

import threading
import time
from collections.abc import Iterator

import cv2
import numpy as np

from companion.errors import BadInput
from companion.images import Picture
from companion.language import phrase
from companion.vision.pictures import jpeg_size
from companion.vision.sources.base import Frame, Source, Thinner, check_frame_size
from companion.vision.sources.capture import Device, square_pixels

TICK_SECONDS = 0.5  # how often the consumer hears from us when there is no picture
SILENT_SECONDS = 2.0  # a shorter hiccup is not worth a warning
RETRY_SECONDS = 1.0
FROZEN_SECONDS = 20.0  # a sensor's noise changes some pixel sooner, even after compression
FIRST_PICTURE_SECONDS = 30.0  # the slowest webcams open within this
MAX_PUSH_BYTES = 16_000_000  # several times a 4K JPEG


class LiveSource(Source):
    live = True

    def __init__(self, name: str, status: str) -> None:
        super().__init__()
        self.status = status
        self.dropped = 0  # frames that went stale before anyone took them
        self._name = name
        self._began = time.perf_counter()
        self._news = threading.Condition()
        self._newest: Frame | None = None
        self._heard_at: float | None = None

    def __iter__(self) -> Iterator[Frame | None]:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._newest or self._closed.is_set(), TICK_SECONDS)
                frame, self._newest = self._newest, None
                if not self.status and self._heard_at is not None and self._now() - self._heard_at > SILENT_SECONDS:
                    self.status = phrase("{name} has stopped sending pictures. Waiting for it.", name=self._name)
            if self._closed.is_set():
                return
            yield frame

    def close(self) -> None:
        super().close()
        with self._news:
            self._news.notify_all()

    def _now(self) -> float:
        return time.perf_counter() - self._began

    def _offer(self, image: Picture, status: str = "") -> None:
        with self._news:
            self.dropped += self._newest is not None
            self._heard_at = self._now()
            self._newest = Frame(self._heard_at, image)
            self.status = status
            self._news.notify_all()


class PushSource(LiveSource):
    """Frames that a phone's browser sends one by one."""

    def __init__(self) -> None:
        super().__init__(phrase("The phone"), phrase("Waiting for the phone's first picture."))

    def push(self, jpeg: bytes) -> None:
        if len(jpeg) > MAX_PUSH_BYTES:
            raise BadInput(f"That frame is larger than {MAX_PUSH_BYTES // 10**6} MB.")
        check_frame_size("That frame", *jpeg_size(jpeg))
        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        if image is None:
            raise BadInput("That frame is damaged.")
        self._offer(image)


class CaptureSource(LiveSource):
    """A camera or stream, read in a thread so that OpenCV's buffer never holds old frames."""

    def __init__(self, device: Device) -> None:
        super().__init__(device.name, phrase("{name} is starting.", name=device.name))
        self._device = device
        self._failure = ""  # why the last try ended
        self._sample: Picture | None = None
        self._frozen = False
        self._start_reader(self._keep_reading)

    def require_picture(self) -> None:
        """Wait for the first try, or for the user to allow the camera. If it brings no picture, close and raise."""
        patient = self._device.asks_permission
        with self._news:
            self._news.wait_for(
                lambda: self._heard_at is not None or (self._failure and not patient), FIRST_PICTURE_SECONDS
            )
        if self._heard_at is None:
            self.close()
            raise BadInput(self._failure or f"{self._name} did not start within {FIRST_PICTURE_SECONDS:.0f} seconds.")

    def _keep_reading(self) -> None:
        while not self._closed.is_set():
            try:
                failure = self._try_once()
            except cv2.error:
                failure = phrase("{name} has a driver or format that failed.", name=self._name)
            except BadInput as error:
                failure = error.words
            with self._news:
                self._failure, self.status = failure, phrase("{failure} Trying again.", failure=failure)
                self._news.notify_all()
            self._closed.wait(RETRY_SECONDS)

    def _try_once(self) -> str:
        capture = self._device.open()
        try:
            if not capture.isOpened():
                return phrase("{name} cannot be opened: {cause}.", name=self._name, cause=self._device.why_not())
            return self._read(capture)
        finally:
            capture.release()

    def _read(self, capture: cv2.VideoCapture) -> str:
        """Offer frames for as long as they come, then say why they ended."""
        thinner, changed_at, delivered = Thinner(), self._now(), False
        frozen = phrase("{name} is frozen on one picture.", name=self._name)
        while not self._closed.is_set() and capture.grab():
            if not thinner.wants(self._now()):
                continue
            decoded, image = capture.retrieve()
            if not decoded:
                continue
            check_frame_size(self._name, image.shape[1], image.shape[0])
            if self._differs(image):
                changed_at, self._frozen = self._now(), False
            elif self._now() - changed_at > FROZEN_SECONDS:
                self._frozen = True
                return frozen
            self._offer(square_pixels(capture, image), f"{frozen} Trying again." if self._frozen else "")
            delivered = True
        if delivered:
            return phrase("{name} was lost.", name=self._name)
        return phrase("{name} gives no picture: {cause}.", name=self._name, cause=self._device.why_not())

    def _differs(self, image: Picture) -> bool:
        before, self._sample = self._sample, image[::16, ::16].copy()
        return before is None or not np.array_equal(before, self._sample)
