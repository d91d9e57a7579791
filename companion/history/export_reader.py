"""An export, read from a stream one match at a time, so that its size does not matter."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Final

import ijson

from companion.errors import BadInput
from companion.language import phrase

EACH_MATCH: Final = None
MOST_TOKENS = 8_000_000  # in one match: enough for the most events that it may have
DEEPEST = 20
IGNORED = str.maketrans("", "", "\ufeff\x1a")  # a byte-order mark, and the Ctrl-Z with which DOS tools end a file
Tokens = Iterator[tuple[str, Any]]


def first_letter(head: bytes) -> str:
    return head.decode(json.detect_encoding(head), "replace").translate(IGNORED).lstrip()[:1]


def export_parts(head: bytes, rest: Iterable[bytes]) -> Iterator[tuple[str | None, Any]]:
    """The file's keys and values. The matches come one at a time, under EACH_MATCH."""
    texts = codecs.iterdecode(chain([head], rest), json.detect_encoding(head))
    cause = phrase("it is not valid JSON")

    def pieces() -> Iterator[bytes]:
        nonlocal cause
        yield from filter(None, (text.strip("\ufeff\x1a").encode() for text in texts))
        cause = phrase("it is cut off")  # the parser took all there is, and wants more

    try:
        yield from _parts(ijson.basic_parse(ijson.from_iter(pieces()), use_float=True))
    except UnicodeError:
        raise BadInput("The file is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    except ijson.JSONError as error:
        cause = phrase("more follows the end of the export") if "trailing garbage" in str(error) else cause
        raise BadInput(f"The file is damaged: {cause}.") from None


def _parts(tokens: Tokens) -> Iterator[tuple[str | None, Any]]:
    for kind, key in tokens:
        if kind != "map_key":
            continue
        first = next(tokens)
        if key != "matches" or first[0] != "start_array":
            yield key, _value(first, tokens)
            continue
        yield key, []
        while (first := next(tokens))[0] != "end_array":
            yield EACH_MATCH, _value(first, tokens)


def _value(first: tuple[str, Any], tokens: Tokens) -> Any:
    builder, depth = ijson.ObjectBuilder(), 0
    for count, (kind, value) in enumerate(chain([first], tokens)):
        builder.event(kind, value)
        depth += (kind in ("start_map", "start_array")) - (kind in ("end_map", "end_array"))
        if not depth:
            break
        if count > MOST_TOKENS or depth > DEEPEST:
            raise BadInput("The file holds something larger, or more deeply nested, than any match.")
    return builder.value
