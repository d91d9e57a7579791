"""`companion fit`."""

from pathlib import Path

import click

from companion.errors import BadInput
from companion.games import catalog


@click.command()
@click.argument("bundles", nargs=-1, type=click.Path(path_type=Path))
@click.option("--game", default="skipbo", show_default=True, help="skipbo or breakers.")
@click.option("--rounds", type=click.IntRange(0, 10_000), default=30, show_default=True, help="Simulated rounds.")
@click.option("--seed", default=1_000_000, show_default=True, help="The first round's; the others count up from it.")
def fit(bundles: tuple[Path, ...], game: str, rounds: int, seed: int) -> None:
    """Fit the referee's costs to simulated rounds and to these bundles, and print their table."""
    from companion.fitting.fit import fit as fitted
    from companion.fitting.labelled import from_bundle

    name, recorded = catalog.find(game).name, [from_bundle(path) for path in bundles]
    for path, labelled in zip(bundles, recorded, strict=True):
        if labelled.game != name:
            raise BadInput(f"{path} is a game of {catalog.find(labelled.game).title}: give --game {labelled.game}.")
    if not (rounds or bundles):
        raise BadInput("There is nothing to fit to: give bundles, or --rounds above 0.")
    click.echo(fitted(name, range(seed, seed + rounds), recorded), nl=False)
