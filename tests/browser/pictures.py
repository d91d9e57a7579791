"""`python -m pytest -m browser tests/browser/pictures.py` takes the pictures in docs/images again.

The foul is that of the demo's drawn game, as the real models read it.
"""

from pathlib import Path

from playwright.sync_api import expect

from companion.games.core import NO_TARGET
from companion.history import Step
from companion.server.camera import Choice
from tests.browser.tapping import tap
from tests.browser.test_real_pixels import FILM_MS, film_up_to_the_foul
from tests.games.tables import build

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PHONE = {"viewport": {"width": 375, "height": 460}, "device_scale_factor": 1.6, "reduced_motion": "reduce"}
SCREEN = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}


def keep(page, name):
    if page.locator("#unmute").count():
        page.locator("main").click(position={"x": 1, "y": 1})  # which allows sound
    page.evaluate("document.fonts.ready")
    page.screenshot(path=IMAGES / f"{name}.png")


def test_an_evening(handset, new_page, served):
    computer, phone, television = (
        new_page(**SCREEN),
        new_page(handset, **PHONE),
        new_page(**SCREEN, color_scheme="dark"),
    )
    computer.goto(served.url)
    tap(computer, "Open to the home network")
    expect(computer.locator("#invitation img")).not_to_have_js_property("naturalWidth", 0)
    keep(computer, "code")
    link = computer.locator("#link").text_content()
    computer.close()

    last = served.store.new_match("skipbo", ["Ann", "Bo", "Cy"], stock=10, rules={"target": NO_TARGET, "rounds": 3})
    last.end_round(0, [0, 4, 2])
    last.finish()
    phone.goto(link)
    expect(phone.locator(".offer.primary")).to_be_visible()
    keep(phone, "start")
    phone.locator(".offer.primary").click()
    expect(phone.locator("#status")).to_contain_text("Sending")
    served.live_table.referee(True)
    match = served.live_table.match
    match.end_round(1, [3, 0, 6])
    match.dealer.deal(first=2)
    match.refereeing.revise(add=[Step(patch={"left": [7, 4, 2]}), Step(build(1) | {"seat": 2})])
    television.goto(f"{served.url}/scoreboard")
    expect(television.locator(".call.turn")).to_be_visible()
    keep(television, "scoreboard")
    match.refereeing.revise(add=[Step(patch={"winner": 2})])
    match.refereeing.count(0, 8)
    match.refereeing.counting(1, 3)
    expect(phone.locator(".left.growing")).to_be_visible()
    keep(phone, "count")


def test_a_foul(new_page, served_with_models, tmp_path):
    served, (film, truth) = served_with_models, film_up_to_the_foul(tmp_path)
    match = served.play(stock=truth["stock"], first=truth["first"], totals=[85, 130])
    served.live_table.use_camera(Choice("video", str(film)))
    for path, size, name in (("", SCREEN, "table"), ("scoreboard", PHONE, "foul")):
        page = new_page(**size)
        page.goto(f"{served.url}/{path}")
        expect(page.locator(".call.foul img")).not_to_have_js_property("naturalWidth", 0, timeout=FILM_MS)
        if name == "table":
            expect(page.locator("#watched")).to_be_hidden(timeout=FILM_MS)
            for question in match.snapshot()["questions"]:  # it asks who won, since the film stops short
                match.refereeing.withdraw(question["id"])
            expect(page.locator("#question .waiting")).to_have_count(0)
            expect(page.locator("#view")).to_be_visible()
        keep(page, name)
