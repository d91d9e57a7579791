import json
import math
import zipfile
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from companion.cli import run
from companion.drawing.paint import box
from companion.errors import BadInput
from companion.teaching import lesson as teaching
from companion.teaching.finding import Found
from companion.teaching.lesson import load_deck, teach
from companion.teaching.order import in_rows
from companion.teaching.taps import with_taps
from companion.vision.pictures import load_picture, save_picture
from companion.vision.reading import deck as deck_file
from companion.vision.reading.deck import Deck
from companion.vision.reading.readings import read_picture
from fixtures.far_decks import STYLES, play_photo, score, share_right, teaching_photo

PLAIN, MAYA = STYLES["plain cards"], STYLES["maya tiles"]


def assert_in_order(corners, pieces, slip=12):
    assert len(corners) == len(pieces)
    for outline, (_, middle) in zip(corners, pieces, strict=True):
        assert math.dist(outline.mean(0), middle) < slip


def tally(style, deck, count):
    photos = [play_photo(style, seed) for seed in range(count)]
    return score(photos, lambda picture: read_picture(picture, style.kind, deck))


@pytest.fixture
def hurried(monkeypatch):
    """For tests of what comes before and after the learning."""
    monkeypatch.setattr(teaching, "LESSON_SCENES", 40)
    monkeypatch.setattr(teaching, "EXAM_SCENES", 4)


@pytest.fixture(scope="module")
def maya_deck(tmp_path_factory):
    path = tmp_path_factory.mktemp("decks") / "Zoë's tiles.deck"
    teach(teaching_photo(MAYA)[0], "breakers").deck.save(path)
    return path


@pytest.mark.slow
def test_tiles_that_could_not_be_read_are_read_after_one_photo(maya_deck):
    before, after = tally(MAYA, None, 2), tally(MAYA, Deck.load(maya_deck), 8)
    assert share_right(before) < 0.5
    assert share_right(after) >= 0.98, after
    assert after["extra"] <= 1


@pytest.mark.slow
def test_teaching_does_no_harm_to_a_deck_that_was_read_well(monkeypatch):
    monkeypatch.setattr(teaching, "LESSON_SCENES", 250)
    before, after = tally(PLAIN, None, 6), tally(PLAIN, teach(teaching_photo(PLAIN)[0], "skipbo").deck, 6)
    assert share_right(after) >= share_right(before) > 0.9
    assert after["extra"] <= before["extra"]


@pytest.mark.slow
def test_the_command_writes_a_deck_that_read_takes(tmp_path, capsys, hurried):
    photo, deck, seen = (str(tmp_path / name) for name in ("photo.jpg", "ours", "seen.png"))
    save_picture(tmp_path / "photo.jpg", teaching_photo(PLAIN)[0])
    assert run(["teach", photo, "--game", "Skip-Bo", "--out", deck, "--seen", seen, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["game"], report["pieces"]) == ("skipbo", 14)
    assert f"{report['accuracy']:.1%}" in report["report"]
    assert load_picture(seen).shape == load_picture(photo).shape
    assert run(["read", photo, "--game", "skipbo", "--deck", deck, "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["pieces"]) == 14
    assert run(["read", photo, "--game", "breakers", "--deck", deck]) == 1
    assert "taught for skipbo" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("values", [PLAIN.values[1:], [*PLAIN.values, 5]], ids=["one short", "one over"])
def test_a_wrong_count_shows_what_was_seen_and_writes_no_deck(tmp_path, capsys, values):
    save_picture(tmp_path / "photo.jpg", teaching_photo(PLAIN, values=values)[0])
    assert run(["teach", str(tmp_path / "photo.jpg"), "--game", "skipbo", "--out", str(tmp_path / "ours.deck")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"Found {len(values)} cards, not 14" in line
    assert {path.name for path in tmp_path.iterdir()} == {"photo.jpg", "ours.seen.jpg"}


@pytest.mark.slow
def test_a_bare_table_has_no_pieces():
    lesson = teach(np.full((300, 400, 3), 120, np.uint8), "breakers")
    assert (lesson.deck, lesson.found, lesson.expected) == (None, 0, 17)


@pytest.mark.slow
def test_a_tap_takes_away_a_piece_too_many(hurried):
    photo, pieces = teaching_photo(PLAIN, values=[*PLAIN.values, 5])
    lesson = teach(photo, "skipbo", [pieces[-1][1]])
    assert lesson.deck
    assert_in_order(lesson.corners, pieces[:-1])


@pytest.mark.slow
@pytest.mark.parametrize("found", [16, 0], ids=["one missed", "all missed"])
def test_a_rough_tap_on_a_missed_piece_snaps_to_its_edges(found):
    photo, pieces = teaching_photo(MAYA)
    known = teaching.find_pieces(photo, "tile", 17)[:found]
    rng = Random(0)
    missed = [middle for _, middle in pieces if not any(piece.holds(middle) for piece in known)]
    tapped = with_taps(photo, known, [(x + rng.uniform(-20, 20), y + rng.uniform(-20, 20)) for x, y in missed])
    assert_in_order([piece.corners for piece in in_rows(tapped)], pieces)
    assert tapped[-1].width == pytest.approx(105, rel=0.12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tap", "cause"), [("5000,20", "outside the photo"), ("nan,1", "outside"), ("left", "640,360")]
)
def test_a_tap_that_is_nowhere_is_refused(tmp_path, capsys, tap, cause):
    photo = tmp_path / "photo.jpg"
    save_picture(photo, np.zeros((90, 90, 3), np.uint8))
    assert run(["teach", str(photo), "--game", "skipbo", "--out", str(tmp_path / "a"), "--tap", tap]) == 1
    assert cause in capsys.readouterr().err


def test_the_deck_never_overwrites_the_photo(tmp_path, capsys):
    photo = tmp_path / "photo.jpg"
    save_picture(photo, np.zeros((90, 90, 3), np.uint8))
    assert run(["teach", str(photo), "--game", "skipbo", "--out", str(photo)]) == 1
    assert "the photo itself" in capsys.readouterr().err


@pytest.mark.slow
def test_a_photo_on_its_side_is_read_the_way_its_numerals_run(hurried):
    photo, pieces = teaching_photo(PLAIN)
    lesson = teach(cv2.rotate(photo, cv2.ROTATE_90_CLOCKWISE), "skipbo")
    assert_in_order(lesson.corners, [(value, (len(photo) - y, x)) for value, (x, y) in pieces])


@pytest.mark.slow
def test_cards_out_of_order_are_not_learned():
    lesson = teach(teaching_photo(PLAIN, values=[1, 2, 4, 3, *PLAIN.values[4:]])[0], "skipbo")
    assert (lesson.deck, lesson.report) == (None, "The pieces are out of order: the 4 lies where the 3 belongs.")


@pytest.mark.slow
def test_a_wild_and_a_back_that_changed_places_are_not_learned():
    lesson = teach(teaching_photo(PLAIN, values=[*PLAIN.values[:-2], "back", "W"])[0], "skipbo")
    assert (lesson.deck, lesson.report[:34]) == (None, "The wild and the back are swapped:")


def test_a_very_thin_picture_is_refused():
    with pytest.raises(BadInput, match="too long and thin"):
        teach(np.zeros((16, 4000, 3), np.uint8), "skipbo")


@pytest.mark.parametrize("degrees", [-30, 0, 12])
def test_rows_may_lean_bend_and_differ_in_length(degrees):
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    places = [(70 * n, 110 * row + 2 * n * n) for row, length in enumerate((5, 7, 2)) for n in range(length)]
    pieces = [Found(cv2.transform(box(x, y, 60, 90)[None], turn)[0]) for x, y in places]
    assert in_rows(Random(0).sample(pieces, len(pieces))) == pieces


def rewritten(source, path, **changes):
    with np.load(source) as stored, path.open("wb") as file:
        np.savez(file, **{**stored, **changes})
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 3}, "newer version"),
        ({"probe": np.zeros(3), "format": 1}, "other models"),
        ({"faces": np.zeros((17, 5))}, "damaged"),
        ({"finding_outer": np.zeros((2, 2))}, "damaged"),
        ({"trust": np.nan}, "damaged"),
        ({"game": np.array([{}])}, "damaged"),  # a pickle, which must never be loaded
    ],
)
def test_a_deck_that_does_not_fit_is_refused(maya_deck, tmp_path, changes, cause):
    with pytest.raises(BadInput, match=cause):
        Deck.load(rewritten(maya_deck, tmp_path / "changed.deck", **changes))


@pytest.mark.slow
def test_a_deck_of_the_first_release_still_reads_with_later_weights():
    marks = tally(MAYA, load_deck(Path(__file__).with_name("format-1") / "maya-tiles.deck"), 24)
    assert share_right(marks) >= 0.99, marks


@pytest.mark.slow
def test_a_deck_from_other_weights_is_fitted_again_by_itself_and_kept(maya_deck, tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "LESSON_SCENES", 250)
    with np.load(maya_deck) as stored:
        spoilt = {"probe": stored["probe"] + 1, "reading_outer": 0 * stored["reading_outer"]}
    path = rewritten(maya_deck, tmp_path / "old.deck", **spoilt)
    load_deck(path)
    assert share_right(tally(MAYA, Deck.load(path), 4)) >= 0.95


@pytest.mark.slow
def test_what_is_no_deck_is_refused(maya_deck, tmp_path, monkeypatch):
    path = tmp_path / "a.deck"
    for content in (b"{}", maya_deck.read_bytes()[:5000]):
        path.write_bytes(content)
        with pytest.raises(BadInput, match="not a deck"):
            Deck.load(path)
    monkeypatch.setattr(deck_file, "MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.npy", bytes(2_000_000))
    with pytest.raises(BadInput, match="unpacks to more than 1 MB"):
        Deck.load(path)
