import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import pytest

from companion.errors import BadInput
from companion.vision.sources import PushSource, base, capture, live, open_source
from tests.vision.sources.films import picture, steady, time_shown, write_film

PATIENCE = 60  # seconds; only a failing test waits this long


def jpeg(t):
    return cv2.imencode(".jpg", picture(t))[1].tobytes()


def until(source, happened):
    """Take frames until `happened(frame)`, and give that frame."""
    deadline = time.monotonic() + PATIENCE
    for frame in source:
        if happened(frame):
            return frame
        assert time.monotonic() < deadline, f"still waiting, with the status {source.status!r}"
    pytest.fail("the source ended")


def well(source):
    return until(source, lambda frame: frame is not None and not source.status)


def trouble(source, words):
    return until(source, lambda _: words in source.status)


@pytest.fixture(autouse=True)
def quick_timeouts(monkeypatch):
    for name, seconds in [("TICK", 0.02), ("SILENT", 0.3), ("RETRY", 0.1), ("FROZEN", 0.5)]:
        monkeypatch.setattr(live, f"{name}_SECONDS", seconds)
    monkeypatch.setattr(capture, "READ_SECONDS", 1.0)


class NetworkCamera(BaseHTTPRequestHandler):
    """Motion JPEG, as phone camera apps serve it. The server's `mood` is well, down, silent or frozen."""

    def do_GET(self):
        if self.server.mood == "down":
            return self.send_error(503)
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        stalled = False  # for good: only a new connection gets pictures again
        for count in itertools.count():
            if self.server.mood == "down":
                return
            stalled |= self.server.mood == "silent"
            body = jpeg(0 if self.server.mood == "frozen" else count % 997 / 60)
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(body)
            try:
                self.wfile.write(b"" if stalled else head + body + b"\r\n")
            except OSError:
                return
            time.sleep(0.005)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), NetworkCamera) as server:
        server.mood, server.address = "well", f"http://ann:secret@127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.mood = "down"
        server.shutdown()


def test_a_stream_that_drops_stalls_and_freezes_comes_back_each_time(server):
    with open_source(server.address) as source:
        times = [well(source).t]
        for mood, words in [("down", "Trying again"), ("silent", "stopped sending"), ("frozen", "frozen")]:
            server.mood = mood
            trouble(source, words)
            assert "secret" not in source.status
            server.mood = "well"
            times.append(well(source).t)
        assert source.live
        assert times == sorted(set(times))


def test_a_stream_that_is_down_is_bad_input_unless_we_are_patient(server):
    server.mood = "down"
    with pytest.raises(BadInput, match=f"127.0.0.1:{server.server_port} cannot be opened"):
        open_source(server.address)
    with open_source(server.address, patient=True) as source:
        assert trouble(source, "cannot be opened") is None
        server.mood = "well"
        assert well(source).image.shape == picture(0).shape


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (" ", "Name a video"),
        ("gopher://127.0.0.1/", "not with gopher"),
        ("http://", "names no computer"),
        ("rtsp://127.0.0.1:port/", "not a stream address"),
        ("700", "no camera 700"),
    ],
)
def test_a_name_that_cannot_be_a_source_is_refused(spec, cause):
    with pytest.raises(BadInput, match=cause):
        open_source(spec)


class Webcam:
    """Stands in for OpenCV's capture of a camera. Its `mood` is well, missing, busy, frozen or broken."""

    def __init__(self):
        self.mood, self.count, self.holders = "well", 0, 0
        self.awake = threading.Event()
        self.awake.set()

    def __call__(self, _number):
        self.awake.wait(PATIENCE)
        self.holders += 1
        return self

    def isOpened(self):
        return self.mood != "missing"

    def set(self, *_):
        return True

    def get(self, _):
        return 0.0  # as OpenCV answers for what a camera does not know

    def grab(self):
        time.sleep(0.01)
        if self.mood == "broken":
            raise cv2.error("the driver failed")
        self.count += self.mood != "frozen"
        return self.mood in ("well", "frozen")

    def retrieve(self):
        return True, picture(self.count % 997 / 60)

    def read(self):
        return self.retrieve() if self.grab() else (False, None)

    def release(self):
        self.holders -= 1


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", webcam)
    return webcam


@pytest.mark.parametrize(("mood", "cause"), [("missing", "cannot be opened"), ("busy", "gives no picture")])
def test_a_camera_that_is_missing_or_busy_gets_one_line(webcam, mood, cause):
    webcam.mood = mood
    with pytest.raises(BadInput, match=f"Camera 0 {cause}"):
        open_source("0")


@pytest.mark.parametrize(
    ("mood", "words"),
    [("missing", "cannot be opened"), ("busy", "gives no picture"), ("frozen", "frozen"), ("broken", "failed")],
)
def test_a_camera_that_fails_in_mid_game_is_retried(webcam, mood, words):
    with open_source("0") as source:
        before = well(source)
        webcam.mood = mood
        trouble(source, words)
        webcam.mood = "well"
        assert well(source).t > before.t


def test_a_slow_camera_says_that_it_is_starting(webcam):
    webcam.awake.clear()
    with open_source("0", patient=True) as source:
        assert (next(iter(source)), source.status) == (None, "Camera 0 is starting.")
        webcam.awake.set()
        well(source)


def test_closing_from_another_thread_ends_the_frames_and_frees_the_camera(webcam, monkeypatch):
    monkeypatch.setattr(base, "CLOSE_SECONDS", PATIENCE)
    source = open_source("0")
    closer = threading.Timer(0.1, source.close)
    closer.start()
    list(source)
    closer.join()
    assert webcam.holders == 0


def test_only_a_phones_newest_frame_is_kept():
    with PushSource() as phone:
        assert next(iter(phone)) is None
        assert "Waiting" in phone.status
        for t in (1, 2, 3):
            phone.push(jpeg(t))
        assert (time_shown(next(iter(phone)).image), phone.dropped, phone.status) == (3, 2, "")


def test_a_phone_that_falls_asleep_is_waited_for():
    with PushSource() as phone:
        phone.push(jpeg(1))
        trouble(phone, "stopped sending")
        phone.push(jpeg(2))
        assert time_shown(well(phone).image) == 2


def test_a_phones_bad_frames_are_refused():
    claims_to_be_huge = bytearray(jpeg(1))
    size_at = claims_to_be_huge.index(b"\xff\xc0") + 5
    claims_to_be_huge[size_at : size_at + 4] = (60_000).to_bytes(2) * 2
    for frame, cause in [
        (b"hello", "not a JPEG"),
        (bytes(live.MAX_PUSH_BYTES + 1), "larger than"),
        (bytes(claims_to_be_huge), "60000 by 60000"),
    ]:
        with pytest.raises(BadInput, match=cause):
            PushSource().push(frame)


def test_a_camera_is_waited_for_while_the_user_is_asked_to_allow_it(monkeypatch, tmp_path):
    monkeypatch.setattr(live, "RETRY_SECONDS", 0.01)
    answers = iter([tmp_path / "refused"] * 3)
    film = write_film(tmp_path / "camera.mp4", steady(1))
    device = capture.Device("Camera 0", lambda: capture.open_video(str(next(answers, film))), lambda: "no", True)
    with live.CaptureSource(device) as camera:
        camera.require_picture()
    assert next(answers, None) is None
