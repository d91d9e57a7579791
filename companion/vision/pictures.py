"""Photos as people bring them, turned into upright BGR arrays."""

import io
import math
import struct
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from companion.errors import BadInput
from companion.files import write_file
from companion.images import Picture
from companion.language import phrase

MAX_BYTES = 250_000_000
MAX_PIXELS = 250_000_000  # the largest phone cameras take 200 million
MIN_SIDE = 16  # pixels; nothing smaller can show a numeral
BACKDROP = (110, 110, 110)  # behind transparency: white cards and dark tiles both stand out on it
FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF")
JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error)  # what Pillow's decoders raise

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # we check the size ourselves, and Pillow's own limit refuses those phones


def check_file(path: Path, max_bytes: int | None = None) -> None:
    """Raise unless there is a file at `path` with something in it."""
    if path.is_dir():
        raise BadInput(phrase("{name} is a folder, not a file.", name=path))
    if not path.exists():
        raise BadInput(phrase("{path} does not exist.", path=path))
    if not path.is_file():
        raise BadInput(phrase("{path} is a device or a pipe, not a file.", path=path))
    _check_length(str(path), path.stat().st_size, max_bytes)


def _check_length(name: str, length: int, max_bytes: int | None) -> None:
    if not length:
        raise BadInput(phrase("{name} is empty.", name=name))
    if max_bytes and length > max_bytes:
        raise BadInput(phrase("{name} is larger than {most} MB.", name=name, most=max_bytes // 10**6))


def load_picture(picture: str | Path | bytes, longest: int | None = None) -> Picture:
    """Read a photo from a file or from its bytes, turned as its EXIF data asks, and shrunk to a `longest` side."""
    name: str
    if isinstance(picture, bytes):
        _check_length("That file", len(picture), MAX_BYTES)
        name, data = phrase("That file"), picture
    else:
        check_file(Path(picture), MAX_BYTES)
        name, data = str(picture), Path(picture).read_bytes()
    try:
        return _decode(name, data, longest)
    except BadInput:
        if not data.startswith(JPEG_START):
            raise
        # Some cameras leave the end marker off. If no more than that is missing, filling before it changes nothing.
        plain, filled = (_decode(name, data + filling + JPEG_END, longest) for filling in (b"", b"\x55" * 64))
        if not np.array_equal(plain, filled):
            raise
        return plain


def _decode(name: str, data: bytes, longest: int | None) -> Picture:
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            size = phrase("{name} is {width} by {height} pixels", name=name, width=image.width, height=image.height)
            if image.width * image.height > MAX_PIXELS:
                raise BadInput(phrase("{size}; the most is {most} million.", size=size, most=MAX_PIXELS // 10**6))
            if min(image.size) < MIN_SIDE:
                raise BadInput(phrase("{size}, too small to show a card.", size=size))
            if longest and (shrink := math.ceil(max(image.size) / longest)) > 1 and not image.mode.startswith("I"):
                smaller = tuple(max(1, side // shrink) for side in image.size)
                image.thumbnail((smaller[0], smaller[1]), reducing_gap=1.0)  # a JPEG is never decoded at full size
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(np.asarray(_opaque(image)), cv2.COLOR_RGB2BGR)
    except BadInput:
        raise
    except UnidentifiedImageError:
        raise BadInput(
            phrase("{name} is not a picture that can be read ({formats}).", name=name, formats=", ".join(FORMATS))
        ) from None
    except _DAMAGE as error:
        raise BadInput(
            phrase("{name} is damaged or cut off: {cause}.", name=name, cause=str(error).rstrip("."))
        ) from None


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def jpeg_size(jpeg: bytes) -> tuple[int, int]:
    """Width and height from the header alone, so that a huge frame is refused before it is decoded."""
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            return image.size
    except _DAMAGE:
        raise BadInput(phrase("That frame is not a JPEG picture.")) from None


def save_picture(path: Path, image: Picture) -> None:
    """Write in the format of the name's ending. OpenCV's own writer fails on accented paths on Windows."""
    if not cv2.haveImageWriter(f"picture{path.suffix}"):
        raise BadInput(phrase("{path} needs a picture's ending, such as .jpg or .png.", path=path))
    write_file(path, cv2.imencode(path.suffix, image)[1].tobytes())
