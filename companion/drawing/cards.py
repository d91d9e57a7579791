"""Cards after the three editions' layouts, and invented ones. No artwork is copied."""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from companion.drawing import emblems
from companion.drawing.lettering import Lettering
from companion.drawing.paint import (
    BLACK,
    WHITE,
    Colour,
    any_colour,
    cut_out,
    fill,
    flat,
    grown,
    ink_for,
    near,
    oval,
    rgb,
    rounded,
    shade,
    stamp,
    turned,
)
from companion.images import Picture
from companion.tracking.looks import Value

EDITIONS = ("panel", "triangle", "plain", "invented")
CARD_VALUES: tuple[Value, ...] = (*range(1, 13), "W", "back")
CARD_SHAPE = 1 / 0.64  # height over width
PRINTED = {
    "panel": (0x1A598C, 0x0D8532, 0xAA2A1B),
    "triangle": (0x27388B, 0x63B846, 0xD41389),
    "plain": (0x1B8A4C, 0xD83A2A, 0x8E2A80),
}


@dataclass(frozen=True)
class CardStyle:
    """One deck. All that the fields leave open follows from the seed."""

    edition: str
    lettering: Lettering
    seed: int
    true_colours: bool = True  # training mixes them up, so that the reader goes by shape

    def draw(self, value: Value, width: int = 96) -> Picture:
        """A BGRA sprite, upright."""
        card = _Card(self, width)
        if value == "back":
            card.back()
        elif value == "W":
            card.wild()
        else:
            card.number(int(value))
        return cut_out(card.face, width * card.corner)


class _Card:
    def __init__(self, style: CardStyle, width: int) -> None:
        self.rng = rng = Random(style.seed)
        self.edition, self.lettering, self.seed = style.edition, style.lettering, style.seed
        self.w, self.h = width, round(width * CARD_SHAPE)
        self.paper = shade(near(rng, WHITE, 6), rng.uniform(0.92, 1))
        self.face = flat(self.w, self.h, self.paper)
        self.corner = rng.uniform(0.03, 0.11)
        self.border = width * rng.uniform(0.03, 0.095)
        self.true_colours = style.true_colours and self.edition in PRINTED
        self.colours = [self.tint(code) for code in PRINTED.get(self.edition, (0, 0, 0))]

    def tint(self, code: int) -> Colour:
        return near(self.rng, rgb(code)) if self.true_colours else any_colour(self.rng, brightness=(0.3, 0.85))

    def shape(self, points: list[tuple[float, float]], colour: Colour, twice: bool = True) -> None:
        """A polygon in shares of the card, and the same turned about."""
        fill(self.face, [(x * self.w, y * self.h) for x, y in points], colour)
        if twice:
            fill(self.face, [((1 - x) * self.w, (1 - y) * self.h) for x, y in points], colour)

    def panel(self, colour: Colour, rays: bool = True) -> None:
        edge, rng = self.border, self.rng
        outline = rounded(edge, edge, self.w - 1 - edge, self.h - 1 - edge, self.w * 0.06)
        fill(self.face, outline, colour)
        if rays:
            inside = self.face[int(edge) + 3 : -int(edge) - 3, int(edge) + 3 : -int(edge) - 3]
            reach, twist, ray = np.linspace(0.1, 1, 6), rng.uniform(-1.5, 1.5), shade(colour, rng.uniform(0.78, 1.2))
            turns = np.linspace(0, 2 * math.pi, rng.randint(12, 30))[:, None] + twist * reach
            lines = np.stack([np.cos(turns), np.sin(turns)], -1) * reach[:, None] * self.h * 0.6
            cv2.polylines(inside, list((lines + np.array(inside.shape[1::-1]) / 2).astype(np.int32)), False, ray, 1, 16)
            bevel = np.array(outline, np.int32)
            cv2.polylines(self.face, [bevel[:11]], False, shade(colour, rng.uniform(0.4, 0.9)), 1 + self.w // 70, 16)
            cv2.polylines(self.face, [bevel[9:17]], False, shade(colour, rng.uniform(1, 1.5)), 1 + self.w // 70, 16)

    def middle(self, mask: Picture, ink: Colour, outline: Colour | None = None, shadow: bool = False) -> None:
        x, y = self.w * self.rng.uniform(0.48, 0.52), self.h * self.rng.uniform(0.48, 0.52)
        wider = grown(mask, max(1, round(self.w * self.rng.uniform(0.01, 0.035))))
        if shadow:
            stamp(self.face, wider, x + self.w * 0.025, y + self.w * 0.025, BLACK, self.rng.uniform(0.3, 0.8))
        if outline:
            stamp(self.face, wider, x, y, outline)
        stamp(self.face, mask, x, y, ink)

    def indices(self, mask: Picture, ink: Colour, margin: float, all_four: bool = False) -> None:
        x, y = margin + mask.shape[1] / 2, margin + mask.shape[0] / 2
        for across in (x, self.w - x) if all_four else (x,):
            stamp(self.face, mask, across, y, ink)
            stamp(self.face, mask[::-1, ::-1], self.w - across, self.h - y, ink)

    def numeral(self, number: int, height: float, widest: float) -> Picture:
        mask = self.lettering.word(str(number), height * self.h, widest * self.w)
        if number != 6:
            return mask
        bar, gap = (max(1, round(mask.shape[0] * self.rng.uniform(*share))) for share in ((0.04, 0.13), (0.05, 0.12)))
        mask = np.pad(mask, ((0, bar + gap), (0, 0)))
        mask[-bar:] = 255
        return np.pad(mask, (((bar + gap) * (height > 0.25), 0), (0, 0)))  # the large 6 itself stays in the middle

    def number(self, number: int) -> None:
        span, colour = self.rng.uniform, self.colours[min(2, (number - 1) // 4)]
        if self.edition == "panel":
            self.panel(colour)
            large = self.numeral(number, span(0.31, 0.43), span(0.66, 0.8))
            self.middle(large, self.paper, shade(colour, span(0.5, 1.3)), shadow=True)
            self.indices(self.numeral(number, span(0.11, 0.16), 0.32), self.paper, self.border + self.w * 0.04)
        elif self.edition == "triangle":
            edge, across, down = span(0, 0.08), span(0.27, 0.37), span(0.3, 0.39)
            self.shape([(1 - edge, edge * 0.64), (1 - edge - across, edge * 0.64), (1 - edge, down)], colour)
            self.middle(self.numeral(number, span(0.33, 0.44), span(0.72, 0.9)), colour)
            self.indices(self.numeral(number, span(0.14, 0.2), 0.42), BLACK, self.w * span(0.03, 0.09))
        elif self.edition == "plain":
            if self.rng.random() < 0.3:
                self.shape([(0.45, 0.08), (0.6, 0.1), (0.5, 0.19)], colour, twice=False)
            self.middle(self.numeral(number, span(0.4, 0.56), span(0.7, 0.88)), colour)
            self.indices(self.numeral(number, span(0.08, 0.13), 0.3), BLACK, self.w * span(0.05, 0.1))
        else:
            ground, corner = self.invented_ground(colour)
            ink = ink_for(self.rng, ground)
            outline = ink_for(self.rng, ink) if self.rng.random() < 0.35 else None
            self.middle(self.numeral(number, span(0.26, 0.56), span(0.6, 0.86)), ink, outline, span(0, 1) < 0.3)
            index = self.numeral(number, span(0.08, 0.18), 0.34)
            if self.rng.random() < 0.9:
                self.indices(index, ink_for(self.rng, corner), self.border + self.w * 0.03, span(0, 1) < 0.15)

    def invented_ground(self, colour: Colour) -> tuple[Colour, Colour]:
        """Paints a ground; gives its colours in the middle and in the corners."""
        rng = self.rng
        corner = middle = rng.choice([colour, colour, self.paper, self.paper, any_colour(rng, (0, 1), (0.1, 1))])
        if rng.random() < 0.25:
            self.face[:] = corner
        else:
            self.panel(corner, rays=rng.random() < 0.3)
        choice, other = rng.randrange(9), colour if corner != colour else ink_for(rng, colour)
        if choice < 2:
            middle = other
            fill(self.face, oval(self.w / 2, self.h / 2, self.w * 0.42, self.h * rng.uniform(0.27, 0.38)), other)
        elif choice == 2:
            middle = other
            self.shape([(0.5, 0.08), (0.97, 0.5), (0.5, 0.92)], other)
        elif choice == 3:
            self.shape([(rng.uniform(0.3, 0.7), 0), (1, 0), (1, rng.uniform(0.1, 0.35))], other)
        elif choice == 4:
            frame = np.array(rounded(self.w * 0.1, self.w * 0.1, self.w * 0.9, self.h - self.w * 0.1, 4), np.int32)
            cv2.polylines(self.face, [frame], True, other, rng.randint(1, 3), cv2.LINE_AA)
        return middle, corner

    def name(self, width: float, tilt: float) -> Picture:
        return turned(emblems.words(self.lettering, self.rng.choice(emblems.NAMES[:2]), self.w * width), tilt)

    def name_twice(self, width: float, gap: float) -> Picture:
        line = self.lettering.word("SKIP-BO", self.h * self.rng.uniform(0.1, 0.15), self.w * width)
        return np.vstack([line, np.zeros((int(gap * self.h), line.shape[1]), np.uint8), line[::-1, ::-1]])

    def wild(self) -> None:
        rng, span = self.rng, self.rng.uniform
        if self.edition == "panel":
            self.panel(self.tint(0xE08818))
            self.middle(
                self.name(span(0.62, 0.8), span(5, 25)), near(rng, rgb(0xF5B820), 35), self.tint(0x302070), True
            )
            small = emblems.words(self.lettering, emblems.NAMES[0], self.w * span(0.24, 0.33))
            self.indices(small, self.paper, self.border + self.w * 0.04)
        elif self.edition == "triangle":
            for n, colour in enumerate(rng.sample(self.colours, 3)):
                self.shape([(0.55 + n * 0.08, 0.02), (0.97, 0.02), (0.97, 0.42 - n * 0.08)], colour)
            if rng.random() < 0.5:
                self.shape([(0.8, 0.02), (0.97, 0.02), (0.97, 0.17)], self.paper)
            self.middle(self.name_twice(span(0.8, 0.94), 0.02), self.colours[0])
            self.indices(
                emblems.roundel(rng, self.lettering, self.w * span(0.24, 0.34)), self.tint(0xA03050), self.border
            )
        elif self.edition == "plain":
            tilt, blue = span(40, 65), self.tint(0x2A4FA0)
            stripes = np.repeat(np.array([255, 0, 255, 0, 255], np.uint8), 1 + self.w // 40)[:, None]
            self.middle(turned(np.repeat(stripes, int(self.w * 1.2), 1), tilt), self.colours[1])
            self.middle(turned(self.name_twice(1.2, span(0.12, 0.17)), tilt), blue)
            self.indices(emblems.roundel(rng, self.lettering, self.w * span(0.16, 0.26)), blue, self.border)
        else:
            ground, corner = self.invented_ground(any_colour(rng))
            ink = ink_for(rng, ground)
            emblem = turned(emblems.any_emblem(self.seed, self.lettering, self.w * span(0.55, 0.85)), span(-10, 35))
            self.middle(emblem, ink, ink_for(rng, ink) if rng.random() < 0.5 else None)
            small = emblems.any_emblem(self.seed + rng.randrange(2), self.lettering, self.w * span(0.17, 0.3))
            self.indices(small, ink_for(rng, corner), self.border + self.w * 0.03)

    def back(self) -> None:
        """Backs have no corner indices: that is what parts them from wilds with the same logo."""
        rng, span = self.rng, self.rng.uniform
        if self.edition == "panel":
            self.face[:] = near(rng, shade(self.paper, span(0.85, 1)), 12)
            edge, green = span(0.04, 0.09), self.tint(0x58A830)
            for low, high in ((span(0.27, 0.36), span(0.12, 0.2)),):
                self.shape([(edge, edge * 0.64), (1 - edge, edge * 0.64), (1 - edge, high), (edge, low)], green)
            if rng.random() < 0.6:
                self.shape(
                    [(edge, span(0.7, 0.8)), (1 - edge, span(0.6, 0.68)), (1 - edge, 0.95), (edge, 0.95)], green, False
                )
            self.middle(
                self.name(span(0.65, 0.85), span(5, 25)), near(rng, rgb(0xF0A020), 35), self.tint(0x402880), True
            )
        elif self.edition == "triangle":
            self.border *= span(0, 1)
            self.panel(self.tint(0xE0242C), rays=False)
            edge = self.border / self.w
            self.shape([(span(0.35, 0.55), edge), (1 - edge, edge), (1 - edge, span(0.55, 0.8))], self.tint(0x14509A))
            self.middle(self.name(span(0.7, 0.88), span(5, 25)), self.paper, shadow=rng.random() < 0.5)
        elif self.edition == "plain":
            self.panel(self.tint(0x1C2C90), rays=False)
            self.middle(emblems.roundel(rng, self.lettering, self.w * span(0.5, 0.72)), self.tint(0xE04030), self.paper)
        else:
            self.patterned_back()

    def patterned_back(self) -> None:
        rng = self.rng
        ground, _ = self.invented_ground(any_colour(rng))
        patterned = ground == self.paper or rng.random() < 0.5
        if patterned:
            edge, step, ink = int(self.border) + 2, max(4, int(self.w * rng.uniform(0.07, 0.25))), any_colour(rng)
            for lean in rng.choice([(1, -1), (1,), (0,)]):
                for y in range(-self.w, self.h + self.w, step):
                    cv2.line(
                        self.face[edge:-edge, edge:-edge], (0, y), (self.w, y + lean * self.w), ink, 1 + step // 5, 16
                    )
        if not patterned or rng.random() < 0.5:
            emblem = emblems.any_emblem(self.seed, self.lettering, self.w * rng.uniform(0.45, 0.85))
            ink = ink_for(rng, ground)
            self.middle(turned(emblem, rng.choice([0, 15, 60, 90])), ink, ink_for(rng, ink))
