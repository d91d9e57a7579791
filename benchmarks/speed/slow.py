"""A slow computer: a film goes to `companion serve` as a live stream, while the server has a quarter of one core."""

import contextlib
import itertools
import json
import re
import threading
import time
from collections.abc import Iterator
from http.server import ThreadingHTTPServer
from pathlib import Path

import cv2
import psutil

from benchmarks.speed.films import COMPANION
from benchmarks.speed.live import LATE_SECONDS, SETTLE_SECONDS, Camera, Page, jpeg, noisy, started
from companion.simulation.trials import NAMES

SHARE = 0.25
TURN_SECONDS = 0.1  # as long as Linux's own period for a quota


def _hold_back(process: psutil.Process, done: threading.Event) -> None:
    """It runs for its share of each turn, and what it does not use is lost."""
    process.cpu_affinity(process.cpu_affinity()[:1])
    for thread in process.threads():
        psutil.Process(thread.id).cpu_affinity(process.cpu_affinity())
    while not done.wait(SHARE * TURN_SECONDS):
        process.suspend()
        time.sleep((1 - SHARE) * TURN_SECONDS)
        process.resume()


def measure(film: Path, scratch: Path) -> Iterator[str]:
    truth, capture = json.loads(film.with_suffix(".truth.json").read_text()), cv2.VideoCapture(str(film))
    first, rate = capture.read()[1], capture.get(cv2.CAP_PROP_FPS)
    frames = [jpeg(frame) for _, frame in itertools.takewhile(lambda read: read[0], iter(capture.read, None))]
    sent, done = [], threading.Event()

    def play() -> Iterator[bytes]:
        for frame in frames:
            sent.append(time.perf_counter())
            yield frame
        done.set()
        yield from itertools.cycle(frames[-5:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Camera) as camera, contextlib.ExitStack() as stack:
        camera.reel, camera.rate = itertools.cycle(noisy(first)), rate
        threading.Thread(target=camera.serve_forever, daemon=True).start()
        stack.callback(camera.shutdown)
        server = stack.enter_context(
            started(*COMPANION, "serve", "--port", 0, "--no-browser", "--db", scratch / "slow")
        )
        page = Page(re.search(r"http://\S+", server.stdout.readline())[0])
        setup = {key: truth[key] for key in ("game", "stock") if key in truth}
        page.ask("api/match", setup | {"players": NAMES[: truth["players"]]})
        page.ask("api/camera", {"kind": "stream", "address": f"http://127.0.0.1:{camera.server_port}/"})
        page.ask("api/camera/refereeing", {"refereeing": True})
        threading.Thread(target=page.follow, daemon=True).start()
        time.sleep(SETTLE_SECONDS)
        server.cpu_percent()
        camera.reel = play()
        _hold_back(server, done)
        share, match = server.cpu_percent(), page.ask("api/live")["match"]

    calls = [at - sent[0] for at in page.arrivals["fouls"]]
    delays = [
        next((f"{at - f['t']:.1f} s" for at in calls if 0 < at - f["t"] < LATE_SECONDS), "never")
        for f in truth["fouls"]
    ]
    exact = match["tally"] and all(match["tally"][key] == truth[key] for key in ("winners", "left", "points"))
    yield (
        f"{film.stem} on {share:.0f}% of a core: {len(calls)} calls, its fouls after {', '.join(delays)}; "
        f"score {'exact' if exact else 'WRONG'}"
    )
