"""Every screen by keyboard, under axe-core, and at each size."""

import pytest
from playwright.sync_api import expect

from companion.games.core import Foul
from companion.history import Option, Step
from companion.server.camera import Choice
from tests.server.fakes import jpeg

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 740}, "color_scheme": "light"},
    "tablet": {"viewport": {"width": 1024, "height": 768}, "color_scheme": "light"},
    "television": {"viewport": {"width": 1920, "height": 1080}, "color_scheme": "dark"},
}
ONE = {"seat": 0, "from": "hand", "card": 1, "to": "build1"}
PICTURES = {"before": jpeg(), "after": jpeg()}
# Something that acts on a tap, but that Tab cannot reach. A dialog's backdrop has Escape, and the photo its pointer.
MOUSE_ONLY = """[...document.querySelectorAll("body *")]
  .filter((it) => (it.onclick || it.onpointerdown) && it.tabIndex < 0 && !it.matches("dialog, #lesson-picture"))
  .map((it) => it.outerHTML)"""


@pytest.fixture(params=SCREENS)
def screen(request, new_page):
    return new_page(**SCREENS[request.param], reduced_motion="reduce")


@pytest.fixture
def check(screen, axe):
    def check_with(selector):
        expect(screen.locator(selector).first).to_be_visible()
        axe(screen)
        assert screen.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"
        assert screen.evaluate(MOUSE_ONLY) == []

    return check_with


def test_the_table_and_its_dialogs(screen, served, check):
    match = served.play(players=["Ann", "Bo", "Cy", "Dee", "Great-grandma Josephine", "Flo"], teams=True, stock=5)
    match.end_round(0)
    match.dealer.deal(first=0)
    match.refereeing.revise(add=[Step(ONE), Step(ONE | {"card": "W"}), Step(ONE | {"card": 6, "to": "discard1"})])
    match.refereeing.ask("Was that a 6?", [Option("Yes"), Option("No, a 9")], pictures=PICTURES)
    screen.goto(served.url)
    check(".call.question")
    match.refereeing.call_foul(ONE | {"card": 9}, Foul("out_of_turn", "It is Bo's turn."), pictures=PICTURES)
    check(".call.foul")
    for key in ("build1", "player1", "enter", "flag", "more"):
        screen.locator(f"[data-key={key}]").press("Enter")
        check("dialog")
        screen.keyboard.press("Escape")
        expect(screen.locator(f"[data-key={key}]")).to_be_focused()
    match.finish()
    check(".call.won")
    screen.goto(f"{served.url}/scoreboard")
    check(".call.won")
    screen.goto(served.url)
    served.play("breakers", ["Ann", "Bo", "Cy", "Dee"]).enter({"seat": 0, "tiles": [*range(1, 14), "W"]})
    check(".to-beat .tile")


def test_the_pages_before_play(screen, served, check):
    served.play()
    screen.goto(f"{served.url}/new")
    screen.get_by_text("House rules", exact=True).click()
    check("#switches input")
    screen.goto(f"{served.url}/screens")
    screen.get_by_role("button", name="Open to the home network").press("Enter")
    check(".invitation img")
    served.live_table.use_camera(Choice("phone"))
    served.live_table.camera.push(jpeg(), "")
    for path, selector in {
        "camera": "#heights td",
        "layout": ".grip",
        "teach": "#faces",
        "phone": "#status .notice",
    }.items():
        screen.goto(f"{served.url}/{path}")
        check(selector)


def test_a_match_is_started_and_played_with_the_keyboard_alone(page, served):
    def go_to(role, name):
        target = page.get_by_role(role, name=name, exact=True).last
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("it => it === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {name}")

    page.goto(served.url)
    for label, name in (("Player 1", "Ann"), ("Player 2", "Bo")):
        go_to("textbox", label)
        page.keyboard.type(name)
    page.keyboard.press("Enter")
    go_to("radio", "A phone Scan a code. No app needed.")
    page.keyboard.press("ArrowUp")
    for name in ("Tap the moves in", "Building pile 2 needs 1", "wild from hand"):
        go_to("button", name)
        page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Building pile 2 needs 2")).to_be_focused()
