"""Tiles, drawn broadly: we have seen no real Breakers tile."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from companion.drawing import emblems
from companion.drawing.lettering import Lettering
from companion.drawing.paint import (
    BLACK,
    any_colour,
    cut_out,
    fill,
    flat,
    ink_for,
    lightness,
    oval,
    rounded,
    shade,
    stamp,
    turned,
)
from companion.images import Picture
from companion.tracking.looks import Value

TILE_VALUES: tuple[Value, ...] = (*range(1, 16), "W", "back")


@dataclass(frozen=True)
class TileStyle:
    """One set of tiles. All that the fields leave open follows from the seed."""

    lettering: Lettering
    seed: int
    has_big_numerals: bool = False

    @property
    def shape(self) -> float:
        """Height over width."""
        rng = Random(self.seed + 1)
        return rng.choice([rng.uniform(1, 1.6), rng.uniform(1.25, 1.5)])

    def draw(self, value: Value, width: int = 80) -> Picture:
        """A BGRA sprite, upright."""
        rng, height = Random(self.seed), round(width * self.shape)
        span = rng.uniform
        ivory = any_colour(rng, (0.02, 0.28), (0.8, 1), (0.08, 0.16))
        body = ivory if rng.random() < 0.6 else any_colour(rng, (0, 0.9), (0.12, 1))
        face, radius, bevel = (
            flat(width, height, shade(body, span(0.68, 0.97))),
            width * span(0.03, 0.16),
            width * span(0.02, 0.07),
        )
        fill(face, [(0, 0), (width, 0), (0, height)], shade(body, span(0.8, 1.1)))
        fill(face, rounded(bevel, bevel, width - 1 - bevel, height - 1 - bevel, radius), body)
        high = self.shape > 1.2 and rng.random() < 0.6
        x, y = width / 2, height * (span(0.3, 0.39) if high else 0.5)
        size = min(height * (span(0.25, 0.42) if high else span(0.34, 0.62)), width * 0.75)
        # Without a mark, only its place on the tile or the way that its neighbours lie tells a 6 from a 9.
        mark = rng.choice(["bar", "dot", "bar on six"] + [""] * 5 * high)
        if self.has_big_numerals:
            y, size = height * span(0.38, 0.5), min(height * span(0.45, 0.7), width * 0.95)
            mark = rng.choice(["bar", "dot", "", "", "", "", ""])
        inks = [ink_for(rng, body) for _ in range(4)]
        if lightness(body) > 200 and rng.random() < 0.3:
            inks = [any_colour(rng, (0.5, 0.9), (0.85, 1), (0.05, 0.11))] * 4  # pale orange is common, and hard
        dish, maker, widest = rng.random() < 0.4, high and rng.random() < 0.6, width * span(0.55, 0.8)
        widest = width * span(0.7, 0.9) if self.has_big_numerals else widest
        if value == "back":
            if rng.random() < 0.4:
                emblem = emblems.words(self.lettering, emblems.NAMES[2], width * 0.75)
                stamp(face, turned(emblem, rng.choice([0, 90])), x, height / 2, BLACK, span(0.03, 0.13))
            return cut_out(face, radius)
        if dish:
            fill(face, oval(x, y, width * 0.4, width * 0.4), shade(body, span(0.92, 1.04)))
        if maker:
            stamp(
                face,
                self.lettering.word("TILES", height * 0.08, width * 0.7),
                x,
                height * 0.82,
                BLACK,
                span(0.04, 0.25),
            )
        if value == "W":
            wide = width * span(0.52, 0.9)
            joker = emblems.face(rng, wide) if rng.random() < 0.3 else None
            stamp(face, emblems.any_emblem(self.seed, self.lettering, wide) if joker is None else joker, x, y, inks[0])
            return cut_out(face, radius)
        ink, numeral = inks[(int(value) - 1) // 4], self.lettering.word(str(value), size, widest)
        stamp(face, numeral, x, y, ink)
        if mark and (value == 6 or (value == 9 and mark != "bar on six")):
            thick = max(2, round(size * span(0.07, 0.14)))
            if mark == "dot":
                spot = round(x + numeral.shape[1] / 2 + thick * 1.3), round(y + size / 2 - thick / 2)
                cv2.circle(face, spot, thick, ink, -1, cv2.LINE_AA)
            else:
                stamp(face, np.full((thick, numeral.shape[1]), 255, np.uint8), x, y + size * 0.57 + thick / 2, ink)
        return cut_out(face, radius)
