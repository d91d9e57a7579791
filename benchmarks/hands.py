"""The hand model on single photos with boxed hands. With no film there is no background, so looks alone count.

    python benchmarks/hands.py FOLDER

FOLDER has `labels.jsonl`, each line with an `image` and its `hands` as x, y, width and height.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

from companion.tracking.looks import PIECE_MM
from companion.vision.background import Background
from companion.vision.hands import MM_A_PIXEL, Hands
from companion.vision.pictures import load_picture

HAND_MM = 130.0  # a box's mean side, which stands in for the pieces that give a film its scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, boxed, masked, tipped, strays = parser.parse_args().folder, 0, 0, 0, 0
    for line in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        picture, boxes = load_picture(folder / line["image"]), line["hands"]
        mm = HAND_MM / fmean(side for box in boxes for side in box[2:])
        background = Background(picture, picture.shape, mm / MM_A_PIXEL)
        hands, width = Hands(background, "card", PIECE_MM["card"]), PIECE_MM["card"] / MM_A_PIXEL
        hands.find(np.full_like(hands.people, 255), width)
        hands.follow(0, 0, width, [])
        tips = [hands.in_frame(hand.tip) for hand in hands.present]
        outlines = [cv2.boxPoints(((x + w / 2, y + h / 2), (w, h), 0)) for x, y, w, h in boxes]
        within = np.array([[cv2.pointPolygonTest(box, tip, True) > -20 / mm for tip in tips] for box in outlines])
        boxed, tipped, strays = boxed + len(boxes), tipped + within.any(1).sum(), strays + (~within.any(0)).sum()
        masked += sum(share > 0.2 for share in background.shares(hands.people, outlines, 0.8))
    print(
        f"Of {boxed} hands, {masked} are in the mask and {tipped} have fingertips; {strays} fingertips are on no hand."
    )


if __name__ == "__main__":
    main()
