"""Referees simulated rounds at the level of sightings, and prints the referee's figures. See docs/simulation.md."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
from tqdm import tqdm

from companion.fitting.calibration import bands
from companion.fitting.labelled import from_simulator
from companion.fitting.observing import Forecast, observe
from companion.games.catalog import GAMES
from companion.simulation.eye import EYES
from companion.simulation.scoring import OUTCOME, Score, differences, figures, score


def measured(game: str, kind: str, seed: int) -> tuple[Score, list[Forecast]]:
    observed = observe(labelled := from_simulator(game, seed, kind))
    return score(labelled.truth, observed.report), observed.forecasts


def flaws(one: Score) -> list[str]:
    found = ["stuck"] * one.stuck + ["unsure"] * one.unsure + ["wrong score"] * (not one.exact)
    found += [f"missed {foul['code']} at {foul['t']:.0f} s" for foul in one.missed]
    return found + [f"false {alarm['code']} at {alarm['t']:.0f} s" for alarm in one.false_alarms]


def summed_up(results: list[tuple[Score, list[Forecast]]]) -> bool:
    """Gives whether every mark is met."""
    found = figures([one for one, _ in results])
    for figure in found:
        click.echo(f"{'ok   ' if figure.met else 'SHORT'} {figure.name}: {figure.text}")
    for band in bands(forecast for _, forecasts in results for forecast in forecasts):
        told = f"{band.of} at {band.least:.0%} to {band.most:.0%}: {band.claims} claims"
        click.echo(f"      {told}, {band.expected:.1f} expected and {band.came_true} true")
    return all(figure.met for figure in found)


def trace(game: str, kind: str, seed: int) -> None:
    """Everything that happened, was sighted and was reported in one round, in order of time."""
    labelled = from_simulator(game, seed, kind)
    truth, looks = labelled.truth, list(labelled.looks)
    report = observe(labelled._replace(looks=looks)).report
    wrong = [move for pair in differences(truth, report) for moves in pair for move in moves]
    lines = []
    for origin, record in (("TRUE", truth), ("told", report)):
        for rows in ("moves", "fouls", "packets", "questions", "notes"):
            for entry in record.get(rows, ()):
                words = " ".join(f"{key}={value}" for key, value in entry.items() if key != "t")
                lines.append((entry["t"] or 0, f"{origin} {rows[:-1]} {words}" + "   <-- differs" * (entry in wrong)))
    blind = False
    for look in looks:
        if look.blind != blind:
            blind = look.blind
            lines.append((look.t, "lens blocked" if blind else "lens clear"))
        for s in look.sightings:
            how = "again" if s.again else f"moved={s.moved} touch={s.touch} until={s.touched_at} arm={s.arm}"
            lines.append((look.t, f"     sighted {s.value} ({s.confidence:.2f}) at {s.at[0]:.1f},{s.at[1]:.1f} {how}"))
    for t, line in sorted(lines, key=lambda timed: timed[0]):
        click.echo(f"{t:8.2f} {line}")
    click.echo({key: value for key, value in truth.items() if key not in ("moves", "fouls", "packets")})
    click.echo({key: report.get(key) for key in (*OUTCOME, "unsure")})
    click.echo(", ".join(flaws(score(truth, report))) or "no flaws")


@click.command(help=__doc__)
@click.option("--game", "games", type=click.Choice(list(GAMES)), multiple=True, help="One game only.")
@click.option("--rounds", type=click.IntRange(1), default=200, show_default=True, help="For each game.")
@click.option("--seed", default=0, show_default=True, help="The first round's seed; the others count up from it.")
@click.option(
    "--kind", type=click.Choice([*EYES, "habits", "counting", "no-areas"]), default="usual", help="Of camera or table."
)
@click.option("--flaws", "list_flaws", is_flag=True, help="List each round that went wrong, with its seed.")
@click.option("--trace", "traced", is_flag=True, help="Print the round of --seed event by event instead.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Processes to use.")
def main(games: list[str], rounds: int, seed: int, kind: str, list_flaws: bool, traced: bool, jobs: int) -> None:
    met, seeds = True, range(seed, seed + rounds)
    for game in games or GAMES:
        if traced:
            trace(game, kind, seed)
            continue
        with ProcessPoolExecutor(jobs) as pool:
            results = list(tqdm(pool.map(partial(measured, game, kind), seeds), game, rounds, False, disable=None))
        click.echo(f"{game}: {rounds} simulated rounds from seed {seed}, {kind}")
        for number, (one, _) in zip(seeds, results, strict=True):
            if list_flaws and flaws(one):
                click.echo(f"  seed {number}: {', '.join(flaws(one))}")
        met &= summed_up(results)
    sys.exit(not met)


if __name__ == "__main__":
    main()
