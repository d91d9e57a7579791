"""Video files: `watch` against bare decoding and the usual recipe, its memory, and how soon commands start."""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import av
import psutil

from companion.history import Store

ROOT = Path(__file__).parents[2]
COMPANION = [sys.executable, "-m", "companion"]
LOOPS = 10
GLANCE_SECONDS = 0.05  # between looks at a process's memory


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: list[float]  # resident, all along
    output: str


def run(*command: object) -> Run:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        began, megabytes, cpu = time.perf_counter(), [], 0.0
        process = psutil.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=output, cwd=ROOT)
        while True:
            with contextlib.suppress(psutil.Error):
                megabytes.append(process.memory_info().rss / 1e6)
                cpu = sum(process.cpu_times()[:2])
            with contextlib.suppress(psutil.TimeoutExpired):
                if process.wait(GLANCE_SECONDS):
                    raise subprocess.CalledProcessError(process.returncode, command)
                break
        seconds = time.perf_counter() - began
        output.seek(0)
        return Run(seconds, cpu, megabytes, output.read())


def watch(film: Path, like: Path) -> Run:
    """The whole command, from starting Python to the printed score, with the players of `like` and no table file."""
    truth = json.loads(like.with_suffix(".truth.json").read_text())
    options = ["--game", truth["game"], "--players", ",".join("ABCDEF"[: truth["players"]])]
    options += ["--stock", truth["stock"]] if "stock" in truth else []
    with tempfile.TemporaryDirectory() as scratch:
        return run(*COMPANION, "watch", film.resolve(), *options, "--db", Path(scratch) / "games.db", "--json")


def speed(film: Path, runs: int, ultralytics: str) -> Iterator[str]:
    turns = [
        (run(sys.executable, "-m", "benchmarks.speed.bare", film.resolve()), watch(film, film)) for _ in range(runs)
    ]
    decoding, frames = median(float(bare.output.split()[0]) for bare, _ in turns), int(turns[0][0].output.split()[1])
    watching = median(watched.seconds for _, watched in turns)
    cpu = [median(turn[which].cpu_seconds for turn in turns) for which in (0, 1)]
    report, truth = json.loads(turns[0][1].output), json.loads(film.with_suffix(".truth.json").read_text())
    score = "exact" if all(report[key] == truth[key] for key in ("winners", "left", "points")) else "WRONG"
    yield f"{film.stem}: {frames} frames, {truth['seconds']:.0f} s of play, score {score}"
    yield f"  decoding alone  {decoding:6.1f} s ({cpu[0]:.1f} s of CPU)"
    yield f"  watch           {watching:6.1f} s ({cpu[1]:.1f} s of CPU), {watching / decoding:.2f} times as long"
    yield f"  peak memory     {max(max(watched.megabytes) for _, watched in turns):6.0f} MB"
    try:
        sample = run(ultralytics, "-m", "benchmarks.speed.usual", film.resolve())
    except subprocess.CalledProcessError:
        yield "  usual recipe    not measured, for the reason above"
        return
    a_frame, pieces = map(float, sample.output.split()[-2:])
    usual = decoding + a_frame * frames
    yield (
        f"  usual recipe    {usual:6.1f} s ({a_frame * 1000:.0f} ms and {pieces:.0f} pieces a frame, "
        f"{max(sample.megabytes):.0f} MB); watch is {usual / watching:.1f} times as fast"
    )


def memory(film: Path, scratch: Path) -> Iterator[str]:
    megabytes = watch(_looped(film, scratch / "long.mkv"), film).megabytes
    tenths = [max(megabytes[len(megabytes) * n // LOOPS : len(megabytes) * (n + 1) // LOOPS]) for n in range(LOOPS)]
    yield f"{film.stem} {LOOPS} times over, peak MB in each tenth of the run: {' '.join(f'{m:.0f}' for m in tenths)}"


def _looped(film: Path, path: Path) -> Path:
    with av.open(str(path), "w") as long, av.open(str(film)) as short:
        source = short.streams.video[0]
        stream = long.add_stream_from_template(source)
        for loop in range(LOOPS):
            short.seek(0)
            for packet in short.demux(source):
                if packet.size:
                    packet.pts, packet.dts = (stamp + loop * source.duration for stamp in (packet.pts, packet.dts))
                    packet.stream = stream
                    long.mux(packet)
    return path


def starts(scratch: Path) -> Iterator[str]:
    record = scratch / "record.json"
    record.write_text(json.dumps({"game": "skipbo", "players": 2, "stock_tops": [1, 9], "moves": []}))
    with Store(scratch / "history.db") as store:
        store.new_match("skipbo", ["Ann", "Bo"])
    for words in (["--help"], ["judge", record], ["history", "--db", scratch / "history.db"]):
        seconds = median(run(*COMPANION, *words).seconds for _ in range(5))
        command = [sys.executable, "-X", "importtime", *COMPANION[1:], *map(str, words)]
        imported = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stderr.split()
        heavy = {"cv2", "onnxruntime"}.intersection(imported)
        yield f"companion {words[0]}: {seconds:.2f} s, loading {', '.join(heavy) or 'no OpenCV and no model'}"
