"""Live play: drawn games, seen at a slant, go to a real `companion serve` as 1080p streams at 30 frames a second.

A client follows the feed as the page's script does; the browser's own drawing is not timed. A pile has come clear at
the first frame sent in which no arm or shadow lies on it. The camera that sends it shares the two cores.
"""

import contextlib
import itertools
import json
import math
import re
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import psutil

from benchmarks.speed.films import COMPANION, ROOT
from companion.drawing.cards import CARD_SHAPE
from companion.drawing.paint import box
from companion.simulation import breakers, skipbo
from companion.simulation.film import Film
from companion.simulation.painter import Painter
from companion.simulation.script import CALM, Script
from companion.simulation.trials import NAMES
from companion.vision.reading.crops import straighten

RATE = 30
HEIGHT = 1080
PLAY_SECONDS = 180
QUIET_SECONDS = 30
SETTLE_SECONDS = 5  # before the CPU is measured
EARLY_SECONDS, LATE_SECONDS = 0.3, 5.0  # a verdict within these of a pile coming clear is taken to be its own
NOISE = 2.0  # grey levels on a quiet table, as a webcam's sensor has


def jpeg(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def noisy(picture: np.ndarray) -> list[bytes]:
    grains = np.random.default_rng(0).normal(0, NOISE, (7, *picture.shape[:2], 1)).astype(np.float32)
    return [jpeg(np.clip(picture + grain, 0, 255).astype(np.uint8)) for grain in grains]


class Game:
    """The frames of a round's first minutes, and the frame at which each play in them comes clear."""

    def __init__(self, script: Script) -> None:
        self.truth, self._script = script.truths[0], script
        self._painter, self._armless = Painter(script, HEIGHT), Painter(replace(script, reaches=[]), HEIGHT)
        ends = (reach.poses[-1].t + 0.1 for reach in script.reaches)
        end = next((t for t in ends if t > PLAY_SECONDS), script.seconds)
        self.clear = {
            kind: [self._clear_frame(play["t"]) for play in self.truth[kind] if play["t"] < end]
            for kind in ("moves", "fouls")
        }
        film, armless = (Film(one, slanted=True, height=HEIGHT) for one in (script, replace(script, reaches=[])))
        self.frames: list[bytes] = []
        before = None
        for number in range(round(end * RATE)):
            picture = self._painter.picture_at(number / RATE)
            self.frames.append(self.frames[-1] if picture is before else jpeg(film.picture_at(number / RATE)))
            before = picture
        self.opening, self.quiet = noisy(film.picture_at(0)), noisy(armless.picture_at(end))

    def _clear_frame(self, landed: float) -> int:
        change = min((change for change in self._script.changes if change.pieces), key=lambda c: abs(c.t - landed))
        piece, width = change.pieces[-1], self._script.piece_width * self._painter.scale
        corners = box(*self._painter.pixel(piece.at), width, width * CARD_SHAPE, piece.turn)

        def is_clear(number: int) -> bool:
            crops = (straighten(side.picture_at(number / RATE), corners) for side in (self._painter, self._armless))
            return (cv2.absdiff(*crops).max(2) > 20).mean() < 0.01

        return next(filter(is_clear, itertools.count(math.ceil(change.t * RATE))))


class Camera(BaseHTTPRequestHandler):
    """Sends the server's `reel` at its `rate`."""

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        began = time.perf_counter()
        with contextlib.suppress(OSError):
            for count in itertools.count():
                time.sleep(max(0.0, began + count / self.server.rate - time.perf_counter()))
                body = next(self.server.reel)
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(body)
                self.wfile.write(head + body + b"\r\n")

    def log_message(self, *_: object) -> None:
        pass


class Page:
    def __init__(self, url: str) -> None:
        self.url = url
        self.arrivals: dict[str, list[float]] = {"moves": [], "fouls": []}

    def ask(self, path: str, body: dict | None = None) -> dict:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as answer:
            return json.load(answer)

    def follow(self) -> None:
        version, fouls = "", set()
        with contextlib.suppress(OSError):
            while True:
                live = self.ask(f"api/live?after={version}")
                version, fouls = live["version"], fouls | {foul["id"] for foul in live["match"]["fouls"]}
                for kind, count in (("moves", live["match"]["moves"]), ("fouls", len(fouls))):
                    self.arrivals[kind] += [time.perf_counter()] * (count - len(self.arrivals[kind]))


@contextlib.contextmanager
def started(*command: object) -> Iterator[psutil.Popen]:
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, cwd=ROOT)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def share_of_a_core(process: psutil.Process) -> float:
    time.sleep(SETTLE_SECONDS)
    return process.cpu_percent(QUIET_SECONDS)


def measure(scratch: Path) -> Iterator[str]:
    cards = skipbo.simulate(1, replace(CALM, fouls=6), players=2, stock=30, first=0)
    yield from _played(cards, ("moves", "fouls"), scratch / "cards.db")
    # The count of a Breakers match's moves takes in its passes, so only its calls are timed.
    tiles = breakers.simulate(1, replace(CALM, fouls=12), players=3, first=0)
    yield from _played(tiles, ("fouls",), scratch / "tiles.db")


def _played(script: Script, kinds: tuple[str, ...], database: Path) -> Iterator[str]:
    game, sent, played = Game(script), [], threading.Event()

    def play() -> Iterator[bytes]:
        for frame in game.frames:
            sent.append(time.perf_counter())
            yield frame
        played.set()
        yield from itertools.cycle(game.quiet)

    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as camera:
        camera.reel, address = itertools.cycle(game.opening), f"http://127.0.0.1:{camera.server_port}/"
        camera.rate = RATE
        threading.Thread(target=camera.serve_forever, daemon=True).start()
        with started(*COMPANION, "serve", "--port", 0, "--no-browser", "--db", database) as server:
            page = Page(re.search(r"http://\S+", server.stdout.readline())[0])
            setup = {key: game.truth[key] for key in ("game", "stock", "first") if key in game.truth}
            page.ask("api/match", setup | {"players": NAMES[: game.truth["players"]]})
            page.ask("api/camera", {"kind": "stream", "address": address})
            page.ask("api/camera/refereeing", {"refereeing": True})
            threading.Thread(target=page.follow, daemon=True).start()
            time.sleep(2 * SETTLE_SECONDS)
            server.cpu_percent()
            camera.reel = play()
            if not played.wait(3 * PLAY_SECONDS):
                sys.exit("The stream was not read to its end.")
            busy, quiet, megabytes = server.cpu_percent(), share_of_a_core(server), server.memory_info().rss / 1e6
        camera.reel = itertools.cycle(game.quiet)
        with started(sys.executable, "-m", "benchmarks.speed.bare", address) as bare:
            decoding = share_of_a_core(bare)
        camera.shutdown()

    delays, name = [], game.truth["game"]
    for kind in kinds:
        arrivals, own = page.arrivals[kind], []
        for clear in (sent[min(number, len(sent) - 1)] for number in game.clear[kind]):
            own += [round(1000 * (at - clear)) for at in arrivals if -EARLY_SECONDS < at - clear < LATE_SECONDS][:1]
        yield f"live {name} {kind}: {len(own)} of {len(game.clear[kind])} came, after these ms: {sorted(own)}"
        delays += own
    middle, late = np.percentile(delays, (50, 95))
    yield f"live {name}, from clear to verdict: {middle:.0f} ms at the median, {late:.0f} ms at the 95th percentile"
    yield (
        f"live {name}, share of one core: decoding alone {decoding:.0f}%, a quiet table {quiet:.0f}% "
        f"({quiet - decoding:+.0f}), in play {busy:.0f}%; the server holds {megabytes:.0f} MB"
    )
