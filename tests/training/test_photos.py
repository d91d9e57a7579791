"""Labelled photos that a family brings to `companion train`."""

import json

import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.training.photos import read_labelled

CORNERS = [[10, 10], [50, 10], [50, 70], [10, 70]]


def labels(folder, *values, start="", end="\n"):
    cv2.imwrite(str(folder / "table.png"), np.zeros((90, 120, 3), np.uint8))
    line = {"image": "table.png", "pieces": [{"value": v, "confidence": 1, "corners": CORNERS} for v in values]}
    (folder / "labels.jsonl").write_bytes((start + json.dumps(line) + end).encode())
    return folder / "labels.jsonl"


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n\r\n")])
def test_cards_are_labelled_as_read_prints_them(tmp_path, start, end):
    (photo,) = read_labelled(labels(tmp_path, 12, "W", start=start, end=end), "card")
    assert (photo.kind, photo.values, photo.corners[0].tolist()) == ("card", [12, "W"], CORNERS)


def test_a_value_that_no_card_has_is_refused_with_its_line(tmp_path):
    assert read_labelled(labels(tmp_path, 14), "tile")[0].values == [14]
    with pytest.raises(BadInput, match=r"Line 1 .* has the value 14, which no card has"):
        read_labelled(labels(tmp_path, 14), "card")


def test_a_line_that_is_no_label_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"Line 2 .* is no label"):
        read_labelled(labels(tmp_path, 1, end="\n{}\n"), "card")
