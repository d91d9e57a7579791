"""What a bundle holds. Its log has no name and no wording in it."""

import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec

from companion.errors import BadInput
from companion.history import Match
from companion.history.log.ledger import UPHELD
from companion.history.log.rounds import Round, Step
from companion.language import phrase
from companion.packed import open_packed
from companion.shapes import Object, Shape, read

FORMAT = 1
LOG, SIGHTINGS, FILM, TIMES, DECK = "log.json", "sightings.jsonl", "film.mkv", "film.times", "taught.deck"
SPARE_BYTES = 1_000_000_000  # of the disk, left for the database and everything else
LARGEST_BUNDLE = 20_000_000_000  # bytes: the film of a long evening
LARGEST_LOG, LARGEST_SIGHTINGS = 20_000_000, 500_000_000  # bytes; these are read whole


class LoggedStep(Shape, omit_defaults=True):
    t: float | None = None
    move: Object | None = None
    patch: Object | None = None
    standing: bool = False
    by_players: bool = False


class LoggedFoul(Shape):
    t: float | None
    seat: int
    code: str
    upheld: bool


class LoggedRound(Shape):
    number: int
    setup: Object
    earlier: list[LoggedStep]  # before the bundle begins
    steps: list[LoggedStep]
    fouls: list[LoggedFoul]
    left: list[int]  # after those steps


class Log(Shape):
    application: Literal["table-companion bundle"]
    format: int
    game: str
    rounds: list[LoggedRound]
    pauses: list[float]  # the times at which play was paused and went on, in turn
    table: Object | None = None  # the layout that the players gave, in the film's pixels


def log_of(match: Match, first: int, since: int, until: int | None, pauses: Sequence[float]) -> Log:
    """From the `first` round on, between two events. What was corrected afterwards within that stretch is in it."""
    with match.reading() as ledger:
        until = until or len(ledger.events)
        rounds = [_logged(round_, since, until) for round_ in ledger.rounds[first - 1 :] if round_.id <= until]
    return Log("table-companion bundle", FORMAT, match.game.name, rounds, list(pauses))


def _logged(round_: Round, since: int, until: int) -> LoggedRound:
    def logged(step: Step) -> LoggedStep:
        return LoggedStep(
            step.t, step.move, dict(step.patch) if step.patch else None, step.standing, step.author == "table"
        )

    start, end = round_.count_before(since + 1), round_.count_before(until + 1)
    end = len(round_.steps) if all(step.patch for step in round_.steps[end:]) else end  # counts given afterwards
    steps, calls = list(map(logged, round_.steps)), (c for n, c in round_.fouls.items() if since < n <= until)
    fouls = [
        LoggedFoul(c.event.t, c.event.data["move"]["seat"], c.event.data["code"], c.status in UPHELD) for c in calls
    ]
    left = list(round_.rules.outcome(round_.states[end]).left)
    return LoggedRound(round_.number, round_.setup, steps[:start], steps[start:end], fouls, left)


def encoded(log: Log) -> bytes:
    return msgspec.json.format(msgspec.json.encode(log), indent=1)


@contextmanager
def opened(path: Path) -> Iterator[tuple[Path, Log]]:
    """The folder that holds a bundle's files. A zip file is unpacked for the while."""
    with tempfile.TemporaryDirectory() as scratch:
        if not path.exists():
            raise BadInput(phrase("{path} does not exist.", path=path))
        if not path.is_dir():
            _unpack(path, Path(scratch))
        top = path if path.is_dir() else Path(scratch)
        found = [*top.glob(LOG), *top.glob(f"*/{LOG}")]
        if len(found) != 1:
            raise BadInput(f"{path} is not one bundle: it holds {len(found)} files called {LOG}.")
        for name, most in ((LOG, LARGEST_LOG), (SIGHTINGS, LARGEST_SIGHTINGS), (TIMES, LARGEST_LOG)):
            if (file := found[0].with_name(name)).exists() and file.stat().st_size > most:
                raise BadInput(f"In {path}, {name} is larger than the limit of {most // 10**6} MB.")
        yield found[0].parent, _read_log(found[0], path)


def _unpack(path: Path, folder: Path) -> None:
    try:
        room = max(shutil.disk_usage(folder).free - SPARE_BYTES, LARGEST_LOG)
        with open_packed(path, min(room, LARGEST_BUNDLE), str(path)) as archive:
            archive.extractall(folder)
    except (zipfile.BadZipFile, EOFError, RuntimeError, zlib.error):
        raise BadInput(f"{path} is not a bundle, or it is damaged.") from None


def _read_log(file: Path, bundle: Path) -> Log:
    try:
        written: Any = json.loads(file.read_bytes())
        if isinstance(written, dict) and written.get("format") in range(FORMAT + 1, 1000):
            raise BadInput("it comes from a newer version of Table Companion.")
        if not (log := read(written, Log, LOG)).rounds:
            raise BadInput("it holds no round.")
    except (BadInput, ValueError, RecursionError) as error:
        raise BadInput(f"The log of {bundle} cannot be read: {error}") from None
    return log
