"""Referees simulated rounds at the level of sightings, and prints the referee's figures. See docs/simulation.md."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
from tqdm import tqdm

from companion.games.catalog import GAMES
from companion.simulation.eye import looks_of
from companion.simulation.scoring import OUTCOME, Score, differences, figures, score
from companion.simulation.trials import simulated, trial


def scored(game: str, with_areas: bool, seed: int) -> Score:
    return score(*trial(game, seed, with_areas))


def flaws(one: Score) -> list[str]:
    found = ["stuck"] * one.stuck + ["unsure"] * one.unsure + ["wrong score"] * (not one.exact)
    found += [f"missed {foul['code']} at {foul['t']:.0f} s" for foul in one.missed]
    return found + [f"false {alarm['code']} at {alarm['t']:.0f} s" for alarm in one.false_alarms]


def trace(game: str, seed: int, with_areas: bool) -> None:
    """Everything that happened, was sighted and was reported in one round, in order of time."""
    truth, report = trial(game, seed, with_areas)
    wrong = [move for pair in differences(truth, report) for moves in pair for move in moves]
    lines = []
    for origin, record in (("TRUE", truth), ("told", report)):
        for kind in ("moves", "fouls", "packets", "questions", "notes"):
            for entry in record.get(kind, ()):
                words = " ".join(f"{key}={value}" for key, value in entry.items() if key != "t")
                lines.append((entry["t"] or 0, f"{origin} {kind[:-1]} {words}" + "   <-- differs" * (entry in wrong)))
    blind = False
    for look in looks_of(simulated(game, seed), seed):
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
@click.option("--no-areas", is_flag=True, help="Leave the layout for the referee to find.")
@click.option("--flaws", "list_flaws", is_flag=True, help="List each round that went wrong, with its seed.")
@click.option("--trace", "traced", is_flag=True, help="Print the round of --seed event by event instead.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Processes to use.")
def main(games: list[str], rounds: int, seed: int, no_areas: bool, list_flaws: bool, traced: bool, jobs: int) -> None:
    met, seeds = True, range(seed, seed + rounds)
    for game in games or GAMES:
        if traced:
            trace(game, seed, not no_areas)
            continue
        with ProcessPoolExecutor(jobs) as pool:
            scores = list(tqdm(pool.map(partial(scored, game, not no_areas), seeds), game, rounds, False, disable=None))
        click.echo(f"{game}: {rounds} simulated rounds from seed {seed}, {'without' if no_areas else 'with'} areas")
        for number, one in zip(seeds, scores, strict=True):
            if list_flaws and flaws(one):
                click.echo(f"  seed {number}: {', '.join(flaws(one))}")
        for figure in figures(scores):
            click.echo(f"{'ok   ' if figure.met else 'SHORT'} {figure.name}: {figure.text}")
            met &= figure.met
    sys.exit(not met)


if __name__ == "__main__":
    main()
