"""JSON as people bring it, in any Unicode encoding. ijson reads it piece by piece, so its size does not matter."""

import json
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import ijson

from companion.errors import BadInput
from companion.language import phrase
from companion.shapes import shown

MOST_TOKENS = 8_000_000  # in one value: enough for a match with the most events that it may have
DEEPEST = 50
# Joined files bring their byte-order marks along, and DOS tools end a file with Ctrl-Z.
NO_TEXT = "\ufeff\x1a"
Tokens = Iterator[tuple[str, Any]]


class AnyCase(dict[str, Any]):
    """An object whose keys count in any letter case."""

    def __setitem__(self, key: str, value: Any) -> None:
        first = self.setdefault(key.strip().lower(), value)
        if first is not value and (first != value or isinstance(value, list | dict)):  # those are filled afterwards
            raise BadInput(f"{shown(key)} is given twice.")


def first_letter(head: bytes) -> str:
    return head.decode(json.detect_encoding(head), "replace").lstrip(NO_TEXT).lstrip()[:1]


def built(first: tuple[str, Any], tokens: Tokens, objects: type[dict[str, Any]] = dict) -> Any:
    """The value that starts with this token. ijson builds it, but sets no limit of its own on size or depth."""
    builder, depth = ijson.ObjectBuilder(objects), 0
    for count, (kind, value) in enumerate(chain([first], tokens)):
        builder.event(kind, float(value) if isinstance(value, Decimal) else value)
        depth += (kind in ("start_map", "start_array")) - (kind in ("end_map", "end_array"))
        if not depth:
            break
        if count > MOST_TOKENS or depth > DEEPEST:
            raise BadInput(phrase("The file holds something larger than any match, or is nested too deeply."))
    return builder.value
