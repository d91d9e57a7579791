"""An export, read from a stream one match at a time, so that its size does not matter."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Final

import ijson

from companion.errors import BadInput
from companion.jsontext import NO_TEXT, Tokens, built
from companion.language import phrase

EACH_MATCH: Final = None


def export_parts(head: bytes, rest: Iterable[bytes]) -> Iterator[tuple[str | None, Any]]:
    """The file's keys and values. The matches come one at a time, under EACH_MATCH."""
    texts = codecs.iterdecode(chain([head], rest), json.detect_encoding(head))
    cause = phrase("it is not valid JSON")

    def pieces() -> Iterator[bytes]:
        nonlocal cause
        yield from filter(None, (text.strip(NO_TEXT).encode() for text in texts))
        cause = phrase("it is cut off")  # the parser took all there is, and wants more

    try:
        yield from _parts(ijson.basic_parse(ijson.from_iter(pieces()), use_float=True))
    except UnicodeError:
        raise BadInput(phrase("The file is not UTF-8 or UTF-16 text. Save it as UTF-8.")) from None
    except ijson.JSONError as error:
        cause = phrase("more follows the end of the export") if "trailing garbage" in str(error) else cause
        raise BadInput(phrase("The file is damaged: {cause}.", cause=cause)) from None


def _parts(tokens: Tokens) -> Iterator[tuple[str | None, Any]]:
    for kind, key in tokens:
        if kind != "map_key":
            continue
        first = next(tokens)
        if key != "matches" or first[0] != "start_array":
            yield key, built(first, tokens)
            continue
        yield key, []
        while (first := next(tokens))[0] != "end_array":
            yield EACH_MATCH, built(first, tokens)
