"""`companion serve`: a game night in the browser."""

from pathlib import Path

import click

from companion.paths import default_database
from companion.server import USUAL_PORT


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=USUAL_PORT, show_default=True, help="0 takes any free one."
)
@click.option("--db", type=click.Path(path_type=Path), help="The database of games. [default: in your data folder]")
@click.option("--lan", is_flag=True, help="Let in phones and tablets that have the QR code, by HTTPS on the next port.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def serve(port: int, db: Path | None, lan: bool, no_browser: bool) -> None:
    """Serve the pages for a game night."""
    from companion.server import running

    running.serve(db or default_database(), port, lan=lan, browser=not no_browser)
