"""Simulated films, through the real models and referee, onto the page. Each runs at the film's own speed."""

import subprocess
import sys

import cv2
import pytest
from playwright.sync_api import expect

from companion import catalog
from companion.simulation.film import Film
from companion.vision.deck import Deck
from tests.browser.tapping import start_match, tap
from tests.vision.teach.far_decks import STYLES, teaching_photo

FILM_MS = 300_000  # patience for a film of just over a minute, on a busy machine
CAMERA_RATE = 30  # Chromium plays an MJPEG file at this many frames a second
FILM_RATE = 10  # the phone page sends no more


def totals(page):
    return page.locator("#scores .total")


@pytest.mark.parametrize("game", catalog.GAMES)
def test_the_demo_calls_its_foul_and_tallies_its_round(page, game):
    [truth] = catalog.find(game).load_script().demo().truths
    command = [sys.executable, "-m", "companion", "demo", "--game", game, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            page.goto(next(line.split()[-1] for line in demo.stdout if "http://" in line))
            expect(page.get_by_text("Simulated game")).to_be_visible()
            expect(page.locator("#view")).to_be_visible(timeout=FILM_MS)
            page.locator(".call.foul .evidence img").wait_for(timeout=FILM_MS)
            expect(page.locator(".call.won")).to_be_visible(timeout=FILM_MS)
            expect(totals(page)).to_have_text([str(points) for points in truth["points"]])
            expect(page.locator("#moves .icon-foul")).to_have_count(len(truth["fouls"]))
            page.goto(page.url.rstrip("/") + "/camera")
            page.get_by_role("switch", name="Show why").check()
            expect(page.locator("#why-picture")).to_have_js_property("naturalWidth", 1280)
        finally:
            demo.terminate()


def test_a_deck_is_taught_on_the_page_once_a_stray_card_is_tapped_away(page, served_with_models):
    style = STYLES["plain cards"]
    photo, pieces = teaching_photo(style, values=[*style.values, 7])
    page.goto(f"{served_with_models.url}/teach")
    expect(page.locator("#faces .piece")).to_have_count(14)
    upload = {"name": "deck.jpg", "mimeType": "image/jpeg", "buffer": cv2.imencode(".jpg", photo)[1].tobytes()}
    page.get_by_label("Take or choose a photo").set_input_files(upload)
    expect(page.locator("#report")).to_contain_text("Found 15 cards", timeout=FILM_MS)
    shown = page.locator("#lesson-picture")
    expect(shown).not_to_have_js_property("naturalWidth", 0)
    x, y = (side * shown.bounding_box()["width"] / photo.shape[1] for side in pieces[-1][1])
    shown.click(position={"x": x, "y": y})
    page.get_by_role("button", name="Use this deck").click(timeout=FILM_MS)
    expect(page.locator("#taught")).to_contain_text("Your own deck is in use")
    assert Deck.load(served_with_models.live_table.saved.deck("skipbo")).game == "skipbo"


def as_a_camera(script, path):
    """Chromium loops the file, so the deal is held while the page is set up and the last picture while it is read."""
    frames = [cv2.imencode(".jpg", frame.image)[1].tobytes() for frame in Film(script, height=720, rate=FILM_RATE)]
    with path.open("wb") as file:
        for frame in [frames[0]] * 10 * FILM_RATE + frames + [frames[-1]] * 10 * FILM_RATE:
            file.write(frame * (CAMERA_RATE // FILM_RATE))
    return path


def test_a_phone_sends_a_game_over_https_to_the_right_score(launch, new_page, page, served_with_models, tmp_path):
    script = catalog.find("skipbo").load_script().demo()
    [truth] = script.truths
    film = as_a_camera(script, tmp_path / "game.mjpeg")
    start_match(page, served_with_models, "Ann", "Bo")
    page.get_by_label("Each stock has").select_option("A size for each player")
    for name in ("Ann", "Bo"):
        page.get_by_label(f"{name}\u2019s stock").fill(str(truth["stock"]))
    page.get_by_label("Who opens").select_option(index=truth["first"])
    tap(page, "Start the match", "Open to the home network")
    link = page.locator("#link").text_content()
    assert link.startswith("https://")

    fake_camera = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with launch(*fake_camera, f"--use-file-for-fake-video-capture={film}") as handset:
        phone = new_page(handset, viewport={"width": 390, "height": 844})
        phone.goto(link)
        tap(page, "Start refereeing")
        expect(page.locator(".call.won, .call.ask:not(.question)")).to_be_visible(timeout=FILM_MS)
        expect(totals(page)).to_have_text([str(points) for points in truth["points"]])
    film.unlink()  # hundreds of megabytes
