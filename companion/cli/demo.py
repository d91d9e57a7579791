"""`companion demo`: a drawn game goes through the real models and referee onto the live page."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from companion.games import catalog

if TYPE_CHECKING:
    from companion.history import Match, Store
    from companion.simulation.film import Film
    from companion.vision.plane.table_file import TableFile


@click.command()
@click.option("--game", default="skipbo", show_default=True, help=f"One of {', '.join(catalog.GAMES)}.")
@click.option("--port", type=click.IntRange(0, 65535), help="The page's port; 0 takes any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Instead, write the film to this .mp4 or .avi file, with its table and truth files beside it.",
)
def demo(game: str, port: int | None, no_browser: bool, save: Path | None) -> None:
    """Watch a short simulated game being refereed. It needs no camera, and stores nothing."""
    from companion.simulation.film import Film
    from companion.simulation.trials import match_for

    script = catalog.find(game).load_script().demo()
    if save:
        Film(script).save(save)
        click.echo(f"Wrote a simulated game of {script.seconds:.0f} seconds to {save}.")
        return

    def start(store: "Store") -> "tuple[Match, Film, TableFile]":
        film = Film(script, paced=True, slanted=True)
        truth = script.truths[0]
        one_round = truth | {"rules": truth.get("rules", {}) | {"rounds": 1}}  # so that it ends by asking for no deal
        return match_for(store, one_round), film, film.table

    from companion.server.running import serve

    click.echo("This game is simulated: the pieces, the table and the players are drawn.")
    serve(None, port, browser=not no_browser, simulation=start)
