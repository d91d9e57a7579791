"""Who is best."""

from datetime import datetime

import pytest

from companion.games import catalog
from companion.history import Step
from companion.history.log.events import as_stored
from companion.history.stats.leaderboard import leaderboard, period_start
from tests.history.evenings import tallied


def board(store, period="all"):
    return leaderboard(store, catalog.find("skipbo"), period)


def ratings(store):
    return {row["name"]: row["rating"] for row in board(store)["players"]}


def test_beating_a_strong_player_counts_for_more_than_beating_a_weak_one(store):
    for winner, loser in [("Strong", "Weak")] * 5 + [("Ann", "Strong"), ("Bo", "Weak")]:
        tallied(store, [winner, loser], 0, [0, 3])
    rated = ratings(store)
    assert rated["Ann"] > rated["Bo"] > 1000 > rated["Weak"]
    assert list(rated.values()) == sorted(rated.values(), reverse=True)


def test_partners_rise_and_fall_together(store):
    store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True, rules={"target": 0}).end_round(0, [0, 3, 0, 9])
    rated = ratings(store)
    assert rated["Ann"] == rated["Cy"] > rated["Bo"] == rated["Di"]


def test_a_period_holds_only_its_own_matches_and_no_deleted_one(store):
    store.new_match("skipbo", ["Old", "Bo"], rules={"target": 0}, started_at="2020-05-01").end_round(0, [0, 20])
    tallied(store, ["Ann", "Bo"], 0, [0, 3])
    store.delete(tallied(store, ["Gone", "Bo"], 0, [0, 29]).id)
    tallied(store, ["Tiles", "Bo"], 0, [0, 3], game="breakers")
    assert [board(store, period)["matches"] for period in ("tonight", "month", "year", "all")] == [1, 1, 1, 2]
    best = [board(store, period)["records"][0] for period in ("year", "all")]
    assert [(record["name"], record["value"]) for record in best] == [("Ann", 40), ("Old", 125)]


@pytest.mark.parametrize(("hour", "day"), [(1, 14), (19, 15)])
def test_after_midnight_it_is_still_tonight(hour, day):
    assert period_start("tonight", datetime(2026, 3, 15, hour)) == as_stored(datetime(2026, 3, day, 5))


def test_what_only_the_moves_can_tell(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], stock=3, rules={"target": 0})
    played = [
        (0, "hand", 9, "discard1", 10),
        (1, "stock", 1, "build1", 14),
        (1, "stock", 2, "build1", 16),
        (1, "hand", 9, "discard1", 20),
        (0, "hand", "W", "build1", 30),
        *((0, "stock", card, "build1", 44 + card) for card in (4, 5, 6)),
    ]
    match.refereeing.revise(
        add=[Step({"seat": seat, "from": a, "card": card, "to": b}, t=t) for seat, a, card, b, t in played]
    )
    ann, bo = board(store)["players"]
    assert [(row["shed_a_turn"], row["wilds"], row["seconds_a_turn"]) for row in (ann, bo)] == [
        (1.5, 1, 30),
        (2, 0, 10),
    ]
    records = {record["kind"]: (record["name"], record["value"]) for record in board(store)["records"]}
    assert (records["longest_turn"], records["comeback"]) == (("Ann", 4), ("Ann", 2))


def test_with_no_match_the_board_is_empty(store):
    assert (board(store)["players"], board(store)["records"]) == ([], [])
