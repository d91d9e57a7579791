"""Whole short films: turned, mirrored, and with a stock out of view."""

import cv2
import pytest

from companion.history import Store
from companion.vision.sources import Frame, Source
from companion.watching.watcher import Watcher
from tests.vision.camera import picture

pytestmark = pytest.mark.slow

STOCKS = {(620, 440): (7, 0), (340, 100): (5, 180)}
CENTRE, BESIDE = (480, 270), (560, 270)


class Clip(Source):
    def __init__(self, frames):
        super().__init__()
        self.frames = frames

    def __iter__(self):
        return (Frame(n / 10, frame) for n, frame in enumerate(self.frames))


def watched(plays, players=("Ann", "Bo"), stocks=STOCKS, lens=lambda frame: frame, first=0):
    """The player at the bottom lays these cards from her hand, six seconds apart."""
    cards = dict(stocks)
    frames = [lens(picture(cards))] * 60
    for at, value in plays:
        frames += [lens(picture(cards, (at[0], at[1] - 20)))] * 5
        cards[at] = value, 4 * len(frames) % 7
        frames += [lens(picture(cards))] * 55
    match = Store().new_match("skipbo", list(players), stock=5, first=first)
    Watcher(Clip(frames), match).run()
    return match.report()


@pytest.mark.parametrize(
    ("lens", "seat"),
    [
        (lambda frame: frame, 0),
        (lambda frame: cv2.flip(frame, 1), 0),
        (lambda frame: cv2.rotate(frame, cv2.ROTATE_180), 1),  # seat 0 is the one at the picture's bottom
        (lambda frame: cv2.rotate(frame, cv2.ROTATE_90_CLOCKWISE), 1),
    ],
    ids=["upright", "mirrored", "upside down", "on its side"],
)
def test_a_foul_is_called_whichever_way_the_picture_comes(lens, seat):
    report = watched([(CENTRE, 1), (CENTRE, 2), (BESIDE, 6)], lens=lens, first=seat)
    assert [move["card"] for move in report["moves"]][:2] == [1, 2]
    assert [foul["code"] for foul in report["fouls"]] == ["out_of_sequence"]


def test_with_a_stock_out_of_view_nobody_is_accused_and_the_players_are_told():
    report = watched([(CENTRE, 1), (CENTRE, 2), (BESIDE, 6)], players=("Ann", "Bo", "Cy"))
    assert (report["fouls"], report["unsure"]) == ([], True)
    assert (
        "I can see only 2 of the 3 stocks, so I can't follow this round. Move the phone"
        in report["questions"][0]["text"]
    )
    assert report["questions"][0]["t"] < 6 + 20


def test_with_three_of_four_stocks_in_view_it_says_whose_is_missing():
    stocks = {(480, 470): (7, 0), (150, 270): (5, 90), (480, 70): (9, 180)}
    report = watched([(CENTRE, 1), (CENTRE, 2), (BESIDE, 6)], ("Ann", "Bo", "Cy", "Di"), stocks)
    assert report["fouls"] == [] and "I can't see Di's stock" in report["questions"][0]["text"]


def test_whoever_plays_first_in_a_match_has_the_turn():
    report = watched([(CENTRE, 1), (CENTRE, 2)], first=1)
    assert ([move["seat"] for move in report["moves"]], report["fouls"]) == ([0, 0], [])


def test_a_round_that_was_not_seen_to_its_end_is_unsure():
    report = watched([(CENTRE, 1)])
    assert report["unsure"]
    assert [round_["unsure"] for round_ in report["rounds"]] == [True]
