"""The one place where a game plugs in."""

import ast
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import companion
from companion import paths
from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import ROUND_OVER, Foul, Outcome, Remedy, Switch
from companion.games.judging import judge
from companion.games.written import Patch, seat
from companion.history import Store
from companion.history.exchange import exporting
from companion.history.stats import statistics
from companion.history.views import reviewing
from companion.shapes import read
from tests.history.evenings import bring


class Heap(NamedTuple):
    turn: int
    left: tuple[int, ...]


class Countdown:
    """A third game's whole rules: shed one or two of your five counters, and be the first with none."""

    SEATS = range(2, 4)
    SWITCHES = (Switch("target", 1, "Rounds that win", 0, 9),)

    MOVE_KEYS = ("seat", "shed")

    def describe_patch(self, patch, names):
        return []

    def pieces_in(self, written):
        return written["shed"], written["shed"], 0

    def follows_from(self, patch, move):
        return False

    def choices(self, players):
        return {}

    def start(self, setup):
        return Heap(setup.get("first", 0), (5,) * setup["players"])

    def read_move(self, written, state):
        return seat(written["seat"], "seat", len(state.left)), written["shed"]

    def write_move(self, move):
        return {"seat": move[0], "shed": move[1]}

    def describe(self, move):
        return f"shed {move[1]}"

    def remedy(self, written, foul):
        return Remedy("Take one back", foul.reason)

    def check(self, state, move):
        return ROUND_OVER if 0 in state.left else Foul("greedy", "Two at most.") if move[1] > 2 else None

    def excuse(self, state, move):
        return None

    def let_stand(self, state, move):
        left = tuple(max(0, count - move[1] * (seat == move[0])) for seat, count in enumerate(state.left))
        return Heap((move[0] + 1) % len(left), left)

    play = let_stand

    def adjust(self, state, patch):
        return Heap(patch.get("turn", state.turn), tuple(read(patch, Patch, "patch").counts(state.left, 5)))

    def outcome(self, state, lowest_wins=None):
        points = tuple(int(count == 0) for count in state.left)
        winners = tuple(seat for seat, won in enumerate(points) if won)
        return Outcome(any(points), winners, state.left, points)

    def next_opener(self, state, opener):
        return opener

    def view(self, state):
        return {"turn": state.turn, "left": list(state.left), "over": 0 in state.left}


def test_a_third_game_needs_only_its_own_rules_and_one_registration(monkeypatch):
    game = catalog.Game("countdown", "Countdown", Countdown(), "tile", "its.interpreter", "its.script", "its.js")
    monkeypatch.setitem(catalog.GAMES, game.name, game)
    moves = [{"seat": seat, "shed": shed} for seat, shed in [(0, 2), (1, 3), (1, 1), (0, 2), (1, 1), (0, 1)]]

    verdict = judge({"game": "countdown", "players": 2, "moves": moves})
    assert ([foul["code"] for foul in verdict["fouls"]], verdict["winners"]) == (["greedy"], [0])

    with Store() as store, Store() as other:
        match = store.new_match("countdown", ["Ann", "Bo"])
        for move in moves:
            match.enter(move)
        assert match.snapshot()["winners"] == ["Ann"]
        assert reviewing.replay(store, match.id, 1)["frames"][1]["text"] == "Ann shed 2"
        assert reviewing.whole_match(store, match.id)["rules"] == [("Rounds that win", "1")]
        bring(other, "".join(exporting.as_json(store)).encode())
        assert statistics.of_player(other, other.players.named("Bo").id)["games"][0]["fouls"] == {"greedy": 1}


@pytest.mark.slow
def test_nothing_but_a_games_own_files_and_the_catalog_names_it():
    package, offenders = Path(companion.__file__).parent, []
    for path in package.rglob("*.py"):
        place = path.relative_to(package).as_posix()
        if place == "games/catalog.py" or any(name in place for name in catalog.GAMES):
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            imported = isinstance(node, ast.ImportFrom) and [
                *(node.module or "").split("."),
                *(n.name for n in node.names),
            ]
            compared = isinstance(node, ast.Compare) and [
                getattr(n, "value", None) for n in (node.left, *node.comparators)
            ]
            if any(name in (imported or compared or ()) for name in catalog.GAMES):
                offenders.append(f"{place}:{node.lineno}")
    assert not offenders


@pytest.mark.parametrize("game", catalog.GAMES.values(), ids=catalog.GAMES)
def test_each_game_has_the_files_that_it_registers(game):
    assert callable(game.load_interpreter())
    assert game.load_script() is sys.modules[game.script]
    assert (paths.WEB / "static" / game.view).is_file()


def test_a_game_is_found_by_its_name_or_title_in_any_case():
    assert [catalog.find(name).name for name in ("Skip-Bo", "SKIPBO", "skip-bo breakers")] == ["skipbo"] * 2 + [
        "breakers"
    ]
    with pytest.raises(BadInput, match="there are skipbo, breakers"):
        catalog.find("uno")
