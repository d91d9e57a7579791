import json

import pytest

from companion.errors import BadInput
from companion.vision.plane.table_file import MAX_BYTES, TableFile

CORNERS = [[0, 0], [1920, 0], [1920, 1080], [0, 1080]]
TABLE = {
    "corners": CORNERS,
    "size_mm": [1180, 663],
    "centre": [[500, 450], [1400, 450], [1400, 630], [500, 630]],
    "seats": [[[600, 700], [1300, 700], [950, 1050]], [[600, 380], [1300, 380], [950, 30]]],
}
PRETTY = json.dumps(TABLE, indent=2)


def load(tmp_path, content):
    (tmp_path / "tisch für 2.json").write_bytes(content)
    return TableFile.load(tmp_path / "tisch für 2.json")


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(PRETTY.encode(), id="pretty"),
        pytest.param(PRETTY.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(PRETTY.encode("utf-16"), id="UTF-16, as PowerShell writes"),
        pytest.param(("\r\n" + PRETTY.replace("\n", "\r\n\r\n") + "\r\n").encode(), id="CRLF and blank lines"),
        pytest.param(PRETTY.upper().encode(), id="upper case"),
        pytest.param(PRETTY.replace("centre", "Center").encode(), id="American"),
        pytest.param(json.dumps(TABLE | {"note": "kitchen", "picture": None}).encode(), id="other keys"),
    ],
)
def test_a_table_file_reads_the_same_however_it_was_saved(tmp_path, content):
    assert load(tmp_path, content).to_json() == TABLE


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"corners": None}, '"corners" is missing'),
        ({"corners": CORNERS[:3]}, "four points"),
        ({"corners": CORNERS[::-1]}, "clockwise"),
        ({"corners": [CORNERS[n] for n in (0, 1, 3, 2)]}, "clockwise"),
        ({"corners": [[0, 0]] * 4}, "no area"),
        ({"size_mm": [1.18, 0.66]}, "millimetres"),
        ({"size_mm": ["1180", 663]}, "two numbers"),
        ({"size_mm": [float("nan"), 663]}, "two numbers"),
        ({"seats": []}, "one area for each seat"),
        ({"seats": [CORNERS] * 7}, "6 at most"),
        ({"seats": [CORNERS, [[0, 0], [1, 1], [True, 2]]]}, r"seats\[1\]. must be made of points.*not true"),
        ({"centre": "middle"}, '"centre" must be a list'),
        ({"picture": [0, 1080]}, "width and a height"),
        ({"Seats": [CORNERS]}, "twice"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(BadInput, match=f"für 2.json: .*{cause}"):
        load(tmp_path, json.dumps(TABLE | change).encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(PRETTY[:60].encode(), "not JSON: .* line", id="cut off"),
        pytest.param(b"\xff\xd8\xff\xe0 a photo", "not JSON", id="binary"),
        pytest.param(b"[" * 100_000, "not JSON", id="nested"),
        pytest.param(b"[]", "JSON object", id="list"),
        pytest.param(b" " * (MAX_BYTES + 1), "larger than 1 MB", id="huge"),
    ],
)
def test_what_is_no_table_file_is_refused(tmp_path, content, cause):
    with pytest.raises(BadInput, match=cause):
        load(tmp_path, content)


def test_breakers_needs_no_centre():
    assert "centre" not in TableFile.from_json(TABLE | {"centre": None}).to_json()


def test_a_saved_layout_scales_to_another_resolution():
    half = TableFile.from_json(TABLE | {"picture": [1920, 1080]}).scaled_to(960, 540)
    assert (half.corners[2], half.centre[0], half.seats[0][0]) == ((960, 540), (250, 225), (300, 350))
    assert (half.size_mm, half.picture) == ((1180, 663), (960, 540))
    assert TableFile.from_json(TABLE).scaled_to(960, 540).corners[2] == (1920, 1080)
