"""Any bundle in this folder is a regression test: refereed again, it must agree with its corrected log."""

import io
import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from companion.bundles import recorder
from companion.bundles.reports import report
from companion.cli import run
from companion.errors import BadInput
from companion.history import Store
from companion.referee.referee import Referee
from companion.server.running import LOOPBACK, running
from companion.simulation import breakers
from companion.simulation.eye import FLAWLESS, looks_of
from companion.simulation.script import CALM
from companion.simulation.trials import match_for
from companion.vision.sources import open_source
from companion.watching.replaying import replay
from companion.watching.watcher import Watcher
from tests.cli.test_read_and_watch import STOCKS, first_play, saved
from tests.server.fakes import until
from tests.vision.camera import MIDDLE, picture

HERE = Path(__file__).parent
KEPT = sorted([*HERE.glob("*.zip"), *(log.parent for log in HERE.glob("*/log.json"))])


@pytest.mark.slow
@pytest.mark.parametrize("bundle", KEPT, ids=lambda path: path.name)
def test_a_kept_bundle_is_refereed_as_the_players_left_it(bundle):
    assert replay(bundle) == []


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Ann builds a 1, and then a 2."""
    then = [picture(STOCKS | {MIDDLE: (1, 0)}, (480, 250))] * 6 + [picture(STOCKS | {MIDDLE: (2, 9)})] * 15
    return saved(tmp_path_factory.mktemp("film") / "game.avi", first_play() + then)


@pytest.fixture
def match():
    with Store() as store:
        yield store.new_match("skipbo", ["Annabel", "Bodo"], stock=5)


@pytest.fixture
def watcher(video, match):
    with open_source(str(video)) as source:
        yield Watcher(source, match)


def moves(match):
    return [step for step in match.steps if step.move]


@pytest.mark.slow
def test_watch_records_a_game_that_replays_with_no_difference(video, tmp_path, capsys):
    flags = ["--players", "Ann,Bo", "--db", str(tmp_path / "games.db"), "--record", str(tmp_path / "süß")]
    assert run(["watch", str(video), *flags]) == 0
    assert "shows the people" in capsys.readouterr().err
    zipped = shutil.make_archive(tmp_path / "sent", "zip", tmp_path, "süß")
    for words in ([str(tmp_path / "süß")], [zipped], [zipped, "--sightings"]):
        assert (run(["replay", *words]), capsys.readouterr().out) == (0, "No difference.\n")
    assert run(["watch", str(video), *flags]) == 1
    assert "exists already" in capsys.readouterr().err


@pytest.mark.slow
def test_a_correction_after_the_film_has_ended_is_the_one_difference(watcher, match, tmp_path):
    recording = watcher.record(tmp_path / "game")
    watcher.run()
    match.fix(moves(match)[1].id, moves(match)[1].move | {"card": "W"})
    match.enter({"seat": 0, "from": "hand", "card": 3, "to": moves(match)[1].move["to"]})  # after the recording
    recording.save_log()
    (difference,) = replay(tmp_path / "game")
    assert "a wild" in difference.logged and "a 2" in difference.replayed


@pytest.mark.slow
@pytest.mark.parametrize("from_sightings", [False, True])
def test_a_recording_may_start_in_mid_round(watcher, match, tmp_path, from_sightings):
    taking = watcher._take

    def take(frame):
        if moves(match) and not (tmp_path / "game").exists():
            watcher.record(tmp_path / "game")
        taking(frame)

    watcher._take = take
    watcher.run()
    (logged,) = json.loads((tmp_path / "game" / "log.json").read_text())["rounds"]
    assert [step["move"]["card"] for step in logged["steps"] if "move" in step] == [2]
    assert replay(tmp_path / "game", from_sightings) == []


@pytest.mark.slow
def test_recording_stops_by_itself_before_the_disk_is_full(watcher, match, tmp_path, monkeypatch):
    recording, free = watcher.record(tmp_path / "game"), iter([10**12] * 40)
    monkeypatch.setattr(recorder.shutil, "disk_usage", lambda path: SimpleNamespace(free=next(free, 10**8)))
    watcher.run()
    assert (recording.trouble, len(moves(match))) == (recorder.NO_ROOM, 2)
    assert len((tmp_path / "game" / "film.times").read_text().split()) == 40
    with pytest.raises(BadInput, match="too full"):
        recorder.check_folder(tmp_path / "another")


@pytest.mark.slow
def test_a_report_has_no_film_no_name_and_only_the_piles(watcher, match, tmp_path):
    watcher.run()
    (tmp_path / "report.zip").write_bytes(watcher.following.report())
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        cuttings = [name for name in archive.namelist() if name.startswith("cuttings/")]
        assert set(archive.namelist()) - set(cuttings) == {"log.json", "sightings.jsonl"}
        assert not any(b"Annabel" in archive.read(name) for name in archive.namelist())
    assert {name.removesuffix(".jpg").rpartition("-")[2] for name in cuttings} == {"1", "2", "7", "9"}
    assert replay(tmp_path / "report.zip") == []


def reported(script, meddle=lambda match: None):
    match = match_for(Store(), script.truths[0])
    referee = Referee(match, None)
    for look in looks_of(script, faults=FLAWLESS):
        referee.follow(look)
    meddle(match)
    return report(match, referee.round_tape, None, [])


@pytest.mark.slow
def test_a_report_of_a_later_round_holds_that_round_and_a_dismissed_call_is_a_difference(tmp_path):
    script = breakers.simulate(3, replace(CALM, fouls=2), rounds=2, players=3)
    (tmp_path / "report.zip").write_bytes(
        reported(script, lambda match: match.rule_on(match.snapshot()["fouls"][0]["id"], "dismissed"))
    )
    (difference,) = replay(tmp_path / "report.zip")
    assert (difference.round, difference.logged) == (2, "nothing") and "a foul of seat" in difference.replayed


def zipped(**files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a letter", "not a bundle"),
        (zipped(notes_txt=""), "holds 0 files called log.json"),
        (zipped(log_json='{"format": 2}'), "newer version"),
        (zipped(log_json='{"format": 1'), "cannot be read"),
        (zipped(log_json='{"format": 1}'), '"application" is missing'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_bundle_gets_one_line(tmp_path, capsys, content, cause):
    (tmp_path / "sent.zip").write_bytes(content)
    assert run(["replay", str(tmp_path / "sent.zip")]) == 1
    assert cause in (said := capsys.readouterr().err) and said.count("\n") == 1


@pytest.mark.slow
def test_recording_is_said_only_while_it_happens_and_leaves_no_empty_bundle(video, tmp_path):
    with running(tmp_path / "games.db", 0, interface=LOOPBACK) as served:
        client = served.app.test_client()
        client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]})
        client.post("/api/bundles/recording", json={"on": True})
        client.post("/api/camera", json={"kind": "phone"})
        assert not client.post("/api/camera/refereeing", json={"refereeing": True}).json["recording"]["filming"]
        assert client.get("/api/bundles").json["bundles"] == []
        client.post("/api/camera", json={"kind": "video", "path": str(video), "paced": True})
        until(lambda: client.get("/api/live").json["recording"]["filming"])
        until(lambda: not client.get("/api/live").json["recording"]["on"])
        assert not client.get("/api/live").json["recording"]["filming"]
        (bundle,) = (tmp_path / "games.db-files" / "bundles").iterdir()
        assert [listed["name"] for listed in client.get("/api/bundles").json["bundles"]] == [bundle.name]
        assert os.name == "nt" or not any(path.stat().st_mode & 0o077 for path in (bundle, *bundle.iterdir()))
