"""`companion train`."""

from importlib.util import find_spec
from pathlib import Path

import click

from companion.errors import BadInput

MODELS = ["finder", "reader", "hands", "counter"]


@click.command()
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="Folder for the ONNX files."
)
@click.option("--photos", type=click.Path(path_type=Path), help="Folder with surfaces/, cards/ or tiles/ to mix in.")
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), help="Folder for drawings and checkpoints.")
@click.option("--only", type=click.Choice(MODELS), help="Train one of the models.")
@click.option(
    "--start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Go on from the finder, reader and counter in this folder.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="Seeds the drawings and the training."
)
@click.option("--tiny", is_flag=True, help="A run of seconds that only proves the recipe works.")
def train(
    out: Path, photos: Path | None, work: Path | None, only: str | None, start: Path | None, seed: int, tiny: bool
) -> None:
    """Train and export the models. Run it again to resume."""
    if not find_spec("ultralytics"):
        raise BadInput('Training needs the train extra: run pip install ".[train]" in the project folder.')
    from companion.training import recipe

    recipe.train([only] if only else MODELS, recipe.Plan(out, work or out / "runs", photos, start, seed), tiny)
