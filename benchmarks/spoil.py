"""Spoils films with a seeded random mix of the faults of real webcams and phones.

    python benchmarks/spoil.py --seed 1 OUT FILM...

Each film is written into the folder OUT under its own name, with its truth and table files. Needs the test extra.
"""

import argparse
import math
import shutil
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np

from companion.images import Picture

CHANCE = 0.6  # of each fault
GRAIN_ROWS = 64  # more than a picture's, so that each frame takes another part of one grain


@dataclass(frozen=True)
class Faults:
    """Each strength runs from 0 to 1, which is as bad as people report. Lengths are for a picture 720 pixels high."""

    sway: float = 0  # up to 14 pixels
    grain: float = 0  # in little more than half the light
    pumping: float = 0  # exposure by a fifth, and white balance by a tenth
    hunting: float = 0  # a blur of up to 9 pixels, for 1.4 s in every 4 to 9
    banding: float = 0  # rolling bands that take a third of the light
    drops: float = 0  # up to half a second in every 5 to 12
    seed: int = 0

    @classmethod
    def mixed(cls, seed: int, name: str) -> "Faults":
        """At least two, each of a third of its full strength or more."""
        rng, names = Random(f"{seed} {name}"), [field.name for field in fields(cls)][:-1]
        chosen = sorted({*rng.sample(names, 2), *(name for name in names if rng.random() < CHANCE)})
        return cls(**{name: round(rng.uniform(0.33, 1), 2) for name in chosen}, seed=rng.getrandbits(32))

    def spoilt(self, picture: Picture, t: float) -> Picture | None:
        """None for a frame that is dropped."""
        rng, (height, width) = Random(self.seed), picture.shape[:2]
        unit = height / 720

        def wave(shortest: float, longest: float) -> float:
            return math.sin(math.tau * t / rng.uniform(shortest, longest))

        sway = [self.sway * unit * (12 * wave(4, 9) + 2 * wave(1, 1.6)) for _ in "xy"]
        light, warmth = 1 + 0.2 * self.pumping * wave(1.5, 4), 0.1 * self.pumping * wave(2.5, 6)
        hunt, drop = t % rng.uniform(4, 9) - 2.3, t % rng.uniform(5, 12) - 4
        bands = np.sin(math.tau * (np.arange(height) / (unit * rng.uniform(120, 300)) + t * rng.uniform(0.2, 1)))
        if 0 < drop < 0.5 * self.drops:
            return None
        if self.sway:
            picture = cv2.warpAffine(picture, np.c_[np.eye(2), sway], (width, height), borderMode=cv2.BORDER_REPLICATE)
        if self.hunting and 0 < hunt < 1.4:
            picture = cv2.blur(picture, (1 + 2 * round(4 * unit * self.hunting * math.sin(math.pi * hunt / 1.4)),) * 2)
        gains = np.array([1 - warmth, 1, 1 + warmth]) * light * (1 - 0.45 * self.grain)
        rows = (gains * (1 - 0.18 * self.banding * (1 + bands))[:, None] * 128).round().astype(np.uint8)
        picture = cv2.multiply(picture, cv2.repeat(rows[:, None], 1, width), scale=1 / 128)
        top = Random(f"{self.seed} {t}").randrange(GRAIN_ROWS)
        return cv2.addWeighted(picture, 1, _grain(height, width)[top : top + height], self.grain, -128 * self.grain)


@cache
def _grain(height: int, width: int) -> Picture:
    rng = np.random.default_rng(0)
    shape = height + GRAIN_ROWS, width
    return (128 + rng.normal(0, 9, (*shape, 1)) + rng.normal(0, 5, (*shape, 3))).clip(0, 255).astype(np.uint8)


def spoil(film: Path, out: Path, faults: Faults) -> None:
    capture = cv2.VideoCapture(str(film))
    rate, count = Fraction(capture.get(cv2.CAP_PROP_FPS)).limit_denominator(1001), 0
    with av.open(str(out), "w") as file:
        # With more threads, the same seed would give another film on another computer.
        stream = file.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "26", "threads": "1"})
        stream.width, stream.height = (
            round(capture.get(n)) for n in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
        )
        while (read := capture.read())[0]:
            if (picture := faults.spoilt(read[1], float(count / rate))) is not None:
                frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), "yuv420p")
                frame.pts = count
                file.mux(stream.encode(frame))
            count += 1
        file.mux(stream.encode())
    for beside in film.parent.glob(f"{film.stem}.*.json"):
        shutil.copyfile(beside, out.with_name(beside.name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("films", nargs="+", type=Path, metavar="FILM")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for film in args.films:
        print(film.stem, faults := Faults.mixed(args.seed, film.stem), flush=True)
        spoil(film, args.out / f"{film.stem}.mp4", faults)


if __name__ == "__main__":
    main()
