"""Simulated films, through the real models and referee, onto the page. Each runs at the film's own speed."""

import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect

from companion.games import catalog
from companion.server.camera import Choice
from companion.simulation.film import Film
from companion.vision.reading.deck import Deck
from companion.watching.replaying import replay
from fixtures.far_decks import STYLES, teaching_photo
from tests.browser.tapping import start_match, tap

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
            expect(totals(page)).to_have_text([str(points) for points in sorted(truth["points"], reverse=True)])
            expect(page.locator("#moves .icon-foul")).to_have_count(len(truth["fouls"]))
            expect(page.get_by_role("button", name="Watch it again")).to_be_visible()
            expect(page.locator("#call")).not_to_contain_text("Deal again")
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


def test_a_recorded_game_replays_with_the_one_move_that_was_corrected(page, served_with_models, tmp_path):
    script = catalog.find("skipbo").load_script().demo()
    [truth] = script.truths
    Film(script, height=720).save(tmp_path / "game.mp4")
    match = served_with_models.play(stock=truth["stock"], first=truth["first"])
    page.goto(f"{served_with_models.url}/camera")
    expect(page.get_by_role("switch", name="Record this game")).not_to_be_checked()
    page.get_by_role("switch", name="Record this game").check()
    expect(page.get_by_text("Recording starts when the camera referees.")).to_be_visible()
    page.get_by_text("A video", exact=True).click()
    page.get_by_label("Video to upload").set_input_files(tmp_path / "game.mp4")
    expect(page.get_by_text("This game is being recorded.")).to_be_visible()
    expect(page.locator(".call.won")).to_be_visible(timeout=FILM_MS)
    expect(page.get_by_text("This game is being recorded.")).to_be_hidden(timeout=FILM_MS)  # the film has ended
    built = [step for step in match.steps if step.move and step.move["from"] == "hand" and "build" in step.move["to"]]
    step = next(step for step in reversed(built) if step.move["card"] != "W")
    page.locator(f"#moves [data-key=step{step.id}]").click()
    page.get_by_role("dialog").get_by_role("button", name="wild").first.click()
    expect(page.locator(f"#moves [data-key=step{step.id}]")).to_have_count(0)

    page.goto(f"{served_with_models.url}/camera")
    page.get_by_role("switch", name="Record this game").uncheck()
    (bundle,) = Path(page.locator("#bundles p code").text_content()).iterdir()
    expect(page.get_by_role("link", name="Download")).to_have_count(0)
    served_with_models.live_table.bundles.save_logs()  # as it does by itself within a moment
    (difference,) = replay(bundle)
    assert difference.t == step.t and "a wild" in difference.logged and str(step.move["card"]) in difference.replayed
    tap(page, f"Delete {bundle.name}")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#bundles li")).to_have_count(0)
    assert not bundle.exists()


def film_up_to_the_foul(tmp_path):
    script = catalog.find("skipbo").load_script().demo()
    [truth] = script.truths
    writer, last = None, truth["fouls"][0]["t"] + 2
    for frame in takewhile(lambda frame: frame.t < last, Film(script, height=720, rate=FILM_RATE)):
        size = frame.image.shape[1::-1]
        writer = writer or cv2.VideoWriter(str(tmp_path / "cut.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FILM_RATE, size)
        writer.write(frame.image)
    writer.release()
    return tmp_path / "cut.avi", truth


def test_a_wrong_call_is_dismissed_and_its_round_saved_in_one_tap(page, served_with_models, tmp_path):
    film, truth = film_up_to_the_foul(tmp_path)
    match = served_with_models.play(stock=truth["stock"], first=truth["first"])
    served_with_models.live_table.use_camera(Choice("video", str(film)))
    page.goto(served_with_models.url)
    page.get_by_role("button", name="That call was wrong").click(timeout=FILM_MS)
    expect(page.get_by_text("I have saved this round")).to_be_visible()
    assert [foul["status"] for foul in match.report()["fouls"]] == ["dismissed"]
    page.goto(f"{served_with_models.url}/camera")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert [one.logged for one in replay(download.value.path()) if "foul" in one.replayed] == ["nothing"]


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
    tap(page, "Open to the home network")
    link = page.locator("#link").text_content()
    tap(page, "Start the match")
    page.wait_for_url("**/camera")
    assert link.startswith("https://")

    fake_camera = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with launch(*fake_camera, f"--use-file-for-fake-video-capture={film}") as handset:
        phone = new_page(handset, viewport={"width": 390, "height": 844})
        phone.goto(link)
        expect(phone.locator(".call.won")).to_be_visible(timeout=FILM_MS)
        assert served_with_models.live_table.match.snapshot()["totals"] == truth["points"]
    film.unlink()  # hundreds of megabytes
