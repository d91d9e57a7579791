"""Verdicts on written games."""

from collections.abc import Iterator, Mapping
from typing import Any

from companion import catalog
from companion.errors import BadInput
from companion.games import fields
from companion.games.core import Json
from companion.jsontext import Reader

LARGEST_FILE = 50_000_000  # bytes: about 2,000 whole games
MOST_MOVES = 100_000  # in one record; a long round has under a thousand


def judge_text(text: str) -> Iterator[Json]:
    """A verdict for each record. They may stand one after another, on any number of lines, or in a list."""
    reader = Reader(text, fold_case=True)
    if not reader.peek():
        raise BadInput("There are no records to judge: the input is empty.")
    while start := reader.peek():
        for _ in reader.entries("[]") if start == "[" else [""]:
            line, record = reader.line, reader.value()
            try:
                yield judge(fields.mapping(record, "record"))
            except BadInput as error:
                raise BadInput(f"Line {line}: {error}") from None


def judge(record: Mapping[str, Any]) -> Json:
    """A foul changes nothing, and judging goes on."""
    rules = catalog.find(fields.required(record, "game")).rules
    state, fouls = rules.start(record), []
    moves = fields.listed(fields.required(record, "moves"), "moves")
    if len(moves) > MOST_MOVES:
        raise BadInput(f"A record may have {MOST_MOVES:,} moves, and this one has {len(moves):,}.")
    for number, written in enumerate(moves):
        try:
            move = rules.read_move(fields.mapping(written, "move"), state)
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
