"""`watch --debug`: a picture of what the companion made of each change on the table."""

from pathlib import Path

from companion.referee.interpreter import Interpreter
from companion.vision.eyes import Eyes
from companion.vision.overlay import label, overlay
from companion.vision.pictures import save_picture

ROLE_COLOUR = (255, 255, 255)
BELOW_WIDTHS = 1.2  # a pile's role is written clear of its card


def save_view(folder: Path, t: float, eyes: Eyes, interpreter: Interpreter) -> None:
    assert eyes.plane
    picture, areas = overlay(eyes), interpreter.areas()
    for pile in interpreter.labels():
        x, y = pile.at.real, pile.at.imag
        label(picture, pile.text, eyes.plane.pixels([(x - 0.5, y + BELOW_WIDTHS)])[0], ROLE_COLOUR)
    for seat, area in enumerate(areas.seats if areas else ()):
        label(picture, f"Seat {seat}", eyes.plane.pixels(area).mean(0), ROLE_COLOUR)
    save_picture(folder / f"{t:08.2f}.jpg", picture)
