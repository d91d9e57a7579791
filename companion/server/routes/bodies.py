"""A request's body: JSON of a known shape, or a raw file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Annotated, TypeVar

from flask import request
from msgspec import UNSET, Meta
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from companion.errors import BadInput
from companion.language import phrase
from companion.shapes import Count, Shape, read

CHUNK_BYTES = 1 << 20
# With room for any stream address or path.
ONE_LINE = r"\A *[^\s\x00-\x1f][^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]*\Z"
Line = Annotated[str, Meta(pattern=ONE_LINE, max_length=2000, description="one line of text")]


class Body(Shape, kw_only=True):
    EACH_KEY = "a key that this route takes"
    seen: Count = UNSET  # how many of the players' acts the page had seen


B = TypeVar("B", bound=Body)


def body(shape: type[B]) -> B:
    if not request.is_json:
        raise UnsupportedMediaType("Send a JSON object, with the Content-Type application/json.")
    try:
        return read(request.get_json(), shape, "body")
    except RequestEntityTooLarge:
        raise _too_large(phrase("request")) from None
    except (BadRequest, RecursionError):
        raise BadInput("The request's body is not JSON.") from None


def no_body() -> None:
    """For a route that takes nothing: keys that are sent all the same are refused, not ignored."""
    if request.is_json and request.get_json(silent=True):
        body(Body)


def chunks(what: str, max_bytes: int) -> Iterator[bytes]:
    """The raw body, piece by piece. One that says it is too large is refused before any of it is read."""
    with raw_body(what, max_bytes) as stream:
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk


@contextmanager
def raw_body(what: str, max_bytes: int) -> Iterator[IO[bytes]]:
    request.max_content_length = max_bytes
    try:
        yield request.stream
    except RequestEntityTooLarge:
        raise _too_large(what) from None


def _too_large(what: str) -> RequestEntityTooLarge:
    megabytes = (request.max_content_length or 0) // 10**6
    return RequestEntityTooLarge(
        phrase("That {what} is larger than {megabytes} MB.", what=what, megabytes=f"{megabytes:,d}")
    )
