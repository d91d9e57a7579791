"""Every speed and memory figure in docs/figures.md, side by side in one run.

    python -m benchmarks.speed [FILM...]

A FILM has its NAME.truth.json beside it. With none, a 1080p game is drawn.
Needs the dev and test extras, and the train extra here or in the Python named by --ultralytics.
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks.speed import films, live, server, slow
from companion.simulation import skipbo
from companion.simulation.film import Film

PARTS = ("files", "memory", "server", "live", "slow", "start")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("films", nargs="*", type=Path, metavar="FILM")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=3, help="of decoding and watching, in turns; the median counts")
    parser.add_argument("--ultralytics", default=sys.executable, metavar="PYTHON", help="a Python that has it")
    args = parser.parse_args()
    os.environ.setdefault("OPENCV_LOG_LEVEL", "ERROR")  # for the processes that we start
    print(f"{platform.platform()}, {psutil.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f} at the start")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if not args.films and {"files", "memory", "slow"} & set(args.only):
            args.films = [scratch / "drawn.mp4"]
            Film(skipbo.demo(), height=1080).save(args.films[0])
        parts = {
            "files": lambda: (line for film in args.films for line in films.speed(film, args.runs, args.ultralytics)),
            "memory": lambda: films.memory(args.films[0], scratch),
            "server": lambda: server.measure(scratch),
            "live": lambda: live.measure(scratch),
            "slow": lambda: slow.measure(args.films[0], scratch),
            "start": lambda: films.starts(scratch),
        }
        for part in args.only:
            for line in parts[part]():
                print(line, flush=True)
    print(f"load {psutil.getloadavg()[0]:.1f} at the end")


if __name__ == "__main__":
    main()
