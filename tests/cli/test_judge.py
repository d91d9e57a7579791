import io
import json
import subprocess
import sys

import pytest

from companion.cli import run
from companion.games import judging

SKIPBO = {
    "game": "skipbo",
    "players": 2,
    "stock": [2, 9],
    "first": 0,
    "stock_tops": [1, 9],
    "moves": [
        {"seat": 0, "from": "stock", "card": 1, "to": "build1", "reveal": "W"},
        {"seat": 0, "from": "hand", "card": 4, "to": "build1"},
        {"seat": 0, "from": "stock", "card": "W", "to": "build1", "reveal": None},
    ],
}
BREAKERS = {
    "game": "breakers",
    "players": 2,
    "rules": {"equal_follows": False},
    "moves": [{"seat": 0, "tiles": [4, "W"]}],
}
FOUL = {"move": 1, "code": "out_of_sequence", "reason": "That pile needs a 2, not a 4."}
VERDICTS = [
    {"fouls": [FOUL], "winners": [0], "left": [0, 9], "points": [70, 0]},
    {"fouls": [], "winners": [], "left": [18, 20], "points": [0, 0]},
]
CLEAN = f"{json.dumps(SKIPBO)}\n{json.dumps(BREAKERS)}\n"
AS_PEOPLE_BRING_THEM = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "joined files with a mark each": b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(keepends=True)),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "blank lines": ("\n" + CLEAN.replace("\n", "\n \n\n")).encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "pretty-printed": (json.dumps(SKIPBO, indent=2) + "\n" + json.dumps(BREAKERS, indent="\t")).encode(),
    "in a list": json.dumps([SKIPBO, BREAKERS], indent=2).encode(),
    "upper case": CLEAN.upper().replace("NULL", "null").replace("FALSE", "false").encode(),
    "lower case": CLEAN.lower().encode(),
    "the game's title": CLEAN.replace('"skipbo"', '"Skip-Bo"').encode(),
    "numbers with decimals": CLEAN.replace('"card": 4', '"card": 4.0').replace('"seat": 0', '"seat": 0.0').encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
}


@pytest.fixture
def judge(tmp_path, capsys):
    def judge(content, *flags):
        (path := tmp_path / "jeu d'été.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
        return run(["judge", str(path), *flags]), *capsys.readouterr()

    return judge


@pytest.mark.parametrize("form", AS_PEOPLE_BRING_THEM)
def test_records_give_the_same_verdicts_however_they_were_saved(judge, form):
    status, out, _ = judge(AS_PEOPLE_BRING_THEM[form], "--json")
    assert (status, [json.loads(line) for line in out.splitlines()]) == (0, VERDICTS)


def test_a_dash_is_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert run(["judge", "-", "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0]) == VERDICTS[0]


def test_without_json_the_verdict_is_in_words(judge):
    assert judge(CLEAN)[1].splitlines()[:2] == [
        "Game 1: 1 foul. Seat 0 wins 70 points. Left: 0, 9.",
        "  Move 1: That pile needs a 2, not a 4. (out_of_sequence)",
    ]


def with_move(**changes):
    return json.dumps(SKIPBO | {"moves": [SKIPBO["moves"][0] | changes]})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (CLEAN[:-20], "cut off"),
        (CLEAN + "{'game': 'skipbo'}", "Line 3: this is not valid JSON, near \"{'game"),
        (CLEAN + "\n7", 'Line 4: "record" must be an object'),
        (b"\xff\xd8\xff\xe0 a photo", "not UTF-8"),
        ("[" * 100_000, "nested too deeply"),
        ('{"game": "skipbo", "Game": "breakers"}', "given twice"),
        (json.dumps(SKIPBO | {"game": "uno"}), 'no game called "uno"'),
        (json.dumps(SKIPBO | {"players": "two"}), '"players" must be a whole number'),
        (json.dumps(SKIPBO | {"stock_tops": [1]}), "one for each seat"),
        (json.dumps(SKIPBO | {"rules": {"wild_on_wlid": False}}), '"wild_on_wlid" is not a switch'),
        (json.dumps(SKIPBO | {"rules": {"clockwise": "no"}}), "true or false"),
        (json.dumps({"game": "breakers", "players": 2}), '"moves" is missing'),
        (with_move(card=13), 'in move 0, "card" must be 1 to 12'),
        (with_move(card=float("nan")), "NaN"),
        (with_move(seat=2), '"seat" must be a whole number from 0 to 1'),
        (with_move(to="build0"), '"to" must be hand, stock'),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_malformed_record_gets_one_line_and_no_verdicts(judge, content, cause):
    status, out, err = judge(content, "--json")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


@pytest.mark.parametrize(("limit", "cause"), [("LARGEST_FILE", "larger than the limit"), ("MOST_MOVES", "has 3")])
def test_input_past_a_limit_is_refused(judge, monkeypatch, limit, cause):
    monkeypatch.setattr(judging, limit, 2)
    status, _, err = judge(CLEAN)
    assert status == 1 and cause in err


def test_a_missing_file_or_a_folder_is_named(tmp_path, capsys):
    assert (run(["judge", str(tmp_path / "gone.jsonl")]), run(["judge", str(tmp_path)])) == (1, 1)
    missing, folder = capsys.readouterr().err.splitlines()
    assert "gone.jsonl cannot be read" in missing and "is a folder" in folder


@pytest.mark.slow
def test_judge_and_history_load_neither_opencv_nor_a_model(tmp_path):
    (tmp_path / "games.jsonl").write_text(CLEAN)
    script = (
        "import sys; from companion.cli import run;"
        "assert run(['judge', 'games.jsonl']) == run(['history', '--db', 'games.db']) == 0;"
        "sys.exit(bool({'cv2', 'onnxruntime', 'flask'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True).returncode == 0
