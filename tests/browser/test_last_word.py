"""The referee calls and asks, and the players have the last word. Each test plays the camera's part itself."""

import pytest
from playwright.sync_api import expect

from companion.games.core import Foul, spoken
from companion.history import Option, Step
from companion.language import logged
from companion.server.camera import Choice
from tests.browser.tapping import LISTEN, choose_calls, settled, tap
from tests.server.fakes import jpeg

ONE = {"seat": 0, "from": "hand", "card": 1, "to": "build1"}
DISCARD = {"seat": 0, "from": "hand", "card": 6, "to": "discard1"}
TOO_HIGH = Foul("out_of_sequence", logged.PILE_NEEDS(needs=spoken(2), card=spoken(9)))
TAKE_IT_BACK = "Take the 9 back: that pile needs a 2."


@pytest.fixture
def match(served, page):
    match = served.play(stock=10)
    match.refereeing.revise(add=[Step(ONE)])
    page.add_init_script(LISTEN)
    page.goto(served.url)
    expect(page.locator("#moves")).to_contain_text("Ann built a 1")
    return match


def call_foul(match):
    return match.refereeing.call_foul(ONE | {"card": 9}, TOO_HIGH, pictures={"before": jpeg(), "after": jpeg()})


def test_a_foul_is_dismissed_a_card_is_fixed_and_the_fix_is_undone(page, new_page, served, match):
    television = new_page()
    television.goto(served.url)
    foul = call_foul(match)
    for screen in (page, television):
        expect(screen.locator("#call")).to_contain_text("Ann built a 9 from the hand on pile 1")
        expect(screen.get_by_role("heading", name=TAKE_IT_BACK)).to_be_visible()
        expect(screen.locator(".lit")).to_have_attribute("data-key", "build1")
        expect(screen.locator(".lit .stray")).to_have_text("9")
        expect(screen.locator("#call .actions button")).to_have_text(["Play on", "That call was wrong"])
        expect(screen.locator(".evidence img")).not_to_have_js_property("naturalWidth", 0)
    tap(page, "That call was wrong")
    expect(television.locator("#call")).to_contain_text("Ann\u2019s turn")
    assert match.status_of(foul) == "dismissed"

    match.refereeing.revise(add=[Step(DISCARD)])
    page.get_by_role("button", name="Ann discarded a 6").click()
    tap(page, "9")
    expect(television.get_by_role("button", name="Ann\u2019s discard pile 1: 9")).to_be_visible()
    tap(television, "Undo")
    expect(page.get_by_role("button", name="Ann\u2019s discard pile 1: 6")).to_be_visible()
    tap(page, "Redo")
    expect(television.get_by_role("button", name="Ann\u2019s discard pile 1: 9")).to_be_visible()


def test_a_foul_that_stands_becomes_the_piles_number(page, match):
    call_foul(match)
    tap(page, "Play on")
    expect(page.get_by_role("button", name="Building pile 1 needs 10")).to_be_visible()


def test_two_people_entering_the_same_missed_move_add_it_once(page, new_page, served, match):
    other = new_page()
    other.goto(served.url)
    for screen in (page, other):
        tap(screen, "Building pile 2 needs 1")
    for screen in (page, other):
        tap(screen, "wild from hand")
        settled(screen)
    assert [step.move["card"] for step in match.steps] == [1, "W"]


def test_the_turn_and_a_count_are_fixed_and_play_is_paused(page, served, match):
    tap(page, "Bo: 10 cards left", "It is Bo\u2019s turn")
    settled(page)
    tap(page, "Bo: 10 cards left", "One fewer: Cards in the stock", "Set the count")
    expect(page.get_by_role("button", name="Bo: 9 cards left")).to_be_visible()
    assert match.state.turn == 1
    served.live_table.use_camera(Choice("phone"))
    served.live_table.referee(True)
    tap(page, "Pause")
    expect(page.locator("#call")).to_contain_text("Paused")
    tap(page, "Play on")
    expect(page.locator("#call")).to_contain_text("Bo\u2019s turn")


def test_a_question_waits_beside_the_table_until_it_is_answered(page, match):
    match.refereeing.ask(
        "Did that 1 come from the stock?", [Option("No"), Option("Yes", add=[Step(patch={"left": [9, None]})])]
    )
    expect(page.locator("#call")).to_contain_text("Did that 1 come from the stock?")
    match.refereeing.revise(add=[Step(ONE | {"card": card}) for card in (2, 3, 4, 5)])
    match.refereeing.note("I assumed that a 4 went under that 5.")
    expect(page.locator("#call")).to_contain_text("I assumed that a 4")
    page.locator("#question").get_by_role("button", name="Yes").click()
    expect(page.get_by_role("button", name="Ann: 9 cards left")).to_be_visible()


def test_a_guessed_count_is_checked_before_the_cards_are_gathered(page, match):
    match.refereeing.revise(add=[Step(patch={"winner": 0})], unsure=True)
    expect(page.locator("#call")).to_contain_text("count it out before you gather")
    expect(page.locator(".tallies")).to_contain_text("unsure")
    tap(page, "Enter the counts", "One fewer: Left for Bo", "Tally the round")
    expect(page.locator("#call")).to_contain_text("= 70")
    expect(page.locator(".tallies")).not_to_contain_text("unsure")


def test_calls_chime_and_are_spoken_and_quiet_mode_only_keeps_the_score(page, match):
    choose_calls(page, "Spoken")
    call_foul(match)
    expect(page.locator("#call")).to_contain_text(TAKE_IT_BACK)
    assert page.evaluate("heard") == ["tone", "tone", f"Ann. {TAKE_IT_BACK}"]
    choose_calls(page, "None: only keep the score")
    call_foul(match)
    match.refereeing.ask("Was that a 9?", [Option("Yes"), Option("No")])
    match.refereeing.revise(add=[Step(DISCARD)])
    expect(page.locator("#call")).to_contain_text("Bo\u2019s turn")
    assert page.evaluate("heard") == []
    expect(page.get_by_text("Was that a 9?").or_(page.get_by_text(TOO_HIGH.reason))).to_have_count(0)


def test_with_no_voice_on_the_device_a_call_only_chimes(page, match):
    page.evaluate("voices = voices.filter((voice) => !voice.localService)")
    choose_calls(page, "Spoken")
    expect(page.locator("#toast")).to_contain_text("calls only chime")
    call_foul(match)
    expect(page.locator("#call")).to_contain_text(TAKE_IT_BACK)
    assert page.evaluate("heard") == ["tone", "tone"]


def test_the_open_page_carries_on_after_a_restart_in_mid_round(page, served, match):
    page.evaluate("window.sameDocument = true")
    served.stop()
    expect(page.locator("#connection")).to_contain_text("cannot be reached")
    served.start()
    served.live_table.match.refereeing.revise(add=[Step(ONE | {"card": 2})])
    tap(page, "Building pile 1 needs 3", "3 from hand")
    expect(page.get_by_role("button", name="Building pile 1 needs 4")).to_be_visible()
    expect(page.locator("#connection")).to_be_hidden()
    assert page.evaluate("window.sameDocument")
