"""Verdicts on written games."""

import io
import json
from collections.abc import Iterator
from typing import Any

import ijson

from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import Json
from companion.jsontext import NO_TEXT, AnyCase, built, first_letter
from companion.shapes import Shape, read, shown

LARGEST_FILE = 50_000_000  # bytes: about 2,000 whole games
MOST_MOVES = 100_000  # in one record; a long round has under a thousand
PIECE_CHARACTERS = 1 << 16


class Record(Shape, forbid_unknown_fields=False):  # its other keys are the deal
    game: Any
    moves: list[Any]


def judge_all(data: bytes) -> Iterator[Json]:
    """A verdict for each record."""
    if not first_letter(data):
        raise BadInput("There are no records to judge: the input is empty.")
    for line, record in _records(data):
        try:
            yield judge(record)
        except BadInput as error:
            raise BadInput(f"Line {line}: {error}") from None


def _records(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each with the line on which it starts. They may stand one after another, on any number of lines, or in a list."""
    text, line, ended = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)), 1, False

    def pieces() -> Iterator[bytes]:
        nonlocal line, ended
        while piece := text.readline(PIECE_CHARACTERS):
            yield piece.translate(dict.fromkeys(map(ord, NO_TEXT))).encode() or b" "
            line += piece.endswith("\n")
        ended = True

    tokens = ijson.basic_parse(ijson.from_iter(pieces()), multiple_values=True)
    try:
        in_a_list = False
        for token in tokens:
            if token[0] == ("end_array" if in_a_list else "start_array"):
                in_a_list = not in_a_list
            else:
                yield line, built(token, tokens, AnyCase)
    except UnicodeError:
        raise BadInput("This is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    except ijson.JSONError as error:
        if ended:
            raise BadInput(f"Line {line}: the JSON stops short; the file is cut off, or is not JSON.") from None
        near = "".join(str(error).splitlines()[1:2])[20:].strip()  # the parser quotes 40 characters before the fault
        raise BadInput(f"Line {line}: this is not valid JSON, near {shown(near)}.") from None
    except BadInput as error:
        raise BadInput(f"Line {line}: {error}") from None


def judge(written: Any) -> Json:
    """A foul changes nothing, and judging goes on."""
    record = read(written, Record, "record")
    rules = catalog.find(record.game).rules
    state, fouls = rules.start(written), []
    if len(record.moves) > MOST_MOVES:
        raise BadInput(f"A record may have {MOST_MOVES:,} moves, and this one has {len(record.moves):,}.")
    for number, step in enumerate(record.moves):
        try:
            move = rules.read_move(step, state)
        except BadInput as error:
            raise BadInput(f"in move {number}, {str(error)[0].lower()}{str(error)[1:]}") from None
        if foul := rules.check(state, move):
            fouls.append({"move": number} | foul._asdict())
        else:
            state = rules.play(state, move)
    outcome = rules.outcome(state)
    return {
        "fouls": fouls,
        "winners": list(outcome.winners),
        "left": list(outcome.left),
        "points": list(outcome.points),
    }
