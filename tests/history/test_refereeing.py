"""What the camera writes."""

import threading

import pytest

from companion.errors import BadInput
from companion.games import skipbo
from companion.games.core import Foul
from companion.history import Option, Step
from tests.games.tables import build, discard

FOUL = Foul("out_of_sequence", "That pile needs a 1, not a 7.")


def win(match, **flags):
    return match.refereeing.revise(
        add=[Step(build(1, source="stock"), t=1), Step(build(2, source="stock"), t=2)], **flags
    )


def test_the_report_is_the_final_account_and_everything_the_players_were_told(match):
    (misread,) = match.refereeing.revise(add=[Step(skipbo.Move(0, skipbo.HAND, "W", skipbo.build(0)), t=1)])
    match.refereeing.close_foul(match.refereeing.call_foul(build(7), FOUL, 2.5), "withdrawn")
    match.refereeing.withdraw(match.refereeing.ask("Was that a 1?", [Option("Yes")], 3))
    match.refereeing.revise([misread], [Step(build(1, source="stock"), t=1)])
    report = match.report()
    assert report["moves"] == [{"t": 1, "seat": 0, "from": "stock", "card": 1, "to": "build1"}]
    assert report["fouls"] == [{"t": 2.5, "seat": 0, "status": "withdrawn", **FOUL._asdict()}]
    assert (report["questions"], report["left"]) == ([{"t": 3, "text": "Was that a 1?"}], [1, 9])


def test_the_report_passes_over_a_deal_that_nobody_played(match):
    win(match)
    match.dealer.deal()
    assert (match.round_number, match.report()["points"]) == (2, [70, 0])


def test_a_revision_is_all_or_nothing(match):
    (step,) = match.refereeing.revise(add=[Step(build(1))])
    before = match.snapshot()
    with pytest.raises(BadInput):
        match.refereeing.revise([step], [Step(build(1, 2)), Step(patch={"turn": 9})])
    assert match.snapshot() == before


def test_a_win_is_tallied_by_itself_and_withdrawn_if_it_is_revised_away(match):
    _, last = win(match)
    assert match.snapshot()["totals"] == [70, 0]
    match.refereeing.revise([last], [Step(build(2))])
    assert (match.snapshot()["tally"], match.snapshot()["totals"]) == (None, [0, 0])


def test_a_tally_that_rests_on_a_guess_is_unsure_until_people_give_the_counts(match):
    win(match, unsure=True)
    assert match.snapshot()["tally"]["unsure"]
    match.end_round(0)
    match.refereeing.revise(unsure=True)
    assert (match.snapshot()["tally"]["unsure"], match.snapshot()["totals"]) == (False, [70, 0])


def test_the_camera_cannot_overrule_the_counts_that_people_gave(match):
    match.end_round(1, [2, 0])
    win(match)
    assert match.snapshot()["totals"] == [0, 35]


def test_the_camera_cannot_overrule_a_ruling(match):
    foul = match.refereeing.call_foul(build(7), FOUL, 1)
    match.rule_on(foul, "dismissed")
    assert (match.refereeing.close_foul(foul, "stood"), match.status_of(foul)) == (False, "dismissed")


def test_a_move_that_nobody_called_out_of_turn_means_that_the_turn_had_passed(store):
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy"])
    (step,) = match.refereeing.revise(add=[Step(discard(5, seat=1))])
    assert match.state.turn == 2
    match.refereeing.revise([step], [Step(discard(5, seat=1), standing=True)])
    assert match.state.turn == 0


def test_a_listener_wakes_for_the_next_event(match):
    version, woken = match.version, []
    listener = threading.Thread(target=lambda: woken.append(match.wait(version, timeout=60)))
    listener.start()
    match.refereeing.note("Hello")
    listener.join()
    assert (woken, match.wait(version + 1, timeout=0)) == ([version + 1], version + 1)
