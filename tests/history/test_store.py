"""Browsing, players and their statistics, pictures and replays."""

import io
import random
from datetime import date, timedelta

import pytest
from PIL import Image

from companion.errors import BadInput
from companion.games.core import Foul
from companion.history import NotFound, Step, Store
from companion.history.stats import statistics
from companion.history.storage import pictures
from companion.history.store import Filter
from companion.history.views import reviewing
from fixtures.matches import jpeg, pair
from tests.games.tables import build
from tests.history.evenings import eventful, tallied

FOUL = Foul("out_of_sequence", "No.")


def player(store, name):
    return store.players.named(name).id


def record(store, name):
    return statistics.of_player(store, player(store, name))["games"][0]


def test_matches_are_found_by_game_player_and_day(store):
    tallied(store, ["Ann", "Bo"], 0, [0, 1])
    tallied(store, ["Ann", "Cy"], 0, [0, 1], game="breakers")
    yesterday, tomorrow = date.today() - timedelta(1), date.today() + timedelta(1)
    filters = [
        Filter(game="breakers"),
        Filter(player=player(store, "Ann")),
        Filter("breakers", player(store, "Bo")),
        Filter(since=yesterday, until=tomorrow),
        Filter(since=tomorrow),
        Filter(until=date.min),
    ]
    assert (
        [store.count(which) for which in filters]
        == [len(store.matches(which)) for which in filters]
        == [1, 2, 0, 2, 0, 0]
    )


def test_only_unfinished_matches_are_offered_to_resume(store, match):
    match.end_round(0, [0, 1])
    store.new_match("skipbo", ["Ann", "Bo"])
    tallied(store, ["Ann", "Bo"], 0, [0, 1])
    assert [store.match(found["id"]) for found in store.unfinished()] == [match]
    with pytest.raises(NotFound):
        store.match("nothing")


def test_deleting_a_match_can_be_undone(store):
    match = tallied(store, ["Ann", "Bo"], 0, [0, 1])
    store.delete(match.id)
    assert (store.matches(), statistics.of_player(store, player(store, "Ann"))["games"]) == ([], [])
    store.restore(match.id)
    assert record(store, "Ann")["wins"] == 1


def test_a_name_is_one_player_whatever_its_case_spaces_or_accents(store):
    for names in (["Ann", "Zoë"], [" ann  ", "ZOE\N{COMBINING DIAERESIS}"]):
        tallied(store, names, 0, [0, 1])
    assert store.players.names() == ["Ann", "Zoë"]


@pytest.mark.parametrize("name", ["", "  ", "x" * 61, "a\0b", "\ud800", 7])
def test_a_name_that_cannot_be_shown_is_refused(store, name):
    with pytest.raises(BadInput):
        store.new_match("skipbo", [name, "Bo"])


def test_a_new_name_shows_in_every_match_and_frees_the_old_one(store, match):
    store.players.rename(player(store, "Ann"), "<b>Annie</b> 🎲")
    tallied(store, ["Ann", "Bo"], 0, [0, 1])
    assert (match.players, len(store.players.names())) == (["<b>Annie</b> 🎲", "Bo"], 3)
    with pytest.raises(BadInput, match="merge them"):
        store.players.rename(player(store, "Ann"), "BO")


def test_merged_players_share_one_record_until_they_are_separated(store):
    for name in ("Ann", "Annie"):
        tallied(store, [name, "Bo"], 0, [0, 1])
    store.players.merge(player(store, "Annie"), player(store, "Ann"))
    assert tallied(store, ["annie", "Bo"], 0, [0, 1]).players == ["Ann", "Bo"]
    assert (store.players.names(), record(store, "Ann")["wins"]) == (["Ann", "Bo"], 3)
    store.players.separate(player(store, "Annie"))
    assert (record(store, "Ann")["wins"], record(store, "Annie")["wins"]) == (1, 2)


def test_two_players_who_sat_at_one_table_cannot_be_merged(store, match):
    match.end_round(0, [0, 1])
    with pytest.raises(BadInput, match="two people"):
        store.players.merge(player(store, "Ann"), player(store, "Bo"))


def test_a_players_record(store, match, monkeypatch):
    match.enter(build(5))
    for day, (winner, left) in enumerate([(0, 1), (0, 9), (1, 2), (0, 3)], 1):
        monkeypatch.setattr("companion.history.journal.now", lambda day=day: f"2026-01-0{day}T19:00:00.000Z")
        tallied(store, ["Ann", "Bo", "Cy"], winner, [left, left, 1])
    ann = record(store, "Ann")
    assert [score["total"] for score in ann["scores"]] == [35, 75, 0, 45]
    figures = {"plays": 5, "finished": 4, "wins": 3, "average": 38.8, "best": 75, "streak": 1, "longest_streak": 2}
    assert (figures | {"rounds_won": 3, "fouls": {"out_of_sequence": 1}}).items() <= ann.items()
    rivals = [(rival["name"], rival["ahead"], rival["level"], rival["behind"]) for rival in ann["head_to_head"]]
    assert rivals == [("Bo", 3, 0, 1), ("Cy", 3, 1, 0)]


def test_a_match_lists_its_corrections_but_not_the_moves_that_were_tapped_in(store):
    whole = reviewing.whole_match(store, eventful(store).id)
    assert [correction["text"] for correction in whole["corrections"]] == [
        "Answered “Did that 1 come from the stock?” with “Yes”",
        "Let a foul stand: Zoë built a 5 from the hand on pile 2",
    ]
    assert whole["rules"][0] == ("Stocks", "Zoë 9, Ann 2, Bo 9")


def test_a_match_watched_from_a_file_is_as_long_as_its_video(store, match):
    match.refereeing.revise(add=[Step(build("W"), t=t) for t in (10, 300, 290, 610)])
    assert store.matches()[0]["seconds"] == 600


def test_a_replay_shows_a_foul_where_it_happened_even_if_the_moves_around_it_were_rewritten(store, match):
    (first,) = match.refereeing.revise(add=[Step(build("W"), t=1)])
    match.refereeing.call_foul(build(7), FOUL, 4)
    match.refereeing.revise([first], [Step(build(1), t=1), Step(build(7), t=3, standing=True), Step(build(8), t=6)])
    frames = reviewing.replay(store, match.id, 1)["frames"]
    assert [(frame["kind"], frame["move"]["card"]) for frame in frames[1:]] == [
        ("step", 1),
        ("foul", 7),
        ("step", 7),
        ("step", 8),
    ]
    assert frames[-1]["view"] == match.snapshot()["view"]


def test_pictures_can_be_switched_off(store, match):
    store.pictures.keep(False)
    match.refereeing.call_foul(build(7), FOUL, 1, pair())
    assert match.snapshot()["fouls"][0]["pictures"] == {}


def test_removed_pictures_leave_no_trace_in_the_files(tmp_path):
    with Store(tmp_path / "games.db") as store:
        match, other = (store.new_match("skipbo", ["Ann", "Bo"]) for _ in range(2))
        match.refereeing.call_foul(build(7), FOUL, 1, {"after": jpeg("secret")})
        other.refereeing.call_foul(build(7), FOUL, 1, {"after": b"another picture"})
        store.pictures.remove(match.number)
        assert store.pictures.usage()[0] == 1
        assert not any(jpeg("secret")[700:760] in file.read_bytes() for file in tmp_path.iterdir())


def test_a_large_picture_is_shrunk_and_a_match_keeps_its_newest_within_its_budget(store, match, monkeypatch):
    Image.frombytes("RGB", (640, 480), random.Random(1).randbytes(640 * 480 * 3)).save(noise := io.BytesIO(), "JPEG")
    monkeypatch.setattr(pictures, "MATCH_BYTES", 3 * pictures.PICTURE_BYTES)
    fouls = [match.refereeing.call_foul(build(7), FOUL, t, {"after": noise.getvalue()}) for t in range(8)]
    kept = store.pictures.of_match(match.number)
    assert fouls[-1] in kept and fouls[0] not in kept
    assert len(store.pictures.jpeg(kept[fouls[-1]]["after"])) <= pictures.PICTURE_BYTES < noise.tell()
    assert store.pictures.usage()[1] <= pictures.MATCH_BYTES
