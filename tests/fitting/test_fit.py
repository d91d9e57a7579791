"""The tables of costs, and fitting them."""

import csv
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli.fit import fit
from companion.fitting.calibration import bands
from companion.fitting.fit import MISLABELLED, Moment, likeliest
from companion.fitting.labelled import Labelled, from_bundle
from companion.fitting.observing import Forecast, Marker, observe
from companion.fitting.slopes import followed
from companion.games.catalog import GAMES
from companion.games.skipbo import HAND, Move, build
from companion.referee.odds import Costs, either, weighed

REFEREE = Path(__file__).parents[2] / "companion" / "referee"


def rows(text):
    return {row["name"]: float(row["probability"]) for row in csv.DictReader(text.splitlines())}


@pytest.mark.parametrize("game", GAMES)
def test_the_table_holds_just_the_costs_in_use_and_rules_nothing_out(game):
    table = rows(Costs(game).file.read_text("utf-8"))
    code = "".join(path.read_text("utf-8") for path in (REFEREE / "odds.py", *(REFEREE / game).glob("*.py")))
    assert set(re.findall(r"costs\.([A-Z_]+)\b", code)) == set(table)
    assert all(0 < probability < 1 for probability in table.values())


def test_two_ways_are_added_up_and_each_keeps_its_share_of_the_slope():
    costs = Costs("skipbo")
    with followed(costs, {"FOUL": -math.log(0.3), "LOST": -math.log(0.1)}):
        both = either(costs.FOUL, costs.LOST)
    assert both == pytest.approx(-math.log(0.4))
    assert both.slopes == pytest.approx([0.75, 0.25])
    assert type(costs.FOUL) is float


def test_a_second_reading_adds_to_the_first_but_even_odds_stay_even():
    costs, sure, even = Costs("breakers"), {7: 0.999}, {6: 0.5, 9: 0.5}
    assert weighed([sure], costs).against(3) + 1 < weighed([sure] * 2, costs).against(3) < 20
    assert weighed([even] * 2, costs).against(9) == pytest.approx(0, abs=0.1)


def test_one_stray_reading_leaves_two_that_agree_as_sure_of_their_value_against_any_third():
    costs, sure = Costs("skipbo"), {7: 0.999}
    assert weighed([sure, {1: 0.95}, sure], costs).other >= weighed([sure] * 2, costs).other - 1


def test_a_cost_comes_to_the_odds_that_were_seen_and_one_never_seen_stays_as_guessed():
    def moment(happened):
        return Moment(np.zeros(2), np.array([[0.0, 0.0], [1.0, 0.0]]), np.array([not happened, happened], float), 1.0)

    fitted = likeliest([moment(n % 11 == 0) for n in range(2200)], np.array([6.0, 4.0]))
    share = (1 + 2 * MISLABELLED) / 11 - MISLABELLED  # some of either kind are taken for wrong labels
    assert fitted == pytest.approx([math.log((1 - share) / share), 4.0], abs=0.05)


@pytest.mark.slow
def test_the_command_prints_a_table_that_a_hard_round_has_changed():
    done = CliRunner().invoke(fit, ["--game", "breakers", "--rounds", "1", "--seed", "1000003"], catch_exceptions=False)
    guesses = [float(row["guess"]) for row in csv.DictReader(done.stdout.splitlines())]
    assert len(guesses) > 40 and list(rows(done.stdout).values()) != guesses


@pytest.mark.slow
def test_a_bundle_is_labelled_by_its_log_and_must_be_of_the_game_that_is_fitted():
    path = Path(__file__).parents[1] / "bundles/simulated-skipbo.zip"
    choices = observe(from_bundle(path)).choices
    assert choices and sum(choice.right[0] for choice in choices) > 0.8 * len(choices)
    assert rows(CliRunner().invoke(fit, ["--rounds", "0", str(path)]).stdout).keys() >= {"FOUL", "LOST"}
    assert "give --game skipbo" in str(CliRunner().invoke(fit, ["--game", "breakers", str(path)]).exception)


class Told(NamedTuple):
    """A hypothesis that is only its claims."""

    cost: float
    told: list

    def claims(self):
        return self.told


@pytest.mark.parametrize(
    ("hidden", "t", "right"), [(False, 11, [[False, True]]), (True, 11, []), (True, 23, [[False, True]])]
)
def test_a_hypothesis_is_not_right_for_guessing_what_was_still_hidden(hidden, t, right):
    truth = {"moves": [{"t": 10, "seat": 0, "from": "hand", "card": 1, "to": "build", "hidden": hidden}], "fouls": []}
    marker = Marker(Labelled("skipbo", truth, None, [], None))
    marker.note([Told(0.0, []), Told(3.0, [(10.3, Move(0, HAND, 1, build(0)), False)])], t)
    assert [choice.right for choice in marker.choices()] == right


def test_forecasts_are_counted_in_bands_that_part_at_the_thresholds():
    forecasts = [Forecast("foul", 0.95, n > 0) for n in range(20)] + [Forecast("foul", 0.8, False)]
    assert [band[1:] for band in bands(forecasts)] == [(0.5, 0.85, 1, 0.8, 0), (0.85, 0.99, 20, pytest.approx(19), 19)]
