"""Cameras, the layout and teaching, with a watcher that reads nothing."""

import http.server
import threading

import pytest
from playwright.sync_api import expect

from companion.server.camera import Choice
from tests.browser.tapping import tap
from tests.server.fakes import jpeg, picture, write_video


@pytest.fixture
def stream():
    """A network camera on loopback, which gives pictures only while `plugged_in` is set."""
    plugged_in, done = threading.Event(), threading.Event()

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if plugged_in.is_set() else 503)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for seed in range(10_000):
                if not plugged_in.is_set() or done.wait(0.05):
                    return
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg(picture(seed=seed)) + b"\r\n")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/video.mjpg", plugged_in
        done.set()
        server.shutdown()


def test_a_stream_that_is_late_and_then_drops_shows_on_the_page_and_is_retried(page, served, stream):
    address, plugged_in = stream
    served.play()
    page.goto(f"{served.url}/camera")
    page.get_by_role("radio", name="A network camera").check()
    page.get_by_label("Stream address", exact=True).fill(address)
    tap(page, "Connect")
    expect(page.locator("#status")).to_contain_text("cannot be opened")
    plugged_in.set()
    expect(page.get_by_alt_text("What the camera sees")).to_be_visible()
    page.get_by_role("link", name="On to the table").click()
    tap(page, "Start now")
    expect(page.locator("#view")).to_be_visible()
    served.live_table.camera.watcher.advice = ["The picture is too dark."]
    expect(page.locator("#warnings")).to_contain_text("too dark")
    plugged_in.clear()
    expect(page.locator("#warnings")).to_contain_text("Trying again")
    plugged_in.set()
    expect(page.locator("#warnings")).not_to_contain_text("Trying again")


def test_an_uploaded_video_shows_its_progress(page, served, tmp_path):
    served.play()
    page.goto(f"{served.url}/camera")
    page.get_by_role("radio", name="A video").check()
    page.get_by_label("Video to upload").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"text"})
    expect(page.locator("#toast")).to_contain_text("a.mp4")
    page.get_by_label("Play it at its own speed").check()
    page.get_by_label("Video to upload").set_input_files(write_video(tmp_path / "game.avi", frames=300))
    expect(page.get_by_role("progressbar", name="has been watched")).not_to_have_js_property("value", 0)


def test_the_phone_page_reconnects_by_itself_after_a_restart(handset, new_page, page, served):
    served.play()
    page.goto(f"{served.url}/camera")
    tap(page, "Open to the home network")
    phone = new_page(handset)
    phone.goto(page.locator("#link").text_content())
    tap(phone, "Start now")
    expect(phone.locator(".call.turn")).to_be_visible()
    served.stop()
    expect(phone.locator("#status")).to_contain_text("Reconnecting")
    served.start()
    expect(phone.locator("#status")).to_contain_text("Sending to the table")
    assert served.live_table.camera.watcher.saw_a_frame.wait(10)
    assert served.live_table.camera.watcher.match is served.live_table.match


def test_seats_are_dragged_by_mouse_finger_or_keys_and_saved(new_page, served):
    served.play()
    served.live_table.use_camera(Choice("phone"))
    served.live_table.camera.push(jpeg(), "")
    page = new_page(has_touch=True, viewport={"width": 1280, "height": 1000})
    page.goto(f"{served.url}/layout")
    expect(page.locator("#preview")).to_be_visible()
    ann = page.get_by_role("button", name="Move Ann")

    def left_edge_after(act):
        box = page.evaluate("document.querySelector('[aria-label=\"Move Ann\"]').getBoundingClientRect().toJSON()")
        with page.expect_response(lambda response: response.request.method == "POST"):
            act(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        return served.live_table.camera.watcher.layout.seats[0][0][0]

    def by_mouse(x, y):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 50, y, steps=3)
        page.mouse.up()

    def by_finger(x, y):
        touch = page.context.new_cdp_session(page)
        for kind, points in (("touchStart", [x]), ("touchMove", [x + 25]), ("touchMove", [x + 50]), ("touchEnd", [])):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": at, "y": y} for at in points]})

    edges = [left_edge_after(act) for act in (by_mouse, by_finger, lambda *_: ann.press("ArrowLeft"))]
    assert edges == pytest.approx([192 + 50, 192 + 100, 192 + 100 - 6.4], abs=1)
    tap(page, "Save for next time")
    expect(page.locator("#status")).to_contain_text("A layout is saved")
    assert served.live_table.saved.layout("skipbo", 2).seats[0][0][0] == edges[-1]


def test_a_missed_piece_is_tapped_and_the_deck_is_kept(page, served, teacher):
    page.goto(f"{served.url}/teach")
    expect(page.locator("#faces .piece")).to_have_count(14)
    page.get_by_label("Take or choose a photo").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg()}
    )
    expect(page.locator("#report")).to_contain_text("Found 13 cards, not 14.")
    expect(page.get_by_role("button", name="Use this deck")).to_be_disabled()
    page.locator("#lesson-picture").click(position={"x": 100, "y": 50})
    tap(page, "Use this deck")
    expect(page.locator("#taught")).to_contain_text("Your own deck is in use")
    assert teacher.taps == [pytest.approx((100, 50), abs=1)]
