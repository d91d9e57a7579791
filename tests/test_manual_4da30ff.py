"""A program that follows the second release's manual still works. CHANGELOG.md has the steps for what does not."""

import json
import shutil
from pathlib import Path

import click
import cv2
import pytest

from companion.cli import cli, run
from companion.server.running import LOOPBACK, running
from companion.simulation import breakers
from companion.simulation.film import Film
from companion.vision.plane.table_file import TableFile
from fixtures.far_decks import STYLES, teaching_photo
from tests.server.fakes import FakeTeacher, FakeWatcher

ROOT = Path(__file__).parents[1]
MANUAL = json.loads(Path(__file__).with_name("manual-4da30ff.json").read_bytes())
LIVE = "version match camera network television stopped_film storage decks learnt recording simulated"
MATCH = """id game title started_at target most_rounds lowest_wins setup next_setup next_players round players view
    steps fouls questions notes tally tallies totals standings over winners why paused undo redo seen"""
SHEET = "Skip-Bo\nDate;Round;Ann;Bo\n26.01.2023;1;60;\n;2;;35\n;Total;60;35\n"
TABLE = """{"corners": [[0, 0], [1920, 0], [1920, 1080], [0, 1080]], "size_mm": [1200, 675],
    "centre": [[500, 450], [1400, 450], [1400, 630], [500, 630]],
    "seats": [[[500, 700], [1400, 700], [1400, 1050], [500, 1050]], [[500, 30], [1400, 30], [1400, 380], [500, 380]]],
    "picture": [1920, 1080]}"""
RECORD = """{"game": "skipbo", "players": 2, "stock": 30, "first": 0, "stock_tops": [1, 9], "moves": [
    {"seat": 0, "from": "stock", "card": 1, "to": "build1", "reveal": 7},
    {"seat": 0, "from": "hand", "card": 4, "to": "build1"}]}"""


def has(answer, keys):
    assert set(keys.split()) - set(answer) == set()
    return answer


@pytest.fixture
def served(tmp_path):
    with running(tmp_path / "games.db", 0, watcher=FakeWatcher, teacher=FakeTeacher(), interface=LOOPBACK) as served:
        yield served


@pytest.fixture
def ask(served):
    client = served.app.test_client()

    def ask(path, status=200, /, **body):
        method, _, path = path.rpartition(" ")
        answer = client.open(f"/api/{path}", method=method or "GET", json=body if method else None)
        assert answer.status_code == status, answer.text
        return answer.json

    return ask


@pytest.fixture
def companion(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPANION_DATA", str(tmp_path))

    def companion(line):
        assert run(line.split()) == 0
        return capsys.readouterr().out

    return companion


@pytest.mark.parametrize("name", MANUAL["flags"])
def test_each_command_keeps_its_flags(name):
    options = cli.get_command(click.Context(cli), name).params
    has([flag for option in options for flag in (*option.opts, *option.secondary_opts)], MANUAL["flags"][name])


def test_each_route_is_still_there(served):
    routes = served.app.url_map.bind("localhost")
    assert [route for route in MANUAL["routes"] if not routes.test(*reversed(route.split()))] == []


def test_the_written_game_gets_its_verdict(companion):
    Path("game.json").write_text(RECORD)
    foul = {"move": 1, "code": "out_of_sequence", "reason": "That pile needs a 2, not a 4."}
    verdict = {"fouls": [foul], "winners": [], "left": [29, 30], "points": [0, 0]}
    assert verdict.items() <= json.loads(companion("judge game.json --json")).items()


def test_the_sheet_of_old_scores_goes_in_and_comes_out(companion):
    Path("scores.csv").write_text(SHEET)
    added = json.loads(companion("import scores.csv --json"))
    assert has(added, "continued copied known pictures pictures_left_out damage notes")["added"] == 1
    assert has(json.loads(companion("history --json")), "id game players moves")["totals"] == [60, 35]
    assert companion("export --json") == companion("export --format json") == companion("export")
    (match,) = has(json.loads(companion("export --json")), "application format players")["matches"]
    has(has(match, "id game deleted_at")["events"][0], "id act at author kind data")
    columns = companion("export --format csv").splitlines()[0].replace('"', "").split(",")
    assert columns[:11] == "match started_at game round seat player won left points total unsure".split()  # noqa: SIM905


def test_the_table_file_is_one():
    assert TableFile.from_json(json.loads(TABLE)).to_json() == json.loads(TABLE)


@pytest.mark.slow
def test_a_simulated_game_can_be_filmed():
    film = Film(breakers.simulate(seed=7, rounds=2, players=3))
    assert next(iter(film)).image.any() and len(film.table.seats) == 3


@pytest.mark.slow
def test_a_photo_is_read_and_a_film_is_watched_and_replayed(companion):
    photo, _ = teaching_photo(STYLES["plain cards"])
    cv2.imwrite("photo.jpg", photo)
    film = cv2.VideoWriter("evening.mov", cv2.VideoWriter.fourcc(*"mp4v"), 5, photo.shape[1::-1])
    for _ in range(5):
        film.write(photo)
    film.release()

    read = has(json.loads(companion("read photo.jpg --game skipbo --json")), "image")
    assert 7 in [has(piece, "confidence corners")["value"] for piece in read["pieces"]]
    shutil.copy(ROOT / "tests" / "teaching" / "format-1" / "maya-tiles.deck", "ours.deck")
    companion("watch evening.mov --game breakers --players Ann,Bo --deck ours.deck")
    report = json.loads(companion("watch evening.mov --game skipbo --players Ann,Bo --stock 15 --json --record game"))
    assert has(report, "moves fouls questions winners points rounds")["left"] == [15, 15] and report["unsure"]
    assert json.loads(companion("replay game --json")) == []


@pytest.mark.parametrize("command", MANUAL["benchmarks"])
def test_each_benchmark_is_still_there_or_has_its_upgrade_step(command):
    path = ROOT / command.removeprefix("-m ").removesuffix(".py").replace(".", "/")
    assert path.is_dir() or path.with_suffix(".py").exists() or command in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_a_script_plays_a_match_by_the_routes(ask):
    has(ask("setup"), "games players house_rules unfinished last")
    live = has(ask("POST match", 201, game="skipbo", players=["Ann", "Bo"], stock=10), LIVE)
    assert (has(live["match"], MATCH)["round"], live["match"]["totals"], live["camera"]) == (1, [0, 0], None)

    def send(command, status=200, **body):
        return ask(f"POST match/{live['match']['id']}/{command}", status, **body).get("match")

    one = {"seat": 0, "from": "hand", "card": 1, "to": "build1"}
    step = has(send("play", move=one)["steps"][-1], "id text author move")
    foul = has(send("play", move=one | {"card": 9})["fouls"][0], "id name text code status pictures")
    assert foul["reason"] == "That pile needs a 2, not a 9."
    assert send("rule", foul=foul["id"], how="taken_back")["fouls"][0]["status"] == "taken_back"
    send("insert", move=one | {"to": "build2"}, before=step["id"])
    assert send("fix", step=step["id"], move=None)["steps"][-1]["move"]["to"] == "build2"
    send("adjust", patch={"stocks": [{"seat": 0, "count": 8, "top": 7}]})
    send("adjust", patch={"builds": [{"pile": 1, "height": 3, "top": "W"}]})
    send("adjust", patch={"discards": [{"seat": 0, "pile": 2, "cards": [9, 4]}]})
    send("adjust", 409, patch={"turn": 1, "left": [None, 12]}, sure=False)
    assert has(send("adjust", patch={"turn": 1, "left": [None, 12]})["view"], "turn over away")["left"] == [8, 12]
    assert has(send("undo")["redo"], "act text") and send("redo")["view"]["left"] == [8, 12]
    assert send("pause", paused=True)["paused"] and not send("pause", paused=False)["paused"]
    tally = has(send("end-round", winner=0, left=[0, 3])["tally"], "winners left unsure")
    assert (tally["points"], tally["working"]) == ([40, 0], "25 + 5 \N{MULTIPLICATION SIGN} 3 = 40")
    send("seat", players=["Ann", "Bo", "Cy"], stock=10)
    assert send("deal", first=1)["players"] == ["Ann", "Bo", "Cy"]
    assert send("leave", seat=2)["view"]["away"] == [2]
    assert send("join", player="Cy", after=1)["view"]["away"] == []
    assert send("names", players=["Bo", "Ann"], round=1)["totals"] == [0, 40, 0]
    assert send("finish")["over"]

    stored = f"history/matches/{live['match']['id']}"
    has(ask(stored), "standings rounds tallies rules fouls questions corrections")
    has(has(ask(f"{stored}/rounds/1"), "players")["frames"][0], "kind text view")
    assert has(ask("history/matches"), "matches page")["count"] == 1
    for period in ("tonight", "month", "year", "all"):
        has(ask(f"history/leaderboard?game=skipbo&period={period}"), "players records")


def test_a_script_chooses_and_aims_the_camera(ask):
    ask("POST match", 201, game="skipbo", players=["Ann", "Bo"])
    camera = ask("POST camera", kind="phone")["camera"]
    assert not has(camera, "kind name stopped trouble advice verdict progress finished")["refereeing"]
    assert has(ask("POST layout", table=json.loads(TABLE)), "table piles saved")["source"] == "players"
    assert ask("POST camera/refereeing", refereeing=True)["camera"]["refereeing"]
    assert ask("POST camera", kind="none")["camera"] is None
