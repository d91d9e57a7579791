"""A player is one person, however their name was typed and wherever their matches were stored."""

import pytest

from companion.errors import BadInput
from companion.history import Store
from companion.history.exchange import exporting
from companion.history.stats import statistics
from tests.history.evenings import bring, tallied


def export(store):
    return "".join(exporting.as_json(store))


@pytest.mark.parametrize(
    "typed", ["Zoe\u0308", "Zo\u200bë", "\u200eZoë\ufeff", "Zo\u00adë", "Zoe\u034f\u0308", "\uff3aoë"]
)
def test_names_that_look_the_same_are_one_player(store, typed):
    assert store.players.enrol([typed]) == store.players.enrol(["Zoë"])


@pytest.mark.parametrize("name", ["\u200b", "\u0301\u0301", "\u3164", "\u2800 \u200d", "\ufe0f"])
def test_marks_alone_are_no_name(store, name):
    with pytest.raises(BadInput, match="needs a name"):
        store.players.enrol([name])


def test_players_whom_the_first_release_kept_apart_stay_apart(store):
    with store.db.writing():
        store.db.insert("players", [("a", "Bo", None), ("b", "B\u200bo", None), ("c", "\u200b", None)])
    assert store.players.enrol(["B\u200bo", "Bo", "\u200b"]) == ["b", "a", "c"]
    with Store() as other:
        bring(other, export(store))
        assert export(other) == export(store)


def test_separating_takes_back_a_second_merge_even_after_an_export(store):
    annie, ann, anna = store.players.enrol(["Annie", "Ann", "Anna"])
    store.players.merge(annie, ann)
    store.players.merge(ann, anna)
    with Store() as other:
        bring(other, export(store))
        for history in (store, other):
            history.players.separate(ann)
            assert [history.players.person(player).name for player in (annie, ann, anna)] == ["Ann", "Ann", "Anna"]


def test_two_households_that_swap_backups_have_each_player_once(store):
    with Store() as other:
        for history in (store, other):
            tallied(history, ["Ann", "Bo"], 0, [0, 1])
        for to, source in [(other, store), (store, other)] * 2:
            bring(to, export(source))
        for history in (store, other):
            assert [(one["name"], one["games"]["skipbo"]["plays"]) for one in statistics.everyone(history)] == [
                ("Ann", 2),
                ("Bo", 2),
            ]


def test_partners_are_not_rivals(store):
    store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True, rules={"target": 0}).end_round(0)
    (record,) = statistics.of_player(store, store.players.named("Ann").id)["games"]
    assert [rival["name"] for rival in record["head_to_head"]] == ["Bo", "Di"]
