"""Reading what a request asks for."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

from flask import current_app, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from companion.errors import BadInput
from companion.games import fields
from companion.language import phrase

if TYPE_CHECKING:
    from companion.server.live_table import LiveTable

CHUNK_BYTES = 1 << 20
MAX_TEXT = 2000  # characters; room for any stream address or path


def live_table() -> "LiveTable":
    table: LiveTable = current_app.extensions["live_table"]
    return table


def body(*keys: str) -> Mapping[str, Any]:
    """The request's JSON object, which may hold only these keys."""
    if not request.is_json:
        raise UnsupportedMediaType("Send a JSON object, with the Content-Type application/json.")
    try:
        asked = fields.mapping(request.get_json(), "body")
    except RequestEntityTooLarge:
        raise _too_large(phrase("request")) from None
    except (BadRequest, RecursionError):
        raise BadInput("The request's body is not JSON.") from None
    fields.only(asked, (*keys, "seen"), "a key that this route takes")
    return asked


def no_body() -> None:
    """For a route that takes nothing: keys that are sent all the same are refused, not ignored."""
    if request.is_json and request.get_json(silent=True):
        body()


def text(asked: Mapping[str, Any], key: str) -> str:
    value = fields.required(asked, key)
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_TEXT or not value.isprintable():
        raise BadInput(f'"{key}" must be one line of text, not {fields.shown(value)}.')
    return value.strip()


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
    return RequestEntityTooLarge(phrase(f"That {what} is larger than {megabytes:,d} MB."))
