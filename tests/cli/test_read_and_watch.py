import json

import cv2
import pytest
from click.testing import CliRunner

from companion.cli.read import read
from companion.cli.watch import watch
from companion.errors import BadInput
from companion.history import Store
from companion.language import logged
from companion.tracking.looks_file import read_looks
from tests.vision.camera import LEFT, MIDDLE, picture

pytestmark = pytest.mark.slow

STOCKS = {(620, 390): (7, 0), (340, 150): (9, 180)}


def run(command, *words):
    return CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False).stdout


def saved(path, frames):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 15, (960, 540))
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def first_play():
    """Two stocks, and then Ann's 1 on the table."""
    return [picture(STOCKS)] * 25 + [picture(STOCKS, (480, 250))] * 6 + [picture(STOCKS | {MIDDLE: (1, 0)})] * 15


@pytest.fixture
def video(tmp_path):
    return saved(tmp_path / "game.avi", first_play())


def test_read_gives_each_piece_and_saves_the_drawing(tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), picture({LEFT: (11, 30)}))
    (piece,) = json.loads(run(read, tmp_path / "table.png", "--json", "--draw", tmp_path / "out"))["pieces"]
    assert piece["value"] == 11
    assert [sum(axis) / 4 for axis in zip(*piece["corners"], strict=True)] == pytest.approx(LEFT, abs=3)
    assert cv2.imread(str(tmp_path / "out" / "table.read.jpg")).shape == (540, 960, 3)


def test_watch_referees_a_video_and_stores_it(video, tmp_path):
    flags = "--players", "Ann,Bo", "--stock", "10,4", "--no-wild-on-wild", "--db", tmp_path / "games.db", "--json"
    report = json.loads(run(watch, video, *flags, "--sightings", tmp_path / "looks.jsonl"))
    assert [(move["seat"], move["from"], move["card"]) for move in report["moves"]] == [(0, "hand", 1)]
    assert report["left"] == [10, 4]
    with Store(tmp_path / "games.db") as store:
        match = store.match(store.matches()[0]["id"])
        assert (match.report(), match.state.rules.wild_on_wild) == (report, False)
    assert {seen.value for look in read_looks(tmp_path / "looks.jsonl")[0] for seen in look.sightings} == {1, 7, 9}


def test_a_recording_may_start_before_the_deal(tmp_path):
    cards, frames = {}, [picture({})] * 30
    for at, card in [*((at, ("back", turn)) for at, (_, turn) in STOCKS.items()), *STOCKS.items()]:
        frames += [picture(cards, at)] * 6
        cards[at] = card
        frames += [picture(cards)] * 20
    video = saved(tmp_path / "game.avi", frames + first_play())
    report = json.loads(run(watch, video, "--players", "Ann,Bo", "--db", tmp_path / "games.db", "--json"))
    assert [(move["seat"], move["from"], move["card"]) for move in report["moves"]] == [(0, "hand", 1)]
    assert (report["left"], report["fouls"]) == ([30, 30], [])
    assert [question["text"] for question in report["questions"]] == [logged.NOT_FOLLOWED()]  # it stops in mid-round


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("missing.mp4", (), "missing.mp4"),
        ("game.avi", ("--stock", "lots"), "--stock"),
        ("game.avi", ("--teams",), "Teams need"),
        ("game.avi", ("--game", "breakers", "--no-wild-on-wild"), "wild_on_wild"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(video, tmp_path, name, flags, cause):
    with pytest.raises(BadInput, match=cause):
        run(watch, tmp_path / name, "--players", "Ann,Bo", "--db", tmp_path / "games.db", *flags)
    assert not (tmp_path / "games.db").exists()


def test_watch_draws_each_change_for_fault_finding(video, tmp_path):
    run(watch, video, "--players", "Ann,Bo", "--db", tmp_path / "games.db", "--debug", tmp_path / "views")
    deal, *_, play = sorted((tmp_path / "views").iterdir())
    assert float(deal.stem) < 1 < 2 < float(play.stem)
    view = cv2.imread(str(play))
    assert view.shape[1] == 960 and view[560:].max() > 200  # the rivals are written below the picture


def test_read_takes_a_mirrored_photo(tmp_path):
    cv2.imwrite(str(tmp_path / "selfie.png"), cv2.flip(picture({LEFT: (12, 0), MIDDLE: (2, 0), (700, 180): (6, 0)}), 1))
    assert {piece["value"] for piece in json.loads(run(read, tmp_path / "selfie.png", "--json"))["pieces"]} == {
        2,
        6,
        12,
    }


def test_read_goes_on_past_a_file_that_is_no_photo(tmp_path):
    (tmp_path / "notes.jpg").write_text("not a photo")
    cv2.imwrite(str(tmp_path / "table.png"), picture({LEFT: (11, 30)}))
    result = CliRunner().invoke(read, [str(tmp_path / "notes.jpg"), str(tmp_path / "table.png"), "--json"])
    assert (result.exit_code, json.loads(result.stdout)["pieces"][0]["value"]) == (1, 11)
    assert "notes.jpg" in result.stderr
