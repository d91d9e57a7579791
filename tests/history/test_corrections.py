"""The players have the last word."""

import random

import pytest

from companion.errors import BadInput
from companion.history import Option, Step
from companion.history.exchange import exporting
from companion.history.views import reviewing
from fixtures.dealers import DEALERS
from tests.games.tables import build, discard, lay
from tests.history.evenings import bring


def last_foul(match):
    return match.snapshot()["fouls"][-1]


def test_a_move_that_is_tapped_in_is_refereed(match):
    assert match.enter(build(1)) is None
    assert match.enter(build(5)).reason == "That pile needs a 2, not a 5."
    assert (match.state.builds[0].height, last_foul(match)["status"], last_foul(match)["name"]) == (1, "open", "Ann")


def test_playing_on_takes_a_tapped_foul_back(match):
    match.enter(build(5))
    match.enter(build(1))
    assert last_foul(match)["status"] == "taken_back"


def test_a_forgotten_discard_earns_a_reminder(match):
    match.enter(build(1))
    assert match.enter(build(2, seat=1)) is None
    assert [(note["name"], note["text"]) for note in match.snapshot()["notes"]] == [
        ("Ann", "Ann: A turn ends with a discard.")
    ]


def test_taking_back_ones_own_last_play_or_a_discard_is_never_a_foul(match):
    dealt = match.state
    match.enter(build(1))
    match.enter(discard(7))
    assert match.undo() and match.undo()
    assert (match.state, match.snapshot()["fouls"]) == (dealt, [])


def test_a_foul_that_is_let_stand_is_made_once_and_can_still_be_taken_back(match):
    match.enter(build(5))
    foul = last_foul(match)["id"]
    assert [match.rule_on(foul, "stood"), match.rule_on(foul, "stood")] == [True, False]
    assert (match.state.builds[0].height, len(match.steps)) == (5, 1)
    match.rule_on(foul, "taken_back")
    assert match.steps == []


def test_a_dismissed_foul_counts_against_nobody(store, match):
    match.enter(build(5))
    assert store.matches()[0]["fouls"] == [{"out_of_sequence": 1}, {}]
    match.rule_on(last_foul(match)["id"], "dismissed")
    assert store.matches()[0]["fouls"] == [{}, {}]


def test_an_answer_after_the_next_deal_still_corrects_the_tally(match):
    match.refereeing.revise(add=[Step(discard(4))])
    (guess,) = match.refereeing.revise(add=[Step(build(1, seat=1), t=4)])
    from_stock = Option("Stock", [guess], [Step(build(1, seat=1, source="stock"), t=4)], settles=True)
    question = match.refereeing.ask("Where did that 1 come from?", [Option("Hand", settles=True), from_stock])
    match.refereeing.revise(add=[Step(patch={"winner": 0})], unsure=True)
    match.dealer.deal()
    assert [asked["id"] for asked in match.snapshot()["questions"]] == [question]
    assert [match.answer(question, 1), match.answer(question, 0)] == [True, False]
    (tally,) = match.snapshot()["tallies"]
    assert (tally["points"], tally["unsure"], match.snapshot()["questions"]) == ([65, 0], False, [])


def test_fixing_a_card_keeps_its_place_and_time(match):
    first, _ = match.refereeing.revise(add=[Step(build(1), t=1), Step(build("W"), t=2)])
    assert [match.fix(first, build(1, source="stock")), match.fix(first, build(1, source="stock"))] == [True, False]
    assert [(step.t, step.move["from"]) for step in match.steps] == [(1, "stock"), (2, "hand")]
    assert match.state.stocks[0].left == 1


def test_a_move_can_be_removed_and_a_missed_one_put_in_its_place(match):
    first, phantom, last = match.refereeing.revise(add=[Step(build(1)), Step(discard(9)), Step(build("W"))])
    match.fix(phantom, None)
    match.insert(build(2), before=last)
    assert [step.move["card"] for step in match.steps] == [1, 2, "W"]
    assert (match.steps[0].id, match.state.builds[0], match.state.turn) == (first, (3, "W"), 0)


def test_the_turn_and_a_count_can_be_fixed(match):
    assert [match.adjust({"turn": 1, "left": [None, 4]}) for _ in range(2)] == [True, False]
    assert match.snapshot()["steps"][0]["text"] == "The turn went to Bo; Bo has 4 left"


def test_a_pass_and_a_penalty_can_be_entered(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], rules={"penalties": True})
    match.enter({"seat": 0, "pass": True})
    match.enter({"seat": 1, "penalty": "overdraw", "held": 6})
    assert (match.state.turn, match.report()["left"]) == (1, [30, 36])


def test_undo_and_redo_take_the_totals_with_them(match):
    match.end_round(0, [0, 9])
    assert match.snapshot()["undo"]["text"] == "Ann went out; Bo has 9 left"
    totals = [(act(), match.snapshot()["totals"]) for act in (match.undo, match.undo, match.redo, match.redo)]
    assert totals == [(True, [0, 0]), (False, [0, 0]), (True, [70, 0]), (False, [70, 0])]


def test_undo_leaves_what_the_camera_saw_since(match):
    match.adjust({"left": [None, 5]})
    match.refereeing.revise(add=[Step(build(1, source="stock"))])
    match.undo()
    assert match.report()["left"] == [1, 9]


def test_two_people_tapping_undo_take_back_one_thing(match):
    match.enter(build(1))
    match.enter(build(2))
    act = match.snapshot()["undo"]["act"]
    assert [match.undo(act), match.undo(act), len(match.steps)] == [True, False, 1]


def test_a_new_act_ends_redo(match):
    match.enter(build(1))
    match.undo()
    match.enter(discard(3))
    assert not match.redo()


def test_a_request_that_is_sent_twice_is_carried_out_once(match):
    assert [match.enter(build("W"), key="tap") for _ in range(2)] == [None, None]
    assert match.enter(build(9), key="next") == match.enter(build(9), key="next")
    assert (len(match.steps), len(match.snapshot()["fouls"])) == (1, 1)


def test_pausing_is_kept_and_is_nothing_to_undo(match):
    match.pause()
    assert (match.paused, match.snapshot()["undo"]) == (True, None)


def test_the_winner_and_the_counts_alone_give_the_tally(store):
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True)
    match.end_round(1, [4, None, 5, None])
    assert match.snapshot()["totals"] == [0, 70, 0, 70]


def test_an_earlier_round_can_be_edited_to_another_winner_or_to_no_score(match):
    match.end_round(0, [0, 9])
    match.dealer.deal()
    match.end_round(0, [0, 1])
    match.end_round(1, [2, 0], round_number=1)
    assert match.snapshot()["totals"] == [30, 35]
    match.end_round(None, round_number=2)
    assert match.snapshot()["totals"] == [0, 35]


@pytest.mark.parametrize(
    "command",
    [
        lambda match: match.enter(lay(0, 4)),
        lambda match: match.enter([]),
        lambda match: match.enter(build(1), key=7),
        lambda match: match.rule_on(1, "stood"),
        lambda match: match.rule_on("1", "ignored"),
        lambda match: match.answer(99, 0),
        lambda match: match.fix(1, None),
        lambda match: match.insert(build(13)),
        lambda match: match.adjust({"left": [0, 0]}),
        lambda match: match.end_round(2),
        lambda match: match.end_round(0, [0, 0]),
        lambda match: match.end_round(0, round_number=2),
        lambda match: match.dealer.seat(["Ann", "ann "]),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused_and_changes_nothing(match, command):
    before = match.snapshot()
    with pytest.raises(BadInput):
        command(match)
    assert match.snapshot() == before


@pytest.mark.slow
@pytest.mark.parametrize("game", DEALERS)
@pytest.mark.parametrize("seed", range(6))
def test_after_any_muddle_of_corrections_the_log_gives_the_same_match_and_can_be_shown_and_imported(store, game, seed):
    rng, names = random.Random(seed), ["Ann", "Bo", "Cy", "Di"]
    match = store.new_match(game, names[:3], rules={"target": 1000})

    def move():
        return DEALERS[game](rng, match.game.rules.start(match.setup)).blunder(match.state)

    def event():
        return rng.randint(max(1, match.version - 12), match.version)

    def counts():
        return [rng.choice([None, 0, 1, 2, 7]) for _ in match.players]

    acts = [
        lambda: match.enter(move()),
        lambda: match.refereeing.revise(
            [event()], [Step(move(), t=rng.random(), standing=True)], rng.choice([None, True])
        ),
        lambda: match.refereeing.ask("Well?", [Option("Yes", [event()], [Step(move())], settles=True)]),
        lambda: match.answer(event(), 0),
        lambda: match.rule_on(event(), rng.choice(["stood", "dismissed", "taken_back"])),
        lambda: match.fix(event(), rng.choice([None, move()])),
        lambda: match.insert(move(), event()),
        lambda: match.adjust({"left": counts()}),
        lambda: match.end_round(rng.choice([None, 0, 1]), counts(), round_number=rng.randint(1, match.round_number)),
        lambda: match.dealer.deal(author=rng.choice(["camera", "table"])),
        lambda: match.dealer.seat(rng.sample(names, rng.randint(2, 4))),
        *[match.undo] * 4,
        *[match.redo] * 2,
    ]
    for _ in range(150):
        version = match.version
        try:
            rng.choice(acts)()
        except BadInput:
            assert match.version == version
        live, replayed = match.snapshot(), store.review(match.id)
        assert replayed.snapshot().items() <= live.items()
        for round_ in replayed.ledger.rounds:
            outcome = match.game.rules.outcome(round_.state)
            assert (round_.tally and round_.tally.points) == (list(outcome.points) if outcome.over else None)
    assert reviewing.whole_match(store, match.id)["corrections"]
    numbers = range(1, match.round_number + 1)
    replays = [reviewing.replay(store, match.id, number) for number in numbers]
    assert all(replay["frames"] for replay in replays)
    store.review_round = lambda match_id, _: store.review(match_id)  # the whole log must tell the same
    assert replays == [reviewing.replay(store, match.id, number) for number in numbers]
    assert bring(store, "".join(exporting.as_json(store)).encode()).known == 1
