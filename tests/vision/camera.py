"""A drawn table before the real eyes."""

from random import Random

from companion.drawing.arms import arm_corners, draw_arm
from companion.drawing.cards import CARD_SHAPE, CardStyle
from companion.drawing.lettering import Lettering, geometric_typeface
from companion.drawing.paint import box, lay
from companion.drawing.surfaces import draw_wood
from companion.vision.eyes import Eyes

WIDTH = 56
STYLE = CardStyle("panel", Lettering(geometric_typeface(Random(77))), seed=77)
WOOD = draw_wood(Random(5), 960, 540)
ARM = draw_arm(Random(3))
LEFT, MIDDLE, RIGHT, FAR = (250, 330), (480, 270), (700, 180), (760, 400)


def picture(cards, tip=None):
    frame = WOOD.copy()
    for (x, y), (value, turn) in cards.items():
        lay(frame, STYLE.draw(value), box(x, y, WIDTH, WIDTH * CARD_SHAPE, turn))
    if tip:
        lay(frame, ARM, arm_corners(ARM, tip, (tip[0], 900), WIDTH), (4, 4, 0.3))
    return frame


class Camera:
    def __init__(self, faults=None):
        self.cards = {LEFT: (7, 2), RIGHT: (9, 183), FAR: ("back", 0)}
        self.eyes, self.t, self.lens = Eyes("card"), 0.0, lambda frame: frame
        self.faults, self.rate = faults, 15
        self.first = self.film(2)

    def film(self, seconds, tip=None):
        frame, sightings = self.lens(picture(self.cards, tip)), []
        for _ in range(max(1, round(seconds * self.rate))):
            self.t += 1 / self.rate
            if (spoilt := self.faults.spoilt(frame, self.t) if self.faults else frame) is None:
                continue
            self.look = self.eyes.look(spoilt, self.t)
            sightings += [seen for seen in self.look.sightings if not seen.again]
        return sightings

    def reach(self, at, card, seconds=0.5):
        """A hand goes to a place and leaves this card there, or none."""
        tip = at[0], at[1] - 25
        sightings = self.film(0.1, (at[0], 500)) + self.film(seconds, tip)
        self.cards = {place: old for place, old in self.cards.items() if place != at} | ({at: card} if card else {})
        return sightings + self.film(0.1, tip) + self.film(0.6)
