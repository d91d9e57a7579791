"""Old scores that come in again, BG Stats, and our own files coming back."""

import json
import shutil
from pathlib import Path

import pytest

from companion.errors import BadInput
from companion.games import catalog
from companion.history import Store
from companion.history.exchange import exporting, own_csv
from companion.history.exchange.old_scores.marks import Choices
from companion.history.storage.database import back_up
from companion.history.store import Filter
from companion.history.views import labels, reviewing
from tests.history.evenings import eventful
from tests.history.old_scores import SKIPBO, bring, preview, scores, told

RELEASE = Path(__file__).parents[1] / "release-4da30ff"
HEAD = "Date;Round;Ann;Bo\n26.01.2023;1;60;0\n"
FIRST = HEAD + ";2;0;35\n"
NIGHTS = "Date;Ann;Bo\n26.01.2023;510;320\n03.02.2023;145;505\n"


def export(store):
    return "".join(exporting.as_json(store))


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        (FIRST, HEAD + ";2;0;85\n", [("2023-01-26", {"Ann": 60, "Bo": 85}, ["Bo"])]),
        (FIRST, FIRST + "27.01.2023;3;0;40\n", [("2023-01-26", {"Ann": 60, "Bo": 75}, ["Bo"])]),
        (FIRST + ";3;0;40\n", FIRST, [("2023-01-26", {"Ann": 60, "Bo": 35}, ["Ann"])]),
        (FIRST, FIRST.replace("Bo", "Bob"), [("2023-01-26", {"Ann": 60, "Bob": 35}, ["Ann"])]),
        ("Date;Ann;Bo\n26.01.2023;60;35", FIRST, [("2023-01-26", {"Ann": 60, "Bo": 35}, ["Ann"])]),
        (
            "Date;Ann;Bo\n26.01.2023;510;320",
            "Date;Ann;Bo\n26.01.2023;510;520",
            [("2023-01-26", {"Ann": 510, "Bo": 520}, ["Bo"])],
        ),
        (NIGHTS, NIGHTS.replace("510;320", "200;500"), [("2023-01-26", {"Ann": 200, "Bo": 500}, ["Bo"])]),
        (NIGHTS, NIGHTS.replace("26.01", "25.01"), [("2023-01-25", {"Ann": 510, "Bo": 320}, ["Ann"])]),
    ],
)
def test_an_edited_sheet_updates_its_match(store, before, after, wanted):
    bring(store, before)
    ids = [match["id"] for match in store.matches()]
    assert preview(store, after)["updated"] == 1
    assert bring(store, after).continued == 1
    assert (told(store)[:1], [match["id"] for match in store.matches()]) == (wanted, ids)
    assert bring(store, after).known == len(ids)
    assert reviewing.whole_match(store, ids[-1])["started_at"].startswith(wanted[0][0])
    with Store() as other:
        bring(other, export(store))
        assert (told(other), bring(other, after).known) == (told(store), len(ids))


def test_a_sheet_can_be_edited_to_and_fro(store):
    for sheet, wanted in [(FIRST + ";3;45;0", [105, 35]), (FIRST, [60, 35]), (FIRST + ";3;0;45\n;4;30;0", [90, 80])]:
        bring(store, sheet)
        assert scores(store) == [wanted]


def test_another_match_of_the_same_day_is_no_edit(store):
    for sheet in (FIRST, "Date;Round;Ann;Bo\n26.01.2023;1;0;45\n;2;70;0", "Date;Ann;Bo\n26.01.2023;510;320"):
        assert bring(store, sheet).added == 1
    assert scores(store) == [[60, 35], [70, 45], [510, 320]]


@pytest.mark.parametrize(("answer", "wanted"), [("update", [[65, 0]]), ("new", [[60, 0], [65, 0]])])
def test_where_it_may_be_either_people_say(store, answer, wanted):
    bring(store, HEAD)
    with pytest.raises(BadInput, match=r"may be another one, or a correction.*--take match1=update"):
        bring(store, HEAD.replace("60", "65"))
    bring(store, HEAD.replace("60", "65"), SKIPBO._replace(answers={"match1": answer}))
    assert scores(store) == wanted


def test_what_people_changed_here_outlasts_the_sheet(store):
    bring(store, FIRST)
    store.players.rename(store.players.named("Bo").id, "Bob")
    store.match(store.matches()[0]["id"]).end_round(0, points=[80, 0], round_number=1)
    assert bring(store, FIRST).known == bring(store, FIRST + ";3;0;40").continued == 1
    assert told(store) == [("2023-01-26", {"Ann": 80, "Bob": 75}, ["Ann"])]


def test_a_sheet_that_the_last_release_took_in_is_found_again(tmp_path):
    with Store(shutil.copy(RELEASE / "games.db", tmp_path)) as store:
        count, (old,) = store.count(), [match for match in store.matches() if match["started_at"] < "2025"]
        rounds = [tally["points"] for tally in reviewing.whole_match(store, old["id"])["tallies"]]
        sheet = "09.03.2024\nRound;Odile;Wim\n" + "".join(f"{n};{a};{b}\n" for n, (a, b) in enumerate(rounds, 1))
        assert bring(store, sheet).known == bring(store, sheet + "4;0;40").continued == 1
        assert (store.count(), told(store)[0][1:]) == (count, ({"Odile": 105, "Wim": 125}, ["Wim"]))


def test_matches_of_one_day_keep_the_sheets_order_and_get_no_time(store):
    lines = [f"26.01.2023;{500 + 5 * n};{35 * n % 400}\n" for n in range(12)]
    bring(store, "Date;Ann;Bo\n" + "".join(lines[:4] + lines[5:]))
    assert bring(store, "Date;Ann;Bo\n" + "".join(lines))[:4] == (1, 0, 0, 11)
    with Store() as other:
        bring(other, "".join(own_csv.as_csv(store, ";")))
        for history in (store, other):
            assert [totals[0] for totals in scores(history)] == list(range(500, 560, 5))
            assert {labels.began(match) for match in history.matches()} == {"26 Jan 2023"}


def bg_stats(*plays, **game):
    def play(number, day, game_id, *seats):
        entries = [{"playerRefId": n, "score": score, "winner": won} for n, (score, won) in enumerate(seats)]
        return {"uuid": f"p{number}", "gameRefId": game_id, "playDate": f"{day} 19:30:00", "playerScores": entries}

    games = [
        {"id": 1, "name": "Skip-Bo"} | game,
        {"id": 2, "name": "Skip-Bo Junior"},
        {"id": 3, "name": "Code Breakers"},
    ]
    players = [{"id": n, "name": name} for n, name in enumerate(["Zoë", "Pat", "Lee", "Max"])]
    return {"games": games, "players": players, "plays": [play(n, *p) for n, p in enumerate(plays)]}


PLAY = ("2023-01-26", 1, ("450+65-5", True), (320, False))


@pytest.mark.parametrize(
    "source", [lambda _: FIRST, lambda _: json.dumps(bg_stats(PLAY)), export, lambda s: "".join(own_csv.as_csv(s))]
)
def test_a_deleted_match_does_not_keep_the_same_one_out(store, source):
    bring(store, FIRST)
    bring(store, json.dumps(bg_stats(PLAY)))
    file, before = source(store), sorted(scores(store))
    for _ in range(2):
        for match in store.matches():
            store.delete(match["id"])
        bring(store, file)
        again = sorted(scores(store))
        assert again and all(totals in before for totals in again)
        assert bring(store, file).known == len(again) == store.count()


def test_bg_stats_gives_our_games_and_one_bad_play_keeps_no_other_out(store):
    plays = bg_stats(
        PLAY,
        ("2023-01-27", 2, (30, True), (None, False)),
        ("2023-01-27", 3, (12, True), (None, False)),
        ("2023-01-28", 1, ("25", True)),
        ("2023-01-29", 1, ("lots", True), (5, False)),
        ("yesterday", 1, (30, True), (5, False)),
        ("2023-01-30", 1, ([], True), (5, False)),
        ("2023-02-03", 1, ("145", False), ("505", False)),
    )
    said = str(bring(store, json.dumps(plays)))
    assert scores(store) == [[510, 320], [145, 505]]
    assert "2023-01-29 is left out. “lots”" in said and "2 plays of other games are left out. 4 plays could not" in said
    assert bring(store, json.dumps(plays)).known == 2


def test_bg_stats_keeps_a_winner_with_no_score_or_with_the_lowest(store):
    plays = ("2023-01-26", 1, ("", False), (None, True)), ("2023-01-27", 1, ("15", False), ("80", False))
    bring(store, json.dumps(bg_stats(*plays, highestWins=False)))
    assert [winners for *_, winners in told(store)] == [["Pat"], ["Zoë"]]


def test_bg_stats_teams_are_partners_even_if_only_one_has_the_score(store):
    plays = bg_stats(("2023-01-26", 1, (505, True), (None, False), (None, False), (300, False)))
    plays["plays"][0]["usesTeams"] = True
    for seat, team in zip(plays["plays"][0]["playerScores"], "0011", strict=True):
        seat["team"] = team
    bring(store, json.dumps(plays))
    assert told(store) == [("2023-01-26", {"Zoë": 505, "Lee": 300, "Pat": 505, "Max": 300}, ["Zoë", "Pat"])]
    assert store.matches()[0]["partners"] == [[0, 2], [1, 3]]


def test_an_edited_play_updates_its_match_and_an_ignored_one_counts_no_more(store):
    bring(store, json.dumps(bg_stats(PLAY)))
    plays = bg_stats(("2023-01-25", 1, (200, False), (505, True)))
    assert bring(store, json.dumps(plays)).continued == 1
    assert told(store) == [("2023-01-25", {"Zoë": 200, "Pat": 505}, ["Pat"])]
    plays["plays"][0]["ignored"] = True
    bring(store, json.dumps(plays))
    assert (store.count(), store.count(Filter(deleted=True))) == (0, 1)


def standings(store):
    keys = (
        "id",
        "players",
        "totals",
        "winners",
        "places",
        "over",
        "partners",
        "lowest_wins",
        "rounds_won",
        "unchecked",
    )
    return [
        {key: match[key] for key in keys} | store.review(match["id"]).ledger.sheet.rules for match in store.matches()
    ]


def evenings(store):
    eventful(store)
    low = store.new_match("skipbo", ["Ann", "Bo"], rules={"lowest_wins": True, "rounds": 2})
    low.end_round(0, [0, 9])
    low.dealer.deal()
    low.end_round(1, [2, 0])
    store.new_match("skipbo", ["Cy", "Di"], totals=[200, 450]).end_round(0, [0, 4])
    store.new_match("skipbo", ["Cy", "Di"], totals=[200, 450]).finish()
    store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True, rules={"target": 0}).end_round(1, [2, 0, 3, 0])
    joined = store.new_match("breakers", ["Ann", "Bo"])
    joined.end_round(0, [0, 4])
    joined.dealer.deal(players=["Bo", "Cy", "Ann"])


@pytest.mark.parametrize("separator", ",;")
def test_our_own_csv_comes_back_the_same(store, separator):
    with Store() as other:
        evenings(other)
        sheet, before = "".join(own_csv.as_csv(other, separator)), export(other)
        assert (bring(other, sheet, Choices()).known, export(other)) == (other.count(), before)
        bring(store, sheet, Choices())
        assert standings(store) == standings(other)
        assert "".join(own_csv.as_csv(store, separator)) == sheet


def test_our_own_csv_brings_a_match_that_was_played_on_up_to_date(store):
    with Store() as other:
        match = other.new_match("skipbo", ["Ann", "Bo"], rules={"target": 100})
        for winner, left in ((0, [0, 7]), (1, [20, 0])):
            match.dealer.deal()
            match.end_round(winner, left)
            bring(store, "".join(own_csv.as_csv(other)))
            assert standings(store) == standings(other)


def test_the_csv_of_the_last_release_keeps_its_totals_and_crowns_nobody_wrongly(store):
    bring(store, (RELEASE / "export.csv").read_bytes(), Choices())
    released = {m["id"]: m for m in map(json.loads, (RELEASE / "history.jsonl").read_text("utf-8").splitlines())}
    assert store.count() == sum(bool(match["rounds"]) for match in released.values())
    for match in store.matches():
        old = released[match["id"]]
        assert [match[key] for key in ("totals", "lowest_wins")] == [old[key] for key in ("totals", "lowest_wins")]
        assert match["winners"] in ([], old["winners"])


@pytest.mark.parametrize("form", ["export", "backup"])
def test_house_rules_and_the_picture_setting_come_back_and_replace_none(store, tmp_path, form):
    with Store() as old, Store() as chosen:
        eventful(old)
        old.keep_house_rules(catalog.find("skipbo"), {"target": 300})
        old.pictures.keep(False)
        back_up(old.db, tmp_path / "backup.db")
        file = export(old) if form == "export" else (tmp_path / "backup.db").read_bytes()
        bring(store, file)
        assert (store.house_rules(), store.pictures.kept, export(store)) == (old.house_rules(), False, export(old))
        assert store.pictures.usage() == (old.pictures.usage() if form == "backup" else (0, 0))
        chosen.keep_house_rules(catalog.find("skipbo"), {"target": 200})
        chosen.pictures.keep(True)
        assert "the ones here stay" in str(bring(chosen, file))
        assert (chosen.house_rules()["skipbo"]["target"], chosen.pictures.kept) == (200, True)
