"""`companion history`, `export`, `import` and `backup`."""

import json
import sys
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion import paths
from companion.errors import BadInput
from companion.games import catalog

if TYPE_CHECKING:
    from companion.history import Store

database = click.option(
    "--db",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The database of games. By default, the one in your data folder.",
)
DAY = click.DateTime(["%Y-%m-%d"])


def _open(db: Path | None, *, create: bool = False) -> "Store":
    from companion.history import Store

    path = db or paths.default_database()
    if create or path.exists():
        return Store(path)
    click.echo(f"There is no database at {path} yet.", err=True)
    return Store()  # looking should leave no file behind


@click.command()
@database
@click.option("--game", metavar="GAME", help=f"Only this game: {', '.join(catalog.GAMES)}.")
@click.option("--player", metavar="NAME", help="Only this player's matches.")
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="Only matches started on or after this day.")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="Only matches started on or before this day.")
@click.option("--deleted", is_flag=True, help="List the deleted matches instead.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each match.")
def history(
    db: Path | None,
    game: str | None,
    player: str | None,
    since: datetime | None,
    until: datetime | None,
    deleted: bool,
    as_json: bool,
) -> None:
    """List the stored matches, the newest first."""
    from companion.history.store import Filter
    from companion.history.views import labels

    with _open(db) as store:
        found = store.players.named(player) if player else None
        if player and not found:
            raise BadInput(f"Nobody called {player} has played.")
        person = found and (found.merged_into or found.id)
        days = (since and since.date(), until and until.date())
        matches = store.matches(Filter(game and catalog.find(game).name, person, *days, deleted))
    for match in matches:
        if as_json:
            click.echo(json.dumps(match))
            continue
        scores = ", ".join(f"{name} {total}" for name, total in zip(match["players"], match["totals"], strict=True))
        about = f"{labels.result(match)}; {labels.rounds(match['rounds'])}, {labels.moves(match['moves'])}"
        click.echo(f"{labels.began(match)}  {catalog.find(match['game']).title}  {scores}  ({about})")
    if not matches and not as_json:
        click.echo("No matches.")


@click.command()
@database
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "csv"], case_sensitive=False),
    default="json",
    show_default=True,
    help="json holds everything but pictures; csv holds the tallies.",
)
@click.option("--semicolons", is_flag=True, help="Write the CSV as a German or Dutch Excel wants it.")
@click.option("--json", "as_json", is_flag=True, help="Print only JSON, as on every other command.")
def export(db: Path | None, form: str, semicolons: bool, as_json: bool) -> None:
    """Write the whole history to standard output."""
    from companion.history.exchange import exporting, own_csv
    from companion.history.exchange.rescue import Rescue

    if as_json and form != "json":
        raise click.UsageError(f"--json cannot go with --format {form}.")
    with _open(db) as store:
        rescue = Rescue(store.db)
        table = chain(["\ufeff"], own_csv.as_csv(store, ";")) if semicolons else own_csv.as_csv(store)
        for text in exporting.as_json(store, rescue) if form == "json" else table:
            sys.stdout.buffer.write(text.encode())  # as bytes, or Windows would double the CSV's line ends
        sys.stdout.buffer.flush()
    if rescue.report:
        raise BadInput(f"{rescue.report} The rest was exported.")


@click.command("import")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@database
@click.option("--game", metavar="GAME", help="For a sheet that does not name its game.")
@click.option("--date", "day", type=DAY, metavar="YYYY-MM-DD", help="For a sheet that has no dates.")
@click.option("--day-first/--month-first", default=None, help="For a sheet whose dates are all like 03/04/2023.")
@click.option("--take", multiple=True, metavar="PART=AS", help="What a row or column is, such as C=player or 7=out.")
@click.option("--preview", is_flag=True, help="Only print, as JSON, how old scores are understood.")
@click.option("--json", "as_json", is_flag=True, help="Print what was added as JSON.")
def import_(
    file: Path,
    db: Path | None,
    game: str | None,
    day: datetime | None,
    day_first: bool | None,
    take: tuple[str, ...],
    preview: bool,
    as_json: bool,
) -> None:
    """Add the matches of an export, a backup, a spreadsheet or a BG Stats export.

    Matches that are there already are not added again, and an edited sheet corrects its own. A damaged export adds
    nothing. Of a damaged database, all that can be read is added.
    """
    from companion.history.exchange import importing
    from companion.history.exchange.old_scores.marks import Choices, answers_in

    choices = Choices(catalog.find(game) if game else None, day and day.date(), day_first, answers_in(take))
    parcel = importing.unpack(sys.stdin.buffer, choices) if str(file) == "-" else importing.unpack_file(file, choices)
    with parcel:
        if not preview:
            parcel.require_settled()  # before a database is made
        with _open(db, create=not preview) as store:
            if preview:
                click.echo(json.dumps(parcel.preview(store)))
                return parcel.require_settled(store)
            added = parcel.add_to(store)
    click.echo(json.dumps(added._asdict()) if as_json else str(added))
    if added.damage:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@database
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, db: Path | None, force: bool) -> None:
    """Copy the whole history, pictures too, into one file.

    It is safe during a game. `companion import FILE` brings it back, and `--db FILE` uses it as it is.
    """
    from companion.history.storage.database import back_up

    if not (db := db or paths.default_database()).exists():
        raise BadInput(f"There is no database at {db} to back up.")
    if file.exists() and not force:
        raise BadInput(f"{file} exists already. Choose another name, or add --force.")
    with _open(db) as store:
        back_up(store.db, file)
    click.echo(f"Backed up to {file}.")
