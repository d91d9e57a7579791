"""Drawn cards with calculator numerals, which the shipped reader gets partly wrong."""

from random import Random
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.drawing.paint import box, lay
from companion.games.core import Foul
from companion.history import Step, Store
from companion.teaching.from_play import Laid, Pupil
from companion.teaching.learnt import Learnt
from companion.vision.reading.crops import LABELS, straighten
from companion.vision.reading.memory import Remembering
from fixtures.far_decks import STYLES, Style, face, segments

HARD, EASY = Style("skipbo", 1.55, "#fbfbf6", segments), STYLES["plain cards"]
NUMBERS = range(1, 13)


def crop(style, value, rng):
    picture = np.full((200, 200, 3), rng.randrange(40, 110), np.uint8)
    sprite = cv2.cvtColor(np.asarray(face(style, value).resize((80, 124))), cv2.COLOR_RGBA2BGRA)
    corners = box(100, 100, 70, 108, rng.uniform(0, 360))
    lay(picture, sprite, corners, (1, 1, 0.3))
    return straighten(picture, corners + np.float32([rng.gauss(0, 1), rng.gauss(0, 1)]))


def read(reader, crops):
    odds = reader.odds(crops)[:, :-1]
    odds[:, 12:15] = 0
    return [LABELS[best] for best in odds.argmax(1)]


def share_right(reader, style):
    rng, values = Random(2), [*NUMBERS] * 8
    return np.mean(np.equal(np.array(read(reader, [crop(style, n, rng) for n in values]), object), values))


@pytest.fixture
def match():
    with Store() as store:
        yield store.new_match("skipbo", ["Ann", "Bo"])


def build(card):
    return {"seat": 0, "from": "hand", "card": card, "to": "build1"}


def pupil_of(learnt):
    reader = Remembering(None, learnt.memory)
    return reader, Pupil(reader, learnt)


def play(match, style, learnt=None):
    """Ann builds from 1 to 12 four times, and the camera writes what it reads. Gives each step with its true card."""
    (reader, pupil), rng, steps = pupil_of(learnt or Learnt(None)), Random(1), []
    for t, value in enumerate([*NUMBERS] * 4, 1):
        (seen,) = read(reader, [cut := crop(style, value, rng)])
        pupil.laid.append(Laid(2.0 * t, cut, seen))
        (step,) = match.refereeing.revise(add=[Step(build(seen if seen != "back" else None), t=2.0 * t)])
        steps.append((step, value))
    return reader, pupil, steps


def correct(match, steps):
    cards = {step.id: step.move["card"] for step in match.steps}
    for step, value in steps:
        if cards[step] != value:
            match.fix(step, build(value))


@pytest.mark.slow
def test_corrected_cards_teach_the_reader_and_can_be_forgotten(match):
    reader, pupil, steps = play(match, HARD)
    before = share_right(reader, HARD)
    correct(match, steps)
    pupil.review(match)
    assert before < 0.9 < 0.95 < share_right(reader, HARD)
    reader.memory.forget()
    pupil.review(match)
    assert (reader.memory.is_in_use, share_right(reader, HARD)) == (False, before)


@pytest.mark.slow
def test_the_reader_grows_surer_of_cards_like_those_that_it_was_taught(match):
    reader, pupil, steps = play(match, HARD)
    crops = [crop(HARD, value, Random(value)) for value in NUMBERS]
    before = reader.odds(crops)
    correct(match, steps)
    pupil.review(match)
    after = reader.odds(crops)
    assert before[:, :-1].max(1).min() < 0.5 < after[:, :-1].max(1).min()
    assert after[:, -1] == pytest.approx(before[:, -1])  # whether it is a piece at all


@pytest.mark.slow
def test_a_correction_that_is_undone_teaches_nothing(match):
    reader, pupil, steps = play(match, HARD)
    correct(match, steps)
    pupil.review(match)
    while match.undo():
        pass
    pupil.review(match)
    assert not reader.memory.is_in_use


@pytest.mark.slow
def test_slips_of_the_finger_do_not_spoil_a_good_reader(match):
    reader, pupil, steps = play(match, EASY)
    before = share_right(reader, EASY)
    for (step, _), wrong in zip(steps[-4:], (3, 5, 7, 2), strict=True):
        match.fix(step, build(wrong))
    pupil.review(match)
    assert (reader.memory.is_in_use, share_right(reader, EASY)) == (False, before)


def test_a_move_entered_in_place_of_a_dismissed_foul_is_an_example(match):
    learnt = {}
    reader, pupil = pupil_of(Learnt(None))
    reader.memory.learn = lambda examples, deck, helped: learnt.update(examples)
    pupil.laid.append(Laid(9.4, crop(HARD, 1, Random(1)), 7))
    foul = match.refereeing.call_foul(build(7), Foul("out_of_sequence", "A new pile starts with a 1."), t=10.0)
    match.rule_on(foul, "dismissed")
    match.enter(build(1))
    pupil.review(match)
    assert [(example.read, example.value) for example in learnt.values()] == [(7, 1)]


@pytest.mark.slow
def test_what_was_learnt_lasts_until_it_is_forgotten_and_goes_when_it_no_longer_helps(match, tmp_path):
    path = tmp_path / "skipbo.learnt"
    reader, pupil, steps = play(match, HARD, Learnt(path))
    before = share_right(reader, HARD)
    correct(match, steps)
    pupil.finish(match)
    kept = path.read_bytes()
    (tomorrow := Learnt(path)).learn({}, None)
    assert before < 0.9 < 0.95 < share_right(Remembering(None, tomorrow.memory), HARD)
    tomorrow.forget()
    assert not (path.exists() or tomorrow.memory.is_in_use)

    path.write_bytes(kept)
    truths = {e.crop.tobytes(): np.eye(len(LABELS))[LABELS.index(e.value)] for e in reader.memory.examples.values()}
    better_weights = SimpleNamespace(odds=lambda crops: np.array([truths[crop.tobytes()] for crop in crops]))
    Learnt(path).learn({}, better_weights)
    assert not path.exists()


@pytest.mark.parametrize("content", [b"", b"a letter", b"PK\3\4 and no more"])
def test_a_damaged_file_of_what_was_learnt_counts_as_empty(tmp_path, content):
    (path := tmp_path / "skipbo.learnt").write_bytes(content)
    (learnt := Learnt(path)).learn({}, None)
    assert not (path.exists() or learnt.memory.is_in_use)
