"""`companion watch`."""

import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from companion.errors import BadInput
from companion.files import open_log
from companion.games import catalog
from companion.games.core import Json

if TYPE_CHECKING:
    from companion.history.match import Match
    from companion.watching.watcher import Watcher

SWITCHES = {switch.name: switch for game in catalog.GAMES.values() for switch in game.switches}


def _switch_flags(command: Callable[..., None]) -> Callable[..., None]:
    for name, switch in reversed(SWITCHES.items()):
        flag = name.replace("_", "-")
        if isinstance(switch.default, bool):
            command = click.option(f"--{flag}/--no-{flag}", default=None, help=f"{switch.label}.")(command)
        else:
            command = click.option(f"--{flag}", type=int, help=f"{switch.label}.")(command)
    return command


def _counts(flag: str, text: str | None) -> list[int] | None:
    try:
        return [int(part) for part in text.split(",")] if text is not None else None
    except ValueError:
        raise BadInput(f'{flag} takes whole numbers with commas between them, not "{text}".') from None


@click.command()
@click.argument("source")
@click.option("--game", default="skipbo", show_default=True, help="skipbo or breakers.")
@click.option("--players", required=True, metavar="NAMES", help="Names with commas, clockwise from seat 0.")
@click.option("--stock", metavar="N[,N...]", help="Cards in each stock: one number, or one for each seat.")
@click.option("--left", metavar="N,N...", help="Start in mid-round, with these counts left at each seat.")
@click.option("--first", type=int, help="The seat that opens, from 0.")
@click.option("--teams", is_flag=True, help="Partners sit opposite each other.")
@click.option("--table", type=click.Path(path_type=Path), help="A table layout; without one it is found.")
@click.option("--deck", type=click.Path(path_type=Path), help="A deck that `companion teach` has learnt.")
@click.option("--db", type=click.Path(path_type=Path), help="The database, if not the one in your data folder.")
@click.option("--sightings", type=click.Path(path_type=Path), help="Save what was seen there, for fault finding.")
@click.option("--debug", type=click.Path(path_type=Path, file_okay=False), help="Draw each change into this folder.")
@click.option(
    "--record", type=click.Path(path_type=Path), help="Keep the film, which shows people, in this new folder."
)
@click.option("--json", "as_json", is_flag=True, help="Print the last round as one JSON object.")
@_switch_flags
def watch(
    source: str,
    game: str,
    players: str,
    table: Path | None,
    deck: Path | None,
    db: Path | None,
    sightings: Path | None,
    debug: Path | None,
    record: Path | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Referee a video file, a camera number or a stream address, and store the game."""
    from companion.bundles.recorder import check_folder
    from companion.history import Store
    from companion.paths import default_database
    from companion.tracking.looks_file import write_look
    from companion.vision.plane.table_file import TableFile
    from companion.vision.sources import open_source
    from companion.watching.watcher import Watcher, check_table

    names, stock = players.split(","), _counts("--stock", chosen["stock"])
    setup = {
        "rules": {name: chosen[name] for name in SWITCHES if chosen[name] is not None},
        "stock": stock[0] if stock and len(stock) == 1 else stock,
        "left": _counts("--left", chosen["left"]),
        "first": chosen["first"],
        "teams": chosen["teams"] or None,
    }
    layout = TableFile.load(table) if table else None
    with ExitStack() as stack:
        # Rehearse in memory, so that bad input leaves no empty match in the history.
        rehearsal = stack.enter_context(Store()).new_match(game, names, **setup)
        if layout:
            check_table(layout, rehearsal)
        frames = stack.enter_context(open_source(source))
        watcher = Watcher(frames, rehearsal, layout, deck)
        if debug:
            debug.mkdir(parents=True, exist_ok=True)
            watcher.debug_folder = debug
        if sightings:
            file = stack.enter_context(open_log(sightings))
            watcher.on_look = lambda look, areas: write_look(file, look, areas)
        if record:
            check_folder(record)
        watcher.match = match = stack.enter_context(Store(db or default_database())).new_match(game, names, **setup)
        recorder = watcher.record(record) if record else None
        if recorder:
            stack.callback(recorder.stop)
            click.echo(f"Recording into {record}. The film shows the people at the table, and their cards.", err=True)
        _run(watcher, match)
        match.refereeing.let_win_stand()
        for line in (frames.status, recorder and recorder.trouble, *watcher.adviser.words()[0]):
            if line:
                click.echo(line, err=True)
        click.echo(json.dumps(match.report()) if as_json else _summary(match.report(), match.players))


def _run(watcher: "Watcher", match: "Match") -> None:
    """Shows progress, and tells of fouls and questions as they come. Ctrl-C ends the watch, and loses nothing."""
    from tqdm import tqdm

    source, record = watcher.source, watcher.on_look
    told: set[tuple[float, str]] = set()
    version = match.version
    with tqdm(total=source.seconds and round(source.seconds), unit="s", leave=False, disable=None) as bar:

        def on_look(look: Any, areas: Any) -> None:
            nonlocal version
            record(look, areas)
            bar.update(int(look.t) - bar.n)
            if source.live and version != (version := match.version):
                for line in sorted(set(_calls(match.report(), match.players)) - told):
                    told.add(line)
                    bar.write(line[1], file=sys.stderr)

        watcher.on_look = on_look
        try:
            watcher.run()
        except KeyboardInterrupt:
            watcher.finish()
            if not source.live:
                raise


def _calls(report: Json, names: list[str]) -> list[tuple[float, str]]:
    fouls = [(foul["t"], f"{names[foul['seat']]}: {foul['reason']}") for foul in report["fouls"]]
    calls = fouls + [(question["t"], question["text"]) for question in report["questions"]]
    return [(t, f"{int(t) // 60}:{int(t) % 60:02}  {text}") for t, text in sorted(calls)]


def _summary(report: Json, names: list[str]) -> str:
    winners = " and ".join(names[seat] for seat in report["winners"])
    result = f"{winners} won the round" if winners else "The round is not finished"
    lines = [
        f"{name}: {points} points, {left} left"
        for name, points, left in zip(names, report["points"], report["left"], strict=True)
    ]
    unchecked = " (not checked)" if winners and not report["checked"] else ""
    heading = f"{result}{' (counts unsure)' if report['unsure'] else unchecked}, after {len(report['moves'])} moves."
    return "\n".join([*(line for _, line in _calls(report, names)), heading, *lines])
