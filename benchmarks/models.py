"""Reads drawn pieces in styles that were kept out of training, through the shipped models.

    python benchmarks/models.py [--scenes N]

It needs the fonts of the `train` extra, but not PyTorch.
"""

import argparse
import math
import sys
from collections import Counter
from random import Random

from companion.drawing.camera import photograph
from companion.drawing.cards import CARD_VALUES
from companion.drawing.tiles import TILE_VALUES
from companion.training.materials import Materials
from companion.training.scenes import Scene
from companion.vision.photos import read_photo

BANDS = 0.9, 0.99, 1.001  # of confidence
SIZE = 800  # pixels a side


def score_scene(rng: Random, materials: Materials, kind: str, tally: Counter[str]) -> None:
    """Three rows of four at one angle, in one new style. Tiles touch."""
    scene = Scene(rng, materials, kind, SIZE, rng.uniform(48, 80))
    degrees, gap = rng.uniform(0, 360), 1.02 if kind == "tile" else 1.4
    along = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    laid = []
    for n, value in enumerate(rng.sample(TILE_VALUES if kind == "tile" else CARD_VALUES, 12)):
        at = complex((n % 4 - 1.5) * scene.width * gap, (n // 4 - 1) * scene.height * 1.5) * along + SIZE * (0.5 + 0.5j)
        laid.append((value, scene.put(at.real, at.imag, degrees + 180 * rng.randrange(2), value).mean(0)))
    readings = read_photo(photograph(rng, scene.picture), kind)
    for value, middle in laid:
        found = next((r for r in readings if math.dist(r.middle, middle) < scene.width / 2), None)
        outcome = "missed" if found is None else "right" if found.value == value else "misread"
        tally.update([outcome, f"{value} {outcome}"])
        if found:
            band = next(top for top in BANDS if found.confidence <= top)
            tally.update(
                {f"read to {band}": 1, f"said to {band}": found.confidence, f"right to {band}": found.value == value}
            )
        readings = [reading for reading in readings if reading is not found]
    tally["extra"] += len(readings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=100)
    scenes, materials = parser.parse_args().scenes, Materials(None, held_out=True)
    if not materials.families:
        sys.exit("The held-out fonts are missing: install the train extra.")
    for kind in ("card", "tile"):
        tally: Counter[str] = Counter()
        for seed in range(scenes):
            score_scene(Random(f"held out {kind} {seed}"), materials, kind, tally)
        wrong = ", ".join(f"{tally[outcome]} {outcome}" for outcome in ("misread", "missed", "extra"))
        print(f"{kind}s: {tally['right']}/{12 * scenes} right ({tally['right'] / 12 / scenes:.1%}), {wrong}")
        for band in BANDS:
            read, said, right = (tally[f"{what} to {band}"] for what in ("read", "said", "right"))
            print(f"  confidence up to {band:.2f}: of {read}, it expects {said:.1f} to be right, and {right} are")
        for value in (14, 15, "W", "back") if kind == "tile" else ("W", "back"):
            total = sum(tally[f"{value} {outcome}"] for outcome in ("right", "misread", "missed"))
            print(f"  {value}: {tally[f'{value} right']}/{total}")


if __name__ == "__main__":
    main()
