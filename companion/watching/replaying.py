"""Referees a bundle again, with nobody there, and finds where that differs from the log as the players left it."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from companion.bundles.contents import DECK, FILM, SIGHTINGS, TIMES, Log, LoggedRound, log_of, opened
from companion.errors import BadInput
from companion.games import catalog
from companion.history import Match, Step, Store
from companion.referee.referee import Referee
from companion.tracking.looks_file import read_looks
from companion.vision.plane.table_file import TableFile
from companion.vision.sources import Frame, Source, open_source
from companion.watching.watcher import Watcher

NOTHING = "nothing"


class Difference(NamedTuple):
    round: int
    t: float | None
    logged: str
    replayed: str


class _Film(Source):
    """Its frames carry the times at which they were taken, since a camera keeps no even pace."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def __iter__(self) -> Iterator[Frame]:
        try:
            times = list(map(float, (self._folder / TIMES).read_bytes().split()))
        except ValueError:
            raise BadInput(f"The bundle's {TIMES} is damaged.") from None
        with open_source(str(self._folder / FILM)) as frames:
            yield from (frame._replace(t=t) for frame, t in zip(frames, times, strict=False) if frame)


def replay(path: Path, from_sightings: bool = False) -> list[Difference]:
    with opened(path) as (folder, log), Store() as store:
        match, pauses = dealt(store, log), list(log.pauses)
        first, since = match.round_number, match.version

        def pause_at(t: float) -> None:
            while pauses and pauses[0] <= t:
                match.pause(not match.paused)
                del pauses[0]

        watch = _watch_sightings if from_sightings or not (folder / FILM).exists() else _watch_film
        watch(folder, log, match, pause_at)
        rounds = enumerate(zip_longest(log.rounds, log_of(match, first, since, None, ()).rounds), log.rounds[0].number)
        return [Difference(n, *one) for n, pair in rounds for one in _differences(match, *pair)]


def dealt(store: Store, log: Log) -> Match:
    setup, game = dict(log.rounds[0].setup), catalog.find(log.game)
    game.rules.start(setup)
    names, options = [f"Seat {n}" for n in range(int(setup["players"]))], {k: setup.get(k) for k in ("stock", "teams")}
    match = store.new_match(
        game.name, names, rules=(setup.get("rules") or {}) | {"target": 100_000, "rounds": 0}, **options
    )
    if log.rounds[0].number > 1:  # in a first round, anybody may open
        match.end_round(None)
    match.dealer.deal(**{key: setup[key] for key in ("first", "away", "stock_tops") if key in setup})
    for step in log.rounds[0].earlier:
        if step.by_players and step.patch:
            match.adjust(step.patch, sure=True)
        else:
            match.refereeing.revise(add=[Step(step.move, step.patch, step.t, step.standing)])
    return match


def _watch_sightings(folder: Path, log: Log, match: Match, pause_at: Callable[[float], None]) -> None:
    looks, areas = read_looks(folder / SIGHTINGS)
    referee = Referee(match, areas)
    for look in looks:
        pause_at(look.t)
        referee.follow(look)
    referee.finish()


def _watch_film(folder: Path, log: Log, match: Match, pause_at: Callable[[float], None]) -> None:
    film, deck = _Film(folder), folder / DECK
    film.live = True  # so it does not wait in a pause
    watcher = Watcher(
        film, match, TableFile.from_json(log.table) if log.table else None, deck if deck.exists() else None
    )
    watcher.on_look = lambda look, areas: pause_at(look.t)
    watcher.run()


Line = tuple[object, float | None, str]  # what counts in comparing, the time, and the words


def _differences(match: Match, *rounds: LoggedRound | None) -> Iterator[tuple[float | None, str, str]]:
    """Of the moves, the fouls and the counts."""
    for logged, replayed in zip(*(_lines(match, round_) for round_ in rounds), strict=True):
        matcher = SequenceMatcher(None, [line[0] for line in logged], [line[0] for line in replayed], autojunk=False)
        for change, one, one_end, other, other_end in matcher.get_opcodes():
            pairs = zip_longest(logged[one:one_end], replayed[other:other_end], fillvalue=(None, None, NOTHING))
            yield from ((a[1] or b[1], a[2], b[2]) for a, b in pairs if change != "equal")


def _lines(match: Match, round_: LoggedRound | None) -> tuple[list[Line], list[Line], list[Line]]:
    if round_ is None:
        return [], [], []
    rules, deal = match.game.rules, match.game.rules.start(round_.setup)
    played = [(step, step.move) for step in round_.steps if step.move and rules.shown_in(step.move)[0]]
    moves: list[Line] = [
        (_gist(move), step.t, f"seat {move['seat']} {rules.describe(rules.read_move(move, deal))}")
        for step, move in played
    ]
    fouls: list[Line] = [
        ((f.seat, f.code), f.t, f"a foul of seat {f.seat}, {f.code}") for f in round_.fouls if f.upheld
    ]
    counts: list[Line] = [(tuple(round_.left), None, f"left: {', '.join(map(str, round_.left))}")]
    return moves, fouls, counts if moves or round_.earlier else []


def _gist(move: dict[str, Any]) -> str:
    """Piles are numbered by where they lie, tiles come in any order, and a stock's next card may be seen late."""

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return sorted(map(str, value))
        return value.rstrip("0123456789") if isinstance(value, str) else value

    return str(sorted((key, plain(value)) for key, value in move.items() if key != "reveal"))
