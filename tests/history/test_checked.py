"""A count outranks the reckoning, people outrank the camera, and a close match is not won on a reckoning alone."""

import shutil
from pathlib import Path

import pytest

from companion.errors import BadInput
from companion.history import Option, Step, Store
from companion.history.exchange import exporting
from companion.history.views import reviewing
from companion.language import logged
from tests.games.tables import build
from tests.history.evenings import bring


def won_on_camera(store, players=("Ann", "Bo"), stock=(1, 12), unsure=False, **options):
    match = store.new_match("skipbo", players, stock=list(stock), **options)
    match.refereeing.revise(add=[Step(build(1, source="stock"), t=1)], unsure=unsure)
    return match


def tally(match):
    return match.snapshot()["tally"]


def marks(match):
    report = match.report()
    assert report["checked"] == report["rounds"][-1]["checked"] == tally(match)["checked"]
    return report["left"], report["points"], report["checked"]


def test_a_tally_that_nobody_counted_is_not_checked(store):
    match = won_on_camera(store)
    assert (marks(match), match.refereeing.to_count()) == (([0, 12], [85, 0], False), {1: 12})
    assert store.matches()[0]["unchecked"] == 1


def test_a_count_that_agrees_checks_the_tally_and_ends_the_doubt(store):
    match = won_on_camera(store, unsure=True)
    match.refereeing.ask(logged.COUNT_THE_STOCKS(), [Option(logged.OK())])
    assert match.refereeing.count(1, 12)
    assert (marks(match), tally(match)["recount"]) == (([0, 12], [85, 0], True), "")
    assert (match.report()["unsure"], match.snapshot()["questions"], match.refereeing.to_count()) == (False, [], {})


def test_a_clear_count_that_differs_wins_and_is_said_kindly(store):
    match = won_on_camera(store)
    match.refereeing.count(1, 13)
    assert (marks(match), tally(match)["recount"]) == (([0, 13], [90, 0], True), "Bo had 13, not 12.")
    assert match.snapshot()["view"]["left"] == [0, 13]
    with Store() as other:
        bring(other, "".join(exporting.as_json(store)))
        assert reviewing.whole_match(other, match.id)["tallies"] == match.snapshot()["tallies"]


def test_every_loser_must_be_counted_but_no_leaver_and_no_empty_stock(store):
    match = won_on_camera(store, ["Ann", "Bo", "Cy"], [1, 4, 5])
    match.refereeing.count(2, 6)
    assert (marks(match), tally(match)["to_count"]) == (([0, 4, 6], [75, 0, 0], False), [1])
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy"], stock=[1, 4, 5])
    match.attendance.leave(2)
    match.enter(build(1, source="stock"))
    assert (match.refereeing.to_count(), match.refereeing.count(2, 5)) == ({1: 4}, False)
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True, left=[1, 0, 0, 7])
    match.enter(build(1, source="stock"))
    assert match.refereeing.to_count() == {3: 7}


def test_a_growing_count_is_shown_and_not_stored(store):
    match = won_on_camera(store)
    version = match.version
    match.refereeing.counting(1, 7)
    assert (match.snapshot()["counting"], match.version, marks(match)[1]) == ([None, 7], version, [85, 0])
    match.refereeing.count(1, 12)
    assert match.snapshot()["counting"] == [None, None]


def test_an_unclear_count_asks_that_one_player_once(store):
    match = won_on_camera(store)
    asked = match.refereeing.ask_count(1, [13, 12, 0])
    assert match.refereeing.ask_count(1, [11, 12]) == asked
    (question,) = match.snapshot()["questions"]
    assert (question["text"], question["seat"]) == ("Bo, how many did you have left?", 1)
    assert question["options"] == ["12", "13"]
    match.answer(asked, 1)
    assert (marks(match), match.refereeing.count(1, 12)) == (([0, 13], [90, 0], True), False)
    match.undo()
    assert (marks(match), match.status_of(asked)) == (([0, 12], [85, 0], False), "open")
    match.refereeing.count(1, 12)
    assert match.status_of(asked) == "withdrawn"


def test_the_likeliest_number_stands_as_a_guess_until_that_player_answers(store):
    match = won_on_camera(store)
    asked = match.refereeing.ask_count(1, [12, 13], likeliest=13)
    tally = match.snapshot()["tally"]
    assert (marks(match), tally["unsure"], tally["reckoned"]) == (([0, 13], [90, 0], False), True, [])
    match.answer(asked, 0)
    assert (marks(match), match.snapshot()["tally"]["unsure"]) == (([0, 12], [85, 0], True), False)


@pytest.mark.parametrize(
    ("enter", "left"),
    [
        (lambda match: match.end_round(0, [0, 12]), 12),
        (lambda match: match.end_round(0), 13),
        (lambda match: match.adjust({"left": [None, 12]}), 12),
        (lambda match: match.adjust({"stocks": [{"seat": 1, "count": 11}]}), 11),
    ],
)
def test_a_count_that_people_enter_or_confirm_is_checked_and_outranks_the_camera(store, enter, left):
    match = won_on_camera(store)
    match.refereeing.count(1, 13)
    enter(match)
    assert not match.refereeing.count(1, 14)
    assert marks(match) == ([0, left], [25 + 5 * left, 0], True)


def test_naming_the_winner_alone_counts_nothing(match):
    match.end_round(0)
    assert marks(match) == ([0, 9], [70, 0], False)


def test_a_count_lapses_with_the_win(store):
    match = won_on_camera(store)
    match.refereeing.count(1, 13)
    match.refereeing.revise([match.steps[0].id])
    assert not match.refereeing.count(1, 13)
    match.refereeing.revise(add=[Step(build(1, source="stock"))])
    assert marks(match) == ([0, 12], [85, 0], False)


def test_a_count_lapses_with_a_win_that_people_undo_unless_they_redo_it(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], stock=[1, 12])
    match.enter(build(1, source="stock"))
    match.refereeing.count(1, 13)
    assert match.undo() and match.redo() and marks(match) == ([0, 13], [90, 0], True)
    match.undo()
    match.enter(build(1, source="stock"))
    assert marks(match) == ([0, 12], [85, 0], False)


def test_what_an_earlier_release_stored_is_checked_only_where_people_gave_the_counts(tmp_path):
    with Store(shutil.copy(Path(__file__).parents[1] / "release-4da30ff" / "games.db", tmp_path)) as store:
        by_camera = {match["id"] for match in store.matches() if match["moves"] > 10}
        for match in store.matches():
            scored = [t for t in reviewing.whole_match(store, match["id"])["tallies"] if t["winners"]]
            assert {t["checked"] for t in scored} == {match["id"] not in by_camera}
        assert len(by_camera) == 2


def close_match(store):
    """With one card fewer, Ann would be short of the target."""
    return won_on_camera(store, rules={"target": 85})


def test_a_win_that_an_unchecked_tally_could_change_waits_for_one_question(store):
    match = close_match(store)
    shown = match.snapshot()
    assert (shown["over"], shown["winners"], store.matches()[0]["winners"]) == (True, [], [])
    assert [question["id"] for question in shown["questions"]] == [shown["waiting"]]
    with pytest.raises(BadInput, match="over"):
        match.dealer.deal()
    match.answer(shown["waiting"], 0)
    match.adjust({"turn": 1})
    shown = match.snapshot()
    assert (shown["winners"], shown["questions"], tally(match)["checked"]) == (["Ann"], [], False)


@pytest.mark.parametrize(("count", "over", "winners"), [(12, True, ["Ann"]), (11, False, [])])
def test_the_count_answers_that_question(store, count, over, winners):
    match = close_match(store)
    match.refereeing.count(1, count)
    shown = match.snapshot()
    assert (shown["over"], shown["winners"], shown["waiting"], shown["questions"]) == (over, winners, None, [])


@pytest.mark.parametrize("target", [0, 80])
def test_a_win_that_no_miscount_could_change_is_declared_at_once(store, target):
    assert won_on_camera(store, rules={"target": target}).snapshot()["winners"] == ["Ann"]


def test_an_earlier_unchecked_round_counts_when_the_match_is_finished_early(store):
    match = won_on_camera(store)
    match.dealer.deal()
    match.end_round(1, [11, 0], last=True, sure=True)
    assert (match.snapshot()["totals"], match.snapshot()["winners"]) == ([85, 80], [])
    match.finish()
    assert match.snapshot()["winners"] == ["Ann"]


def test_the_win_stands_when_people_go_on_to_another_match(store):
    match = close_match(store)
    store.new_match("skipbo", ["Ann", "Bo"])
    assert match.snapshot()["winners"] == ["Ann"]
