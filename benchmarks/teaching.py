"""Teach drawn styles that are far from the training data, and read other pictures before and after.

python -m benchmarks.teaching [--pictures N] [--seed N] [STYLE...]
"""

import argparse
import time

from companion.vision.reading import read_picture
from companion.vision.teach import teach
from tests.vision.teach.far_decks import STYLES, play_photo, score, share_right, teaching_photo


def measure(name: str, pictures: int, seed: int) -> str:
    style = STYLES[name]
    photos = [play_photo(style, f"{name} {seed} {number}") for number in range(pictures)]
    photo, _ = teaching_photo(style, f"{name} {seed}")
    began = time.perf_counter()
    lesson = teach(photo, style.game)
    seconds = time.perf_counter() - began
    if not lesson.deck:
        return f"| {name} | {lesson.report} |"
    before = score(photos, lambda picture: read_picture(picture, style.kind))
    after = score(photos, lambda picture: read_picture(picture, style.kind, lesson.deck))
    pieces, errors = sum(len(pieces) for _, pieces in photos), "{misread}, {missed}, {extra}".format(**after)
    return f"| {name} | {pieces} | {share_right(before):.1%} | {share_right(after):.1%} | {errors} | {seconds:.0f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("styles", nargs="*", metavar="STYLE", help=", ".join(STYLES))
    parser.add_argument("--pictures", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print("| Style | Pieces | Before | After | Misread, missed, extra | Teaching |\n" + "| --- " * 6 + "|")
    for name in args.styles or STYLES:
        print(measure(name, args.pictures, args.seed), flush=True)


if __name__ == "__main__":
    main()
