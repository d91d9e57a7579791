"""JSON as people bring it: any Unicode encoding or line ending, compact or pretty-printed, and read piece by piece."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

from companion.errors import BadInput
from companion.games import fields

# Joined files bring their byte-order marks along, and DOS tools end a file with Ctrl-Z.
SPACE = re.compile(r"[\s\ufeff\x1a]*")


def read_bytes(path: Path, most: int) -> bytes:
    """A file, or standard input for "-". One of more than `most` bytes is refused without reading it all."""
    name = "The input" if str(path) == "-" else str(path)
    too_large = BadInput(f"{name} is larger than the limit of {most // 10**6:,} MB.")
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(most + 1)
        elif path.is_dir():
            raise BadInput(f"{name} is a folder, not a file.")
        elif (size := path.stat().st_size) > most:
            raise too_large
        else:
            with path.open("rb") as file:
                data = file.read(size or most + 1)  # a pipe has no size
    except OSError as error:
        raise BadInput(f"{name} cannot be read: {error.strerror}.") from error
    if len(data) > most:
        raise too_large
    return data


def decode(data: bytes) -> str:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise BadInput(f"This is not UTF-8 or UTF-16 text (byte {error.start:,}). Save it as UTF-8.") from None
    return text if "\n" in text else text.replace("\r", "\n")


class Reader:
    """Walks through a text value by value, so that a large file is never all parsed at once."""

    def __init__(self, text: str, *, fold_case: bool = False) -> None:
        self._text = text
        self._at = 0
        self._counted = (0, 1)  # a place in the text, and its line
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_folded if fold_case else None, parse_constant=_refuse_constant
        )

    def peek(self) -> str:
        """The next character that counts, or "" at the end."""
        space = SPACE.match(self._text, self._at)
        self._at = space.end() if space else self._at
        return self._text[self._at : self._at + 1]

    @property
    def line(self) -> int:
        """Where the next value starts."""
        self.peek()
        place, line = self._counted
        self._counted = (self._at, line + self._text.count("\n", place, self._at))
        return self._counted[1]

    def value(self) -> Any:
        self.peek()
        try:
            value, self._at = self._decoder.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            self._fail(error)
        except BadInput as error:
            raise BadInput(f"Line {self.line}: {error}") from None
        except (RecursionError, ValueError):
            raise BadInput(f"Line {self.line}: the JSON is nested too deeply, or has an endless number.") from None
        return value

    def entries(self, brackets: str) -> Iterator[str]:
        """Stop at each value in "[]", or in "{}", where its key is given. The caller reads the value."""
        self._take(brackets[0])
        more = self.peek() != brackets[1]
        while more:
            key = self.value() if brackets == "{}" else ""
            if brackets == "{}":
                self._take(":")
            yield str(key)
            if more := self.peek() != brackets[1]:
                self._take(",")
        self._take(brackets[1])

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            self._fail(json.JSONDecodeError(f"Expecting '{mark}'", self._text, self._at))
        self._at += 1

    def _fail(self, error: json.JSONDecodeError) -> NoReturn:
        # What is left of a cut-off file is at most the start of one word, number or string.
        if error.msg.startswith("Unterminated") or re.compile(r"[\w.\\-]*\s*").fullmatch(self._text, error.pos):
            raise BadInput(f"Line {error.lineno}: the JSON stops short; the file is cut off, or is not JSON.") from None
        cause = error.msg.removesuffix(" at")
        raise BadInput(f"Line {error.lineno}, column {error.colno}: this is not valid JSON ({cause}).") from None


def _folded(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key.strip().lower(), value) != value:
            raise BadInput(f"{fields.shown(key)} is given twice.")
    return found


def _refuse_constant(name: str) -> NoReturn:
    raise BadInput(f"{name} is not a number that JSON has.")
