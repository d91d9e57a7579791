"""The server's memory: after choosing a film again and again, on a 4K film, and around teaching."""

import contextlib
import re
import time
import urllib.request
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import psutil

from benchmarks.speed.films import COMPANION
from benchmarks.speed.live import Page, started
from companion.simulation import skipbo
from companion.simulation.film import Film
from fixtures.far_decks import STYLES, teaching_photo

CHOICES = 10
FRAMES = 120
HUGE_PIXELS = 200_000_000


@contextlib.contextmanager
def serving(scratch: Path, name: str) -> Iterator[tuple[Page, psutil.Popen]]:
    with started(*COMPANION, "serve", "--port", 0, "--no-browser", "--db", scratch / f"{name}.db") as server:
        page = Page(re.search(r"http://\S+", server.stdout.readline())[0])
        page.ask("api/match", {"game": "skipbo", "players": ["Ann", "Bo"]})
        yield page, server


def drawn(path: Path, height: int) -> Path:
    writer = None
    for frame in islice(Film(skipbo.demo(), height=height), FRAMES):
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 15, frame.image.shape[1::-1])
        writer.write(frame.image)
    writer.release()
    return path


def peak_watching(page: Page, server: psutil.Process, film: Path) -> float:
    page.ask("api/camera", {"kind": "video", "path": str(film)})
    peak = 0.0
    while True:
        peak = max(peak, server.memory_info().rss / 1e6)
        if page.ask("api/live")["camera"]["finished"]:
            return peak
        time.sleep(0.05)


def peak_teaching(page: Page, server: psutil.Process, photo: bytes) -> float:
    """By Linux's own high-water mark."""
    request = urllib.request.Request(page.url + "api/teaching/photo?game=skipbo", photo, {"Content-Type": "image/jpeg"})
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=600).close()
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) * 1024 / 1e6


def measure(scratch: Path) -> Iterator[str]:
    film, photo = drawn(scratch / "short.mp4", 1080), teaching_photo(STYLES["plain cards"])[0]
    with serving(scratch, "choosing") as (page, server):
        peaks = [peak_watching(page, server, film) for _ in range(CHOICES)]
        yield f"server, peak MB for each of {CHOICES} films: {' '.join(f'{peak:.0f}' for peak in peaks)}"
    with serving(scratch, "large") as (page, server):
        yield f"server on a 4K film: {peak_watching(page, server, drawn(scratch / 'large.mp4', 2160)):.0f} MB"
    with serving(scratch, "taught") as (page, server):
        usual = cv2.imencode(".jpg", photo)[1].tobytes()
        yield f"teaching from a usual photo: {peak_teaching(page, server, usual):.0f} MB"
        page.ask("api/teaching/keep", {})
        yield f"refereeing after teaching: {peak_watching(page, server, film):.0f} MB"
    zoom = (HUGE_PIXELS / photo[..., 0].size) ** 0.5
    huge = cv2.imencode(".jpg", cv2.resize(photo, None, fx=zoom, fy=zoom))[1].tobytes()
    with serving(scratch, "huge") as (page, server):
        yield f"teaching from it at 200 megapixels: {peak_teaching(page, server, huge):.0f} MB"
