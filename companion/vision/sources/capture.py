"""Opening OpenCV's captures, with the settings that each kind needs."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from companion.errors import BadInput
from companion.images import Picture
from companion.language import phrase

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "tcp", "udp")
OPEN_SECONDS = 25.0  # a camera may take 15 to wake, and FFmpeg then watches it for up to 5 to learn its format
READ_SECONDS = 4.0  # a stream that is silent for this long is dialled again
STREAM_THREADS = 2  # each decoding thread holds back one frame
CAMERA_SIZE = (1920, 1080)  # asked for; a camera gives the nearest that it has
LISTED_CAMERAS = range(8)  # Linux gives each webcam two numbers
WARMING_FRAMES = 5  # the first are dark
MOST_STRETCH = 3  # of a pixel; a file that says more is mistaken
MAX_CAMERA = 99  # OpenCV takes the hundreds of the number for a driver


@dataclass(frozen=True)
class Device:
    """A camera or a stream: how to open it and how to speak of it."""

    name: str
    open: Callable[[], cv2.VideoCapture]
    why_not: Callable[[], str]  # the likely cause when it does not open
    asks_permission: bool = False  # then opening fails at once, until the user has answered


def open_video(address: str, *settings: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, settings)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # the default differs between versions
    return capture


def camera(number: int) -> Device:
    if number > MAX_CAMERA:
        raise BadInput(f"There is no camera {number}. Cameras are numbered from 0.")

    def open_camera() -> cv2.VideoCapture:
        capture = cv2.VideoCapture(number)
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # uncompressed 1080p crawls over USB 2
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, CAMERA_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, CAMERA_SIZE[1])
        return capture

    def why_not() -> str:
        node = Path(f"/dev/video{number}")
        if sys.platform != "linux":
            return phrase(
                "it is unplugged or in use, or the computer has not been allowed to use it (see if it is asking)"
            )
        if not node.exists():
            return phrase("it is not plugged in")
        if not os.access(node, os.R_OK | os.W_OK):
            return phrase("you are not in the video group")
        return phrase("another program may be using it")

    return Device(
        phrase("Camera {number}", number=number), open_camera, why_not, asks_permission=sys.platform == "darwin"
    )


def glimpse(number: int) -> Picture | None:
    """One picture from a camera, if there is one with that number."""
    capture = camera(number).open()
    try:
        frames = [frame for taken, frame in (capture.read() for _ in range(WARMING_FRAMES)) if taken]
        return np.asarray(frames[-1], np.uint8) if frames else None
    except cv2.error:
        return None
    finally:
        capture.release()


def square_pixels(capture: cv2.VideoCapture, frame: Picture) -> Picture:
    """The frame as a player shows it. Camcorders store wide pictures with pixels that are not square."""
    across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if min(across, down) <= 0 or across == down or not 1 / MOST_STRETCH <= across / down <= MOST_STRETCH:
        return frame
    turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
    return np.asarray(cv2.resize(frame, None, fx=1 if turned else across / down, fy=across / down if turned else 1))


def stream(address: str) -> Device:
    try:
        parts = urlsplit(address)
        host, port = parts.hostname, parts.port
    except ValueError as error:
        raise BadInput(f"That is not a stream address: {error}.") from None
    if not host:
        raise BadInput("That stream address names no computer or camera.")
    address = parts.scheme + address[len(parts.scheme) :]  # FFmpeg knows schemes in lower case only

    def open_stream() -> cv2.VideoCapture:
        return open_video(
            address,
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(OPEN_SECONDS * 1000)),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(READ_SECONDS * 1000)),
            *(cv2.CAP_PROP_N_THREADS, STREAM_THREADS),
        )

    # Never the whole address: it may hold a password, and the status goes on a shared screen.
    name = phrase("The stream at {host}", host=f"{host}:{port}" if port else host)
    return Device(name, open_stream, lambda: phrase("nothing there answers with video"))
