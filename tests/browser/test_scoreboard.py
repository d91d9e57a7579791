"""The scoreboard: as a score pad, across the room, over a stream, and on an old television."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.history import Step
from companion.server.camera import Choice
from tests.browser.tapping import PHONE, TELEVISION, WAITING, count_taps, settled, start_match, tap
from tests.games.tables import build

# A stand-in for Chromium 68: today's, without what has come since. .ci/web checks the syntax.
OLD_BROWSER = """
  const missing = [
    [window, "reportError structuredClone queueMicrotask speechSynthesis HTMLDialogElement"],
    [Element.prototype, "replaceChildren toggleAttribute requestFullscreen"],
    [Array.prototype, "at flat flatMap findLast toSorted"],
    [String.prototype, "at replaceAll matchAll"],
    [Object, "fromEntries hasOwn"],
    [Navigator.prototype, "wakeLock"],
  ];
  for (const [owner, names] of missing) for (const name of names.split(" ")) delete owner[name];
  const todaysFetch = fetch;
  window.fetch = (address, options) => todaysFetch(address, { credentials: "omit", ...options });
"""
STOPPED = "This page is not following the game"


def totals(page):
    return page.locator("#scores .total")


@pytest.fixture
def television(new_page, served):
    """It comes in by the television's own port, with its code."""
    page = new_page(**TELEVISION)

    def switch_on():
        door = served.live_table.television
        door.open(served.app.wsgi_app)
        door.new_code()
        page.goto(f"http://127.0.0.1:{door.port}")
        page.get_by_label("Code").fill(door.code)
        tap(page, "Watch")

    page.switch_on = switch_on
    return page


def test_each_round_of_a_score_pad_takes_three_taps(new_page, television, served, axe):
    phone = new_page(**PHONE)
    taps = count_taps(phone)
    television.switch_on()
    start_match(phone, served, "Ann", "Bo", "Cy")
    phone.get_by_role("radio", name="Three rounds").check()
    tap(phone, "Start the match")
    phone.get_by_role("radio", name="No camera").check()
    tap(phone, "Only keep the score")
    rounds = [
        (("Bo went out", "4", "8"), "Bo wins round 1", ["0", "85", "0"]),
        (("Cy went out", "30", "1"), "Cy wins round 2", ["0", "85", "180"]),
        (("Ann went out", "1", "2"), "Cy wins the match!", ["180", "85", "40"]),
    ]
    for buttons, headline, shown in rounds:
        expect(phone.get_by_role("button", name=buttons[0])).to_be_visible()
        before = len(taps)
        tap(phone, *buttons)
        settled(phone)
        for screen in (phone, television):
            expect(screen.locator("#call h2")).to_have_text(headline)
            expect(totals(screen)).to_have_text(shown)
            expect(screen.locator("#scores")).to_be_in_viewport(ratio=1)
        assert len(taps) - before == 3
    expect(television.locator("#confetti i").first).to_be_attached()
    assert all(tally["checked"] for tally in served.live_table.match.snapshot()["tallies"])
    axe(phone)
    axe(television)


def test_the_pad_asks_no_partner_and_no_leaver_and_a_slip_is_undone(new_page, served):
    match, phone = served.play(players=["Ann", "Bo", "Cy", "Di"], teams=True, stock=10), new_page(**PHONE)
    phone.goto(f"{served.url}/scoreboard")
    tap(phone, "Cy went out", "0", "9")
    expect(totals(phone)).to_have_text(["70", "0", "70", "0"])
    tap(phone, "Ann went out", "Close")
    assert match.snapshot()["round"] == 1
    tap(phone, "Undo")
    expect(totals(phone)).to_have_text(["0"] * 4)

    match = served.play(players=["Ann", "Bo", "Cy"], stock=10)
    match.adjust({"left": [9, 9, 9]})
    match.attendance.leave(1)
    expect(phone.locator("#scores button.player .name")).to_have_text(["Ann", "Cy"])
    tap(phone, "Ann went out", "3", "Finish for tonight")
    expect(phone.locator("#call")).to_contain_text("Ann wins the match!")
    expect(totals(phone).first).to_have_text("40")


def test_an_old_television_shows_the_stocks_the_turn_a_foul_and_why_the_picture_is_poor(television, served):
    television.add_init_script(OLD_BROWSER)
    television.switch_on()
    expect(television.get_by_text("once a match has been started")).to_be_visible()
    expect(television.locator("script[type=module]:not([crossorigin])")).to_have_count(0)  # those get no cookie
    match = served.play(stock=10)
    served.live_table.use_camera(Choice("phone"))
    served.live_table.referee(True)
    match.refereeing.revise(add=[Step(build(1) | {"from": "stock"}), Step(build(6) | {"to": "discard1"})])
    expect(television.locator("#scores .left")).to_have_text(["9 left", "10 left"])
    expect(television.locator("#scores .turn .name")).to_have_text("Bo")
    match.enter(build(9) | {"seat": 1})
    expect(television.locator("#call h2")).to_have_text("Take the 9 back: that pile needs a 2.")
    served.live_table.camera.watcher.advice = ["The picture is too dark."]
    expect(television.locator("#warnings")).to_contain_text("too dark")
    # A letter of 36 pixels is 2 cm high on a 50-inch set.
    sizes = "parts => parts.map((part) => parseFloat(getComputedStyle(part).fontSize))"
    assert min(television.eval_on_selector_all("#call h2, #scores :is(.name, .left, .total)", sizes)) >= 36
    expect(television.locator("#connection")).to_be_hidden()


def test_a_page_that_cannot_run_its_script_says_so(page, served):
    served.play()
    page.route("**/scoreboard/screen.js", lambda route: route.abort())
    page.goto(f"{served.url}/scoreboard")
    expect(page.get_by_text(STOPPED)).to_be_visible()


def test_a_page_that_fails_to_draw_says_so_and_catches_up(page, served):
    match = served.play()
    page.goto(f"{served.url}/scoreboard")
    expect(totals(page)).to_have_text(["0", "0"])
    page.evaluate("document.createElement = undefined")
    match.end_round(0, [0, 1])
    expect(page.get_by_text(STOPPED)).to_be_visible()
    page.evaluate("delete document.createElement")
    expect(totals(page)).to_have_text(["30", "0"])
    expect(page.locator("#connection")).to_be_hidden()


def test_a_page_whose_answers_never_come_says_so(page, served):
    served.play()
    page.clock.install()
    page.route(WAITING, lambda route: None)
    page.goto(f"{served.url}/scoreboard")
    expect(totals(page)).to_have_text(["0", "0"])
    expect(page.locator("#connection")).to_be_hidden()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 26)
    expect(page.locator("#connection")).to_contain_text("cannot be reached")
    expect(page.locator("#connection")).to_be_visible()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_overlay_is_transparent_but_for_the_score(new_page, served, theme):
    served.play().end_round(0, [0, 1])
    served.live_table.match.dealer.deal()
    stream = new_page(**TELEVISION, color_scheme=theme)
    stream.goto(f"{served.url}/scoreboard?overlay")
    expect(totals(stream)).to_have_text(["30", "0"])
    picture = cv2.imdecode(np.frombuffer(stream.screenshot(omit_background=True), np.uint8), cv2.IMREAD_UNCHANGED)
    assert not picture[:900, :, 3].any() and (picture[900:, :, 3] == 255).sum() > 20_000


def test_a_player_has_one_colour_on_every_page(page, served):
    served.store.new_match("skipbo", ["Ann", "Bo", "Cy"]).end_round(2)
    match = served.play(players=["Cy", "Ann"])
    match.enter(build(1))
    match.end_round(1)
    history = f"history/{match.id}"
    found = set()
    for path in ("", "scoreboard", "history", history, f"{history}/rounds/1", "players", "leaderboard"):
        page.goto(f"{served.url}/{path}")
        avatars = page.locator(".avatar:has(+ .name:text-is('Cy'))")
        expect(avatars.first).to_be_visible()
        found |= set(avatars.evaluate_all("all => all.map((one) => getComputedStyle(one).backgroundColor)"))
    assert found == {"rgb(117, 68, 173)"}  # the third colour, for the third player
