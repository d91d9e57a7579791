"""Teach drawn styles that are far from the training data, and read other pictures before and after.

    python -m benchmarks.teaching [STYLE...]

With --data, the scans of real cards in the check data are taught too, and tried on its composed photos of them.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.speed.films import COMPANION, run
from companion.vision.pictures import load_picture, save_picture
from companion.vision.reading.deck import Deck
from companion.vision.reading.readings import read_picture
from fixtures.far_decks import STYLES, Style, play_photo, score, share_right, teaching_photo


def measure(name: str, style: Style, photos: list, seed: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        photo, path = Path(scratch) / "photo.png", Path(scratch) / "taught.deck"
        save_picture(photo, teaching_photo(style, f"{name} {seed}")[0])
        taught = run(*COMPANION, "teach", photo, "--game", style.game, "--out", path)
        deck = Deck.load(path)
    before = score(photos, lambda picture: read_picture(picture, style.kind))
    after = score(photos, lambda picture: read_picture(picture, style.kind, deck))
    cells = [
        name,
        sum(len(pieces) for _, pieces in photos),
        f"{share_right(before):.1%}",
        f"{share_right(after):.1%}",
        f"{before['extra']}, {after['extra']}",
        "taught" if deck.finding else "shipped",
        f"{taught.seconds:.0f} s ({taught.cpu_seconds:.0f} s of CPU), {max(taught.megabytes):.0f} MB",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def composed_photos(data: Path, edition: str) -> list:
    folder = data / "photos" / "cards-composed"
    rows = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    return [
        (load_picture(folder / row["image"]), [(p["value"], np.mean(p["corners"], 0).tolist()) for p in row["pieces"]])
        for row in rows
        if row["image"].startswith(edition)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("styles", nargs="*", metavar="STYLE", help=", ".join([*STYLES, "panel", "triangle"]))
    parser.add_argument("--pictures", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    print("| Style | Pieces | Before | After | Extras before, after | Finder | Teaching |\n" + "| --- " * 7 + "|")
    for name in args.styles or [*STYLES, *(("panel", "triangle") if args.data else ())]:
        if style := STYLES.get(name):
            photos = [play_photo(style, f"{name} {args.seed} {number}") for number in range(args.pictures)]
        else:
            style = Style("skipbo", 1.56, "white", None, scans=args.data / "reference" / name)
            photos = composed_photos(args.data, name)
        print(measure(name, style, photos, args.seed), flush=True)


if __name__ == "__main__":
    main()
