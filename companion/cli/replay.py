"""`companion replay`."""

import json
from pathlib import Path

import click


@click.command()
@click.argument("bundle", type=click.Path(path_type=Path))
@click.option("--sightings", is_flag=True, help="Leave the film out, and start from what vision saw at the time.")
@click.option("--json", "as_json", is_flag=True, help="Print the differences as one JSON list.")
def replay(bundle: Path, sightings: bool, as_json: bool) -> None:
    """Referee a recorded game again, and list where that differs from its corrected log."""
    from companion.watching import replaying

    differences = replaying.replay(bundle, sightings)
    if as_json:
        click.echo(json.dumps([difference._asdict() for difference in differences]))
        return
    for number, t, logged, replayed in differences:
        when = "" if t is None else f", {int(t) // 60}:{int(t) % 60:02}"
        click.echo(f"Round {number}{when}: the log has {logged}; the replay has {replayed}.")
    click.echo({0: "No difference.", 1: "1 difference."}.get(len(differences), f"{len(differences)} differences."))
