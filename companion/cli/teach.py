"""`companion teach`."""

import json
from pathlib import Path

import click

from companion.errors import BadInput
from companion.games import catalog


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise BadInput(f"--tap takes a point in the photo's pixels, such as 640,360, not {text}.") from None
    return x, y


@click.command()
@click.argument("image", type=click.Path(path_type=Path))
@click.option("--game", required=True, metavar="GAME", help=f"One of {', '.join(catalog.GAMES)}.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The deck file to write.")
@click.option(
    "--tap", "taps", multiple=True, metavar="X,Y", help="Add a missed piece, or drop a wrong one. Repeatable."
)
@click.option(
    "--seen",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the photo with the pieces outlined. If teaching fails, it is saved beside --out anyway.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def teach(image: Path, game: str, out: Path, taps: tuple[str, ...], seen: Path | None, as_json: bool) -> None:
    """Learn your own deck or tiles from one photo.

    IMAGE shows each number in order, in rows like text, then the wild, then a back.
    """
    from companion.teaching.lesson import teach as teach_from
    from companion.vision.pictures import load_picture, save_picture

    name, points = catalog.find(game).name, [_point(tap) for tap in taps]
    for path in filter(None, (out, seen)):
        if not path.parent.is_dir():
            raise BadInput(f"The folder {path.parent} does not exist.")
        if path.resolve() == image.resolve():
            raise BadInput(f"{path} is the photo itself; choose another name.")
    lesson = teach_from(load_picture(image), name, points)
    if not lesson.deck:
        seen = seen or out.with_name(f"{out.stem}.seen.jpg")
        save_picture(seen, lesson.picture)
        raise BadInput(f"{lesson.report} {seen} shows what was seen; --tap X,Y adds or drops a piece.")
    lesson.deck.save(out)
    if seen:
        save_picture(seen, lesson.picture)
    if as_json:
        report = {"deck": str(out), "game": name, "pieces": lesson.found, "report": lesson.report}
        click.echo(json.dumps(report | {"accuracy": lesson.accuracy, "accuracy_before": lesson.accuracy_before}))
    else:
        click.echo(f"{lesson.report}\nSaved as {out}. Give it to `read` or `watch` with --deck.")
