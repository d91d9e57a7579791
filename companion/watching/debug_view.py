"""Shows why: what vision and the referee make of one frame, drawn on it, with the rival hypotheses below."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from companion.images import Picture
from companion.referee.odds import either
from companion.referee.referee import Referee
from companion.referee.search import entries
from companion.tracking.looks import point_of
from companion.vision.eyes import Eyes
from companion.watching.overlay import HAND, label, line, overlay

WHITE = (255, 255, 255)
BELOW_WIDTHS = 1.2  # a pile's number and role are written clear of its card
ROWS, ROW_SHARE = 5, 0.022  # of text below the picture, and the height of each as a share of its width
TRAIL_STOPS = 4
HIDDEN = "The rivals are hidden while a hand is in sight."


def explained(eyes: Eyes, referee: Referee, frosted: Picture | None = None, rivals: bool = True) -> Picture:
    """On the `frosted` picture, nothing is told of a piece that is not in play."""
    plane, interpreter, seating = eyes.plane, referee.interpreter, referee.seating
    assert plane
    picture, (piles, hands), names = overlay(eyes, frosted), interpreter.tracks(), referee.match.players

    def write(text: str, at: complex, colour: tuple[int, int, int] = WHITE) -> None:
        label(picture, text, plane.pixels([point_of(at)])[0], colour)

    roles = {one.at: one.text for one in interpreter.labels()}
    for pile in (pile for pile in piles if pile.face_up or pile.at in roles):
        write(f"#{pile.number} {roles.get(pile.at, '')}", pile.at + complex(-0.5, BELOW_WIDTHS))
    for number, (seat, name) in enumerate(zip(seating.seats, names, strict=False)):
        write(f"Seat {number}: {name}", seat.at + 2 * BELOW_WIDTHS * seat.outward)
    for hand in hands:
        trail = [*(stop.at for stop in list(hand.stops)[-TRAIL_STOPS:]), hand.at]
        line(picture, plane.pixels(list(map(point_of, trail))), WHITE, closed=False)
        if hand.arm and seating.seats:
            write(f"Seat {seating.of_arm(hand.at, hand.arm)}", hand.at, HAND)
    rows = ["The likeliest hypotheses:", *likeliest(referee)] if rivals else [HIDDEN]
    return np.vstack([picture, _panel(rows, picture.shape[1])])


def likeliest(referee: Referee) -> Iterator[str]:
    """The last steps of a few hypotheses, each with its probability."""
    hypotheses, describe = referee.findings.hypotheses, referee.match.game.rules.describe
    for rival in hypotheses[: ROWS - 1]:
        steps = [*islice(entries(rival.last), 2)][::-1]
        told = (f"seat {e.move.seat} {describe(e.move)}{' (foul)' * e.standing}" if e.move else e.patch for e in steps)
        yield f"{math.exp(either(*(hyp.cost for hyp in hypotheses)) - rival.cost):.1%} {'; '.join(map(str, told))}"


def _panel(rows: list[str], width: int) -> Picture:
    height = round(ROW_SHARE * width)
    panel = np.zeros((ROWS * height + height // 2, width, 3), np.uint8)
    for number, row in enumerate(rows[:ROWS], 1):
        label(panel, row, (height / 2, number * height), WHITE, 0.7)
    return panel
