"""A network camera on loopback that speaks RTSP, asks for a password, and sends H.264."""

import base64
import itertools
import socketserver
import struct
import threading
import time
from contextlib import suppress

import av
import pytest

from companion.errors import BadInput
from companion.vision.sources import open_source
from tests.vision.sources.films import SIZE, picture, time_shown
from tests.vision.sources.test_live import quick_timeouts, trouble, well  # noqa: F401

RATE = 30
PASSWORD = f"Basic {base64.b64encode(b'ann:secret').decode()}"
DESCRIPTION = (
    "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=Table\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
    "a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:video\r\n"
)


def encoded_second():
    """Each frame's units. The first frame stands alone, so the second can be sent again and again."""
    codec = av.CodecContext.create("libx264", "w")
    (codec.width, codec.height), codec.pix_fmt, codec.framerate = SIZE, "yuv420p", RATE
    codec.options = {"preset": "ultrafast", "tune": "zerolatency", "threads": "1"}
    frames = (av.VideoFrame.from_ndarray(picture(n / RATE), format="bgr24") for n in range(RATE))
    packets = [bytes(packet) for frame in (*frames, None) for packet in codec.encode(frame)]
    return [[unit.rstrip(b"\0") for unit in packet.split(b"\0\0\1")[1:]] for packet in packets]


class Camera(socketserver.StreamRequestHandler):
    """The server's `mood` is well, down or silent."""

    def handle(self):
        with suppress(OSError):
            while self.server.mood != "down" and (request := self.rfile.readline().split()):
                lines = itertools.takewhile(str.strip, (line.decode() for line in self.rfile))
                if self.answer(request[0].decode(), dict(line.strip().split(": ", 1) for line in lines)):
                    return self.play()

    def answer(self, method, headers):
        status, more, body = "200 OK", "Session: 1\r\n", ""
        if headers.get("Authorization") != PASSWORD:
            status, more = "401 Unauthorized", 'WWW-Authenticate: Basic realm="table"\r\n'
        elif method == "DESCRIBE":
            more, body = f"Content-Type: application/sdp\r\nContent-Length: {len(DESCRIPTION)}\r\n", DESCRIPTION
        elif method == "SETUP" and "TCP" in headers["Transport"]:
            more += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
        elif method == "SETUP":
            status = "461 Unsupported Transport"
        self.wfile.write(f"RTSP/1.0 {status}\r\nCSeq: {headers['CSeq']}\r\n{more}\r\n{body}".encode())
        return (method, status) == ("PLAY", "200 OK")

    def play(self):
        numbers, stalled = itertools.count(), False  # for good: only a new connection gets pictures again
        for count, units in enumerate(itertools.cycle(self.server.film)):
            if self.server.mood == "down":
                return
            stalled |= self.server.mood == "silent"
            for unit in () if stalled else units:
                last = 128 * (unit is units[-1])
                head = struct.pack(">BBHII", 128, 96 + last, next(numbers) % 2**16, count * 90_000 // RATE, 1)
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(head + unit)) + head + unit)
            time.sleep(0.01)


@pytest.fixture
def camera():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Camera) as server:
        server.mood, server.film = "well", encoded_second()
        server.address = f"rtsp://ann:secret@127.0.0.1:{server.server_address[1]}/table"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.mood = "down"
        server.shutdown()


@pytest.mark.slow
def test_an_rtsp_camera_is_seen_and_comes_back_after_a_drop_and_a_stall(camera):
    with open_source(camera.address) as source:
        assert 0 <= time_shown(well(source).image) < 1
        for mood, words in [("down", "Trying again"), ("silent", "stopped sending")]:
            camera.mood = mood
            trouble(source, words)
            assert "secret" not in source.status
            camera.mood = "well"
            assert well(source).image.shape == picture(0).shape


def test_a_wrong_password_gets_one_line_that_does_not_repeat_it(camera):
    with pytest.raises(BadInput, match="cannot be opened") as refusal:
        open_source(camera.address.replace("secret", "guessed"))
    assert "guessed" not in str(refusal.value)
