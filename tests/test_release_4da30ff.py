"""What the second release stored opens whole: its database, exports, layout, taught deck and bundles."""

import json
import shutil
from pathlib import Path

import pytest

from companion.history import Store
from companion.history.exchange import exporting
from companion.server.running import LOOPBACK, running
from companion.teaching.lesson import load_deck
from companion.watching.replaying import replay
from fixtures.far_decks import share_right
from tests.history.evenings import bring
from tests.language.wording import in_english
from tests.server.fakes import FakeTeacher, FakeWatcher
from tests.teaching.test_teaching import MAYA, tally

RELEASE = Path(__file__).with_name("release-4da30ff")
SUMMARIES = [json.loads(line) for line in (RELEASE / "history.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def database(tmp_path):
    return shutil.copytree(RELEASE, tmp_path / "data") / "games.db"


def as_released(matches):
    return [{key: match[key] for key in SUMMARIES[0]} for match in matches]


def test_its_database_gives_the_same_history_and_export(database):
    with Store(database) as store:
        assert as_released(store.matches()) == SUMMARIES
        exported = json.loads("".join(exporting.as_json(store)))
    assert (
        in_english(exported)["matches"] == (released := json.loads((RELEASE / "export.json").read_bytes()))["matches"]
    )
    assert exported["players"] == released["players"]


@pytest.mark.parametrize("name", ["export.json", "games.db"])
def test_its_export_and_its_backup_import_whole(name):
    with Store() as store:
        bring(store, (RELEASE / name).read_bytes())
        assert as_released(store.matches()) == SUMMARIES


def test_the_routes_show_its_matches_house_rules_layout_and_deck(database):
    with running(database, 0, watcher=FakeWatcher, teacher=FakeTeacher(), interface=LOOPBACK) as served:
        client = served.app.test_client()
        for summary in SUMMARIES:
            whole = client.get(f"/api/history/matches/{summary['id']}").json
            assert [row["total"] for row in whole["standings"]] == summary["totals"]
        assert client.get("/api/setup").json["house_rules"]["skipbo"]["target"] == 300
        assert client.post("/api/match", json={"game": "skipbo", "players": ["Odile", "Wim"]}).json["decks"] == [
            "breakers"
        ]
        client.post("/api/camera", json={"kind": "phone"})
        assert client.get("/api/layout").json["saved"]


@pytest.mark.slow
def test_its_taught_deck_still_reads(database):
    marks = tally(MAYA, load_deck(database.with_name("games.db-files") / "breakers.deck"), 8)
    assert share_right(marks) >= 0.98, marks


@pytest.mark.slow
@pytest.mark.parametrize("game", ["skipbo", "breakers"])
def test_its_bundles_are_refereed_as_they_were(game):
    assert replay(RELEASE / f"{game}-bundle.zip") == []
