"""Referees whole simulated matches with nobody there, at the level of sightings. See docs/simulation.md."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
from tqdm import tqdm

from companion.games.catalog import GAMES
from companion.history import Store
from companion.simulation.eye import areas_of, looks_of
from companion.simulation.scoring import OUTCOME
from companion.simulation.script import COUNTING, NATURAL, Json
from companion.simulation.trials import follow, match_for, simulated

CHECKED, EXACT, MARKED = "exact and checked", "exact", "wrong but marked"
SILENT, CHECKED_WRONG = "WRONG AND NOT MARKED", "CHECKED AND WRONG"


def verdicts(game: str, with_areas: bool, counting: bool, seed: int) -> list[str]:
    """One for each true round."""
    script = simulated(game, seed, manner=COUNTING if counting else NATURAL, rounds=None)
    with Store() as store:
        match = match_for(store, script.truths[0] | {"rules": {"target": 100_000}})  # one slip must not end it early
        follow(match, looks_of(script, seed), areas_of(script) if with_areas else None)
        reported = match.report()["rounds"]
    return [verdict(truth, [one for one in reported if overlaps(one, truth)]) for truth in script.truths]


def overlaps(report: Json, truth: Json) -> bool:
    return any(truth["began"] <= (move["t"] or 0) <= truth["seconds"] for move in report["moves"])


def verdict(truth: Json, reports: list[Json]) -> str:
    """A round that was cut in two, run into the next or missed is wrong."""
    if len(reports) == 1 and all(reports[0][key] == truth[key] for key in OUTCOME):
        return CHECKED if reports[0]["checked"] else EXACT
    if any(report["checked"] for report in reports):
        return CHECKED_WRONG
    return MARKED if any(report["unsure"] for report in reports) else SILENT


@click.command(help=__doc__)
@click.option("--game", "games", type=click.Choice(list(GAMES)), multiple=True, help="One game only.")
@click.option("--matches", type=click.IntRange(1), default=50, show_default=True, help="For each game.")
@click.option("--seed", default=0, show_default=True, help="The first match's seed; the others count up from it.")
@click.option("--no-areas", is_flag=True, help="Leave the layout for the referee to find.")
@click.option("--counting", is_flag=True, help="One deal in ten is miscounted, and the losers count.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Processes to use.")
def main(games: list[str], matches: int, seed: int, no_areas: bool, counting: bool, jobs: int) -> None:
    seeds = range(seed, seed + matches)
    for game in games or GAMES:
        found = []
        with ProcessPoolExecutor(jobs) as pool:
            played = pool.map(partial(verdicts, game, not no_areas, counting), seeds)
            results = tqdm(played, game, matches, False, disable=None)
            for number, rounds in zip(seeds, results, strict=True):
                found.append(rounds)
                wrong = ((n, one) for n, one in enumerate(rounds, 1) if one not in (CHECKED, EXACT))
                if flaws := [f"round {n} of {len(rounds)} {one}" for n, one in wrong]:
                    click.echo(f"  seed {number}: {', '.join(flaws)}")
        click.echo(f"{game}: {matches} simulated matches of {sum(map(len, found))} rounds from seed {seed}")
        sound = sum({SILENT, CHECKED_WRONG}.isdisjoint(rounds) for rounds in found)
        click.echo(f"  no round wrong without being marked: {sound}")
        click.echo(f"  every round exact: {sum(set(rounds) <= {CHECKED, EXACT} for rounds in found)}")
        for one in (CHECKED, EXACT, MARKED, SILENT, CHECKED_WRONG):
            click.echo(f"  rounds {one.lower()}: {sum(rounds.count(one) for rounds in found)}")


if __name__ == "__main__":
    main()
