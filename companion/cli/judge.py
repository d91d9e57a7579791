"""`companion judge`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from companion.errors import BadInput
from companion.games import judging
from companion.games.core import Json
from companion.language import phrase


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON verdict a line.")
def judge(file: Path, as_json: bool) -> None:
    """Judge written games, and score them.

    FILE holds JSON records, usually one a line; - is standard input. Seats and moves count from 0.
    """
    # All are judged before any is printed, so that a script never takes half an answer for the whole.
    for number, verdict in enumerate(list(judging.judge_all(_read(file))), 1):
        click.echo(json.dumps(verdict) if as_json else "\n".join(_in_words(number, verdict)))


def _read(path: Path) -> bytes:
    name, most = "The input" if str(path) == "-" else str(path), judging.LARGEST_FILE
    if path.is_dir():
        raise BadInput(phrase("{name} is a folder, not a file.", name=name))
    try:
        with click.open_file(str(path), "rb") as file:
            data: bytes = file.read(most + 1)
    except OSError as error:
        raise BadInput(phrase("{name} cannot be read: {cause}.", name=name, cause=error.strerror)) from error
    if len(data) > most:
        raise BadInput(f"{name} is larger than the limit of {most // 10**6:,} MB.")
    return data


def _in_words(number: int, verdict: Json) -> Iterator[str]:
    fouls, winners = verdict["fouls"], verdict["winners"]
    result = "Nobody has won."
    if winners:
        seats = f"Seat {winners[0]} wins" if len(winners) == 1 else f"Seats {' and '.join(map(str, winners))} win"
        result = f"{seats} {verdict['points'][winners[0]]} points."
    count = {0: "no fouls", 1: "1 foul"}.get(len(fouls), f"{len(fouls)} fouls")
    yield f"Game {number}: {count}. {result} Left: {', '.join(map(str, verdict['left']))}."
    for foul in fouls:
        yield f"  Move {foul['move']}: {foul['reason']} ({foul['code']})"
