"""`companion read`."""

import json
import sys
from pathlib import Path

import click

from companion.cli.failures import error_line, explain
from companion.errors import BadInput
from companion.games import catalog


@click.command()
@click.argument("images", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--game", default="skipbo", show_default=True, help="skipbo or breakers.")
@click.option("--deck", type=click.Path(path_type=Path), help="A deck that `companion teach` has learnt.")
@click.option(
    "--draw",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Save each picture there with its readings drawn on.",
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object for each picture.")
def read(images: tuple[Path, ...], game: str, deck: Path | None, draw: Path | None, as_json: bool) -> None:
    """Read the cards or tiles in photos. One that cannot be read is named, and the others are still read."""
    from tqdm import tqdm

    from companion.teaching.lesson import load_deck
    from companion.vision.annotate import annotated
    from companion.vision.photos import read_photo
    from companion.vision.pictures import load_picture, save_picture
    from companion.vision.reading.readings import in_reading_order

    played = catalog.find(game)
    taught = load_deck(deck, played.name) if deck else None
    if draw and draw.exists() and not draw.is_dir():
        raise BadInput(f"--draw needs a folder, and {draw} is a file.")
    saved: set[Path] = set()
    refused = False
    for image in tqdm(images, unit="picture", leave=False, disable=None if len(images) > 1 else True):
        try:
            picture = load_picture(image)
        except (BadInput, OSError) as error:
            tqdm.write(error_line(explain(error) or str(error)), sys.stderr)
            refused = True
            continue
        readings = in_reading_order(read_photo(picture, played.piece, taught))
        pieces = [
            {
                "value": r.value,
                "confidence": round(r.confidence, 3),
                "corners": r.corners.astype(float).round(1).tolist(),
            }
            for r in readings
        ]
        words = f"{image}: {' '.join(str(reading.value) for reading in readings) or f'no {played.piece}s found'}"
        tqdm.write(json.dumps({"image": str(image), "pieces": pieces}) if as_json else words)
        if draw:
            draw.mkdir(parents=True, exist_ok=True)
            path = draw / f"{image.stem}.read.jpg"
            path = draw / f"{image.stem}.read-{len(saved)}.jpg" if path in saved else path
            saved.add(path)
            save_picture(path, annotated(picture, [(reading.corners, str(reading.value)) for reading in readings]))
    if refused:
        raise click.exceptions.Exit(1)
