"""A simulated film from a phone, through the real models, to a picture for the family's chat."""

import os
import re

import cv2
from playwright.sync_api import expect

from companion.simulation import skipbo
from companion.simulation.film import Film
from tests.browser.tapping import PHONE, tap

FILM_MS = 600_000


def send(page, path):
    page.get_by_label("The video", exact=True).set_input_files(path)
    tap(page, "Referee it")


def test_a_video_is_reviewed_and_its_round_is_shared(new_page, served_with_models, tmp_path, axe):
    page, [truth] = new_page(**PHONE), (script := skipbo.demo()).truths
    Film(script).save(film := tmp_path / "eve.mp4")
    os.utime(film, (1_600_000_000,) * 2)
    (tmp_path / "list.mp4").write_text("shopping")
    page.goto(served_with_models.url)
    page.get_by_role("link", name="Review a video").first.click()
    for seat in range(truth["players"]):
        if seat > 1:
            tap(page, "Add a player")
        page.get_by_label(f"Player {seat + 1}").fill(("Ann", "Bo", "Cy")[seat])
    page.get_by_label("Cards in each stock").fill(str(truth["stock"]))
    send(page, tmp_path / "list.mp4")
    expect(page.locator("#problem")).to_have_text("list.mp4 is text, not a video.")
    axe(page)
    send(page, film)
    expect(page.get_by_role("progressbar", name="Watching the video…")).to_be_visible(timeout=FILM_MS)
    expect(page.locator("#found")).to_contain_text("September 13, 2020")
    page.get_by_role("link", name="Recap of round 1").click(timeout=FILM_MS)

    expect(page.locator("#poster")).to_have_attribute("aria-label", re.compile(rf"\+{max(truth['points'])}\..*1 foul"))
    expect(page.locator(".played li")).to_have_count(len(truth["moves"]))
    expect(page.locator(".played li:has(img)")).to_have_count(len(truth["moves"]))
    page.get_by_label("Only from a stock").check()
    from_stocks = sum(move["from"] == "stock" for move in truth["moves"])
    expect(page.locator(".played li:visible img")).to_have_count(2 * from_stocks)
    axe(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the picture").click()
    assert cv2.imread(saved.value.path()).shape[1] == 1080
