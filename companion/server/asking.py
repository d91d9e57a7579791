"""Reading what a request asks for."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from flask import current_app, request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge, UnsupportedMediaType

from companion.errors import BadInput
from companion.games import fields

if TYPE_CHECKING:
    from companion.server.live_table import LiveTable

CHUNK_BYTES = 1 << 20
MAX_TEXT = 2000  # characters; room for any stream address or path


def live_table() -> "LiveTable":
    table: LiveTable = current_app.extensions["live_table"]
    return table


def body() -> Mapping[str, Any]:
    """The request's JSON object."""
    if not request.is_json:
        raise UnsupportedMediaType("Send a JSON object, with the Content-Type application/json.")
    try:
        return fields.mapping(request.get_json(), "body")
    except RequestEntityTooLarge:
        raise _too_large("request") from None
    except (BadRequest, RecursionError):
        raise BadInput("The request's body is not JSON.") from None


def text(asked: Mapping[str, Any], key: str) -> str:
    value = fields.required(asked, key)
    if not isinstance(value, str) or not value.strip() or len(value) > MAX_TEXT or not value.isprintable():
        raise BadInput(f'"{key}" must be one line of text, not {fields.shown(value)}.')
    return value.strip()


def chunks(what: str, max_bytes: int) -> Iterator[bytes]:
    """The raw body, piece by piece. One that says it is too large is refused before any of it is read."""
    request.max_content_length = max_bytes
    try:
        while chunk := request.stream.read(CHUNK_BYTES):
            yield chunk
    except RequestEntityTooLarge:
        raise _too_large(what) from None


def _too_large(what: str) -> RequestEntityTooLarge:
    return RequestEntityTooLarge(f"That {what} is larger than {(request.max_content_length or 0) // 10**6:,} MB.")
