"""An evening from one phone. The phone is Chromium with a simulated lens, and each test plays the referee's part."""

import pytest
from playwright.sync_api import expect

from companion.games.core import NO_TARGET, Foul, spoken
from companion.history import Step
from companion.language import logged
from companion.server.live import notes
from tests.browser.scenes import SIX, call_foul
from tests.browser.tapping import LISTEN, PHONE, WAITING, count_taps, expect_said, tap
from tests.games.tables import build
from tests.server.wifi import wifi_to

TIMES = "\N{MULTIPLICATION SIGN}"
INVITATION = "Lay out what you have left, and I will count along."


@pytest.fixture
def phone(handset, new_page, served):
    served.live_table.network.open(served.app)
    phone = new_page(handset, **PHONE)
    phone.add_init_script(LISTEN)
    return phone


def scan(phone, served):
    phone.goto(f"{served.live_table.network.link('127.0.0.1')}?page=phone")


def deal(phone, served):
    expect(phone.locator("#call")).to_contain_text("Deal when you are ready")
    expect(phone.locator("#status")).to_contain_text("Sending to the table")
    served.live_table.camera.watcher.sees_deal = True
    expect(phone.locator(".call.turn")).to_be_visible()
    return served.live_table.match


def last_week(served):
    rules = {"target": NO_TARGET, "rounds": 3}
    match = served.store.new_match("skipbo", ["Ann", "Bo"], stock=12, rules=rules, started_at="2020-05-01")
    match.end_round(0, [0, 4])
    return match


def ann_goes_out(match, **options):
    match.refereeing.revise(add=[Step(build(1)), Step(patch={"winner": 0})], **options)


def test_a_second_evening_takes_one_tap_and_the_phone_says_and_shows_it_all(phone, served, axe):
    last_week(served).finish()
    taps = count_taps(phone)
    scan(phone, served)
    same = phone.get_by_role("button", name="Same as last time")
    expect(same).to_contain_text("Ann, Bo · Skip-Bo · Three rounds")
    axe(phone)
    same.click()
    match = deal(phone, served)

    foul = match.refereeing.call_foul(build(9), Foul("out_of_sequence", logged.PILE_STARTS_WITH_ONE(card=spoken(9))))
    expect_said(phone, "Ann. Take the 9 back: a new pile starts with a 1, not a 9.")
    expect(phone.locator(".call.foul")).to_be_in_viewport(ratio=1)
    match.rule_on(foul, "taken_back")
    ann_goes_out(match)
    expect_said(phone, f"Ann wins round 1. {INVITATION}")
    expect(phone.locator("#scores .total")).to_have_text(["85", "0"])
    expect(phone.locator("#scores")).to_be_in_viewport(ratio=1)
    axe(phone)
    assert len(taps) == 1


def test_after_one_click_on_the_first_evening_nobody_touches_the_computer(handset, new_page, served, monkeypatch, axe):
    computer, phone = new_page(), new_page(handset, **PHONE)
    clicks, taps = count_taps(computer), count_taps(phone)
    computer.goto(served.url)
    tap(computer, "Open to the home network")
    expect(computer.get_by_alt_text("QR code")).to_be_in_viewport(ratio=1)
    axe(computer)
    phone.goto(computer.locator("#link").text_content())
    for seat, name in enumerate(["Ann", "Bo"], 1):
        phone.get_by_role("textbox", name=f"Player {seat}").fill(name)
    tap(phone, "Start the match")
    deal(phone, served).refereeing.revise(add=[Step(build(1))])
    expect(computer.locator("#moves")).to_contain_text("Ann built a 1")

    phone.goto("about:blank")
    served.stop()
    monkeypatch.setattr(notes, "SAME_EVENING_SECONDS", 0)  # a week passes
    served.start()
    computer.goto(served.url)
    expect(computer.get_by_alt_text("QR code")).to_be_in_viewport(ratio=1)
    expect(computer.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    scan(phone, served)
    phone.get_by_role("button", name="Same as last time").click()
    deal(phone, served)
    expect(computer.locator("#moves")).to_contain_text("Nothing has been played yet")
    assert (len(clicks), len(taps)) == (1, 2)


def test_the_form_is_offered_even_if_its_script_comes_after_the_first_state(phone, served):
    late = []
    phone.route("**/js/phone.js", lambda route: late.append(route))
    with phone.expect_request(WAITING):
        phone.goto(f"{served.live_table.network.link('127.0.0.1')}?page=phone", wait_until="commit")
    late[0].continue_()
    expect(phone.get_by_role("button", name="Start the match")).to_be_visible()


def test_a_phone_that_leaves_its_page_says_that_it_is_not_filming(phone, served):
    served.play()
    scan(phone, served)
    deal(phone, served)
    phone.get_by_role("link", name="History").click()
    expect(phone.get_by_text("This phone is not filming.")).to_be_visible()
    phone.get_by_role("link", name="Back to the game").click()
    expect(phone.locator("#status")).to_contain_text("Sending to the table")


def test_a_foul_is_answered_on_the_phone_whoever_called_it(phone, served):
    served.play(stock=12)
    scan(phone, served)
    match = deal(phone, served)
    match.refereeing.revise(add=[Step(build(card)) for card in (1, 2, 3)])
    call_foul(match, build(9))
    expect(phone.locator("#call h2")).to_have_text("Take the 9 back: that pile needs a 4.")
    expect(phone.locator("#call .evidence img")).not_to_have_js_property("naturalWidth", 0)
    expect(phone.locator("#call .actions button")).to_have_text(["Play on", "That call was wrong"])
    tap(phone, "Play on")
    expect(phone.locator(".call.turn")).to_be_visible()
    match.enter(build(2))
    expect(phone.locator("#call h2")).to_have_text("Take the 2 back: that pile needs a 10.")
    expect(phone.locator("#call .actions button")).to_have_text(["Play on", "That call was wrong"])
    tap(phone, "That call was wrong")
    expect(phone.locator(".call.turn")).to_be_visible()
    assert [foul["status"] for foul in match.report()["fouls"]] == ["stood", "dismissed"]


def test_other_names_and_another_length_take_three_taps(phone, served):
    last_week(served).finish()
    served.store.players.enrol(["Cy"])
    taps = count_taps(phone)
    scan(phone, served)
    tap(phone, "Seat Cy")
    expect(phone.locator("#lengths label")).to_have_text(["One round", "Three rounds", "To 500"])
    phone.get_by_role("radio", name="To 500").check()
    tap(phone, "Start the match")
    shown = deal(phone, served).snapshot()
    assert (shown["players"], shown["target"], shown["most_rounds"], len(taps)) == (["Ann", "Bo", "Cy"], 500, 0, 3)


def test_five_rounds_are_not_called_a_match_to_100000(phone, served):
    served.store.new_match("skipbo", ["Ann", "Bo"], rules={"target": NO_TARGET, "rounds": 5}).end_round(0)
    scan(phone, served)
    expect(phone.locator("#lengths label")).to_have_text(["One round", "Three rounds", "To 500", "5 rounds"])
    expect(phone.get_by_label("Points that win the match")).to_have_count(0)


def test_a_match_that_was_left_on_the_table_goes_on_only_if_the_players_say_so(phone, served):
    served.live_table.put_on_table(old := last_week(served))
    scan(phone, served)
    expect(phone.get_by_role("button", name="Same as last time")).to_be_visible()
    assert served.live_table.camera.choice is None
    phone.get_by_role("button", name="Play on: Ann 45, Bo 0").click()
    expect(phone.locator("#status")).to_contain_text("Sending to the table")
    assert served.live_table.match.id == old.id


def test_counts_show_as_they_grow_and_outrank_the_reckoning(phone, served):
    served.play(players=["Ann", "Bo", "Cy"], stock=12)
    scan(phone, served)
    match, call, left = deal(phone, served), phone.locator("#call"), phone.locator("#scores .left")
    ann_goes_out(match)
    expect(call).to_contain_text(INVITATION)
    expect(phone.locator(".tallies")).to_contain_text("not checked")
    for so_far in (1, 7):
        match.refereeing.counting(1, so_far)
        expect(left).to_have_text(["", f"{so_far} counted", "12 left"])
    expect(call).not_to_contain_text(INVITATION)
    match.refereeing.count(1, 13)
    expect(call).to_contain_text("Bo had 13, not 12.")
    expect_said(phone, "Bo had 13, not 12.")
    match.refereeing.ask_count(2, [11, 12])
    expect(call.locator(".answers button")).to_have_text(["11", "12"])
    tap(phone, "12")
    expect(call).to_contain_text(f"25 + 5 {TIMES} 25 = 150")
    expect(phone.locator(".tallies")).not_to_contain_text("not checked")
    assert sum(INVITATION in words for words in phone.evaluate("heard")) == 1


def test_nobody_has_to_count_and_the_evening_is_finished_in_the_middle_of_a_round(phone, served):
    served.play(stock=12)
    scan(phone, served)
    match = deal(phone, served)
    ann_goes_out(match)
    match.dealer.deal(first=0)
    match.refereeing.revise(add=[Step(build(1))])
    expect(phone.locator("#scores")).to_contain_text("Round 2")
    tap(phone, "More", "Finish for tonight", "Finish without it")
    expect(phone.locator("#call")).to_contain_text("Ann wins the match!")
    phone.get_by_role("link", name="History").click()
    phone.locator(".matches h2 a").click()
    expect(phone.get_by_role("row").nth(1)).to_contain_text("not checked", ignore_case=True)


def test_the_phones_own_picture_shows_no_hand_once_play_is_on(phone, served):
    served.play(players=SIX)
    scan(phone, served)
    expect(phone.locator("#lens")).to_be_in_viewport(ratio=0.99)  # for propping it, above the score
    expect(phone.locator("#lens")).to_have_css("filter", "none")
    deal(phone, served)
    expect(phone.locator("#lens")).to_have_css("filter", "blur(8px)")


@pytest.mark.parametrize("mood", ["stalled", "down"])
def test_on_bad_wifi_the_phone_says_so_and_then_catches_up(phone, served, mood):
    match, network = served.play(stock=12), served.live_table.network
    with wifi_to(network.port) as wifi:
        phone.goto(f"{network.link('127.0.0.1')}?page=phone".replace(f":{network.port}/", f":{wifi.port}/"))
        deal(phone, served)
        wifi.mood = mood
        expect(phone.locator("#status")).to_contain_text("Reconnecting")
        ann_goes_out(match)
        wifi.mood = "well"
        expect(phone.locator("#status")).to_contain_text("Sending to the table")
        expect_said(phone, f"Ann wins round 1. {INVITATION}")
        expect(phone.locator("#connection")).to_be_hidden()
        phone.close()
