"""What the first release stored opens whole, and its routes answer as they did."""

import json
import os
import shutil
from pathlib import Path

import pytest

from companion.games import catalog
from companion.history import Store
from companion.history.exchange import exporting, own_csv
from companion.history.stats import statistics
from companion.history.stats.leaderboard import leaderboard
from companion.server.running import LOOPBACK, running
from companion.simulation.trials import follow
from companion.tracking.looks_file import read_looks
from tests.history.evenings import bring
from tests.language.wording import in_english
from tests.server.fakes import FakeTeacher, FakeWatcher

RELEASE = Path(__file__).with_name("release-ee6bb67")
SUMMARIES = [json.loads(line) for line in (RELEASE / "history.jsonl").read_text().splitlines()]


@pytest.fixture
def database(tmp_path):
    return shutil.copytree(RELEASE, tmp_path / "data") / "games.db"


def as_released(matches):
    return [{key: match[key] for key in SUMMARIES[0]} for match in matches]


def test_its_database_gives_the_same_history_and_exports(database):
    with Store(database) as store:
        assert as_released(store.matches()) == SUMMARIES
        rows = zip(
            "".join(own_csv.as_csv(store)).splitlines(),
            (RELEASE / "export.csv").read_text("utf-8").splitlines(),
            strict=True,
        )
        assert all(row.startswith(f"{released},") for row, released in rows)  # later columns follow its own
        exported = json.loads("".join(exporting.as_json(store)))
    assert in_english(exported) | {"format": 1} == json.loads((RELEASE / "export.json").read_bytes())
    assert database.with_name("games.db.format-1.bak").exists()


def test_its_database_is_read_while_write_protected(database, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # a file's mode does not stop root
    with Store(database) as store:
        assert as_released(store.matches()) == SUMMARIES
        assert leaderboard(store, catalog.find("skipbo"), "all")["matches"] == 3
        assert statistics.of_player(store, store.players.named("Odile").id)["games"]
    assert database.read_bytes() == (RELEASE / "games.db").read_bytes()


@pytest.mark.parametrize("name", ["export.json", "games.db"])
def test_its_export_and_its_backup_import_whole(name):
    with Store() as store:
        bring(store, (RELEASE / name).read_bytes())
        assert as_released(store.matches()) == SUMMARIES


def test_its_csv_imports_with_the_same_totals():
    with Store() as store:
        bring(store, (RELEASE / "export.csv").read_bytes())
        assert [(m["id"], m["totals"]) for m in store.matches()] == [(m["id"], m["totals"]) for m in SUMMARIES]


def test_its_sightings_are_refereed_to_the_same_calls():
    with Store() as store:
        match = store.new_match("skipbo", ["Odile", "Tamsin"], stock=3)
        follow(match, *read_looks(RELEASE / "sightings.jsonl"))
        assert [move["card"] for move in match.report()["moves"]] == [1]
        assert [foul["code"] for foul in match.report()["fouls"]] == list(SUMMARIES[-1]["fouls"][0])


def test_the_routes_show_its_matches_and_play_on_with_its_layout(database):
    with running(database, 0, watcher=FakeWatcher, teacher=FakeTeacher(), interface=LOOPBACK) as served:
        client = served.app.test_client()
        assert as_released(client.get("/api/history/matches").json["matches"]) == SUMMARIES
        for summary in SUMMARIES:
            whole = client.get(f"/api/history/matches/{summary['id']}").json
            assert [row["total"] for row in whole["standings"]] == summary["totals"]
            assert client.get(f"/api/history/matches/{summary['id']}/rounds/1").json["frames"]
        unfinished = f"/api/match/{SUMMARIES[0]['id']}"
        assert client.post(f"{unfinished}/resume").json["match"]["totals"] == [0, 60]
        client.post("/api/camera", json={"kind": "phone"})
        assert client.get("/api/layout").json["saved"]
        assert client.post(f"{unfinished}/end-round", json={"winner": 0, "left": [0, 1]}).json["match"]["totals"] == [
            30,
            60,
        ]
