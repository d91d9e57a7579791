"""Where frames come from: a video file, a camera, a stream or a phone."""

from pathlib import Path

from companion.errors import BadInput
from companion.vision.sources.base import Frame, Source
from companion.vision.sources.capture import STREAM_SCHEMES, camera, stream
from companion.vision.sources.live import CaptureSource, PushSource
from companion.vision.sources.recording import Recording

__all__ = ["Frame", "PushSource", "Source", "open_source"]


def open_source(spec: str, *, paced: bool = False, patient: bool = False) -> Source:
    """Open a video file, a camera number or a stream address.

    A `paced` file plays at its own speed instead of as fast as it can. A camera or stream that gives no first
    picture is bad input, unless we are `patient`: then this returns at once, and `status` tells how it is going.
    """
    name = spec.strip()
    scheme, is_address, _ = name.partition("://")
    if not name:
        raise BadInput("Name a video file, a camera number or a stream address.")
    if name.isascii() and name.isdigit() and not Path(name).is_file():
        source = CaptureSource(camera(int(name)))
    elif is_address and scheme.lower() in STREAM_SCHEMES:
        source = CaptureSource(stream(name))
    elif is_address:
        raise BadInput(f"A stream address starts with one of {', '.join(STREAM_SCHEMES)}, not with {scheme}.")
    else:
        return Recording(Path(spec), paced=paced)
    if not patient:
        source.require_picture()
    return source
