"""`companion start`: what the launchers run."""

from pathlib import Path

import click

from companion.paths import default_database


@click.command()
@click.option("--db", type=click.Path(path_type=Path), help="The database of games. [default: in your data folder]")
def start(db: Path | None) -> None:
    """Open the page, and serve it first unless that is being done already."""
    from companion.server import running

    running.serve_once(db or default_database())
